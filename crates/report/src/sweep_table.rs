//! `sweep.csv`, written as the rows come, so that even a killed sweep keeps them.

use std::time::{Duration, Instant};

use dalembert_runtime::analysis::{Sweep, SweepRow};
use dalembert_system::Diagnostic;

use super::{Folder, Table, draft_name};

/// A row that comes this soon after the last write waits for the next. A write can take as long as a short run.
const PAUSE: Duration = Duration::from_millis(2);

/// The table of a sweep, as it grows.
pub struct SweepTable<'a> {
    table: Table,
    sweep: &'a Sweep,
    written: Option<Instant>,
}

impl<'a> SweepTable<'a> {
    /// The name of its file.
    pub const NAME: &'static str = "sweep.csv";

    /// The rows go to a draft only if there is an earlier table to spare.
    pub fn create(folder: &Folder, sweep: &'a Sweep) -> Result<Self, Diagnostic> {
        folder.check_free(Self::NAME)?;
        let name = if folder.file(Self::NAME).exists() { draft_name(Self::NAME) } else { Self::NAME.into() };
        Ok(Self { table: Table::create(folder, &name, sweep.headings())?, sweep, written: None })
    }

    /// A run that failed has empty cells, and its cause in the last.
    pub fn add(&mut self, row: &SweepRow) -> Result<(), Diagnostic> {
        let Self { table, sweep, written } = self;
        table.numbers(&row.values);
        match &row.results {
            Ok(results) => {
                table.text("ok");
                table.numbers(results);
                table.text(&row.fallbacks.to_string());
                table.text("");
            }
            Err(error) => {
                table.text("failed");
                (0..=sweep.results.len()).for_each(|_| table.text(""));
                table.text(&error.message.replace('\n', " "));
            }
        }
        table.end_row();
        if written.is_some_and(|written| written.elapsed() < PAUSE) {
            return Ok(());
        }
        *written = Some(Instant::now());
        table.flush()
    }

    /// Writes out all that is waiting.
    pub fn flush(&mut self) -> Result<(), Diagnostic> {
        self.table.flush()
    }

    /// Gives the file its proper name.
    pub fn publish(self) -> Result<(), Diagnostic> {
        self.table.publish(Self::NAME)
    }
}
