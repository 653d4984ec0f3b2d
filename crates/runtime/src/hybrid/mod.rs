//! What happens at an instant: switches, the user's events, impacts, and the choice of the next mode.

mod automaton;
mod clock;
mod contacts;
mod crossing;
mod edges;
mod engagement;
mod journal;
mod jumps;
mod kinks;
mod log;
mod placing;
mod sliding;
mod user_events;
mod warnings;
mod zeno;
mod zeros;

pub(crate) use automaton::Automaton;
pub(crate) use clock::{Period, slack};
pub(crate) use contacts::{Impacts, joint_arrivals, release_far};
pub(crate) use crossing::cross;
pub(crate) use edges::Push;
pub(crate) use engagement::{engage_placed, engage_saved};
pub(crate) use journal::Journal;
pub(crate) use jumps::Jump;
pub(crate) use placing::{check_equations, variable};
pub(crate) use warnings::Topic;
pub(crate) use zeros::leave_zeros;
