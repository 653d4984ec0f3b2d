//! `dalembert fit`

mod data;
mod picture;

use std::path::PathBuf;

use clap::ValueHint;
use dalembert_report::{self as report, Console, Failure, Folder, Progress, RunFlags, readable};
use dalembert_runtime::analysis::{self, FIT_TOLERANCE, Fitting, Runs, default_threads};
use dalembert_runtime::system::Diagnostic;
use dalembert_runtime::{Setup, Simulation};
use serde_json::{Map, Value, json};

use crate::loading::ModelArgs;
use crate::text::{cell, table};

/// The flags of `run` that make no sense here.
const UNUSED: [&str; 5] = ["duration", "sample", "animate", "save_state", "resume"];

#[derive(clap::Args)]
#[command(mut_args = |flag| { let unused = UNUSED.contains(&flag.get_id().as_str()); flag.hide(unused) })]
pub(crate) struct Fit {
    #[command(flatten)]
    model: ModelArgs,
    /// The measurements: a column `t`, and columns named as in trajectory.csv
    #[arg(long, value_name = "FILE.csv", value_hint = ValueHint::FilePath)]
    data: PathBuf,
    /// A parameter or a start to find; it begins at its value in the model, or in --set
    #[arg(long, value_name = "NAME", required = true)]
    free: Vec<String>,
    /// Multiply a column's residuals by this, at best one over its noise; 0 leaves the column out
    #[arg(long, value_name = "COLUMN=WEIGHT")]
    weight: Vec<String>,
    #[command(flatten)]
    flags: RunFlags,
}

impl Fit {
    pub(crate) fn execute(self, console: &Console) -> Result<(), Failure> {
        let RunFlags { duration, sample, animate, save_state, resume, .. } = &self.flags;
        if duration.is_some() || sample.is_some() || *animate || save_state.is_some() || resume.is_some() {
            let error = Diagnostic::error("a fit takes no --duration, --sample, --animate, --save-state or --resume");
            return Err(error.remedy("leave it out: each run lasts from t = 0 to the end of the data").into());
        }
        let loaded = self.model.load(console)?;
        let model = &loaded.source.model;
        let targets = self.free.iter().map(|name| model.target(name)).collect::<Result<Vec<_>, _>>()?;
        let names: Vec<String> = targets.iter().map(|&target| model.target_name(target)).collect();
        let data = data::read(&self.data, &self.weight, &loaded, console)?;
        let request = loaded.request(&self.flags)?;

        let first = Simulation::new(loaded.system.clone(), &request.setup)?;
        let tolerance = request.setup.tolerance.unwrap_or(first.tolerance().min(FIT_TOLERANCE));
        let start = |values: &[f64]| {
            let setup = super::sweep::setup(&loaded, &self.flags, &targets, values).map_err(|error| vec![error])?;
            Simulation::new(loaded.system.clone(), &Setup { tolerance: Some(tolerance), ..setup })
        };
        let runs = Runs { start: &start, threads: default_threads(), cancelled: &report::interrupted };
        let fitting = Fitting::new(&first, &names, data, &runs)?;
        let folder = (request.plots || request.out.is_dir()).then(|| Folder::open(&request.out, "fit")).transpose()?;

        report::catch_interrupts();
        let progress = Progress::new("fit");
        let fit = fitting.solve(&|fraction| progress.update(fraction)).map_err(Failure::Simulation)?;
        drop(progress);
        console.warn(&fit.warnings);
        let picture =
            request.plots.then(|| ("fit.png".to_owned(), picture::draw(&loaded.system.description, &fit, &runs)));
        let drawn = folder.as_ref().map_or(Ok(()), |folder| folder.replace_pictures(picture.into_iter().collect()));

        let named = |values: Vec<Value>| -> Map<String, Value> { names.iter().cloned().zip(values).collect() };
        let document = json!({
            "status": if fit.converged { "ok" } else { "failed" },
            "parameters": named(fit.values.iter().map(|&value| value.into()).collect()),
            "standard_errors": named(fit.standard_errors.iter().map(|&error| error.into()).collect()),
            "rms": fit.rms,
            "values": fit.compared.len(),
            "warnings": console.warnings(),
        });
        console.answer(&document, || {
            let wrote = format!("wrote fit.png to {}", request.out.display());
            summary(&names, &fit) + if request.plots && drawn.is_ok() { &wrote } else { "" }
        });
        drawn.map_err(Failure::Simulation)?;
        if fit.converged {
            return Ok(());
        }
        let cause = if report::interrupted() { "was interrupted" } else { "stopped short of a minimum" };
        let error = Diagnostic::error(format!("the fit {cause}; these are the best values found"));
        Err(Failure::Simulation(
            error.remedy("go on from them, or from others, with --set; or fit to fewer seconds of data"),
        ))
    }
}

fn summary(names: &[String], fit: &analysis::Fit) -> String {
    let heading = ["", " start", " fitted", "standard error"].map(String::from).to_vec();
    let row = |(index, name): (usize, &String)| {
        let error = fit.standard_errors[index].map_or("not determined".into(), |error| readable(error, 2));
        vec![name.clone(), cell(fit.initial[index]), cell(fit.values[index]), error]
    };
    let rows = table([heading].into_iter().chain(names.iter().enumerate().map(row)));
    format!("{rows}\nrms {} over {} measured values\n", readable(fit.rms, 4), fit.compared.len())
}
