//! Arithmetic on expressions, for what the reader works out by itself: joints, masses of shapes, mirror images.

use std::ops;

use super::{Binary, Expr, Node, Op, Operand, Unary};
use crate::Span;

impl Expr {
    /// One that is nothing but this name or number.
    pub(crate) fn leaf(op: Op, span: Span) -> Self {
        Self { nodes: vec![Node { op, span }], span }
    }

    /// A number that is written nowhere.
    pub(crate) fn number(value: f64) -> Self {
        Self::leaf(Op::Number(value), Span::NONE)
    }

    /// The value, if this is a bare number, with or without a unit.
    pub fn as_number(&self) -> Option<f64> {
        match self.nodes[..] {
            [Node { op: Op::Number(value) | Op::Quantity(value, _), .. }] => Some(value),
            _ => None,
        }
    }

    /// The node that is its value.
    pub(crate) fn root(&self) -> Operand {
        Operand::new(self.nodes.len() - 1)
    }

    /// Adds the nodes of another, and gives the one that is its value.
    pub(crate) fn append(&mut self, other: &Self) -> Operand {
        let shift = self.nodes.len();
        self.nodes.extend(other.nodes.iter().map(|node| Node { op: node.op.shifted(shift), ..*node }));
        self.root()
    }

    /// A function of it.
    pub(crate) fn apply(mut self, function: Unary) -> Self {
        self.nodes.push(Node { op: Op::Unary(function, self.root()), span: self.span });
        self
    }

    /// A function of it and of another.
    pub(crate) fn combine(mut self, function: Binary, other: &Self) -> Self {
        let (left, right) = (self.root(), self.append(other));
        self.span = if self.span == Span::NONE { other.span } else { self.span };
        self.nodes.push(Node { op: Op::Binary(function, left, right), span: self.span });
        self
    }

    /// Whether it is this number, with no unit to check.
    pub(crate) fn is(&self, number: f64) -> bool {
        matches!(self.nodes[..], [Node { op: Op::Number(value), .. }] if value == number)
    }
}

impl ops::Neg for Expr {
    type Output = Self;

    fn neg(mut self) -> Self {
        match &mut self.nodes[..] {
            [Node { op: Op::Number(value) | Op::Quantity(value, _), .. }] => *value = 0.0 - *value,
            _ => return self.apply(Unary::Neg),
        }
        self
    }
}

impl ops::Add<&Self> for Expr {
    type Output = Self;

    fn add(self, other: &Self) -> Self {
        match (self.is(0.0), other.is(0.0)) {
            (_, true) => self,
            (true, false) => other.clone(),
            (false, false) => self.combine(Binary::Add, other),
        }
    }
}

impl ops::Sub<&Self> for Expr {
    type Output = Self;

    fn sub(self, other: &Self) -> Self {
        if other.is(0.0) { self } else { self.combine(Binary::Sub, other) }
    }
}

impl ops::Mul<&Self> for Expr {
    type Output = Self;

    fn mul(self, other: &Self) -> Self {
        match (self.is(0.0) || other.is(1.0), other.is(0.0) || self.is(1.0)) {
            (true, _) => self,
            (false, true) => other.clone(),
            (false, false) => self.combine(Binary::Mul, other),
        }
    }
}

impl ops::Div<&Self> for Expr {
    type Output = Self;

    fn div(self, other: &Self) -> Self {
        if other.is(1.0) { self } else { self.combine(Binary::Div, other) }
    }
}
