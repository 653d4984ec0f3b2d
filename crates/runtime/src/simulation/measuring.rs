//! Hands the motion to the meter.

use dalembert_system::Kernel;

use super::integrator::Integrator;
use crate::hybrid::Automaton;
use crate::measure::{Measure, Meter};
use crate::plant::Plant;
use crate::start::Settings;
use crate::state::State;

/// Redundant contacts share their load by a convention, and with a kink wherever one of them reaches a bound. Kinks
/// that add less than this share to an integral are not worth locating.
const SHARING: f64 = 1e-6;

#[derive(Clone, Default)]
pub(super) struct Measuring {
    meter: Meter,
    /// Whether a measured column may read accelerations or forces.
    reads_forces: bool,
    chosen: Vec<usize>,
    columns: Vec<f64>,
}

impl Measuring {
    /// Measures these columns from the present on.
    pub(super) fn new(automaton: &Automaton, settings: &Settings, chosen: &[usize]) -> Self {
        let (state, t) = (&automaton.plant.state, automaton.time());
        let mut meter =
            Meter::new(chosen, state.description().columns.len(), settings.tolerance, [t, settings.duration]);
        if chosen.is_empty() {
            return Self { meter, ..Self::default() };
        }
        // As in the first row, a held state has no value before the tick that gives it one.
        if !automaton.clocks.is_due(t) {
            meter.instant(&state.evaluate(Kernel::Outputs));
        }
        let reads_forces = state.columns_read_forces(chosen);
        Self { meter, reads_forces, chosen: chosen.to_vec(), columns: vec![0.0; state.description().columns.len()] }
    }

    pub(super) fn is_idle(&self) -> bool {
        self.meter.is_idle()
    }

    pub(super) fn measures(&self, present: &State) -> Vec<Measure> {
        if self.is_idle() { Vec::new() } else { self.meter.measures(&present.evaluate(Kernel::Outputs)) }
    }

    /// Measures a step from its dense output, and leaves the plant anywhere within it.
    pub(super) fn step(&mut self, plant: &mut Plant, integrator: &Integrator, start: f64, end: f64) {
        if self.is_idle() {
            return;
        }
        let is_shared = self.reads_forces && plant.mode().has_contact() && plant.dynamics.is_redundant();
        self.meter.set_blur(if is_shared { SHARING } else { 0.0 });
        self.meter.piece(start, end, &mut |t, columns| {
            integrator.dense(plant).move_to(t);
            plant.state.normalise();
            if self.reads_forces || plant.sliding.is_active() {
                plant.complete();
            }
            plant.state.evaluate_into(Kernel::Outputs, columns);
        });
    }

    /// A step of time-stepping has no dense output, and is of first order, so its end stands for all of it.
    pub(super) fn time_step(&mut self, plant: &mut Plant, start: f64) {
        if !self.is_idle() {
            plant.complete();
            plant.state.evaluate_into(Kernel::Outputs, &mut self.columns);
            let (chosen, at_end) = (&self.chosen, &self.columns);
            self.meter
                .piece(start, plant.state.time(), &mut |_, all| chosen.iter().for_each(|&it| all[it] = at_end[it]));
        }
    }
}
