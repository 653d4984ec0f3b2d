//! A model in motion.

use dalembert::{Message, Options, Stop};
use pyo3::prelude::*;

use crate::arguments::{Answer, answer, names};
use crate::failure::{guarded, warn_anew};
use crate::model::Model;
use crate::results::{Row, rows};
use crate::work::{Signals, Work};

#[pyclass(module = "dalembert._native")]
pub(crate) struct Simulation {
    inner: dalembert::Simulation,
    /// The warnings that the user has had.
    told: Vec<Message>,
}

impl From<dalembert::Simulation> for Simulation {
    fn from(inner: dalembert::Simulation) -> Self {
        Self { told: inner.warnings(), inner }
    }
}

#[pymethods]
impl Simulation {
    #[getter]
    fn time(&self) -> f64 {
        self.inner.time()
    }

    #[getter]
    fn duration(&self) -> f64 {
        self.inner.duration()
    }

    fn model(&self) -> Model {
        self.inner.model().clone().into()
    }

    fn copy(&self) -> Self {
        Self { inner: self.inner.clone(), told: self.told.clone() }
    }

    fn get(&self, py: Python, name: &str) -> PyResult<f64> {
        guarded(py, || self.inner.get(name))
    }

    fn set(&mut self, py: Python, name: &str, value: f64) -> PyResult<()> {
        guarded(py, || self.inner.set(name, value))
    }

    /// Gives the name of the event that stopped it, if one did.
    fn advance_to(&mut self, py: Python, time: f64) -> PyResult<Option<String>> {
        let (signals, inner) = (Signals::new(), &mut self.inner);
        let stop = guarded(py, || py.detach(|| inner.advance_monitored(time, &signals)));
        warn_anew(py, signals.finish()?, &mut self.told)?;
        Ok(if let Stop::Event(name) = stop? { Some(name) } else { None })
    }

    fn events(&self) -> Vec<Row<'_>> {
        rows(self.inner.events())
    }

    fn columns(&self, py: Python) -> PyResult<Vec<f64>> {
        guarded(py, || self.inner.columns())
    }

    fn accelerations(&self) -> Vec<f64> {
        self.inner.accelerations()
    }

    fn mass_matrix(&self, py: Python) -> PyResult<Option<Vec<Vec<f64>>>> {
        guarded(py, || py.detach(|| Ok(self.inner.mass_matrix())))
    }

    fn start_measuring(&mut self, py: Python, columns: Vec<String>) -> PyResult<()> {
        guarded(py, || self.inner.start_measuring(&names(&columns)))
    }

    /// The least, the greatest, the integral and the root mean square.
    fn measure(&mut self, py: Python, name: &str) -> PyResult<[f64; 4]> {
        let (measure, warnings) = guarded(py, || Ok((self.inner.measure(name)?, self.inner.warnings())))?;
        warn_anew(py, warnings, &mut self.told)?;
        Ok([measure.min, measure.max, measure.integral, measure.rms])
    }

    fn audit(&self, py: Python) -> PyResult<String> {
        guarded(py, || Ok(serde_json::json!(self.inner.audit()).to_string()))
    }

    fn warnings(&self, py: Python) -> PyResult<Vec<String>> {
        guarded(py, || Ok(self.inner.warnings().iter().map(Message::brief).collect()))
    }

    fn save(&self, py: Python) -> PyResult<String> {
        guarded(py, || Ok(self.inner.save()))
    }

    /// It works on a copy, which Ctrl-C can leave behind.
    fn linearize(&self, py: Python, inputs: Vec<String>, outputs: Vec<String>) -> PyResult<Answer> {
        let mut copy = self.inner.clone();
        let linearize =
            move |_: &Options| Ok((answer(&copy.linearize(&names(&inputs), &names(&outputs))?), copy.warnings()));
        let (linear, warnings) = Work::new(Options::new()).finish(py, linearize)?;
        warn_anew(py, warnings, &mut self.told.clone()).map(|()| linear)
    }
}
