//! Arithmetic that builds expressions with shared operands, and works out at once what is only numbers.
//!
//! An inertia uses each size many times over, so copying operands, as the operators of [`Expr`] do, would not do.

use std::{cell::RefCell, iter::Sum, ops};

use crate::{Binary, Expr, Node, Op, Operand, Span, Unary};

/// The nodes of all the terms so far.
pub(super) struct Tape {
    nodes: RefCell<Vec<Node>>,
    /// What the new nodes are said to come from.
    span: Span,
}

/// A number, or a node of a tape.
#[derive(Clone, Copy)]
pub(super) enum Term<'t> {
    Number(f64),
    Node(&'t Tape, Operand),
}

impl Tape {
    pub(super) fn new(span: Span) -> Self {
        Self { nodes: RefCell::default(), span }
    }

    pub(super) fn len(&self) -> usize {
        self.nodes.borrow().len()
    }

    pub(super) fn term(&self, expr: &Expr) -> Term<'_> {
        let mut terms: Vec<Term> = Vec::with_capacity(expr.nodes.len());
        for node in &expr.nodes {
            terms.push(match node.op {
                Op::Number(value) | Op::Quantity(value, _) => Term::Number(value),
                Op::Unary(function, x) => terms[x.index()].apply(function, self),
                Op::Binary(function, x, y) => {
                    let (x, y) = (terms[x.index()], terms[y.index()]);
                    x.folded(function, y).unwrap_or_else(|| self.binary(function, x, y))
                }
                op => Term::Node(self, self.push(op.with_operands(|x| self.operand(terms[x.index()])), node.span)),
            });
        }
        terms[terms.len() - 1]
    }

    pub(super) fn terms<const N: usize>(&self, exprs: &[Expr; N]) -> [Term<'_>; N] {
        exprs.each_ref().map(|expr| self.term(expr))
    }

    /// The expression of a term, with only the nodes that it needs.
    pub(super) fn expr(&self, term: Term) -> Expr {
        let root = self.operand(term).index();
        let all = self.nodes.borrow();
        let mut needed = vec![false; root + 1];
        needed[root] = true;
        for index in (0..=root).rev() {
            if needed[index] {
                all[index].op.operands().for_each(|operand| needed[operand.index()] = true);
            }
        }
        let (mut nodes, mut places) = (Vec::new(), vec![0; root + 1]);
        for index in (0..=root).filter(|&index| needed[index]) {
            places[index] = nodes.len();
            nodes.push(Node { op: all[index].op.with_operands(|x| Operand::new(places[x.index()])), ..all[index] });
        }
        Expr { nodes, span: self.span }
    }

    fn push(&self, op: Op, span: Span) -> Operand {
        self.nodes.borrow_mut().push(Node { op, span });
        Operand::new(self.len() - 1)
    }

    fn operand(&self, term: Term) -> Operand {
        match term {
            Term::Node(_, operand) => operand,
            Term::Number(value) if value.is_finite() => self.push(Op::Number(value + 0.0), self.span),
            // A node's number is finite, so this is left for the checks of a run to find.
            Term::Number(_) => self.operand(self.binary(Binary::Div, ZERO, ZERO)),
        }
    }

    fn binary(&self, function: Binary, x: Term, y: Term) -> Term<'_> {
        Term::Node(self, self.push(Op::Binary(function, self.operand(x), self.operand(y)), self.span))
    }
}

pub(super) const ZERO: Term = Term::Number(0.0);
pub(super) const ONE: Term = Term::Number(1.0);

impl<'t> Term<'t> {
    pub(super) fn squared(self) -> Self {
        self * self
    }

    pub(super) fn sqrt(self) -> Self {
        self.map(Unary::Sqrt, f64::sqrt)
    }

    pub(super) fn abs(self) -> Self {
        self.map(Unary::Abs, f64::abs)
    }

    /// Those of a right angle are exact, so that it adds no products of inertia.
    pub(super) fn sin_cos(self) -> (Self, Self) {
        let exact = |value: f64| if value.abs() < 1e-15 { 0.0 } else { value };
        (self.map(Unary::Sin, |x| exact(x.sin())), self.map(Unary::Cos, |x| exact(x.cos())))
    }

