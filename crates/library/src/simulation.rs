//! A model in motion.

use std::fmt;
use std::ops::ControlFlow;

use dalembert_runtime::system::Diagnostic;
use dalembert_runtime::{self as runtime, EventRecord, Observer, Settable};

use crate::monitor::warn;
use crate::{Error, Message, Model, Monitor};

/// Why [`Simulation::advance_to`] returned.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Stop {
    /// The time asked for has come.
    Reached,
    /// The event of this name, which has `stop: true`, came first.
    Event(String),
    /// The monitor of [`Simulation::advance_monitored`] asked for it. The simulation can go on from there.
    Interrupted,
}

/// An impact, or any other row of `events.csv`.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Event {
    /// When it happened.
    pub t: f64,
    /// `impact`, `rest`, `release`, `stick`, `slip`, `slack`, `taut`, `switch` or `event`.
    pub kind: &'static str,
    /// The contact pair, element or event.
    pub name: String,
    /// The normal impulse, if there was one; otherwise 0.
    pub impulse: f64,
    /// The energy that it added.
    pub energy_change: f64,
    /// The [positions](Model::positions), [rates](Model::rates) and [states](Model::states) just after it.
    pub state: Vec<f64>,
}

impl Event {
    pub(crate) fn of(event: &EventRecord) -> Self {
        let EventRecord { t, kind, name, impulse, energy_change, state } = *event;
        Self { t, kind: kind.name(), name: name.into(), impulse, energy_change, state: state.into() }
    }
}

/// What a simulation has cost so far, and how well it has kept to the laws.
#[derive(Clone, Debug, PartialEq, serde::Serialize)]
#[non_exhaustive]
pub struct Audit {
    /// Steps of the integrator.
    pub steps: u64,
    /// Evaluations of the equations of motion.
    pub evaluations: u64,
    /// Impacts.
    pub impacts: u64,
    /// How often the physics was changed so that the motion could go on: intervals of time-stepping, impacts ended by
    /// a second law, and elastic contacts closed. The warnings say when.
    pub fallbacks: u64,
    /// The largest drift of total energy less work, over the largest energy in play.
    pub energy_error: f64,
    /// The most that a constraint was broken by.
    pub constraint_error: f64,
    /// The most that the first-order states missed their equations by within a step, over their sizes; 0 with none.
    pub state_error: f64,
    /// The least gap of any contact, if there are contacts.
    pub min_gap: Option<f64>,
}

/// A column over the continuous motion, since [`Simulation::start_measuring`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Measure {
    /// The least value.
    pub min: f64,
    /// The greatest value.
    pub max: f64,
    /// The integral over time.
    pub integral: f64,
    /// The root mean square over time.
    pub rms: f64,
}

/// How freely the constraints let a model move at one pose. Contacts do not count.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Mobility {
    /// The rates, less the independent equations of the constraints.
    pub degrees_of_freedom: usize,
    /// How many of those equations follow from the others.
    pub redundant_constraints: usize,
}

/// One motion of a [`Model`]. A clone goes on by itself, so a controller can try out what it might do.
#[derive(Clone)]
pub struct Simulation {
    pub(crate) model: Model,
    pub(crate) inner: runtime::Simulation,
    events: Vec<Event>,
    /// How many warnings there were when a monitor last heard them.
    told: usize,
}

impl Simulation {
    pub(crate) fn new(model: &Model, inner: runtime::Simulation) -> Self {
        Self { model: model.clone(), told: inner.warnings().len(), inner, events: Vec::new() }
    }

    /// For the shared library of FMUs, which also uses the inner crates.
    #[doc(hidden)]
    pub fn into_runtime(self) -> runtime::Simulation {
        self.inner
    }

    /// What it is a motion of.
    pub fn model(&self) -> &Model {
        &self.model
    }

    /// The time that it has reached.
    pub fn time(&self) -> f64 {
        self.inner.time()
    }

    /// The time at which a run of it would end, from the model or the options.
    pub fn duration(&self) -> f64 {
        self.inner.duration()
    }

    /// Integrates through all events up to exactly this time, whatever the model's `duration`.
    pub fn advance_to(&mut self, time: f64) -> Result<Stop, Error> {
        self.advance_monitored(time, &())
    }

    /// The same, but the monitor may interrupt it, and hears the warnings whenever there is a new one.
    pub fn advance_monitored(&mut self, time: f64, monitor: &dyn Monitor) -> Result<Stop, Error> {
        if !(time >= self.time() && time.is_finite()) {
            return Err(Error::input(
                Diagnostic::error(format!("cannot advance from t = {} to {time}", self.time()))
                    .remedy("give a finite time, no earlier than the present"),
            ));
        }
        self.events.clear();
        let stop = self.inner.advance(time, &mut Log { events: &mut self.events, monitor });
        if std::mem::replace(&mut self.told, self.inner.warnings().len()) < self.told {
            warn(monitor, self.inner.warnings());
        }
        Ok(match stop.map_err(Error::simulation)? {
            runtime::Stop::Event(index) => Stop::Event(self.model.system.description.events[index].name.clone()),
            runtime::Stop::Reached => Stop::Reached,
            runtime::Stop::Interrupted => Stop::Interrupted,
        })
    }

