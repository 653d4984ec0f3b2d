//! The commands, one to a file.

mod check;
mod completions;
mod derive;
mod eval;
mod new;
mod run;

use dalembert_runtime::report::{Console, Failure};

#[derive(clap::Subcommand)]
pub(crate) enum Command {
    /// List the gallery of examples, or copy one here
    New(new::New),
    /// Validate a model, assemble its start, and count its parts
    Check(check::Check),
    /// Print the mass matrix, the accelerations and all columns at the start
    Eval(eval::Eval),
    /// Integrate, and write tables and pictures
    Run(run::Run),
    /// Print the equations of motion and the impact maps
    Derive(derive::Derive),
    /// Print a script that makes a shell complete these commands
    Completions(completions::Completions),
}

impl Command {
    pub(crate) fn execute(self, console: &Console) -> Result<(), Failure> {
        match self {
            Self::New(command) => command.execute(console),
            Self::Check(command) => command.execute(console),
            Self::Eval(command) => command.execute(console),
            Self::Run(command) => command.execute(console),
            Self::Derive(command) => command.execute(console),
            Self::Completions(command) => command.execute(console),
        }
    }
}
