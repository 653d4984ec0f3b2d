//! Forward differentiation.

use crate::graph::Tags;
use crate::walk::{collect, tags_of};
use crate::{Expr, Function, Map, Node};

/// The derivative along one direction. What is worked out for one expression is kept for the next.
#[derive(Clone, Debug)]
pub struct Derivative {
    rates: Map<Expr, Expr>,
    seeded: Tags,
}

impl Derivative {
    /// The derivative in which the first of each pair, usually an input, changes at the rate given by the second.
    /// All other inputs are held.
    pub fn new(seeds: impl IntoIterator<Item = (Expr, Expr)>) -> Self {
        let rates: Map<Expr, Expr> =
            seeds.into_iter().map(|(expr, rate)| (expr.unsigned(), rate.negated_if(expr.is_negated()))).collect();
        Self { seeded: tags_of(rates.keys().copied()), rates }
    }

    /// The partial derivative with respect to one input.
    pub fn with_respect_to(input: Expr) -> Self {
        Self::new([(input, Expr::ONE)])
    }

    /// The derivative of `root`.
    pub fn of(&mut self, root: Expr) -> Expr {
        let Self { rates, seeded } = self;
        let is_new = |expr, tags: Tags| {
            tags.may_meet(*seeded) && !rates.contains_key(&expr) && rates.insert(expr, Expr::ZERO).is_none()
        };
        for (expr, node) in collect(&[root], is_new) {
            let rate = chain_rule(expr, node, |operand| self.known(operand));
            self.rates.insert(expr, rate);
        }
        self.known(root)
    }

    fn known(&self, expr: Expr) -> Expr {
        self.rates.get(&expr.unsigned()).map_or(Expr::ZERO, |rate| rate.negated_if(expr.is_negated()))
    }
}

/// The rate of `expr`, whose top operation is `node`, from the rates of its operands.
pub(crate) fn chain_rule(expr: Expr, node: Node, rate: impl Fn(Expr) -> Expr) -> Expr {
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
