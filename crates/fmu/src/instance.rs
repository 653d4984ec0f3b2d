//! An instance of a unit: what each of the standard's functions does, and when it may be called.

use std::sync::Arc;

use dalembert_export::{Causality, Source, Variability};
use dalembert_runtime::{Exchange, Stop, Transition};

use crate::contents::Contents;
use crate::failure::{Failure, Outcome};
use crate::phase::Kind;
use crate::phase::Phase::{self, *};
use crate::progress::{Engine, Experiment, Progress};
use crate::snapshot::Snapshot;

/// Times that differ by this share of a step differ only by the rounding of the importer's sum.
const SAME_TIME: f64 = 1e-4;

/// When model exchange may read its equations.
const WITH_EQUATIONS: &[Phase] = &[Initialization, Event, ContinuousTime, Terminated, Failed];

pub(crate) struct Instance {
    contents: Contents,
    progress: Progress,
    /// That of the snapshot at which it stands, if it has not moved since.
    mark: Option<Arc<()>>,
    warnings: Vec<String>,
}

impl Instance {
    pub(crate) fn new(contents: Contents, kind: Kind) -> Outcome<Self> {
        if kind == Kind::ModelExchange && contents.interface.indicators.is_none() {
            return Err(Failure::error("this unit offers only co-simulation"));
        }
        Ok(Self { contents, progress: Progress::new(kind), mark: None, warnings: Vec::new() })
    }

    fn require(&self, allowed: &[Phase]) -> Outcome {
        let phase = self.progress.phase;
        if allowed.contains(&phase) {
            Ok(())
        } else {
            Err(Failure::error(format!("it is not allowed {}", phase.when())))
        }
    }

    /// The same, for a call that changes the instance.
    fn change(&mut self, allowed: &[Phase]) -> Outcome {
        self.mark = None;
        self.require(allowed)
    }

    /// Goes from one phase to another.
    pub(crate) fn pass(&mut self, allowed: &[Phase], next: Phase) -> Outcome {
        self.change(allowed).map(|()| self.progress.phase = next)
    }

    pub(crate) fn fail(&mut self) {
        (self.progress.phase, self.mark) = (Failed, None);
    }

    pub(crate) fn take_warnings(&mut self) -> Vec<String> {
        [std::mem::take(&mut self.warnings), self.progress.take_warnings()].concat()
    }

    pub(crate) fn reset(&mut self) {
        (self.progress, self.mark) = (Progress::new(self.progress.kind), None);
    }

    pub(crate) fn set_experiment(&mut self, start: f64, stop: Option<f64>, tolerance: Option<f64>) -> Outcome {
        self.change(&[Instantiated])?;
        if !start.is_finite() || stop.is_some_and(|stop| stop.is_nan() || stop < start) {
            return Err(Failure::error("the start time must be finite, and no later than the stop time"));
        } else if let Some(tolerance) = tolerance.filter(|tolerance| tolerance.is_nan() || *tolerance < 0.0) {
            return Err(Failure::error(format!("the tolerance is {tolerance}; give one above 0")));
        }
        self.warnings.extend((start != 0.0).then(|| format!("the model's own time counts from the start, at {start}")));
        // Some importers define a tolerance of zero to mean none.
        let (stop, tolerance) = (stop.filter(|stop| stop.is_finite()), tolerance.filter(|it| it.is_normal()));
        self.progress.set_experiment(Experiment { start, stop, tolerance });
        Ok(())
    }

    pub(crate) fn exit_initialization(&mut self) -> Outcome {
        self.change(&[Initialization])?;
        self.progress.engine(&self.contents)?;
        self.pass(&[Initialization], if self.progress.kind == Kind::CoSimulation { Step } else { Event })
    }

    pub(crate) fn terminate(&mut self) -> Outcome {
        self.pass(&[Step, Stopped, Event, ContinuousTime], Terminated)
    }

    pub(crate) fn get(&mut self, references: &[u32], values: &mut [f64]) -> Outcome {
        self.progress.read(&self.contents, references, values)
    }

    pub(crate) fn set(&mut self, references: &[u32], values: &[f64]) -> Outcome {
        self.change(&[Instantiated, Initialization, Step, Event, ContinuousTime])?;
        references.iter().zip(values).try_for_each(|(&reference, &value)| self.set_one(reference, value))
    }

    fn set_one(&mut self, reference: u32, value: f64) -> Outcome {
        let (variable, phase) = (self.contents.variable(reference)?, self.progress.phase);
        let refusal = |why: &str| Err(Failure::error(format!("`{}` cannot be set {why}", variable.name)));
        let is_tunable = (variable.causality, variable.variability) == (Causality::Parameter, Variability::Tunable);
        // OpenModelica 1.26 sets parameters only after initialization, and the start must still follow them.
        let is_early = variable.causality == Causality::Parameter && phase == Event && !self.progress.has_moved;
        let index = match variable.source {
            _ if !value.is_finite() => return refusal(&format!("to {value}")),
            _ if variable.start.is_none() || variable.variability == Variability::Constant => {
                return refusal("at all: the model works it out");
            }
            _ if matches!(phase, Instantiated | Initialization) || is_early => {
                self.progress.set_start(reference, value, variable.start);
                return Ok(());
            }
            Source::Parameter(index) if variable.causality == Causality::Input => index,
            Source::Parameter(index) if is_tunable && phase != ContinuousTime => index,
            _ => return refusal(phase.when()),
        };
        Ok(match self.progress.engine(&self.contents)? {
            Engine::ModelExchange(exchange) if exchange.parameter(index) == value => Ok(()),
            Engine::ModelExchange(exchange) if phase == ContinuousTime => exchange.vary_parameter(index, value),
            Engine::ModelExchange(exchange) => exchange.set_parameter(index, value),
            // A change makes the integrator start afresh, and most inputs are set again at every step.
            Engine::CoSimulation(simulation) if simulation.constants()[index] == value => Ok(()),
            Engine::CoSimulation(simulation) => simulation.set_parameter(index, value),
        }?)
    }

