//! One run, from a request to its files.

use std::fs::{self, File};
use std::io::Read;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::Arc;
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::console::pretty;
use super::folder::check_writable;
use super::pictures::Recording;
use super::tables::Tables;
use super::{Console, Failure, Folder, Progress, Seconds, Spread, Status, Summary};
use super::{catch_interrupts, interrupted, readable, write_atomically};
use crate::system::{Diagnostic, System};
use crate::{EventRecord, Observer, Sample, SampleKind, SavedState, Setup, Simulation, Stop};

const SUMMARY: &str = "summary.json";

/// All that a run needs besides its system, in numbers and paths.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct RunRequest {
    /// What differs from the model.
    pub setup: Setup,
    /// The folder for the results.
    pub out: PathBuf,
    /// Whether to draw the PNG pictures.
    pub plots: bool,
    /// Whether to draw the animation.
    pub animate: bool,
    /// Where to save the last state.
    pub save_state: Option<PathBuf>,
    /// The saved state to go on from.
    pub resume: Option<PathBuf>,
    /// Whether to print the summary as JSON.
    pub json: bool,
    /// What deriving and compiling took.
    pub seconds: Seconds,
}

impl RunRequest {
    /// The argument that [`main`] takes.
    pub fn to_argument(&self) -> Result<String, Diagnostic> {
        serde_json::to_string(self).map_err(|error| Diagnostic::error(format!("cannot pass on the flags: {error}")))
    }

    /// The files, other than pictures, that the run would replace.
    pub fn files(&self) -> impl Iterator<Item = PathBuf> {
        ["trajectory.csv", "events.csv", SUMMARY]
            .map(|name| self.out.join(name))
            .into_iter()
            .chain(self.save_state.clone())
    }
}

/// The whole of a generated binary, whose one argument is a [`RunRequest`] in JSON.
pub fn main(system: System) -> ExitCode {
    let argument = std::env::args_os().nth(1).unwrap_or_default();
    let Ok(request) = serde_json::from_str::<RunRequest>(&argument.to_string_lossy()) else {
        let error = Diagnostic::error("expected a run request in JSON as the one argument");
        let remedy = format!("use `cargo xtask run {}`, which takes the flags of `run`", system.description.name);
        return Console::new(false).finish(Err(error.remedy(remedy).into()));
    };
    let console = Console::new(request.json);
    console.finish(run_aloud(Arc::new(system), &request, &console))
}

/// Runs as a command does: with a progress bar and Ctrl-C caught, and then prints the warnings and the summary.
pub fn run_aloud(system: Arc<System>, request: &RunRequest, console: &Console) -> Result<(), Failure> {
    console.warn(&system.description.warnings);
    let mut summary = run(system, request, Some(console))?;
    console.warn(&summary.warnings);
    console.answer(&summary, || summary.text(&request.out));
    let last = summary.errors.pop();
    console.warn(&summary.errors);
    last.map_or(Ok(()), |error| Err(Failure::Simulation(error)))
}

/// Integrates, and writes the result files. A run that begins always gives a summary, which says if it failed.
pub fn run(system: Arc<System>, request: &RunRequest, console: Option<&Console>) -> Result<Summary, Vec<Diagnostic>> {
    let saved = request.resume.as_deref().map(read_state).transpose().map_err(|error| vec![error])?;
    let started = Instant::now();
    let mut simulation = match &saved {
        Some(saved) => Simulation::resume(system.clone(), &request.setup, saved)?,
        None => Simulation::new(system.clone(), &request.setup)?,
    };
    let assembling = started.elapsed();
    let mut progress = Progress::default();
    if let Some(console) = console {
        console.warn(simulation.warnings());
        catch_interrupts();
        progress = Progress::new(&system.description.name);
    }
    let (folder, tables) = open(&system, request).map_err(|error| vec![error])?;
    let recording = Recording::new(&system, request);
    let span = [simulation.time(), simulation.duration()];
    let mut scribe = Scribe { tables, recording, progress, span, busy: Duration::ZERO, error: None };

    let integrating = Instant::now();
    let ending = simulation.run(&mut scribe);
    let integrate = assembling + integrating.elapsed().saturating_sub(scribe.busy);
    scribe.progress = Progress::default();

    let mut summary =
        summarise(&simulation, &scribe, Seconds { integrate: integrate.as_secs_f64(), ..request.seconds });
    let can_go_on = ending.is_ok();
    match ending {
        Ok(Stop::Event(event)) => summary.stopped_by = Some(system.description.events[event].name.clone()),
        Ok(Stop::Interrupted) if scribe.error.is_none() => summary.fail(interruption(summary.t, request)),
        Ok(_) => {}
        Err(error) => summary.fail(error),
    }
    if let Some(path) = request.save_state.as_ref().filter(|_| can_go_on) {
        write_atomically(path, simulation.save().to_json().as_bytes()).unwrap_or_else(|error| summary.fail(error));
    }
    scribe.finish(&folder, &mut summary, || started.elapsed().saturating_sub(integrate));
    Ok(summary)
}

