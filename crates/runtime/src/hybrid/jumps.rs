//! The jumps that a transition makes in the state, kept for whoever differentiates it.

use crate::events::Cause;
use crate::impact::Impact;
use crate::plant::Plant;
use crate::state::State;

/// One jump, with all that was read to make it.
#[derive(Clone)]
pub(crate) enum Jump {
    /// These of the user's events fired together.
    Reset { before: Box<Plant>, events: Vec<usize> },
    /// What [`resolve`](crate::impact::resolve) made of the contacts that were `touching` and `arriving`.
    Impact { before: Box<State>, touching: Vec<usize>, arriving: Vec<usize>, impact: Impact },
    /// These switches and lookups made a corner in the Lagrangian or in a constraint.
    Corner { before: Box<Plant>, causes: Vec<Cause> },
    /// Friction left the motion no finite force, at this contact or at several.
    Jam(Option<usize>),
}
