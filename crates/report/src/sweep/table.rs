//! A sweep's table, written as the rows come, so that even a killed sweep keeps them.

use std::fs::{self, File};
use std::io::BufRead;
use std::time::{Duration, Instant};

use dalembert_runtime::analysis::{Sweep, SweepRow};
use dalembert_system::Diagnostic;

use super::join::records_in;
use super::lines::{checksum, open, whole_rows};
use super::record::{Identity, Record};
use crate::files::cannot_write;
use crate::{Folder, Table, csv, draft_name};

/// A row that comes this soon after the last write waits for the next. A write can take as long as a short run.
const PAUSE: Duration = Duration::from_millis(2);

/// The table of a sweep, as it grows.
pub struct SweepTable<'a> {
    folder: &'a Folder,
    sweep: &'a Sweep,
    record: Record,
    table: Table,
    written: Option<Instant>,
}

impl<'a> SweepTable<'a> {
    /// The name of the finished file.
    pub const NAME: &'static str = "sweep.csv";

    /// Takes hold of the draft, unless another sweep is writing it. [`Self::begin`] or [`Self::resume`] comes next.
    pub fn open(
        folder: &'a Folder,
        sweep: &'a Sweep,
        identity: Identity,
        (shard, shards): (usize, usize),
    ) -> Result<Self, Diagnostic> {
        let record = Record { sweep: identity, shard, shards, checksum: None };
        let table = Table::open(folder, &draft_name(&format!("{}.csv", record.stem())))?;
        Ok(Self { folder, sweep, record, table, written: None })
    }

    /// The names of the table and the record, when finished.
    fn names(&self) -> [String; 2] {
        ["csv", "json"].map(|ending| format!("{}.{ending}", self.record.stem()))
    }

    fn drafts(&self) -> [String; 2] {
        self.names().map(|name| draft_name(&name))
    }

    /// Starts with no rows.
    pub fn begin(&mut self) -> Result<(), Diagnostic> {
        self.continue_after(0)
    }

    /// Keeps the rows that this same sweep has left, and hands them over. Refuses those of another sweep.
    pub fn resume(&mut self, each: impl FnMut(SweepRow)) -> Result<(), Diagnostic> {
        let [draft, record] = self.drafts().map(|name| self.folder.file(&name));
        if self.table.read(|mut reader| Ok(reader.fill_buf()?.is_empty()))? {
            self.take_up_finished_shard()?;
        } else {
            let earlier = Record::read(&record)?;
            if let Some(difference) = earlier.difference(&self.record) {
                let error = Diagnostic::error(format!("`{}` is from another sweep: {difference}", draft.display()));
                return Err(error.remedy("repeat that sweep's command, or leave out --resume to discard its rows"));
            }
            earlier.verify(&draft, self.table.read(|reader| checksum(reader))?)?;
        }
        let length = self.table.read(|reader| whole_rows(reader, self.sweep, each))?;
        self.continue_after(length)
    }

    /// Copies this shard's finished table to the draft, so that repeating a whole job array runs only what is missing.
    fn take_up_finished_shard(&mut self) -> Result<(), Diagnostic> {
        let [table, record] = self.names().map(|name| self.folder.file(&name));
        let is_sound =
            |it: Record| it.difference(&self.record).is_none() && it.checksum == open(&table).and_then(checksum).ok();
        if !Record::read(&record).is_ok_and(is_sound) {
            return Ok(());
        }
        self.record.write(self.folder, &self.drafts()[1])?;
        self.table.append(open(&table).map_err(|error| cannot_write(&table, &error))?)
    }

    /// The rows are cut first, so that a kill cannot leave another sweep's rows with this record.
    fn continue_after(&mut self, length: u64) -> Result<(), Diagnostic> {
        self.table.cut(length)?;
        if length == 0 {
            self.table.line(&csv::line(self.sweep.headings()));
        }
        self.record.write(self.folder, &self.drafts()[1])
    }

    /// A run that failed has empty cells, and its cause in the last.
    pub fn add(&mut self, row: &SweepRow) -> Result<(), Diagnostic> {
        let Self { table, sweep, written, .. } = self;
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

    /// The name of the file that the rows go to.
    pub fn draft(&self) -> String {
        draft_name(&self.names()[0])
    }

    /// Records the checksum of the rows so far. No more may follow.
    pub fn seal(&self) -> Result<(), Diagnostic> {
        let checksum = Some(self.table.read(|reader| checksum(reader))?);
        Record { checksum, ..self.record }.write(self.folder, &self.drafts()[1])
    }

    /// Gives the finished files their proper names, in place of an earlier sweep's, and returns those names.
    pub fn publish(&self) -> Result<Vec<String>, Diagnostic> {
        let ([table, record], [draft, draft_record]) = (self.names(), self.drafts());
        if self.record.shards == 1 {
            return self.folder.replace(&[&draft_record], &[(&draft, &table)]).map(|()| vec![table]);
        }
        // Scripts read each shard from the `sweep.csv` of its own folder, so it goes there as well.
        let copy = format!("{}.copy", self.record.stem());
        let path = self.folder.file(&copy);
        self.seal()?;
        let copied = self.table.read(|mut reader| std::io::copy(&mut reader, &mut File::create(&path)?));
        let drafts = [(&*draft, &*table), (&*draft_record, &*record), (&*copy, Self::NAME)];
        copied.and_then(|_| self.folder.replace(&[], &drafts)).inspect_err(|_| _ = fs::remove_file(&path))?;
        Ok(vec![Self::NAME.into(), table, record])
    }

    /// What the user should know about the files.
    pub fn warnings(&self) -> impl Iterator<Item = Diagnostic> {
        let (path, stem) = (self.folder.file(Self::NAME), self.record.stem());
        let is_other = |record: &std::path::PathBuf| record.file_prefix().is_some_and(|name| *name != *stem);
        let is_shared = self.record.shards > 1 && records_in(&self.folder.file(".")).iter().any(is_other);
        let shared = is_shared.then(|| {
            Diagnostic::warning(format!("other shards share this folder, and `{}` holds only one", path.display()))
                .remedy("when all have finished, put their rows together with `dalembert join`")
        });
        self.table.warning.clone().into_iter().chain(shared)
    }
}
