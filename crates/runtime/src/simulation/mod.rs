//! A run: steps between events, and transitions at them.

mod accuracy;
mod advance;
mod at_rest;
mod audit;
mod begin;
mod changes;
mod clock;
mod contacts;
mod crossing;
mod failure;
mod flow;
mod kinks;
mod log;
mod measuring;
mod pile_up;
mod rows;
mod saved;
mod step;
mod transition;
mod user_events;
mod zeros;

use std::sync::Arc;

use dalembert_ode::Stepper;
use dalembert_system::{Diagnostic, Kernel, System};

pub use audit::Statistics;
pub use saved::SavedState;

use crate::contact::redistribute;
use crate::dynamics::Dynamics;
use crate::guards::Scanner;
use crate::measure::Meter;
use crate::start::{Parameters, Settings};

/// Why a run returned without failing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stop {
    /// It reached the time asked for.
    Reached,
    /// This one of the model's events, which has `stop: true`, fired.
    Event(usize),
    /// The observer broke off.
    Interrupted,
}

/// One run of a model. Between calls it stands at one time, with its accelerations and forces solved.
#[derive(Clone)]
pub struct Simulation {
    pub(crate) dynamics: Dynamics,
    pub(crate) parameters: Parameters,
    settings: Settings,
    stepper: Stepper,
    scanner: Scanner,
    accuracy: accuracy::Accuracy,
    audit: audit::Audit,
    clocks: user_events::Clocks,
    log: log::Log,
    meter: Meter,
    /// Whether a measured column may read accelerations or forces.
    measures_forces: bool,
    pile_up: pile_up::PileUp,
    /// For each limit, whether it has had its warning.
    passed: Vec<bool>,
    /// Contacts that have closed while their last, tiny bounces would still go on, and when those end.
    settling: Vec<(usize, f64)>,
    /// Whether the state has been set from outside since the last transition, so that impacts may be due.
    is_unsettled: bool,
    /// The state at the start of the step in hand, while the dynamics are moved about within it.
    state: Vec<f64>,
    columns: Vec<f64>,
    warnings: Vec<Diagnostic>,
}

impl Simulation {
    /// Solves for the accelerations and forces, so that the inputs are complete.
    fn come_to_stand(&mut self) {
        if self.dynamics.solve().is_ok() {
            redistribute(&mut self.dynamics);
        }
    }

    /// The model.
    pub fn system(&self) -> &Arc<System> {
        &self.dynamics.system
    }

    /// The time at which it stands.
    pub fn time(&self) -> f64 {
        self.dynamics.time()
    }

    /// The time at which [`Self::run`] ends.
    pub fn duration(&self) -> f64 {
        self.settings.duration
    }

    /// The time between rows.
    pub fn sample(&self) -> f64 {
        self.settings.sample
    }

    /// The accuracy asked for.
    pub fn tolerance(&self) -> f64 {
        self.settings.tolerance
    }

    /// The kernels' constants, which start with the parameters.
    pub fn constants(&self) -> &[f64] {
        &self.dynamics.constants
    }

    /// The kernels' inputs, with the accelerations and forces.
    pub fn inputs(&self) -> &[f64] {
        &self.dynamics.inputs
    }

    /// Every column; an error names the first that has no finite value.
    pub fn columns(&self) -> Result<Vec<f64>, Diagnostic> {
        let columns = self.dynamics.evaluate(Kernel::Outputs);
        rows::check_finite(&self.dynamics, &columns)?;
        Ok(columns)
    }

    /// One for each rate.
    pub fn accelerations(&self) -> Vec<f64> {
        self.dynamics.inputs[self.dynamics.layout.acceleration_range()].to_vec()
    }

    /// None for a large model that was derived without it.
    pub fn mass_matrix(&self) -> Option<Vec<Vec<f64>>> {
        self.dynamics.mass_matrix()
    }

    /// Those of the model, of its start, and of the run so far.
    pub fn warnings(&self) -> &[Diagnostic] {
        &self.warnings
    }

    /// Adds those of these warnings that are not there already.
    pub(crate) fn add_warnings(&mut self, warnings: impl IntoIterator<Item = Diagnostic>) {
        for warning in warnings {
            if !self.warnings.contains(&warning) {
                self.warnings.push(warning);
            }
        }
    }

    /// Adds a warning, unless one that starts with the same words is there already.
    fn warn_once(&mut self, opening: &str, warning: impl FnOnce() -> Diagnostic) {
        if !self.warnings.iter().any(|known| known.message.starts_with(opening)) {
            self.warnings.push(warning());
        }
    }
}
