//! Expressions as they are written down: sums of many terms, and products of many powers. Equal ones are one node.

use std::hash::{Hash, Hasher};
use std::ops::{Mul, Neg};

use dalembert_expr::Map;

/// A sum that is smaller than this share of its terms is rounding.
const ROUNDING: f64 = 1e-14;

/// a + b, or 0 if they cancel.
pub(super) fn add_rounded(a: f64, b: f64) -> f64 {
    if a.is_finite() && (a + b).abs() <= ROUNDING * a.abs() { 0.0 } else { a + b }
}

/// A node. It sorts after its parts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Id(pub(crate) usize);

impl Id {
    /// The empty product.
    pub(crate) const ONE: Self = Self(0);
}

/// A number times a node.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Formula {
    pub(crate) scale: f64,
    pub(crate) id: Id,
}

impl Formula {
    pub(crate) fn number(scale: f64) -> Self {
        Self { scale, id: Id::ONE }
    }
}

impl From<Id> for Formula {
    fn from(id: Id) -> Self {
        Self { scale: 1.0, id }
    }
}

impl Mul<f64> for Formula {
    type Output = Self;
    fn mul(self, factor: f64) -> Self {
        Self { scale: self.scale * factor, id: self.id }
    }
}

impl Neg for Formula {
    type Output = Self;
    fn neg(self) -> Self {
        self * -1.0
    }
}

impl PartialEq for Formula {
    fn eq(&self, other: &Self) -> bool {
        (self.scale.to_bits(), self.id) == (other.scale.to_bits(), other.id)
    }
}

impl Eq for Formula {}

