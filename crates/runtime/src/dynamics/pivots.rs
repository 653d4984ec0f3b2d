//! Chooses, once for each step, the binding rows that count, and tells how near they are to losing rank.

use super::{Dynamics, Grip};
use crate::linear::{INDEPENDENT, largest};

impl Dynamics {
    /// Chooses the pivots here, for the step that starts here, and takes each slip's direction as its new guide.
    /// Returns how near the pose is to a singular one, and whether the rank has changed.
    pub(crate) fn begin_step(&mut self) -> (f64, bool) {
        if self.is_free() {
            return (1.0, false);
        }
        let rank = self.solver.span.rank();
        let mut distance = self.choose_pivots(INDEPENDENT);
        // An angle of many turns is rounded more coarsely, which widens the zone in which a weak row is only noise.
        let zone = INDEPENDENT * self.position_scale(1.0).sqrt();
        if distance < zone {
            distance = self.choose_pivots(zone);
        }
        self.rows.note_peaks(&self.links.constraint_rows);
        let sliding = self.mode.grips.iter_mut().filter(|(_, grip)| *grip != Grip::Stuck);
        for ((_, grip), slide) in sliding.zip(&self.solver.slides) {
            *grip = Grip::Sliding(slide.direction);
        }
        (distance, rank != self.solver.span.rank())
    }

    fn choose_pivots(&mut self, independent: f64) -> f64 {
        self.solver.forget_pivots();
        (self.independent, self.solver.least_independence) = (independent, 1.0);
        // A failure here is met again, and reported, by the step.
        if self.solve_rows().is_err() {
            self.solver.slides.clear();
            return 1.0;
        }
        self.distance_from_singularity()
    }

    /// After [`Self::begin_step`], whether contacts and friction leave no freedom, and nothing moves.
    pub(crate) fn is_held_fast(&self) -> bool {
        let is_still = largest(self.rates()) <= 1e-6 * self.creep_speed;
        self.mode.has_contact() && self.solver.span.rank() == self.layout.rates && is_still
    }

    /// How near to a singular pose any evaluation has come, since the step began or this was last called.
    pub(crate) fn take_least_independence(&mut self) -> f64 {
        std::mem::replace(&mut self.solver.least_independence, 1.0)
    }

    /// How near the pose is to one at which the binding rows lose rank; 1 if it is far.
    fn distance_from_singularity(&mut self) -> f64 {
        const NEAR: f64 = 0.02;
        let whitened = self.solver.span.independence();
        if whitened > NEAR {
            return 1.0;
        }
        // Very unequal masses make whitened rows look dependent too, so ask the rows themselves.
        let pivots = self.solver.span.pivots();
        self.span.reset(self.layout.rates, pivots.len());
        for (column, &pivot) in pivots.iter().enumerate() {
            self.rows.push(self.mode.binding[pivot], 1.0, self.span.column_mut(column));
            self.span.share_scale(column..column + 1, self.rows.fading(&self.mode.binding[pivot..=pivot]));
        }
        self.span.choose(0, INDEPENDENT);
        self.span.factor();
        let plain = if self.span.rank() < pivots.len() { 0.0 } else { self.span.independence() };
        if plain > NEAR { 1.0 } else { plain.max(whitened) }
    }
}
