//! What the commands that take derivatives of runs share.

use std::fmt::Display;
use std::path::PathBuf;

use dalembert::{Error, Figures, Model, Output};
use serde::Serialize;
use serde_json::json;

use crate::{Console, RunFlags};

/// Those flags of `run` that such a command has.
#[derive(clap::Args)]
#[command(about = None, long_about = None)]
pub(super) struct QuestionFlags {
    /// The folder for the pictures [default: out/NAME]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// The time at which a run ends
    #[arg(long, value_name = "SECONDS", allow_negative_numbers = true)]
    duration: Option<String>,
    /// The accuracy asked for, from 1e-14 to 1e-2
    #[arg(long, allow_negative_numbers = true)]
    tolerance: Option<String>,
    /// How to integrate; `auto` finds out whether the model is stiff
    #[arg(long, value_parser = ["auto", "explicit", "implicit"])]
    method: Option<String>,
    /// Draw no PNG pictures
    #[arg(long)]
    no_plots: bool,
    /// Stop a run after this many steps [default: 1e8]
    #[arg(long, value_name = "COUNT", value_parser = crate::flags::count)]
    max_steps: Option<u64>,
    /// Stop a run after this many events [default: 1e6]
    #[arg(long, value_name = "COUNT", value_parser = crate::flags::count)]
    max_events: Option<u64>,
}

impl QuestionFlags {
    pub(super) fn resuming(self, resume: Option<PathBuf>) -> RunFlags {
        let Self { out, duration, tolerance, method, no_plots, max_steps, max_events } = self;
        RunFlags { out, duration, tolerance, method, no_plots, max_steps, max_events, resume, ..RunFlags::default() }
    }
}

/// Writes an answer's files and prints it. It is printed even if they cannot be written.
pub(super) fn present(
    console: &Console,
    (model, flags): (&Model, &RunFlags),
    answer: &(impl Serialize + Display),
    figures: impl FnOnce() -> Figures,
) -> Result<(), Error> {
    let (written, mut document) = (figures().write(&flags.output(model)), json!(answer));
    let (files, folder) =
        (written.as_deref().unwrap_or_default(), flags.out.clone().unwrap_or_else(|| Output::usual_folder(model)));
    document["files"] = files.into();
    let told =
        if files.is_empty() { String::new() } else { format!("\nwrote {} to {}", files.join(", "), folder.display()) };
    console.answer_with_warnings(document, format!("{answer}{told}"));
    written.map(drop)
}

pub(super) fn names(owned: &[String]) -> Vec<&str> {
    owned.iter().map(String::as_str).collect()
}
