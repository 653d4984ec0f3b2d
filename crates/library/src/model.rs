//! A derived mechanism.

use std::fmt;
use std::ops::Range;
use std::path::PathBuf;
use std::sync::Arc;

use dalembert_runtime::analysis::unknown_name;
use dalembert_runtime::system::{Kernel, System};
#[cfg(feature = "yaml")]
use {crate::Source, crate::source::Origin, dalembert_runtime::system::Diagnostic};

use crate::monitor::warn;
use crate::options::Assignment;
use crate::plan::Plan;
use crate::{Error, Message, Options, SavedState, Seconds, Simulation};

/// A mechanism with its equations derived and compiled. Clones are cheap, and threads may share one.
#[derive(Clone)]
pub struct Model {
    pub(crate) system: Arc<System>,
    /// The files that it is made of, which no result may replace.
    #[cfg_attr(not(feature = "report"), expect(dead_code))]
    pub(crate) files: Arc<[PathBuf]>,
    /// What deriving and compiling took.
    pub(crate) seconds: Seconds,
    /// None if it was generated.
    #[cfg(feature = "yaml")]
    pub(crate) origin: Option<Origin>,
}

#[cfg(feature = "yaml")]
impl Model {
    /// Reads a model file and derives it. The error lists all that is wrong with the file.
    pub fn load(path: impl AsRef<std::path::Path>) -> Result<Self, Error> {
        Self::load_with(path, &[])
    }

    /// The same, with other values for parameters that the ranges of repetitions use, such as a number of segments.
    /// Those shape the equations, so the [`Options`] of a run cannot change them.
    pub fn load_with(path: impl AsRef<std::path::Path>, sizes: &[(&str, f64)]) -> Result<Self, Error> {
        let options = sizes.iter().fold(Options::new(), |options, (name, value)| options.set(name, *value));
        let model = Source::read(path)?.with_eager_mass().derive(&options)?;
        let shapes = |name| model.system.description.parameters.iter().any(|it| it.name == name && it.built_in);
        if let Some((name, _)) = sizes.iter().find(|size| !shapes(size.0)) {
            let error = Diagnostic::error(format!("`{name}` is not a parameter that a range uses"));
            return Err(Error::input(error.remedy("set other values in the options of a run")));
        }
        Ok(model)
    }

    /// Derives a model from YAML text. Its data files are looked for in the current folder.
    pub fn parse(name: &str, text: &str) -> Result<Self, Error> {
        Source::text(name, text, "").with_eager_mass().derive(&Options::new())
    }

    /// The same mechanism, with the parameters and starts that the options set as its own. It is derived again only if
    /// they change the range of a repetition or the points of a table. An expression is worked out now, and follows no
    /// later change.
    pub fn with(&self, options: &Options) -> Result<Self, Error> {
        self.origin()?.with(self, options)
    }

    /// The same mechanism without these elements or events, or without `gravity`. It is derived again.
    pub fn without(&self, names: &[&str]) -> Result<Self, Error> {
        self.origin()?.without(names)
    }

    pub(crate) fn origin(&self) -> Result<&Origin, Error> {
        self.origin.as_ref().ok_or_else(|| {
            let error = Diagnostic::error("a model from generated code does not hold its equations in symbols");
            Error::input(error.remedy("load its file instead"))
        })
    }

    /// Refuses values of its own that no start could take.
    pub(crate) fn checked(self) -> Result<Self, Error> {
        let setup = Plan::new(&self, &Options::new())?.setup(&[]).map_err(Error::input)?;
        let description = &self.system.description;
        let parameters = setup.parameters.iter().map(|&(index, value)| (&description.parameters[index].name, value));
        let mut all =
            parameters.chain(setup.inputs.iter().map(|&(index, value)| (&description.columns[index].name, value)));
        match all.find(|(_, value)| !value.is_finite()) {
            Some((name, value)) => Err(Error::input(Diagnostic::error(format!("`{name}` cannot be set to {value}")))),
            None => Ok(self),
        }
    }
}

impl Model {
    /// Takes what the `system()` function of a generated module returns. That is its one use: nothing else of
    /// `System` is promised.
    pub fn from_generated(system: System) -> Self {
        Self {
            system: Arc::new(system),
            files: Arc::default(),
            seconds: Seconds::default(),
            #[cfg(feature = "yaml")]
            origin: None,
        }
    }

    /// For `cargo xtask run`, which derives and compiles before the program starts.
    #[doc(hidden)]
    #[must_use]
    pub fn built_from(self, files: Vec<PathBuf>, [derive, compile]: [f64; 2]) -> Self {
        Self { files: files.into(), seconds: Seconds { derive, compile, ..Seconds::default() }, ..self }
    }

