//! `dalembert gradient`

use std::sync::Arc;

use dalembert::Error;

use super::model::ModelArgs;
use super::question::{QuestionFlags, names, present};
use crate::Console;

#[derive(clap::Args)]
pub(super) struct Gradient {
    #[command(flatten)]
    model: ModelArgs,
    /// A column, for its last value, or max(c), min(c), rms(c) or integral(c) of a column
    #[arg(long, value_name = "MEASURE", required = true)]
    of: Vec<String>,
    /// A parameter, or the start of a coordinate, a rate or a state
    #[arg(long, value_name = "NAME", required = true)]
    by: Vec<String>,
    #[command(flatten)]
    flags: QuestionFlags,
}

impl Gradient {
    pub(super) fn execute(self, console: &Arc<Console>) -> Result<(), Error> {
        let flags = self.flags.resuming(None);
        let (model, options) = self.model.load_to_run(&flags, console)?;
        console.label("gradient");
        let gradient = model.gradient(&options, &names(&self.of), &names(&self.by))?;
        present(console, (&model, &flags), &gradient, || gradient.figures())
    }
}
