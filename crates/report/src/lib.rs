//! Writes the tables and draws the pictures of runs, sweeps and fits, and makes the page and the glTF file of a run.
//!
//! An inner crate of dalembert: its interface is unstable. Depend on `dalembert` instead.

mod csv;
mod files;
mod folder;
mod gltf;
mod mechanism;
mod motion;
mod page;
mod pictures;
mod replacement;
mod scribe;
mod solids;
mod sweep;
mod table;
mod tables;

pub use csv::table_of;
pub use dalembert_pictures::Picture;
use dalembert_runtime::readable;
pub use files::{Unwritten, back_up, check_ending, check_writable, protect, write_atomically};
pub use folder::{Folder, file_stem};
pub use motion::Motion;
pub use page::{live_page, report, run_data};
pub use pictures::{Charts, Dots, SweepPictures, bode_picture, fit_picture, questions};
pub use scribe::{Ending, SUMMARY, Scribe, Wanted};
pub use sweep::{Identity, Join, SweepTable, join};
use table::{Table, draft_name};
