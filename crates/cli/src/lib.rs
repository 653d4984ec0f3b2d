//! The command line: flags in, the library's answers out. The binary, the Python package and `cargo xtask` share it.
//!
//! An inner crate of dalembert: its interface is unstable. Depend on `dalembert` instead.

#[cfg(feature = "commands")]
mod commands;
mod console;
mod flags;
mod interrupt;
mod job;
mod progress;

#[cfg(feature = "commands")]
pub use commands::main;
pub use console::Console;
pub use flags::RunFlags;
pub use job::{Job, run_generated};
