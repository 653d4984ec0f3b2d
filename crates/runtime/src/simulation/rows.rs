//! The rows of the trajectory: when they fall, and their check.

use dalembert_system::Diagnostic;

use crate::hybrid::{Period, slack};
use crate::phrases::{UNDEFINED, number};
use crate::state::State;

/// The multiples of the sample time that lie strictly between the start and the end.
pub(super) struct RowClock {
    index: f64,
    sample: Period,
    last: f64,
    /// The time of the latest row written.
    pub(super) written: Option<f64>,
}

impl RowClock {
    pub(super) fn new(start: f64, end: f64, sample: f64) -> Self {
        let index = (start / sample + 1e-9).floor() + 1.0;
        Self { index, sample: Period::new(sample), last: end - 1e-9 * sample - slack(end), written: None }
    }

    /// A clock with no rows.
    pub(super) fn silent() -> Self {
        Self { index: 1.0, sample: Period::WHOLE, last: 0.0, written: None }
    }

    /// Infinite once there are no more.
    pub(super) fn next(&self) -> f64 {
        let t = self.sample.times(self.index);
        if t < self.last { t } else { f64::INFINITY }
    }

    pub(super) fn tick(&mut self) {
        self.written = Some(self.next());
        self.index += 1.0;
    }
}

pub(super) fn check_finite(state: &State, columns: &[f64]) -> Result<(), Diagnostic> {
    // This needs no branch for each column.
    if columns.iter().fold(true, |are_finite, value| are_finite & (value * 0.0 == 0.0)) {
        return Ok(());
    }
    let index = columns.iter().position(|value| !value.is_finite()).unwrap_or(0);
    let column = &state.description().columns[index];
    Err(Diagnostic::error(format!("at t = {}, `{}` has no finite value", number(state.time()), column.name))
        .at(&column.place)
        .remedy(UNDEFINED))
}
