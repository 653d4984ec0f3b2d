//! Units of measurement, and the dimensions of expressions.

mod dimension;
mod inference;
mod unit;

pub use self::{dimension::Dimension, unit::si_unit};
pub(crate) use self::{
    inference::Inference,
    unit::{Unit, Word, unknown_unit},
};
