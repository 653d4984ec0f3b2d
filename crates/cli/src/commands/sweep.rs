//! `dalembert sweep`

use std::num::NonZero;
use std::path::PathBuf;
use std::sync::Arc;

use dalembert::{Cases, Error, Message, Output};
use serde_json::json;

use super::model::ModelArgs;
use crate::console::failure;
use crate::{Console, RunFlags};

/// What `--resume` holds if it is given no file. No saved state can have this name, since it is a folder's.
const NO_STATE: &str = ".";

const RESUME: &str =
    "Finish this sweep from the rows that it left; or, with a FILE, start each run from that saved state";

#[derive(clap::Args)]
#[command(mut_arg("resume", |flag| flag.num_args(0..=1).default_missing_value(NO_STATE).help(RESUME)))]
#[command(mut_arg("animate", |flag| flag.hide(true)), mut_arg("save_state", |flag| flag.hide(true)))]
pub(super) struct Sweep {
    #[command(flatten)]
    model: ModelArgs,
    /// Vary a parameter or a start over COUNT evenly spaced values, over a list such as k=1,2,5, or at random as 'k=normal(MEAN, DEVIATION)' or 'k=uniform(LOW, HIGH)'; the last --vary changes fastest
    #[arg(long, value_name = "NAME=FROM:TO:COUNT", required_unless_present = "cases")]
    vary: Vec<String>,
    /// How many times to draw the random values
    #[arg(long, value_name = "N")]
    runs: Option<NonZero<usize>>,
    /// A whole number that chooses the random values [default: 0]
    #[arg(long, value_name = "S")]
    seed: Option<u64>,
    /// Make a run for each row of this file, whose headings are names that --set takes
    #[arg(long, value_name = "FILE.csv")]
    cases: Option<PathBuf>,
    /// Find the rest pose in place of each run
    #[arg(long)]
    at_equilibrium: bool,
    /// Run only the I-th, from 1, of N equal parts of the grid
    #[arg(long, value_name = "I/N", value_parser = shard)]
    shard: Option<(usize, usize)>,
    /// The same as --resume with no FILE, for a sweep that starts from a saved state
    #[arg(long)]
    finish: bool,
    /// Draw this column of sweep.csv [default: the outputs, or else the coordinates]
    #[arg(long, value_name = "COLUMN", conflicts_with = "no_plots")]
    plot: Vec<String>,
    /// How many runs at once [default: one for each core]
    #[arg(long, value_name = "COUNT")]
    threads: Option<NonZero<usize>>,
    #[command(flatten)]
    flags: RunFlags,
}

impl Sweep {
    pub(super) fn execute(mut self, console: &Arc<Console>) -> Result<(), Error> {
        if self.flags.animate || self.flags.save_state.is_some() {
            let error = Message::error("a sweep writes neither an animation nor a saved state");
            return Err(error.with_remedy("repeat the run that you want with `dalembert run` and --set").into());
        }
        let finishes = self.flags.resume.take_if(|state| state.as_os_str() == NO_STATE).is_some() || self.finish;
        let (model, options) = self.model.load_to_run(&self.flags, console)?;
        let (shard, shards) = self.shard.unwrap_or((1, 1));
        let sweep = self.vary.iter().fold(dalembert::Sweep::new().shard(shard, shards), |all, text| all.vary_as(text));
        let sweep = self.threads.into_iter().fold(sweep, |sweep, count| sweep.threads(count.get()));
        let sweep = self.runs.into_iter().fold(sweep, |sweep, count| sweep.runs(count.get()));
        let sweep = self.seed.into_iter().fold(sweep, dalembert::Sweep::seed);
        let cases = self.cases.map(|path| Cases::read(path, &model)).transpose()?;
        let sweep = cases.into_iter().fold(sweep, dalembert::Sweep::cases);
        let sweep = if self.at_equilibrium { sweep.at_equilibrium() } else { sweep };
        let own = || format!("shard-{shard:0width$}-of-{shards}", width = shards.to_string().len());
        let out = self.flags.out.clone().or_else(|| (shards > 1).then(|| Output::usual_folder(&model).join(own())));
        let output =
            self.plot.iter().fold(RunFlags { out, ..self.flags }.output(&model), |all, column| all.plot(column));
        console.label("sweep");
        let summary = model.sweep_to(&options, &sweep, &output.resume(finishes))?;
        console.answer_with_warnings(json!(summary), &summary);
        summary.error.map_or(Ok(()), |error| Err(failure(error)))
    }
}

fn shard(text: &str) -> Result<(usize, usize), &'static str> {
    let parsed = text
        .split_once('/')
        .and_then(|(shard, shards)| Some((shard.trim().parse().ok()?, shards.trim().parse().ok()?)));
    parsed.ok_or("expected two whole numbers, such as 3/8")
}
