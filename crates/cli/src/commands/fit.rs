//! `dalembert fit`

use std::path::PathBuf;
use std::sync::Arc;

use clap::ValueHint;
use dalembert::{Error, Measurements, Message, Model, Monitor, Options};
use serde_json::json;

use super::model::ModelArgs;
use crate::console::failure;
use crate::{Console, RunFlags};

/// The flags of `run` that make no sense here.
const UNUSED: [&str; 5] = ["duration", "sample", "animate", "save_state", "resume"];

#[derive(clap::Args)]
#[command(mut_args = |flag| { let unused = UNUSED.contains(&flag.get_id().as_str()); flag.hide(unused) })]
pub(super) struct Fit {
    #[command(flatten)]
    model: ModelArgs,
    /// The measurements: a column `t`, and columns named as in trajectory.csv
    #[arg(long, value_name = "FILE.csv", value_hint = ValueHint::FilePath)]
    data: PathBuf,
    /// A parameter or a start to find; it begins at its value in the model, or in --set
    #[arg(long, value_name = "NAME", required = true)]
    free: Vec<String>,
    /// Multiply a column's residuals by this, at best one over its noise; 0 leaves the column out
    #[arg(long, value_name = "COLUMN=WEIGHT")]
    weight: Vec<String>,
    #[command(flatten)]
    flags: RunFlags,
}

impl Fit {
    pub(super) fn execute(self, console: &Arc<Console>) -> Result<(), Error> {
        let RunFlags { duration, sample, animate, save_state, resume, .. } = &self.flags;
        if duration.is_some() || sample.is_some() || *animate || save_state.is_some() || resume.is_some() {
            let error = Message::error("a fit takes no --duration, --sample, --animate, --save-state or --resume");
            return Err(error.with_remedy("leave it out: each run lasts from t = 0 to the end of the data").into());
        }
        let (model, options) = self.model.load_to_run(&self.flags, console)?;
        let weights = self.weight.iter().map(|text| weight(text, &model, &options)).collect::<Result<Vec<_>, _>>()?;
        let data = Measurements::read(&self.data, &model, &weights)?;
        let free = Vec::from_iter(self.free.iter().map(String::as_str));
        console.label("fit");
        let fit = model.fit_to(&options, &data, &free, &self.flags.output(&model))?;
        console.answer_with_warnings(json!(fit), &fit);
        let unfinished = (!fit.converged).then(|| {
            let cause = if console.is_interrupted() { "was interrupted" } else { "stopped short of a minimum" };
            Message::error(format!("the fit {cause}; these are the best values found"))
                .with_remedy("go on from them, or from others, with --set; or fit to fewer seconds of data")
        });
        fit.unwritten.or(unfinished).map_or(Ok(()), |error| Err(failure(error)))
    }
}

fn weight<'a>(text: &'a str, model: &Model, options: &Options) -> Result<(&'a str, f64), Error> {
    let malformed = || {
        Message::error(format!("`--weight {text}` gives no weight of 0 or more"))
            .with_remedy("write COLUMN=WEIGHT, as in `--weight x=1/0.002`")
    };
    let (name, weight) = text.split_once('=').ok_or_else(malformed)?;
    let weight = model.value_of(weight, options)?;
    if weight >= 0.0 { Ok((name.trim(), weight)) } else { Err(malformed().into()) }
}
