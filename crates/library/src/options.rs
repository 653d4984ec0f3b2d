//! How one simulation differs from its model file.

use std::str::FromStr;
use std::sync::Arc;

use dalembert_runtime::Setup;
use dalembert_runtime::system::{self, Diagnostic};

use crate::monitor::Shared;
use crate::{Error, Monitor, SavedState};

/// How to integrate.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Method {
    /// Explicitly, and implicitly while the model is stiff.
    Auto,
    /// Always explicitly.
    Explicit,
    /// Always implicitly.
    Implicit,
    /// By fixed steps in impulses, for piles in which single impacts do not matter.
    Stepping,
}

/// Reads a name as a model file has it: `auto`, `explicit`, `implicit` or `stepping`.
impl FromStr for Method {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        let methods = [Self::Auto, Self::Explicit, Self::Implicit, Self::Stepping];
        crate::text::choose(name, "a method", ["auto", "explicit", "implicit", "stepping"], methods)
    }
}

/// A value for a parameter or a start.
#[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
#[serde(untagged)]
pub(crate) enum Assignment {
    Number(String, f64),
    /// `NAME=EXPRESSION`
    Text(String),
}

/// The value of a setting.
#[derive(Clone, Debug)]
enum Amount {
    Number(f64),
    Expression(String),
}

/// Parameters, starting values and settings. What is not set stays as in the model file.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Options {
    pub(crate) values: Vec<Assignment>,
    duration: Option<Amount>,
    sample: Option<Amount>,
    tolerance: Option<Amount>,
    step: Option<Amount>,
    /// Its method and its limits.
    setup: Setup,
    pub(crate) saved: Option<SavedState>,
    pub(crate) monitor: Shared,
}

impl Options {
    /// Changes nothing.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets a parameter, or the start of a coordinate (`x`), a rate (`der(x)`, `R.wz`) or a state.
    /// What the model defines from a parameter follows it.
    pub fn set(mut self, name: &str, value: f64) -> Self {
        self.values.push(Assignment::Number(name.into(), value));
        self
    }

    /// Sets one by a text such as `der(x)=sqrt(g*l)` or `theta=30 deg`, as `--set` does. The expression may use
    /// parameters, and follows those that a sweep or a fit varies. Generated code takes only a plain number.
    pub fn assign(mut self, assignment: &str) -> Self {
        self.values.push(Assignment::Text(assignment.into()));
        self
    }

    /// The time at which a run, or each run of a sweep, ends.
    pub fn duration(mut self, seconds: f64) -> Self {
        self.duration = Some(Amount::Number(seconds));
        self
    }

    /// The same, as an expression of parameters. See [`assign`](Self::assign).
    pub fn duration_from(mut self, expression: &str) -> Self {
        self.duration = Some(Amount::Expression(expression.into()));
        self
    }

    /// The time between the rows of a run.
    pub fn sample(mut self, seconds: f64) -> Self {
        self.sample = Some(Amount::Number(seconds));
        self
    }

    /// The same, as an expression of parameters. See [`assign`](Self::assign).
    pub fn sample_from(mut self, expression: &str) -> Self {
        self.sample = Some(Amount::Expression(expression.into()));
        self
    }

    /// The accuracy asked for, from 1e-14 to 1e-2.
    pub fn tolerance(mut self, tolerance: f64) -> Self {
        self.tolerance = Some(Amount::Number(tolerance));
        self
    }

    /// The same, as an expression of parameters. See [`assign`](Self::assign).
    pub fn tolerance_from(mut self, expression: &str) -> Self {
        self.tolerance = Some(Amount::Expression(expression.into()));
        self
    }

    /// How to integrate.
    pub fn method(mut self, method: Method) -> Self {
        self.setup.method = Some(match method {
            Method::Auto => system::Method::Auto,
            Method::Explicit => system::Method::Explicit,
            Method::Implicit => system::Method::Implicit,
            Method::Stepping => system::Method::Stepping,
        });
        self
    }

    /// The fixed step of [`Method::Stepping`].
    pub fn step(mut self, seconds: f64) -> Self {
        self.step = Some(Amount::Number(seconds));
        self
    }

    /// The same, as an expression of parameters. See [`assign`](Self::assign).
    pub fn step_from(mut self, expression: &str) -> Self {
        self.step = Some(Amount::Expression(expression.into()));
        self
    }

    /// The number of steps after which a simulation fails; by default 100 million.
    pub fn max_steps(mut self, count: u64) -> Self {
        self.setup.max_steps = Some(count);
        self
    }

    /// The number of events after which a simulation fails; by default one million.
    pub fn max_events(mut self, count: u64) -> Self {
        self.setup.max_events = Some(count);
        self
    }

    /// Goes on from a saved state, with its parameters, in place of the model's start. What is set changes at that instant.
    pub fn resume(self, saved: SavedState) -> Self {
        Self { saved: Some(saved), ..self }
    }

    /// Tells a monitor of warnings and progress, and lets it interrupt.
    pub fn monitor(self, monitor: Arc<dyn Monitor>) -> Self {
        Self { monitor: Shared(Some(monitor)), ..self }
    }

    /// With these in place of its own.
    #[cfg(all(feature = "yaml", feature = "report"))]
    pub(crate) fn with_values(self, values: Vec<Assignment>) -> Self {
        Self { values, ..self }
    }

    /// All in them that can change a result, as text.
    #[cfg(feature = "report")]
    pub(crate) fn content(&self) -> String {
        let Self { values, duration, sample, tolerance, step, setup, saved, monitor: _ } = self;
        format!("{:?}", (values, duration, sample, tolerance, step, setup, saved.as_ref().map(SavedState::to_json)))
    }

    /// Whether any value that a derivative needs is an expression, and so may follow what is varied.
    pub(crate) fn has_expressions(&self) -> bool {
        matches!(self.duration, Some(Amount::Expression(_)))
            || self.values.iter().any(|it| matches!(it, Assignment::Text(_)))
    }

    /// All but the values of parameters and starts. `evaluate` gives the value of an expression.
    pub(crate) fn settings(&self, evaluate: impl Fn(&str) -> Result<f64, Diagnostic>) -> Result<Setup, Diagnostic> {
        let value = |name: &str, amount: &Option<Amount>| match amount {
            None => Ok(None),
            Some(Amount::Number(value)) => Ok(Some(*value)),
            Some(Amount::Expression(text)) => evaluate(text)
                .map(Some)
                .map_err(|error| Diagnostic { message: format!("in --{name}: {}", error.message), ..error }),
        };
        Ok(Setup {
            duration: value("duration", &self.duration)?,
            sample: value("sample", &self.sample)?,
            tolerance: value("tolerance", &self.tolerance)?,
            step: value("step", &self.step)?,
            ..self.setup.clone()
        })
    }
}
