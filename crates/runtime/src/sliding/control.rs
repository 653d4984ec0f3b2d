//! The equivalent control: the weights α at which no surface's guard moves.
//!
//! With r(α) the residuals and f(α) the rates of change, A = ∂r/∂α and B = ∂f/∂α. Usually both are constant, so that one
//! evaluation on the far side of each surface gives them, and α = −A⁻¹·r(0). Otherwise Newton's method goes on.
//! Projection moves the state along B, as a little more or less of the far side would have done.

use dalembert_system::Kernel;

use super::motion::Motion;
use super::surface::{Order, Surface};
use super::{Field, Point, Resolution};
use crate::linear::{Envelope, Lu, add_scaled, largest};

/// If the linear solution misses the weights by less than this, one correction leaves only the square of it.
const LINEAR: f64 = 1e-6;

/// The difference step in the weights where the residuals are not linear in them. Newton's method gains this factor
/// in each iteration at least, and so has converged to rounding after a correction of [`CONVERGED`].
pub(super) const DIFFERENCE_STEP: f64 = 1e-3;
pub(super) const CONVERGED: f64 = 1e-10;
pub(super) const ITERATIONS: usize = 12;

/// A step drifts by about the tolerance. A correction this many times larger is that of a hold that is fading.
const LARGEST_DRIFT: f64 = 1e3;

/// A sum below this share of its terms is a rounded zero. It is made exact, so that what is held at rest lies quite still.
const ROUNDED_ZERO: f64 = 64.0 * f64::EPSILON;

/// A correction below this share of the state's size leaves its square, which is rounding.
const SLIGHT: f64 = 1e-7;
const PROJECTIONS: usize = 3;

#[derive(Clone, Default)]
pub(super) struct Control {
    pub(super) surfaces: Vec<Surface>,
    /// The weights at the end of the last step, from which Newton's method starts.
    pub(super) reference: Vec<f64>,
    /// Whether the residuals are known not to be linear in the weights, and so may have other roots.
    pub(super) is_nonlinear: bool,
    pub(super) motion: Motion,
    /// A, column by column.
    pub(super) matrix: Vec<f64>,
    weights: Vec<f64>,
    /// B, column by column.
    jumps: Vec<f64>,
    /// The factors of A, and what each row was divided by; empty if there is no solution.
    factors: Lu,
    envelope: Envelope,
    row_sizes: Vec<f64>,
    correction: Vec<f64>,
    shift: Vec<f64>,
    guards: Vec<f64>,
}

impl Control {
    pub(super) fn new(surfaces: Vec<Surface>, weights: Vec<f64>, point: Point, duration: f64) -> Self {
        Self {
            motion: Motion::new(point, duration),
            reference: weights.clone(),
            weights,
            guards: vec![0.0; point.description().outputs(Kernel::Guards)],
            surfaces,
            ..Self::default()
        }
    }

    /// The weight of each surface's far side, after [`Self::solve`].
    pub(super) fn weights(&self) -> &[f64] {
        &self.weights
    }

    /// Finds the weights, gives them to the blend, and returns the rates of change. Where the switches have no hold on
    /// the guards, the weights stay as they were; if the guards then move, the margins end the sliding.
    pub(super) fn solve(&mut self, field: &mut Field) -> &[f64] {
        let is_solved = (!self.is_nonlinear && self.solve_linear(field)) || self.solve_by_newton(field);
        if is_solved {
            self.round_to_zero();
        } else {
            self.row_sizes.clear();
            self.weights.clone_from(&self.reference);
            self.motion.evaluate(field, &self.surfaces, &self.weights);
        }
        field.blend_mut().set_weights(&self.weights);
        &self.motion.change
    }

    fn round_to_zero(&mut self) {
        for jump in self.jumps.chunks_exact(self.motion.change.len()) {
            for (change, jump) in self.motion.change.iter_mut().zip(jump) {
                *change = if change.abs() < ROUNDED_ZERO * jump.abs() { 0.0 } else { *change };
            }
        }
    }

    fn solve_linear(&mut self, field: &mut Field) -> bool {
        self.weights.fill(0.0);
        self.differentiate(field, 1.0);
        if !self.factor() {
            return false;
        }
        self.correct();
        self.motion.evaluate(field, &self.surfaces, &self.weights);
        self.correct() <= LINEAR
    }

    fn solve_by_newton(&mut self, field: &mut Field) -> bool {
        self.weights.clone_from(&self.reference);
        let mut correction = f64::INFINITY;
        for _ in 0..ITERATIONS {
            self.differentiate(field, DIFFERENCE_STEP);
            if !self.factor() {
                return false;
            }
            correction = self.correct();
            if correction <= CONVERGED {
                break;
            }
        }
        // Forces far larger than the switches' may round the weights too coarsely for them to converge.
        correction <= DIFFERENCE_STEP
    }

    /// Loads A and B at these weights, by differences, and the motion there.
    pub(super) fn linearise(&mut self, field: &mut Field, weights: &[f64], step: f64) {
        self.weights.copy_from_slice(weights);
        self.differentiate(field, step);
    }

    fn differentiate(&mut self, field: &mut Field, step: f64) {
        let Self { surfaces, motion, weights, matrix, jumps, .. } = self;
        matrix.clear();
        jumps.clear();
        for index in 0..surfaces.len() {
            let weight = weights[index];
            weights[index] += step;
            motion.evaluate(field, surfaces, weights);
            weights[index] = weight;
            matrix.extend_from_slice(&motion.residuals);
            jumps.extend_from_slice(&motion.change);
        }
        motion.evaluate(field, surfaces, weights);
        for (columns, origin) in [(matrix, &motion.residuals), (jumps, &motion.change)] {
            for column in columns.chunks_exact_mut(origin.len()) {
                column.iter_mut().zip(origin).for_each(|(entry, origin)| *entry = (*entry - origin) / step);
            }
        }
    }

