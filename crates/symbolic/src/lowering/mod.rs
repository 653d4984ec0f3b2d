//! The work in progress while a model's elements are lowered to primitives.

mod columns;
mod expression;
mod frozen;
mod magnitudes;
mod nonsmooth;
mod rows;

use dalembert_expr::{Expr, Graph, Kind, Map, Programs};
use dalembert_model::{self as model, Channel, Entry, Id, Model, Span};
use dalembert_system::{Check, Description, Diagnostic, Limit, Outcome, Place, Requirement, Severity, Slot};

pub(crate) use self::columns::Unit;
pub(crate) use self::frozen::{Choice, Frozen, Remembered};
use self::magnitudes::Magnitudes;
pub(crate) use self::rows::Rows;
use crate::dynamics::Mechanics;
use crate::elements::{Body, Reaction};
use crate::kinematics::{LinkId, Tree, WORLD};
use crate::variables::{Variables, parameter};
use crate::vector::Vec3;

pub(crate) struct Lowering<'a> {
    pub(crate) model: &'a Model,
    pub(crate) description: Description,
    pub(crate) programs: Programs,
    pub(crate) errors: Vec<Diagnostic>,
    /// The name of the entry that is being lowered.
    pub(crate) owner: &'a str,
    /// Where the last entry that was begun with room in the graph is written.
    pub(crate) reached: Span,

    pub(crate) variables: Variables,
    pub(crate) frozen: Frozen,
    pub(crate) magnitudes: Magnitudes,
    pub(crate) memory: Vec<Remembered>,
    /// The model's expression for each parameter.
    pub(crate) parameters: Vec<Expr>,
    pub(crate) definitions: Vec<Expr>,
    pub(crate) channels: Map<Channel, (Expr, Unit)>,
    /// The unit of each scalar coordinate, where the frames tell it.
    pub(crate) units: Vec<Option<Unit>>,

    pub(crate) tree: Tree,
    /// For each frame, its link.
    pub(crate) links: Vec<LinkId>,
    pub(crate) bodies: Vec<Body>,
    pub(crate) gravity: Vec3,
    pub(crate) mechanics: Mechanics,
    pub(crate) rows: Rows,
    /// The reaction loads that are used, each with the number of its virtual coordinate.
    pub(crate) reactions: Map<Reaction, usize>,
    pub(crate) reaction_loads: Vec<Expr>,
    /// For each contact of the model, where its pairs start among those of the description.
    pub(crate) first_pairs: Vec<usize>,

    // The outputs of kernels.
    pub(crate) guards: Vec<Expr>,
    pub(crate) bounds: Vec<Expr>,
    pub(crate) columns: Vec<Expr>,
    pub(crate) targets: Vec<Expr>,
    pub(crate) resets: Vec<Vec<Expr>>,
    /// The values of the scene that follow the frames' poses.
    pub(crate) scene: Vec<Expr>,
}

impl<'a> Lowering<'a> {
    pub(crate) fn new(model: &'a Model) -> Self {
        let parameters: Vec<Expr> = (0..model.parameters.len()).map(parameter).collect();
        let reactions = Reaction::used_in(model);
        Self {
            model,
            description: Description::default(),
            programs: Programs::new(&parameters),
            errors: Vec::new(),
            owner: "",
            reached: Span::NONE,
            variables: Variables::new(model, reactions.len()),
            frozen: Frozen::default(),
            magnitudes: Magnitudes::default(),
            memory: Vec::new(),
            parameters,
            definitions: vec![Expr::NAN; model.definitions.len()],
            channels: Map::default(),
            units: vec![None; model.coordinates.len()],
            tree: Tree::new(),
            links: vec![WORLD; model.frames.len()],
            bodies: Vec::new(),
            gravity: Vec3::ZERO,
            mechanics: Mechanics::default(),
            rows: Rows::default(),
            reactions,
            reaction_loads: Vec::new(),
            first_pairs: Vec::new(),
            guards: Vec::new(),
            bounds: Vec::new(),
            columns: Vec::new(),
            targets: Vec::new(),
            resets: Vec::new(),
            scene: Vec::new(),
        }
    }

