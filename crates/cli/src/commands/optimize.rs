//! `dalembert optimize`

use std::sync::Arc;

use dalembert::{Error, Goal, Message, Monitor};

use super::model::ModelArgs;
use super::question::{QuestionFlags, present};
use crate::Console;
use crate::console::failure;

#[derive(clap::Args)]
pub(super) struct Optimize {
    #[command(flatten)]
    model: ModelArgs,
    /// A parameter or a start to find; it begins at its value in the model, or in --set
    #[arg(long, value_name = "NAME[=LOW:HIGH]", required_unless_present = "control")]
    free: Vec<String>,
    /// A parameter to find as a function of time, which is written to control.csv
    #[arg(long, value_name = "NAME[=LOW:HIGH]")]
    control: Vec<String>,
    /// Between how many even knots a control is linear [default: 41]
    #[arg(long, value_name = "N", requires = "control")]
    knots: Option<usize>,
    /// An expression of measures and parameters: 'max(load)', 'integral(effort) + 0.1*t'
    #[arg(long, value_name = "EXPRESSION", allow_hyphen_values = true, required_unless_present = "maximize")]
    minimize: Option<String>,
    /// The same, to be made greatest
    #[arg(long, value_name = "EXPRESSION", allow_hyphen_values = true, conflicts_with = "minimize")]
    maximize: Option<String>,
    /// A constraint between two such expressions: 'max(x) <= 0.1', 'theta = pi'
    #[arg(long, value_name = "A <= B", allow_hyphen_values = true)]
    such_that: Vec<String>,
    #[command(flatten)]
    flags: QuestionFlags,
}

impl Optimize {
    pub(super) fn execute(self, console: &Arc<Console>) -> Result<(), Error> {
        let flags = self.flags.resuming(None);
        let (model, options) = self.model.load_to_run(&flags, console)?;
        let least = || Goal::minimize(self.minimize.as_deref().unwrap_or_default());
        let goal =
            self.knots.into_iter().fold(self.maximize.as_deref().map_or_else(least, Goal::maximize), Goal::knots);
        let goal = self.free.iter().fold(goal, |goal, text| goal.free(text));
        let goal = self.control.iter().fold(goal, |goal, text| goal.control(text));
        let goal = self.such_that.iter().fold(goal, |goal, text| goal.such_that(text));
        console.label("optimize");
        let optimum = model.optimize(&options, &goal)?;
        present(console, (&model, &flags), &optimum, || optimum.figures())?;
        let error = match optimum.constraints.iter().find(|constraint| !constraint.met) {
            _ if console.is_interrupted() => {
                Message::error("the search was interrupted; these are the best values found")
            }
            Some(missed) => {
                Message::error(format!("the best values found miss the constraint `{}`", missed.constraint))
                    .with_remedy(
                        "widen the bounds or loosen it; the search is local, so other first values may do, with --set",
                    )
            }
            None => return Ok(()),
        };
        Err(failure(error))
    }
}
