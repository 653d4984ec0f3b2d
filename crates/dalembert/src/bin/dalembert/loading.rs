//! From the model named on the command line to a system that can run.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Instant;

use clap::ValueHint;
use dalembert_gallery::FILES;
use dalembert_jit::Jit;
use dalembert_model::{Model, Settings};
use dalembert_report::{Console, Failure, RunFlags, RunRequest, Seconds, read_state};
use dalembert_runtime::system::{Description, Diagnostic, Kernel, System};
use dalembert_runtime::{SavedState, Setup, Simulation};
use dalembert_symbolic::Options;

/// The arguments of every command that takes a model.
#[derive(clap::Args)]
#[command(about = None, long_about = None)]
pub(crate) struct ModelArgs {
    /// The model's YAML file
    #[arg(value_name = "MODEL", value_hint = ValueHint::FilePath)]
    pub path: PathBuf,
    /// Set a parameter, or the start of a coordinate, a rate or a state: m=2, 'der(x)=sqrt(g*l)'
    #[arg(long, value_name = "NAME=EXPRESSION")]
    pub set: Vec<String>,
    /// Leave out an element, an event or gravity, as if the file did not have it
    #[arg(long, value_name = "NAME")]
    pub without: Vec<String>,
}

/// A model as read, with its `--set`s.
pub(crate) struct Source {
    pub path: PathBuf,
    pub model: Model,
    pub settings: Settings,
}

/// A model that is ready to run.
pub(crate) struct Loaded {
    pub source: Source,
    pub system: Arc<System>,
    /// The `--set`s, in numbers.
    pub setup: Setup,
    saved: Option<SavedState>,
    seconds: Seconds,
}

impl ModelArgs {
    pub(crate) fn read(&self, console: &Console) -> Result<Source, Failure> {
        self.read_after(&[], console)
    }

    /// The `earlier` settings hold unless a `--set` overrides them, or the model does not have them.
    fn read_after(&self, earlier: &[String], console: &Console) -> Result<Source, Failure> {
        let all: Vec<&str> = earlier.iter().chain(&self.set).map(String::as_str).collect();
        let mut model = dalembert_model::load_with(&self.path, &all).map_err(|errors| self.advise(errors))?;
        model.leave_out(&self.without)?;
        console.warn(&model.warnings);
        let own = model.settings(&self.set)?;
        let settings = if earlier.is_empty() { own } else { model.settings(&all).unwrap_or(own) };
        Ok(Source { path: self.path.clone(), model, settings })
    }

    /// For a file that is not there, says if its ending was left off or the gallery has it.
    fn advise(&self, mut errors: Vec<Diagnostic>) -> Vec<Diagnostic> {
        let whole = self.path.with_extension("yaml");
        let remedy = match whole.to_str() {
            _ if self.path.exists() => return errors,
            Some(name) if whole.is_file() => format!("did you mean `{name}`?"),
            Some(name) if FILES.iter().any(|file| file.0 == name) => {
                format!(
                    "the gallery has `{name}`: copy it here with `dalembert new {}`",
                    name.trim_end_matches(".yaml")
                )
            }
            _ => return errors,
        };
        errors.iter_mut().for_each(|error| error.remedy = Some(remedy.clone()));
        errors
    }

    /// Reads, derives and compiles the model, and prints the warnings.
    pub(crate) fn load(&self, console: &Console) -> Result<Loaded, Failure> {
        self.load_with(Options::default(), console)
    }

    /// The same, with the parameters of any state that the flags resume, since tables may be made from them.
    pub(crate) fn load_to_run(&self, flags: &RunFlags, console: &Console) -> Result<Loaded, Failure> {
        // The run itself reports a state that cannot be read, or that belongs to another model.
        let saved = flags.resume.as_deref().and_then(|path| read_state(path).ok());
        self.derive(Options::default(), saved, console)
    }

    /// The same, with more derived than a run needs.
    pub(crate) fn load_with(&self, options: Options, console: &Console) -> Result<Loaded, Failure> {
        self.derive(options, None, console)
    }

    /// The parameters of `saved` hold unless a `--set` overrides them.
    fn derive(&self, options: Options, saved: Option<SavedState>, console: &Console) -> Result<Loaded, Failure> {
        let started = Instant::now();
        let earlier = saved.iter().flat_map(SavedState::parameters).map(|(name, value)| format!("{name}={value:e}"));
        let mut source = self.read_after(&Vec::from_iter(earlier), console)?;
        source.model.retabulate(&source.settings)?;
        let derived = dalembert_symbolic::derive_with(&source.model, options)?;
        console.warn(&derived.description.warnings);
        let derive = started.elapsed().as_secs_f64();
        let system = Arc::new(System::new(derived.description, Box::new(Jit::new(derived.programs))));
        compile_now(&system);
        let seconds = Seconds { derive, compile: started.elapsed().as_secs_f64() - derive, ..Seconds::default() };
        let setup = source.setup(&source.settings, &system.description)?;
        Ok(Loaded { source, system, setup, saved, seconds })
    }
}

/// Kernels are compiled at their first call. Calling those that every run needs keeps that out of its own time.
fn compile_now(system: &System) {
    let description = &system.description;
    let constants = vec![0.0; description.outputs(Kernel::Constants)];
    let call = |kernel: Kernel, inputs: usize| {
        system.evaluate(kernel, &vec![0.0; inputs], &constants, &mut vec![0.0; description.outputs(kernel)]);
    };
    call(Kernel::Constants, 2 * description.parameters.len());
    for kernel in [Kernel::Derivative, Kernel::Guards, Kernel::Energy, Kernel::Outputs] {
        call(kernel, description.layout.inputs());
    }
}

impl Source {
    /// Settings, in numbers.
    pub(crate) fn setup(&self, settings: &Settings, description: &Description) -> Result<Setup, Diagnostic> {
        let mut setup = Setup::default();
        for (target, value) in settings.values(&self.model)? {
            setup.set(description, &self.model.target_name(target), value)?;
        }
        Ok(setup)
    }

    /// The model's file and its data files.
    pub(crate) fn files(&self) -> impl Iterator<Item = &PathBuf> + Clone {
        self.model.data_files.iter().chain([&self.path])
    }
}

impl Loaded {
    /// Assembles the start, and prints the warnings.
    pub(crate) fn start(&self, console: &Console) -> Result<Simulation, Failure> {
        let simulation = Simulation::new(self.system.clone(), &self.setup)?;
        console.warn(simulation.warnings());
        Ok(simulation)
    }

    /// The flags of `run` and the `--set`s, in numbers.
    pub(crate) fn request(&self, flags: &RunFlags) -> Result<RunRequest, Diagnostic> {
        let Source { model, settings, .. } = &self.source;
        let request = flags.request(&model.name, self.setup.clone(), |text| settings.evaluate(model, text))?;
        Ok(RunRequest { saved: self.saved.clone(), seconds: self.seconds, ..request })
    }
}
