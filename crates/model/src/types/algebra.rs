//! Arithmetic on expressions, for what the reader works out by itself: joints, masses of shapes, mirror images.

use std::ops;

use super::{Axis, Binary, Expr, Frame, Id, Node, Op, Operand, Unary, Vector};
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

    /// The value of one of these nodes.
    pub(crate) fn of(nodes: &[Node], root: Operand, span: Span) -> Self {
        Self::pruned(nodes[..=root.index()].to_vec(), root, span)
    }

    /// The same, of nodes that are not needed further. Those that `root` does not use are dropped.
    pub(crate) fn pruned(mut nodes: Vec<Node>, root: Operand, span: Span) -> Self {
        const UNUSED: u32 = u32::MAX;
        let mut places = vec![UNUSED; root.index() + 1];
        places[root.index()] = 0;
        for index in (0..places.len()).rev() {
            if places[index] != UNUSED {
                nodes[index].op.operands().for_each(|operand| places[operand.index()] = 0);
            }
        }
        let mut kept = 0;
        for index in 0..places.len() {
            if places[index] != UNUSED {
                let op = nodes[index].op.with_operands(|operand| Operand::new(places[operand.index()] as usize));
                (nodes[kept], places[index]) = (Node { op, ..nodes[index] }, kept as u32);
                kept += 1;
            }
        }
        nodes.truncate(kept);
        nodes.shrink_to_fit();
        Self { nodes, span }
    }

    /// The component along the axis `row` of `seen_from`, of a vector that is given in the axes of `frame`.
    pub(crate) fn component(vector: Vector, frame: Id<Frame>, row: Axis, seen_from: Id<Frame>) -> Self {
        Axis::ALL.into_iter().zip(vector).fold(Self::number(0.0), |sum, (column, component)| {
            let entry = Self::leaf(Op::Rotation { frame, row, column, seen_from }, component.span);
            sum + &(component * &entry)
        })
    }

    /// Puts a formula in the place of each node for which there is one. Those nodes have no operands.
    pub(crate) fn replace_leaves(&mut self, formula: impl Fn(Node) -> Option<Self>) {
        if !self.nodes.iter().any(|&node| formula(node).is_some()) {
            return;
        }
        let mut places: Vec<Operand> = Vec::new();
        for node in std::mem::take(&mut self.nodes) {
            match formula(node) {
                Some(formula) => _ = self.append(&formula),
                None => self.nodes.push(Node { op: node.op.with_operands(|it| places[it.index()]), ..node }),
            }
            places.push(self.root());
        }
    }

    pub(crate) fn squared(self) -> Self {
        self.combine(Binary::Pow, &Self::number(2.0))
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

/// Products of vectors, each added to a list of nodes.
impl Node {
    fn push(nodes: &mut Vec<Self>, op: Op, span: Span) -> Operand {
        nodes.push(Self { op, span });
        Operand::new(nodes.len() - 1)
    }

    fn sum(nodes: &mut Vec<Self>, terms: [Op; 3], span: Span) -> Operand {
        let [x, y, z] = terms.map(|term| Self::push(nodes, term, span));
        let partial = Self::push(nodes, Op::Binary(Binary::Add, x, y), span);
        Self::push(nodes, Op::Binary(Binary::Add, partial, z), span)
    }

    pub(crate) fn dot(nodes: &mut Vec<Self>, a: [Operand; 3], b: [Operand; 3], span: Span) -> Operand {
        Self::sum(nodes, [0, 1, 2].map(|i| Op::Binary(Binary::Mul, a[i], b[i])), span)
    }

    pub(crate) fn cross(nodes: &mut Vec<Self>, a: [Operand; 3], b: [Operand; 3], span: Span) -> [Operand; 3] {
        [(1, 2), (2, 0), (0, 1)].map(|(i, j)| {
            let [first, second] =
                [(i, j), (j, i)].map(|(i, j)| Self::push(nodes, Op::Binary(Binary::Mul, a[i], b[j]), span));
            Self::push(nodes, Op::Binary(Binary::Sub, first, second), span)
        })
    }

    pub(crate) fn norm(nodes: &mut Vec<Self>, a: [Operand; 3], span: Span) -> Operand {
        let two = Self::push(nodes, Op::Number(2.0), span);
        let squared = Self::sum(nodes, a.map(|component| Op::Binary(Binary::Pow, component, two)), span);
        Self::push(nodes, Op::Unary(Unary::Sqrt, squared), span)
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
