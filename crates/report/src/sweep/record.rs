//! What sweep a table belongs to, and which part of it.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use dalembert_system::Diagnostic;
use serde::{Deserialize, Serialize};

use crate::Folder;

/// A record is far shorter than this.
const MOST_BYTES: u64 = 1 << 16;

/// The checksums of all that decides a sweep's rows.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Identity {
    model: u32,
    settings: u32,
    grid: u32,
}

impl Identity {
    /// Each argument describes that part of the sweep in full.
    pub fn new(model: &[u8], settings: &[u8], grid: &[u8]) -> Self {
        let [model, settings, grid] = [model, settings, grid].map(crc32fast::hash);
        Self { model, settings, grid }
    }
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Record {
    pub(super) sweep: Identity,
    /// From 1.
    pub(super) shard: usize,
    pub(super) shards: usize,
    /// Of the table. There is none while rows are being written, and so none after a kill.
    pub(super) checksum: Option<u32>,
}

impl Record {
    pub(super) fn read(path: &Path) -> Result<Self, Diagnostic> {
        let unreadable = |cause: String| {
            Diagnostic::error(format!("cannot read the sweep's record `{}`: {cause}", path.display()))
                .remedy("restore that file, or run its sweep again without --resume")
        };
        let mut bytes = Vec::new();
        let read = File::open(path).and_then(|file| file.take(MOST_BYTES).read_to_end(&mut bytes));
        read.map_err(|error| unreadable(error.to_string()))?;
        let record: Self =
            serde_json::from_str(&dalembert_text::decode(&bytes)).map_err(|error| unreadable(error.to_string()))?;
        if !(1..=record.shards).contains(&record.shard) {
            return Err(unreadable(format!("there is no shard {} of {}", record.shard, record.shards)));
        }
        Ok(record)
    }

    pub(super) fn write(&self, folder: &Folder, name: &str) -> Result<(), Diagnostic> {
        folder.write(name, (serde_json::to_string_pretty(self).expect("a record has only numbers") + "\n").as_bytes())
    }

    /// The name of its files, without their endings.
    pub(super) fn stem(&self) -> String {
        let Self { shard, shards, .. } = self;
        let width = shards.to_string().len();
        if *shards == 1 { "sweep".into() } else { format!("shard-{shard:0width$}-of-{shards}") }
    }

    /// What differs, if the two are of different sweeps.
    pub(super) fn difference(&self, other: &Self) -> Option<&'static str> {
        let differences = [
            (self.sweep.model != other.sweep.model, "the model or its data files differ"),
            (self.sweep.settings != other.sweep.settings, "the settings differ, such as --set or --duration"),
            (self.sweep.grid != other.sweep.grid, "the varied values differ"),
            (self.shards != other.shards, "the number of shards differs"),
        ];
        differences.into_iter().find_map(|(differs, what)| differs.then_some(what))
    }

    /// Refuses a table that is not as it was written, such as one whose numbers a spreadsheet has rounded.
    pub(super) fn verify(&self, table: &Path, checksum: u32) -> Result<(), Diagnostic> {
        if self.checksum.is_none_or(|written| written == checksum) {
            return Ok(());
        }
        let error =
            Diagnostic::error(format!("`{}` has been cut short or changed since it was written", table.display()));
        Err(error.remedy("restore that file, or run its sweep again without --resume"))
    }
}
