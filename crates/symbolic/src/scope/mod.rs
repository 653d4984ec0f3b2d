//! What the model's names and expressions mean, as nodes of the graph.

mod constants;
mod expression;
mod formulas;
mod frozen;
mod magnitudes;
mod memory;
mod names;
mod nonsmooth;
mod source;
mod turns;
mod unit;

use dalembert_expr::Expr;
use dalembert_model::{self as model, Id, Model, Span};
use dalembert_system::{Requirement, Severity, Slot, Table};

use self::constants::Constants;
use self::expression::Translator;
pub(crate) use self::frozen::{Choice, Frozen};
use self::magnitudes::Magnitudes;
pub(crate) use self::memory::Memory;
use self::names::Names;
pub(crate) use self::names::Reaction;
use self::nonsmooth::Nonsmooth;
use self::source::Source;
pub(crate) use self::turns::Quantity;
use self::turns::Turns;
pub(crate) use self::unit::Unit;
use crate::kinematics::{LinkId, Tree};
use crate::start::Start;
use crate::variables::Variables;
use crate::vector::Vec3;

/// Translates the model's expressions. It holds what they can refer to, and nothing that an element produces.
pub(crate) struct Scope<'m> {
    source: Source<'m>,
    constants: Constants,
    variables: Variables,
    tree: Tree,
    names: Names,
    tables: Vec<Table>,
    frozen: Frozen,
    magnitudes: Magnitudes,
    memory: Memory,
    turns: Turns,
    start: Option<&'m Start>,
}

impl<'m> Scope<'m> {
    /// With a `start`, what is derived need hold only on its branch, and is for printing.
    pub(crate) fn new(model: &'m Model, start: Option<&'m Start>) -> Self {
        let (constants, names) = (Constants::new(model.parameters.len()), Names::new(model));
        let tables = model.tables.entries().iter();
        Self {
            source: Source::new(model),
            constants,
            variables: Variables::new(model, names.reaction_count()),
            tree: Tree::new(),
            names,
            tables: tables
                .map(|table| Table::new(table.points.clone(), table.interpolation, table.beyond))
                .chain(formulas::helpers(model))
                .collect(),
            frozen: Frozen::default(),
            magnitudes: Magnitudes::default(),
            memory: Memory::default(),
            turns: Turns::default(),
            start,
        }
    }

