//! `dalembert lyapunov`

use std::path::PathBuf;
use std::sync::Arc;

use dalembert::Error;

use super::model::ModelArgs;
use super::question::{QuestionFlags, present};
use crate::Console;

#[derive(clap::Args)]
pub(super) struct Lyapunov {
    #[command(flatten)]
    model: ModelArgs,
    /// Begin at a saved state, such as one in which the motion has settled
    #[arg(long, value_name = "FILE")]
    resume: Option<PathBuf>,
    #[command(flatten)]
    flags: QuestionFlags,
}

impl Lyapunov {
    pub(super) fn execute(self, console: &Arc<Console>) -> Result<(), Error> {
        let flags = self.flags.resuming(self.resume);
        let (model, options) = self.model.load_to_run(&flags, console)?;
        console.label("lyapunov");
        let spectrum = model.lyapunov(&options)?;
        present(console, (&model, &flags), &spectrum, || spectrum.figures())
    }
}
