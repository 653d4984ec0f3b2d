//! Makes functions of time of parameters, in a model that has been read.
//!
//! A driven parameter, and each that is defined from it, gets a definition that takes its place in the motion. What
//! cannot vary keeps the parameter, and gets copies of the definitions and frames through which it uses that.

use std::collections::{HashMap, HashSet};

use dalembert_diagnostic::Diagnostic;

use super::walk::{Visitor, turns, walk};
use crate::{
    syntax::{Parser, RESERVED, Symbol, is_path},
    text::{Report, Source, quoted, suggest, tidy},
    *,
};

/// A function of time that takes the place of a parameter.
#[derive(Clone, Copy, Debug)]
pub struct Signal<'a> {
    /// Its name.
    pub parameter: &'a str,
    /// Of `t` and parameters, which have their constant values here.
    pub expression: &'a str,
    /// New parameters, with their values.
    pub added: &'a [(String, f64)],
}

impl Model {
    /// Puts the signals in the place of their parameters, but for the starts and the simulation's settings. Parameters
    /// that are defined from those follow, unless they are among the `set` ones, whose formulas no longer count.
    ///
    /// Any other use that cannot vary keeps the constant too. Each of those is returned, worded as an error.
    pub fn drive(&mut self, signals: &[Signal], set: &[&str]) -> Result<Vec<Diagnostic>, Vec<Diagnostic>> {
        let mut driven = Vec::new();
        for signal in signals {
            let id = self.driven_parameter(signal.parameter, &driven).map_err(|error| vec![error])?;
            driven.push(id);
        }
        for (signal, &id) in signals.iter().zip(&driven) {
            let span = self.parameters[id].span;
            signal.added.iter().try_for_each(|(name, value)| self.add(name, *value, span)).map_err(|it| vec![it])?;
        }
        let values = signals.iter().map(|signal| self.signal(signal)).collect::<Result<Vec<_>, _>>()?;

        let (before, mut varying) = (self.clone(), HashMap::new());
        let following = before.following(&driven, set);
        for (id, entry) in before.parameters.iter().filter(|(id, _)| following.contains(&Item::Parameter(*id))) {
            let item = Definition { value: entry.value.clone(), uses: Uses::NOTHING, display: None };
            let name = format!("{}(t)", entry.name);
            varying.insert(id, self.definitions.push(Entry { name, span: entry.span, item }));
        }
        let mut driver = Driver {
            before: &before,
            following,
            varying,
            counts: [self.definitions.len(), self.frames.len()],
            definitions: Vec::new(),
            frames: Vec::new(),
            fixed: None,
            held: Vec::new(),
        };
        driver.rewrite(self);
        for (id, value) in driven.iter().zip(values) {
            self.definitions.0[driver.varying[id].index()].item.value = value;
            self.signals.push(driver.varying[id]);
        }

        let source = self.source.clone();
        let mut report = Report::new(&source);
        dependence::order(self, &mut report);
        report.finish()?;
        Ok(driver.held.iter().map(|&(span, what)| self.refusal(span, what)).collect())
    }

    fn driven_parameter(&self, name: &str, earlier: &[Id<Parameter>]) -> Result<Id<Parameter>, Diagnostic> {
        let Some(id) = self.parameters.find(name) else {
            let known = self.parameters.entries().iter().map(|entry| entry.name.as_str());
            let remedy = match self.parameters.is_empty() {
                true => "define it under `parameters`".to_owned(),
                false => suggest(name, "use", known),
            };
            return Err(Diagnostic::error(format!("{} is not a parameter", quoted(name))).remedy(remedy));
        };
        match earlier.contains(&id) {
            true => Err(Diagnostic::error(format!("{} is given two signals", quoted(name))).remedy("name it once")),
            false => Ok(id),
        }
    }