    /// The stem of its file.
    pub fn name(&self) -> &str {
        &self.system.description.name
    }

    /// The `description` in its file, which may be empty.
    pub fn description(&self) -> &str {
        &self.system.description.summary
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

    /// The names of its first-order `states`.
    pub fn states(&self) -> Vec<&str> {
        self.names(self.system.description.layout.state_range())
    }

    /// The names of the columns of `trajectory.csv`, in the order of [`Simulation::columns`].
    pub fn columns(&self) -> Vec<&str> {
        self.names(0..self.column_count())
    }

    /// The unit of each of the [`columns`](Self::columns), or an empty text where it is not known.
    pub fn units(&self) -> Vec<&str> {
        self.system.description.shown_columns().iter().map(|column| column.unit.as_str()).collect()
    }

    /// What reading and deriving warned of.
    pub fn warnings(&self) -> Vec<Message> {
        Message::list(&self.system.description.warnings)
    }

    /// The value of each of the [`parameters`](Self::parameters) under these options. Those that are defined from
    /// others follow them, and those that are guessed are solved for.
    pub fn parameter_values(&self, options: &Options) -> Result<Vec<f64>, Error> {
        let (plan, parameters) = (Plan::new(self, options)?, &self.system.description.parameters);
        let mut constants = match parameters.iter().any(|parameter| parameter.guessed) {
            true => plan.start(&[]).map(|start| start.constants().to_vec()),
            false => plan.setup(&[]).map_err(Error::input)?.constants(&self.system),
        }
        .map_err(Error::inputs)?;
        constants.truncate(parameters.len());
        Ok(constants)
    }

    /// The value of an expression of parameters, such as `2*pi*sqrt(l/g)` or `30 deg`, under these options.
    pub fn value_of(&self, expression: &str, options: &Options) -> Result<f64, Error> {
        Plan::new(self, options)?.evaluate(expression, None).map_err(Error::input)
    }

    /// Assembles the start, at time 0, or takes up the state that the options [resume](Options::resume).
    pub fn start(&self, options: &Options) -> Result<Simulation, Error> {
        let started = Plan::new(self, options)?.start(&[]).map_err(Error::inputs)?;
        warn(options.monitor.get(), started.warnings());
        Ok(Simulation::new(self, started))
    }

    /// Goes on from what [`Simulation::save`] or `--save-state` gave. A state of another model is refused.
    pub fn resume(&self, saved: &str, options: &Options) -> Result<Simulation, Error> {
        self.start(&options.clone().resume(SavedState::parse(saved)?))
    }

    /// Itself, or if it is a large tree that runs without a mass matrix, the same with one. Generated code stays as it is.
    pub(crate) fn with_mass_matrix(&self) -> Result<Self, Error> {
        match self.system.description.outputs(Kernel::Terms) {
            #[cfg(feature = "yaml")]
            0 if let Some(origin) = &self.origin => Ok(Self { system: origin.system_with_mass()?, ..self.clone() }),
            _ => Ok(self.clone()),
        }
    }

    /// Itself, or if one of these names moves the points of a table, the same with those as formulas. It runs more
    /// slowly, but takes any values for them and has derivatives by them. Generated code stays as it is.
    #[cfg_attr(not(feature = "yaml"), expect(unused_variables))]
    pub(crate) fn varying(&self, names: &[&str]) -> Result<Self, Error> {
        #[cfg(feature = "yaml")]
        if let Some(origin) = &self.origin
            && let Some(variant) = origin.varying(names)?
        {
            return Ok(variant);
        }
        Ok(self.clone())
    }

    /// The same, for runs under these options, whose expressions follow what is varied.
    pub(crate) fn varying_under(&self, names: &[&str], options: &Options) -> Result<Self, Error> {
        let formulas = options.values.iter().filter_map(|value| match value {
            Assignment::Text(text) => text.split_once('=').filter(|(_, value)| value.trim().parse::<f64>().is_err()),
            Assignment::Number(..) => None,
        });
        self.varying(&Vec::from_iter(formulas.map(|(name, _)| name).chain(names.iter().copied())))
    }

    pub(crate) fn column_count(&self) -> usize {
        self.system.description.shown_columns().len()
    }

    /// The place of one of the [`columns`](Self::columns).
    pub(crate) fn column(&self, name: &str) -> Result<usize, Error> {
        let found = self.system.description.column(name).filter(|&index| index < self.column_count());
        found.ok_or_else(|| Error::input(unknown_name(name, "a column", &self.columns())))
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
