//! Simulates mechanisms from their Lagrangian, with exactly located impacts and events.
//!
//! A [`Model`] is constant, and threads may share it. [`Model::start`] gives a [`Simulation`], which you advance,
//! read and steer by the names in the model file.
//!
//! ```
//! use dalembert::{Model, Options};
//!
//! let text = "
//! parameters: {m: 1, push: 0}
//! coordinates: {x: 0}
//! kinetic_energy: m * der(x)^2 / 2
//! loads:
//!   motor: {coordinate: x, force: push}
//! ";
//! let model = Model::parse("slider", text)?;
//! let mut simulation = model.start(&Options::new().set("m", 2.0))?;
//! for tick in 1..=1000 {
//!     let push = 50.0 * (1.0 - simulation.get("x")?) - 20.0 * simulation.get("der(x)")?;
//!     simulation.set("push", push)?;
//!     simulation.advance_to(0.01 * f64::from(tick))?;
//! }
//! assert!((simulation.get("x")? - 1.0).abs() < 1e-6);
//! # Ok::<(), dalembert::Error>(())
//! ```
//!
//! | feature | adds |
//! |---|---|
//! | none | [`Model::from_generated`], for the Rust that `dalembert derive --to rust` writes |
//! | `yaml` | [`Model::load`] and [`Model::parse`], which derive and compile when the program runs; and [`Model::equations`] |
//! | `report` | [`Model::run`], which writes the result files and pictures |
//! | `cli` (default) | both of those, and the `dalembert` binary |

mod batch;
#[cfg(feature = "yaml")]
mod equations;
mod error;
mod fit;
mod linear;
mod model;
mod options;
#[cfg(feature = "report")]
mod report;
mod rest;
mod simulation;
mod sweep;

pub use batch::Batch;
#[cfg(feature = "yaml")]
pub use equations::{Form, Language};
pub use error::{Error, ErrorKind, Message};
pub use fit::{Fit, Measurements};
pub use linear::{Linearization, Mode, Share};
pub use model::Model;
pub use options::{Method, Options};
#[cfg(feature = "report")]
pub use report::Output;
pub use rest::Equilibrium;
pub use simulation::{Audit, Event, Measure, Mobility, Simulation, Stop};
pub use sweep::{Run, Sweep};
