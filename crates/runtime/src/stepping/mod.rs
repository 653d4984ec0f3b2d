//! `method: stepping`: fixed steps in impulses, with Newton's law, which locate no impact and need no mode.
//! `docs/stepping.md` explains the method.

mod chunks;
mod colliders;
mod crossings;
mod derived;
mod doubts;
mod forces;
mod gap_events;
mod gates;
mod locator;
mod neighbourhood;
mod points;
mod rest;
mod scheme;
mod sites;
mod solver;
mod step_size;
mod stepper;
mod switches;

use dalembert_system::{Description, Diagnostic, Method};

pub(crate) use gap_events::events_on_gaps;
pub(crate) use stepper::Stepper;

/// The remedy for what this method cannot do.
const USE_EXACT: &str = "use `method: auto`";

/// Refuses `what`, which needs the derivatives of the motion, if the method is this one.
pub(crate) fn check_differentiable(method: Method, what: &str) -> Result<(), Diagnostic> {
    let error =
        || Diagnostic::error(format!("{what} needs derivatives, and `method: stepping` has none")).remedy(USE_EXACT);
    if method == Method::Stepping { Err(error()) } else { Ok(()) }
}

/// Refuses a model that this method cannot run.
pub(crate) fn check(description: &Description) -> Result<(), Vec<Diagnostic>> {
    let afters = description.events.iter().filter(|event| event.after.is_some()).map(|event| {
        let message = format!(
            "the event `{}` comes `after` a contact event, but `method: stepping` logs no contact events",
            event.name
        );
        Diagnostic::error(message)
            .at(&event.place)
            .remedy(format!("give it a `when` that uses the contact's force; or {USE_EXACT}"))
    });
    let lagrangian = (!description.quadratic).then(|| {
        Diagnostic::error("`method: stepping` needs a Lagrangian that is quadratic in the rates").remedy(USE_EXACT)
    });
    let errors = Vec::from_iter(afters.chain(lagrangian));
    if errors.is_empty() { Ok(()) } else { Err(errors) }
}
