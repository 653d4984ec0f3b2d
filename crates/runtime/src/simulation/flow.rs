//! Whether a run goes on.

use std::ops::ControlFlow;

use dalembert_system::Diagnostic;

/// Why a run returned without failing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stop {
    /// It reached the time asked for.
    Reached,
    /// This one of the model's events, which has `stop: true`, fired.
    Event(usize),
    /// The observer broke off.
    Interrupted,
}

/// Whether to go on, or why not.
pub(super) type Flow = Result<ControlFlow<Stop>, Diagnostic>;

pub(super) const GO_ON: Flow = Ok(ControlFlow::Continue(()));

/// Returns from the enclosing function unless the flow is to go on.
macro_rules! go_on {
    ($flow:expr) => {
        if let ControlFlow::Break(stop) = $flow? {
            return Ok(ControlFlow::Break(stop));
        }
    };
}
pub(super) use go_on;

pub(super) fn unless_interrupted(flow: ControlFlow<()>) -> Flow {
    Ok(flow.map_break(|()| Stop::Interrupted))
}
