//! Whether the motion could feel how fast a parameter changes, as far as the model tells without being derived.

use std::collections::HashSet;

use super::{
    signals::follows,
    walk::{Visitor, walk},
};
use crate::*;

impl Model {
    /// If not, [driving](Self::drive) the parameter brings in none of its time derivatives. `set` is as it is there.
    pub fn may_feel_rate_of(&self, parameter: Id<Parameter>, set: &[&str]) -> bool {
        let following = self.following(&[parameter], set);
        let has_it = |expr: &Expr| expr.nodes.iter().any(|node| follows(node.op, &following));
        let mut search = Search { model: self, following: &following, is_fixed: false, is_found: false };
        following.iter().any(|item| matches!(item, Item::Frame(_)))
            || self.differentiated().into_iter().any(has_it)
            || {
                walk(&mut self.clone(), &mut search);
                search.is_found
            }
    }

    /// What deriving the equations takes the time derivative of, besides the frames.
    fn differentiated(&self) -> Vec<&Expr> {
        let mut all = Vec::from_iter(self.kinetic_energy.iter().chain(&self.lagrangian).chain(&self.potential_energy));
        all.extend(self.cables.entries().iter().flat_map(|cable| cable.lengths.iter().flatten()));
        all.extend(self.bushings.entries().iter().flat_map(|it| &it.axes).map(|axis| &axis.displacement_offset));
        all.extend(self.springs.entries().iter().map(|spring| match &spring.geometry {
            SpringGeometry::Frames { length: expr, .. } | SpringGeometry::Extension(expr) => expr,
        }));
        for constraint in self.constraints.entries() {
            if let Constraint::Equation(equation) = &constraint.item {
                all.push(&equation.residual);
            }
        }
        for contact in self.contacts.entries() {
            if let ContactGeometry::Gap { gap, slip } = &contact.geometry {
                all.extend(slip.iter().chain([gap]));
            }
        }
        all
    }
}

/// Looks for a `der` of anything that the parameter may enter.
struct Search<'a> {
    model: &'a Model,
    following: &'a HashSet<Item>,
    is_fixed: bool,
    is_found: bool,
}

impl Visitor for Search<'_> {
    fn fixed(&mut self, _: Option<&'static str>, visit: impl FnOnce(&mut Self)) {
        let outer = std::mem::replace(&mut self.is_fixed, true);
        visit(self);
        self.is_fixed = outer;
    }

    fn expr(&mut self, expr: &mut Expr) {
        const GEOMETRY: Uses = Uses::PARAMETERS.with(Uses::FRAMES).with(Uses::TIME).with(Uses::POSITIONS);
        let mut entered: Vec<bool> = Vec::new();
        for &Node { op, .. } in &expr.nodes {
            let is_opaque = match op {
                Op::Definition(id) => self.model.definitions[id].uses.without(GEOMETRY) != Uses::NOTHING,
                Op::State(_) | Op::Channel(_) | Op::PotentialSlope(_) | Op::Momentum(_) => true,
                _ => false,
            };
            let is_entered = is_opaque || follows(op, self.following) || op.operands().any(|it| entered[it.index()]);
            self.is_found |= is_entered && !self.is_fixed && matches!(op, Op::Der(_));
            entered.push(is_entered);
        }
    }
}
