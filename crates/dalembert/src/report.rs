//! A run to files, as the command line makes it.

use std::path::PathBuf;

use dalembert_report::{self as report, RunRequest};

use crate::{Audit, Error, Model, Options};

/// Which files [`Model::run`] writes, and where.
#[derive(Clone, Debug)]
#[must_use]
pub struct Output {
    folder: PathBuf,
    plots: bool,
    animation: bool,
}

impl Output {
    /// The tables, the summary and the PNG pictures, in this folder, which is made if need be.
    pub fn folder(path: impl Into<PathBuf>) -> Self {
        Self { folder: path.into(), plots: true, animation: false }
    }

    /// Whether to draw the PNG pictures.
    pub fn plots(self, plots: bool) -> Self {
        Self { plots, ..self }
    }

    /// Whether to draw `animation.gif`.
    pub fn animation(self, animation: bool) -> Self {
        Self { animation, ..self }
    }
}

impl Model {
    /// Does what `dalembert run` does, but prints nothing: warnings are in `summary.json`.
    /// A run that fails still keeps its results up to that time.
    pub fn run(&self, options: &Options, output: &Output) -> Result<Audit, Error> {
        let (setup, out) = (options.setup(&self.system.description)?, output.folder.clone());
        let request =
            RunRequest { setup, out, plots: output.plots, animate: output.animation, ..RunRequest::default() };
        request.spare(self.data_files.iter()).map_err(Error::input)?;
        let report::Summary {
            errors,
            steps,
            evaluations,
            impacts,
            fallbacks,
            energy_error,
            constraint_error,
            state_error,
            min_gap,
            ..
        } = report::run(self.system.clone(), &request, None).map_err(Error::inputs)?;
        match errors.into_iter().next() {
            Some(error) => Err(Error::simulation(error)),
            None => Ok(Audit {
                steps,
                evaluations,
                impacts,
                fallbacks,
                energy_error,
                constraint_error,
                state_error,
                min_gap,
            }),
        }
    }
}
