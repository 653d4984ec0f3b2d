//! A model as a Functional Mock-up Unit, for Simulink, Modelica tools and other importers.

mod units;
mod variables;

use std::fmt;
use std::path::{Path, PathBuf};

use dalembert_export::{Causality, Experiment, Interface, Libraries, archive};
use dalembert_runtime::{Exchange, listed};
use serde::{Serialize, Serializer};
use serde_json::json;
use uuid::Uuid;

use crate::text::briefs;
use crate::{Error, Message, Model, Options};

/// A version of the Functional Mock-up Interface.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Fmi {
    /// 2.0: co-simulation, and model exchange too if the model has no constraint or contact.
    #[default]
    Two,
    /// 3.0: co-simulation.
    Three,
}

/// What a unit is to offer. See [`Model::export`].
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Fmu {
    fmi: Fmi,
    inputs: Vec<String>,
    outputs: Vec<String>,
    lenders: Vec<PathBuf>,
}

impl Fmu {
    /// Of FMI 2.0, with no input, for this platform alone.
    pub fn new() -> Self {
        Self::default()
    }

    /// Chooses the version of the standard.
    pub fn fmi(self, fmi: Fmi) -> Self {
        Self { fmi, ..self }
    }

    /// Makes a parameter an input. Repeat it as needed.
    pub fn input(mut self, parameter: &str) -> Self {
        self.inputs.push(parameter.into());
        self
    }

    /// Makes one of [`Model::columns`] an output. Repeat it as needed. With none, the outputs are the model's own
    /// `outputs`, or failing those its positions and states.
    pub fn output(mut self, column: &str) -> Self {
        self.outputs.push(column.into());
        self
    }

    /// Also serves the platforms of another unit, which this release has made of any model. Repeat it as needed.
    pub fn platforms_from(mut self, unit: impl Into<PathBuf>) -> Self {
        self.lenders.push(unit.into());
        self
    }
}

/// A unit that has been written. It displays as the text of `dalembert export`, and serialises as its JSON.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Exported {
    file: PathBuf,
    fmi: &'static str,
    /// What keeps a unit of FMI 2.0 from offering model exchange.
    obstacle: Option<&'static str>,
    /// Whether it offers model exchange, besides co-simulation.
    pub model_exchange: bool,
    /// Those that it has a library for, such as `x86_64-linux`.
    pub platforms: Vec<String>,
    /// The names of its inputs.
    pub inputs: Vec<String>,
    /// The names of its outputs.
    pub outputs: Vec<String>,
    /// What its user should know.
    pub warnings: Vec<Message>,
}

impl Model {
    /// Writes a unit, whole or not at all. It holds the model with its [own values](Self::with), its parts and its data
    /// files, and needs nothing of dalembert where it runs.
    pub fn export(&self, fmu: &Fmu, path: impl AsRef<Path>) -> Result<Exported, Error> {
        let (path, description) = (path.as_ref(), &self.system.description);
        if !path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("fmu")) {
            let error = Message::error(format!("`{}` is not a name for a unit", path.display()));
            return Err(error.with_remedy("give one that ends in .fmu").into());
        }
        dalembert_report::protect(path, &self.files[..]).map_err(Error::input)?;
        let (packed, start) = (self.pack()?, self.start(&Options::new())?);
        let (fmi, obstacle) = match fmu.fmi {
            Fmi::Two => (dalembert_export::Fmi::Two, Exchange::obstacle(description)),
            Fmi::Three => (dalembert_export::Fmi::Three, None),
        };
        let model_exchange = fmu.fmi == Fmi::Two && obstacle.is_none();
        let variables = variables::list(&start, fmu, model_exchange)?;
        let identity = [&packed[..], json!(variables).to_string().as_bytes()].concat();
        let interface = Interface {
            name: description.name.clone(),
            description: description.summary.clone(),
            token: Uuid::new_v5(&Uuid::NAMESPACE_OID, &identity).braced().to_string(),
            variables,
            indicators: model_exchange.then(|| Exchange::indicator_count(description)),
            experiment: Experiment {
                duration: start.duration(),
                step: start.inner.sample(),
                tolerance: start.inner.tolerance(),
            },
        };
        let named = |causality: Causality| {
            Vec::from_iter(interface.variables.iter().filter(|it| it.causality == causality).map(|it| it.name.clone()))
        };
        let (inputs, outputs) = (named(Causality::Input), named(Causality::Output));
        let mut warnings = start.warnings();
        warnings.extend(self.warn_of_rates(&inputs)?);

        let mut libraries = Libraries::own();
        fmu.lenders.iter().try_for_each(|unit| libraries.borrow_from(unit)).map_err(Error::input)?;
        crate::output::write(path, &archive(&interface, &packed, fmi, &libraries).map_err(Error::input)?)?;
        let (file, platforms) = (path.to_owned(), libraries.platforms());
        Ok(Exported { file, fmi: fmi.number(), obstacle, model_exchange, platforms, inputs, outputs, warnings })
    }

    /// An importer gives only an input's value, which is not enough for one that places something.
    fn warn_of_rates(&self, inputs: &[String]) -> Result<Option<Message>, Error> {
        let (read, set) = (&self.origin()?.read, Vec::from_iter(inputs.iter().map(String::as_str)));
        let places = |name: &&str| read.parameters.find(name).is_some_and(|id| read.may_feel_rate_of(id, &set));
        let names = listed(set.iter().copied().filter(places));
        Ok((!names.is_empty()).then(|| {
            let cause = format!(
                "the unit takes no account of how fast {names} changes, so no inertia or damper will feel that"
            );
            Message::warning(cause)
                .with_remedy("let the input be a force; or let it be a speed, which a state integrates")
        }))
    }
}

impl Serialize for Exported {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Self { file, fmi, model_exchange, platforms, inputs, outputs, warnings, .. } = self;
        json!({
            "status": "ok",
            "files": [file.display().to_string()],
            "fmi": fmi,
            "model_exchange": model_exchange,
            "platforms": platforms,
            "inputs": inputs,
            "outputs": outputs,
            "warnings": briefs(warnings),
        })
        .serialize(serializer)
    }
}

impl fmt::Display for Exported {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let kinds = match self.obstacle {
            _ if self.model_exchange => "co-simulation and model exchange".into(),
            Some(obstacle) => format!("co-simulation only, since the model has {obstacle}"),
            None => "co-simulation".into(),
        };
        write!(f, "wrote {}: FMI {}, {kinds}", self.file.display(), self.fmi)?;
        for (what, names) in [("platforms", &self.platforms), ("inputs", &self.inputs), ("outputs", &self.outputs)] {
            let more = if names.len() > 20 { format!(" and {} more", names.len() - 20) } else { String::new() };
            let shown = if names.is_empty() { "none".into() } else { names[..names.len().min(20)].join(", ") };
            write!(f, "\n  {what}: {shown}{more}")?;
        }
        Ok(())
    }
}