    /// Returns whether an event has ended the simulation.
    pub(crate) fn step(&mut self, from: f64, length: f64) -> Outcome<bool> {
        self.change(&[Step])?;
        let (time, until) = (self.progress.time, from + length);
        let Experiment { start, stop, .. } = self.progress.experiment;
        let slack = SAME_TIME * length + 4.0 * f64::EPSILON * time.abs();
        if !(length > 0.0 && until.is_finite()) {
            return Err(Failure::error(format!("cannot step by {length} from {from}; give a finite step above 0")));
        } else if (from - time).abs() > slack {
            let remedy = "to go back, set a state that was taken then";
            return Err(Failure::error(format!("the step begins at {from}, and the unit stands at {time}; {remedy}")));
        } else if let Some(stop) = stop.filter(|stop| until > stop + slack) {
            return Err(Failure::error(format!("the step ends at {until}, after the stop time {stop}")));
        }
        let Engine::CoSimulation(simulation) = self.progress.engine(&self.contents)? else { unreachable!("it steps") };
        simulation.renew_limits();
        let ended = simulation.advance((until - start).max(simulation.time()), &mut ());
        self.progress.time = if ended == Ok(Stop::Reached) { until } else { start + simulation.time() };
        self.progress.phase = if ended? == Stop::Reached { Step } else { Stopped };
        Ok(self.progress.phase == Stopped)
    }

    /// The time that a co-simulation has reached, and whether the model has ended it there.
    pub(crate) fn standing(&self) -> Outcome<(f64, bool)> {
        self.require(&[Step, Stopped, Terminated, Failed])
            .map(|()| (self.progress.time, self.progress.phase == Stopped))
    }

    /// For a call of model exchange that changes nothing.
    pub(crate) fn equations(&mut self) -> Outcome<&mut Exchange> {
        self.require(WITH_EQUATIONS).and_then(|()| self.engine_of_exchange())
    }

    fn engine_of_exchange(&mut self) -> Outcome<&mut Exchange> {
        match self.progress.engine(&self.contents)? {
            Engine::ModelExchange(exchange) => Ok(exchange),
            Engine::CoSimulation(_) => Err(Failure::error("it is for model exchange, and this is a co-simulation")),
        }
    }

    /// For one that does.
    pub(crate) fn exchange(&mut self, allowed: &[Phase]) -> Outcome<&mut Exchange> {
        self.change(allowed)?;
        self.progress.has_moved = true;
        self.equations()
    }

    /// Unlike the equations, they may be read before initialization.
    pub(crate) fn nominals(&mut self) -> Outcome<&[f64]> {
        self.engine_of_exchange().map(|exchange| exchange.nominals())
    }

    pub(crate) fn indicator_count(&self) -> usize {
        self.contents.interface.indicators.unwrap_or(0)
    }

    pub(crate) fn set_time(&mut self, time: f64) -> Outcome {
        // Some importers say what time it is before they initialize.
        if matches!(self.progress.phase, Instantiated | Initialization | Event) && time == self.progress.time {
            return Ok(());
        } else if !time.is_finite() {
            return Err(Failure::error(format!("the time cannot be {time}")));
        }
        let start = self.progress.experiment.start;
        self.exchange(&[Event, ContinuousTime])?.set_time(time - start);
        self.progress.time = time;
        Ok(())
    }

    /// Its next tick is in the importer's time.
    pub(crate) fn transition(&mut self) -> Outcome<Transition> {
        let transition = self.exchange(&[Event])?.transition()?;
        Ok(Transition { next_tick: transition.next_tick + self.progress.experiment.start, ..transition })
    }

    pub(crate) fn snapshot(&mut self) -> Snapshot {
        let snapshot = Snapshot::new(&self.contents, self.progress.clone());
        self.mark = Some(snapshot.mark.clone());
        snapshot
    }

    pub(crate) fn go_back_to(&mut self, snapshot: &Snapshot) -> Outcome {
        if snapshot.token != self.contents.interface.token || snapshot.progress.kind != self.progress.kind {
            return Err(Failure::error("this is the state of another unit, or of its other kind of interface"));
        }
        (self.progress, self.mark) = (snapshot.progress.clone(), Some(snapshot.mark.clone()));
        Ok(())
    }

    /// If the instance still stands at the snapshot, both take up what the bytes hold. The next step is then exactly
    /// the one that would follow from the bytes.
    pub(crate) fn serialize<'a>(&mut self, snapshot: &'a mut Snapshot) -> Outcome<&'a [u8]> {
        if snapshot.bytes.is_none() {
            let bytes = snapshot.to_bytes()?;
            if self.mark.as_ref().is_some_and(|mark| Arc::ptr_eq(mark, &snapshot.mark)) {
                *snapshot = self.deserialize(&bytes)?;
                self.go_back_to(snapshot)?;
            }
            snapshot.bytes = Some(bytes);
        }
        Ok(snapshot.bytes.as_deref().unwrap_or_default())
    }

    pub(crate) fn deserialize(&self, bytes: &[u8]) -> Outcome<Snapshot> {
        Snapshot::from_bytes(&self.contents, bytes)
    }
}
