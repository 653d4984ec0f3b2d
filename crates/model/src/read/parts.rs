//! Parts: each is found and read alone, and then grafted on, placed, and given what its `with` names.

use std::{
    collections::HashMap,
    path::{Path, PathBuf},
};

use super::{Context, Reader, fields::Fields, files::Within, values::zeros};
use crate::{
    Axis, Expr, Frame, FrameKind, Id, Model, PARTS, Span, UrdfOptions,
    dependence::{Allowed, Check},
    expand::{self, Constants, Given, Offsets},
    grammar, limits, parse_urdf,
    syntax::{Symbol, component_names},
    text::{self, Report, Source, closest, one_of, quoted, suggest},
    yaml::{self, Pair, Yaml},
};

/// The templates that a model can use: its own, and those beside it if it is one itself.
pub(super) struct Templates<'t> {
    pub(super) own: HashMap<&'t str, &'t Yaml<'t>>,
    pub(super) outer: Option<&'t Templates<'t>>,
}

impl<'t> Templates<'t> {
    fn scopes(&'t self) -> impl Iterator<Item = &'t Self> + Clone {
        std::iter::successors(Some(self), |scope| scope.outer)
    }
}

/// What tells one part's text from another's: its file, and its place there if it is a template.
pub(super) type Identity = (PathBuf, Span);

/// A part that has been read.
pub(super) struct Part<'y> {
    pub(super) pair: &'y Pair<'y>,
    fields: Fields<'y>,
    /// Empty once it is grafted on.
    pub(super) model: Model,
    checks: Vec<Check>,
    /// Its world, once it is grafted on.
    world: Id<Frame>,
}

