//! Questions that take many runs, or their derivatives. The types of the other questions are offered here too.

mod continuation;
mod distribution;
mod family;
mod fit;
mod gradient;
mod lyapunov;
mod minimisation;
mod orbit;
mod parallel;
mod rests;
mod sweep;

use std::ops::ControlFlow;

use dalembert_system::{Diagnostic, Severity};

pub use continuation::{Bifurcation, BifurcationKind, Diagram, check_range};
pub use distribution::Distribution;
pub use family::{Family, Seed};
pub use fit::{FIT_TOLERANCE, Fit, Fitting, Measurement};
pub use gradient::{Gradient, gradient};
pub use lyapunov::{Spectrum, lyapunov};
pub use minimisation::{Bounded, Evaluation, Minimum, Programme, minimise};
pub use orbit::{Orbit, Orbits, Recurrence};
pub use parallel::default_threads;
pub use rests::{Rest, follow_rests};
pub use sweep::{Axis, Sweep, SweepRow, Values};

pub use crate::equilibrium::Stability;
pub use crate::linearization::{Linearization, Mode, Ports, Share, Transfer, UNDAMPED};
pub use crate::phrases::unknown_name;
pub use crate::sensitivity::{Functional, Statistic};
use crate::{Observer, Simulation};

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

fn interrupted() -> Diagnostic {
    Diagnostic::error("the work was interrupted")
}

/// Interrupts a run once it is no longer wanted.
struct Cancellation<'a>(&'a dyn Fn() -> bool);

impl Observer for Cancellation<'_> {
    fn step(&mut self, _: f64) -> ControlFlow<()> {
        if self.0() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }
}
