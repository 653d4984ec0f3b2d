//! A sweep to files, as the command line makes it.

use std::fmt;
use std::ops::ControlFlow;
use std::path::PathBuf;
use std::time::Instant;

use dalembert_report::{Folder, SweepPictures, SweepTable, protect};
use dalembert_runtime::readable;
use dalembert_runtime::system::Diagnostic;
use serde::{Serialize, Serializer};
use serde_json::json;

use super::tally::Tally;
use super::{Sweep, Sweeping};
use crate::monitor::warn;
use crate::text::{briefs, counted};
use crate::{Error, Message, Model, Options, Output};

/// What a sweep did. It displays as the text of `dalembert sweep`, and serialises as its JSON.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct SweepSummary {
    folder: PathBuf,
    /// How many rows it wrote.
    pub runs: usize,
    /// How many of those runs failed.
    pub failed: usize,
    /// How many ran at once.
    pub threads: usize,
    /// How long it took, by the clock.
    pub seconds: f64,
    /// The names of the files that it wrote.
    pub files: Vec<String>,
    /// The first few different warnings of the runs, and the first failure.
    pub warnings: Vec<Message>,
    /// Set if it was interrupted, or if every run of the whole grid failed. Its rows are kept all the same.
    pub error: Option<Message>,
}

impl Model {
    /// Runs a [sweep](Self::sweep), and writes `sweep.csv` and its pictures. A shard has no pictures.
    pub fn sweep_to(&self, options: &Options, sweep: &Sweep, output: &Output) -> Result<SweepSummary, Error> {
        let model = sweep.prepare(self, options)?;
        let sweeping = Sweeping::new(&model, options, sweep)?;
        let (grid, monitor, drawn) = (&sweeping.grid, options.monitor.get(), output.wanted.plots && sweep.is_whole());
        let mut pictures =
            SweepPictures::new(&self.system.description, grid, &output.plotted, drawn).map_err(Error::input)?;
        warn(monitor, pictures.warning.as_slice());
        let path = output.folder.join(SweepTable::NAME);
        protect(&path, &self.files[..]).map_err(Error::input)?;
        protect(&path, sweep.cases.iter().flat_map(|cases| &cases.file)).map_err(|error| {
            let message = format!("`{}` holds the cases, and would be overwritten", path.display());
            Error::input(Diagnostic { message, ..error })
        })?;
        let folder = Folder::open(&output.folder, "sweep").map_err(Error::input)?;
        monitor.progress(0.0);
        let mut table = SweepTable::create(&folder, grid).map_err(Error::input)?;

        let (started, mut tally, mut written) = (Instant::now(), Tally::default(), Ok(()));
        let cut = sweeping.run(|row| {
            written = table.add(&row);
            tally.add(grid, &row);
            pictures.add(&row);
            if written.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        });
        let and = |more: &'static str| move |error: Diagnostic| Diagnostic { message: error.message + more, ..error };
        written
            .and_then(|()| table.flush())
            .map_err(and("; the rows that fitted are kept"))
            .map_err(Error::simulation)?;

        let drawn = pictures.draw();
        let published = folder.replace_pictures(&[]).and_then(|()| table.publish());
        published.and_then(|()| folder.replace_pictures(&drawn)).map_err(Error::simulation)?;
        let Tally { rows: runs, failed, .. } = tally;
        let read = sweep.cases.iter().flat_map(|cases| cases.warnings.clone());
        let warnings = Vec::from_iter(read.chain(pictures.warning).chain(tally.into_warnings()));
        warn(monitor, &warnings);
        let all_failed = (sweep.is_whole() && failed == runs)
            .then(|| Diagnostic::error("every run failed").remedy("the last column of sweep.csv says why"));
        Ok(SweepSummary {
            folder: output.folder.clone(),
            runs,
            failed,
            threads: sweeping.threads,
            seconds: started.elapsed().as_secs_f64(),
            files: [SweepTable::NAME.to_owned()].into_iter().chain(drawn.into_iter().map(|(name, _)| name)).collect(),
            warnings: Message::list(&warnings),
            error: cut.map(and("; their rows are kept")).or(all_failed).map(Message),
        })
    }
}

impl Serialize for SweepSummary {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let document = json!({
            "status": if self.error.is_some() { "failed" } else { "ok" },
            "runs": self.runs,
            "failed": self.failed,
            "threads": self.threads,
            "seconds": self.seconds,
            "files": self.files,
            "warnings": briefs(&self.warnings),
        });
        document.serialize(serializer)
    }
}

impl fmt::Display for SweepSummary {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let (runs, seconds) = (counted(self.runs as u64, "run"), readable(self.seconds, 3));
        write!(
            f,
            "{runs}, {} failed, in {seconds} s\nwrote {} to {}",
            self.failed,
            self.files.join(", "),
            self.folder.display()
        )
    }
}
