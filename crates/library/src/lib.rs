//! All that the crate `dalembert` offers to programs. Depend on that, which only adds the binary.
//!
//! The command line is built on this crate alone, so it can do nothing that a user's program cannot.

mod batch;
mod branches;
mod check;
#[cfg(feature = "yaml")]
mod equations;
mod error;
mod evaluation;
#[cfg(feature = "report")]
mod figures;
mod fit;
#[cfg(feature = "fmu")]
mod fmu;
#[cfg(feature = "gallery")]
mod gallery;
mod gradient;
#[cfg(feature = "yaml")]
mod import;
mod linear;
#[cfg(feature = "live")]
mod live;
mod lyapunov;
mod measures;
mod model;
mod monitor;
#[cfg(feature = "yaml")]
mod operations;
mod optimum;
mod options;
mod orbit;
#[cfg(feature = "report")]
mod output;
mod plan;
mod rest;
mod run;
mod saved;
mod simulation;
#[cfg(feature = "yaml")]
mod source;
mod study;
mod sweep;
mod text;

pub use batch::{Batch, Quantity};
pub use branches::{Bifurcation, BranchPoint, Branches};
pub use check::Check;
pub use error::{Error, ErrorKind, Message};
pub use evaluation::Evaluation;
pub use fit::{Fit, Measurements};
#[cfg(feature = "fmu")]
pub use fmu::{Exported, Fmi, Fmu};
#[cfg(feature = "gallery")]
pub use gallery::Example;
pub use gradient::Gradient;
pub use linear::{FrequencyResponse, Linearization, Mode, Share};
#[cfg(feature = "live")]
pub use live::Viewer;
pub use lyapunov::Lyapunov;
pub use model::Model;
pub use monitor::Monitor;
pub use optimum::{Goal, Optimum, Requirement};
pub use options::{Method, Options};
pub use orbit::{Orbit, Periodic};
pub use rest::Equilibrium;
pub use run::{Results, Seconds, Summary};
pub use saved::SavedState;
pub use simulation::{Audit, Event, Measure, Mobility, Simulation, Stop};
pub use sweep::{Cases, Run, Sweep, SweepTable};
#[cfg(feature = "yaml")]
pub use {
    equations::{Form, Language},
    import::{Imported, Urdf},
    operations::{Operation, Operations},
    source::{Source, schema},
};
#[cfg(feature = "report")]
pub use {
    figures::Figures,
    output::Output,
    sweep::{Joined, SweepSummary, join_shards},
};
