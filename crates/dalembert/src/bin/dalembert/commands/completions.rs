//! `dalembert completions`

use clap::CommandFactory;
use clap_complete::Shell;
use dalembert_report::{Console, Failure};
use serde_json::json;

use crate::Arguments;

#[derive(clap::Args)]
pub(crate) struct Completions {
    /// The shell that will read the script
    shell: Shell,
}

impl Completions {
    pub(crate) fn execute(self, console: &Console) -> Result<(), Failure> {
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut Arguments::command(), "dalembert", &mut script);
        let script = String::from_utf8_lossy(&script);
        console.answer(&json!({"script": script}), || &script);
        Ok(())
    }
}
