//! How far an instance has got: all that changes in it, and so all that an importer saves and goes back to.

use std::collections::BTreeMap;

use dalembert_export::{Source, Variability};
use dalembert_library::{Options, SavedState};
use dalembert_runtime::system::Diagnostic;
use dalembert_runtime::{Exchange, Simulation};
use serde::{Deserialize, Serialize};

use crate::contents::Contents;
use crate::failure::{Failure, Outcome};
use crate::phase::{Kind, Phase};

/// The tolerances that a run takes. One beyond them is brought to the nearer.
const TOLERANCES: [f64; 2] = [1e-14, 1e-2];

/// What the importer has said of the run. The model's own time counts from `start`.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub(crate) struct Experiment {
    pub start: f64,
    pub stop: Option<f64>,
    pub tolerance: Option<f64>,
}

#[derive(Clone)]
pub(crate) enum Engine {
    CoSimulation(Box<Simulation>),
    ModelExchange(Box<Exchange>),
}

impl Engine {
    pub(crate) fn simulation(&mut self) -> &Simulation {
        match self {
            Self::CoSimulation(simulation) => simulation,
            Self::ModelExchange(exchange) => exchange.simulation(),
        }
    }

    fn derivative(&mut self) -> Result<Vec<f64>, Diagnostic> {
        match self {
            Self::CoSimulation(simulation) => simulation.derivative(),
            Self::ModelExchange(exchange) => {
                let mut derivative = exchange.variables().to_vec();
                exchange.write_derivative(&mut derivative).map(|()| derivative)
            }
        }
    }
}

#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Progress {
    pub kind: Kind,
    pub phase: Phase,
    pub experiment: Experiment,
    /// The importer's.
    pub time: f64,
    /// Whether model exchange has had a transition, or been given a time or states.
    pub has_moved: bool,
    /// What was set before the end of initialization, by value reference.
    values: BTreeMap<u32, f64>,
    /// It is made when it is first needed, and again if a value is set before the end of initialization.
    #[serde(skip)]
    engine: Option<Engine>,
    /// How many of its warnings the importer has had.
    #[serde(skip)]
    told: usize,
}

impl Progress {
    pub(crate) fn new(kind: Kind) -> Self {
        let (experiment, values) = Default::default();
        Self {
            kind,
            phase: Phase::Instantiated,
            experiment,
            time: 0.0,
            has_moved: false,
            values,
            engine: None,
            told: 0,
        }
    }

    pub(crate) fn set_experiment(&mut self, experiment: Experiment) {
        (self.experiment, self.time, self.engine) = (experiment, experiment.start, None);
    }

    /// Many importers write every start value. One that is as the model has it counts as not set.
    pub(crate) fn set_start(&mut self, reference: u32, value: f64, own: Option<f64>) {
        let was =
            if Some(value) == own { self.values.remove(&reference) } else { self.values.insert(reference, value) };
        if was.or(own) != Some(value) {
            (self.engine, self.told) = (None, 0);
        }
    }

    pub(crate) fn engine(&mut self, contents: &Contents) -> Outcome<&mut Engine> {
        let engine = match self.engine.take() {
            Some(engine) => engine,
            None => self.engine_of(contents.start(&self.values, self.options())?)?,
        };
        Ok(self.engine.insert(engine))
    }

    fn options(&self) -> Options {
        let tolerance = self.experiment.tolerance.map(|asked| asked.clamp(TOLERANCES[0], TOLERANCES[1]));
        tolerance.into_iter().fold(Options::new(), Options::tolerance)
    }

    fn engine_of(&self, simulation: Simulation) -> Outcome<Engine> {
        Ok(match self.kind {
            Kind::CoSimulation => Engine::CoSimulation(simulation.into()),
            Kind::ModelExchange => Engine::ModelExchange(Exchange::new(simulation)?.into()),
        })
    }

    pub(crate) fn read(&mut self, contents: &Contents, references: &[u32], values: &mut [f64]) -> Outcome {
        let (time, phase, mut columns, mut derivative) = (self.time, self.phase, Vec::new(), Vec::new());
        // An integrator can mend this with a shorter step.
        let undefined =
            |error| if phase == Phase::ContinuousTime { Failure::discard(error) } else { Failure::error(error) };
        for (&reference, value) in references.iter().zip(values) {
            let variable = contents.variable(reference)?;
            // What is given can be read while the rest is not yet consistent.
            let given = self.values.get(&reference).copied().or(variable.start).filter(|_| self.engine.is_none());
            *value = match variable.source {
                Source::Time => time,
                _ if let Some(given) = given => given,
                Source::Parameter(index) => self.engine(contents)?.simulation().constants()[index],
                Source::Integrated(index) => match self.engine(contents)? {
                    Engine::ModelExchange(exchange) => exchange.variables()[index],
                    Engine::CoSimulation(simulation) => simulation.inputs()[1 + index],
                },
                Source::Derivative(index) => {
                    if derivative.is_empty() {
                        derivative = self.engine(contents)?.derivative().map_err(undefined)?;
                    }
                    derivative[index]
                }
                Source::Column(index) => {
                    if columns.is_empty() {
                        columns = self.engine(contents)?.simulation().columns().map_err(undefined)?;
                    }
                    columns[index]
                }
            };
        }
        Ok(())
    }

    /// Those that the importer has not yet had.
    pub(crate) fn take_warnings(&mut self) -> Vec<String> {
        let all = match &self.engine {
            Some(Engine::CoSimulation(simulation)) => simulation.warnings(),
            Some(Engine::ModelExchange(exchange)) => exchange.warnings(),
            None => return Vec::new(),
        };
        all.iter().skip(std::mem::replace(&mut self.told, all.len())).map(ToString::to_string).collect()
    }

    /// The saved state of the model, once it has begun to move.
    pub(crate) fn save(&mut self) -> Option<String> {
        let has_begun = !matches!(self.phase, Phase::Instantiated | Phase::Initialization);
        self.engine.as_mut().filter(|_| has_begun).map(|engine| engine.simulation().save().to_json())
    }

    /// Takes up what [`Self::save`] gave.
    pub(crate) fn resume(&mut self, contents: &Contents, saved: &str) -> Outcome {
        // The saved state has all other values.
        let mut fixed = self.values.clone();
        fixed.retain(|&reference, _| contents.variable(reference).is_ok_and(|it| it.variability == Variability::Fixed));
        let simulation = contents.start(&fixed, self.options().resume(SavedState::parse(saved)?))?;
        self.told = simulation.warnings().len();
        self.engine = Some(self.engine_of(simulation)?);
        Ok(())
    }
}
