//! The one source of every tolerance.
//!
//! Nothing here is in metres or seconds. Each length, speed or acceleration that a decision is compared with is a named
//! share of a size that the model has shown: the range of its motion, its levers, its applied forces. Ranges are used,
//! not values, so that neither a place nor a steady speed matters; those set only the rounding.

mod gradients;
mod guards;
mod noise;
mod sizes;

use dalembert_collision::{Pieces, Slack, World};
use dalembert_system::{Constraint, Gap};

pub(crate) use gradients::Gradients;
pub(crate) use guards::GuardScales;
pub(crate) use sizes::{Ranges, Sizes};

use crate::equations::{Equations, Rows};
use crate::linear::larger;
use crate::state::State;

/// A computed value is trusted down to this share of the terms that make it up.
pub(crate) const ROUNDING: f64 = 16.0 * f64::EPSILON;

/// A run has at least this many steps. From afar a smooth pulse gives error control no warning, and free flight would
/// leap over it.
pub(crate) const LEAST_STEPS: f64 = 64.0;

/// Decisions about contact follow the tolerance within this range. Finer ones would be lost in the rounding of the
/// contact problem, and coarser ones would be seen in a picture.
const DECISIVE: (f64, f64) = (1e-11, 1e-5);

/// A gap is shut within this share of the tolerance, so that the bounces left out do not show in a result.
const SHUT: f64 = 0.01;

/// A gap that changes slower than this share of the tolerance is steady: one step may err by as much.
const STEADY: f64 = 0.1;

/// A step may leave a row by this share of the tolerance in position, and by the second in speed, before projection.
const DRIFT: (f64, f64) = (0.05, 0.5);

/// Dense output is rounded by this share of the distance that its step covers, since its weights are in the hundreds.
const DENSE_ROUNDING: f64 = 1e3 * f64::EPSILON;

/// The rows cancel an acceleration to this share of it, since a solve that is not refined squares their condition.
const CANCELLED: f64 = 1e3 * f64::EPSILON;

/// A state that is given from outside meets a row within this share of its size: people type nine or ten digits.
const AS_TYPED: f64 = 1e-9;

/// The features of two shapes are chosen with this share of the tolerance as slack, which is more than a step may drift.
const SLACK: f64 = 0.1;

#[derive(Clone)]
pub(crate) struct Scales {
    tolerance: f64,
    sizes: Sizes,
    guards: GuardScales,
    gradients: Gradients,
    /// By row.
    noises: Vec<f64>,
}

impl Scales {
    /// From the start as it is written. `duration` is how long the run is meant to last.
    pub(crate) fn new(start: &State, tolerance: f64, duration: f64) -> Self {
        let sizes = Sizes::new(start, duration / LEAST_STEPS);
        let (gradients, noises) = (Gradients::new(start, &sizes), noise::of_constraints(start, &sizes));
        Self { tolerance, sizes, guards: GuardScales::new(start.description()), gradients, noises }
    }

    /// Takes in a state that has been placed from outside, which begins the ranges anew unless it has its own.
    pub(crate) fn start_from(&mut self, state: &State, ranges: Option<Ranges>) {
        self.sizes.start_from(state, ranges);
        self.guards.probe(state, &self.sizes);
    }

    /// Takes in a state that the motion has reached.
    pub(crate) fn observe(&mut self, state: &State) {
        self.sizes.observe(state);
        self.guards.keep_up(state, &self.sizes);
    }

    /// Takes in values that the motion has passed through. They count from the next state that is observed.
    #[inline]
    pub(crate) fn pass_through(&mut self, integrated: &[f64]) {
        self.sizes.widen(integrated);
    }

    /// Takes in a state whose guards may have changed their form or their size.
    pub(crate) fn observe_jump(&mut self, state: &State) {
        self.sizes.observe(state);
        self.guards.probe(state, &self.sizes);
    }

    /// Takes in the rates after an impact.
    pub(crate) fn observe_rates(&mut self, state: &State) {
        self.sizes.observe(state);
    }

    /// Takes in the applied forces and the constraints' gradients.
    pub(crate) fn observe_equations(&mut self, equations: &Equations) {
        self.sizes.observe_forces(equations);
        self.gradients.observe(&equations.rows);
    }

    /// Takes in the values that the guards have had within a step.
    pub(crate) fn observe_guards(&mut self, values: &[f64]) {
        self.guards.observe(values);
    }

    pub(crate) fn sizes(&self) -> &Sizes {
        &self.sizes
    }

    pub(crate) fn guards(&self) -> &GuardScales {
        &self.guards
    }

    pub(crate) fn gradients(&self) -> &Gradients {
        &self.gradients
    }

    pub(crate) fn tolerance(&self) -> f64 {
        self.tolerance
    }

    /// The tolerance that decisions about contact go by.
    pub(crate) fn decisive(&self) -> f64 {
        self.tolerance.clamp(DECISIVE.0, DECISIVE.1)
    }

