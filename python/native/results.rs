//! What a run gave.

use dalembert::{Error, Event, Options};
use numpy::{PyArray1, ToPyArray};
use pyo3::exceptions::PyBaseException;
use pyo3::prelude::*;
use pyo3::types::PyBytes;
use std::sync::Arc;

use crate::arguments::{Answer, answer};
use crate::failure::{exception, guarded};
use crate::simulation::Simulation;
use crate::work::Work;

/// The time, the kind, the name, the impulse, the change in energy and the state.
pub(crate) type Row<'a> = (f64, &'a str, &'a str, f64, f64, &'a [f64]);

pub(crate) fn rows(events: &[Event]) -> Vec<Row<'_>> {
    events
        .iter()
        .map(|it| (it.t, it.kind, it.name.as_str(), it.impulse, it.energy_change, it.state.as_slice()))
        .collect()
}

#[pyclass(frozen, module = "dalembert._native")]
pub(crate) struct Results(Arc<Result<dalembert::Results, Error>>);

impl Results {
    /// It is an error only if the run never began.
    pub(crate) fn new(ended: Result<dalembert::Results, Error>) -> Result<Self, Error> {
        match ended {
            Err(error) if error.results().is_none() => Err(error),
            ended => Ok(Self(Arc::new(ended))),
        }
    }

    fn inner(&self) -> &dalembert::Results {
        self.0.as_ref().as_ref().map_or_else(Error::results, Some).expect("the run began")
    }
}

#[pymethods]
impl Results {
    fn error(&self, py: Python) -> Option<Py<PyBaseException>> {
        self.0.as_ref().as_ref().err().map(|error| exception(py, error).into_value(py))
    }

    fn summary(&self) -> Answer {
        answer(self.inner().summary())
    }

    fn column<'py>(&self, py: Python<'py>, name: &str) -> PyResult<Bound<'py, PyArray1<f64>>> {
        guarded(py, || Ok(self.inner().column(name)?.to_pyarray(py)))
    }

    fn events(&self) -> Vec<Row<'_>> {
        rows(self.inner().events())
    }

    fn simulation(&self) -> Simulation {
        self.inner().simulation().clone().into()
    }

    fn charts<'py>(&self, py: Python<'py>) -> PyResult<Vec<(String, Bound<'py, PyBytes>)>> {
        let results = Self(self.0.clone());
        let charts = Work::new(Options::new()).finish(py, move |_| Ok(results.inner().charts()))?;
        Ok(charts.into_iter().map(|(name, png)| (name, PyBytes::new(py, &png))).collect())
    }
}
