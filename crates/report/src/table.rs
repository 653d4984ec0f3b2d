//! A CSV file that grows by whole rows.

use std::fs::{self, File, TryLockError};
use std::io::{self, Write};
use std::path::PathBuf;

use dalembert_system::Diagnostic;

use super::files::cannot_write;
use super::{Folder, csv};

/// The name under which a table grows, so that an earlier one stays whole until the new one is complete.
pub(crate) fn draft_name(name: &str) -> String {
    name.replace(".csv", ".partial.csv")
}

/// A table being written. It is locked, so that two commands do not mix their rows.
pub(crate) struct Table {
    path: PathBuf,
    file: File,
    buffer: Vec<u8>,
    /// The length of the file, which always ends with a whole row.
    length: u64,
}

impl Folder {
    /// Refuses if a command is writing the table of this name. Where there are no locks, that goes unnoticed.
    pub(crate) fn check_free(&self, name: &str) -> Result<(), Diagnostic> {
        File::open(self.file(name)).map_or(Ok(()), |file| self.lock(&file, name))
    }

    fn lock(&self, file: &File, name: &str) -> Result<(), Diagnostic> {
        let Err(TryLockError::WouldBlock) = file.try_lock() else { return Ok(()) };
        let error = Diagnostic::error(format!("another {} is writing `{}`", self.command, self.file(name).display()));
        Err(error.remedy("give each its own folder with --out"))
    }
}

impl Table {
    /// Begins the file of this name anew.
    pub(crate) fn create(
        folder: &Folder,
        name: &str,
        headings: impl IntoIterator<Item = impl AsRef<str>>,
    ) -> Result<Self, Diagnostic> {
        let path = folder.file(name);
        let opened = File::options().write(true).create(true).truncate(false).open(&path);
        let file = opened.map_err(|error| cannot_write(&path, &error))?;
        folder.lock(&file, name)?;
        file.set_len(0).map_err(|error| cannot_write(&path, &error))?;
        let mut table = Self { path, file, buffer: Vec::new(), length: 0 };
        headings.into_iter().for_each(|heading| table.text(heading.as_ref()));
        table.end_row();
        Ok(table)
    }

    /// Adds a cell.
    pub(crate) fn text(&mut self, text: &str) {
        csv::text(&mut self.buffer, text);
        self.buffer.push(b',');
    }

    /// Adds a cell for each.
    pub(crate) fn numbers(&mut self, values: &[f64]) {
        for &value in values {
            csv::number(&mut self.buffer, value);
            self.buffer.push(b',');
        }
    }

    /// Ends the row.
    pub(crate) fn end_row(&mut self) {
        self.buffer.pop();
        self.buffer.push(b'\n');
    }

    /// The bytes that are not yet written out.
    pub(crate) fn pending(&self) -> usize {
        self.buffer.len()
    }

    /// Writes out the rows so far. If that fails, the file keeps those that fitted whole.
    pub(crate) fn flush(&mut self) -> Result<(), Diagnostic> {
        let written = self.file.write_all(&self.buffer);
        let kept = if written.is_ok() { Ok(self.length + self.buffer.len() as u64) } else { self.cut_to_whole_rows() };
        self.length = kept.unwrap_or(self.length);
        self.buffer.clear();
        written.map_err(|error| cannot_write(&self.path, &error))
    }

    fn cut_to_whole_rows(&self) -> io::Result<u64> {
        let arrived = (self.file.metadata()?.len().saturating_sub(self.length) as usize).min(self.buffer.len());
        let whole = self.buffer[..arrived].iter().rposition(|&byte| byte == b'\n').map_or(0, |last| last + 1);
        self.file.set_len(self.length + whole as u64).map(|()| self.length + whole as u64)
    }

    /// Gives the file its proper name.
    pub(crate) fn publish(self, name: &str) -> Result<(), Diagnostic> {
        drop(self.file);
        let destination = self.path.with_file_name(name);
        let kept = format!("close any program that holds it open; the new rows are in `{}`", self.path.display());
        fs::rename(&self.path, &destination).map_err(|error| cannot_write(&destination, &error).remedy(kept))
    }
}
