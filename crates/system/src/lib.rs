//! The versioned interface between derived equations and the dalembert runtime.
//!
//! Only [`v1`] is public. It is all that generated Rust names, and every later release keeps it. The rest serves the
//! other crates of dalembert, and is unstable.

// A `System` is a plain-data `Description` and a set of `Kernels`: pure functions from one flat vector of inputs (see
// `Layout`) and one of constants to a flat vector of outputs. Generated Rust and the JIT both supply the kernels; the
// runtime knows nothing else of a model.
//
// Generated code holds its description as JSON, plain or `packed`, so these types may grow but the JSON of old code must still be read:
// give each new field a `#[serde(default)]` that means what old code did, rename and remove nothing, and change no
// kernel's inputs or outputs. What cannot be done so needs a module `v2`, and a conversion from `v1`.

mod accelerators;
mod check;
mod collision;
mod compiled;
mod dependence;
mod description;
mod drawing;
mod dynamics;
mod kernel;
mod layout;
mod packed;
mod primitives;
mod real;
mod support;
mod table;
pub mod v1;

#[doc(hidden)]
pub use {
    accelerators::*,
    check::*,
    collision::*,
    dalembert_diagnostic::{Diagnostic, Place, Severity},
    dependence::*,
    description::*,
    drawing::*,
    dynamics::{Dynamics, Quantity},
    kernel::*,
    layout::Layout,
    primitives::*,
    real::*,
    support::*,
    table::*,
};

/// The version of the interface for which code is generated now.
#[doc(hidden)]
pub const VERSION: u32 = 1;
