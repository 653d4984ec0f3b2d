//! `dalembert equilibrium`

use std::sync::Arc;

use dalembert::Error;
use serde_json::json;

use super::model::ModelArgs;
use crate::Console;

#[derive(clap::Args)]
pub(super) struct Equilibrium {
    #[command(flatten)]
    model: ModelArgs,
}

impl Equilibrium {
    pub(super) fn execute(self, console: &Arc<Console>) -> Result<(), Error> {
        let (model, options) = self.model.load(console)?;
        let rest = model.equilibrium(&options)?;
        // A column with no value there is the command's error.
        rest.simulation.columns()?;
        console.answer_with_warnings(json!(rest), &rest);
        Ok(())
    }
}
