//! `dalembert equilibrium`

use std::path::PathBuf;
use std::sync::Arc;

use dalembert::{Error, Sweep};
use serde_json::json;

use super::model::ModelArgs;
use super::question::present;
use crate::{Console, RunFlags};

#[derive(clap::Args)]
pub(super) struct Equilibrium {
    #[command(flatten)]
    model: ModelArgs,
    /// Follow the rest pose, and each branch that leaves it, as a parameter changes
    #[arg(long, value_name = "NAME=FROM:TO:COUNT")]
    vary: Option<String>,
    /// The folder for the diagram of --vary [default: out/NAME]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Draw no diagram
    #[arg(long)]
    no_plots: bool,
}

impl Equilibrium {
    pub(super) fn execute(self, console: &Arc<Console>) -> Result<(), Error> {
        let (model, options) = self.model.load(console)?;
        if let Some(range) = &self.vary {
            console.label("equilibrium");
            let branches = model.follow_equilibrium(&options, &Sweep::new().vary_as(range))?;
            let flags = RunFlags { out: self.out, no_plots: self.no_plots, ..RunFlags::default() };
            return present(console, (&model, &flags), &branches, || branches.figures());
        }
        let rest = model.equilibrium(&options)?;
        // A column with no value there is the command's error.
        rest.simulation.columns()?;
        console.answer_with_warnings(json!(rest), &rest);
        Ok(())
    }
}
