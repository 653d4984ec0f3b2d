//! A simulation whose steps another integrator takes, as in the model exchange of FMI. The transitions are still ours.

use dalembert_system::{Description, Diagnostic, Method};

use super::Simulation;
use crate::events::{Cause, Indicators};
use crate::hybrid::{Automaton, Impacts, check_equations};
use crate::phrases::at_time;
use crate::plant::Plant;
use crate::start;

/// An integrator of fixed steps may pass many points of a table in one.
const MOST_POINTS_PASSED: usize = 100_000;

/// Between these, a variable's nominal value is the size that it has at the start.
const NOMINALS: [f64; 2] = [1e-6, 1.0];

/// Its variables are the positions, the rates, the states and the work.
#[derive(Clone)]
pub struct Exchange {
    simulation: Simulation,
    /// As the integrator has them. The simulation has its quaternions scaled to unit length.
    variables: Vec<f64>,
    nominals: Vec<f64>,
    indicators: Indicators,
}

/// What a transition has done.
#[derive(Clone, Copy, Debug)]
pub struct Transition {
    /// Whether any variable has jumped.
    pub has_jumped: bool,
    /// The event that ends the run, if one does.
    pub stop: Option<usize>,
    /// The time of the next periodic event; infinite if there is none.
    pub next_tick: f64,
}

