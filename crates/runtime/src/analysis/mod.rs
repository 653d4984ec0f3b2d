//! Questions to a model: its rest pose, its linear model and modes, sweeps and fits.

mod fit;
mod linear;
mod parallel;
mod point;
mod rest;
mod standing;
mod subspaces;
mod sweep;

use dalembert_system::{Diagnostic, Severity};

pub use fit::{FIT_TOLERANCE, Fit, Fitting, Measurement};
pub use linear::{Linearization, Mode, Share};
pub use parallel::default_threads;
pub(crate) use rest::rest;
pub use standing::{Ports, Stability};
pub use sweep::{Axis, Sweep, SweepRow};

use crate::Simulation;
use crate::phrases::listed;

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

/// The error for a name that is not `what` it should be. Of the `known` names it offers the most alike.
pub fn unknown_name(name: &str, what: &str, known: &[impl AsRef<str>]) -> Diagnostic {
    let letters: Vec<char> = name.to_lowercase().chars().take(64).collect();
    let likeness = |other: &&str| {
        let other = other.to_lowercase();
        let shared = letters.windows(2).filter(|pair| other.contains(&String::from_iter(*pair))).count();
        (std::cmp::Reverse(shared), other.len().abs_diff(name.len()))
    };
    let mut known: Vec<&str> = known.iter().map(AsRef::as_ref).collect();
    known.sort_by_cached_key(likeness);
    let remedy = if known.is_empty() { "the model has none".into() } else { format!("choose from {}", listed(known)) };
    Diagnostic::error(format!("`{name}` is not {what}")).remedy(remedy)
}

fn first_error(diagnostics: Vec<Diagnostic>) -> Diagnostic {
    let error = diagnostics.into_iter().find(|diagnostic| diagnostic.severity == Severity::Error);
    error.unwrap_or_else(|| Diagnostic::error("the start was refused"))
}
