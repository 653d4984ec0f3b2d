//! The model's expressions, as nodes of the graph.

use dalembert_expr::{Expr, Function, Kind};
use dalembert_model::{self as model, Binary, Channel, Node, Op, Operand, Span, Unary};
use dalembert_system::Diagnostic;

use super::Lowering;
use crate::elements::{Reaction, contact_channel};
use crate::variables::{parameter, position, state, time};
use crate::vector::Vec3;

impl Lowering<'_> {
    pub(crate) fn value(&mut self, expr: &model::Expr) -> Expr {
        let mut values = Vec::with_capacity(expr.nodes.len());
        for node in &expr.nodes {
            let value = self.operation(node, |operand| values[operand.index()]);
            values.push(value);
        }
        values.pop().unwrap_or_default()
    }

    pub(crate) fn vector(&mut self, vector: &model::Vector) -> Vec3 {
        Vec3(vector.each_ref().map(|component| self.value(component)))
    }

    fn operation(&mut self, node: &Node, value: impl Fn(Operand) -> Expr) -> Expr {
        match node.op {
            Op::Number(number) => Expr::from(number),
            Op::Time => time(),
            Op::Parameter(id) => parameter(id.index()),
            Op::Coordinate(id) => position(self.variables.of(id).position),
            Op::Quaternion(id, part) => self.variables.of(id).quaternion()[usize::from(part)],
            Op::OrientationRate(id, axis) => self.variables.of(id).spin()[axis as usize],
            Op::State(id) => state(id.index()),
            Op::Definition(id) => self.definitions[id.index()],
            Op::Position { frame, axis, seen_from } => {
                self.tree.position(self.link(seen_from), self.link(frame))[axis as usize]
            }
            Op::AngularVelocity(frame, axis) => self.tree.links[self.link(frame)].spin[axis as usize],
            Op::ReactionForce(..) | Op::ReactionMoment(..) => {
                let index = Reaction::of(node.op).and_then(|reaction| self.reactions.get(&reaction));
                let load = index.and_then(|&index| self.reaction_loads.get(index).copied());
                load.unwrap_or_else(|| self.too_early(node.span))
            }
            Op::Distance(a, b) => {
                let line = self.tree.separation(self.link(b), self.link(a)).0;
                self.magnitudes.note(line.norm(), line.squared())
            }
            Op::Channel(Channel::Contact(id, pair, channel)) if id.index() < self.first_pairs.len() => {
                contact_channel(self, self.first_pairs[id.index()] + pair as usize, channel)
            }
            Op::Channel(channel) => match self.channels.get(&channel) {
                Some(&(value, _)) => value,
                None => self.too_early(node.span),
            },
            Op::Table(id, x) => self.look_up(id.index(), value(x), node.span, false),
            Op::Der(a) => self.derivative(value(a), node.span),
            Op::Unary(function, a) => self.unary(function, value(a), node.span),
            Op::Binary(function, a, b) => self.binary(function, value(a), value(b), node.span),
        }
    }

    fn too_early(&mut self, span: Span) -> Expr {
        let message = format!("`{}` is known only once the motion is, so it cannot act on it", self.model.text(span));
        self.refuse(span, Diagnostic::error(message).remedy("use it in `outputs`, `targets` or `plots`"));
        Expr::ZERO
    }

    fn derivative(&mut self, value: Expr, span: Span) -> Expr {
        if value.depends_on(Kind::Acceleration) || value.depends_on(Kind::Multiplier) {
            let message = "this is the derivative of an acceleration, or of a force that is solved for with them";
            self.refuse(
                span,
                Diagnostic::error(message).remedy("write the value as an output, and difference its column"),
            );
        }
        self.variables.der(value)
    }

    fn unary(&mut self, function: Unary, a: Expr, span: Span) -> Expr {
        a.call(match function {
            Unary::Neg => return -a,
            Unary::Sqrt => return self.power(a, Expr::from(0.5)),
            Unary::Abs => return self.absolute(a, span),
            Unary::Sign => return self.sign_of(a, span).sign(),
            Unary::Step => return self.sign_of(a, span).step(),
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
            Binary::Pow => self.power(a, b),
            Binary::Atan2 => a.atan2(b),
            Binary::Min => self.either(b - a, a, b, span),
            Binary::Max => self.either(a - b, a, b, span),
        }
    }
}
