//! Integrates derived mechanisms through contacts and events.
//!
//! An inner crate of dalembert: its interface is unstable. Depend on `dalembert` instead.

pub mod analysis;
mod bushing_use;
mod constrained;
mod constraint;
mod contact;
mod dynamics;
mod equations;
mod equilibrium;
mod events;
mod hybrid;
mod impact;
mod linear;
mod linearization;
mod measure;
mod observer;
mod phrases;
mod plant;
mod proximity;
mod redistribution;
mod scales;
mod scaling;
mod sensitivity;
mod settable;
mod simulation;
mod sliding;
mod spring_jumps;
mod start;
mod state;
mod stepping;
mod subspaces;

pub use bushing_use::{BushingUse, CurveUse};
pub use constrained::ConstrainedDynamics;
pub use constraint::Mobility;
pub use dalembert_system as system;
pub use measure::Measure;
pub use observer::{EventKind, EventRecord, Observer, Sample, SampleKind};
pub use phrases::{listed, readable};
pub use settable::Settable;
pub use simulation::{Exchange, SavedState, Simulation, Statistics, Stop, Transition};
pub use start::Setup;
