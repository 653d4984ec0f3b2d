//! Questions that take many runs: sweeps and fits. The types of the other questions are offered here too.

mod fit;
mod parallel;
mod sweep;

use dalembert_system::{Diagnostic, Severity};

pub use fit::{FIT_TOLERANCE, Fit, Fitting, Measurement};
pub use parallel::default_threads;
pub use sweep::{Axis, Sweep, SweepRow, Values};

use crate::Simulation;
pub use crate::equilibrium::Stability;
pub use crate::linearization::{Linearization, Mode, Ports, Share, UNDAMPED};
pub use crate::phrases::unknown_name;

/// Starts a run with these values of what is varied; with none, as the model has it.
pub type Starter<'a> = &'a (dyn Fn(&[f64]) -> Result<Simulation, Vec<Diagnostic>> + Sync);

/// How a sweep or a fit makes its many runs.
pub struct Runs<'a> {
    /// Starts each.
    pub start: Starter<'a>,
    /// How many at once.
    pub threads: usize,
    /// Whether to give up; asked at every step.
    pub cancelled: &'a (dyn Fn() -> bool + Sync),
}

fn first_error(diagnostics: Vec<Diagnostic>) -> Diagnostic {
    let error = diagnostics.into_iter().find(|diagnostic| diagnostic.severity == Severity::Error);
    error.unwrap_or_else(|| Diagnostic::error("the start was refused"))
}
