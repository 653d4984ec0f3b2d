//! From options, which may hold expressions, to the numbers that a start needs.

use dalembert_runtime::system::Diagnostic;
use dalembert_runtime::{Settable, Setup, Simulation};

use crate::options::Assignment;
#[cfg(feature = "yaml")]
use crate::source::Expressions;
use crate::{Error, Model, Monitor, Options};

/// Options that have been checked against a model. It starts any number of runs, each with its own varied values.
pub(crate) struct Plan<'a> {
    pub(crate) model: &'a Model,
    pub(crate) options: &'a Options,
    #[cfg(feature = "yaml")]
    expressions: Option<Expressions<'a>>,
    /// The values that no expression can read: those of generated code, and the parts of a quaternion.
    numbers: Vec<(String, f64)>,
    /// What each run is given a value for, as the columns name it.
    pub(crate) varied: Vec<String>,
}

impl<'a> Plan<'a> {
    pub(crate) fn new(model: &'a Model, options: &'a Options) -> Result<Self, Error> {
        let plan = Self::unchecked(model, options)?;
        plan.setup(&[]).map_err(Error::input)?;
        Ok(plan)
    }

    fn unchecked(model: &'a Model, options: &'a Options) -> Result<Self, Error> {
        #[cfg(feature = "yaml")]
        if let Some(origin) = &model.origin {
            let (expressions, numbers) = Expressions::new(&origin.read, &origin.values, options)?;
            return Ok(Self { model, options, expressions: Some(expressions), numbers, varied: Vec::new() });
        }
        let number = |assignment: &Assignment| match assignment {
            Assignment::Number(name, value) => Ok((name.clone(), *value)),
            Assignment::Text(text) => {
                let (name, value) = text.split_once('=').unwrap_or((text, ""));
                Ok((name.trim().into(), plain_number(value)?))
            }
        };
        Ok(Self {
            model,
            options,
            #[cfg(feature = "yaml")]
            expressions: None,
            numbers: options.values.iter().map(number).collect::<Result<_, _>>().map_err(Error::input)?,
            varied: Vec::new(),
        })
    }

    pub(crate) fn monitor(&self) -> &'a dyn Monitor {
        self.options.monitor.get()
    }

    /// Gives each run one more value, and returns its name as the columns have it.
    pub(crate) fn vary(&mut self, name: &str) -> Result<String, Diagnostic> {
        #[cfg(feature = "yaml")]
        if let Some(expressions) = &mut self.expressions {
            let is_known = Settable::find(&self.model.system.description, name).is_ok();
            return expressions.vary(name, is_known).inspect(|varied| self.varied.push(varied.clone()));
        }
        Settable::find(&self.model.system.description, name)?;
        self.varied.push(name.into());
        Ok(name.into())
    }

    /// The value of an expression of parameters. With a name, it must have that quantity's dimension.
    #[cfg_attr(not(feature = "yaml"), expect(unused_variables))]
    pub(crate) fn evaluate(&self, text: &str, of: Option<&str>) -> Result<f64, Diagnostic> {
        #[cfg(feature = "yaml")]
        if let Some(expressions) = &self.expressions {
            return expressions.evaluate(text, of);
        }
        plain_number(text)
    }

    /// The value of an expression, with a value for each of the varied names.
    #[cfg_attr(not(feature = "yaml"), expect(unused_variables))]
    pub(crate) fn evaluate_at(&self, text: &str, values: &[f64]) -> Result<f64, Diagnostic> {
        #[cfg(feature = "yaml")]
        if let Some(expressions) = &self.expressions {
            return expressions.with(values).evaluate(text, None);
        }
        plain_number(text)
    }

    /// With a value for each of the varied names, or with none.
    pub(crate) fn setup(&self, values: &[f64]) -> Result<Setup, Diagnostic> {
        #[cfg(feature = "yaml")]
        if let Some(expressions) = &self.expressions {
            // Expressions may use what is varied, so they are worked out for each run.
            let own = expressions.with(values);
            return self.in_numbers(self.options.settings(|text| own.evaluate(text, None))?, own.values()?, values);
        }
        self.in_numbers(self.options.settings(plain_number)?, Vec::new(), values)
    }

    fn in_numbers(
        &self,
        mut setup: Setup,
        worked_out: Vec<(String, f64)>,
        values: &[f64],
    ) -> Result<Setup, Diagnostic> {
        let given = worked_out.iter().chain(&self.numbers).map(|(name, value)| (name, value));
        for (name, &value) in given.chain(self.varied.iter().zip(values)) {
            setup.set(&self.model.system.description, name, value)?;
        }
        Ok(setup)
    }

    pub(crate) fn start(&self, values: &[f64]) -> Result<Simulation, Vec<Diagnostic>> {
        self.start_from(&self.setup(values).map_err(|error| vec![error])?)
    }

    pub(crate) fn start_from(&self, setup: &Setup) -> Result<Simulation, Vec<Diagnostic>> {
        match &self.options.saved {
            Some(saved) => Simulation::resume(self.model.system.clone(), setup, &saved.0),
            None => Simulation::new(self.model.system.clone(), setup),
        }
    }

    /// Refuses a saved state, for work that is `what`.
    pub(crate) fn refuse_resuming(&self, what: &str) -> Result<(), Error> {
        let error = Diagnostic::error(format!("{what} begins at the model's start, and not at a saved state"));
        self.options.saved.as_ref().map_or(Ok(()), |_| Err(Error::input(error.remedy("leave the state out"))))
    }
}

fn plain_number(text: &str) -> Result<f64, Diagnostic> {
    text.trim().parse().map_err(|_| {
        let error =
            Diagnostic::error(format!("`{text}` is not a number, and generated code cannot work out expressions"));
        error.remedy("give a number, or load the model's file")
    })
}
