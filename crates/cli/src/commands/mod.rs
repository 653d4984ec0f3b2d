//! The commands, one to a file.

mod check;
mod completions;
mod derive;
mod equilibrium;
mod eval;
mod export;
mod fit;
mod gradient;
mod import;
mod join;
mod linearize;
mod lyapunov;
mod model;
mod new;
mod optimize;
mod orbit;
mod question;
mod run;
mod schema;
mod sweep;
mod view;

use std::ffi::OsString;
use std::sync::Arc;

use clap::Parser;
use dalembert::{Error, Message};

use crate::Console;

/// Derives and integrates the equations of motion of a mechanism described in YAML.
#[derive(Parser)]
#[command(
    name = "dalembert",
    version,
    after_help = "Begin with: dalembert new jack_in_box && dalembert run jack_in_box.yaml"
)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
    /// Print one JSON document, and nothing else, on standard output
    #[arg(long, global = true, display_order = 100)]
    json: bool,
}

/// Does what the arguments ask, and gives the exit status. The first is the program's name.
pub fn main(arguments: &[OsString]) -> u8 {
    match Arguments::try_parse_from(arguments) {
        Ok(Arguments { command, json }) => {
            let console = Console::new(json);
            console.finish(command.execute(&console))
        }
        // A script that asked for JSON gets it for a mistyped flag too.
        Err(error) if error.use_stderr() && arguments.iter().any(|argument| argument == "--json") => {
            let message = error.to_string();
            Console::new(true).finish(Err(Message::error(message.trim_start_matches("error: ").trim_end()).into()))
        }
        Err(error) => {
            // If it cannot be printed, there is nowhere left to say so.
            let _ = error.print();
            if error.use_stderr() { 2 } else { 0 }
        }
    }
}

#[derive(clap::Subcommand)]
enum Command {
    /// List the gallery of examples, or copy one here
    New(new::New),
    /// Validate a model, assemble its start, and count its parts
    Check(check::Check),
    /// Print the mass matrix, the accelerations and all columns at the start
    Eval(eval::Eval),
    /// Integrate, and write tables and pictures
    Run(run::Run),
    /// Show it moving in a browser, with a slider for each parameter
    View(view::View),
    /// Print the equations of motion and the impact maps
    Derive(derive::Derive),
    /// Find the rest pose nearest the start, and whether it is stable
    Equilibrium(equilibrium::Equilibrium),
    /// Print the modes, and the matrices A, B, C and D
    Linearize(linearize::Linearize),
    /// Run over a grid of values, on all cores
    Sweep(sweep::Sweep),
    /// Put the shards of a sweep together, if all are finished
    Join(join::Join),
    /// Find the parameters and starting values that match measurements
    Fit(fit::Fit),
    /// Print the exact derivatives of a run's results, through all its events
    Gradient(gradient::Gradient),
    /// Find a periodic motion and its stability, or follow it as a parameter changes
    Orbit(orbit::Orbit),
    /// Print how fast small disturbances grow over a run
    Lyapunov(lyapunov::Lyapunov),
    /// Find the best parameters or controls, under constraints
    Optimize(optimize::Optimize),
    /// Write a Functional Mock-up Unit, for Simulink and Modelica tools
    Export(export::Export),
    /// Make a model of a URDF robot
    Import(import::Import),
    /// Print the JSON Schema of the model format, for editors
    Schema(schema::Schema),
    /// Print a script that makes a shell complete these commands
    Completions(completions::Completions),
}

impl Command {
    fn execute(self, console: &Arc<Console>) -> Result<(), Error> {
        match self {
            Self::New(command) => command.execute(console),
            Self::Check(command) => command.execute(console),
            Self::Eval(command) => command.execute(console),
            Self::Run(command) => command.execute(console),
            Self::View(command) => command.execute(console),
            Self::Derive(command) => command.execute(console),
            Self::Equilibrium(command) => command.execute(console),
            Self::Linearize(command) => command.execute(console),
            Self::Sweep(command) => command.execute(console),
            Self::Join(command) => command.execute(console),
            Self::Fit(command) => command.execute(console),
            Self::Gradient(command) => command.execute(console),
            Self::Orbit(command) => command.execute(console),
            Self::Lyapunov(command) => command.execute(console),
            Self::Optimize(command) => command.execute(console),
            Self::Export(command) => command.execute(console),
            Self::Import(command) => command.execute(console),
            Self::Schema(command) => command.execute(console),
            Self::Completions(command) => command.execute(console),
        }
    }
}
