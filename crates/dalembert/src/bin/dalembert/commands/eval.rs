//! `dalembert eval`

use std::ops::Range;

use dalembert_report::{Console, Failure};
use dalembert_symbolic::Options;
use serde_json::json;

use crate::loading::ModelArgs;
use crate::text::{self, cell, table};

#[derive(clap::Args)]
pub(crate) struct Eval {
    #[command(flatten)]
    model: ModelArgs,
}

impl Eval {
    pub(crate) fn execute(self, console: &Console) -> Result<(), Failure> {
        let loaded = self.model.load_with(Options { mass_matrix: true }, console)?;
        let (description, simulation) = (&loaded.system.description, loaded.start(console)?);
        let (columns, accelerations, mass_matrix) =
            (simulation.columns()?, simulation.accelerations(), simulation.mass_matrix());
        let names = |range: Range<usize>| description.columns[range].iter().map(|column| column.name.clone()).collect();
        let rates: Vec<String> = names(description.layout.rate_range());
        let document = json!({
            "coordinates": names(description.layout.position_range()),
            "rates": rates,
            "mass_matrix": mass_matrix,
            "accelerations": accelerations,
            "columns": text::columns_json(description, &columns),
        });
        console.answer(&document, || {
            let row = |(rate, row): (&String, &Vec<f64>)| {
                [rate.clone()].into_iter().chain(row.iter().copied().map(cell)).collect()
            };
            format!(
                "mass matrix\n{}\naccelerations\n{}\ncolumns\n{}",
                table(rates.iter().zip(mass_matrix.iter().flatten()).map(row)),
                table(rates.iter().zip(&accelerations).map(|(rate, &value)| vec![format!("der({rate})"), cell(value)])),
                text::columns(description, &columns),
            )
        });
        Ok(())
    }
}
