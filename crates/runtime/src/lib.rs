//! Integrates derived mechanisms through contacts and events.
//!
//! An inner crate of dalembert: its interface is unstable. Depend on `dalembert` instead.

pub mod analysis;
mod contact;
mod dynamics;
mod guards;
mod linear;
mod measure;
mod observer;
mod phrases;
mod settable;
mod simulation;
mod sparsity;
mod start;

pub use dalembert_system as system;
pub use measure::Measure;
pub use observer::{EventKind, EventRecord, Observer, Sample, SampleKind};
pub use phrases::readable;
pub use settable::Settable;
pub use simulation::{SavedState, Simulation, Statistics, Stop};
pub use start::Setup;
