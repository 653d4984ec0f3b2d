//! From a model and a setup to a start that meets every constraint and target.

mod assembly;
mod nearest;
mod parameters;
mod rates;
mod settings;

pub(crate) use assembly::{assemble, place_as_written};
pub(crate) use nearest::nearest_solution;
pub(crate) use parameters::{Parameters, check, check_input, check_parameter};
pub(crate) use settings::Settings;
pub use settings::Setup;
