//! From the text of a model to one that can run.

mod accelerating;
mod expressions;
mod origin;
mod packing;
mod signals;

use std::path::Path;
use std::time::Instant;

use dalembert_model::Bundle;
use dalembert_runtime::system::Diagnostic;

pub(crate) use expressions::Expressions;
pub(crate) use origin::Origin;
pub(crate) use signals::{Signal, driven};

use crate::monitor::warn;
use crate::options::Assignment;
use crate::{Error, Model, Options};

/// The text of a model, before it is derived. [`Model::load`] and [`Model::parse`] are the short ways.
#[derive(Clone, Debug)]
#[must_use]
pub struct Source {
    bundle: Bundle,
    /// Whether its text is that of a file, which no result may replace.
    is_file: bool,
    without: Vec<String>,
    /// Whether a model of moderate size gets its mass matrix at once, and not when that is first needed.
    eager_mass: bool,
    /// Whether the model has been changed since it was read, so that the text no longer gives it.
    is_variant: bool,
}

impl Source {
    /// Takes the text from a file. The files that it names are looked for beside it.
    pub fn read(path: impl AsRef<Path>) -> Result<Self, Error> {
        let bundle = Bundle::open(path.as_ref()).map_err(|error| Error::input(advise(path.as_ref(), error)))?;
        Ok(Self { is_file: true, ..Self::of(bundle) })
    }

    /// Takes YAML text. The files that it names are looked for in `folder`.
    pub fn text(name: &str, text: &str, folder: impl AsRef<Path>) -> Self {
        Self::of(Bundle::new(&format!("{name}.yaml"), text, folder.as_ref()))
    }

    pub(crate) fn of(bundle: Bundle) -> Self {
        Self { bundle, is_file: false, without: Vec::new(), eager_mass: false, is_variant: false }
    }

    /// Leaves out these elements or events, or `gravity`.
    pub fn without(mut self, names: &[impl AsRef<str>]) -> Self {
        self.without.extend(names.iter().map(|name| name.as_ref().to_owned()));
        self
    }

    /// One that was unpacked on another machine has no file there to follow.
    #[cfg(feature = "live")]
    pub(crate) fn without_lost_file(self) -> Self {
        Self { is_file: self.is_file && Path::new(&self.bundle.file).exists(), ..self }
    }

    /// With the text that its file has now, if it has one.
    #[cfg(feature = "live")]
    pub(crate) fn reread(&self) -> Result<Self, Error> {
        if self.is_file { Ok(Self::read(&self.bundle.file)?.without(&self.without)) } else { Ok(self.clone()) }
    }

    pub(crate) fn with_eager_mass(self) -> Self {
        Self { eager_mass: true, ..self }
    }

    /// Reads, derives and compiles it. The parameters and starts that the options set become the model's own, so they
    /// may be those that shape its equations: the range of a repetition, or the points of a table. An expression among
    /// them is worked out now, and follows no later change.
    pub fn derive(self, options: &Options) -> Result<Model, Error> {
        self.derive_over(&[], options)
    }

    /// The options' values go over the `earlier` ones.
    fn derive_over(mut self, earlier: &[Assignment], options: &Options) -> Result<Model, Error> {
        if self.is_variant {
            let error =
                Diagnostic::error("a range or a table cannot change in a model whose parameters are being varied");
            return Err(Error::input(error.remedy("set the values that shape the model first")));
        }
        let (started, monitor) = (Instant::now(), options.monitor.get());
        let texts = Vec::from_iter(expressions::layers(earlier, options, None).iter().map(expressions::text));
        let mut read = self.bundle.read(&Vec::from_iter(texts.iter().map(String::as_str))).map_err(Error::inputs)?;
        read.leave_out(&self.without).map_err(Error::input)?;
        warn(monitor, &read.warnings);

        let settings = Expressions::new(&read, earlier, options)?.0.settings().clone();
        let as_written = settings.values(&read).is_err().then(|| read.clone());
        read.retabulate(&settings).map_err(Error::input)?;
        let values = Expressions::new(&read, earlier, options).and_then(|(all, unread)| all.fixed(unread))?;
        let model = Origin::derive(self, read, as_written, values, started)?;
        warn(monitor, &model.system.description.warnings);
        model.checked()
    }
}

/// For a file that is not there, says if its ending was left off or the gallery has it.
fn advise(path: &Path, error: Diagnostic) -> Diagnostic {
    let whole = path.with_extension("yaml");
    match whole.to_str() {
        _ if path.exists() => error,
        Some(name) if whole.is_file() => error.remedy(format!("did you mean `{name}`?")),
        #[cfg(feature = "gallery")]
        Some(name) if dalembert_gallery::FILES.iter().any(|file| file.0 == name) => {
            let stem = name.trim_end_matches(".yaml");
            error.remedy(format!("the gallery has `{name}`: copy it here with `dalembert new {stem}`"))
        }
        _ => error,
    }
}

/// The JSON Schema of the model format, for editors.
pub fn schema() -> String {
    format!("{:#}", dalembert_model::schema())
}
