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
//! | `yaml` | [`Model::load`] and [`Source`], which derive and compile when the program runs; [`Model::equations`]; and [`Urdf`] |
//! | `report` | [`Model::run`] and all else that writes result files, pictures and [pages](Model::page) |
//! | `gallery` | both of those, and the [`Example`] models |
//! | `live` | `yaml` and `report`, and the [`Viewer`] that serves the live page |
//! | `fmu` | `yaml` and `report`, and [`Model::export`], with the shared library that units carry |
//! | `cli` (default) | all of those, and the `dalembert` binary |

// The binary of this package needs the command line, and that needs the library, so the library is a crate of its own.
pub use dalembert_library::*;
