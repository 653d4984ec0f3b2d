//! `dalembert linearize`

mod text;

use dalembert_report::{Console, Failure};
use dalembert_runtime::analysis::Ports;
use dalembert_symbolic::Options;
use serde_json::json;

use crate::loading::ModelArgs;

#[derive(clap::Args)]
pub(crate) struct Linearize {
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
    pub(crate) fn execute(self, console: &Console) -> Result<(), Failure> {
        let loaded = self.model.load_with(Options { mass_matrix: self.at_equilibrium }, console)?;
        let ports = Ports::find(&loaded.system.description, &self.input, &self.output)?;
        let mut simulation =
            if self.at_equilibrium { super::equilibrium::at_rest(&loaded, console)? } else { loaded.start(console)? };
        simulation.check_ports(&ports)?;
        let linear = simulation.linearize(&ports).map_err(Failure::Simulation)?;
        console.warn(simulation.warnings());
        let mut document = json!(linear);
        document["warnings"] = console.warnings().into();
        console.answer(&document, || text::whole(&linear));
        Ok(())
    }
}
