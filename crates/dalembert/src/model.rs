//! A derived mechanism.

use std::fmt;
use std::ops::Range;
use std::path::PathBuf;
use std::sync::Arc;

use dalembert_runtime::system::{Diagnostic, Role, System};
use dalembert_runtime::{SavedState, Setup};

use crate::{Error, Message, Options, Simulation};

/// A mechanism with its equations derived and compiled. Clones are cheap, and threads may share one.
#[derive(Clone)]
pub struct Model {
    pub(crate) system: Arc<System>,
    /// Its data files, which no result may replace.
    #[cfg_attr(not(feature = "report"), expect(dead_code))]
    pub(crate) data_files: Arc<[PathBuf]>,
    /// As it was read, unless it was generated.
    #[cfg(feature = "yaml")]
    source: Option<Arc<dalembert_model::Model>>,
}

#[cfg(feature = "yaml")]
impl Model {
    /// Reads a model file and derives it. The error lists all that is wrong with the file.
    pub fn load(path: impl AsRef<std::path::Path>) -> Result<Self, Error> {
        Self::derive(dalembert_model::load(path.as_ref()).map_err(Error::inputs)?)
    }

    /// The same, with other values for parameters that the ranges of repetitions use, such as a number of segments.
    /// Those shape the equations, so [`Options`] cannot change them.
    pub fn load_with(path: impl AsRef<std::path::Path>, sizes: &[(&str, f64)]) -> Result<Self, Error> {
        let texts: Vec<String> = sizes.iter().map(|(name, value)| format!("{name}={value:e}")).collect();
        let texts: Vec<&str> = texts.iter().map(String::as_str).collect();
        let model = dalembert_model::load_with(path.as_ref(), &texts).map_err(Error::inputs)?;
        let shapes = |name| model.parameters.find(name).is_some_and(|id| model.parameters[id].built_in.is_some());
        if let Some((name, _)) = sizes.iter().find(|size| !shapes(size.0)) {
            let error = Diagnostic::error(format!("`{name}` is not a parameter that a range uses"));
            return Err(Error::inputs(vec![error.remedy("set other values in the options of a run")]));
        }
        model.settings(&texts).map_err(Error::inputs)?;
        Self::derive(model)
    }

    /// Derives a model from YAML text. Its data files are looked for in the current folder.
    pub fn parse(name: &str, text: &str) -> Result<Self, Error> {
        let model = dalembert_model::parse(text, &format!("{name}.yaml"), "".as_ref());
        Self::derive(model.map_err(Error::inputs)?)
    }

    /// Its equations, as `dalembert derive` prints them. It is an error if they do not have the form that is asked for.
    pub fn equations(&self, language: crate::Language, form: Option<crate::Form>) -> Result<String, Error> {
        let source = self.source()?;
        let start = dalembert_runtime::Simulation::new(self.system.clone(), &Setup::default())
            .map(|it| dalembert_symbolic::Start::new(&self.system, it.constants(), it.inputs()));
        let request = crate::equations::request(language, form);
        dalembert_symbolic::emit::equations(source, request, start.as_ref().map_err(Vec::as_slice))
            .map_err(Error::inputs)
    }

    /// The same mechanism without these elements or events, or without `gravity`. It is derived again.
    pub fn without(&self, names: &[&str]) -> Result<Self, Error> {
        let mut model = self.source()?.clone();
        model.leave_out(names).map_err(Error::input)?;
        Self::derive(model)
    }

    fn source(&self) -> Result<&dalembert_model::Model, Error> {
        self.source.as_deref().ok_or_else(|| {
            let error = Diagnostic::error("a model from generated code does not hold its equations in symbols");
            Error::input(error.remedy("load its file instead"))
        })
    }

    fn derive(model: dalembert_model::Model) -> Result<Self, Error> {
        // The mass matrix of a tree grows as the square of its size, and its motion does not need one.
        let options = dalembert_symbolic::Options { mass_matrix: model.coordinates.len() <= 100 };
        let derived = dalembert_symbolic::derive_with(&model, options).map_err(Error::inputs)?;
        let kernels = Box::new(dalembert_jit::Jit::new(derived.programs));
        let system = Arc::new(System::new(derived.description, kernels));
        Ok(Self { system, data_files: model.data_files.iter().cloned().collect(), source: Some(Arc::new(model)) })
    }
}

impl Model {
    /// Takes what the `system()` function of a generated module returns. That is its one use: nothing else of
    /// `System` is promised.
    pub fn from_generated(system: System) -> Self {
        Self {
            system: Arc::new(system),
            data_files: Arc::default(),
            #[cfg(feature = "yaml")]
            source: None,
        }
    }

    /// The stem of its file.
    pub fn name(&self) -> &str {
        &self.system.description.name
    }

    /// The names of its parameters.
    pub fn parameters(&self) -> Vec<&str> {
        self.system.description.parameters.iter().map(|parameter| parameter.name.as_str()).collect()
    }

    /// The names of its positions: one for a scalar coordinate, and four for an orientation.
    pub fn positions(&self) -> Vec<&str> {
        self.names(self.system.description.layout.position_range())
    }

    /// The names of its rates, in the order of [`Simulation::accelerations`] and [`Simulation::mass_matrix`].
    pub fn rates(&self) -> Vec<&str> {
        self.names(self.system.description.layout.rate_range())
    }

    /// The names of the columns of `trajectory.csv`, in the order of [`Simulation::columns`].
    pub fn columns(&self) -> Vec<&str> {
        self.names(0..self.column_count())
    }

    /// What reading and deriving warned of.
    pub fn warnings(&self) -> Vec<Message> {
        Message::list(&self.system.description.warnings)
    }

    /// Assembles the start, at time 0.
    pub fn start(&self, options: &Options) -> Result<Simulation, Error> {
        let setup = options.setup(&self.system.description)?;
        let started = dalembert_runtime::Simulation::new(self.system.clone(), &setup);
        Ok(Simulation::new(self, started.map_err(Error::inputs)?))
    }

    /// Goes on from what [`Simulation::save`] or `--save-state` gave. A state of another model is refused.
    pub fn resume(&self, saved: &str, options: &Options) -> Result<Simulation, Error> {
        let setup = options.setup(&self.system.description)?;
        let saved = SavedState::from_json(saved).map_err(|mut error| {
            error.place.iter_mut().for_each(|place| place.file = "saved state".into());
            Error::input(error)
        })?;
        let resumed = dalembert_runtime::Simulation::resume(self.system.clone(), &setup, &saved);
        Ok(Simulation::new(self, resumed.map_err(Error::inputs)?))
    }

    /// Starts one run of a sweep or a fit.
    pub(crate) fn start_with(
        &self,
        setup: &Setup,
        names: &[String],
        values: &[f64],
    ) -> Result<dalembert_runtime::Simulation, Vec<Diagnostic>> {
        let mut setup = setup.clone();
        for (name, &value) in names.iter().zip(values) {
            setup.set(&self.system.description, name, value).map_err(|error| vec![error])?;
        }
        dalembert_runtime::Simulation::new(self.system.clone(), &setup)
    }

    pub(crate) fn column_count(&self) -> usize {
        self.system.description.columns.partition_point(|column| column.role != Role::Hidden)
    }

    fn names(&self, columns: Range<usize>) -> Vec<&str> {
        self.system.description.columns[columns].iter().map(|column| column.name.as_str()).collect()
    }
}

impl fmt::Debug for Model {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("Model").field("name", &self.name()).finish_non_exhaustive()
    }
}