/// Reads a file that `--save-state` wrote.
pub fn read_state(path: &Path) -> Result<SavedState, Diagnostic> {
    const MOST_BYTES: u64 = 64 << 20;
    let refusal = |cause: String| Diagnostic::error(format!("cannot resume from `{}`: {cause}", path.display()));
    let unreadable = |cause: String| refusal(cause).remedy("give --resume a file that --save-state wrote");
    let mut text = String::new();
    let read = File::open(path).and_then(|file| file.take(MOST_BYTES + 1).read_to_string(&mut text));
    if read.map_err(|error| unreadable(error.to_string()))? as u64 > MOST_BYTES {
        return Err(unreadable(format!("it is larger than the limit of {} MiB", MOST_BYTES >> 20)));
    }
    let state = SavedState::from_json(text.trim_start_matches('\u{feff}'));
    state.map_err(|error| Diagnostic { remedy: error.remedy, ..refusal(error.message) })
}

fn open(system: &System, request: &RunRequest) -> Result<(Folder, Tables), Diagnostic> {
    request.save_state.as_deref().map(check_writable).transpose()?;
    let folder = Folder::open(&request.out, "run")?;
    let tables = Tables::create(&folder, &system.description)?;
    Ok((folder, tables))
}

fn interruption(t: f64, request: &RunRequest) -> Diagnostic {
    let remedy = match &request.save_state {
        Some(path) => format!("go on with --resume {}", path.display()),
        None => "with --save-state, such a run can be resumed".into(),
    };
    Diagnostic::error(format!("interrupted at t = {}; the results up to then are kept", readable(t, 9))).remedy(remedy)
}

fn summarise(simulation: &Simulation, scribe: &Scribe, seconds: Seconds) -> Summary {
    let (description, statistics, tables) = (&simulation.system().description, simulation.statistics(), &scribe.tables);
    let named = |value: &dyn Fn(usize) -> f64| -> Map<String, Value> {
        (0..tables.last.len())
            .map(|index| (description.columns[index].name.clone(), (value(index) + 0.0).into()))
            .collect()
    };
    let spread = |part: fn(&Spread) -> f64| named(&|index| part(&tables.spreads[index]));
    let mut warnings = description.warnings.clone();
    warnings.extend(simulation.warnings().iter().filter(|warning| !description.warnings.contains(warning)).cloned());
    warnings.extend(scribe.recording.warnings());
    Summary {
        status: Status::Ok,
        model: description.name.clone(),
        t: simulation.time(),
        stopped_by: None,
        errors: Vec::new(),
        steps: statistics.steps,
        evaluations: statistics.evaluations,
        impacts: statistics.impacts,
        events: statistics.events,
        rows: tables.rows,
        energy_error: statistics.energy_error,
        constraint_error: statistics.constraint_error,
        min_gap: statistics.min_gap,
        seconds,
        method: statistics.method,
        tolerance: simulation.tolerance(),
        warnings,
        files: Vec::new(),
        last: named(&|index| tables.last[index]),
        min: spread(|spread| spread.min),
        max: spread(|spread| spread.max),
        rms: spread(Spread::rms),
    }
}

/// Takes down what the simulation tells it.
struct Scribe<'a> {
    tables: Tables,
    recording: Recording<'a>,
    progress: Progress,
    /// The times at which the run starts and is to end.
    span: [f64; 2],
    /// The time spent here, and not in integrating.
    busy: Duration,
    /// The write that failed; nothing is written after it.
    error: Option<Diagnostic>,
}

impl Scribe<'_> {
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

    /// Puts the new results in the place of the old. All is drawn first, and the old summary and pictures go before
    /// any new file comes, so that the folder never mixes two runs.
    fn finish(mut self, folder: &Folder, summary: &mut Summary, writing: impl Fn() -> Duration) {
        let flushed = self.tables.flush();
        if let Some(error) = self.error.or(flushed.err()) {
            let spared = self.tables.would_replace(folder);
            let kept = if spared {
                "stay in the `.partial.csv` files, and the earlier results as they were"
            } else {
                "are kept"
            };
            let message = format!("{}, at t = {}; the rows written {kept}", error.message, readable(summary.t, 9));
            summary.fail(Diagnostic { message, ..error });
            if spared {
                summary.files = vec!["trajectory.partial.csv".into(), "events.partial.csv".into()];
                return;
            }
        }
        let pictures = self.recording.draw(folder);
        let replace = || {
            folder.remove_pictures()?;
            // If it cannot go, writing the new one will say why.
            let _ = fs::remove_file(folder.file(SUMMARY));
            summary.files = self.tables.publish(folder)?;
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
