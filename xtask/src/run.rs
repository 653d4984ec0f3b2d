//! `cargo xtask run`: derive, compile the generated code, and hand it the request.

use std::process::{Command, ExitCode, Stdio};
use std::time::Instant;

use dalembert_cli::{Console, Job, RunFlags};
use dalembert_library::Error;
use dalembert_system::Diagnostic;
use serde_json::Value;

use crate::derive::{self, Gallery};
use crate::{failure, refusal};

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
    /// Optimise the build. That takes some minutes the first time, and makes a long run about 20 times as fast
    #[arg(long)]
    release: bool,
}

impl Run {
    pub(crate) fn execute(self) -> ExitCode {
        match self.prepare() {
            Ok(mut command) => crate::hand_over(&mut command),
            Err(error) => Console::new(self.json).finish(Err(error)).into(),
        }
    }

    fn prepare(&self) -> Result<Command, Error> {
        let started = Instant::now();
        let gallery = Gallery::open(crate::root()).map_err(refusal)?;
        let name = self.name.trim_start_matches("models/").trim_end_matches(".yaml");
        let job = self.job(&gallery, name).map_err(refusal)?;
        gallery.apply(&gallery.changes(&[name.into()]).map_err(refusal)?).map_err(failure)?;
        let derive = started.elapsed().as_secs_f64();
        let mut command =
            compile(&derive::binary(name), if self.release { "release" } else { "sketch" }).map_err(failure)?;
        let job = serde_json::to_string(&Job { seconds: [derive, started.elapsed().as_secs_f64() - derive], ..job });
        command
            .arg(job.map_err(|error| refusal(vec![Diagnostic::error(format!("cannot pass on the flags: {error}"))]))?);
        Ok(command)
    }

    /// Works out every expression.
    fn job(&self, gallery: &Gallery, name: &str) -> Result<Job, Vec<Diagnostic>> {
        let (model, mut flags) = (gallery.load(name)?, self.flags.clone());
        let settings = model.settings(&self.set)?;
        for (flag, text) in flags.expressions() {
            let in_flag =
                |error: Diagnostic| vec![Diagnostic { message: format!("in --{flag}: {}", error.message), ..error }];
            *text = format!("{:e}", settings.evaluate(&model, text).map_err(in_flag)?);
        }
        let values = settings.values(&model).map_err(|error| vec![error])?;
        let values = values.into_iter().map(|(target, value)| (model.target_name(target), value)).collect();
        let data = model.data_files.iter().map(|file| crate::root().join("models").join(file));
        let files = data.chain([crate::root().join(model.file())]).collect();
        Ok(Job { values, flags, json: self.json, files, seconds: [0.0; 2], is_optimised: self.release })
    }
}

/// Builds one binary of the `generated` package.
fn compile(binary: &str, profile: &str) -> Result<Command, Diagnostic> {
    let mut cargo = crate::cargo("build");
    // Naming this package too gives the dependencies the features that they were just built with, so none is rebuilt.
    cargo.args(["--package", "xtask", "--package", "generated", "--no-default-features", "--bin", binary]);
    cargo.args(["--profile", profile]);
    let built = cargo.args(["--quiet", "--message-format=json-render-diagnostics"]).stderr(Stdio::inherit()).output();
    let built = built.map_err(|error| Diagnostic::error(format!("cannot run cargo: {error}")))?;
    let messages = serde_json::Deserializer::from_slice(&built.stdout).into_iter::<Value>().map_while(Result::ok);
    let executable = messages.filter_map(|message| message["executable"].as_str().map(Command::new)).last();
    executable.ok_or_else(|| Diagnostic::error(format!("the generated binary `{binary}` did not compile")))
}
