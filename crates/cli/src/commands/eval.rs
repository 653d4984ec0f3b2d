//! `dalembert eval`

use std::sync::Arc;

use dalembert::Error;

use super::model::ModelArgs;
use crate::Console;

#[derive(clap::Args)]
pub(super) struct Eval {
    #[command(flatten)]
    model: ModelArgs,
}

impl Eval {
    pub(super) fn execute(self, console: &Arc<Console>) -> Result<(), Error> {
        let (model, options) = self.model.load(console)?;
        let evaluation = model.evaluate(&options)?;
        console.answer(&evaluation, &evaluation);
        Ok(())
    }
}
