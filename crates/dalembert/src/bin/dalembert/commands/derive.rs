//! `dalembert derive`

use std::path::PathBuf;
use std::sync::Arc;

use dalembert_jit::Jit;
use dalembert_report::{Console, Failure, check_ending, protect, write_atomically};
use dalembert_runtime::system::{Diagnostic, System};
use dalembert_runtime::{Setup, Simulation};
use dalembert_symbolic::{Start, emit};
use serde_json::json;

use crate::loading::{ModelArgs, Source};

#[derive(clap::Args)]
pub(crate) struct Derive {
    #[command(flatten)]
    model: ModelArgs,
    /// The language to write them in
    #[arg(long, value_enum, default_value = "text")]
    to: Language,
    /// State them in one of a textbook's forms [default: all that a run works from]
    #[arg(long, value_enum)]
    form: Option<Form>,
    /// Leave out the preamble of the LaTeX, so that it can go in a report
    #[arg(long)]
    fragment: bool,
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
    /// Markdown, with TeX between dollar signs
    Markdown,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Form {
    /// The Lagrangian, its derivatives, and the equations of motion
    Steps,
    /// M·a + c + g = f
    Matrix,
    /// The accelerations, and the rates after each impact
    Solved,
    /// The Hamiltonian, and Hamilton's equations
    Hamilton,
    /// Small oscillations about the start pose
    Linear,
}

impl Derive {
    pub(crate) fn execute(self, console: &Console) -> Result<(), Failure> {
        let request = self.request()?;
        let mut source = self.model.read(console)?;
        let equations = self.equations(&mut source, request, console)?;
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

    /// None for code.
    fn request(&self) -> Result<Option<emit::Request>, Diagnostic> {
        let language = match (self.to, self.fragment) {
            (Language::Latex, true) => emit::Language::LatexFragment,
            (_, true) => return Err(Diagnostic::error("--fragment is only for LaTeX").remedy("add --to latex")),
            (Language::Rust, _) if self.form.is_none() => return Ok(None),
            (Language::Rust, _) => {
                return Err(Diagnostic::error("code has no --form").remedy("give --to text, latex or markdown"));
            }
            (Language::Text, _) => emit::Language::Text,
            (Language::Latex, _) => emit::Language::Latex,
            (Language::Markdown, _) => emit::Language::Markdown,
        };
        let form = self.form.map(|form| match form {
            Form::Steps => emit::Form::Steps,
            Form::Matrix => emit::Form::Matrix,
            Form::Solved => emit::Form::Solved,
            Form::Hamilton => emit::Form::Hamilton,
            Form::Linear => emit::Form::Linear,
        });
        Ok(Some(emit::Request { language, form }))
    }

    fn equations(
        &self,
        source: &mut Source,
        request: Option<emit::Request>,
        console: &Console,
    ) -> Result<String, Failure> {
        let shows_settings = request.is_some_and(|it| !it.is_complete());
        if !self.model.set.is_empty() && !shows_settings {
            let warning =
                Diagnostic::warning("--set does not change the equations: parameters and starts stay symbolic");
            console.warn(&[warning.remedy("set them where the equations are used, or in the model file")]);
        }
        if shows_settings {
            source.model.retabulate(&source.settings)?;
        }
        let derived = dalembert_symbolic::derive(&source.model)?;
        console.warn(&derived.description.warnings);
        let Some(request) = request else {
            let without = String::from_iter(self.model.without.iter().map(|name| format!(" --without {name}")));
            let command = format!("dalembert derive {}{without} --to rust", source.path.display());
            return Ok(emit::rust::source(&source.model, &command)?);
        };
        let system = Arc::new(System::new(derived.description, Box::new(Jit::new(derived.programs))));
        let setup =
            if shows_settings { source.setup(&source.settings, &system.description)? } else { Setup::default() };
        let start = Simulation::new(system.clone(), &setup).map(|it| Start::new(&system, it.constants(), it.inputs()));
        Ok(emit::equations(&source.model, request, start.as_ref().map_err(Vec::as_slice))?)
    }
}
