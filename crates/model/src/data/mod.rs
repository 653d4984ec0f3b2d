//! The data files that a model names: CSV, meshes, and TeimOrbit bushing files.

mod csv;
pub(crate) mod hull;
pub(crate) mod mesh;
mod number;
mod teimorbit;

pub use self::{csv::Csv, teimorbit::parse_bushing};
