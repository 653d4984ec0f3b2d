//! How one simulation differs from its model file.

use dalembert_runtime::Setup;
use dalembert_runtime::system::{self, Description};

use crate::Error;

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

/// Parameters, starting values and settings. What is not set stays as in the model file.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Options {
    values: Vec<(String, f64)>,
    setup: Setup,
}

impl Options {
    /// Changes nothing.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets a parameter, or the start of a coordinate (`x`), a rate (`der(x)`, `R.wz`) or a state.
    /// What the model defines from a parameter follows it.
    pub fn set(mut self, name: &str, value: f64) -> Self {
        self.values.push((name.into(), value));
        self
    }

    /// The time at which a run to files, or each run of a sweep, ends.
    pub fn duration(mut self, seconds: f64) -> Self {
        self.setup.duration = Some(seconds);
        self
    }

    /// The time between the rows of a run to files.
    pub fn sample(mut self, seconds: f64) -> Self {
        self.setup.sample = Some(seconds);
        self
    }

    /// The accuracy asked for, from 1e-14 to 1e-2.
    pub fn tolerance(mut self, tolerance: f64) -> Self {
        self.setup.tolerance = Some(tolerance);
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
        self.setup.step = Some(seconds);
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

    pub(crate) fn setup(&self, description: &Description) -> Result<Setup, Error> {
        let mut setup = self.setup.clone();
        self.values.iter().try_for_each(|(name, value)| setup.set(description, name, *value)).map_err(Error::input)?;
        Ok(setup)
    }
}
