//! Watches the force margins while a step is taken, so that the scan need not solve for them again.

use dalembert_ode::{Pattern, Problem};

use crate::linear::refill;
use crate::plant::Plant;

/// A margin is clear of zero if its least value is this many times its range, or more. Error control has resolved the
/// forces, so between the stages it strays from that range by far less.
const CLEAR: f64 = 1.0;

/// The range of each force margin, over the evaluations of one step.
#[derive(Clone, Default)]
pub(crate) struct Clearance {
    /// Empty once a margin has been seen near zero.
    ranges: Vec<[f64; 2]>,
    margins: Vec<f64>,
}

impl Clearance {
    /// Starts a step. `is_solved` says that the dynamics have just been solved, at its start, with some row binding.
    pub(crate) fn begin(&mut self, plant: &Plant, is_solved: bool) {
        let held = plant.mode().closed().len() + plant.mode().stuck().count();
        let count = if is_solved && held > 0 && !plant.sliding.is_active() { held + 1 } else { 0 };
        refill(&mut self.ranges, std::iter::repeat_n([f64::INFINITY, f64::NEG_INFINITY], count));
        self.margins.resize(count, 0.0);
        self.note(plant);
    }

    /// Whether every margin has stayed far above zero.
    pub(crate) fn is_clear(&self) -> bool {
        !self.ranges.is_empty()
    }

    /// The plant as the stepper is to see it.
    pub(crate) fn watch<'a>(&'a mut self, plant: &'a mut Plant) -> impl Problem {
        Watched { plant, clearance: self }
    }

    /// Takes in the last solve. It may not have shared the load among redundant rows, but any sharing that holds shows
    /// that the mode does.
    fn note(&mut self, plant: &Plant) {
        if !self.is_clear() {
            return;
        }
        plant.dynamics.write_latest_margins(&plant.state, &plant.scales, &mut self.margins);
        let mut is_clear = true;
        for ([low, high], &margin) in self.ranges.iter_mut().zip(&self.margins) {
            (*low, *high) = (low.min(margin), high.max(margin));
            is_clear &= *low >= CLEAR * (*high - *low) && margin.is_finite();
        }
        if !is_clear {
            self.ranges.clear();
        }
    }
}

struct Watched<'a> {
    plant: &'a mut Plant,
    clearance: &'a mut Clearance,
}

impl Problem for Watched<'_> {
    #[inline]
    fn derivative(&mut self, t: f64, y: &[f64], dy: &mut [f64]) {
        self.plant.derivative(t, y, dy);
        // Equations with no solution leave NaN everywhere, and no solve to read.
        if dy[0].is_nan() { self.clearance.ranges.clear() } else { self.clearance.note(self.plant) }
    }

    fn taylor_step(&mut self, t: f64, y: &[f64], control: &[f64], outputs: &mut [f64]) {
        self.plant.taylor_step(t, y, control, outputs);
    }

    fn linearize(&mut self, t: f64, y: &[f64]) {
        self.plant.linearize(t, y);
    }

    fn jacobian_product(&mut self, direction: &[f64], product: &mut [f64]) {
        self.plant.jacobian_product(direction, product);
    }

    fn pattern(&mut self) -> Option<&Pattern> {
        self.plant.pattern()
    }
}
