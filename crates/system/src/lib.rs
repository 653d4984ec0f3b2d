//! The versioned interface between derived equations and the dalembert runtime.
//!
//! A [`System`] is a plain-data [`Description`] and a set of [`Kernels`]: pure functions from one flat vector of
//! inputs (see [`Layout`]) and one of constants to a flat vector of outputs. Generated Rust and the JIT both supply
//! the kernels; the runtime knows nothing else of a model.
//!
//! Only generated code should name this crate, and only what it names is kept stable, under [`VERSION`].

mod description;
mod drawing;
mod dynamics;
mod kernel;
mod layout;
mod primitives;
mod real;
mod table;

pub use dalembert_diagnostic::{Diagnostic, Place, Severity};
pub use description::*;
pub use drawing::*;
pub use dynamics::Dynamics;
pub use kernel::{Kernel, Kernels, System};
pub use layout::Layout;
pub use primitives::*;
pub use real::*;
pub use table::{Beyond, Interpolation, Table};

/// The version of this interface. Generated code states the one that it was written for.
pub const VERSION: u32 = 1;
