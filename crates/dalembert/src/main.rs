//! The `dalembert` command.

fn main() -> std::process::ExitCode {
    dalembert_cli::main(&Vec::from_iter(std::env::args_os())).into()
}
