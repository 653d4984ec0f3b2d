//! `dalembert derive`

use std::path::PathBuf;
use std::sync::Arc;

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use dalembert::{Error, Form, Language, Message};
use serde_json::json;

use super::model::ModelArgs;
use crate::Console;

#[derive(clap::Args)]
pub(super) struct Derive {
    #[command(flatten)]
    model: ModelArgs,
    /// The language to write them in
    #[arg(long, value_enum, default_value = "text")]
    to: To,
    /// State them in one of a textbook's forms [default: all that a run works from]
    #[arg(long, value_parser = forms())]
    form: Option<Form>,
    /// Leave out the preamble of the LaTeX, so that it can go in a report
    #[arg(long)]
    fragment: bool,
    /// Write to this file
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum To {
    /// A module for your own crate
    Rust,
    /// One file of C99, which needs only math.h
    C,
    /// Plain text that an algebra system can load
    Text,
    /// A LaTeX document
    Latex,
    /// Markdown, with TeX between dollar signs
    Markdown,
}

impl Derive {
    pub(super) fn execute(self, console: &Arc<Console>) -> Result<(), Error> {
        let (language, (model, _)) = (self.language()?, self.model.load(console)?);
        if !self.model.set.is_empty() && self.form.is_none() && matches!(self.to, To::Rust | To::Text) {
            let warning = Message::warning("--set does not change the equations: parameters and starts stay symbolic");
            console.warn(&[warning.with_remedy("set them where the equations are used, or in the model file")]);
        }
        let equations = match language {
            Some(language) => model.equations(language, self.form)?,
            None if matches!(self.to, To::C) => model.c(&self.command(&self.model.set, "c"))?,
            None => model.rust(&self.command(&[], "rust"))?,
        };
        match &self.out {
            Some(path) => {
                model.write_equations(path, &equations)?;
                let path = path.display().to_string();
                console.answer(&json!({"status": "ok", "files": [path]}), format!("wrote {path}"));
            }
            None => console.answer(&json!({"status": "ok", "equations": equations}), &equations),
        }
        Ok(())
    }

    /// What makes the same code again.
    fn command(&self, set: &[String], to: &str) -> String {
        let set = String::from_iter(set.iter().map(|assignment| format!(" --set '{assignment}'")));
        let without = String::from_iter(self.model.without.iter().map(|name| format!(" --without {name}")));
        format!("dalembert derive {}{set}{without} --to {to}", self.model.path.display())
    }

    /// None for code.
    fn language(&self) -> Result<Option<Language>, Message> {
        Ok(Some(match (self.to, self.fragment) {
            (To::Latex, true) => Language::LatexFragment,
            (_, true) => return Err(Message::error("--fragment is only for LaTeX").with_remedy("add --to latex")),
            (To::Rust | To::C, _) if self.form.is_none() => return Ok(None),
            (To::Rust | To::C, _) => {
                return Err(Message::error("code has no --form").with_remedy("give --to text, latex or markdown"));
            }
            (To::Text, _) => Language::Text,
            (To::Latex, _) => Language::Latex,
            (To::Markdown, _) => Language::Markdown,
        }))
    }
}

fn forms() -> impl TypedValueParser<Value = Form> {
    let forms = [
        ("steps", "The Lagrangian, its derivatives, and the equations of motion"),
        ("matrix", "M·a + c + g = f"),
        ("solved", "The accelerations, and the rates after each impact"),
        ("hamilton", "The Hamiltonian, and Hamilton's equations"),
        ("linear", "Small oscillations about the start pose"),
    ];
    PossibleValuesParser::new(forms.map(|(name, help)| PossibleValue::new(name).help(help)))
        .try_map(|name| name.parse())
}
