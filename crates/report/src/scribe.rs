//! Takes down a run as it goes, and at its end puts the results in the place of the earlier ones.

use std::fs;
use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use dalembert_runtime::{EventRecord, Observer, Sample, SampleKind};
use dalembert_system::{Diagnostic, System};

use super::console::pretty;
use super::pictures::Recording;
use super::request::SUMMARY;
use super::table::draft_name;
use super::tables::Tables;
use super::{Folder, Progress, RunRequest, Summary, interrupted, readable};

pub(crate) struct Scribe<'a> {
    folder: Folder,
    pub tables: Tables,
    pub recording: Recording<'a>,
    pub progress: Progress,
    /// The times at which the run starts and is to end.
    span: [f64; 2],
    /// The time spent here, and not in integrating.
    pub busy: Duration,
    /// The write that failed; nothing is written after it.
    pub error: Option<Diagnostic>,
}

impl<'a> Scribe<'a> {
    pub(crate) fn new(
        system: &'a System,
        request: &RunRequest,
        progress: Progress,
        span: [f64; 2],
    ) -> Result<Self, Diagnostic> {
        let folder = Folder::open(&request.out, "run")?;
        let (tables, recording) = (Tables::create(&folder, &system.description)?, Recording::new(system, request));
        Ok(Self { folder, tables, recording, progress, span, busy: Duration::ZERO, error: None })
    }

    fn take_down(&mut self, write: impl FnOnce(&mut Self) -> Result<(), Diagnostic>) -> ControlFlow<()> {
        let started = Instant::now();
        if self.error.is_none() {
            self.error = write(self).err();
        }
        self.busy += started.elapsed();
        self.carry_on()
    }

    fn carry_on(&self) -> ControlFlow<()> {
        if self.error.is_some() || interrupted() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }

    /// All is drawn first, and the old summary and pictures go before any new file comes, so that the folder never
    /// mixes two runs.
    pub(crate) fn finish(mut self, summary: &mut Summary, writing: impl Fn() -> Duration) {
        let (folder, flushed) = (&self.folder, self.tables.flush());
        let error = self.error.or(flushed.err());
        // With no room for the rows, what room is left is for the summary.
        let pictures = if error.is_none() { self.recording.draw(folder) } else { Vec::new() };
        if let Some(error) = error {
            let spared = self.tables.would_replace(folder);
            let kept = if spared {
                "stay in the `.partial.csv` files, and the earlier results as they were"
            } else {
                "are kept"
            };
            let message = format!("{}, at t = {}; the rows that fitted {kept}", error.message, readable(summary.t, 9));
            summary.fail(Diagnostic { message, ..error });
            if spared {
                summary.files = Tables::NAMES.map(draft_name).into();
                return;
            }
        }
        let replace = || {
            folder.remove_pictures()?;
            // If it cannot go, writing the new one will say why.
            let _ = fs::remove_file(folder.file(SUMMARY));
            summary.files = self.tables.publish()?;
            for (name, bytes) in pictures {
                folder.write(&name, &bytes)?;
                summary.files.push(name);
            }
            Ok(())
        };
        replace().unwrap_or_else(|error| summary.fail(error));
        summary.seconds.write = writing().as_secs_f64();
        summary.files.push(SUMMARY.into());
        if let Err(error) = folder.write(SUMMARY, (pretty(summary) + "\n").as_bytes()) {
            summary.files.pop();
            summary.fail(error);
        }
    }
}

impl Observer for Scribe<'_> {
    fn sample(&mut self, sample: &Sample) -> ControlFlow<()> {
        self.take_down(|scribe| {
            scribe.recording.sample(sample);
            if sample.kind == SampleKind::Row { scribe.tables.row(sample.columns) } else { Ok(()) }
        })
    }

    fn event(&mut self, event: &EventRecord) -> ControlFlow<()> {
        self.take_down(|scribe| {
            scribe.recording.event(event);
            scribe.tables.event(event)
        })
    }

    fn step(&mut self, t: f64) -> ControlFlow<()> {
        self.progress.update((t - self.span[0]) / (self.span[1] - self.span[0]));
        self.carry_on()
    }

    fn wants_detail(&self) -> bool {
        self.recording.wants_detail()
    }
}
