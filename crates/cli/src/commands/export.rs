//! `dalembert export`

use std::path::PathBuf;
use std::sync::Arc;

use dalembert::{Error, Fmi, Fmu};

use super::model::ModelArgs;
use crate::Console;

#[derive(clap::Args)]
pub(super) struct Export {
    #[command(flatten)]
    model: ModelArgs,
    /// The unit to write
    #[arg(long, value_name = "FILE.fmu")]
    out: PathBuf,
    /// The version of the standard
    #[arg(long, value_enum, default_value = "2")]
    fmi: Version,
    /// A parameter to take as an input
    #[arg(long, value_name = "PARAMETER")]
    input: Vec<String>,
    /// A column to give as an output [default: the model's outputs, or else its positions and states]
    #[arg(long, value_name = "COLUMN")]
    output: Vec<String>,
    /// Also serve the platforms of this unit, which was exported elsewhere from any model
    #[arg(long, value_name = "FILE.fmu")]
    platforms_from: Vec<PathBuf>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Version {
    /// Co-simulation, and model exchange if the model has no constraint or contact
    #[value(name = "2", alias = "2.0")]
    Two,
    /// Co-simulation
    #[value(name = "3", alias = "3.0")]
    Three,
}

impl Export {
    pub(super) fn execute(self, console: &Arc<Console>) -> Result<(), Error> {
        let fmu = Fmu::new().fmi(if matches!(self.fmi, Version::Two) { Fmi::Two } else { Fmi::Three });
        let fmu = self.input.iter().fold(fmu, |fmu, name| fmu.input(name));
        let fmu = self.output.iter().fold(fmu, |fmu, name| fmu.output(name));
        let fmu = self.platforms_from.iter().fold(fmu, Fmu::platforms_from);
        let exported = self.model.load(console)?.0.export(&fmu, &self.out)?;
        console.warn(&exported.warnings);
        console.answer(&exported, &exported);
        Ok(())
    }
}
