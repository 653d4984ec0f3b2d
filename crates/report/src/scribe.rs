//! Takes down a run as it goes, and at its end puts the results in the place of the earlier ones.

use std::ops::ControlFlow;
use std::path::Path;
use std::time::{Duration, Instant};

use dalembert_runtime::{BushingUse, EventRecord, Observer, Sample, SampleKind};
use dalembert_system::{Diagnostic, System};

use serde_json::Value;

use super::gltf::glb;
use super::pictures::Recording;
use super::solids::Solids;
use super::tables::Tables;
use super::{Folder, Motion, draft_name, readable, report, run_data};

/// The name of the summary's file.
pub const SUMMARY: &str = "summary.json";

const PAGE: &str = "report.html";
const GLTF: &str = "motion.glb";

/// Which pictures of a run to draw.
#[derive(Clone, Copy, Debug, Default)]
pub struct Wanted {
    /// The PNG pictures.
    pub plots: bool,
    /// The charts as SVG.
    pub svg: bool,
    /// The GIF.
    pub animation: bool,
    /// `report.html`.
    pub html: bool,
    /// `motion.glb`.
    pub gltf: bool,
}

/// The observer that writes a run's files. It interrupts the run if a write fails.
pub struct Scribe<'a> {
    folder: Folder,
    tables: Tables,
    recording: Recording<'a>,
    wanted: Wanted,
    /// If the page or the glTF file is wanted.
    motion: Option<Motion<'a>>,
    busy: Duration,
    /// The write that failed; nothing is written after it.
    error: Option<Diagnostic>,
}

/// What became of a run's files.
#[derive(Default)]
pub struct Ending {
    /// The names of those that were written.
    pub files: Vec<String>,
    /// Why others were not.
    pub errors: Vec<Diagnostic>,
}

impl<'a> Scribe<'a> {
    /// The files that a run always replaces.
    pub const NAMES: [&'static str; 3] = [Tables::NAMES[0], Tables::NAMES[1], SUMMARY];

    /// Begins the tables in this folder, unless another run is writing there. The run is to go over this span of time.
    pub fn new(system: &'a System, span: [f64; 2], folder: &Path, wanted: Wanted) -> Result<Self, Diagnostic> {
        let folder = Folder::open(folder, "run")?;
        let (tables, recording) = (Tables::create(&folder, &system.description)?, Recording::new(system, wanted));
        let motion = (wanted.html || wanted.gltf).then(|| Motion::new(system, span));
        Ok(Self { folder, tables, recording, wanted, motion, busy: Duration::ZERO, error: None })
    }

    /// The time spent here, and not in integrating.
    pub fn busy(&self) -> Duration {
        self.busy
    }

    /// Whether a write has failed.
    pub fn has_failed(&self) -> bool {
        self.error.is_some()
    }

    /// Why a picture that is wanted cannot be drawn, or the tables cannot be locked.
    pub fn warnings(&self) -> impl Iterator<Item = Diagnostic> {
        let is_still = self.motion.as_ref().is_some_and(|motion| motion.system.description.frames.len() < 2);
        let no_file =
            || Diagnostic::warning(format!("there is nothing to put in `{GLTF}`")).remedy("give the model `frames`");
        self.recording
            .warning()
            .or((self.wanted.gltf && is_still).then(no_file))
            .into_iter()
            .chain(self.tables.warning())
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
        if self.has_failed() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }

    /// Ends a run that has reached the time `t`. `page` gives the page's summary and equations, and `summary` the text
    /// of the last file.
    ///
    /// All is drawn first, and the old summary and pictures go before any new file comes, so that the folder never
    /// mixes two runs.
    pub fn finish(
        mut self,
        t: f64,
        bushings: &BushingUse,
        page: impl FnOnce() -> (Value, String),
        summary: impl FnOnce(&Ending) -> String,
    ) -> Ending {
        let (folder, flushed, mut ending) = (&self.folder, self.tables.flush(), Ending::default());
        let error = self.error.or(flushed.err());
        // With no room for the rows, what room is left is for the summary.
        let mut pictures = if error.is_none() { self.recording.draw(folder, bushings) } else { Vec::new() };
        if let Some(motion) = self.motion.as_ref().filter(|motion| error.is_none() && !motion.keys().is_empty()) {
            let solids = self.wanted.gltf.then(|| Solids::new(motion)).flatten();
            pictures.extend(solids.map(|solids| (GLTF.into(), glb(&solids, motion.keys(), &folder.stamp(GLTF)))));
            let html = |(summary, equations): (Value, String)| {
                report(&run_data(motion, summary), &equations, &folder.stamp(PAGE))
            };
            pictures.extend(self.wanted.html.then(|| (PAGE.into(), html(page()).into_bytes())));
        }
        if let Some(error) = error {
            let spared = self.tables.would_replace(folder);
            let kept = if spared {
                "stay in the `.partial.csv` files, and the earlier results as they were"
            } else {
                "are kept"
            };
            let message = format!("{}, at t = {}; the rows that fitted {kept}", error.message, readable(t, 9));
            ending.errors.push(Diagnostic { message, ..error });
            if spared {
                ending.files = Tables::NAMES.map(draft_name).into();
                return ending;
            }
        }
        if let Err(error) = self.tables.publish(folder, SUMMARY) {
            let kept = "the earlier results are as they were, and the new rows are in the `.partial.csv` files";
            ending.errors.push(Diagnostic { message: format!("{}; {kept}", error.message), ..error });
            ending.files = Tables::NAMES.map(draft_name).into();
            return ending;
        }
        ending.files = Tables::NAMES.map(String::from).into();
        for (name, bytes) in pictures {
            match folder.write(&name, &bytes) {
                Ok(()) => ending.files.push(name),
                Err(error) => ending.errors.push(error),
            }
        }
        ending.files.push(SUMMARY.into());
        if let Err(error) = folder.write(SUMMARY, summary(&ending).as_bytes()) {
            ending.files.pop();
            ending.errors.push(error);
        }
        ending
    }
}

impl Observer for Scribe<'_> {
    fn sample(&mut self, sample: &Sample) -> ControlFlow<()> {
        self.take_down(|scribe| {
            scribe.recording.sample(sample);
            scribe.motion.iter_mut().for_each(|motion| _ = motion.sample(sample));
            if sample.kind == SampleKind::Row { scribe.tables.row(sample.columns) } else { Ok(()) }
        })
    }

    fn event(&mut self, event: &EventRecord) -> ControlFlow<()> {
        self.take_down(|scribe| {
            scribe.recording.event(event);
            scribe.motion.iter_mut().for_each(|motion| _ = motion.event(event));
            scribe.tables.event(event)
        })
    }

    fn step(&mut self, _: f64) -> ControlFlow<()> {
        self.carry_on()
    }

    fn wants_detail(&self) -> bool {
        self.recording.wants_detail() || self.motion.is_some()
    }

    fn detail_interval(&self) -> f64 {
        self.motion.as_ref().map_or(f64::INFINITY, Motion::detail_interval)
    }
}
