//! One run to files, by the installed binary or by that of a generated model.

use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;

use dalembert::{Error, Message, Model, Options};
use serde::{Deserialize, Serialize};

use crate::{Console, RunFlags};

/// A run that takes longer than this is worth optimising.
const PATIENCE: Duration = Duration::from_secs(8);

/// What `cargo xtask run` asks of a generated binary, which cannot work out expressions.
#[derive(Serialize, Deserialize)]
pub struct Job {
    /// The parameters and starts that are set.
    pub values: Vec<(String, f64)>,
    /// With numbers in place of expressions.
    pub flags: RunFlags,
    /// Whether to print the summary as JSON.
    pub json: bool,
    /// The files that the model is made of.
    pub files: Vec<PathBuf>,
    /// What deriving and compiling took.
    pub seconds: [f64; 2],
    /// Whether the binary was built with `--release`.
    #[serde(default)]
    pub is_optimised: bool,
}

/// The whole of a generated binary, whose one argument is a [`Job`] in JSON.
pub fn run_generated(model: Model) -> ExitCode {
    let argument = std::env::args_os().nth(1).unwrap_or_default();
    let Ok(Job { values, flags, json, files, seconds, is_optimised }) =
        serde_json::from_str(&argument.to_string_lossy())
    else {
        let error = Message::error("expected a run request in JSON as the one argument");
        let remedy = format!("use `cargo xtask run {}`, which takes the flags of `run`", model.name());
        return Console::new(false).finish(Err(error.with_remedy(remedy).into())).into();
    };
    if !is_optimised {
        std::thread::spawn(|| {
            std::thread::sleep(PATIENCE);
            eprintln!("note: this build is not optimised; --release makes a long run about 20 times as fast");
        });
    }
    let (console, model) = (Console::new(json), model.built_from(files, seconds));
    console.warn(&model.warnings());
    let options =
        values.iter().fold(Options::new().monitor(console.clone()), |all, (name, value)| all.set(name, *value));
    console.finish(flags.options(options).and_then(|options| run(&model, &options, &flags, &console))).into()
}

/// Prints the summary, of a run that failed on the way too.
pub(crate) fn run(model: &Model, options: &Options, flags: &RunFlags, console: &Console) -> Result<(), Error> {
    console.label(model.name());
    let ended = model.simulate_to(options, &flags.output(model));
    if let Some(results) = ended.as_ref().map_or_else(Error::results, Some) {
        console.answer(results.summary(), results.summary());
    }
    ended.map(drop)
}
