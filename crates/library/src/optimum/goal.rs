//! What an optimisation is asked to do.

/// The knots of a control, unless more or fewer are asked for.
const KNOTS: usize = 41;

/// What to make least or greatest, what may change, and what must hold.
///
/// An expression may use parameters and measures: a column for its last value, or `max(c)`, `min(c)`, `rms(c)` or
/// `integral(c)` of a column.
#[derive(Clone, Debug)]
#[must_use]
pub struct Goal {
    pub(super) objective: String,
    /// 1 to minimise, −1 to maximise.
    pub(super) sense: f64,
    pub(super) free: Vec<String>,
    pub(super) controls: Vec<String>,
    pub(super) knots: usize,
    pub(super) requirements: Vec<String>,
}

impl Goal {
    /// Makes an expression least.
    pub fn minimize(expression: &str) -> Self {
        let (free, controls, requirements) = Default::default();
        Self { objective: expression.trim().into(), sense: 1.0, free, controls, knots: KNOTS, requirements }
    }

    /// Makes an expression greatest.
    pub fn maximize(expression: &str) -> Self {
        Self { sense: -1.0, ..Self::minimize(expression) }
    }

    /// Lets a parameter or a start change: `NAME`, or `NAME=LOW:HIGH`. A bound that is left out is none.
    pub fn free(mut self, text: &str) -> Self {
        self.free.push(text.into());
        self
    }

    /// Makes a parameter a function of time, linear between even knots: `NAME`, or `NAME=LOW:HIGH`.
    pub fn control(mut self, text: &str) -> Self {
        self.controls.push(text.into());
        self
    }

    /// How many knots each control has; by default 41.
    pub fn knots(self, knots: usize) -> Self {
        Self { knots, ..self }
    }

    /// Adds a constraint: two expressions, with `<=`, `>=` or `=` between them.
    pub fn such_that(mut self, text: &str) -> Self {
        self.requirements.push(text.trim().into());
        self
    }
}
