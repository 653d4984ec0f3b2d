//! The model's expressions, as nodes of the graph.

use dalembert_expr::{Derivative, Expr, Function, Kind, Map, Substitution, expand, inputs_of};
use dalembert_model::{self as model, Binary, Node, Op, Operand, Span, Unary};
use dalembert_system::Table;

use super::constants::Constants;
use super::formulas;
use super::frozen::Frozen;
use super::magnitudes::Magnitudes;
use super::memory::Memory;
use super::names::{Names, Reaction};
use super::nonsmooth::Nonsmooth;
use super::source::Source;
use super::turns::Turns;
use crate::kinematics::Tree;
use crate::variables::{Variables, pair_channels_of, parameter, position, state, time};

pub(super) struct Translator<'s, 'm> {
    pub(super) source: &'s mut Source<'m>,
    pub(super) constants: &'s mut Constants,
    pub(super) variables: &'s mut Variables,
    pub(super) tree: &'s mut Tree,
    pub(super) names: &'s Names,
    pub(super) tables: &'s [Table],
    pub(super) frozen: &'s mut Frozen,
    pub(super) magnitudes: &'s mut Magnitudes,
    pub(super) memory: &'s Memory,
    pub(super) turns: &'s mut Turns,
}

impl Translator<'_, '_> {
    pub(super) fn value(&mut self, expr: &model::Expr) -> Expr {
        let mut values: Vec<Expr> = Vec::with_capacity(expr.nodes.len());
        for node in &expr.nodes {
            let value = self.operation(node, |operand| values[operand.index()]);
            if let Op::Binary(Binary::Atan2, y, x) = node.op {
                let is_wrap = match [y, x].map(|operand| expr.nodes[operand.index()].op) {
                    [Op::Unary(Unary::Sin, u), Op::Unary(Unary::Cos, v)] => values[u.index()] == values[v.index()],
                    _ => false,
                };
                self.turns.note_arc_tangent(value, is_wrap, self.variables);
            }
            values.push(value);
        }
        values.pop().unwrap_or_default()
    }

