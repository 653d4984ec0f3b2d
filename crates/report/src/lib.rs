//! Runs a system to files and pictures. The installed binary and generated binaries both come through [`run`].
//!
//! An inner crate of dalembert: its interface is unstable. Depend on `dalembert` instead.

mod console;
mod csv;
mod files;
#[cfg(feature = "flags")]
mod flags;
mod folder;
mod interrupt;
mod pictures;
mod progress;
mod request;
mod runner;
mod scribe;
mod spread;
mod summary;
mod table;
mod tables;

pub use console::{Console, Failure};
pub use dalembert_runtime::readable;
pub use files::{check_ending, protect, write_atomically};
#[cfg(feature = "flags")]
pub use flags::RunFlags;
pub use folder::Folder;
pub use interrupt::{catch_interrupts, interrupted};
pub use progress::Progress;
pub use request::{RunRequest, read_state};
pub use runner::{main, run, run_aloud};
use spread::Spread;
pub use summary::{Seconds, Status, Summary};
pub use table::{Table, draft_name};
