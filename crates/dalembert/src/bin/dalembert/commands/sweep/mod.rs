//! `dalembert sweep`

mod picture;
mod table;
mod tally;

use std::num::NonZero;
use std::ops::ControlFlow;
use std::time::Instant;

use dalembert_model::Target;
use dalembert_report::{self as report, Console, Failure, Folder, Progress, RunFlags, RunRequest, readable};
use dalembert_runtime::analysis::{self, Axis, Runs, default_threads};
use dalembert_runtime::system::Diagnostic;
use dalembert_runtime::{Setup, Simulation};
use serde_json::json;

use crate::loading::{Loaded, ModelArgs, Source};
use picture::Gallery;
use tally::Tally;

#[derive(clap::Args)]
#[command(mut_arg("animate", |flag| flag.hide(true)), mut_arg("save_state", |flag| flag.hide(true)))]
pub(crate) struct Sweep {
    #[command(flatten)]
    model: ModelArgs,
    /// Vary a parameter or a start over COUNT evenly spaced values; the last --vary changes fastest
    #[arg(long, value_name = "NAME=FROM:TO:COUNT", required = true)]
    vary: Vec<String>,
    /// Run only the I-th, from 1, of N equal parts of the grid
    #[arg(long, value_name = "I/N", value_parser = shard)]
    shard: Option<(usize, usize)>,
    /// Draw this column of sweep.csv [default: the outputs, or else the coordinates]
    #[arg(long, value_name = "COLUMN", conflicts_with = "no_plots")]
    plot: Vec<String>,
    /// How many runs at once [default: one for each core]
    #[arg(long, value_name = "COUNT")]
    threads: Option<NonZero<usize>>,
    #[command(flatten)]
    flags: RunFlags,
}

impl Sweep {
    pub(crate) fn execute(self, console: &Console) -> Result<(), Failure> {
        if self.flags.animate || self.flags.save_state.is_some() {
            let error = Diagnostic::error("a sweep writes neither an animation nor a saved state");
            return Err(error.remedy("repeat the run that you want with `dalembert run` and --set").into());
        }
        let loaded = self.model.load_to_run(&self.flags, console)?;
        let (targets, axes): (Vec<_>, _) =
            self.vary.iter().map(|text| axis(&loaded.source, text)).collect::<Result<_, _>>()?;
        let (shard, shards) = self.shard.unwrap_or((1, 1));
        let sweep = analysis::Sweep::new(&loaded.system.description, axes, (shard, shards))?;
        let mut request = loaded.request(&self.flags)?;
        if shards > 1 && self.flags.out.is_none() {
            request.out.push(format!("shard-{shard:0width$}-of-{shards}", width = shards.to_string().len()));
        }
        let saved = request.state()?;
        let start = |values: &[f64]| {
            let setup = setup(&loaded, &self.flags, &targets, values).map_err(|error| vec![error])?;
            match &saved {
                Some(saved) => Simulation::resume(loaded.system.clone(), &setup, saved),
                None => Simulation::new(loaded.system.clone(), &setup),
            }
        };
        let threads = self.threads.map_or_else(default_threads, NonZero::get);
        let runs = Runs { start: &start, threads, cancelled: &report::interrupted };
        sweep.check(&runs)?;
        let drawn = request.plots && shards == 1;
        let gallery = Gallery::new(&loaded.system.description, &sweep, &self.plot, drawn, console)?;
        report::protect(&request.out.join(table::NAME), loaded.source.files())?;
        write(&sweep, &runs, &request, gallery, shards == 1, console)
    }
}

/// Settings and flags may be expressions of what is varied, so they are worked out for each run.
pub(super) fn setup(
    loaded: &Loaded,
    flags: &RunFlags,
    targets: &[Target],
    values: &[f64],
) -> Result<Setup, Diagnostic> {
    let source = &loaded.source;
    let settings =
        targets.iter().zip(values).fold(source.settings.clone(), |all, (&target, &value)| all.with(target, value));
    let setup = source.setup(&settings, &loaded.system.description)?;
    Ok(flags.request(&source.model.name, setup, |text| settings.evaluate(&source.model, text))?.setup)
}

