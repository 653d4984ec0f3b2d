//! Reverse differentiation.
//!
//! Below a branch that is not taken, a partial derivative may be NaN, and a zero adjoint would not cancel it. So each
//! adjoint carries the condition under which its node matters, and is masked only where it joins another.

use crate::derivative::times_partial;
use crate::graph::Tags;
use crate::walk::{collect, tags_of};
use crate::{Expr, Input, Kind, Map, Node};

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
    fn passed_down(self, expr: Expr, node: Node, place: usize) -> Self {
        let also = |condition| Self { value: self.value, live: Expr::select(self.live, condition, -ALWAYS) };
        match (node, place) {
            (Node::Select(condition, ..), 1) => also(condition),
            (Node::Select(condition, ..), 2) => also(Expr::select(condition, -ALWAYS, ALWAYS)),
            _ => Self { value: times_partial(expr, node, place, self.value), live: self.live },
        }
    }
}

/// The partial derivatives of `root` by each of `inputs`, in one sweep.
pub fn gradient(root: Expr, inputs: &[Expr]) -> Vec<Expr> {
    let partials: Map<Input, Expr> = sweep(root, tags_of(inputs.iter().copied())).into_iter().collect();
    let by = |input: &Expr| input.as_input().and_then(|input| partials.get(&input).copied()).unwrap_or_default();
    inputs.iter().map(by).collect()
}

/// The partial derivatives of `root` by the inputs of one kind that are not identically zero, by ascending index.
/// The cost does not depend on how many such inputs there are elsewhere in the graph.
pub fn sparse_gradient(root: Expr, kind: Kind) -> Vec<(usize, Expr)> {
    let partials = sweep(root, Tags { kinds: kind.bit(), inputs: u64::MAX });
    let mut partials: Vec<_> = partials.into_iter().map(|(input, partial)| (input.index as usize, partial)).collect();
    partials.sort_unstable();
    partials
}

fn sweep(root: Expr, wanted: Tags) -> Vec<(Input, Expr)> {
    let mut adjoints: Map<Expr, Adjoint> = Map::default();
    let nodes = collect(&[root], |expr, tags| tags.may_meet(wanted) && adjoints.insert(expr, Adjoint::NONE).is_none());
    adjoints.insert(root.unsigned(), Adjoint { value: Expr::ONE.negated_if(root.is_negated()), live: ALWAYS });
    let mut partials = Vec::new();
    for (expr, node) in nodes.into_iter().rev() {
        let adjoint = adjoints[&expr];
        if adjoint.value.is_zero() {
            continue;
        }
        if let Node::Input(input) = node {
            partials.push((input, adjoint.masked()));
        }
        for (place, operand) in node.operands().enumerate() {
            if let Some(total) = adjoints.get_mut(&operand.unsigned()) {
                let mut share = adjoint.passed_down(expr, node, place);
                share.value = share.value.negated_if(operand.is_negated());
                *total = total.plus(share);
            }
        }
    }
    partials
}
