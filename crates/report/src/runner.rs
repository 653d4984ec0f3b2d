//! One run, from a request to its files.

use std::process::ExitCode;
use std::sync::Arc;
use std::time::Instant;

use dalembert_runtime::{Simulation, Stop};
use dalembert_system::{Diagnostic, System};
use serde_json::{Map, Value};

use super::files::{cannot_write, check_writable, write_whole};
use super::scribe::Scribe;
use super::{Console, Failure, Progress, RunRequest, Seconds, Status, Summary};
use super::{catch_interrupts, readable};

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
    let saved = request.state().map_err(|error| vec![error])?;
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
    request.save_state.as_deref().map(check_writable).transpose().map_err(|error| vec![error])?;
    let span = [simulation.time(), simulation.duration()];
    let mut scribe = Scribe::new(&system, request, progress, span).map_err(|error| vec![error])?;

    let integrating = Instant::now();
    simulation.measure_outputs();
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
        let saved = write_whole(path, simulation.save().to_json().as_bytes(), true);
        saved.unwrap_or_else(|error| summary.fail(cannot_write(path, &error)));
    }
    scribe.finish(&mut summary, || started.elapsed().saturating_sub(integrate));
    Ok(summary)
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
    let measures = simulation.measures();
    let mut spreads: Vec<[f64; 3]> = tables.spreads.iter().map(|rows| [rows.min, rows.max, rows.rms()]).collect();
    measures.iter().for_each(|measure| spreads[measure.column] = [measure.min, measure.max, measure.rms]);
    let [min, max, rms] = [0, 1, 2].map(|part| named(&|index| spreads[index][part]));
    let mut warnings = description.warnings.clone();
    warnings.extend(simulation.warnings().iter().filter(|warning| !description.warnings.contains(warning)).cloned());
    warnings.extend(measures.iter().filter_map(|measure| measure.warning(description, simulation.tolerance())));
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
        fallbacks: statistics.fallbacks,
        rows: tables.rows,
        energy_error: statistics.energy_error,
        constraint_error: statistics.constraint_error,
        state_error: statistics.state_error,
        min_gap: statistics.min_gap,
        seconds,
        method: statistics.method,
        tolerance: simulation.tolerance(),
        warnings,
        files: Vec::new(),
        last: named(&|index| tables.last[index]),
        min,
        max,
        rms,
    }
}
