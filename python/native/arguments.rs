//! What Python hands over, as the library's types.

use std::fmt::Display;
use std::path::PathBuf;

use dalembert::{Error, Options, Output, SavedState};
use pyo3::prelude::*;
use serde::Serialize;

use crate::failure::guarded;

#[derive(FromPyObject)]
enum Amount {
    Expression(String),
    Number(f64),
}

/// Read from the attributes of a `Request`.
#[derive(FromPyObject)]
pub(crate) struct Request {
    values: Vec<(String, Amount)>,
    duration: Option<Amount>,
    sample: Option<Amount>,
    tolerance: Option<Amount>,
    step: Option<Amount>,
    method: Option<String>,
    max_steps: Option<u64>,
    max_events: Option<u64>,
    saved: Option<String>,
}

impl Request {
    pub(crate) fn options(self, py: Python) -> PyResult<Options> {
        guarded(py, || self.try_into())
    }
}

impl TryFrom<Request> for Options {
    type Error = Error;

    fn try_from(request: Request) -> Result<Self, Error> {
        let mut options = request.values.iter().fold(Self::new(), |options, (name, value)| match value {
            Amount::Expression(text) => options.assign(&format!("{name}={text}")),
            Amount::Number(value) => options.set(name, *value),
        });
        let mut add = |amount, number: fn(Self, f64) -> Self, expression: fn(Self, &str) -> Self| match amount {
            Some(Amount::Expression(text)) => options = expression(std::mem::take(&mut options), &text),
            Some(Amount::Number(value)) => options = number(std::mem::take(&mut options), value),
            None => {}
        };
        add(request.duration, Self::duration, Self::duration_from);
        add(request.sample, Self::sample, Self::sample_from);
        add(request.tolerance, Self::tolerance, Self::tolerance_from);
        add(request.step, Self::step, Self::step_from);
        let options = request.method.map(|name| name.parse()).transpose()?.into_iter().fold(options, Self::method);
        let options = request.max_steps.into_iter().fold(options, Self::max_steps);
        let options = request.max_events.into_iter().fold(options, Self::max_events);
        Ok(request.saved.as_deref().map(SavedState::parse).transpose()?.into_iter().fold(options, Self::resume))
    }
}

/// A folder, and whether it gets the pictures, the animation, the page, the glTF file and the SVG charts.
pub(crate) type Files = (PathBuf, [bool; 5]);

pub(crate) fn output((folder, [plots, animation, html, gltf, svg]): Files) -> Output {
    Output::folder(folder).plots(plots).animation(animation).html(html).gltf(gltf).svg(svg).keep_rows(true)
}

/// A command's JSON and its text.
pub(crate) type Answer = (String, String);

pub(crate) fn answer(result: &(impl Serialize + Display)) -> Answer {
    (serde_json::json!(result).to_string(), result.to_string())
}

pub(crate) fn names(owned: &[String]) -> Vec<&str> {
    owned.iter().map(String::as_str).collect()
}
