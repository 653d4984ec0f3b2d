//! Reverse differentiation.
//!
//! Below a branch that is not taken, a partial derivative may be NaN, and a zero adjoint would not cancel it. So each
//! adjoint carries the condition under which its node matters, and is masked only where it joins another.

use std::collections::BinaryHeap;

use crate::derivative::times_partial;
use crate::graph::with;
use crate::{Expr, Graph, Kind, Map, Node};

/// A derivative of the root by some node, which counts only where `live` ≥ 0.
#[derive(Clone, Copy)]
struct Adjoint {
    value: Expr,
    live: Expr,
}

const ALWAYS: Expr = Expr::ONE;

impl Adjoint {
    const NONE: Self = Self { value: Expr::ZERO, live: ALWAYS };

    fn masked(self) -> Expr {
        Expr::select(self.live, self.value, Expr::ZERO)
    }

    fn plus(self, other: Self) -> Self {
        if self.value.is_zero() {
            other
        } else if other.value.is_zero() {
            self
        } else if self.live == other.live {
            Self { value: self.value + other.value, live: self.live }
        } else {
            Self { value: self.masked() + other.masked(), live: Expr::select(self.live, ALWAYS, other.live) }
        }
    }

    /// What the operand of `node` at `place` receives.
    #[inline]
    fn passed_down(self, expr: Expr, node: Node, place: usize) -> Self {
        let also = |condition| Self { value: self.value, live: Expr::select(self.live, condition, -ALWAYS) };
        match (node, place) {
            (Node::Select(condition, ..), 1) => also(condition),
            (Node::Select(condition, ..), 2) => also(Expr::select(condition, -ALWAYS, ALWAYS)),
            _ => Self { value: times_partial(expr, node, place, self.value), live: self.live },
        }
    }
}

/// The partial derivatives of `root` by the first `count` inputs of one kind.
pub fn gradient(root: Expr, kind: Kind, count: usize) -> Vec<Expr> {
    let mut partials = vec![Expr::ZERO; count];
    for (index, partial) in sparse_gradient(root, kind).into_iter().filter(|&(index, _)| index < count) {
        partials[index] = partial;
    }
    partials
}

/// The partial derivatives of `root` by the inputs of one kind that are not identically zero, by ascending index.
/// It takes one sweep, whose cost does not depend on how many such inputs there are elsewhere in the graph.
pub fn sparse_gradient(root: Expr, kind: Kind) -> Vec<(usize, Expr)> {
    if !root.depends_on(kind) {
        return Vec::new();
    }
    let (mut waiting, mut partials) = (Waiting::new(), Vec::new());
    waiting.add(root, Adjoint { value: Expr::ONE, live: ALWAYS });
    while let Some((expr, adjoint)) = waiting.youngest().filter(|_| !Graph::is_full()) {
        if adjoint.value.is_zero() {
            continue;
        }
        let node = with(|graph| graph.store.node(expr));
        if let Node::Input(input) = node {
            partials.push((input.index as usize, adjoint.masked()));
        }
        for (place, operand) in node.operands().enumerate().filter(|(_, operand)| operand.depends_on(kind)) {
            waiting.add(operand, adjoint.passed_down(expr, node, place));
        }
    }
    partials.sort_unstable();
    partials.shrink_to_fit();
    partials
}

/// The nodes that have been handed a share of their adjoint. The youngest has all of it, since its users are younger.
struct Waiting {
    order: BinaryHeap<Expr>,
    adjoints: Map<Expr, Adjoint>,
}

impl Waiting {
    fn new() -> Self {
        const USUAL: usize = 28;
        Self {
            order: BinaryHeap::with_capacity(USUAL),
            adjoints: Map::with_capacity_and_hasher(USUAL, Default::default()),
        }
    }

    #[inline]
    fn add(&mut self, expr: Expr, share: Adjoint) {
        let total = self.adjoints.entry(expr.unsigned()).or_insert_with(|| {
            self.order.push(expr.unsigned());
            Adjoint::NONE
        });
        *total = total.plus(Adjoint { value: share.value.negated_if(expr.is_negated()), ..share });
    }

    fn youngest(&mut self) -> Option<(Expr, Adjoint)> {
        self.adjoints.remove_entry(&self.order.pop()?)
    }
}
