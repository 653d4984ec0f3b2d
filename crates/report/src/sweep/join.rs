//! Puts the shards of a sweep together, but only if all are there and whole.

use std::collections::BTreeMap;
use std::fs;
use std::io;
use std::path::{Path, PathBuf};

use dalembert_system::Diagnostic;

use super::SweepTable;
use super::lines::{checksum, each_line, open};
use super::record::Record;
use crate::table::BUFFER;
use crate::{Folder, Table};

const DRAFT: &str = "joined.partial.csv";

/// The finished tables of all the shards of one sweep, in order.
pub struct Join {
    tables: Vec<PathBuf>,
}

/// Finds and checks the shards in these folders, and in the folders directly within them.
pub fn join(folders: &[PathBuf]) -> Result<Join, Diagnostic> {
    let mut paths = Vec::new();
    for folder in folders {
        let entries = fs::read_dir(folder).map_err(|error| unreadable(folder, &error))?;
        let within = entries.flatten().map(|entry| entry.path()).chain([folder.clone()]);
        paths.extend(within.flat_map(|folder| records_in(&folder)));
    }
    paths.sort();
    let records = paths.iter().map(|path| Ok((path, Record::read(path)?))).collect::<Result<Vec<_>, Diagnostic>>()?;
    let Some(&(first_path, first)) = records.first() else {
        let names = Vec::from_iter(folders.iter().map(|folder| format!("`{}`", folder.display())));
        let error = Diagnostic::error(format!("there is no shard in {}", names.join(" or ")));
        return Err(error.remedy("name the folders to which `sweep --shard` wrote its `shard-I-of-N` files"));
    };
    let (mut finished, mut begun) = (BTreeMap::new(), Vec::new());
    for &(path, record) in &records {
        if let Some(difference) = record.difference(&first) {
            let (a, b) = (first_path.display(), path.display());
            let error = Diagnostic::error(format!("`{a}` and `{b}` are from different sweeps: {difference}"));
            return Err(error.remedy("move away the shards that you do not want, or run them again"));
        } else if path.to_string_lossy().ends_with(".partial.json") || record.checksum.is_none() {
            begun.push(record.shard);
        } else {
            finished.entry(record.shard).or_insert((path.with_extension("csv"), record));
        }
    }
    if finished.len() < first.shards {
        return Err(incomplete(first.shards, finished.len(), |shard| finished.contains_key(&shard), &begun));
    }
    for (table, record) in finished.values() {
        record.verify(table, open(table).and_then(checksum).map_err(|error| unreadable(table, &error))?)?;
    }
    Ok(Join { tables: finished.into_values().map(|(table, _)| table).collect() })
}

impl Join {
    /// How many shards there are.
    pub fn shards(&self) -> usize {
        self.tables.len()
    }

    /// Writes `sweep.csv`, whole or not at all. Gives the number of runs, and of those that failed.
    pub fn write(&self, folder: &Folder) -> Result<[usize; 2], Diagnostic> {
        let mut table = Table::open(folder, DRAFT)?;
        let written = table.cut(0).and_then(|()| self.copy_rows(&mut table));
        let published = written.and_then(|counts| folder.replace(&[], &[(DRAFT, SweepTable::NAME)]).map(|()| counts));
        published.inspect_err(|_| _ = fs::remove_file(folder.file(DRAFT)))
    }

    fn copy_rows(&self, table: &mut Table) -> Result<[usize; 2], Diagnostic> {
        let (mut runs, mut failed, mut written) = (0, 0, Ok(()));
        for (index, path) in self.tables.iter().enumerate() {
            let mut is_heading = true;
            let copy = |line: &[u8]| {
                if !is_heading {
                    // The last cell is empty unless it holds the cause of a failure.
                    (runs, failed) = (runs + 1, failed + usize::from(!line.ends_with(b",")));
                }
                if (!std::mem::take(&mut is_heading) || index == 0) && written.is_ok() {
                    table.line(line);
                    written = if table.pending() < BUFFER { Ok(()) } else { table.flush() };
                }
            };
            open(path).and_then(|reader| each_line(reader, copy)).map_err(|error| unreadable(path, &error))?;
        }
        written.and_then(|()| table.flush()).map(|()| [runs, failed])
    }
}

/// The records of the shards in one folder, finished or not.
pub(super) fn records_in(folder: &Path) -> Vec<PathBuf> {
    let is_record = |name: &str| name.starts_with("shard-") && name.contains("-of-") && name.ends_with(".json");
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    entries.filter(|entry| entry.file_name().to_str().is_some_and(is_record)).map(|entry| entry.path()).collect()
}

fn incomplete(shards: usize, finished: usize, is_finished: impl Fn(usize) -> bool, begun: &[usize]) -> Diagnostic {
    const MOST_NAMED: usize = 10;
    let state = |shard| format!("shard {shard} is {}", if begun.contains(&shard) { "unfinished" } else { "missing" });
    let mut named = Vec::from_iter((1..=shards).filter(|&shard| !is_finished(shard)).take(MOST_NAMED).map(state));
    named.extend((shards - finished > MOST_NAMED).then(|| "and more".into()));
    Diagnostic::error(format!("only {finished} of the {shards} shards are finished: {}", named.join(", ")))
        .remedy("run the others with the same command and --resume, which keeps the rows that they have")
}

fn unreadable(path: &Path, error: &io::Error) -> Diagnostic {
    Diagnostic::error(format!("cannot read `{}`: {error}", path.display()))
        .remedy("name the folders of the shards, and keep each shard's `.csv` beside its `.json`")
}
