//! Compiles and times generated Rust, in a crate of its own, as a user would.

use std::fs;
use std::process::Command;
use std::time::Instant;

use dalembert_symbolic::Derived;

use crate::chains::{Chain, constants};
use crate::{Options, Result, root};

/// The kernel is called through a pointer, as the peers' are.
const MAIN: &str = r#"
mod model;
mod timing;

fn main() {
    let (states, constants, links): (Vec<Vec<f64>>, Vec<f64>, usize) =
        serde_json::from_str(&std::env::args().nth(1).and_then(|path| std::fs::read_to_string(path).ok()).unwrap()).unwrap();
    let kernel: fn(&[f64], &[f64], &[dalembert_system::Table], &mut [f64]) = std::hint::black_box(model::derivative);
    let timed = timing::time_derivative(&states, links, |inputs, out| kernel(inputs, &constants, &[], out));
    println!("{}", serde_json::to_string(&timed).unwrap());
}
"#;

/// The nanoseconds for a call with the accelerations, and the seconds that cargo took over the model.
pub(super) fn time(
    chain: Chain,
    derived: &Derived,
    is_native: bool,
    options: &Options,
) -> Result<((f64, Vec<f64>), f64)> {
    let folder = std::path::absolute(options.build_dir.join("generated"))?;
    fs::create_dir_all(folder.join("src"))?;
    let manifest = format!(
        "[package]\nname = \"timed\"\nedition = \"2024\"\n[workspace]\n[dependencies]\n\
         cpu-time = \"1\"\nserde_json = \"1\"\ndalembert-system.path = {}\n",
        serde_json::to_string(&root().join("crates/system"))?
    );
    let files = [
        ("Cargo.toml", manifest),
        ("Cargo.lock", fs::read_to_string(root().join("Cargo.lock"))?),
        ("src/main.rs", MAIN.to_owned()),
        ("src/timing.rs", include_str!("../timing.rs").to_owned()),
        ("src/model.rs", chain.rust()?),
        ("inputs.json", serde_json::to_string(&(chain.states(), constants(derived), chain.links()))?),
    ];
    files.iter().try_for_each(|(name, text)| fs::write(folder.join(name), text))?;

    // The flags must reach every crate, and each set of flags keeps its own build.
    let (target, flags) = if is_native { ("native", "-C target-cpu=native") } else { ("default", "") };
    let build = |packages: &[&str]| -> Result<f64> {
        let (mut cargo, start) =
            (Command::new(std::env::var_os("CARGO").unwrap_or_else(|| "cargo".into())), Instant::now());
        cargo.current_dir(&folder).env("RUSTFLAGS", flags).args([
            "build",
            "--release",
            "--quiet",
            "--target-dir",
            target,
        ]);
        let succeeded = cargo.args(packages.iter().flat_map(|package| ["--package", package])).status()?.success();
        if succeeded {
            Ok(start.elapsed().as_secs_f64())
        } else {
            Err(format!("cannot build {}", folder.display()).into())
        }
    };
    build(&["dalembert-system", "cpu-time"])?;
    let seconds = build(&["timed"])?;
    let timed =
        crate::json_from(Command::new(folder.join(target).join("release/timed")).arg(folder.join("inputs.json")))?;
    Ok((timed, seconds))
}
