//! A run: steps between events, and transitions at them.

mod accuracy;
mod advance;
mod at_rest;
mod audit;
mod contacts;
mod failure;
mod kinks;
mod log;
mod pile_up;
mod rows;
mod saved;
mod transition;
mod user_events;

use std::sync::Arc;

use dalembert_ode::Stepper;
use dalembert_system::{Diagnostic, Kernel, Method, Outcome, Start, System};

pub use audit::Statistics;
pub use saved::SavedState;

use crate::contact::redistribute;
use crate::dynamics::Dynamics;
use crate::guards::Scanner;
use crate::phrases::number;
use crate::start::{self, Parameters, Settings, Setup};

/// Why a run returned without failing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stop {
    /// It reached the time asked for.
    Reached,
    /// This one of the model's events, which has `stop: true`, fired.
    Event(usize),
    /// The observer broke off.
    Interrupted,
}

/// One run of a model. Between calls it stands at one time, with its accelerations and forces solved.
#[derive(Clone)]
pub struct Simulation {
    pub(crate) dynamics: Dynamics,
    pub(crate) parameters: Parameters,
    settings: Settings,
    stepper: Stepper,
    scanner: Scanner,
    accuracy: accuracy::Accuracy,
    audit: audit::Audit,
    clocks: user_events::Clocks,
    log: log::Log,
    pile_up: pile_up::PileUp,
    /// For each limit, whether it has had its warning.
    passed: Vec<bool>,
    /// Contacts that have closed while their last, tiny bounces would still go on, and when those end.
    settling: Vec<(usize, f64)>,
    /// Whether the state has been set from outside since the last transition, so that impacts may be due.
    is_unsettled: bool,
    /// The state at the start of the step in hand, while the dynamics are moved about within it.
    state: Vec<f64>,
    columns: Vec<f64>,
    warnings: Vec<Diagnostic>,
}

impl Simulation {
    /// Checks the constants and assembles the start. The errors are all faults of the input.
    pub fn new(system: Arc<System>, setup: &Setup) -> Result<Self, Vec<Diagnostic>> {
        if setup.start.unwrap_or(system.description.settings.start) == Start::Equilibrium {
            return Self::from_rest(system, setup);
        }
        let mut simulation = Self::assembled(system, setup)?;
        simulation.begin(setup)?;
        Ok(simulation)
    }

    /// A simulation whose state meets the constraints and targets, but has no mode yet.
    fn assembled(system: Arc<System>, setup: &Setup) -> Result<Self, Vec<Diagnostic>> {
        let mut simulation = Self::unplaced(system, setup, &[])?;
        let Self { dynamics, parameters, accuracy, warnings, .. } = &mut simulation;
        warnings.extend(start::assemble(dynamics, parameters, setup, &accuracy.thresholds(1.0))?);
        Ok(simulation)
    }

    /// Readies an assembled simulation to run.
    fn begin(&mut self, setup: &Setup) -> Result<(), Vec<Diagnostic>> {
        //HOOK            let rest = crate::analysis::rest(&dynamics.system, &dynamics.constants, &mut dynamics.inputs);
        //HOOK            warnings.extend(rest.map_err(|error| vec![error])?);
        //HOOK            dynamics.take_branches();
        //HOOK        }
        self.take_constants(setup)?;
        self.leave_zeros();
        self.arm_events();
        self.enter(&[], true)?;
        self.audit.begin(&self.dynamics);
        Ok(())
    }

