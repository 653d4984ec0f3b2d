//! The `dalembert` command.

mod commands;
mod loading;
mod text;

use std::process::ExitCode;

use clap::Parser;
use dalembert_report::Console;
use dalembert_runtime::system::Diagnostic;

/// Derives and integrates the equations of motion of a mechanism described in YAML.
#[derive(Parser)]
#[command(
    name = "dalembert",
    version,
    after_help = "Begin with: dalembert new jack_in_box && dalembert run jack_in_box.yaml"
)]
struct Arguments {
    #[command(subcommand)]
    command: commands::Command,
    /// Print one JSON document, and nothing else, on standard output
    #[arg(long, global = true, display_order = 100)]
    json: bool,
}

fn main() -> ExitCode {
    match Arguments::try_parse() {
        Ok(Arguments { command, json }) => {
            let console = Console::new(json);
            console.finish(command.execute(&console))
        }
        // A script that asked for JSON gets it for a mistyped flag too.
        Err(error) if error.use_stderr() && std::env::args_os().any(|argument| argument == "--json") => {
            let message = error.to_string();
            Console::new(true).finish(Err(Diagnostic::error(message.trim_start_matches("error: ").trim_end()).into()))
        }
        Err(error) => error.exit(),
    }
}