/// Runs the sweep into its folder. `whole` says that it is not a mere shard.
fn write(
    sweep: &analysis::Sweep,
    runs: &Runs,
    request: &RunRequest,
    mut gallery: Gallery,
    whole: bool,
    console: &Console,
) -> Result<(), Failure> {
    let folder = Folder::open(&request.out, "sweep")?;
    report::catch_interrupts();
    let mut table = table::create(&folder, sweep)?;
    let (started, progress, total) = (Instant::now(), Progress::new("sweep"), sweep.runs().len());
    let (mut tally, mut written) = (Tally::default(), Ok(()));
    sweep.run(runs, |row| {
        written = table::add(&mut table, sweep, &row);
        if written.is_err() {
            return ControlFlow::Break(());
        }
        tally.add(sweep, &row);
        gallery.add(&row);
        progress.update(tally.rows as f64 / total as f64);
        ControlFlow::Continue(())
    });
    drop(progress);
    let Tally { rows, failed, .. } = tally;
    let kept = |error: Diagnostic| Diagnostic { message: error.message + "; the rows that fitted are kept", ..error };
    written.and_then(|()| table.flush()).map_err(|error| Failure::Simulation(kept(error)))?;

    let pictures = gallery.draw();
    let files: Vec<String> = [table::NAME.to_owned()].into_iter().chain(pictures.iter().map(|p| p.0.clone())).collect();
    let published = folder.replace_pictures(Vec::new()).and_then(|()| table.publish(table::NAME));
    published.and_then(|()| folder.replace_pictures(pictures)).map_err(Failure::Simulation)?;
    console.warn(&tally.into_warnings());
    let error = if rows < total {
        Some(Diagnostic::error(format!("interrupted after {rows} of {total} runs; their rows are kept")))
    } else {
        (whole && failed == rows)
            .then(|| Diagnostic::error("every run failed").remedy("the last column of sweep.csv says why"))
    };
    let seconds = started.elapsed().as_secs_f64();
    let document = json!({
        "status": if error.is_some() { "failed" } else { "ok" },
        "runs": rows,
        "failed": failed,
        "threads": runs.threads,
        "seconds": seconds,
        "files": files,
        "warnings": console.warnings(),
    });
    console.answer(&document, || {
        let (seconds, files, out) = (readable(seconds, 3), files.join(", "), request.out.display());
        let runs = if rows == 1 { "run" } else { "runs" };
        format!("{rows} {runs}, {failed} failed, in {seconds} s\nwrote {files} to {out}")
    });
    error.map_or(Ok(()), |error| Err(Failure::Simulation(error)))
}

fn axis(source: &Source, text: &str) -> Result<(Target, Axis), Diagnostic> {
    let malformed = |cause: &str| {
        Diagnostic::error(format!("`--vary {text}` {cause}"))
            .remedy("write NAME=FROM:TO:COUNT, as in `--vary k=100:300:5`")
    };
    let (name, range) = text.split_once('=').ok_or_else(|| malformed("has no `=`"))?;
    let [from, to, count] = range.split(':').collect::<Vec<_>>()[..] else {
        return Err(malformed("needs three parts after the `=`"));
    };
    let (target, evaluate) = (source.model.target(name)?, |text| source.settings.evaluate(&source.model, text));
    let end = |text| evaluate(text).and_then(|value| source.model.check_setting(name, text).map(|()| value));
    let (from, to, count) = (end(from)?, end(to)?, evaluate(count)?);
    if count < 1.0 || count.fract() != 0.0 {
        return Err(malformed("must end in how many values to take, a whole number above 0"));
    }
    Ok((target, Axis { name: source.model.target_name(target), from, to, count: count as usize }))
}

fn shard(text: &str) -> Result<(usize, usize), &'static str> {
    let parsed = text
        .split_once('/')
        .and_then(|(shard, shards)| Some((shard.trim().parse().ok()?, shards.trim().parse().ok()?)));
    parsed.ok_or("expected two whole numbers, such as 3/8")
}
