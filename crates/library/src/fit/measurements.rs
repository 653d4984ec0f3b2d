//! What a fit is to match.

use dalembert_runtime::analysis::Measurement;
use dalembert_runtime::system::Diagnostic;

use crate::{Error, Model};

/// What a [`Model::fit`] is to match.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Measurements {
    columns: Vec<Measured>,
    /// What reading them warned of.
    pub(super) warnings: Vec<Diagnostic>,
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

    /// Every filled cell of a CSV file, in the columns that the model has too, as `dalembert fit` reads it. A column
    /// has the weight 1 unless it is given another, and 0 leaves it out.
    #[cfg(feature = "yaml")]
    pub fn read(path: impl AsRef<std::path::Path>, model: &Model, weights: &[(&str, f64)]) -> Result<Self, Error> {
        super::data::read(path.as_ref(), &model.system.description, weights).map_err(Error::input)
    }

    /// Adds `(time, value)` samples of one of [`Model::columns`], in any order. Its residuals are multiplied by
    /// `weight`, which is at best one over its noise.
    pub fn column(mut self, name: &str, weight: f64, samples: impl IntoIterator<Item = (f64, f64)>) -> Self {
        self.columns.push(Measured { name: name.into(), weight, samples: samples.into_iter().collect() });
        self
    }

    pub(super) fn cells(&self, model: &Model) -> Result<Vec<Measurement>, Error> {
        let mut cells = Vec::new();
        for Measured { name, weight, samples } in &self.columns {
            let column = model.column(name)?;
            if !(*weight > 0.0 && weight.is_finite()) {
                let error = Diagnostic::error(format!("the weight of `{name}` is {weight}"));
                return Err(Error::input(error.remedy("give a number above 0")));
            }
            cells.extend(samples.iter().map(|&(t, value)| Measurement { t, column, value, weight: *weight }));
        }
        Ok(cells)
    }
}