impl Hash for Formula {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (self.scale.to_bits(), self.id).hash(state);
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Callee {
    Named(&'static str),
    /// A base, to an exponent that is no small whole number.
    Power,
    /// A table or a derivative of one, by the index of its symbol.
    Table(usize),
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Shape {
    Symbol(usize),
    Sum(Vec<Formula>),
    Product(Vec<(Id, i32)>),
    Call(Callee, Vec<Formula>),
}

impl Shape {
    pub(crate) fn parts(&self) -> Vec<Id> {
        match self {
            Self::Symbol(_) => Vec::new(),
            Self::Sum(parts) | Self::Call(_, parts) => parts.iter().map(|part| part.id).collect(),
            Self::Product(factors) => factors.iter().map(|factor| factor.0).collect(),
        }
    }
}

/// The latest kind of symbol in a node, by which terms and factors are put in order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Stage {
    Number,
    Parameter,
    /// Time and states too.
    Position,
    Rate,
    Acceleration,
    Force,
}

struct Node {
    shape: Shape,
    /// About twice the symbols that it takes to write.
    length: usize,
    stage: Stage,
    /// The first symbol of that stage in it.
    first: usize,
}

pub(crate) struct Formulas {
    nodes: Vec<Node>,
    index: Map<Shape, Id>,
}

impl Formulas {
    /// A call that is longer will have a name if it comes often.
    const LONGEST_CALL: usize = 12;
    const LONGEST: usize = 1 << 24;

    pub(crate) fn new() -> Self {
        let mut formulas = Self { nodes: Vec::new(), index: Map::default() };
        formulas.intern(Shape::Product(Vec::new()));
        formulas
    }

    pub(crate) fn count(&self) -> usize {
        self.nodes.len()
    }

    pub(crate) fn shape(&self, id: Id) -> &Shape {
        &self.nodes[id.0].shape
    }

    pub(super) fn stage(&self, id: Id) -> Stage {
        self.nodes[id.0].stage
    }

    pub(super) fn length(&self, formula: Formula) -> usize {
        self.nodes[formula.id.0].length + usize::from(formula.scale.abs() != 1.0 || formula.id == Id::ONE)
    }

    fn intern(&mut self, shape: Shape) -> Id {
        if let Some(&id) = self.index.get(&shape) {
            return id;
        }
        let total = |parts: &[Formula]| parts.iter().map(|&part| self.length(part)).sum::<usize>();
        let length = match &shape {
            Shape::Symbol(_) => 2,
            Shape::Sum(terms) => total(terms),
            Shape::Call(_, arguments) => (2 + total(arguments)).min(Self::LONGEST_CALL),
            Shape::Product(factors) => {
                factors.iter().map(|&(id, power)| self.nodes[id.0].length + usize::from(power != 1)).sum()
            }
        };
        let parts = shape.parts().into_iter().map(|id| &self.nodes[id.0]);
        let latest = parts.max_by_key(|node| (node.stage, std::cmp::Reverse(node.first)));
        let (stage, first) = latest.map_or((Stage::Number, 0), |node| (node.stage, node.first));
        let id = Id(self.nodes.len());
        self.index.insert(shape.clone(), id);
        self.nodes.push(Node { shape, length: length.min(Self::LONGEST), stage, first });
        id
    }

    pub(super) fn symbol(&mut self, symbol: usize, stage: Stage) -> Id {
        let id = self.intern(Shape::Symbol(symbol));
        (self.nodes[id.0].stage, self.nodes[id.0].first) = (stage, symbol);
        id
    }

    pub(super) fn call(&mut self, callee: Callee, arguments: Vec<Formula>) -> Id {
        self.intern(Shape::Call(callee, arguments))
    }

    /// The argument, if the node is a call of this function.
    pub(super) fn argument_of(&self, name: &'static str, id: Id) -> Option<Formula> {
        match self.shape(id) {
            Shape::Call(callee, arguments) if *callee == Callee::Named(name) => Some(arguments[0]),
            _ => None,
        }
    }

    /// Its terms, unless a number multiplies them all.
    pub(super) fn terms(&self, formula: Formula) -> Vec<Formula> {
        match self.shape(formula.id) {
            Shape::Sum(terms) if formula.scale.abs() == 1.0 => terms.iter().map(|&term| term * formula.scale).collect(),
            _ => vec![formula],
        }
    }

    pub(super) fn factors(&self, id: Id) -> Vec<(Id, i32)> {
        if let Shape::Product(factors) = self.shape(id) { factors.clone() } else { vec![(id, 1)] }
    }

    /// A sum in the order given.
    pub(super) fn listed(&mut self, mut terms: Vec<Formula>) -> Formula {
        terms.retain(|term| term.scale != 0.0);
        match terms[..] {
            [] => Formula::number(0.0),
            [only] => only,
            _ => self.intern(Shape::Sum(terms)).into(),
        }
    }

    /// A node for the whole formula, its number too.
    pub(super) fn bracketed(&mut self, formula: Formula) -> Id {
        self.intern(Shape::Sum(vec![formula]))
    }

    /// A sum with like terms joined, rates before positions, and its first term positive.
    pub(super) fn sum(&mut self, mut terms: Vec<Formula>) -> Formula {
        terms.sort_by_key(|term| {
            let node = &self.nodes[term.id.0];
            (node.stage == Stage::Force, std::cmp::Reverse(node.stage), node.first, node.length, term.id)
        });
        terms.dedup_by(|next, kept| {
            if next.id == kept.id {
                kept.scale = add_rounded(kept.scale, next.scale);
            }
            next.id == kept.id
        });
        terms.retain(|term| term.scale != 0.0);
        let sign = if terms.first().is_some_and(|term| term.scale < 0.0) { -1.0 } else { 1.0 };
        self.listed(terms.into_iter().map(|term| term * sign).collect()) * sign
    }

    /// A product with like factors joined, in the order of m·l·θ̇²·sin θ.
    pub(super) fn product(&mut self, mut scale: f64, mut factors: Vec<(Id, i32)>) -> Formula {
        self.join(&mut factors);
        for i in 0..factors.len() {
            let (id, power) = factors[i];
            if let Some(square) = self.argument_of("sqrt", id).filter(|_| power % 2 == 0) {
                scale *= square.scale.powi(power / 2);
                factors[i] = (square.id, power / 2);
            } else if self.argument_of("step", id).is_some() && power > 0 {
                factors[i].1 = 1;
            } else if let Some(signed) = self.argument_of("sign", id).filter(|_| power == 1)
                && let Some(other) = factors.iter_mut().find(|other| other.0 == signed.id && other.1 > 0)
            {
                other.1 -= 1;
                scale *= signed.scale.signum();
                factors[i].0 = self.call(Callee::Named("abs"), vec![signed.id.into()]);
            }
        }
        self.join(&mut factors);
        match factors[..] {
            _ if scale == 0.0 => Formula::number(0.0),
            [(id, 1)] => Formula { scale, id },
            _ => Formula { scale, id: self.intern(Shape::Product(factors)) },
        }
    }

    fn join(&self, factors: &mut Vec<(Id, i32)>) {
        factors.sort_by_key(|&(id, _)| {
            let Node { shape, stage, first, .. } = &self.nodes[id.0];
            let (is_call, is_symbol) = (matches!(shape, Shape::Call(..)), matches!(shape, Shape::Symbol(_)));
            let place = if is_call && *stage == Stage::Position { Stage::Rate } else { *stage };
            (place, is_call, !is_symbol, *first, id)
        });
        factors.dedup_by(|next, kept| {
            kept.1 += if next.0 == kept.0 { next.1 } else { 0 };
            next.0 == kept.0
        });
        factors.retain(|&(id, power)| power != 0 && id != Id::ONE);
    }

    /// The product of two formulas, as one run of factors.
    pub(super) fn times(&mut self, a: Formula, b: Formula) -> Formula {
        self.product(a.scale * b.scale, [self.factors(a.id), self.factors(b.id)].concat())
    }
}
