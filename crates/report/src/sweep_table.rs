//! `sweep.csv`, written a row at a time so that even a killed sweep keeps its rows.

use dalembert_runtime::analysis::{Sweep, SweepRow};
use dalembert_system::Diagnostic;

use super::{Folder, Table, draft_name};

/// The table of a sweep, as it grows.
pub struct SweepTable<'a> {
    table: Table,
    sweep: &'a Sweep,
}

impl<'a> SweepTable<'a> {
    /// The name of its file.
    pub const NAME: &'static str = "sweep.csv";

    /// The rows go to a draft only if there is an earlier table to spare.
    pub fn create(folder: &Folder, sweep: &'a Sweep) -> Result<Self, Diagnostic> {
        folder.check_free(Self::NAME)?;
        let name = if folder.file(Self::NAME).exists() { draft_name(Self::NAME) } else { Self::NAME.into() };
        Ok(Self { table: Table::create(folder, &name, sweep.headings())?, sweep })
    }

    /// A run that failed has empty cells, and its cause in the last.
    pub fn add(&mut self, row: &SweepRow) -> Result<(), Diagnostic> {
        let Self { table, sweep } = self;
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
        table.flush()
    }

    /// Writes out the headings, which are all that a table with no rows has.
    pub fn flush(&mut self) -> Result<(), Diagnostic> {
        self.table.flush()
    }

    /// Gives the file its proper name.
    pub fn publish(self) -> Result<(), Diagnostic> {
        self.table.publish(Self::NAME)
    }
}
