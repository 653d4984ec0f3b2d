//! `dalembert derive`

use std::path::PathBuf;

use dalembert_report::{Console, Failure, check_ending, protect, write_atomically};
use dalembert_runtime::system::Diagnostic;
use dalembert_symbolic::emit;
use serde_json::json;

use crate::loading::{ModelArgs, Source};

#[derive(clap::Args)]
pub(crate) struct Derive {
    #[command(flatten)]
    model: ModelArgs,
    /// The language to write them in
    #[arg(long, value_enum, default_value = "text")]
    to: Language,
    /// Write to this file
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Language {
    /// A module for your own crate
    Rust,
    /// Plain text that an algebra system can load
    Text,
    /// A LaTeX document
    Latex,
}

impl Derive {
    pub(crate) fn execute(self, console: &Console) -> Result<(), Failure> {
        let source = self.model.read(console)?;
        let equations = self.equations(&source, console)?;
        match &self.out {
            Some(path) => {
                protect(path, source.files())?;
                check_ending(path, "equations")?;
                write_atomically(path, equations.as_bytes())?;
                let path = path.display().to_string();
                console.answer(&json!({"status": "ok", "files": [path]}), || format!("wrote {path}"));
            }
            None => console.answer(&json!({"status": "ok", "equations": equations}), || &equations),
        }
        Ok(())
    }

    fn equations(&self, source: &Source, console: &Console) -> Result<String, Failure> {
        if !self.model.set.is_empty() {
            let warning =
                Diagnostic::warning("--set does not change the equations: parameters and starts stay symbolic");
            console.warn(&[warning.remedy("set them where the equations are used, or in the model file")]);
        }
        let mut derived = dalembert_symbolic::derive(&source.model)?;
        console.warn(&derived.description.warnings);
        match self.to {
            Language::Rust => {
                let command = format!("dalembert derive {} --to rust", source.path.display());
                Ok(emit::rust::source(&derived.description, &derived.programs, &command))
            }
            Language::Text => Ok(emit::text(&source.model, &mut derived)?),
            Language::Latex => Ok(emit::latex(&source.model, &mut derived)?),
        }
    }
}
