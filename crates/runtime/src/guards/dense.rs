//! Reads the signals off the dense output.

use dalembert_ode::Stepper;
use dalembert_system::{Kernel, Layout};

use crate::contact::mode_is_broken;
use crate::dynamics::Dynamics;
use crate::linear::dot;

/// The motion within the last step.
pub(crate) struct Dense<'a> {
    pub(crate) dynamics: &'a mut Dynamics,
    pub(crate) stepper: &'a Stepper,
}

impl Dense<'_> {
    #[inline]
    pub(crate) fn move_to(&mut self, t: f64) {
        self.dynamics.inputs[Layout::TIME] = t;
        self.stepper.interpolate(t, self.dynamics.state_mut());
    }

    /// Writes the signals at a time; the force margins only if `signals` has room for them.
    pub(super) fn sample(&mut self, t: f64, signals: &mut [f64]) {
        self.move_to(t);
        let dynamics = &mut *self.dynamics;
        let (guards, rest) = signals.split_at_mut(dynamics.guards.len());
        dynamics.system.evaluate(Kernel::Guards, &dynamics.inputs, &dynamics.constants, guards);
        if rest.is_empty() {
            return;
        }
        let (slips, margins) = rest.split_at_mut(dynamics.mode().sliding().count());
        if margins.is_empty() {
            dynamics.load_involved_rows();
        } else if dynamics.solve().is_ok() {
            margins.copy_from_slice(dynamics.margins());
        } else {
            margins.fill(f64::NAN);
        }
        for (slip, (friction, guide)) in slips.iter_mut().zip(dynamics.mode().sliding()) {
            *slip = dot(&dynamics.slip(friction), &guide);
        }
    }

    pub(super) fn is_broken(&mut self, t: f64) -> bool {
        self.move_to(t);
        self.dynamics.solve().is_err() || mode_is_broken(self.dynamics)
    }
}
