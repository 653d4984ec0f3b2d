//! From the model named on the command line to one that can run.

use std::path::PathBuf;
use std::sync::Arc;

use clap::ValueHint;
use dalembert::{Error, Model, Options, Source};

use crate::{Console, RunFlags};

/// The arguments of every command that takes a model.
#[derive(clap::Args)]
#[command(about = None, long_about = None)]
pub(super) struct ModelArgs {
    /// The model's YAML file, or a URDF file
    #[arg(value_name = "MODEL", value_hint = ValueHint::FilePath)]
    pub path: PathBuf,
    /// Set a parameter, or the start of a coordinate, a rate or a state: m=2, 'der(x)=sqrt(g*l)'
    #[arg(long, value_name = "NAME=EXPRESSION")]
    pub set: Vec<String>,
    /// Leave out an element, an event or gravity, as if the file did not have it
    #[arg(long, value_name = "NAME")]
    pub without: Vec<String>,
}

impl ModelArgs {
    /// Reads, derives and compiles the model. Its warnings, and those of all work under the options, are printed.
    pub(super) fn load(&self, console: &Arc<Console>) -> Result<(Model, Options), Error> {
        self.load_to_run(&RunFlags::default(), console)
    }

    /// The same, with these flags in the options.
    pub(super) fn load_to_run(&self, flags: &RunFlags, console: &Arc<Console>) -> Result<(Model, Options), Error> {
        let (source, options) = self.read(console)?;
        let options = flags.options(options)?;
        Ok((source.derive(&options)?, options))
    }

    /// Its text, and the options that the arguments give.
    pub(super) fn read(&self, console: &Arc<Console>) -> Result<(Source, Options), Error> {
        let options = self.set.iter().fold(Options::new().monitor(console.clone()), |all, text| all.assign(text));
        Ok((Source::read(&self.path)?.without(&self.without), options))
    }
}
