//! The flags of `run`, which `dalembert` and `cargo xtask` share.

use std::path::{Path, PathBuf};

use clap::builder::{PossibleValuesParser, TypedValueParser};
use dalembert_runtime::Setup;
use dalembert_system::{Diagnostic, Method};

use super::RunRequest;

/// How to run a model, and where its results go.
#[derive(Clone, Debug, Default, clap::Args)]
#[command(about = None, long_about = None)]
pub struct RunFlags {
    /// The folder for the results [default: out/NAME]
    #[arg(long, value_name = "DIR")]
    pub out: Option<PathBuf>,
    /// The time at which the run ends, also with --resume
    #[arg(long, value_name = "SECONDS", allow_negative_numbers = true)]
    pub duration: Option<String>,
    /// The time between rows
    #[arg(long, value_name = "SECONDS", allow_negative_numbers = true)]
    pub sample: Option<String>,
    /// The accuracy asked for, from 1e-14 to 1e-2
    #[arg(long, allow_negative_numbers = true)]
    pub tolerance: Option<String>,
    /// How to integrate; `auto` finds out whether the model is stiff, and `stepping` is for piles
    #[arg(long, value_parser = methods())]
    pub method: Option<Method>,
    /// The fixed step of the method `stepping`
    #[arg(long, value_name = "SECONDS", allow_negative_numbers = true)]
    pub step: Option<String>,
    /// Draw no PNG pictures
    #[arg(long)]
    pub no_plots: bool,
    /// Also write animation.gif
    #[arg(long)]
    pub animate: bool,
    /// Write the state at the end, or at Ctrl-C, to this file
    #[arg(long, value_name = "FILE")]
    pub save_state: Option<PathBuf>,
    /// Go on from a saved state
    #[arg(long, value_name = "FILE")]
    pub resume: Option<PathBuf>,
    /// Stop after this many steps [default: 1e8]
    #[arg(long, value_name = "COUNT", value_parser = count)]
    pub max_steps: Option<u64>,
    /// Stop after this many events [default: 1e6]
    #[arg(long, value_name = "COUNT", value_parser = count)]
    pub max_events: Option<u64>,
}

impl RunFlags {
    /// Adds these flags to `setup`, for the model called `name`. `evaluate` gives the value of an expression.
    pub fn request(
        &self,
        name: &str,
        setup: Setup,
        evaluate: impl Fn(&str) -> Result<f64, Diagnostic>,
    ) -> Result<RunRequest, Diagnostic> {
        let value = |flag: &str, text: &Option<String>| {
            let in_flag = |error: Diagnostic| Diagnostic { message: format!("in {flag}: {}", error.message), ..error };
            text.as_deref().map(&evaluate).transpose().map_err(in_flag)
        };
        let setup = Setup {
            duration: value("--duration", &self.duration)?,
            sample: value("--sample", &self.sample)?,
            tolerance: value("--tolerance", &self.tolerance)?,
            method: self.method,
            step: value("--step", &self.step)?,
            max_steps: self.max_steps,
            max_events: self.max_events,
            ..setup
        };
        Ok(RunRequest {
            setup,
            out: self.out.clone().unwrap_or_else(|| Path::new("out").join(super::folder::file_stem(name))),
            plots: !self.no_plots,
            animate: self.animate,
            save_state: self.save_state.clone(),
            resume: self.resume.clone(),
            ..RunRequest::default()
        })
    }
}

fn methods() -> impl TypedValueParser<Value = Method> {
    PossibleValuesParser::new(["auto", "explicit", "implicit", "stepping"]).map(|name| match name.as_str() {
        "explicit" => Method::Explicit,
        "implicit" => Method::Implicit,
        "stepping" => Method::Stepping,
        _ => Method::Auto,
    })
}

fn count(text: &str) -> Result<u64, &'static str> {
    let whole = text.parse::<f64>().ok().filter(|count| *count >= 1.0 && count.fract() == 0.0);
    whole.map(|count| count as u64).ok_or("expected a whole number above 0, such as 5000 or 1e9")
}
