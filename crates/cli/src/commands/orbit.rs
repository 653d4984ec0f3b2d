//! `dalembert orbit`

use std::path::PathBuf;
use std::sync::Arc;

use dalembert::{Error, Periodic, Sweep};

use super::model::ModelArgs;
use super::question::{QuestionFlags, present};
use crate::Console;

#[derive(clap::Args)]
#[command(mut_arg("duration", |flag| flag.help("The longest wait for the section").conflicts_with("period")))]
pub(super) struct Orbit {
    #[command(flatten)]
    model: ModelArgs,
    /// The motion repeats at this event, or at this contact's impact
    #[arg(long, value_name = "NAME", required_unless_present = "period", conflicts_with = "period")]
    section: Option<String>,
    /// It repeats at each K-th of those [default: 1]
    #[arg(long, value_name = "K", conflicts_with = "period")]
    returns: Option<usize>,
    /// Time drives the model, and the motion repeats after this long: 0.5, '2*pi/omega'
    #[arg(long, value_name = "SECONDS", allow_negative_numbers = true)]
    period: Option<String>,
    /// A coordinate or a state that advances from period to period, as a walker's x does
    #[arg(long, value_name = "COORDINATE")]
    ignore: Vec<String>,
    /// Follow the orbit as a parameter changes, and locate its bifurcations
    #[arg(long, value_name = "NAME=FROM:TO:COUNT")]
    vary: Option<String>,
    /// Search from a saved state, such as one in which the motion has settled
    #[arg(long, value_name = "FILE")]
    resume: Option<PathBuf>,
    #[command(flatten)]
    flags: QuestionFlags,
}

impl Orbit {
    pub(super) fn execute(self, console: &Arc<Console>) -> Result<(), Error> {
        let flags = self.flags.resuming(self.resume);
        let (model, options) = self.model.load_to_run(&flags, console)?;
        let section = || Periodic::section(self.section.as_deref().unwrap_or_default(), self.returns.unwrap_or(1));
        let periodic =
            self.ignore.iter().fold(self.period.map_or_else(section, Periodic::period), |all, name| all.ignore(name));
        console.label("orbit");
        if let Some(range) = &self.vary {
            let branches = model.follow_orbit(&options, &periodic, &Sweep::new().vary_as(range))?;
            return present(console, (&model, &flags), &branches, || branches.figures());
        }
        let orbit = model.orbit(&options, &periodic)?;
        present(console, (&model, &flags), &orbit, || orbit.figures())
    }
}
