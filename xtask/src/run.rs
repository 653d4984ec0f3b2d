//! `cargo xtask run`: derive, compile the generated code, and hand it the request.

use std::process::{Command, ExitCode, Stdio};
use std::time::Instant;

use dalembert_report::{Console, Failure, RunFlags, RunRequest};
use dalembert_runtime::Setup;
use dalembert_runtime::system::Diagnostic;
use serde_json::Value;

use crate::derive::{self, Gallery};

#[derive(clap::Args)]
pub(crate) struct Run {
    /// A model in models/, without `.yaml`
    name: String,
    /// Set a parameter, or the start of a coordinate, a rate or a state: m=2, 'der(x)=sqrt(g*l)'
    #[arg(long, value_name = "NAME=EXPRESSION")]
    set: Vec<String>,
    #[command(flatten)]
    flags: RunFlags,
    /// Print the summary as JSON, and nothing else, on standard output
    #[arg(long)]
    json: bool,
}

impl Run {
    pub(crate) fn execute(self) -> ExitCode {
        match self.prepare() {
            Ok(mut command) => crate::hand_over(&mut command),
            Err(failure) => Console::new(self.json).finish(Err(failure)),
        }
    }

    fn prepare(&self) -> Result<Command, Failure> {
        let started = Instant::now();
        let (gallery, name) =
            (Gallery::open(crate::root())?, self.name.trim_start_matches("models/").trim_end_matches(".yaml"));
        let mut request = self.request(&gallery, name)?;
        gallery.apply(&gallery.changes(&[name.into()])?)?;
        request.seconds.derive = started.elapsed().as_secs_f64();
        let mut command = compile(&derive::binary(name)).map_err(Failure::Simulation)?;
        request.seconds.compile = started.elapsed().as_secs_f64() - request.seconds.derive;
        command.arg(request.to_argument()?);
        Ok(command)
    }

    fn request(&self, gallery: &Gallery, name: &str) -> Result<RunRequest, Failure> {
        let model = gallery.load(name)?;
        let settings = model.settings(&self.set.iter().map(String::as_str).collect::<Vec<_>>())?;
        let (description, mut setup) = (dalembert_symbolic::derive(&model)?.description, Setup::default());
        for (target, value) in settings.values(&model)? {
            setup.set(&description, &model.target_name(target), value)?;
        }
        let request = self.flags.request(name, setup, |text| settings.evaluate(&model, text))?;
        let path = crate::root().join(model.file());
        request.spare(model.data_files.iter().chain([&path]))?;
        Ok(RunRequest { json: self.json, ..request })
    }
}

/// Builds one binary of the `generated` package.
fn compile(binary: &str) -> Result<Command, Diagnostic> {
    let mut cargo = crate::cargo("build");
    // Naming this package too gives the dependencies the features that they were just built with, so none is rebuilt.
    cargo.args(["--package", "xtask", "--package", "generated", "--no-default-features", "--bin", binary]);
    let built = cargo.args(["--quiet", "--message-format=json-render-diagnostics"]).stderr(Stdio::inherit()).output();
    let built = built.map_err(|error| Diagnostic::error(format!("cannot run cargo: {error}")))?;
    let messages = serde_json::Deserializer::from_slice(&built.stdout).into_iter::<Value>().map_while(Result::ok);
    let executable = messages.filter_map(|message| message["executable"].as_str().map(Command::new)).last();
    executable.ok_or_else(|| Diagnostic::error(format!("the generated binary `{binary}` did not compile")))
}
