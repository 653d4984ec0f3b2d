//! What a sweep's rows come to.

use dalembert_runtime::analysis::{self, SweepRow};
use dalembert_runtime::readable;
use dalembert_runtime::system::Diagnostic;

/// Of the runs' warnings, this many different ones are shown.
const MOST_WARNINGS: usize = 5;

#[derive(Default)]
pub(super) struct Tally {
    pub(super) rows: usize,
    pub(super) failed: usize,
    pub(super) first_failure: Option<Diagnostic>,
    pub(super) warnings: Vec<Diagnostic>,
}

impl Tally {
    pub(super) fn add(&mut self, sweep: &analysis::Sweep, row: &SweepRow) {
        let located = |diagnostic: &Diagnostic| {
            let values = sweep.axes().iter().zip(&row.values);
            let values: Vec<_> =
                values.map(|(axis, value)| format!("{} = {}", axis.name, readable(*value, 15))).collect();
            let cause = Diagnostic::warning(format!("with {}: {}", values.join(", "), diagnostic.message));
            Diagnostic { place: diagnostic.place.clone(), remedy: diagnostic.remedy.clone(), ..cause }
        };
        self.rows += 1;
        if let Err(error) = &row.results {
            self.failed += 1;
            self.first_failure.get_or_insert_with(|| located(error));
        }
        for warning in &row.warnings {
            let alike = |other: &Diagnostic| other.place == warning.place && other.remedy == warning.remedy;
            if self.warnings.len() < MOST_WARNINGS && !self.warnings.iter().any(alike) {
                self.warnings.push(located(warning));
            }
        }
    }

    /// The runs' warnings, then the first failure.
    #[cfg(feature = "report")]
    pub(super) fn into_warnings(self) -> Vec<Diagnostic> {
        let counted = |first: Diagnostic| Diagnostic {
            message: format!("{} of {} runs failed; the first, {}", self.failed, self.rows, first.message),
            ..first
        };
        self.warnings.into_iter().chain(self.first_failure.map(counted)).collect()
    }
}
