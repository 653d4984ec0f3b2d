//! Makes a simulation, and readies its first instant.

use std::sync::Arc;

use dalembert_ode::Stepper;
use dalembert_system::{Diagnostic, Method, Outcome, Start, System};

use super::changes::{check_input, check_parameter};
use super::{Simulation, accuracy, audit, log, pile_up, transition, user_events};
use crate::dynamics::Dynamics;
use crate::guards::Scanner;
use crate::phrases::number;
use crate::start::{self, Parameters, Settings, Setup};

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
    pub(super) fn assembled(system: Arc<System>, setup: &Setup) -> Result<Self, Vec<Diagnostic>> {
        let mut simulation = Self::unplaced(system, setup, &[])?;
        let Self { dynamics, parameters, accuracy, warnings, .. } = &mut simulation;
        warnings.extend(start::assemble(dynamics, parameters, setup, &accuracy.thresholds(1.0))?);
        Ok(simulation)
    }

    /// Readies an assembled simulation to run.
    pub(super) fn begin(&mut self, setup: &Setup) -> Result<(), Vec<Diagnostic>> {
        self.take_constants(setup)?;
        self.leave_zeros();
        self.arm_events();
        self.enter(&[], true)?;
        self.audit.begin(&self.dynamics);
        Ok(())
    }

    /// A simulation with its constants and settings, but no state yet.
    pub(super) fn unplaced(
        system: Arc<System>,
        setup: &Setup,
        saved: &[(usize, f64)],
    ) -> Result<Self, Vec<Diagnostic>> {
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
            meter: Default::default(),
            measures_forces: false,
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
    pub(super) fn take_constants(&mut self, setup: &Setup) -> Result<(), Vec<Diagnostic>> {
        let (system, constants) = (&self.dynamics.system, &self.dynamics.constants);
        self.warnings.extend(start::check(system, constants)?);
        if system.description.parameters.iter().any(|parameter| parameter.guessed) {
            self.settings = Settings::new(&system.description, constants, setup)?;
            self.scanner.take_constants(&self.dynamics);
        }
        Ok(())
    }

    /// Checks a state that was placed from outside, and picks its mode, leaving any impact for when the run goes on.
    pub(super) fn enter(&mut self, stuck: &[usize], is_start: bool) -> Result<(), Vec<Diagnostic>> {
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
}