    pub(crate) fn value_rounding(&self, rows: &Rows, row: usize) -> f64 {
        self.value_rounding_of(rows, row, rows.spread(row, self.sizes.magnitudes()))
    }

    /// The same, given the row's spread over the magnitudes.
    fn value_rounding_of(&self, rows: &Rows, row: usize, spread: f64) -> f64 {
        let state = rows.state();
        let noise = match state.point_of_row(row) {
            None => self.noises[row],
            Some(point) => self.guards.pose_rounding(point.colliders, point.reach),
        };
        (ROUNDING * (spread + (rows.offset(row) * state.time()).abs())).max(noise)
    }

    pub(crate) fn speed_rounding(&self, rows: &Rows, row: usize) -> f64 {
        self.speed_rounding_of(rows.speed_terms(row), rows.spread(row, self.sizes.rate_magnitudes()))
    }

    /// The same, given the terms of the speed and the row's spread over the magnitudes of the rates.
    fn speed_rounding_of(&self, terms: f64, spread: f64) -> f64 {
        ROUNDING * self.sizes.coarseness() * terms.max(spread)
    }

    /// The size of a row's value.
    pub(crate) fn length(&self, rows: &Rows, row: usize) -> f64 {
        rows.spread(row, self.sizes.lengths())
    }

    /// The size of a row's speed.
    pub(crate) fn speed(&self, rows: &Rows, row: usize) -> f64 {
        rows.spread(row, self.sizes.rates())
    }

    /// The most that the applied forces have tried to accelerate a contact's row.
    pub(crate) fn acceleration(&self, rows: &Rows, row: usize) -> f64 {
        rows.gradient(row).map(|(rate, entry)| entry.abs() * self.sizes.acceleration(rate)).sum()
    }

    /// How far a step may take a binding row from zero, in value and in speed. `change` is that of each rate in the
    /// step, which counts while the motion has no size yet.
    pub(crate) fn drift(&self, rows: &Rows, row: usize, change: &[f64], step: f64) -> [f64; 2] {
        let (sizes, gained) = (&self.sizes, if change.is_empty() { 0.0 } else { rows.spread(row, change) });
        let [length, speed, magnitude, rate_magnitude, moving, cancelled] = rows.spreads(
            row,
            [
                sizes.lengths(),
                sizes.rates(),
                sizes.magnitudes(),
                sizes.rate_magnitudes(),
                rows.state().rates(),
                sizes.acceleration_magnitudes(),
            ],
        );
        let (rounding, terms) = (self.value_rounding_of(rows, row, magnitude), moving + rows.offset(row).abs());
        // Shapes may overlap by a share of their own size, however far they travel.
        let own = rows.state().point_of_row(row).map(|point| point.size).filter(|&size| size > 0.0);
        let length = length.max(gained * step).min(own.unwrap_or(f64::INFINITY));
        // The gradient stands still until the positions have moved by their rounding, while the rates already turn.
        let frozen = rows.bias(row).abs() * (rounding / terms).min(step);
        // At rest under load, this is all the motion that there is.
        let leaked = CANCELLED * cancelled * step;
        let travelled = (DENSE_ROUNDING * terms + leaked) * step;
        [
            DRIFT.0 * self.tolerance * length + rounding + travelled,
            DRIFT.1 * self.tolerance.max(100.0 * ROUNDING) * speed.max(gained)
                + self.speed_rounding_of(terms, rate_magnitude)
                + frozen
                + leaked,
        ]
    }

    /// How far a state that is given from outside may miss a row, in value and in speed.
    pub(crate) fn allowance(&self, rows: &Rows, row: usize) -> [f64; 2] {
        let share = self.tolerance.max(AS_TYPED);
        let (length, speed) = (self.length(rows, row).max(rows.spread(row, self.sizes.units())), self.speed(rows, row));
        [share * length + self.value_rounding(rows, row), share * speed.max(rows.speed_terms(row))]
    }

    /// By how much a constraint is missed, in "position" or else in "speed", if by more than [`Self::allowance`].
    pub(crate) fn miss(&self, rows: &Rows, constraint: &Constraint) -> Option<(&'static str, f64)> {
        let own = constraint.rows.clone();
        let allowed = |part: usize| own.clone().map(|row| self.allowance(rows, row)[part]).fold(0.0, f64::max);
        let size = |value: &dyn Fn(usize) -> f64| own.clone().map(|row| value(row).powi(2)).sum::<f64>().sqrt();
        let misses = [("position", size(&|row| rows.value(row))), ("speed", size(&|row| rows.speed(row)))];
        misses.into_iter().zip(0..).find(|&((_, miss), part)| miss > allowed(part) || miss.is_nan()).map(|it| it.0)
    }

    /// The speed below which a contact neither approaches nor parts.
    pub(crate) fn steady(&self, rows: &Rows, row: usize) -> f64 {
        STEADY * self.decisive() * self.speed(rows, row) + self.speed_rounding(rows, row)
    }

