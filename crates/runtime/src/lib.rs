//! Integrates derived mechanisms through contacts and events.
//!
//! An inner crate of dalembert: its interface is unstable. Depend on `dalembert` instead.

pub mod analysis;
mod contact;
mod dynamics;
mod guards;
mod linear;
mod observer;
mod phrases;
#[cfg(feature = "report")]
pub mod report;
mod settable;
mod simulation;
mod start;

pub use dalembert_system as system;
pub use observer::{EventKind, EventRecord, Observer, Sample, SampleKind};
pub use settable::Settable;
pub use simulation::{SavedState, Simulation, Statistics, Stop};
pub use start::Setup;
