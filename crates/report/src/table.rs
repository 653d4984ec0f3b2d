//! A CSV file that grows by whole rows.

use std::fs::{File, TryLockError};
use std::io::{self, BufReader, Seek, SeekFrom, Write};
use std::path::PathBuf;

use dalembert_system::Diagnostic;

use super::files::cannot_write;
use super::{Folder, csv};

/// The name under which a file grows, so that an earlier one stays whole until the new one is complete.
pub(crate) fn draft_name(name: &str) -> String {
    name.replacen('.', ".partial.", 1)
}

/// Rows are written out once they come to this many bytes.
pub(crate) const BUFFER: usize = 1 << 16;

/// A table being written. It is locked, so that two commands do not mix their rows.
pub(crate) struct Table {
    path: PathBuf,
    file: File,
    buffer: Vec<u8>,
    /// The length of the file, which always ends with a whole row.
    length: u64,
    /// Set if the file could not be locked.
    pub(crate) warning: Option<Diagnostic>,
}

impl Table {
    /// Begins the file of this name anew.
    pub(crate) fn create(
        folder: &Folder,
        name: &str,
        headings: impl IntoIterator<Item = impl AsRef<str>>,
    ) -> Result<Self, Diagnostic> {
        let mut table = Self::open(folder, name)?;
        table.cut(0)?;
        table.line(&csv::line(headings));
        Ok(table)
    }

    /// Takes hold of the file of this name, and changes nothing in it. [`Self::cut`] must say where new rows go.
    pub(crate) fn open(folder: &Folder, name: &str) -> Result<Self, Diagnostic> {
        let path = folder.file(name);
        // NFS locks only a file that is open for writing.
        let opened = File::options().read(true).write(true).create(true).truncate(false).open(&path);
        let file = opened.map_err(|error| cannot_write(&path, &error))?;
        let (command, remedy) = (folder.command, "give each its own folder with --out");
        let warning = match file.try_lock() {
            // Otherwise the command that held the lock has just given this file its final name.
            Ok(()) if path.exists() => None,
            Ok(()) | Err(TryLockError::WouldBlock) => {
                let cause = format!("another {command} is writing `{}`", path.display());
                return Err(Diagnostic::error(cause).remedy(remedy));
            }
            Err(TryLockError::Error(error)) => {
                let risk = format!("so another {command} that writes it would go unnoticed");
                Some(Diagnostic::warning(format!("cannot lock `{}`: {error}, {risk}", path.display())).remedy(remedy))
            }
        };
        Ok(Self { path, file, buffer: Vec::new(), length: 0, warning })
    }

    /// Reads what has been written out, from the start. On Windows the lock keeps any other handle from doing so.
    pub(crate) fn read<T>(&self, read: impl FnOnce(BufReader<&File>) -> io::Result<T>) -> Result<T, Diagnostic> {
        let rewound = (&self.file).rewind();
        rewound.and_then(|()| read(BufReader::new(&self.file))).map_err(|error| cannot_write(&self.path, &error))
    }

    /// Keeps this many bytes, after which the next row goes.
    pub(crate) fn cut(&mut self, length: u64) -> Result<(), Diagnostic> {
        self.length = length;
        let cut = self.file.set_len(length).and_then(|()| self.file.seek(SeekFrom::Start(length)));
        cut.map(drop).map_err(|error| cannot_write(&self.path, &error))
    }

    /// Writes whole rows straight to the end of the file.
    pub(crate) fn append(&mut self, mut rows: impl io::Read) -> Result<(), Diagnostic> {
        self.length += io::copy(&mut rows, &mut self.file).map_err(|error| cannot_write(&self.path, &error))?;
        Ok(())
    }

    /// Adds a whole row, which has no line ending yet.
    pub(crate) fn line(&mut self, line: &[u8]) {
        self.buffer.extend_from_slice(line);
        self.buffer.push(b'\n');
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
}