    /// The slip below which a friction is at rest.
    pub(crate) fn rest(&self, rows: &Rows, friction: usize) -> f64 {
        let own = rows.state().description().frictions[friction].rows.clone();
        own.map(|row| self.decisive() * self.speed(rows, row) + self.speed_rounding(rows, row))
            .fold(f64::MIN_POSITIVE, f64::max)
    }

    /// The size of a contact's gap: how wide it has been, or how far its bodies' own motion would move it.
    #[inline(always)]
    pub(crate) fn gap_length(&self, state: &State, contact: usize) -> f64 {
        match state.topology().gaps().of(contact) {
            Gap::Guard(guard) => larger(self.guards.size(guard), self.guards.extent(guard)),
            Gap::Spheres { reach, .. } => state.constants()[reach],
            Gap::Point(index) => {
                let point = state.points().point(index);
                self.pieces_length(point.size, point.colliders)
            }
        }
    }

    #[inline(always)]
    pub(crate) fn gap_rounding(&self, state: &State, contact: usize) -> f64 {
        let of_terms = match state.topology().gaps().of(contact) {
            Gap::Guard(guard) => self.guards.rounding(guard),
            Gap::Spheres { centres: [a, b], .. } => (0..3).fold(0.0, |most, axis| {
                larger(larger(self.guards.rounding(a + axis), self.guards.rounding(b + axis)), most)
            }),
            Gap::Point(index) => {
                let point = state.points().point(index);
                self.guards.pose_rounding(point.colliders, point.reach)
            }
        };
        larger(ROUNDING * self.gap_length(state, contact) / 4.0, of_terms)
    }

    /// The size of a gap between two pieces. A bare point has none of its own, so its motion stands in.
    fn pieces_length(&self, size: f64, colliders: [usize; 2]) -> f64 {
        if size > 0.0 { size } else { self.guards.travel(colliders) }
    }

    pub(crate) fn pieces_rounding(&self, world: &World, pieces: Pieces) -> f64 {
        self.guards.pose_rounding(world.colliders(pieces), world.reach(pieces))
    }

    /// The same as [`Self::gap_error`], for any gap between these pieces.
    pub(crate) fn pieces_error(&self, world: &World, pieces: Pieces) -> f64 {
        let length = self.pieces_length(world.size(pieces), world.colliders(pieces));
        self.decisive() * length + 4.0 * self.pieces_rounding(world, pieces)
    }

    /// How far they may overlap in a state that is given from outside.
    pub(crate) fn pieces_allowance(&self, world: &World, pieces: Pieces) -> f64 {
        let length = self.pieces_length(world.size(pieces), world.colliders(pieces));
        self.tolerance.max(AS_TYPED) * length.max(self.sizes.extent().unwrap_or(0.0)) + self.pieces_error(world, pieces)
    }

    /// What the choice of their features cannot tell from zero. `time` is [`Sizes::contact_time`].
    pub(crate) fn slack(&self, world: &World, pieces: Pieces, time: f64) -> Slack {
        let colliders = world.colliders(pieces);
        let (length, travel) = (self.pieces_length(world.size(pieces), colliders), self.guards.travel(colliders));
        Slack {
            length: SLACK * self.decisive() * length + 16.0 * self.pieces_rounding(world, pieces),
            speed: self.decisive() * length.max(travel) / time,
        }
    }

    /// A bound on the error of any collider's origin.
    pub(crate) fn pose_error(&self) -> f64 {
        self.guards.pose_error(self.decisive())
    }

    /// The gap that counts as shut. A bounce no higher is the last.
    #[inline]
    pub(crate) fn shut(&self, state: &State, contact: usize) -> f64 {
        SHUT * self.decisive() * self.gap_length(state, contact) + 4.0 * self.gap_rounding(state, contact)
    }

    /// The same, from a contact's row alone.
    pub(crate) fn shut_row(&self, rows: &Rows, row: usize) -> f64 {
        SHUT * self.decisive() * self.length(rows, row) + 4.0 * self.value_rounding(rows, row)
    }

    /// The error that the steps may have left in a gap, by which two gaps cannot be told apart.
    #[inline]
    pub(crate) fn gap_error(&self, state: &State, contact: usize) -> f64 {
        self.decisive() * self.gap_length(state, contact) + 4.0 * self.gap_rounding(state, contact)
    }

    /// What integration may add to a guard that ought to stay at zero, with its rounding.
    pub(crate) fn guard_error(&self, guard: usize) -> f64 {
        self.guards.rounding(guard) + self.guard_drift(guard)
    }

    /// How far past zero a guard may lie in a saved state, whatever tolerance that was run with.
    pub(crate) fn guard_slack(&self, guard: usize) -> f64 {
        self.guards.rounding(guard) + DECISIVE.1 * self.guards.size(guard)
    }

    /// What integration may add to a guard that ought to stay at zero.
    pub(crate) fn guard_drift(&self, guard: usize) -> f64 {
        self.decisive().min(10.0 * self.tolerance) * self.guards.size(guard)
    }
}
