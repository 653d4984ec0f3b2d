//! `sweep.csv`, written a row at a time so that even a killed sweep keeps its rows.

use dalembert_report::{Folder, Table, draft_name};
use dalembert_runtime::analysis::{Sweep, SweepRow};
use dalembert_runtime::system::Diagnostic;

pub(super) const NAME: &str = "sweep.csv";
const STATUS: &str = "status";

/// The rows go to a draft only if there is an earlier table to spare.
pub(super) fn create(folder: &Folder, sweep: &Sweep) -> Result<Table, Diagnostic> {
    folder.check_free(NAME)?;
    let name = if folder.file(NAME).exists() { draft_name(NAME) } else { NAME.into() };
    // No two columns may share a heading.
    let varied = sweep.axes().iter().map(|axis| match &axis.name {
        name if name == STATUS || sweep.results.contains(name) => format!("initial({name})"),
        name => name.clone(),
    });
    let results = sweep.results.iter().map(|name| if name == STATUS { format!("final({name})") } else { name.clone() });
    // Programs find the results by counting from the left, and the cause of a failure in the last cell.
    let last = [sweep.fallbacks_heading(), "run.error"].map(String::from);
    Table::create(folder, &name, varied.chain([STATUS.into()]).chain(results).chain(last))
}

/// A run that failed has empty cells, and its cause in the last.
pub(super) fn add(table: &mut Table, sweep: &Sweep, row: &SweepRow) -> Result<(), Diagnostic> {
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