impl<'a> Reader<'a> {
    /// `None` after an error.
    pub(super) fn part<'y>(
        &mut self,
        pair: &'y Pair<'y>,
        outer: &Context,
        templates: &Templates,
        constants: &Constants,
    ) -> Option<Part<'y>> {
        let fields = self.fields(&pair.value, pair.span, grammar::PART);
        let with = self.named(fields.get("with"));
        let prefix = format!("{}.", pair.key);
        let of_with =
            with.iter().filter_map(|it| Some((it.key.to_string(), constants.peek(&it.value, self.report.source)?)));
        let passed_on = outer.given.iter().filter_map(|(name, &it)| Some((name.strip_prefix(&prefix)?.to_owned(), it)));
        let given: Given = of_with.chain(passed_on).collect();
        let replaced = outer.replaced.iter().filter_map(|name| name.strip_prefix(&prefix));
        let replaced: Vec<&str> = replaced.chain(with.iter().map(|it| &*it.key)).collect();

        let context = Context { templates: None, given: &given, replaced: &replaced, ..*outer };
        let (mut model, checks) = self.used(fields.get("use")?, pair, context, templates)?;
        let names = model.names.values.len() + model.names.elements.len() + model.frames.len() + model.tables.len();
        let spent = self.data.shared.budget.spend(0, prefix.len() * (names + model.events.len()));
        spent.map_err(|refusal| self.refuse(pair.span, refusal)).ok()?;
        if let Some(axis) = self.choice(fields.get("mirror"), grammar::AXES) {
            expand::mirror(&mut model, Axis::ALL[axis]);
        }
        Some(Part { pair, fields, model, checks, world: Frame::WORLD })
    }

    /// A name is a template's, or else that of a part of the library, or else a file's.
    fn used(
        &mut self,
        node: &Yaml,
        pair: &Pair,
        context: Context,
        templates: &Templates,
    ) -> Option<(Model, Vec<Check>)> {
        let name = self.word(node, "a template, a part of the library or a file")?;
        if let Some((scope, &root)) = templates.scopes().find_map(|scope| Some((scope, scope.own.get(name)?))) {
            let identity = (context.open.last()?.0.clone(), root.span);
            let context = Context { templates: Some(scope), ..context };
            return self.inner(self.report.source, Some(root), identity, "", pair, context);
        }
        if let Some((_, text)) = PARTS.iter().find(|part| part.0 == name) {
            let source = Source::new(&format!("{name}.yaml"), (*text).to_owned());
            return self.inner(&source, None, (name.into(), Span::NONE), "", pair, context);
        }
        if !name.contains(['.', '/', '\\']) {
            let known =
                templates.scopes().flat_map(|scope| scope.own.keys().copied()).chain(PARTS.iter().map(|it| it.0));
            let mut known: Vec<&str> = known.collect();
            known.sort_unstable();
            let remedy = suggest(name, "name a file with its extension, or use", known.into_iter());
            self.report.error(
                node.span,
                format!("no template or part of the library is called {}", quoted(name)),
                remedy,
            );
            return None;
        }
        let (path, span) = self.path(node)?;
        let source = self.source_of(&path, span)?;
        let folder = &name[..name.rfind(['/', '\\']).map_or(0, |slash| slash + 1)];
        self.inner(&source, None, (path.canonicalize().unwrap_or(path), Span::NONE), folder, pair, context)
    }

    /// The text of a model's file, or of the model that a URDF file is imported as.
    fn source_of(&mut self, path: &Path, span: Span) -> Option<Source> {
        if let Some(known) = self.data.shared.parts.get(path) {
            return known.clone();
        }
        let (name, bytes) = (path.display().to_string(), self.bytes(path, span, limits::FILE_BYTES));
        let is_urdf = path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("urdf"));
        let read = bytes.map(|bytes| match is_urdf {
            true => parse_urdf(&bytes, &name, UrdfOptions::default())
                .map(|robot| (Source::new(&format!("{name}, as imported"), robot.yaml), robot.warnings)),
            false => {
                text::decode(&name, &bytes).map(|text| (Source::new(&name, text), Vec::new())).map_err(|it| vec![it])
            }
        });
        let (source, diagnostics) = match read {
            Some(Ok((source, warnings))) => (Some(source), warnings),
            Some(Err(errors)) => (None, errors),
            None => (None, Vec::new()),
        };
        diagnostics.into_iter().for_each(|diagnostic| self.report.add(span, diagnostic));
        self.data.shared.parts.insert(path.to_owned(), source.clone());
        source
    }

    /// Reads a template of `source`, or else all of it. Its paths start in `folder`.
    fn inner(
        &mut self,
        source: &Source,
        template: Option<&Yaml>,
        identity: Identity,
        folder: &str,
        pair: &Pair,
        context: Context,
    ) -> Option<(Model, Vec<Check>)> {
        if context.open.contains(&identity) {
            let remedy = "a model cannot contain itself, directly or through other parts; to have many, use `repeat`";
            self.report.error(pair.span, format!("the part {} uses itself", quoted(&pair.key)), remedy);
            return None;
        }
        let extent = template.map_or(Span::new(0, source.text().len()), Yaml::extent);
        let within = limits::PART_DEPTH.check(context.open.len());
        let within = within.and(self.data.shared.budget.spend(limits::NODES_OF_A_PART, extent.len()));
        within.map_err(|refusal| self.refuse(pair.span, refusal)).ok()?;

        let files = Within { outer: self.data.files, folder };
        let mut inner = Reader::new(Report::new(source), &files, source.window(extent));
        self.swap_shared(&mut inner);
        let parsed = if template.is_none() { yaml::parse(&mut inner.report) } else { None };
        if let Some(root) = template.or(parsed.as_ref()) {
            match inner.data.shared.budget.spend_on(root) {
                Ok(()) => inner.document(root, Context { open: &[context.open, &[identity]].concat(), ..context }),
                Err(refusal) => inner.report.add(root.span, refusal),
            }
        }
        self.swap_shared(&mut inner);

        let (is_sound, chain) = (inner.report.errors() == 0, self.chain(pair));
        self.report.adopt(pair.span, inner.report, &chain);
        self.model.data_files.append(&mut inner.model.data_files);
        is_sound.then_some((inner.model, inner.checks))
    }

    fn swap_shared(&mut self, other: &mut Reader) {
        std::mem::swap(&mut self.data.shared, &mut other.data.shared);
        std::mem::swap(&mut self.stock, &mut other.stock);
    }

    /// What a message about something within a part ends with.
    fn chain(&self, pair: &Pair) -> String {
        let place = self.report.source.place(pair.span);
        format!(", in the part {} ({}:{})", quoted(&pair.key), place.file, place.line)
    }

    /// Enters the names of the parts, and gives all of their entries, which come after this model's own.
    pub(super) fn graft(&mut self, parts: &mut [Part], mut offsets: Offsets) -> Model {
        let mut all = Model::default();
        for part in parts {
            let mut model = std::mem::take(&mut part.model);
            let chain = self.chain(part.pair);
            let shift = self.model.source.include(std::mem::take(&mut model.source), chain);
            expand::renumber(&mut model, &mut part.checks, &part.pair.key, offsets, shift);
            (part.world, offsets) = (Id::new(offsets.frames), offsets.after(&model));
            self.checks.append(&mut part.checks);
            self.model.names.extend(std::mem::take(&mut model.names));
            if model.gravity.is_some() || model.unused_gravity.is_some() {
                self.model.unused_gravity.get_or_insert(part.pair.span);
            }
            if model.kinetic_energy.is_some() || model.lagrangian.is_some() {
                model.unattached_energies.push((part.world, part.pair.span));
            }
            all.append(model);
        }
        all
    }

    /// Places a part's world, and the frames that `with` replaces.
    pub(super) fn place(&mut self, part: &Part) {
        let world = Frame { shapes: Vec::new(), kind: FrameKind::Hidden, ..self.pose(part.fields) };
        let entry = &mut self.model.frames.0[part.world.index()];
        (entry.item, entry.span) = (world, part.pair.span);
        for (name, pair) in replacements(part) {
            let Some(&id) = self.model.names.frames.get(&name).filter(|_| self.replaces_frame(&name, pair)) else {
                continue;
            };
            let parent = self.known_frame(&pair.value).unwrap_or(Frame::WORLD);
            let frame = &mut self.model.frames.0[id.index()].item;
            (frame.parent, frame.translate, frame.rotate) = (parent, zeros(), Vec::new());
        }
    }

    /// A frame and a value may share a name. What is given then tells which is meant.
    fn replaces_frame(&self, name: &str, pair: &Pair) -> bool {
        let names = &self.model.names;
        let is_given_frame = pair.value.text().is_some_and(|given| names.frames.contains_key(given));
        let is_frame = names.frames.get(name).is_some_and(|&id| self.model.frames[id].kind != FrameKind::Hidden);
        is_frame && (is_given_frame || !names.values.contains_key(name))
    }

    /// Replaces the parameters and definitions that `with` names.
    pub(super) fn supply(&mut self, part: &Part) {
        for (name, pair) in replacements(part) {
            let values = &self.model.names.values;
            let symbols: Vec<Symbol> = match values.get(&name) {
                _ if self.replaces_frame(&name, pair) => continue,
                Some(Symbol::Vector) => component_names(&name).iter().map(|it| values[it]).collect(),
                symbol => symbol.into_iter().copied().collect(),
            };
            let allowed = match symbols.first() {
                Some(Symbol::Parameter(_)) => Allowed::PARAMETERS,
                Some(Symbol::Definition(_)) => Allowed::RESULT,
                other => {
                    self.not_replaceable(part, pair, other.copied());
                    continue;
                }
            };
            let exprs = self.components(&pair.value, symbols.len() > 1, "with", allowed);
            for (symbol, expr) in symbols.into_iter().zip(exprs) {
                let like = Some(std::mem::replace(self.value_of(symbol), expr.clone()));
                self.checks.push(Check { expr, key: "with", allowed, like });
            }
        }
    }

    fn value_of(&mut self, symbol: Symbol) -> &mut Expr {
        match symbol {
            Symbol::Parameter(id) => {
                let parameter = &mut self.model.parameters.0[id.index()].item;
                parameter.guess = false;
                &mut parameter.value
            }
            Symbol::Definition(id) => &mut self.model.definitions.0[id.index()].item.value,
            _ => unreachable!("only parameters and definitions are replaced"),
        }
    }

    fn not_replaceable(&mut self, part: &Part, pair: &Pair, symbol: Option<Symbol>) {
        if self.report.is_full() || self.stray_key(pair) {
            return;
        }
        let (names, prefix) = (&self.model.names, format!("{}.", part.pair.key));
        let is_given =
            |symbol: &Symbol| matches!(symbol, Symbol::Parameter(_) | Symbol::Definition(_) | Symbol::Vector);
        let all = names.values.iter().filter(|it| is_given(it.1)).map(|it| it.0).chain(names.frames.keys());
        let known = all.filter_map(|name| name.strip_prefix(&prefix)).filter(|&it| !it.contains('.') && it != "world");
        let remedy = match (symbol, closest(&pair.key, known.clone())) {
            (Some(Symbol::Coordinate(_) | Symbol::Orientation(_)), _) => {
                format!("give its start under `coordinates`, as `{prefix}{}`", pair.key)
            }
            (_, Some(near)) => format!("did you mean `{near}`?"),
            _ => format!("use {}", one_of(known)),
        };
        let cause =
            format!("the part {} has no parameter, definition or frame {}", quoted(&part.pair.key), quoted(&pair.key));
        self.report.error(pair.span, cause, remedy);
    }
}

/// The entries of a part's `with`, each with the name that it has from outside.
fn replacements<'y>(part: &Part<'y>) -> impl Iterator<Item = (String, &'y Pair<'y>)> + use<'y> {
    let (name, with) = (&part.pair.key, part.fields.get("with").map_or(&[][..], Yaml::pairs));
    with.iter().map(move |pair| (format!("{name}.{}", pair.key), pair))
}
