//! The data files that a model names: CSV, and TeimOrbit bushing files.

mod csv;
mod number;
mod teimorbit;

pub use self::{csv::Csv, teimorbit::parse_bushing};
