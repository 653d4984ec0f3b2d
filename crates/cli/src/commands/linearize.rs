//! `dalembert linearize`

use std::path::PathBuf;
use std::sync::Arc;

use dalembert::{Error, Message, Model, Options, Output};
use serde_json::json;

use super::model::ModelArgs;
use crate::Console;

#[derive(clap::Args)]
pub(super) struct Linearize {
    #[command(flatten)]
    model: ModelArgs,
    /// A parameter to take as an input: a column of B and D
    #[arg(long, value_name = "PARAMETER")]
    input: Vec<String>,
    /// A column to take as an output: a row of C and D
    #[arg(long, value_name = "COLUMN")]
    output: Vec<String>,
    /// About the rest pose nearest the start, and not the start itself
    #[arg(long)]
    at_equilibrium: bool,
    /// Give the frequency response at COUNT frequencies in Hz, spaced by equal ratios, and draw bode.png
    #[arg(long, value_name = "LOW:HIGH:COUNT", allow_hyphen_values = true)]
    bode: Option<String>,
    /// The folder for bode.png [default: out/NAME]
    #[arg(long, value_name = "DIR", requires = "bode")]
    out: Option<PathBuf>,
}

impl Linearize {
    pub(super) fn execute(self, console: &Arc<Console>) -> Result<(), Error> {
        let (model, options) = self.model.load(console)?;
        let band = self.bode.as_deref().map(|text| band(text, &model, &options)).transpose()?;
        let mut simulation =
            if self.at_equilibrium { model.start_at_rest(&options)? } else { model.start(&options)? };
        let [inputs, outputs] =
            [&self.input, &self.output].map(|names| Vec::from_iter(names.iter().map(String::as_str)));
        let linear = simulation.linearize(&inputs, &outputs)?;
        console.warn(&simulation.warnings());
        let mut document = json!(linear);
        let Some((low, high, count)) = band else {
            console.answer_with_warnings(document, &linear);
            return Ok(());
        };
        let response = linear.bode(low, high, count)?;
        console.warn(&response.warnings);
        let folder = self.out.unwrap_or_else(|| Output::usual_folder(&model));
        let picture = response.draw(&model, &Output::folder(folder))?;
        document["frequency_response"] = json!(response);
        console.answer_with_warnings(document, format!("{linear}\n\n{response}\n\ndrawn in {}", picture.display()));
        Ok(())
    }
}

/// The ends may be expressions of parameters.
fn band(text: &str, model: &Model, options: &Options) -> Result<(f64, f64, usize), Error> {
    if let [low, high, count] = Vec::from_iter(text.split(':'))[..]
        && let Ok(count) = count.trim().parse()
    {
        return Ok((model.value_of(low, options)?, model.value_of(high, options)?, count));
    }
    let error = Message::error(format!("`--bode {text}` is not LOW:HIGH:COUNT"));
    Err(error.with_remedy("give two frequencies in Hz and a whole number, as in `--bode 0.1:100:301`").into())
}
