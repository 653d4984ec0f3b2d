//! `dalembert run`

use std::sync::Arc;

use dalembert::Error;

use super::model::ModelArgs;
use crate::{Console, RunFlags, job};

#[derive(clap::Args)]
pub(super) struct Run {
    #[command(flatten)]
    model: ModelArgs,
    #[command(flatten)]
    flags: RunFlags,
}

impl Run {
    pub(super) fn execute(self, console: &Arc<Console>) -> Result<(), Error> {
        let (model, options) = self.model.load_to_run(&self.flags, console)?;
        job::run(&model, &options, &self.flags, console)
    }
}
