//! The server of a live page.

use std::sync::{Mutex, PoisonError};

use pyo3::prelude::*;

#[pyclass(frozen, module = "dalembert._native")]
pub(crate) struct Viewer {
    #[pyo3(get)]
    url: String,
    serving: Mutex<Option<dalembert::Viewer>>,
}

impl From<dalembert::Viewer> for Viewer {
    fn from(viewer: dalembert::Viewer) -> Self {
        Self { url: viewer.url(), serving: Mutex::new(Some(viewer)) }
    }
}

#[pymethods]
impl Viewer {
    fn close(&self) {
        self.serving.lock().unwrap_or_else(PoisonError::into_inner).take();
    }
}
