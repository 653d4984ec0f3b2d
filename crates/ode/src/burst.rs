//! A few steps by Taylor's method under one tolerance, with nothing done between them.
//!
//! The work that a caller does around a step costs more than such a step itself. A burst leaves that work out, and is
//! so simple that many can run in vector lanes.

use crate::taylor::is_sound;

/// A step may be this many times as long as the last.
const GROWTH: f64 = 2.0;

/// The state of a burst, but for the solution.
#[derive(Clone, Copy, Debug)]
pub struct Burst {
    pub(crate) order: usize,
    pub(crate) time: f64,
    /// The last step, and the shortest and the longest that may follow.
    pub(crate) step: f64,
    pub(crate) steps: [f64; 2],
    /// A step that reaches this is left to the stepper.
    pub(crate) limit: f64,
    pub(crate) left: u64,
}

impl Burst {
    /// The order of its steps.
    #[inline]
    pub fn order(&self) -> usize {
        self.order
    }

    /// The time that it has reached.
    #[inline]
    pub fn time(&self) -> f64 {
        self.time
    }

    /// The latest that its next step may end.
    #[inline]
    pub fn end(&self) -> f64 {
        let (step, room) = (GROWTH * self.step, self.limit - self.time);
        let step = if step < self.steps[1] { step } else { self.steps[1] };
        if step < room { self.time + step } else { self.limit }
    }

    /// Takes in the first two outputs of that [step](crate::Problem::taylor_step). False if the step must be dropped,
    /// which ends the burst.
    #[inline]
    pub fn take(&mut self, [end, defect]: [f64; 2]) -> bool {
        let step = end - self.time;
        let is_taken = is_sound(self.order, [self.time, end], defect) && step >= self.steps[0] && end < self.limit;
        if is_taken {
            (self.time, self.step, self.left) = (end, step, self.left - 1);
        }
        is_taken
    }

    /// Whether it has taken all its steps.
    #[inline]
    pub fn is_spent(&self) -> bool {
        self.left == 0
    }
}
