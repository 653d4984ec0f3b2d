//! Rigid contact: the contact problem, and which contacts carry force and stick.

mod acceleration;
mod brief_slips;
mod central_path;
mod island;
mod lorentz;
mod newton;
mod problem;
mod selection;
mod solver;
mod space;
mod stepping;

pub(crate) use acceleration::Loading;
pub(crate) use brief_slips::stop_brief_slips;
pub(crate) use island::{Condition, ContactIsland, Normal, Site, Tangential};
pub(crate) use problem::{Cone, ContactProblem, Effort};
pub(crate) use selection::{LastBounce, Selection, select_mode, slip_direction, touching};
pub(crate) use solver::solve;
pub(crate) use space::{ContactSpace, Halt, Unopposed};
pub(crate) use stepping::time_step;

use dalembert_system::{Description, Diagnostic};

/// The error for a contact that no finite impulse or force keeps from being crushed.
pub(crate) fn jam(description: &Description, contact: usize) -> Diagnostic {
    let contact = &description.contacts[contact];
    let verb = if contact.cable { "stretched" } else { "crushed" };
    Diagnostic::error(format!("the mechanism jams: no finite force keeps `{}` from being {verb}", contact.name))
        .at(&contact.place)
        .remedy(
            "a prescribed motion pushes against it; limit that motion, or drive the mechanism with a \
             force or through a spring",
        )
}