    /// A simulation with its constants and settings, but no state yet.
    fn unplaced(system: Arc<System>, setup: &Setup, saved: &[(usize, f64)]) -> Result<Self, Vec<Diagnostic>> {
        let description = &system.description;
        let mut parameters = Parameters::new(&system);
        for &(index, value) in saved.iter().chain(&setup.parameters) {
            check_parameter(&system, index)?;
            parameters.set(index, value);
        }
        setup.inputs.iter().try_for_each(|&(input, value)| check_input(&system, input, value))?;
        let constants = parameters.constants(&system);
        let settings = match (start::check(&system, &constants), Settings::new(description, &constants, setup)) {
            (Ok(_), Ok(settings)) => settings,
            (checks, settings) => return Err(checks.err().into_iter().chain(settings.err()).flatten().collect()),
        };
        let method = match settings.method {
            Method::Auto => dalembert_ode::Method::Auto,
            Method::Explicit => dalembert_ode::Method::Explicit,
            Method::Implicit => dalembert_ode::Method::Implicit,
        };
        let mut dynamics = Dynamics::new(system.clone(), constants);
        let mut accuracy = accuracy::Accuracy::new(settings.tolerance, description.layout);
        accuracy.find_small(&dynamics, &setup.inputs);
        dynamics.conflict_share = (100.0 * settings.tolerance).clamp(1e-8, 1e-2);
        dynamics.creep_speed = accuracy.creep_speed();
        Ok(Self {
            stepper: Stepper::new(dynamics.state().len(), method),
            scanner: Scanner::new(&dynamics),
            accuracy,
            audit: audit::Audit::new(description),
            clocks: user_events::Clocks::new(description),
            log: log::Log::default(),
            pile_up: pile_up::PileUp::default(),
            passed: vec![false; description.limits.len()],
            settling: Vec::new(),
            is_unsettled: true,
            state: dynamics.state().to_vec(),
            columns: vec![0.0; description.columns.len()],
            warnings: description.warnings.clone(),
            dynamics,
            parameters,
            settings,
        })
    }

    /// Checks the constants that the start has ended with, since it may have solved for parameters.
    fn take_constants(&mut self, setup: &Setup) -> Result<(), Vec<Diagnostic>> {
        let (system, constants) = (&self.dynamics.system, &self.dynamics.constants);
        self.warnings.extend(start::check(system, constants)?);
        if system.description.parameters.iter().any(|parameter| parameter.guessed) {
            self.settings = Settings::new(&system.description, constants, setup)?;
            self.scanner.take_constants(&self.dynamics);
        }
        Ok(())
    }

    /// Checks a state that was placed from outside, and picks its mode, leaving any impact for when the run goes on.
    fn enter(&mut self, stuck: &[usize], is_start: bool) -> Result<(), Vec<Diagnostic>> {
        let system = self.dynamics.system.clone();
        let description = &system.description;
        self.dynamics.load_guards();
        let mut errors = Vec::new();
        for (index, limit) in description.limits.iter().enumerate() {
            if self.dynamics.guards[limit.guard] < 0.0 && !self.passed[index] {
                let diagnostic = Diagnostic::error(format!("at the start, {}", limit.message)).at(&limit.place);
                match limit.outcome {
                    Outcome::Fail => errors.push(diagnostic.remedy(&limit.remedy)),
                    Outcome::Warn => self.pass_limit(index),
                    Outcome::WarnAtStart if is_start => self.pass_limit(index),
                    Outcome::WarnAtStart | Outcome::Remember => {}
                }
            }
        }
        if errors.is_empty() {
            errors.extend(self.entered_contacts().into_iter().map(|(contact, depth)| {
                let contact = &description.contacts[contact];
                let (name, depth) = (&contact.name, number(depth));
                let (message, remedy) = match contact.cable {
                    true => (
                        format!("the start stretches the inextensible cable `{name}` by {depth}"),
                        "give it a longer `length`, or a `stiffness`",
                    ),
                    false => (
                        format!("the start lies inside the contact `{name}`, by {depth}"),
                        "move the start to where the gap is 0 or more",
                    ),
                };
                Diagnostic::error(message).at(&contact.place).remedy(remedy)
            }));
        }
        if !errors.is_empty() {
            return Err(errors);
        }
        self.check_equations().map_err(|error| vec![error])?;
        self.accuracy.observe(&self.dynamics, 0.0);
        self.dynamics.creep_speed = self.accuracy.creep_speed();
        self.settle_contacts(&[], stuck, transition::Impacts::Later).map_err(|error| vec![error])?;
        self.is_unsettled = true;
        self.come_to_stand();
        Ok(())
    }

    /// Solves for the accelerations and forces, so that the inputs are complete.
    fn come_to_stand(&mut self) {
        if self.dynamics.solve().is_ok() {
            redistribute(&mut self.dynamics);
        }
    }

