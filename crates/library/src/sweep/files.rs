//! A sweep to files, as the command line makes it.

use std::fmt;
use std::ops::ControlFlow;
use std::path::PathBuf;
use std::time::Instant;

use dalembert_report::{Folder, Identity, SweepPictures, SweepTable, protect};
use dalembert_runtime::analysis::SweepRow;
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
    /// How many rows its table has.
    pub runs: usize,
    /// How many of those an earlier sweep had left, if this one [resumed](Output::resume) it.
    pub resumed: usize,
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
    /// Runs a [sweep](Self::sweep), and writes `sweep.csv` and its pictures. A shard has no pictures, and
    /// also writes the files that [`join_shards`](crate::join_shards) reads. Until all rows are there, they are in a file
    /// that ends in `.partial.csv`.
    pub fn sweep_to(&self, options: &Options, sweep: &Sweep, output: &Output) -> Result<SweepSummary, Error> {
        let model = sweep.prepare(self, options)?;
        let sweeping = Sweeping::new(&model, options, sweep)?;
        let is_whole = sweep.part().1 == 1;
        let (grid, monitor, drawn) = (&sweeping.grid, options.monitor.get(), output.wanted.plots && is_whole);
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
        let mut table =
            SweepTable::open(&folder, grid, identity(self, options, &sweeping), sweep.part()).map_err(Error::input)?;

        let (started, mut tally, mut written, mut resumed) = (Instant::now(), Tally::default(), Ok(()), 0);
        let mut take_in = |row: &SweepRow| {
            tally.add(grid, row);
            pictures.add(row);
        };
        let take_up = |row: SweepRow| {
            take_in(&row);
            resumed += 1;
        };
        if output.resumes { table.resume(take_up) } else { table.begin() }.map_err(Error::input)?;
        let cut = sweeping.run(resumed, |row| {
            written = table.add(&row);
            take_in(&row);
            if written.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        });
        let draft = table.draft();
        let unfinished = |error: Diagnostic| {
            let finish = "repeat the command with --resume to finish the sweep";
            let remedy = error.remedy.as_ref().map_or(finish.into(), |first| format!("{first}; then {finish}"));
            let message = format!("{}; the rows so far are in `{}`", error.message, folder.file(&draft).display());
            Diagnostic { message, ..error }.remedy(remedy)
        };
        let failure = |error| Error::simulation(unfinished(error));
        written.and_then(|()| table.flush()).map_err(failure)?;

        let files = if cut.is_some() {
            table.seal().map_err(failure)?;
            vec![draft.clone()]
        } else {
            let (drawn, tables) = (pictures.draw(), table.publish().map_err(failure)?);
            folder.write_pictures(&drawn).map_err(Error::simulation)?;
            tables.into_iter().chain(drawn.into_iter().map(|(name, _)| name)).collect()
        };
        let Tally { rows: runs, failed, .. } = tally;
        let read = sweep.cases.iter().flat_map(|cases| cases.warnings.clone());
        let warnings =
            Vec::from_iter(read.chain(pictures.warning).chain(tally.into_warnings()).chain(table.warnings()));
        warn(monitor, &warnings);
        let all_failed = (is_whole && failed == runs)
            .then(|| Diagnostic::error("every run failed").remedy("the last column of sweep.csv says why"));
        Ok(SweepSummary {
            folder: output.folder.clone(),
            runs,
            resumed,
            failed,
            threads: sweeping.threads,
            seconds: started.elapsed().as_secs_f64(),
            files,
            warnings: Message::list(&warnings),
            error: cut.map(unfinished).or(all_failed).map(Message),
        })
    }
}

/// All that decides the rows. Paths and the number of threads do not, so a sweep can be finished on another machine.
fn identity(model: &Model, options: &Options, sweeping: &Sweeping) -> Identity {
    let grid = format!("{:?}", (sweeping.grid.axes(), sweeping.grid.is_of_rests()));
    #[cfg(feature = "yaml")]
    if let Some(origin) = &model.origin {
        let settings = format!("{:?} {}", origin.values, options.content());
        return Identity::new(&origin.content(), settings.as_bytes(), grid.as_bytes());
    }
    Identity::new(format!("{:?}", model.system.description).as_bytes(), options.content().as_bytes(), grid.as_bytes())
}

impl Serialize for SweepSummary {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let document = json!({
            "status": if self.error.is_some() { "failed" } else { "ok" },
            "runs": self.runs,
            "resumed": self.resumed,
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
        let resumed = if self.resumed == 0 { String::new() } else { format!(", {} from before", self.resumed) };
        write!(
            f,
            "{runs}{resumed}, {} failed, in {seconds} s\nwrote {} to {}",
            self.failed,
            self.files.join(", "),
            self.folder.display()
        )
    }
}
