//! The rows of the trajectory: when they fall, and taking one.

use std::ops::ControlFlow;

use dalembert_system::{Diagnostic, Kernel, Layout};

use super::Simulation;
use super::clock::{Period, slack};
use crate::dynamics::Dynamics;
use crate::observer::{Observer, Sample, SampleKind};
use crate::phrases::{UNDEFINED, number};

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
        Self::new(0.0, 0.0, 1.0)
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

impl Simulation {
    /// Sends the observer a row at the dynamics' present state, stamped with time `t`.
    pub(super) fn write_row(&mut self, t: f64, observer: &mut dyn Observer) -> Result<ControlFlow<()>, Diagnostic> {
        self.fill_columns();
        self.columns[Layout::TIME] = t;
        check_finite(&self.dynamics, &self.columns)?;
        self.audit.note_columns(&self.dynamics, &self.columns);
        if !self.dynamics.is_free() {
            self.audit.note_rows(&self.dynamics);
        }
        if !self.dynamics.description().contacts.is_empty() {
            self.dynamics.load_guards();
            self.audit.note_gaps(&self.dynamics);
        }
        Ok(self.send(SampleKind::Row, observer))
    }

    /// Sends a detail, if the observer wants them and there is one to give.
    pub(super) fn write_detail(&mut self, observer: &mut dyn Observer) -> ControlFlow<()> {
        if observer.wants_detail() {
            self.fill_columns();
            if self.columns.iter().all(|value| value.is_finite()) {
                return self.send(SampleKind::Detail, observer);
            }
        }
        ControlFlow::Continue(())
    }

    pub(super) fn fill_columns(&mut self) {
        self.come_to_stand();
        let Dynamics { system, inputs, constants, .. } = &self.dynamics;
        system.evaluate(Kernel::Outputs, inputs, constants, &mut self.columns);
    }

    fn send(&self, kind: SampleKind, observer: &mut dyn Observer) -> ControlFlow<()> {
        let Dynamics { inputs, constants, .. } = &self.dynamics;
        observer.sample(&Sample { kind, columns: &self.columns, inputs, constants })
    }
}

pub(super) fn check_finite(dynamics: &Dynamics, columns: &[f64]) -> Result<(), Diagnostic> {
    // Zero times a finite number is zero, and this sum needs no branch for each column.
    if columns.iter().map(|value| value * 0.0).sum::<f64>() == 0.0 {
        return Ok(());
    }
    let index = columns.iter().position(|value| !value.is_finite()).unwrap_or(0);
    let column = &dynamics.description().columns[index];
    Err(Diagnostic::error(format!("at t = {}, `{}` has no finite value", number(dynamics.time()), column.name))
        .at(&column.place)
        .remedy(UNDEFINED))
}