    /// The largest entry in a row of A: how strongly the switches act on that surface's guard.
    pub(super) fn hold(&self, row: usize) -> f64 {
        self.matrix[row..].iter().step_by(self.surfaces.len()).fold(0.0, |most, entry| entry.abs().max(most))
    }

    /// What the rounding of the weights can move a surface's guard by in this time.
    pub(super) fn rounding(&self, surface: usize, time: f64) -> f64 {
        ROUNDED_ZERO
            * self.hold(surface)
            * if self.surfaces[surface].order == Order::First { time } else { time * time }
    }

    /// False if the switches have no hold on some guard.
    fn factor(&mut self) -> bool {
        let count = self.surfaces.len();
        self.envelope.set(std::iter::repeat_n(count, count));
        self.factors.reset(&self.envelope);
        self.row_sizes.clear();
        for row in 0..count {
            let size = self.hold(row);
            let entries = self.matrix[row..].iter().step_by(count);
            self.factors.row_mut(row).iter_mut().zip(entries).for_each(|(scaled, entry)| *scaled = entry / size);
            self.row_sizes.push(size);
        }
        self.factors.factor();
        self.row_sizes.iter().all(|size| size.is_normal())
    }

    /// Turns `correction` from errors in the residuals into the change of weights that cancels them, and writes B
    /// times that to `shift`.
    fn cancel(&mut self) {
        self.correction.iter_mut().zip(&self.row_sizes).for_each(|(error, size)| *error /= -size);
        self.factors.solve(&mut self.correction);
        self.shift.clear();
        self.shift.resize(self.motion.change.len(), 0.0);
        for (jump, &weight) in self.jumps.chunks_exact(self.shift.len()).zip(&self.correction) {
            add_scaled(&mut self.shift, weight, jump);
        }
    }

    /// One step of Newton's method from the loaded motion. Returns its size.
    fn correct(&mut self) -> f64 {
        self.correction.clone_from(&self.motion.residuals);
        self.cancel();
        add_scaled(&mut self.weights, 1.0, &self.correction);
        add_scaled(&mut self.motion.change, 1.0, &self.shift);
        if self.correction.iter().all(|part| part.is_finite()) { largest(&self.correction) } else { f64::INFINITY }
    }

    /// After [`Self::solve`].
    pub(super) fn correct_slopes(&mut self, field: &mut Field, slopes: &mut [f64]) {
        if !self.row_sizes.is_empty() {
            self.motion.write_effect(field, &self.surfaces, slopes, &mut self.correction);
            self.cancel();
            add_scaled(slopes, 1.0, &self.shift);
        }
    }

    /// Projects the end of a step.
    pub(super) fn remove_drift(&mut self, field: &mut Field, resolution: Resolution) {
        self.project(field, resolution, LARGEST_DRIFT * resolution.tolerance);
    }

    /// Brings the guards to their levels, and the rates of those of the second order to zero, but moves no variable by
    /// more than `limit` times its size.
    pub(super) fn project(&mut self, field: &mut Field, resolution: Resolution, limit: f64) {
        let has_second_order = self.surfaces.iter().any(|surface| surface.order == Order::Second);
        for _ in 0..PROJECTIONS {
            self.solve(field);
            self.reference.clone_from(&self.weights);
            if self.row_sizes.is_empty() {
                return;
            }
            let mut moved = 0.0;
            if has_second_order {
                self.load_errors(field.point(), |order, distance, _| match order {
                    Order::First => 0.0,
                    Order::Second => distance,
                });
                moved = displace(self.motion.slope_along(field, &self.shift), field, resolution, limit);
                self.motion.evaluate(field, &self.surfaces, &self.weights);
            }
            self.load_errors(field.point(), |order, distance, speed| match order {
                Order::First => distance,
                Order::Second => speed,
            });
            if displace(&self.shift, field, resolution, limit).max(moved) <= SLIGHT {
                return;
            }
        }
    }

    /// Cancels the errors that `pick` makes of each surface's order, and its guard's distance and speed.
    fn load_errors(&mut self, point: Point, pick: impl Fn(Order, f64, f64) -> f64) {
        point.system.evaluate(Kernel::Guards, point.inputs, point.constants, &mut self.guards);
        for ((error, surface), &speed) in self.correction.iter_mut().zip(&self.surfaces).zip(&self.motion.speeds) {
            *error = pick(surface.order, surface.lead().distance(&self.guards), speed);
        }
        self.cancel();
    }
}

/// Shifts the state, unless by more than `limit` times a variable's size. Returns the largest such share.
fn displace(shift: &[f64], field: &mut Field, resolution: Resolution, limit: f64) -> f64 {
    let point = field.point();
    let (state, work) = (point.layout().integrated_range(), point.layout().work());
    let shares = (state.start..work).zip(shift).map(|(input, part)| part.abs() / resolution.size(point.inputs, input));
    let share = shares.fold(0.0, f64::max);
    if share > limit || !shift.iter().all(|part| part.is_finite()) {
        return 0.0;
    }
    for (value, part) in field.inputs_mut()[state].iter_mut().zip(shift) {
        *value = if (*value + part).abs() < ROUNDED_ZERO * part.abs() { 0.0 } else { *value + part };
    }
    share
}
