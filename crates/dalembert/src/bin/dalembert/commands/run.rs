//! `dalembert run`

use dalembert_report::{Console, Failure, RunFlags, run_aloud};

use crate::loading::ModelArgs;

#[derive(clap::Args)]
pub(crate) struct Run {
    #[command(flatten)]
    model: ModelArgs,
    #[command(flatten)]
    flags: RunFlags,
}

impl Run {
    pub(crate) fn execute(self, console: &Console) -> Result<(), Failure> {
        let loaded = self.model.load_to_run(&self.flags, console)?;
        let request = loaded.request(&self.flags)?;
        request.spare(loaded.source.files())?;
        run_aloud(loaded.system, &request, console)
    }
}
