//! A switching surface: the branches that change on it, and their values on each side.

use super::gradients::Gradients;
use super::{Branch, Point, Resolution};

/// Which derivative of the guard is the first to differ between the sides.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Order {
    First,
    Second,
}

/// A branch whose guard is at one of its levels.
#[derive(Clone, Copy)]
pub(super) struct Member {
    pub(super) branch: Branch,
    pub(super) guard: usize,
    pub(super) level: f64,
}

impl Member {
    /// At the level that is nearest.
    pub(super) fn new(branch: Branch, point: Point, guards: &Gradients) -> Self {
        let guard = branch.guard(point.description());
        Self { branch, guard, level: branch.level_near(point.description(), guards.values[guard]) }
    }

    pub(super) fn distance(&self, values: &[f64]) -> f64 {
        values[self.guard] - self.level
    }

    /// The side that its frozen input is on.
    pub(super) fn side(&self, point: Point) -> f64 {
        self.branch.side_of(point.description(), point.inputs[self.branch.input(point.layout())], self.level)
    }
}

#[derive(Clone)]
pub(super) struct Surface {
    /// The first is the lead, whose guard is the one that is held at its level.
    pub(super) members: Vec<Member>,
    /// The side of the lead's level that the frozen inputs are on.
    pub(super) near: f64,
    pub(super) order: Order,
}

impl Surface {
    pub(super) fn new(members: Vec<Member>, near: f64) -> Self {
        Self { members, near, order: Order::First }
    }

    pub(super) fn lead(&self) -> Member {
        self.members[0]
    }

    pub(super) fn has(&self, branch: Branch) -> bool {
        self.members.iter().any(|member| member.branch == branch)
    }

    /// Sorts branches that are at their levels into surfaces. The near side of each is that of its first branch.
    pub(super) fn gather(
        mut members: Vec<Member>,
        point: Point,
        guards: &Gradients,
        resolution: Resolution,
    ) -> Vec<Self> {
        let mut surfaces = Vec::new();
        while let Some(&first) = members.first() {
            let is_with_first =
                |other: &mut Member| other.branch == first.branch || guards.ratio(other.guard, first.guard).is_some();
            let near = if first.side(point) < 0.0 { -1.0 } else { 1.0 };
            let mut surface = Self::new(members.extract_if(.., is_with_first).collect(), near);
            // A guard that holds another of these switches may turn back here, as `abs(x)` does, and cannot lead.
            for next in 1..surface.members.len() {
                let (lead, far) = (surface.lead().guard, surface.inputs_on(-surface.near, point, resolution));
                let beyond = Gradients::at(point.with(&far), resolution);
                if beyond.ratio_to(lead, guards, lead).is_some_and(|ratio| ratio > 0.0) {
                    break;
                }
                surface.members.swap(0, next);
                surface.near = near * guards.ratio(surface.lead().guard, first.guard).map_or(1.0, f64::signum);
            }
            surfaces.push(surface);
        }
        surfaces
    }

    /// The inputs with every branch as it is just to one side: those on the surface, and those whose guards jump with
    /// them, as that of a limit on a relay's output does.
    pub(super) fn inputs_on(&self, side: f64, point: Point, resolution: Resolution) -> Vec<f64> {
        let (description, layout, lead) = (point.description(), point.layout(), self.lead());
        let mut inputs = point.inputs.to_vec();
        inputs[lead.branch.input(layout)] = lead.branch.frozen_beside(description, lead.level, side);
        let before = Gradients::at(point, resolution);
        let mut guards = Gradients::default();
        // Each round settles at least the next level of nesting.
        for _ in 1..layout.switches + layout.pieces {
            guards.load(point.with(&inputs), resolution);
            let mut has_changed = false;
            for branch in Branch::all(layout).filter(|&branch| branch != lead.branch) {
                let (member, input) = (Member::new(branch, point, &guards), branch.input(layout));
                let (guard, value) = (member.guard, guards.values[member.guard]);
                let noise = guards.noise(guard).max(before.noise(guard));
                let is_at_level = member.distance(&guards.values).abs() <= noise || self.has(branch);
                let frozen = match guards.ratio_to(guard, &before, lead.guard).filter(|_| is_at_level) {
                    Some(ratio) => branch.frozen_beside(description, member.level, side * ratio.signum()),
                    None if is_at_level && guards.is_flat(guard) && !before.is_flat(guard) => {
                        branch.frozen_at(member.level)
                    }
                    None if (value - before.values[guard]).abs() > noise => branch.frozen_at(value),
                    None => point.inputs[input],
                };
                if branch.range(description, frozen) != branch.range(description, inputs[input]) {
                    (inputs[input], has_changed) = (frozen, true);
                }
            }
            if !has_changed {
                break;
            }
        }
        inputs
    }
}
