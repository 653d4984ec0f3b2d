//! `trajectory.csv` and `events.csv`, written as the run goes.

use std::fs::{self, File, TryLockError};
use std::io::{self, Write};
use std::path::PathBuf;

use super::folder::cannot_write;
use super::{Folder, Spread, csv};
use crate::EventRecord;
use crate::system::{Description, Diagnostic, Role};

/// A CSV file that grows under another name, so that earlier results stay whole until it is complete.
struct Table {
    stem: &'static str,
    draft: PathBuf,
    file: File,
    buffer: Vec<u8>,
    /// The length of the file, which always ends with a whole row.
    length: u64,
}

impl Table {
    const BUFFER: usize = 1 << 16;

    fn create<'a>(
        folder: &Folder,
        stem: &'static str,
        headings: impl Iterator<Item = &'a str>,
    ) -> Result<Self, Diagnostic> {
        let draft = folder.file(&format!("{stem}.partial.csv"));
        let opened = File::options().write(true).create(true).truncate(false).open(&draft);
        let file = opened.map_err(|error| cannot_write(&draft, &error))?;
        // Some file systems have no locks; there, two runs in one folder go unnoticed.
        if let Err(TryLockError::WouldBlock) = file.try_lock() {
            let message = format!("another run is writing `{}`", draft.display());
            return Err(Diagnostic::error(message).remedy("give each run its own folder with --out"));
        }
        file.set_len(0).map_err(|error| cannot_write(&draft, &error))?;
        let mut buffer = Vec::with_capacity(2 * Self::BUFFER);
        for heading in headings {
            csv::text(&mut buffer, heading);
            buffer.push(b',');
        }
        buffer.pop();
        buffer.push(b'\n');
        Ok(Self { stem, draft, file, buffer, length: 0 })
    }

    fn end_row(&mut self, numbers: impl Iterator<Item = f64>) -> Result<(), Diagnostic> {
        for value in numbers {
            csv::number(&mut self.buffer, value);
            self.buffer.push(b',');
        }
        self.buffer.pop();
        self.buffer.push(b'\n');
        if self.buffer.len() < Self::BUFFER { Ok(()) } else { self.flush() }
    }

    fn flush(&mut self) -> Result<(), Diagnostic> {
        let written = self.file.write_all(&self.buffer);
        let kept = if written.is_ok() { Ok(self.length + self.buffer.len() as u64) } else { self.cut_to_whole_rows() };
        self.length = kept.unwrap_or(self.length);
        self.buffer.clear();
        written.map_err(|error| cannot_write(&self.draft, &error))
    }

    fn cut_to_whole_rows(&self) -> io::Result<u64> {
        let arrived = (self.file.metadata()?.len().saturating_sub(self.length) as usize).min(self.buffer.len());
        let whole = self.buffer[..arrived].iter().rposition(|&byte| byte == b'\n').map_or(0, |last| last + 1);
        self.file.set_len(self.length + whole as u64).map(|()| self.length + whole as u64)
    }

    fn name(&self) -> String {
        format!("{}.csv", self.stem)
    }
}

/// Both tables, and what the summary says of the rows.
pub(super) struct Tables {
    trajectory: Table,
    events: Table,
    pub rows: u64,
    pub last: Vec<f64>,
    pub spreads: Vec<Spread>,
}

impl Tables {
    pub(super) fn create(folder: &Folder, description: &Description) -> Result<Self, Diagnostic> {
        let shown = description.columns.iter().filter(|column| column.role != Role::Hidden);
        let names: Vec<&str> = shown.map(|column| column.name.as_str()).collect();
        let fixed = ["t", "kind", "name", "impulse", "energy_change"];
        // A coordinate may be called `kind`; its heading must not be taken for the fixed one.
        let distinct = |&name: &&str| if fixed.contains(&name) { format!("state.{name}") } else { name.to_owned() };
        let state: Vec<String> = names[1..description.layout.work()].iter().map(distinct).collect();
        Ok(Self {
            trajectory: Table::create(folder, "trajectory", names.iter().copied())?,
            events: Table::create(folder, "events", fixed.into_iter().chain(state.iter().map(String::as_str)))?,
            rows: 0,
            last: Vec::new(),
            spreads: vec![Spread::default(); names.len()],
        })
    }

    pub(super) fn row(&mut self, columns: &[f64]) -> Result<(), Diagnostic> {
        let shown = &columns[..self.spreads.len()];
        self.spreads.iter_mut().zip(shown).for_each(|(spread, &value)| spread.add(value));
        shown.clone_into(&mut self.last);
        self.rows += 1;
        self.trajectory.end_row(shown.iter().copied())
    }

    pub(super) fn event(&mut self, event: &EventRecord) -> Result<(), Diagnostic> {
        let row = &mut self.events.buffer;
        csv::number(row, event.t);
        for text in [event.kind.name(), event.name] {
            row.push(b',');
            csv::text(row, text);
        }
        row.push(b',');
        self.events.end_row([event.impulse, event.energy_change].into_iter().chain(event.state.iter().copied()))
    }

    /// Writes out what is left of both tables, even if one fails.
    pub(super) fn flush(&mut self) -> Result<(), Diagnostic> {
        let trajectory = self.trajectory.flush();
        trajectory.and(self.events.flush())
    }

    /// Whether the folder holds the tables of an earlier run.
    pub(super) fn would_replace(&self, folder: &Folder) -> bool {
        [&self.trajectory, &self.events].iter().any(|table| folder.file(&table.name()).exists())
    }

    /// Gives the tables their proper names, and returns those.
    pub(super) fn publish(self, folder: &Folder) -> Result<Vec<String>, Diagnostic> {
        let publish = |table: Table| {
            let (name, path) = (table.name(), folder.file(&table.name()));
            drop(table.file);
            let kept = format!("close any program that holds it open; the new rows are in `{}`", table.draft.display());
            fs::rename(&table.draft, &path).map(|()| name).map_err(|error| cannot_write(&path, &error).remedy(kept))
        };
        [self.trajectory, self.events].into_iter().map(publish).collect()
    }
}
