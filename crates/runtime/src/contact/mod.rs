//! Rigid contact: which contacts carry force and stick, and what an impact does.

mod choose;
mod coulomb;
mod impact;
mod space;
mod stepping;
mod verdict;

pub(crate) use choose::{Thresholds, choose_mode, stopped_slips, touching};
pub(crate) use impact::{Blow, collide, match_momentum};
pub(crate) use stepping::time_step;
pub(crate) use verdict::{mode_is_broken, redistribute};
