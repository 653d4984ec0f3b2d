//! `dalembert linearize`

use std::sync::Arc;

use dalembert::Error;
use serde_json::json;

use super::model::ModelArgs;
use crate::Console;

#[derive(clap::Args)]
pub(super) struct Linearize {
    #[command(flatten)]
    model: ModelArgs,
    /// A parameter to take as an input: a column of B and D
    #[arg(long, value_name = "PARAMETER")]
    input: Vec<String>,
    /// A column to take as an output: a row of C and D
    #[arg(long, value_name = "COLUMN")]
    output: Vec<String>,
    /// About the rest pose nearest the start, and not the start itself
    #[arg(long)]
    at_equilibrium: bool,
}

impl Linearize {
    pub(super) fn execute(self, console: &Arc<Console>) -> Result<(), Error> {
        let (model, options) = self.model.load(console)?;
        let mut simulation =
            if self.at_equilibrium { model.start_at_rest(&options)? } else { model.start(&options)? };
        let [inputs, outputs] =
            [&self.input, &self.output].map(|names| Vec::from_iter(names.iter().map(String::as_str)));
        let linear = simulation.linearize(&inputs, &outputs)?;
        console.warn(&simulation.warnings());
        console.answer_with_warnings(json!(linear), &linear);
        Ok(())
    }
}