    pub(crate) fn model(&self) -> &'m Model {
        self.source.model()
    }

    pub(crate) fn start(&self) -> Option<&'m Start> {
        self.start
    }

    /// The name of the entry that is being lowered.
    pub(crate) fn owner(&self) -> &'m str {
        self.source.owner()
    }

    pub(crate) fn source(&mut self) -> &mut Source<'m> {
        &mut self.source
    }

    pub(crate) fn constants(&mut self) -> &mut Constants {
        &mut self.constants
    }

    pub(crate) fn variables(&mut self) -> &mut Variables {
        &mut self.variables
    }

    pub(crate) fn tree(&mut self) -> &mut Tree {
        &mut self.tree
    }

    /// Both at once, for velocities.
    pub(crate) fn kinematics(&mut self) -> (&mut Tree, &mut Variables) {
        (&mut self.tree, &mut self.variables)
    }

    pub(crate) fn names(&mut self) -> &mut Names {
        &mut self.names
    }

    pub(crate) fn frozen(&mut self) -> &mut Frozen {
        &mut self.frozen
    }

    pub(crate) fn memory(&mut self) -> &mut Memory {
        &mut self.memory
    }

    pub(crate) fn turns(&mut self) -> &mut Turns {
        &mut self.turns
    }

    pub(crate) fn magnitudes(&self) -> &Magnitudes {
        &self.magnitudes
    }

    /// The model's tables, and then those that elements have added.
    pub(crate) fn tables(&mut self) -> &mut Vec<Table> {
        &mut self.tables
    }

    /// The functions with jumps or corners, for what is written at `span`.
    pub(crate) fn nonsmooth(&mut self, span: Span) -> Nonsmooth<'_> {
        let Self { source, variables, tables, frozen, magnitudes, .. } = self;
        Nonsmooth::new(source, span, variables, tables, frozen, magnitudes)
    }

    pub(crate) fn link(&self, frame: Id<model::Frame>) -> LinkId {
        self.names.link(frame)
    }

    pub(crate) fn frame_name(&self, frame: Id<model::Frame>) -> &'m str {
        &self.model().frames[frame].name
    }

    /// A frame's name within the part that holds the entry being lowered.
    pub(crate) fn local_name(&self, frame: Id<model::Frame>) -> &'m str {
        self.model().frame_name_within(self.owner(), frame)
    }

    /// With every virtual coordinate at zero.
    pub(crate) fn real(&mut self, value: Expr) -> Expr {
        self.variables.real(value)
    }

    pub(crate) fn value(&mut self, expr: &model::Expr) -> Expr {
        let Self { source, constants, variables, tree, names, tables, frozen, magnitudes, memory, turns, .. } = self;
        Translator { source, constants, variables, tree, names, tables, frozen, magnitudes, memory, turns }.value(expr)
    }

    /// The value of an expression in which an `atan2` goes on through ±π.
    pub(crate) fn continuous_value(&mut self, expr: &model::Expr, quantity: Quantity) -> Expr {
        let value = self.value(expr);
        self.continuous(value, quantity, expr.span)
    }

    /// Likewise for a value that has been translated.
    pub(crate) fn continuous(&mut self, value: Expr, quantity: Quantity, span: Span) -> Expr {
        self.turns.continuous((value, quantity, span), &mut self.variables, &mut self.frozen, &mut self.memory)
    }

    /// A bushing's angle about z, with the whole turns that it has made since the start.
    pub(crate) fn twist(&mut self, angle: Expr, span: Span) -> Expr {
        self.turns.twist(angle, span, &mut self.variables, &mut self.memory)
    }

    /// A constant c, if an `atan2` makes a residual jump, and only by multiples of 2π·c.
    pub(crate) fn jump_factor(&self, residual: Expr) -> Option<Expr> {
        self.turns.common_factor(residual, &self.frozen)
    }

    pub(crate) fn vector(&mut self, vector: &model::Vector) -> Vec3 {
        Vec3(vector.each_ref().map(|component| self.value(component)))
    }

    pub(crate) fn unit_of(&self, expr: &model::Expr) -> Unit {
        self.names.unit_of(expr)
    }

    /// The value of an expression of parameters, which every run will check. `what` is the key that it stands at.
    pub(crate) fn constant(&mut self, expr: &model::Expr, must_be: Requirement, what: &str) -> Expr {
        let value = self.value(expr);
        let mut value = self.real(value);
        if !value.is_fixed() {
            let message = format!("the {what} of `{}` changes during a run", self.owner());
            self.source.refuse(expr.span, message, "write it with parameters alone");
            value = Expr::ONE;
        }
        self.check(value, must_be, what, expr.span, Severity::Error);
        value
    }

    pub(crate) fn constant_vector(&mut self, vector: &model::Vector, must_be: Requirement, what: &str) -> Vec3 {
        Vec3(vector.each_ref().map(|component| self.constant(component, must_be, what)))
    }

    /// Has every run check a value, if it is constant.
    pub(crate) fn check(&mut self, value: Expr, must_be: Requirement, what: &str, span: Span, severity: Severity) {
        let (value, source) = (self.variables.real(value), &self.source);
        let subject = || (format!("the {what} of `{}`", source.owner()), source.model().place(span));
        self.constants.check(value, must_be, severity, subject);
    }

    /// Lowers something for a second time, without checking it again.
    pub(crate) fn again<T>(&mut self, lower: impl FnOnce(&mut Self) -> T) -> T {
        let count = self.constants.check_count();
        let lowered = lower(self);
        self.constants.keep_first_checks(count);
        lowered
    }

    /// The index among the constants of a value that depends on parameters alone.
    pub(crate) fn slot(&mut self, value: Expr) -> Slot {
        self.constants.slot(value)
    }

    pub(crate) fn slots(&mut self, vector: Vec3) -> [Slot; 3] {
        vector.0.map(|component| self.slot(component))
    }

    /// The value that an expression has at the start.
    pub(crate) fn at_start(&mut self, value: Expr) -> Expr {
        self.memory.keep(self.variables.real(value))
    }
}
