//! Parameters and starting values that match measurements.

#[cfg(feature = "yaml")]
mod data;
mod measurements;

use std::fmt;
use std::path::PathBuf;

use dalembert_runtime::analysis::{self, FIT_TOLERANCE, Fitting, Runs, default_threads};
use dalembert_runtime::system::Diagnostic;
use dalembert_runtime::{Simulation, readable};
use serde::{Serialize, Serializer};
use serde_json::{Map, Value, json};

pub use measurements::Measurements;

use crate::monitor::warn;
use crate::plan::Plan;
use crate::study::Study;
use crate::text::{briefs, cell, table};
use crate::{Error, Message, Model, Options};

/// The outcome of a [`Model::fit`], in the order of the free names.
///
/// It displays as the text of `dalembert fit`, and serialises as its JSON.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Fit {
    /// What was free, as the columns name it.
    pub names: Vec<String>,
    /// The values that it started from.
    pub initial: Vec<f64>,
    /// The best values.
    pub values: Vec<f64>,
    /// None where the data do not determine one.
    pub standard_errors: Vec<Option<f64>>,
    /// The root mean square of model less data, unweighted.
    pub rms: f64,
    /// How many measured values that is over.
    pub count: usize,
    /// Whether a minimum was reached.
    pub converged: bool,
    /// What the data cannot tell apart, and any other reason for doubt.
    pub warnings: Vec<Message>,
    /// Why the picture that was asked for could not be written. The values hold all the same.
    pub unwritten: Option<Message>,
    /// The folder that has its picture.
    drawn_in: Option<PathBuf>,
}

impl Model {
    /// Finds the `free` parameters and starting values by least squares, from their values under `options`.
    pub fn fit(&self, options: &Options, measurements: &Measurements, free: &[&str]) -> Result<Fit, Error> {
        Ok(Problem::new(&self.varying_under(free, options)?, options, measurements, free)?.solve(|| Ok(()))?.0)
    }

    /// The same, and it draws the data, the model and the residuals in `fit.png`.
    #[cfg(feature = "report")]
    pub fn fit_to(
        &self,
        options: &Options,
        measurements: &Measurements,
        free: &[&str],
        output: &crate::Output,
    ) -> Result<Fit, Error> {
        use dalembert_report::{Folder, fit_picture};
        // With no picture to draw, an earlier one must still go.
        let open =
            || (output.wanted.plots || output.folder.is_dir()).then(|| Folder::open(&output.folder, "fit")).transpose();
        let model = self.varying_under(free, options)?;
        let problem = Problem::new(&model, options, measurements, free)?;
        let (fit, found, folder) = problem.solve(open)?;
        let draw = || fit_picture(&model.system.description, &found, problem.start(&found.values).ok());
        let picture = output.wanted.plots.then(|| ("fit.png".to_owned(), draw()));
        let unwritten = folder.and_then(|folder| folder.replace_pictures(picture.as_slice()).err()).map(Message);
        Ok(Fit {
            drawn_in: (output.wanted.plots && unwritten.is_none()).then(|| output.folder.clone()),
            unwritten,
            ..fit
        })
    }
}

/// A model with its unknowns and its data.
struct Problem<'a> {
    study: Study<'a>,
    measurements: &'a Measurements,
    first: Simulation,
}

impl<'a> Problem<'a> {
    fn new(
        model: &'a Model,
        options: &'a Options,
        measurements: &'a Measurements,
        free: &[&str],
    ) -> Result<Self, Error> {
        let mut plan = Plan::new(model, options)?;
        plan.refuse_resuming("a fit")?;
        free.iter().try_for_each(|name| plan.vary(name).map(drop)).map_err(Error::input)?;
        warn(plan.monitor(), &measurements.warnings);
        let mut study = Study::new(plan);
        Ok(Self { first: study.tightened(FIT_TOLERANCE, &[])?, study, measurements })
    }

    fn start(&self, values: &[f64]) -> Result<Simulation, Vec<Diagnostic>> {
        self.study.with_family(|family| (family.start)(&(family.setup)(values).map_err(|error| vec![error])?))
    }

    /// `prepare` comes after all the checks of the input, and before the work.
    fn solve<T>(&self, prepare: impl FnOnce() -> Result<T, Diagnostic>) -> Result<(Fit, analysis::Fit, T), Error> {
        let (Self { study: Study { plan, .. }, measurements, first }, monitor) = (self, self.study.plan.monitor());
        let start = |values: &[f64]| self.start(values);
        let runs = Runs { start: &start, threads: default_threads(), cancelled: &|| monitor.is_interrupted() };
        let (found, prepared) = self.study.with_family(|family| {
            let fitting = Fitting::new(first, family, measurements.cells(plan.model)?, &runs).map_err(Error::input)?;
            let prepared = prepare().map_err(Error::input)?;
            monitor.progress(0.0);
            Ok::<_, Error>((
                fitting.solve(&|fraction| monitor.progress(fraction)).map_err(Error::simulation)?,
                prepared,
            ))
        })?;
        warn(monitor, &found.warnings);
        let fit = Fit {
            names: plan.varied.clone(),
            initial: found.initial.clone(),
            values: found.values.clone(),
            standard_errors: found.standard_errors.clone(),
            rms: found.rms,
            count: found.compared.len(),
            converged: found.converged,
            warnings: Message::list(&[&measurements.warnings[..], &found.warnings].concat()),
            unwritten: None,
            drawn_in: None,
        };
        Ok((fit, found, prepared))
    }
}

impl Serialize for Fit {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let named = |values: Vec<Value>| -> Map<String, Value> { self.names.iter().cloned().zip(values).collect() };
        let document = json!({
            "status": if self.converged { "ok" } else { "failed" },
            "parameters": named(self.values.iter().map(|&value| value.into()).collect()),
            "standard_errors": named(self.standard_errors.iter().map(|&error| error.into()).collect()),
            "rms": self.rms,
            "values": self.count,
            "warnings": briefs(&self.warnings),
        });
        document.serialize(serializer)
    }
}

impl fmt::Display for Fit {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let heading = ["", " start", " fitted", "standard error"].map(String::from).to_vec();
        let row = |(index, name): (usize, &String)| {
            let error = self.standard_errors[index].map_or("not determined".into(), |error| readable(error, 2));
            vec![name.clone(), cell(self.initial[index]), cell(self.values[index]), error]
        };
        let rows = table([heading].into_iter().chain(self.names.iter().enumerate().map(row)));
        write!(f, "{rows}\nrms {} over {} measured values", readable(self.rms, 4), self.count)?;
        self.drawn_in.iter().try_for_each(|folder| write!(f, "\nwrote fit.png to {}", folder.display()))
    }
}
