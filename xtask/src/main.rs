//! `cargo xtask`: the commands of a checkout. It must build when `generated/` does not.

mod derive;
mod run;

use std::ffi::OsString;
use std::path::Path;
use std::process::{Command, ExitCode};

use clap::Parser;
use dalembert_cli::Console;
use dalembert_library::{Error, ErrorKind};
use dalembert_system::Diagnostic;

#[derive(Parser)]
#[command(name = "cargo xtask", bin_name = "cargo xtask", about = "The commands of a dalembert checkout")]
enum Task {
    /// Derive models/*.yaml, and write their Rust to generated/
    Derive(derive::Derive),
    /// Derive a model if needed, compile its generated code, integrate and draw
    Run(Box<run::Run>),
    /// Run the benchmarks, beside the peers
    #[command(disable_help_flag = true)]
    Bench {
        #[arg(trailing_var_arg = true, allow_hyphen_values = true)]
        arguments: Vec<OsString>,
    },
    /// Run the cases and the JIT's tests for 64-bit ARM, under QEMU (needs Debian and micromamba)
    Aarch64,
    /// Run the cases and the command tests for Windows, under Wine (needs Debian and micromamba)
    Windows,
}

fn main() -> ExitCode {
    match Task::parse() {
        Task::Derive(derive) => Console::new(false).finish(derive.execute()).into(),
        Task::Run(run) => run.execute(),
        Task::Bench { arguments } => {
            hand_over(cargo("run").args(["--release", "--package", "dalembert-bench", "--"]).args(arguments))
        }
        Task::Aarch64 => test_on("aarch64", "--package dalembert --package dalembert-jit --test cases --test it"),
        Task::Windows => test_on("windows", "--package dalembert --test cases --test commands"),
    }
}

/// Runs tests through the script that installs another platform's toolchain and emulator.
fn test_on(platform: &str, tests: &str) -> ExitCode {
    let mut script = Command::new(root().join(".ci").join(platform));
    // Cargo sets these for xtask, and they would lead the other toolchain back to this one.
    script.env_remove("LD_LIBRARY_PATH").env_remove("RUSTC").env_remove("CARGO");
    hand_over(script.args(["test", "--no-fail-fast"]).args(tests.split(' ')))
}

/// Bad input, as the inner crates report it.
fn refusal(diagnostics: Vec<Diagnostic>) -> Error {
    let mut messages = diagnostics.into_iter().map(Into::into);
    Error::new(ErrorKind::Input, messages.next().expect("a refusal has a cause"), messages)
}

/// Work that could not be finished.
fn failure(diagnostic: Diagnostic) -> Error {
    Error::new(ErrorKind::Simulation, diagnostic.into(), [])
}

/// The top folder of the checkout.
fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().expect("xtask lies in the checkout")
}

/// A cargo command on this workspace, run from the user's own folder.
fn cargo(subcommand: &str) -> Command {
    let mut command = Command::new(std::env::var_os("CARGO").unwrap_or_else(|| "cargo".into()));
    command.arg(subcommand).arg("--manifest-path").arg(root().join("Cargo.toml"));
    command
}

/// Runs a command, and ends as it does. Where it can, it takes this process's place, and so gets its signals.
fn hand_over(command: &mut Command) -> ExitCode {
    #[cfg(unix)]
    let ended: std::io::Result<std::process::ExitStatus> = Err(std::os::unix::process::CommandExt::exec(command));
    #[cfg(not(unix))]
    let ended = command.status();
    match ended {
        Ok(status) => ExitCode::from(status.code().and_then(|code| u8::try_from(code).ok()).unwrap_or(1)),
        Err(error) => {
            eprintln!("error: cannot run {}: {error}", command.get_program().display());
            ExitCode::FAILURE
        }
    }
}