    fn add(&mut self, name: &str, value: f64, span: Span) -> Result<(), Diagnostic> {
        if !is_path(name) || RESERVED.contains(&name) || self.names.values.contains_key(name) {
            let error = Diagnostic::error(format!(
                "a signal needs the name {}, which is already in use or reserved",
                quoted(name)
            ));
            return Err(error.remedy("rename the model's entry of that name"));
        }
        if !value.is_finite() {
            return Err(Diagnostic::error(format!("{} cannot be {value}", quoted(name))).remedy("give a finite number"));
        }
        let item = Parameter { value: Expr::number(value), guess: false, built_in: None, dimension: None };
        let id = self.parameters.push(Entry { name: name.to_owned(), span, item });
        self.names.values.insert(name.to_owned(), Symbol::Parameter(id));
        Ok(())
    }

    /// Its text joins the model's, so that a later message can point into it.
    fn signal(&mut self, signal: &Signal) -> Result<Expr, Vec<Diagnostic>> {
        let source = Source::new(&format!("{}(t)", signal.parameter), tidy(signal.expression));
        let mut report = Report::new(&source);
        let parsed = Parser::new(Span::new(0, source.text().len()), None, &self.names, &mut report).expression();
        let is_allowed = |op| {
            matches!(op, Op::Number(_) | Op::Quantity(..) | Op::Time | Op::Parameter(_))
                || matches!(op, Op::Table(..) | Op::Unary(..) | Op::Binary(..))
        };
        for node in parsed.iter().flat_map(|expr| &expr.nodes).filter(|node| !is_allowed(node.op)) {
            let cause = format!("a signal cannot use {}", quoted(source.slice(node.span)));
            report.error(node.span, cause, "write it with `t`, parameters and tables");
        }
        report.finish()?;
        let mut expr = parsed.expect("a failed parse is reported");
        let shift = self.source.include(source, String::new());
        expr.span = shift.of(expr.span);
        expr.nodes.iter_mut().for_each(|node| node.span = shift.of(node.span));
        Ok(expr)
    }

    /// The driven parameters, and all that takes its value from them.
    pub(super) fn following(&self, driven: &[Id<Parameter>], set: &[&str]) -> HashSet<Item> {
        let mut following = HashSet::from_iter(driven.iter().map(|&id| Item::Parameter(id)));
        for &item in &self.order {
            let mut nodes = self.expressions_of(item).into_iter().flat_map(|expr| &expr.nodes);
            let follows = match item {
                Item::Parameter(id) if self.parameters[id].guess || set.contains(&&*self.parameters[id].name) => false,
                Item::Frame(id) if following.contains(&Item::Frame(self.frames[id].parent)) => true,
                _ => nodes.any(|node| follows(node.op, &following)),
            };
            following.extend(follows.then_some(item));
        }
        following
    }

    fn refusal(&self, span: Span, what: &str) -> Diagnostic {
        let (written, chain) = (quoted(self.text(span)), self.chain(span));
        let error = Diagnostic::error(format!("{written} is to vary in time, but {what} cannot{chain}"));
        error.at(&self.place(span)).remedy("use another parameter here; a force that varies belongs in a `force`")
    }
}

pub(super) fn follows(op: Op, following: &HashSet<Item>) -> bool {
    let has = |frame| following.contains(&Item::Frame(frame));
    match op {
        Op::Parameter(id) => following.contains(&Item::Parameter(id)),
        Op::Definition(id) => following.contains(&Item::Definition(id)),
        Op::Position { frame: a, seen_from: b, .. } | Op::Rotation { frame: a, seen_from: b, .. } => has(a) || has(b),
        Op::Distance(a, b) => has(a) || has(b),
        Op::AngularVelocity(frame, _) => has(frame),
        _ => false,
    }
}

/// Within what cannot vary: its name, unless it is meant to keep the constant.
type Fixed = Option<Option<&'static str>>;

struct Driver<'a> {
    before: &'a Model,
    following: HashSet<Item>,
    varying: HashMap<Id<Parameter>, Id<Definition>>,
    /// How many definitions and frames come before the copies.
    counts: [usize; 2],
    /// Those that need a copy which keeps the constants.
    definitions: Vec<Id<Definition>>,
    frames: Vec<Id<Frame>>,
    fixed: Fixed,
    held: Vec<(Span, &'static str)>,
}

