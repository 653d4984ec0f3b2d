//! Runs a system to files and pictures. The installed binary and generated binaries both come through [`run`].

mod console;
pub mod csv;
#[cfg(feature = "flags")]
mod flags;
mod folder;
mod interrupt;
mod pictures;
mod progress;
mod runner;
mod summary;
mod tables;

pub use crate::analysis::Spread;
pub use crate::phrases::{aligned, readable};
pub use console::{Console, Failure};
#[cfg(feature = "flags")]
pub use flags::RunFlags;
pub use folder::{Folder, protect, write_atomically};
pub use interrupt::{catch_interrupts, interrupted};
pub use progress::Progress;
pub use runner::{RunRequest, main, read_state, run, run_aloud};
pub use summary::{Seconds, Status, Summary};
