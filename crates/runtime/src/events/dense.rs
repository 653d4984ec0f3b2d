//! Reads the signals off the dense output.

use dalembert_ode::Stepper;

use super::function::Signals;
use crate::linear::dot;
use crate::plant::Plant;

/// The motion within the last step.
pub(crate) struct Dense<'a> {
    pub(crate) plant: &'a mut Plant,
    pub(crate) stepper: &'a Stepper,
}

impl Dense<'_> {
    #[inline]
    pub(crate) fn move_to(&mut self, t: f64) {
        self.plant.state.set_time(t);
        self.stepper.interpolate(t, self.plant.state.integrated_mut());
    }

    /// Writes the signals at a time: the guards, and then as many kinds of the others as there is room for.
    pub(super) fn sample(&mut self, t: f64, counts: Signals, signals: &mut [f64]) {
        self.move_to(t);
        write_signals(self.plant, counts, signals);
    }

    pub(super) fn is_broken(&mut self, t: f64) -> bool {
        self.move_to(t);
        self.plant.is_mode_broken()
    }
}

/// The same, at the state at which the plant stands.
#[inline]
pub(super) fn write_signals(plant: &mut Plant, counts: Signals, signals: &mut [f64]) {
    plant.complete_for_events();
    let (signals, of_sliding) = signals.split_at_mut(signals.len().min(counts.count() - counts.sliding));
    if !of_sliding.is_empty() || signals.len() > counts.guards + counts.slips {
        plant.weigh_sides();
    }
    if !of_sliding.is_empty() {
        plant.sliding.write_margins(&plant.state, of_sliding);
    }
    let (Plant { state, scales, dynamics, .. }, (guards, rest)) = (&mut *plant, signals.split_at_mut(counts.guards));
    state.write_guards(state.inputs(), guards);
    if rest.is_empty() {
        return;
    }
    let (slips, margins) = rest.split_at_mut(dynamics.mode().sliding().count());
    let (rows, mode) = if margins.is_empty() {
        dynamics.rows(state)
    } else if let Ok(motion) = dynamics.solve(state, scales) {
        motion.write_margins(scales, margins);
        (motion.factored.equations.rows, motion.mode)
    } else {
        return rest.fill(f64::NAN);
    };
    for (slip, (friction, guide)) in slips.iter_mut().zip(mode.sliding()) {
        *slip = dot(&rows.slip(friction), &guide);
    }
}
