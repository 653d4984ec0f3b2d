//! Motion along switching surfaces (Filippov).
//!
//! Where the equations on both sides of a switch's zero push the motion back to it, the motion stays on that surface
//! and follows a convex combination of the two sides. With α the weight of the far side,
//!
//! ```text
//! ẏ = (1 − α)·f_near + α·f_far,    0 ≤ α ≤ 1
//! ```
//!
//! The *equivalent control* α keeps the guard's rate at zero. If the rate is the same on both sides, as for a guard of
//! the positions, it keeps the second derivative at zero instead. Sliding ends where α reaches 0 or 1.

mod branch;
mod choice;
mod complementarity;
mod control;
mod corners;
mod crossings;
mod curvature;
mod field;
mod gradients;
mod jumps;
mod margins;
mod motion;
mod point;
mod resolution;
mod surface;

pub(crate) use branch::Branch;
pub(crate) use field::Field;
pub(crate) use margins::MARGIN_NOISE;

use crate::state::{Blend, State};
use choice::Occasion;
use control::Control;
use crossings::Crossings;
use margins::Margins;
use point::Point;
use resolution::Resolution;

/// The surfaces that the motion is held on, and the solver for their equivalent controls.
#[derive(Clone, Default)]
pub(crate) struct Sliding {
    control: Control,
    margins: Margins,
    crossings: Crossings,
    sizes: Vec<f64>,
}

/// What [`Sliding::settle`] is to look at, besides the surfaces that are held already.
#[derive(Clone, Copy)]
pub(crate) struct Triggers<'a> {
    /// The branches whose guards have just been located at zero.
    pub(crate) crossed: &'a [Branch],
    /// The margins that have just been located at zero.
    pub(crate) margins: &'a [usize],
    /// Whether the state was set from outside, so that it may lie on any surface.
    pub(crate) is_placed: bool,
}

/// What it cost to end the ever quicker crossings of a crease.
#[derive(Clone, Copy, Default)]
pub(crate) struct Arrest {
    /// The change in the total energy, which has been booked as work.
    pub(crate) energy_change: f64,
    /// A branch whose crossings were ended while still larger than the tolerance, and how large they were.
    pub(crate) early: Option<(Branch, f64)>,
}

impl Sliding {
    /// Whether the motion is held on any surface.
    #[inline]
    pub(crate) fn is_active(&self) -> bool {
        !self.control.surfaces.is_empty()
    }

    /// The branches whose guards are held at zero. The margins stand in for their usual guards.
    pub(crate) fn held(&self) -> impl Iterator<Item = Branch> {
        self.control.surfaces.iter().flat_map(|surface| surface.members.iter().map(|member| member.branch))
    }

    pub(crate) fn holds(&self, branch: Branch) -> bool {
        self.control.surfaces.iter().any(|surface| surface.has(branch))
    }

    /// Sets the weights of the state's blend, and returns `[q̇, a, ż, power]`.
    pub(crate) fn solve(&mut self, field: &mut Field) -> &[f64] {
        self.control.solve(field)
    }

    /// After [`Self::solve`], adds to the `slopes` of the derivative at fixed weights what the weights' own change
    /// brings. It leaves out the bending of the surfaces, which is good enough for Newton's method.
    pub(crate) fn correct_slopes(&mut self, field: &mut Field, slopes: &mut [f64]) {
        self.control.correct_slopes(field, slopes);
    }

    /// Puts the end of a step back on the surfaces, if there are any.
    #[inline]
    pub(crate) fn project(&mut self, field: &mut Field) {
        if self.is_active() {
            let resolution = Resolution::of(field, &mut self.sizes);
            self.control.remove_drift(field, resolution);
            self.margins.rescale(field.point(), &self.control, resolution);
        }
    }

    /// The branch that each margin belongs to. A margin has no unit, and is positive while this sliding lasts.
    pub(crate) fn margins(&self) -> impl Iterator<Item = Branch> {
        self.margins.branches()
    }

    /// After [`Self::solve`].
    pub(crate) fn write_margins(&mut self, state: &State, margins: &mut [f64]) {
        self.margins.write(Point::of(state), self.control.weights(), margins);
    }

    /// Lets go of every surface, on its near side.
    pub(crate) fn release(&mut self, state: &mut State) {
        (self.control, self.margins, *state.blend_mut()) = Default::default();
    }

    /// Decides which surfaces hold the motion from this instant on, and to which side it leaves the others.
    /// Returns `None` if it has changed nothing, not even the weights.
    pub(crate) fn settle(&mut self, field: &mut Field, triggers: Triggers) -> Option<Arrest> {
        if !triggers.crossed.is_empty() && self.crossings.go_through(field, triggers.crossed) && !self.is_active() {
            return None;
        }
        let (before, inputs) = (std::mem::take(&mut self.control), field.point().inputs.to_vec());
        let ended: Vec<usize> = triggers.margins.iter().filter_map(|&margin| self.margins.weight_of(margin)).collect();
        self.release(field.state);
        let (Triggers { crossed, is_placed, .. }, resolution) =
            (triggers, Resolution::at_event(field, &mut self.sizes));
        let occasion = Occasion { before: &before, ended: &ended, crossed, is_placed, resolution };
        let Some((control, arrest)) = choice::choose(field, &occasion, &mut self.crossings) else {
            *field.blend_mut() = Blend::default();
            let frozen = field.point().frozen_range();
            let has_changed = !before.surfaces.is_empty() || field.point().inputs[frozen.clone()] != inputs[frozen];
            return has_changed.then(Arrest::default);
        };
        self.margins = Margins::new(field, &control, resolution);
        self.control = control;
        Some(arrest)
    }
}
