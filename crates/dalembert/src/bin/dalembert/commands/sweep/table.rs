//! `sweep.csv`, written a row at a time so that even a killed sweep keeps its rows.

use std::fs::{self, File, TryLockError};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use dalembert_runtime::analysis::{Sweep, SweepRow};
use dalembert_runtime::report::{Folder, csv};
use dalembert_runtime::system::Diagnostic;

pub(super) const NAME: &str = "sweep.csv";
/// Where the rows go until the end, if there is an earlier table to spare.
const DRAFT: &str = "sweep.partial.csv";
const STATUS: &str = "status";

pub(super) struct Table {
    file: File,
    path: PathBuf,
    results: usize,
    line: Vec<u8>,
    /// The length of the whole rows.
    length: u64,
}

impl Table {
    pub(super) fn create(folder: &Folder, sweep: &Sweep) -> Result<Self, Diagnostic> {
        // Some file systems have no locks; there, two sweeps in one folder go unnoticed.
        let is_taken = |file: &File| matches!(file.try_lock(), Err(TryLockError::WouldBlock));
        if File::open(folder.file(NAME)).is_ok_and(|earlier| is_taken(&earlier)) {
            return Err(taken(&folder.file(NAME)));
        }
        let path = folder.file(if folder.file(NAME).exists() { DRAFT } else { NAME });
        let file = File::options()
            .write(true)
            .create(true)
            .truncate(false)
            .open(&path)
            .map_err(|error| cannot_write(&path, &error))?;
        if is_taken(&file) {
            return Err(taken(&path));
        }
        file.set_len(0).map_err(|error| cannot_write(&path, &error))?;
        let mut table = Self { file, path, results: sweep.results.len(), line: Vec::new(), length: 0 };
        // No two columns may share a heading.
        let varied = sweep.axes().iter().map(|axis| match &axis.name {
            name if name == STATUS || sweep.results.contains(name) => format!("initial({name})"),
            name => name.clone(),
        });
        let results =
            sweep.results.iter().map(|name| if name == STATUS { format!("final({name})") } else { name.clone() });
        for heading in varied.chain([STATUS.into()]).chain(results) {
            csv::text(&mut table.line, &heading);
            table.line.push(b',');
        }
        table.end_line("run.error")?;
        Ok(table)
    }

    /// A run that failed has empty cells, and its cause in the last.
    pub(super) fn add(&mut self, row: &SweepRow) -> Result<(), Diagnostic> {
        self.numbers(&row.values);
        match &row.results {
            Ok(results) => {
                self.line.extend(b"ok,");
                self.numbers(results);
                self.end_line("")
            }
            Err(error) => {
                self.line.extend(b"failed,");
                self.line.resize(self.line.len() + self.results, b',');
                self.end_line(&error.message.replace('\n', " "))
            }
        }
    }

    pub(super) fn publish(self) -> Result<(), Diagnostic> {
        drop(self.file);
        let destination = self.path.with_file_name(NAME);
        fs::rename(&self.path, &destination).map_err(|error| cannot_write(&destination, &error))
    }

    fn numbers(&mut self, values: &[f64]) {
        for &value in values {
            csv::number(&mut self.line, value);
            self.line.push(b',');
        }
    }

    fn end_line(&mut self, last_cell: &str) -> Result<(), Diagnostic> {
        csv::text(&mut self.line, last_cell);
        self.line.push(b'\n');
        if let Err(error) = self.file.write_all(&self.line) {
            // Half a row would read as wrong numbers. If it cannot be cut off, the first error is still the one to tell.
            let _ = self.file.set_len(self.length);
            return Err(cannot_write(&self.path, &error));
        }
        self.length += self.line.len() as u64;
        self.line.clear();
        Ok(())
    }
}

fn cannot_write(path: &Path, error: &io::Error) -> Diagnostic {
    Diagnostic::error(format!("cannot write `{}`: {error}; the rows written are kept", path.display()))
        .remedy("make room, or name another folder with --out")
}

fn taken(path: &Path) -> Diagnostic {
    Diagnostic::error(format!("another sweep is writing `{}`", path.display()))
        .remedy("give each sweep, and each shard, its own folder with --out")
}