    /// Makes an entry the owner of what is lowered next.
    pub(crate) fn begin<T>(&mut self, entry: &'a Entry<T>) {
        self.begin_section(&entry.name, entry.span);
    }

    /// Likewise for a section that has no entries.
    pub(crate) fn begin_section(&mut self, name: &'a str, span: Span) {
        self.owner = name;
        if !Graph::is_full() {
            self.reached = span;
        }
    }

    pub(crate) fn link(&self, frame: Id<model::Frame>) -> LinkId {
        self.links[frame.index()]
    }

    pub(crate) fn frame_name(&self, frame: Id<model::Frame>) -> &'a str {
        &self.model.frames[frame].name
    }

    pub(crate) fn place(&self, span: Span) -> Place {
        self.model.place(span)
    }

    pub(crate) fn refuse(&mut self, span: Span, error: Diagnostic) {
        self.errors.push(error.at(&self.model.place(span)));
    }

    /// The index among the constants of a value that depends on parameters alone.
    pub(crate) fn slot(&mut self, value: Expr) -> Slot {
        self.programs.slot(value)
    }

    pub(crate) fn slots(&mut self, vector: Vec3) -> [Slot; 3] {
        vector.0.map(|component| self.slot(component))
    }

    /// The value of an expression of parameters, which every run will check. `what` is the key that it stands at.
    pub(crate) fn constant(&mut self, expr: &model::Expr, must_be: Requirement, what: &str) -> Expr {
        let value = self.value(expr);
        let mut value = self.variables.real(value);
        if !value.is_fixed() {
            let message = format!("the {what} of `{}` changes during a run", self.owner);
            self.refuse(expr.span, Diagnostic::error(message).remedy("write it with parameters alone"));
            value = Expr::ONE;
        }
        self.check(value, must_be, what, expr.span, Severity::Error);
        value
    }

    pub(crate) fn constant_vector(&mut self, vector: &model::Vector, must_be: Requirement, what: &str) -> Vec3 {
        Vec3(vector.each_ref().map(|component| self.constant(component, must_be, what)))
    }

    /// Has every run check a value, if it is constant and is not a number that is known to pass.
    pub(crate) fn check(&mut self, value: Expr, must_be: Requirement, what: &str, span: Span, severity: Severity) {
        let value = self.variables.real(value);
        if value.is_fixed() && !value.as_constant().is_some_and(|number| must_be.admits(number)) {
            let (value, subject) = (self.slot(value), format!("the {what} of `{}`", self.owner));
            self.description.checks.push(Check { value, must_be, subject, severity, place: self.place(span) });
        }
    }

    /// The index of a new output of the `Guards` kernel.
    pub(crate) fn guard(&mut self, value: Expr) -> usize {
        self.guards.push(value);
        self.guards.len() - 1
    }

    /// Has the runtime watch that `guard` stays positive.
    pub(crate) fn limit(&mut self, guard: Expr, outcome: Outcome, span: Span, message: String, remedy: &str) {
        let guard = self.variables.real(guard);
        if !guard.as_constant().is_some_and(|number| number > 0.0) {
            let (guard, place) = (self.guard(guard), self.place(span));
            self.description.limits.push(Limit { guard, outcome, message, remedy: remedy.to_owned(), place });
        }
    }

    /// The index in the scene of the first of these values.
    pub(crate) fn show(&mut self, values: &[Expr]) -> usize {
        self.scene.extend(values);
        12 * self.links.len() + self.scene.len() - values.len()
    }

    /// The value that an expression has at the start.
    pub(crate) fn at_start(&mut self, value: Expr) -> Expr {
        let first = self.variables.real(value);
        if first.is_fixed() {
            return first;
        }
        let input = Expr::input(Kind::Memory, self.memory.len());
        self.memory.push(Remembered { first, next: input });
        input
    }
}
