//! Units of measurement, and the dimensions of expressions.

mod dimension;

pub use self::dimension::Dimension;
