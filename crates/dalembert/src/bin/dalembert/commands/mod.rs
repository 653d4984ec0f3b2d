//! The commands, one to a file.

mod check;
mod completions;
mod derive;
mod equilibrium;
mod eval;
mod fit;
mod import;
mod linearize;
mod new;
mod run;
mod schema;
mod sweep;

use dalembert_report::{Console, Failure};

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
    /// Find the rest pose nearest the start, and whether it is stable
    Equilibrium(equilibrium::Equilibrium),
    /// Print the modes, and the matrices A, B, C and D
    Linearize(linearize::Linearize),
    /// Run over a grid of values, on all cores
    Sweep(sweep::Sweep),
    /// Find the parameters and starting values that match measurements
    Fit(fit::Fit),
    /// Make a model of a URDF robot
    Import(import::Import),
    /// Print the JSON Schema of the model format, for editors
    Schema(schema::Schema),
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
            Self::Equilibrium(command) => command.execute(console),
            Self::Linearize(command) => command.execute(console),
            Self::Sweep(command) => command.execute(console),
            Self::Fit(command) => command.execute(console),
            Self::Import(command) => command.execute(console),
            Self::Schema(command) => command.execute(console),
            Self::Completions(command) => command.execute(console),
        }
    }
}