impl Driver<'_> {
    fn rewrite(&mut self, model: &mut Model) {
        walk(model, self);
        self.exprs(model.gravity.iter_mut().flatten());
        let columns = model.plots.items_mut().flat_map(|plot| plot.y.iter_mut().chain([&mut plot.x]));
        self.exprs(columns.filter_map(|column| column.extra.as_mut()));

        self.fixed = Some(None);
        let Simulation { duration, sample, tolerance, max_step, step, method: _, start: _ } = &mut model.simulation;
        self.exprs([duration, sample, tolerance, max_step, step].into_iter().flatten());
        self.exprs(model.view.from.iter_mut().flatten());
        // A copy may need further ones.
        loop {
            if let Some(&id) = self.definitions.get(model.definitions.len() - self.counts[0]) {
                let mut copy = self.before.definitions[id].clone();
                copy.name += "(fixed)";
                self.expr(&mut copy.item.value);
                model.definitions.push(copy);
            } else if let Some(&id) = self.frames.get(model.frames.len() - self.counts[1]) {
                let Entry { name, span, item: mut frame } = self.before.frames[id].clone();
                self.exprs(&mut frame.translate);
                turns(self, &mut frame.rotate);
                self.copy_frame(&mut frame.parent);
                let item = Frame { shapes: Vec::new(), kind: FrameKind::Hidden, ..frame };
                model.frames.push(Entry { name: name + "(fixed)", span, item });
            } else {
                return;
            }
        }
    }

    fn copy_frame(&mut self, id: &mut Id<Frame>) {
        if self.following.contains(&Item::Frame(*id)) {
            *id = copy(*id, &mut self.frames, self.counts[1]);
        }
    }

    fn hold(&mut self, op: &mut Op) {
        match op {
            Op::Definition(id) => *id = copy(*id, &mut self.definitions, self.counts[0]),
            Op::Position { frame: a, seen_from: b, .. }
            | Op::Rotation { frame: a, seen_from: b, .. }
            | Op::Distance(a, b) => [a, b].into_iter().for_each(|frame| self.copy_frame(frame)),
            Op::AngularVelocity(frame, _) => self.copy_frame(frame),
            _ => {}
        }
    }
}

/// Where the copy of an entry will be, in a list that has `count` before the copies.
fn copy<T>(id: Id<T>, copied: &mut Vec<Id<T>>, count: usize) -> Id<T> {
    let place = copied.iter().position(|&known| known == id).unwrap_or(copied.len());
    copied.extend((place == copied.len()).then_some(id));
    Id::new(count + place)
}

impl Visitor for Driver<'_> {
    fn fixed(&mut self, what: Option<&'static str>, visit: impl FnOnce(&mut Self)) {
        let outer = self.fixed.replace(what);
        visit(self);
        self.fixed = outer;
    }

    fn expr(&mut self, expr: &mut Expr) {
        let mut fixed: Vec<Fixed> = vec![self.fixed; expr.nodes.len()];
        for index in (0..expr.nodes.len()).rev() {
            let Node { op, span } = expr.nodes[index];
            let within = fixed[index].or(match op {
                Op::AtDesign(_) => Some(None),
                Op::Diff(_, by) if follows(expr.nodes[by.index()].op, &self.following) => {
                    Some(Some("a derivative by a parameter"))
                }
                _ => None,
            });
            op.operands().for_each(|operand| fixed[operand.index()] = fixed[operand.index()].or(within));
            match (within, op) {
                _ if !follows(op, &self.following) => {}
                (Some(what), _) => {
                    let is_new = self.held.iter().all(|held| held.0 != span);
                    self.held.extend(what.filter(|_| is_new).map(|what| (span, what)));
                    self.hold(&mut expr.nodes[index].op);
                }
                (None, Op::Parameter(id)) => expr.nodes[index].op = Op::Definition(self.varying[&id]),
                (None, _) => {}
            }
        }
    }
}
