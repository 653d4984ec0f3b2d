//! From a tree of YAML to a checked model: repetitions and parts first, then names, then each section, and last what
//! needs the whole.

mod advice;
mod bodies;
mod cables;
mod colliding;
mod contacts;
mod data;
mod declare;
mod elements;
mod events;
mod fields;
mod files;
mod joints;
mod parts;
mod points;
mod results;
mod shapes;
mod size;
mod structure;
mod values;
mod view;

use std::path::Path;

use dalembert_diagnostic::Diagnostic;

pub use self::files::{Bundle, load, parse, parse_with};
use self::{
    data::DataFiles,
    declare::Sections,
    fields::Fields,
    files::Files,
    parts::{Identity, Part, Templates},
};
use crate::{
    Binary, Dimension, Entry, Expr, List, Model, Span,
    dependence::{self, Allowed, Check},
    expand::{self, Constants, Given},
    grammar, limits,
    text::{Report, Source},
    yaml::{self, Pair, Value, Yaml},
};

/// Reads one file or template.
struct Reader<'a> {
    report: Report<'a>,
    /// What has been read so far.
    model: Model,
    checks: Vec<Check>,
    data: DataFiles<'a>,
    stock: shapes::Stock,
}

/// What a model is told by the one that holds it as a part.
#[derive(Clone, Copy)]
struct Context<'c> {
    templates: Option<&'c Templates<'c>>,
    given: &'c Given,
    /// The keys of `with`.
    replaced: &'c [&'c str],
    /// The texts that are being read, this one last.
    open: &'c [Identity],
}

/// A range's value is known for certain only from the finished model, with `settings` and every `with` in it. If that
/// is not the value that it was read with, the model is read again.
fn model(source: &Source, files: &dyn Files, settings: &[&str]) -> Result<Model, Vec<Diagnostic>> {
    let mut given = Given::new();
    for _ in 0..limits::READINGS {
        let mut model = once(source, files, &given)?;
        let corrections = model.build_in(settings).map_err(|error| vec![error])?;
        if corrections.is_empty() {
            return Ok(model);
        }
        given.extend(corrections);
    }
    let error = Diagnostic::error("the range of a repetition depends on what is repeated");
    Err(vec![
        error
            .at(&source.place(Span::START))
            .remedy("write the range with parameters that are defined outside `repeat`"),
    ])
}

fn once(source: &Source, files: &dyn Files, given: &Given) -> Result<Model, Vec<Diagnostic>> {
    let mut reader = Reader::new(Report::new(source), files, source.clone());
    if let Some(root) = yaml::parse(&mut reader.report) {
        let path = Path::new(source.name());
        let open = &[(path.canonicalize().unwrap_or(path.to_owned()), Span::NONE)];
        reader.document(&root, Context { templates: None, given, replaced: &[], open });
        reader.require_coordinates(&root);
    }

    // From here on, a message may concern the text of any part.
    let Reader { report, model, checks, data, stock } = reader;
    let whole = model.source.clone();
    let mut reader = Reader { report: report.about(&whole), model, checks, data, stock };
    if reader.model.names.has_all_channels {
        dependence::analyse(&mut reader.model, &reader.checks, &mut reader.report);
    }
    if reader.report.errors() == 0 {
        reader.prepare_collisions();
        reader.tabulate();
        reader.advise();
    }
    let name = Path::new(source.name()).file_stem().unwrap_or_default().to_string_lossy().into_owned();
    Ok(Model { name, warnings: reader.report.finish()?, ..reader.model })
}

impl<'a> Reader<'a> {
    fn new(report: Report<'a>, files: &'a dyn Files, source: Source) -> Self {
        let model = Model { source, ..Model::default() };
        Self { report, model, checks: Vec::new(), data: DataFiles::new(files), stock: Default::default() }
    }

    /// Past a limit, or after an error in a repetition, it stops before the channels are entered.
    fn document(&mut self, root: &Yaml, context: Context) {
        if !matches!(root.value, Value::Map(_) | Value::Empty) {
            return self.mismatch(
                root,
                "a model, which is a mapping of sections",
                "`coordinates: {x: 0}`, and go on from there",
            );
        }
        if let Err((span, refusal)) = size::check(root) {
            return self.refuse(span, refusal);
        }
        let mut constants = match root.get("repeat").or(root.get("parts")) {
            Some(_) => Constants::new(root, context.given, self.report.source),
            None => Constants::default(),
        };
        let Some(repeated) = self.repeated(root, &mut constants) else { return };
        let top = self.fields(repeated.as_ref().unwrap_or(root), Span::START, grammar::MODEL);
        let Some(mut parts) = self.parts(top, context, &constants) else { return };
        let sections = self.declare(top, &parts, context.replaced);
        let mut grafted = self.graft(&mut parts, sections.counts());
        if !self.open_tables(&sections.tables) {
            return;
        }

        let description = top.get("description").filter(|node| !node.is_null());
        self.model.description = description.and_then(|node| self.word(node, "text")).unwrap_or_default().to_owned();
        self.model.gravity = self.vector(top, "gravity", Allowed::TIMED.of(Dimension::ACCELERATION));
        self.model.kinetic_energy = self.energy(top, "kinetic_energy", Allowed::MOTION);
        self.model.potential_energy = self.energy(top, "potential_energy", Allowed::SIGNAL);
        self.model.lagrangian = self.energy(top, "lagrangian", Allowed::MOTION);
        self.structure(&sections, &mut grafted);
        parts.iter().for_each(|part| self.place(part));
        self.elements(&sections);
        self.model.append_elements(&mut grafted);
        self.joints(&sections);
        if let Err(refusal) = size::check_model(&self.model) {
            return self.refuse(root.span, refusal);
        }
        if self.data.shared.budget.is_spent() {
            return;
        }
        self.results(top, &sections, grafted);
        parts.iter().for_each(|part| self.supply(part));
        self.finish_shapes();
        self.note_ranges(constants);
    }

