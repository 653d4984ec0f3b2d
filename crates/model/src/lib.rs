//! Reads dalembert models and their data files.
//!
//! An inner crate of dalembert: its interface is unstable. Depend on `dalembert` instead.

mod source;
mod types;

pub use source::Span;
pub use types::*;
