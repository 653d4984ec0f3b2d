//! The shared library inside every unit. It reads its model from the unit's resources, and compiles it in memory.
//!
//! `fmi2` and `fmi3` are the standard's C functions, and only translate. `instance` holds its state machine, and
//! `progress` all that an importer can save and go back to.

mod contents;
mod failure;
#[expect(unsafe_code, reason = "it is called from C")]
mod ffi;
#[expect(unsafe_code, reason = "these are the standard's C functions")]
mod fmi2;
#[expect(unsafe_code, reason = "these are the standard's C functions")]
mod fmi3;
mod instance;
mod phase;
mod progress;
mod snapshot;