    /// Changes a parameter from now on; those defined from it follow. The change in energy is booked as work.
    pub fn set_parameter(&mut self, index: usize, value: f64) -> Result<(), Vec<Diagnostic>> {
        check_parameter(self.system(), index)?;
        let mut parameters = self.parameters.clone();
        parameters.set(index, value);
        let constants = parameters.constants(self.system());
        start::check(self.system(), &constants)?;
        let name = self.system().description.parameters[index].name.clone();
        self.change(&name, |dynamics| dynamics.constants = constants)?;
        self.parameters = parameters;
        self.scanner.take_constants(&self.dynamics);
        self.clocks.schedule(&self.dynamics);
        Ok(())
    }

    /// Changes a position, a rate or a state, by its index among the inputs. The change in energy is booked as work.
    pub fn set_input(&mut self, input: usize, value: f64) -> Result<(), Vec<Diagnostic>> {
        check_input(self.system(), input, value)?;
        let name = self.system().description.columns[input].name.clone();
        self.change(&name, |dynamics| dynamics.inputs[input] = value)
    }

    /// Makes a change from outside, or none if it leaves the model where it cannot be.
    fn change(&mut self, name: &str, change: impl FnOnce(&mut Dynamics)) -> Result<(), Vec<Diagnostic>> {
        let dynamics = &self.dynamics;
        let (inputs, constants, mode) = (dynamics.inputs.clone(), dynamics.constants.clone(), dynamics.mode().clone());
        let outcome = self.reset(&|| format!("setting `{name}`"), change).map_err(|error| vec![error]);
        let outcome = outcome.and_then(|_| self.enter(&[], false));
        if outcome.is_err() {
            self.dynamics.set_mode(mode);
            (self.dynamics.inputs, self.dynamics.constants) = (inputs, constants);
        } else {
            self.log_mode_change(&mode);
        }
        outcome
    }

    /// The model.
    pub fn system(&self) -> &Arc<System> {
        &self.dynamics.system
    }

    /// The time at which it stands.
    pub fn time(&self) -> f64 {
        self.dynamics.time()
    }

    /// The time at which [`Self::run`] ends.
    pub fn duration(&self) -> f64 {
        self.settings.duration
    }

    /// The time between rows.
    pub fn sample(&self) -> f64 {
        self.settings.sample
    }

    /// The accuracy asked for.
    pub fn tolerance(&self) -> f64 {
        self.settings.tolerance
    }

    /// The kernels' constants, which start with the parameters.
    pub fn constants(&self) -> &[f64] {
        &self.dynamics.constants
    }

    /// The kernels' inputs, with the accelerations and forces.
    pub fn inputs(&self) -> &[f64] {
        &self.dynamics.inputs
    }

    /// Every column; an error names the first that has no finite value.
    pub fn columns(&self) -> Result<Vec<f64>, Diagnostic> {
        let columns = self.dynamics.evaluate(Kernel::Outputs);
        rows::check_finite(&self.dynamics, &columns)?;
        Ok(columns)
    }

    /// One for each rate.
    pub fn accelerations(&self) -> Vec<f64> {
        self.dynamics.inputs[self.dynamics.layout.acceleration_range()].to_vec()
    }

    /// None for a large model that was derived without it.
    pub fn mass_matrix(&self) -> Option<Vec<Vec<f64>>> {
        self.dynamics.mass_matrix()
    }

    /// Those of the model, of its start, and of the run so far.
    pub fn warnings(&self) -> &[Diagnostic] {
        &self.warnings
    }

    /// Adds a warning, unless one that starts with the same words is there already.
    fn warn_once(&mut self, opening: &str, warning: impl FnOnce() -> Diagnostic) {
        if !self.warnings.iter().any(|known| known.message.starts_with(opening)) {
            self.warnings.push(warning());
        }
    }
}

fn check_parameter(system: &System, index: usize) -> Result<(), Vec<Diagnostic>> {
    match index < system.description.parameters.len() {
        true => Ok(()),
        false => Err(vec![Diagnostic::error(format!("the model has no parameter number {index}"))]),
    }
}

fn check_input(system: &System, input: usize, value: f64) -> Result<(), Vec<Diagnostic>> {
    let message = if !(1..system.description.layout.work()).contains(&input) {
        format!("the model has no coordinate, rate or state number {input}")
    } else if !value.is_finite() {
        format!("`{}` cannot be set to {value}", system.description.columns[input].name)
    } else {
        return Ok(());
    };
    Err(vec![Diagnostic::error(message)])
}
