//! The files of a sweep. A table has its proper name only once it is complete.
//!
//! An unfinished table, and a shard's, has a record beside it, which says what sweep the rows belong to.

mod join;
mod lines;
mod record;
mod table;

pub use join::{Join, join};
pub use record::Identity;
pub use table::SweepTable;