    fn nonsmooth(&mut self, span: Span) -> Nonsmooth<'_> {
        Nonsmooth::new(self.source, span, self.variables, self.tables, self.frozen, self.magnitudes)
    }

    fn operation(&mut self, node: &Node, value: impl Fn(Operand) -> Expr) -> Expr {
        match node.op {
            Op::Number(number) | Op::Quantity(number, _) => Expr::from(number),
            Op::AtDesign(a) => self.at_design(value(a), node.span),
            Op::Time => time(),
            Op::Parameter(id) => parameter(id.index()),
            Op::Coordinate(id) => position(self.variables.of(id).position),
            Op::Quaternion(id, part) => self.variables.of(id).quaternion()[usize::from(part)],
            Op::OrientationRate(id, axis) => self.variables.of(id).spin()[axis as usize],
            Op::State(id) => state(id.index()),
            Op::Definition(id) => self.names.definition(id),
            Op::Position { frame, axis, seen_from } => {
                self.tree.position(self.names.link(seen_from), self.names.link(frame))[axis as usize]
            }
            Op::Rotation { frame, row, column, seen_from } => {
                self.tree.rotation(self.names.link(seen_from), self.names.link(frame))[row as usize][column as usize]
            }
            Op::AngularVelocity(frame, axis) => self.tree.links[self.names.link(frame)].spin[axis as usize],
            Op::ReactionForce(..) | Op::ReactionMoment(..) => {
                let load = Reaction::of(node.op).and_then(|reaction| self.names.reaction(reaction));
                load.unwrap_or_else(|| self.too_early(node.span))
            }
            Op::Distance(a, b) => {
                let line = self.tree.separation(self.names.link(b), self.names.link(a)).0;
                self.magnitudes.note(line.norm(), line.squared())
            }
            Op::Channel(channel) => match self.names.channel(channel) {
                Some((value, _)) => value,
                None => self.too_early(node.span),
            },
            Op::Table(id, x) if self.source.model().tables[id].is_free => {
                let model = self.source.model();
                let points = model.tables[id].formulas.iter().map(|point| point.each_ref().map(|it| self.value(it)));
                let points = Vec::from_iter(points);
                formulas::look_up(self.nonsmooth(node.span), model, id.index(), &points, value(x))
            }
            Op::Table(id, x) => self.nonsmooth(node.span).look_up(id.index(), value(x), false),
            Op::PotentialSlope(id) => {
                let slope = self.names.potential_slope(self.variables.of(id).position);
                slope.unwrap_or_else(|| self.too_early(node.span))
            }
            Op::Momentum(id) => {
                self.names.momentum(self.variables.of(id).rate).unwrap_or_else(|| self.too_early(node.span))
            }
            Op::Diff(a, by) => self.partial(value(a), value(by), node.span),
            Op::Der(a) => self.derivative(value(a), node.span),
            Op::Unary(function, a) => self.unary(function, value(a), node.span),
            Op::Binary(function, a, b) => self.binary(function, value(a), value(b), node.span),
        }
    }

    fn too_early(&mut self, span: Span) -> Expr {
        let message = format!(
            "`{}` is computed from the motion, so the equations of motion cannot depend on it",
            self.source.model().text(span)
        );
        self.source.refuse(span, message, "use it in `outputs`, `targets` or `plots`");
        Expr::ZERO
    }

    fn derivative(&mut self, value: Expr, span: Span) -> Expr {
        if value.depends_on(Kind::Acceleration) || value.depends_on(Kind::Multiplier) {
            let message = "this is the derivative of an acceleration, or of a force that is solved for with them";
            self.source.refuse(
                span,
                message,
                "write the value as an output, and take finite differences of its column",
            );
        }
        self.refuse_pair_channels(value, span);
        self.variables.der(value)
    }

    fn refuse_pair_channels(&mut self, value: Expr, span: Span) {
        if pair_channels_of(&[value]).next().is_some() {
            let message =
                "this differentiates a contact's value, which is computed numerically during a run and has no formula";
            self.source.refuse(
                span,
                message,
                "write the value as an output, and take finite differences of its column",
            );
        }
    }

    /// The value in the design pose, which depends on parameters alone.
    fn at_design(&mut self, value: Expr, span: Span) -> Expr {
        let Some(pose) = self.names.design_pose() else { return self.too_early(span) };
        let value = self.frozen.thaw(self.variables.real(value));
        let value = expand(value, Kind::Memory, |index| Some(self.memory.entries()[index].first), &mut Map::default());
        let value = self.frozen.thaw(value);
        let positions = inputs_of(&[value], Kind::Position).into_iter().map(|index| (position(index), pose[index]));
        Substitution::new(positions.chain([(time(), Expr::ZERO)])).of(value)
    }

    /// Parameters that are defined from `by` follow it. Every other input is held, the frozen sides and pieces too.
    fn partial(&mut self, value: Expr, by: Expr, span: Span) -> Expr {
        let input = by.unsigned().as_input();
        let Some(input) = input.filter(|input| matches!(input.kind, Kind::Parameter | Kind::Position | Kind::Rate))
        else {
            let message = "the second argument of `diff` is not a coordinate, a rate or a parameter";
            self.source.refuse(span, message, "differentiate by one of those");
            return Expr::ZERO;
        };
        if value.depends_on(Kind::Acceleration) || value.depends_on(Kind::Multiplier) {
            let message = "this is a partial derivative of an acceleration, or of a force that is solved for with them";
            self.source.refuse(span, message, "write the value as an output, and use `dalembert linearize`");
        }
        self.refuse_pair_channels(value, span);
        let mut derivative = match input.kind {
            Kind::Parameter => self.constants.derivative_by(input.index as usize, self.source.model(), span),
            _ => Derivative::with_respect_to(by.unsigned()),
        };
        derivative.of(value).negated_if(by.is_negated())
    }

    fn unary(&mut self, function: Unary, a: Expr, span: Span) -> Expr {
        a.call(match function {
            Unary::Neg => return -a,
            Unary::Sqrt => return self.nonsmooth(span).power(a, Expr::from(0.5)),
            Unary::Abs => return self.nonsmooth(span).absolute(a),
            Unary::Sign => return self.nonsmooth(span).sign_of(a).sign(),
            Unary::Step => return self.nonsmooth(span).sign_of(a).step(),
            Unary::Sin => Function::Sin,
            Unary::Cos => Function::Cos,
            Unary::Tan => Function::Tan,
            Unary::Asin => Function::Asin,
            Unary::Acos => Function::Acos,
            Unary::Atan => Function::Atan,
            Unary::Sinh => Function::Sinh,
            Unary::Cosh => Function::Cosh,
            Unary::Tanh => Function::Tanh,
            Unary::Exp => Function::Exp,
            Unary::Log => Function::Log,
        })
    }

    fn binary(&mut self, function: Binary, a: Expr, b: Expr, span: Span) -> Expr {
        match function {
            Binary::Add => a + b,
            Binary::Sub => a - b,
            Binary::Mul => self.magnitudes.product(a, b).unwrap_or_else(|| a * b),
            Binary::Div => a / b,
            Binary::Pow => self.nonsmooth(span).power(a, b),
            Binary::Atan2 => a.atan2(b),
            Binary::Min => self.nonsmooth(span).either(b - a, a, b),
            Binary::Max => self.nonsmooth(span).either(a - b, a, b),
        }
    }
}
