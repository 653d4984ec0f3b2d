//! Reads dalembert models and their data files.
//!
//! An inner crate of dalembert: its interface is unstable. Depend on `dalembert` instead.

mod csv;
mod dependence;
mod evaluate;
mod files;
mod fingerprint;
mod grammar;
mod limits;
mod number;
mod read;
mod report;
mod schema;
mod settings;
mod source;
mod syntax;
mod teimorbit;
mod text;
mod types;
mod urdf;
mod yaml;

pub use self::{
    csv::Csv,
    files::{load, parse, parse_with},
    schema::schema,
    settings::{Settings, Target},
    source::Span,
    teimorbit::parse as parse_bushing,
    types::*,
    urdf::{Imported, UrdfOptions, import_urdf, parse_urdf},
};
