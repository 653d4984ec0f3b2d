//! The questions that take derivatives of runs.

use std::fmt::Display;
use std::path::PathBuf;

use dalembert::{Error, Goal, Options, Output, Periodic, Sweep};
use pyo3::prelude::*;
use pyo3::types::PyBytes;
use serde::Serialize;

use crate::arguments::{Answer, Request, answer, names};
use crate::failure::guarded;
use crate::model::Model;
use crate::simulation::Simulation;

#[pyclass(frozen, module = "dalembert._native")]
pub(crate) struct Figures(dalembert::Figures);

#[pymethods]
impl Figures {
    fn charts<'py>(&self, py: Python<'py>) -> PyResult<Vec<(String, Bound<'py, PyBytes>)>> {
        let charts = guarded(py, || py.detach(|| Ok(self.0.charts())))?;
        Ok(charts.into_iter().map(|(name, png)| (name, PyBytes::new(py, &png))).collect())
    }

    fn write(&self, py: Python, folder: PathBuf) -> PyResult<Vec<String>> {
        guarded(py, || py.detach(|| self.0.write(&Output::folder(folder))))
    }
}

/// The name, the ends and the count of a range.
type Range = (String, f64, f64, usize);

/// A section with its returns, or else a period; and what is ignored.
type Recurrence = (Option<(String, usize)>, String, Vec<String>);

/// Whether to maximise, the objective, the free values, the controls with their knots, and the constraints.
type Aims = (bool, String, Vec<String>, (Vec<String>, usize), Vec<String>);

/// What is asked, told apart by its shape.
#[derive(FromPyObject)]
pub(crate) enum Question {
    Optimum(Aims),
    Orbit(Recurrence, Option<Range>),
    Gradient(Vec<String>, Vec<String>),
    Rests(Range),
}

/// Some answers also have a simulation, and rows of numbers.
type Reply = (Answer, Figures, Option<Simulation>, Vec<Vec<f64>>);

/// With no question, it gives the Lyapunov exponents.
#[pyfunction]
pub(crate) fn ask(
    py: Python,
    model: &Model,
    request: Request,
    question: Option<Question>,
    progress: Option<Py<PyAny>>,
) -> PyResult<Reply> {
    model.ask(py, request, progress, move |model, options| reply(&model, options, question))
}

fn reply(model: &dalembert::Model, options: &Options, question: Option<Question>) -> Result<Reply, Error> {
    fn plain(found: &(impl Serialize + Display), figures: dalembert::Figures) -> Reply {
        (answer(found), Figures(figures), None, Vec::new())
    }
    let sweep = |(name, from, to, count): Range| Sweep::new().vary(&name, from, to, count);
    match question {
        None => model.lyapunov(options).map(|found| plain(&found, found.figures())),
        Some(Question::Gradient(of, by)) => {
            model.gradient(options, &names(&of), &names(&by)).map(|found| plain(&found, found.figures()))
        }
        Some(Question::Rests(range)) => {
            model.follow_equilibrium(options, &sweep(range)).map(|found| plain(&found, found.figures()))
        }
        Some(Question::Orbit((section, period, ignored), range)) => {
            let periodic =
                section.map_or_else(|| Periodic::period(period), |(name, returns)| Periodic::section(&name, returns));
            let periodic = ignored.iter().fold(periodic, |periodic, name| periodic.ignore(name));
            if let Some(range) = range {
                return model
                    .follow_orbit(options, &periodic, &sweep(range))
                    .map(|found| plain(&found, found.figures()));
            }
            let orbit = model.orbit(options, &periodic)?;
            Ok((answer(&orbit), Figures(orbit.figures()), Some(orbit.simulation.into()), orbit.samples))
        }
        Some(Question::Optimum((is_greatest, objective, free, (controls, knots), constraints))) => {
            let goal = if is_greatest { Goal::maximize(&objective) } else { Goal::minimize(&objective) };
            let goal = free.iter().fold(goal.knots(knots), |goal, text| goal.free(text));
            let goal = controls.iter().fold(goal, |goal, text| goal.control(text));
            let optimum = model.optimize(options, &constraints.iter().fold(goal, |goal, text| goal.such_that(text)))?;
            Ok((answer(&optimum), Figures(optimum.figures()), None, optimum.history.iter().map(Vec::from).collect()))
        }
    }
}