    /// The tree with its repetitions written out, if it has any; `None` after an error.
    fn repeated<'y>(&mut self, root: &Yaml<'y>, constants: &mut Constants) -> Option<Option<Yaml<'y>>> {
        let Some(entries) = root.get("repeat") else { return Some(None) };
        let errors = self.report.errors();
        self.check_pieces(root, entries);
        if self.report.errors() > errors {
            return None;
        }
        let repeated = expand::repeat(root, constants, &mut self.data.shared.budget, &mut self.report)?;
        size::check(&repeated).map_err(|(span, refusal)| self.refuse(span, refusal)).ok()?;
        Some(Some(repeated))
    }

    /// Checks what must be right for the pieces of a model to be added together.
    fn check_pieces(&mut self, holder: &Yaml, entries: &Yaml) {
        for pair in holder.pairs().iter().filter(|pair| grammar::is_named_section(&pair.key)) {
            self.named(Some(&pair.value));
        }
        for entry in entries.items() {
            self.fields(entry, entry.span, grammar::PIECE);
            self.check_pieces(entry, entry.get("repeat").unwrap_or(&Yaml::EMPTY));
        }
    }

    /// Those that have no error; `None` past a limit.
    fn parts<'y>(&mut self, top: Fields<'y>, context: Context, constants: &Constants) -> Option<Vec<Part<'y>>> {
        let own = self.named(top.get("templates")).iter().map(|pair| (&*pair.key, &pair.value)).collect();
        let templates = Templates { own, outer: context.templates };
        let mut parts = Vec::new();
        for pair in self.names(top, "parts", &mut Default::default()) {
            match self.part(pair, &context, &templates, constants) {
                Some(part) => parts.push(part),
                None if self.data.shared.budget.is_spent() => return None,
                None => _ = self.model.names.faulty.insert(pair.key.to_string()),
            }
            self.model.names.parts.insert(pair.key.to_string());
        }
        Some(parts)
    }

    /// The sum of all that the model and its repetitions give for this key.
    fn energy(&mut self, top: Fields, key: &'static str, allowed: Allowed) -> Option<Expr> {
        let terms = top.all(key).map(|node| self.expr(node, key, allowed.of(Dimension::ENERGY)));
        terms.reduce(|sum, term| sum.combine(Binary::Add, &term))
    }

    fn elements(&mut self, sections: &Sections) {
        self.model.bodies = self.section(&sections.bodies, Self::body);
        self.model.loads = self.element_section(&sections.loads, Self::load);
        self.model.springs = self.element_section(&sections.springs, Self::spring);
        self.model.constraints = self.element_section(&sections.constraints, Self::constraint);
        self.model.contacts = self.element_section(&sections.contacts, Self::contact);
        self.model.frictions = self.element_section(&sections.frictions, Self::friction);
        self.model.cables = self.element_section(&sections.cables, Self::cable);
        self.model.bushings = self.element_section(&sections.bushings, Self::bushing);
        self.model.tables = self.section(&sections.tables, Self::table);
    }

    fn note_ranges(&mut self, constants: Constants) {
        for (name, (value, span)) in constants.used {
            let Some(op) = self.model.names.values.get(&name).and_then(|symbol| symbol.op()) else { continue };
            let name = Expr::leaf(op, span);
            self.require(&name, "for", Allowed::PARAMETERS);
            self.model.ranges.push((name, value));
        }
    }

    /// A part may have nothing that changes, but a model must.
    fn require_coordinates(&mut self, root: &Yaml) {
        if !self.model.coordinates.is_empty() || !self.model.states.is_empty() || self.report.errors() > 0 {
            return;
        }
        match root.pairs().iter().find(|pair| pair.key == "coordinates") {
            Some(pair) => self.report.error(
                pair.span,
                "`coordinates` is empty",
                "give at least one, such as `x: 0`, indented below it",
            ),
            None => self.report.error(
                Span::START,
                "`coordinates` is missing, and no joint or part has any",
                "add what moves: `coordinates: {x: 0}`, or a body and a joint",
            ),
        }
    }

    /// Ends the reading, past a limit.
    fn refuse(&mut self, span: Span, refusal: Diagnostic) {
        self.report.add(span, refusal);
        self.data.shared.budget.exhaust();
    }

    fn section<T>(&mut self, pairs: &[&Pair], mut read: impl FnMut(&mut Self, &Pair) -> T) -> List<T> {
        List(
            pairs
                .iter()
                .map(|pair| Entry { name: pair.key.to_string(), span: pair.span, item: read(self, pair) })
                .collect(),
        )
    }

    fn element_section<T>(&mut self, pairs: &[&Pair], read: fn(&mut Self, &Pair) -> T) -> List<T> {
        self.section(pairs, |reader, pair| {
            let errors = reader.report.errors();
            let element = read(reader, pair);
            if reader.report.errors() > errors {
                reader.model.names.faulty.insert(pair.key.to_string());
            }
            element
        })
    }
}
