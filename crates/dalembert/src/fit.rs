//! Parameters and starting values that match measurements.

use dalembert_runtime::analysis::{FIT_TOLERANCE, Fitting, Measurement, Runs, default_threads, unknown_name};
use dalembert_runtime::system::Diagnostic;

use crate::{Error, Message, Model, Options};

/// What a [`Model::fit`] is to match.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Measurements {
    columns: Vec<Measured>,
}

#[derive(Clone, Debug)]
struct Measured {
    name: String,
    weight: f64,
    samples: Vec<(f64, f64)>,
}

impl Measurements {
    /// None yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds `(time, value)` samples of one of [`Model::columns`], in any order. Its residuals are multiplied by
    /// `weight`, which is at best one over its noise.
    pub fn column(mut self, name: &str, weight: f64, samples: impl IntoIterator<Item = (f64, f64)>) -> Self {
        self.columns.push(Measured { name: name.into(), weight, samples: samples.into_iter().collect() });
        self
    }
}

/// The outcome of a [`Model::fit`], in the order of the free names.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Fit {
    /// The best values.
    pub values: Vec<f64>,
    /// None where the data do not determine one.
    pub standard_errors: Vec<Option<f64>>,
    /// The root mean square of model less data, unweighted.
    pub rms: f64,
    /// Whether a minimum was reached.
    pub converged: bool,
    /// What the data cannot tell apart, and any other reason for doubt.
    pub warnings: Vec<Message>,
}

impl Model {
    /// Finds the `free` parameters and starting values by least squares, from their values under `options`.
    pub fn fit(&self, options: &Options, measurements: &Measurements, free: &[&str]) -> Result<Fit, Error> {
        let (columns, mut data) = (self.columns(), Vec::new());
        for Measured { name, weight, samples } in &measurements.columns {
            let column = columns.iter().position(|column| column == name);
            let column = column.ok_or_else(|| Error::input(unknown_name(name, "a column", &columns)))?;
            if !(*weight > 0.0 && weight.is_finite()) {
                let error = Diagnostic::error(format!("the weight of `{name}` is {weight}"));
                return Err(Error::input(error.remedy("give a number above 0")));
            }
            data.extend(samples.iter().map(|&(t, value)| Measurement { t, column, value, weight: *weight }));
        }
        let mut setup = options.setup(&self.system.description)?;
        let first = self.start_with(&setup, &[], &[]).map_err(Error::inputs)?;
        setup.tolerance.get_or_insert(first.tolerance().min(FIT_TOLERANCE));
        let names: Vec<String> = free.iter().map(|&name| name.into()).collect();
        let start = |values: &[f64]| self.start_with(&setup, &names, values);
        let runs = Runs { start: &start, threads: default_threads(), cancelled: &|| false };
        let fitting = Fitting::new(&first, &names, data, &runs).map_err(Error::input)?;
        let fit = fitting.solve(&|_| {}).map_err(Error::simulation)?;
        let warnings = Message::list(&fit.warnings);
        Ok(Fit {
            values: fit.values,
            standard_errors: fit.standard_errors,
            rms: fit.rms,
            converged: fit.converged,
            warnings,
        })
    }
}