    fn map(self, function: Unary, value: impl Fn(f64) -> f64) -> Self {
        match self {
            Self::Number(x) => Self::Number(value(x)),
            Self::Node(tape, x) => Self::Node(tape, tape.push(Op::Unary(function, x), tape.span)),
        }
    }

    fn apply(self, function: Unary, tape: &'t Tape) -> Self {
        match function {
            Unary::Neg => -self,
            Unary::Sqrt => self.sqrt(),
            Unary::Sin => self.map(function, f64::sin),
            Unary::Cos => self.map(function, f64::cos),
            _ => Self::Node(tape, tape.push(Op::Unary(function, tape.operand(self)), tape.span)),
        }
    }

    /// The result, if it needs no new node.
    fn folded(self, function: Binary, other: Self) -> Option<Self> {
        use {Binary::*, Term::Number};
        Some(match (function, self, other) {
            (Add, Number(x), Number(y)) => Number(x + y),
            (Sub, Number(x), Number(y)) => Number(x - y),
            (Mul, Number(x), Number(y)) => Number(x * y),
            (Div, Number(x), Number(y)) => Number(x / y),
            (Add | Sub, x, Number(0.0)) | (Add, Number(0.0), x) => x,
            (Mul | Div, x, Number(1.0)) | (Mul, Number(1.0), x) => x,
            (Mul | Div, Number(0.0), _) | (Mul, _, Number(0.0)) => ZERO,
            (Sub, Self::Node(_, x), Self::Node(_, y)) if x == y => ZERO,
            _ => return None,
        })
    }

    fn combine(self, function: Binary, other: Self) -> Self {
        self.folded(function, other).unwrap_or_else(|| match (self, other) {
            (Self::Node(tape, _), _) | (_, Self::Node(tape, _)) => tape.binary(function, self, other),
            _ => unreachable!("the four operations on numbers are folded"),
        })
    }
}

macro_rules! operator {
    ($name:ident, $method:ident) => {
        impl ops::$name for Term<'_> {
            type Output = Self;

            fn $method(self, other: Self) -> Self {
                self.combine(Binary::$name, other)
            }
        }

        impl ops::$name<f64> for Term<'_> {
            type Output = Self;

            fn $method(self, other: f64) -> Self {
                self.combine(Binary::$name, Self::Number(other))
            }
        }
    };
}

operator!(Add, add);
operator!(Sub, sub);
operator!(Mul, mul);
operator!(Div, div);

impl ops::Neg for Term<'_> {
    type Output = Self;

    fn neg(self) -> Self {
        self.map(Unary::Neg, |x| -x)
    }
}

impl Sum for Term<'_> {
    fn sum<I: Iterator<Item = Self>>(terms: I) -> Self {
        terms.fold(ZERO, |sum, term| sum + term)
    }
}

pub(super) type Vector<'t> = [Term<'t>; 3];

pub(super) fn between<'t>(from: Vector<'t>, to: Vector<'t>) -> Vector<'t> {
    [0, 1, 2].map(|i| to[i] - from[i])
}

pub(super) fn dot<'t>(a: Vector<'t>, b: Vector<'t>) -> Term<'t> {
    (0..3).map(|i| a[i] * b[i]).sum()
}

pub(super) fn cross<'t>(a: Vector<'t>, b: Vector<'t>) -> Vector<'t> {
    [0, 1, 2].map(|i| a[(i + 1) % 3] * b[(i + 2) % 3] - a[(i + 2) % 3] * b[(i + 1) % 3])
}

pub(super) fn norm(a: Vector) -> Term {
    dot(a, a).sqrt()
}

/// The vector that has these components along these axes.
pub(super) fn along<'t>(axes: [Vector<'t>; 3], components: Vector<'t>) -> Vector<'t> {
    [0, 1, 2].map(|i| dot(axes.map(|axis| axis[i]), components))
}
