//! The equations of motion in numbers, at one instant.

use std::fmt;

use serde::{Serialize, Serializer};
use serde_json::json;

use crate::text::{self, cell, table};
use crate::{Error, Model, Options};

/// What `dalembert eval` reports. It displays as that command's text, and serialises as its JSON.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Evaluation {
    model: Model,
    /// See [`Simulation::mass_matrix`](crate::Simulation::mass_matrix).
    pub mass_matrix: Option<Vec<Vec<f64>>>,
    /// The time derivatives of [`Model::rates`].
    pub accelerations: Vec<f64>,
    /// The values of [`Model::columns`].
    pub columns: Vec<f64>,
}

impl Model {
    /// The mass matrix, the accelerations and every column, at the start.
    pub fn evaluate(&self, options: &Options) -> Result<Evaluation, Error> {
        let start = self.with_mass_matrix()?.start(options)?.inner;
        let mut columns = start.columns().map_err(Error::input)?;
        columns.truncate(self.column_count());
        Ok(Evaluation {
            model: self.clone(),
            mass_matrix: start.mass_matrix(),
            accelerations: start.accelerations(),
            columns,
        })
    }
}

impl Serialize for Evaluation {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let document = json!({
            "coordinates": self.model.positions(),
            "rates": self.model.rates(),
            "mass_matrix": self.mass_matrix,
            "accelerations": self.accelerations,
            "columns": text::columns_json(&self.model.system.description, &self.columns),
        });
        document.serialize(serializer)
    }
}

impl fmt::Display for Evaluation {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let rates = self.model.rates();
        let row = |(rate, row): (&&str, &Vec<f64>)| {
            [rate.to_string()].into_iter().chain(row.iter().copied().map(cell)).collect()
        };
        write!(
            f,
            "mass matrix\n{}\naccelerations\n{}\ncolumns\n{}",
            table(rates.iter().zip(self.mass_matrix.iter().flatten()).map(row)),
            table(
                rates.iter().zip(&self.accelerations).map(|(rate, &value)| vec![format!("der({rate})"), cell(value)])
            ),
            text::columns(&self.model.system.description, &self.columns).trim_end(),
        )
    }
}
