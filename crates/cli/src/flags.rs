//! The flags of `run`, which `dalembert` and `cargo xtask` share.

use std::path::PathBuf;

use dalembert::{Error, Model, Options, Output, SavedState};
use serde::{Deserialize, Serialize};

/// How to run a model, and where its results go.
#[derive(Clone, Debug, Default, Serialize, Deserialize, clap::Args)]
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
    #[arg(long, value_parser = ["auto", "explicit", "implicit", "stepping"])]
    pub method: Option<String>,
    /// The fixed step of the method `stepping`
    #[arg(long, value_name = "SECONDS", allow_negative_numbers = true)]
    pub step: Option<String>,
    /// Draw no PNG pictures
    #[arg(long)]
    pub no_plots: bool,
    /// Also write animation.gif
    #[arg(long)]
    pub animate: bool,
    /// Also write report.html, a page that shows the motion and works offline
    #[arg(long)]
    pub html: bool,
    /// Also write motion.glb, for Blender and for slides
    #[arg(long)]
    pub gltf: bool,
    /// Also write the charts as SVG, for papers
    #[arg(long)]
    pub svg: bool,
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
    /// Those that may be expressions, each with its name.
    pub fn expressions(&mut self) -> impl Iterator<Item = (&'static str, &mut String)> {
        let Self { duration, sample, tolerance, step, .. } = self;
        let all = [("duration", duration), ("sample", sample), ("tolerance", tolerance), ("step", step)];
        all.into_iter().filter_map(|(name, text)| Some((name, text.as_mut()?)))
    }

    /// Adds these flags to the options. It reads the state to resume from.
    pub(crate) fn options(&self, options: Options) -> Result<Options, Error> {
        fn given<T>(options: Options, value: Option<T>, add: impl Fn(Options, T) -> Options) -> Options {
            value.into_iter().fold(options, add)
        }
        let options = given(options, self.duration.as_deref(), Options::duration_from);
        let options = given(options, self.sample.as_deref(), Options::sample_from);
        let options = given(options, self.tolerance.as_deref(), Options::tolerance_from);
        let options = given(options, self.step.as_deref(), Options::step_from);
        let options = given(options, self.method.as_deref().map(str::parse).transpose()?, Options::method);
        let options = given(options, self.max_steps, Options::max_steps);
        let options = given(options, self.max_events, Options::max_events);
        Ok(given(options, self.resume.as_ref().map(SavedState::read).transpose()?, Options::resume))
    }

    pub(crate) fn output(&self, model: &Model) -> Output {
        let output = Output::folder(self.out.clone().unwrap_or_else(|| Output::usual_folder(model)));
        let output = output.plots(!self.no_plots).animation(self.animate).html(self.html).gltf(self.gltf).svg(self.svg);
        self.save_state.iter().fold(output, Output::save_state)
    }
}

pub(crate) fn count(text: &str) -> Result<u64, &'static str> {
    let whole = text.parse::<f64>().ok().filter(|count| *count >= 1.0 && count.fract() == 0.0);
    whole.map(|count| count as u64).ok_or("expected a whole number above 0, such as 5000 or 1e9")
}