    /// The events of the latest [`advance_to`](Self::advance_to).
    pub fn events(&self) -> &[Event] {
        &self.events
    }

    /// The present value of a parameter, or of any of [`Model::columns`]: `x`, `der(x)`, `coil.force`, an output.
    pub fn get(&self, name: &str) -> Result<f64, Error> {
        let description = &self.model.system.description;
        if let Some(index) = description.parameters.iter().position(|parameter| parameter.name == name) {
            return Ok(self.inner.constants()[index]);
        }
        match description.column(name).filter(|&index| index < self.model.column_count()) {
            Some(index) if index < description.layout.work() => Ok(self.inner.inputs()[index]),
            Some(index) => Ok(self.columns()?[index]),
            None => Err(Error::input(
                Diagnostic::error(format!("`{name}` is neither a parameter nor a column of `{}`", description.name))
                    .remedy("`Model::columns` lists the columns; to read any other expression, add it to `outputs`"),
            )),
        }
    }

    /// Changes a parameter, a coordinate, a rate or a state from now on. This is how a controller acts.
    pub fn set(&mut self, name: &str, value: f64) -> Result<(), Error> {
        let result = match Settable::find(&self.model.system.description, name).map_err(Error::input)? {
            Settable::Parameter(index) => self.inner.set_parameter(index, value),
            Settable::Input(index) => self.inner.set_input(index, value),
        };
        result.map_err(Error::inputs)
    }

    /// The present values of all [`Model::columns`].
    pub fn columns(&self) -> Result<Vec<f64>, Error> {
        let mut columns = self.inner.columns().map_err(Error::simulation)?;
        columns.truncate(self.model.column_count());
        Ok(columns)
    }

    /// Measures these of [`Model::columns`] from now on, and forgets what was measured before.
    pub fn start_measuring(&mut self, names: &[&str]) -> Result<(), Error> {
        let columns = names.iter().map(|name| self.model.column(name)).collect::<Result<Vec<_>, _>>()?;
        self.inner.measure(&columns);
        Ok(())
    }

    /// The extremes, the integral and the root mean square of a column that is being measured.
    pub fn measure(&self, name: &str) -> Result<Measure, Error> {
        let column = self.model.column(name)?;
        match self.inner.measures().into_iter().find(|measure| measure.column == column) {
            Some(runtime::Measure { min, max, integral, rms, .. }) => Ok(Measure { min, max, integral, rms }),
            None => Err(Error::input(
                Diagnostic::error(format!("`{name}` is not being measured"))
                    .remedy("name it in `start_measuring` before you advance"),
            )),
        }
    }

    /// The time derivatives of [`Model::rates`], under all forces, constraints and closed contacts.
    pub fn accelerations(&self) -> Vec<f64> {
        self.inner.accelerations()
    }

    /// The rows of the mass matrix, in the order of [`Model::rates`].
    /// A large tree moves without one, so its matrix is derived at the first call. There is none if it would be past the
    /// limits, or if the tree is generated code with over 16 rates.
    pub fn mass_matrix(&self) -> Option<Vec<Vec<f64>>> {
        self.inner.mass_matrix().or_else(|| {
            let system = self.model.with_mass_matrix().ok()?.system;
            runtime::Simulation::resume(system, &runtime::Setup::default(), &self.inner.save()).ok()?.mass_matrix()
        })
    }

    /// The degrees of freedom and the redundant constraints at the present pose, as `dalembert check` reports them.
    pub fn mobility(&self) -> Result<Mobility, Error> {
        let mobility = self.inner.mobility().map_err(Error::simulation)?;
        Ok(Mobility { degrees_of_freedom: mobility.degrees_of_freedom, redundant_constraints: mobility.redundant_rows })
    }

    /// The cost and the accuracy so far.
    pub fn audit(&self) -> Audit {
        let runtime::Statistics {
            steps,
            evaluations,
            impacts,
            fallbacks,
            energy_error,
            constraint_error,
            state_error,
            min_gap,
            ..
        } = self.inner.statistics();
        Audit { steps, evaluations, impacts, fallbacks, energy_error, constraint_error, state_error, min_gap }
    }

    /// What assembling, integrating and measuring have warned of.
    pub fn warnings(&self) -> Vec<Message> {
        let (description, tolerance) = (&self.model.system.description, self.inner.tolerance());
        let mut warnings = self.inner.warnings().to_vec();
        warnings.extend(self.inner.measures().iter().filter_map(|measure| measure.warning(description, tolerance)));
        Message::list(&warnings)
    }

    /// All that [`Model::resume`] or `--resume` needs to go on from here, as versioned JSON.
    pub fn save(&self) -> String {
        self.inner.save().to_json()
    }
}

impl fmt::Debug for Simulation {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("Simulation").field("model", &self.model).field("time", &self.time()).finish_non_exhaustive()
    }
}

struct Log<'a> {
    events: &'a mut Vec<Event>,
    monitor: &'a dyn Monitor,
}

impl Observer for Log<'_> {
    fn event(&mut self, event: &EventRecord) -> ControlFlow<()> {
        self.events.push(Event::of(event));
        ControlFlow::Continue(())
    }

    fn step(&mut self, _: f64) -> ControlFlow<()> {
        if self.monitor.is_interrupted() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }
}
