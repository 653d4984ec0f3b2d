//! `dalembert completions`

use clap::CommandFactory;
use clap_complete::Shell;
use dalembert::Error;
use serde_json::json;

use super::Arguments;
use crate::Console;

#[derive(clap::Args)]
pub(super) struct Completions {
    /// The shell that will read the script
    shell: Shell,
}

impl Completions {
    pub(super) fn execute(self, console: &Console) -> Result<(), Error> {
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut Arguments::command(), "dalembert", &mut script);
        let script = String::from_utf8_lossy(&script);
        console.answer(&json!({"script": script}), &script);
        Ok(())
    }
}
