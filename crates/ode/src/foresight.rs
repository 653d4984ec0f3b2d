//! Lets a caller do the evaluations of a step ahead of it, as it can for many steppers at once in vector lanes.

use crate::Interval;
use crate::explicit::Explicit;

/// How an explicit step is taken.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Formula {
    Fifth,
    Eighth,
    /// With its order.
    Taylor(usize),
}

/// An attempt at a step.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Trial {
    pub(crate) formula: Formula,
    pub(crate) end: f64,
}

/// The attempt by an explicit pair that a stepper is about to make. Once all its stages have their slopes, in order,
/// the stepper uses them if it does make that attempt. Its steps are the same to the last bit with or without them.
pub struct Foresight<'a> {
    pub(crate) trial: Trial,
    /// The last step, and where the next starts.
    pub(crate) interval: &'a Interval,
    pub(crate) state: &'a [f64],
    pub(crate) is_slope_known: bool,
    pub(crate) explicit: &'a mut Explicit,
    pub(crate) done: &'a mut Option<Trial>,
}

impl Foresight<'_> {
    /// How many stages it has, with the start and the end.
    #[inline]
    pub fn stages(&self) -> usize {
        if self.trial.formula == Formula::Fifth { 7 } else { 13 }
    }

    /// The time and the state of a stage; none if its slope is known.
    #[inline]
    pub fn point(&mut self, stage: usize) -> Option<(f64, &[f64])> {
        let span = (self.interval.t1, self.trial.end);
        if stage > 0 {
            return Some(self.explicit.point(self.trial.formula == Formula::Fifth, stage, span));
        }
        self.explicit.begin(self.state, &self.interval.f1);
        (!self.is_slope_known).then_some((span.0, self.state))
    }

    /// Where the derivative at that point is to be written.
    #[inline]
    pub fn slope(&mut self, stage: usize) -> &mut [f64] {
        *self.done = (stage + 1 == self.stages()).then_some(self.trial);
        self.explicit.slope(stage)
    }
}
