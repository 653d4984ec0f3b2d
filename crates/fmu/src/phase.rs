//! The states of the standard's state machine.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Kind {
    CoSimulation,
    ModelExchange,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Phase {
    Instantiated,
    Initialization,
    /// Between the steps of a co-simulation.
    Step,
    /// An event with `stop: true` has ended a co-simulation's step.
    Stopped,
    Event,
    ContinuousTime,
    Terminated,
    /// A call has returned an error.
    Failed,
}

impl Phase {
    /// As in "it is not allowed …".
    pub(crate) fn when(self) -> &'static str {
        match self {
            Self::Instantiated => "before initialization",
            Self::Initialization => "in initialization mode",
            Self::Step => "between the steps of a co-simulation",
            Self::Stopped => "after the model has ended the simulation",
            Self::Event => "in event mode",
            Self::ContinuousTime => "in continuous-time mode",
            Self::Terminated => "after termination",
            Self::Failed => "after an error; reset the instance, or set a state that was taken earlier",
        }
    }
}
