//! Values that are given as expressions, and so need the model as it was read.

use dalembert_model::{Model, Settings, Target};
use dalembert_runtime::system::Diagnostic;

use crate::options::Assignment;
use crate::{Error, Options};

pub(crate) struct Expressions<'a> {
    read: &'a Model,
    settings: Settings,
    /// None for what no expression can read.
    varied: Vec<Option<Target>>,
}

/// A model's own values, then a saved state's parameters, then the options' values. Of two for one name the later holds.
///
/// Once the model has been `read`, two kinds are left out. A saved state takes the place of the model's own start. And
/// one that has unknown parameters is of another model, which resuming it will say.
pub(super) fn layers(own: &[Assignment], options: &Options, read: Option<&Model>) -> Vec<Assignment> {
    let is_unknown = |name: &str| read.is_some_and(|read| read.parameters.find(name).is_none());
    let is_start = |assignment: &Assignment| match assignment {
        Assignment::Number(name, _) => is_unknown(name),
        Assignment::Text(text) => read.is_some_and(|read| read.sets_a_start(text)),
    };
    let own = own.iter().filter(|assignment| options.saved.is_none() || !is_start(assignment));
    let saved = options.saved.iter().flat_map(|saved| saved.0.parameters()).filter(|(name, _)| !is_unknown(name));
    let saved = saved.map(|(name, value)| Assignment::Number(name.into(), value));
    own.cloned().chain(saved).chain(options.values.iter().cloned()).collect()
}

/// As `NAME=EXPRESSION`.
pub(super) fn text(assignment: &Assignment) -> String {
    match assignment {
        Assignment::Number(name, value) => format!("{name}={value:e}"),
        Assignment::Text(text) => text.clone(),
    }
}

impl<'a> Expressions<'a> {
    /// Also gives the numbers that the model's language has no name or no notation for. A start sets or refuses those.
    pub(crate) fn new(
        read: &'a Model,
        own: &[Assignment],
        options: &Options,
    ) -> Result<(Self, Vec<(String, f64)>), Error> {
        let (mut texts, mut numbers) = (Vec::new(), Vec::new());
        for assignment in layers(own, options, Some(read)) {
            match assignment {
                Assignment::Number(name, value) if !value.is_finite() || read.target(&name).is_err() => {
                    numbers.push((name, value));
                }
                _ => texts.push(text(&assignment)),
            }
        }
        Ok((Self { read, settings: read.settings(&texts).map_err(Error::inputs)?, varied: Vec::new() }, numbers))
    }

    pub(super) fn settings(&self) -> &Settings {
        &self.settings
    }

    /// See [`Plan::vary`](crate::plan::Plan::vary). `is_known` says that a start can set it.
    pub(crate) fn vary(&mut self, name: &str, is_known: bool) -> Result<String, Diagnostic> {
        let target = self.read.target(name).map(Some).or_else(|error| if is_known { Ok(None) } else { Err(error) })?;
        self.varied.push(target);
        Ok(target.map_or(name.into(), |target| self.read.target_name(target)))
    }

    /// With these values of what is varied.
    pub(crate) fn with(&self, values: &[f64]) -> Self {
        let given = self.varied.iter().zip(values).filter_map(|(target, &value)| Some(((*target)?, value)));
        let settings = given.fold(self.settings.clone(), |all, (target, value)| all.with(target, value));
        Self { read: self.read, settings, varied: Vec::new() }
    }

    pub(crate) fn evaluate(&self, text: &str, of: Option<&str>) -> Result<f64, Diagnostic> {
        let value = self.settings.evaluate(self.read, text)?;
        of.map_or(Ok(()), |name| self.read.check_setting(name, text)).map(|()| value)
    }

    pub(crate) fn values(&self) -> Result<Vec<(String, f64)>, Diagnostic> {
        let values = self.settings.values(self.read)?;
        Ok(values.into_iter().map(|(target, value)| (self.read.target_name(target), value)).collect())
    }

    /// The values that a model takes as its own. They are numbers, since a simulation or a batch that changes a
    /// parameter could not make an expression follow it.
    pub(super) fn fixed(&self, unread: Vec<(String, f64)>) -> Result<Vec<Assignment>, Error> {
        let values = self.values().map_err(Error::input)?.into_iter().chain(unread);
        Ok(values.map(|(name, value)| Assignment::Number(name, value)).collect())
    }

    /// Whether they leave the ranges of repetitions and the points of tables as they were derived.
    pub(super) fn keep_the_shape(&self) -> bool {
        let mut built_in = self.read.parameters.entries().iter().filter_map(|it| Some((&it.name, it.built_in?)));
        built_in.all(|(name, value)| self.evaluate(name, None) == Ok(value)) && self.values().is_ok()
    }
}
