//! Forward differentiation.

use crate::images::Images;
use crate::{Expr, Function, Node};

/// The derivative along one direction. What is worked out for one expression is kept for the next.
#[derive(Clone, Debug)]
pub struct Derivative(Images);

impl Derivative {
    /// The derivative in which the first of each pair, usually an input, changes at the rate given by the second.
    /// All other inputs are held.
    pub fn new(seeds: impl IntoIterator<Item = (Expr, Expr)>) -> Self {
        Self(Images::new(seeds))
    }

    /// The partial derivative with respect to one input, or to any other part that is taken as one.
    pub fn with_respect_to(input: Expr) -> Self {
        Self::new([(input, Expr::ONE)])
    }

    /// Sets the rate of an input. No expression that has it as a part may have been asked for yet.
    pub fn insert(&mut self, input: Expr, rate: Expr) {
        self.0.give(input, rate);
    }

    /// The derivative of `root`.
    pub fn of(&mut self, root: Expr) -> Expr {
        self.0.fill(root, |rates, expr, node| chain_rule(expr, node, |operand| rates.get(operand).unwrap_or_default()));
        self.0.get(root).unwrap_or_default()
    }
}

/// The rate of `expr`, whose top operation is `node`, from the rates of its operands.
fn chain_rule(expr: Expr, node: Node, rate: impl Fn(Expr) -> Expr) -> Expr {
    match node {
        Node::Select(condition, a, b) => Expr::select(condition, rate(a), rate(b)),
        Node::Mul(a, b) if a == b => 2.0 * (a * rate(a)),
        Node::Div(a, b) if !rate(b).is_zero() => (rate(a) - expr * rate(b)) / b,
        Node::Atan2(y, x) if !(rate(y).is_zero() && rate(x).is_zero()) => {
            (x * rate(y) - y * rate(x)) / (x.square() + y.square())
        }
        _ => node.operands().enumerate().map(|(place, operand)| times_partial(expr, node, place, rate(operand))).sum(),
    }
}

/// `factor` times the partial derivative of `expr`, whose top operation is `node`, by its operand at `place`.
#[inline]
pub(crate) fn times_partial(expr: Expr, node: Node, place: usize, factor: Expr) -> Expr {
    if factor.is_zero() {
        return factor;
    }
    match (node, place) {
        (Node::Add(..), _) | (Node::Sub(..), 0) => factor,
        (Node::Neg(_) | Node::Sub(..), _) => -factor,
        (Node::Mul(_, other), 0) | (Node::Mul(other, _), _) => factor * other,
        (Node::Div(_, b), 0) => factor / b,
        (Node::Div(_, b), _) => -(factor / b) * expr,
        (Node::Pow(a, b), 0) => factor * (b * a.pow(b - 1.0)),
        // At a = 0 the power is 0 for every positive b.
        (Node::Pow(a, _), _) => factor * Expr::select(-a.abs(), Expr::ZERO, expr * a.log()),
        (Node::Atan2(y, x), 0) => factor / (x.square() + y.square()) * x,
        (Node::Atan2(y, x), _) => -(factor / (x.square() + y.square()) * y),
        (Node::Call(function, a), _) => match function {
            Function::Sin => factor * a.cos(),
            Function::Cos => -(factor * a.sin()),
            Function::Tan => factor * (1.0 + expr.square()),
            Function::Asin => factor / (1.0 - a.square()).sqrt(),
            Function::Acos => -factor / (1.0 - a.square()).sqrt(),
            Function::Atan => factor / (1.0 + a.square()),
            Function::Sinh => factor * a.cosh(),
            Function::Cosh => factor * a.sinh(),
            Function::Tanh => factor * (1.0 - expr.square()),
            Function::Exp => factor * expr,
            Function::Log => factor / a,
            Function::Sqrt => 0.5 * factor / expr,
        },
        (Node::Table { id, order, x, at }, 0) => factor * Expr::table(id as usize, usize::from(order) + 1, x, at),
        (Node::Select(condition, ..), 1) => Expr::select(condition, factor, Expr::ZERO),
        (Node::Select(condition, ..), 2) => Expr::select(condition, Expr::ZERO, factor),
        (Node::Constant(_) | Node::Input(_) | Node::Table { .. } | Node::Select(..), _) => Expr::ZERO,
    }
}