impl Exchange {
    /// What a model has that only our own solver can integrate, if anything.
    pub fn obstacle(description: &Description) -> Option<&'static str> {
        let obstacles = [
            (!description.constraints.is_empty(), "constraints"),
            (description.contacts.iter().any(|contact| contact.cable), "cables that do not stretch"),
            (!description.contacts.is_empty() || !description.collisions.is_empty(), "contacts"),
            (!description.frictions.is_empty(), "friction that sticks"),
            (description.settings.method == Method::Stepping, "the method `stepping`"),
        ];
        obstacles.into_iter().find(|obstacle| obstacle.0).map(|obstacle| obstacle.1)
    }

    /// How many event indicators a model has.
    pub fn indicator_count(description: &Description) -> usize {
        Indicators::count(description)
    }

    /// It needs a [transition](Self::transition) before its first step.
    pub fn new(simulation: Simulation) -> Result<Self, Diagnostic> {
        let plant = &simulation.automaton.plant;
        if let Some(obstacle) = Self::obstacle(plant.description()) {
            let error = Diagnostic::error(format!("another integrator cannot run a model that has {obstacle}"));
            return Err(error.remedy("use co-simulation"));
        }
        let mut sizes = Vec::new();
        plant.scales.sizes().write_magnitudes_by_input(&plant.state, &mut sizes);
        let nominal = |index: usize| match sizes.get(index) {
            Some(&size) if size > 0.0 && index < plant.state.layout().work() => size.clamp(NOMINALS[0], NOMINALS[1]),
            _ => 1.0,
        };
        let (nominals, variables) =
            (plant.state.layout().integrated_range().map(nominal).collect(), plant.state.integrated().into());
        let mut exchange = Self { simulation, variables, nominals, indicators: Indicators::default() };
        exchange.watch_anew();
        Ok(exchange)
    }

    /// With its accelerations solved.
    pub fn simulation(&mut self) -> &Simulation {
        self.simulation.automaton.plant.complete();
        &self.simulation
    }

    /// What the start and the transitions have warned of.
    pub fn warnings(&self) -> &[Diagnostic] {
        self.simulation.warnings()
    }

    /// Its present value.
    pub fn parameter(&self, index: usize) -> f64 {
        self.simulation.constants()[index]
    }

    /// Their present values.
    pub fn variables(&self) -> &[f64] {
        &self.variables
    }

    /// The size that the error of each is to be compared with.
    pub fn nominals(&self) -> &[f64] {
        &self.nominals
    }

    /// It may go back, as far as the last transition.
    pub fn set_time(&mut self, t: f64) {
        self.simulation.automaton.plant.state.set_time(t);
    }

    /// One value for each.
    pub fn set_variables(&mut self, values: &[f64]) {
        let state = &mut self.simulation.automaton.plant.state;
        self.variables.copy_from_slice(values);
        state.integrated_mut().copy_from_slice(values);
        state.normalise();
    }

    /// Changes a parameter as part of the motion: the switches stay as they are, and the indicators tell of any that is
    /// then wrong.
    pub fn vary_parameter(&mut self, index: usize, value: f64) -> Result<(), Vec<Diagnostic>> {
        let (system, Simulation { automaton, parameters, .. }) =
            (self.simulation.system().clone(), &mut self.simulation);
        parameters.set(index, value);
        let constants = parameters.constants(&system);
        start::check(&system, &constants).map(|_| automaton.plant.state.set_constants(constants))
    }

    /// Changes one at an instant. A transition must follow.
    pub fn set_parameter(&mut self, index: usize, value: f64) -> Result<(), Vec<Diagnostic>> {
        // What has led to this instant happens first, since placing the model anew would lose sight of it.
        let Automaton { plant, .. } = &mut self.simulation.automaton;
        let causes = self.indicators.causes(plant);
        self.simulation.automaton.throw_switches(&causes).map_err(|error| vec![error])?;
        self.simulation.set_parameter(index, value)?;
        self.list();
        Ok(())
    }

    /// The time derivative of each variable. Where there is none, the error says why.
    pub fn write_derivative(&mut self, derivative: &mut [f64]) -> Result<(), Diagnostic> {
        write_derivative(&mut self.simulation.automaton.plant, derivative)
    }

    /// Each is positive until a transition is due.
    pub fn write_indicators(&mut self, indicators: &mut [f64]) {
        self.indicators.write(&mut self.simulation.automaton.plant, indicators);
    }

    /// Takes note that the integrator has accepted a step to here. Returns whether a transition is due.
    pub fn complete_step(&mut self) -> bool {
        let plant = &mut self.simulation.automaton.plant;
        plant.scales.observe(&plant.state);
        self.indicators.note_rises(plant);
        let is_due = !self.indicators.causes(plant).is_empty();
        plant.remember();
        is_due
    }

    /// Does all that is due at this instant.
    pub fn transition(&mut self) -> Result<Transition, Diagnostic> {
        let (t, plant) = (self.simulation.time(), &mut self.simulation.automaton.plant);
        let (mut causes, mut stop) = (self.indicators.causes(plant), None);
        plant.remember();
        for _ in 0..MOST_POINTS_PASSED {
            let automaton = &mut self.simulation.automaton;
            stop = automaton.transition(&causes, Impacts::Now).map_err(|error| at_time(t, error))?;
            let _ = automaton.journal.log.hand_over(automaton.plant.description(), &mut ());
            self.list();
            causes = self.indicators.causes(&mut self.simulation.automaton.plant);
            causes.retain(|cause| matches!(cause, Cause::Lookup(..)));
            if causes.is_empty() || stop.is_some() {
                break;
            }
        }
        self.watch_anew();
        let Automaton { plant, clocks, .. } = &self.simulation.automaton;
        let has_jumped = self.variables != plant.state.integrated();
        self.variables.copy_from_slice(plant.state.integrated());
        Ok(Transition { has_jumped, stop, next_tick: clocks.next() })
    }

    fn list(&mut self) {
        let automaton = &self.simulation.automaton;
        self.indicators.list(&automaton.plant, automaton.clocks.sides(), automaton.passed());
    }

    fn watch_anew(&mut self) {
        self.list();
        self.indicators.arm(&mut self.simulation.automaton.plant);
    }
}

pub(super) fn write_derivative(plant: &mut Plant, derivative: &mut [f64]) -> Result<(), Diagnostic> {
    plant.write_derivative(derivative);
    if derivative.iter().all(|value| value.is_finite()) {
        return Ok(());
    }
    let error = check_equations(plant).err().unwrap_or_else(|| Diagnostic::error("the motion is not finite"));
    Err(at_time(plant.state.time(), error))
}
