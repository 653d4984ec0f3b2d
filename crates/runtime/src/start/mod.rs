//! From a model and a setup to a start that meets every constraint and target.

mod assembly;
mod at_rest;
mod continuation;
mod nearest;
mod parameters;
mod rates;
mod saddle;
mod settings;
mod targets;
mod trial;

pub(crate) use assembly::assemble;
pub(crate) use at_rest::meet_targets_at_rest;
pub(crate) use parameters::{Parameters, check, check_input, check_parameter};
pub use settings::Setup;
pub(crate) use settings::{MOST_EVENTS, MOST_STEPS, Settings};
pub(crate) use targets::Targets;
pub(crate) use trial::{place_as_written, written};
