//! Jumps in the state or the constants, made by the caller or by an event.

use dalembert_system::{Diagnostic, Kernel, System};

use super::Simulation;
use crate::dynamics::Dynamics;
use crate::guards::rounding;
use crate::phrases::number;
use crate::start;

impl Simulation {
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

    /// Makes a jump in the state or the constants, and returns the energy that it adds, which is booked as work.
    /// `culprit` starts the sentence of an error. Leaves the guards loaded.
    pub(super) fn reset(
        &mut self,
        culprit: &dyn Fn() -> String,
        change: impl FnOnce(&mut Dynamics),
    ) -> Result<f64, Diagnostic> {
        let system = self.dynamics.system.clone();
        let description = &system.description;
        self.dynamics.load_guards();
        let (before, energy) = (self.dynamics.guards.clone(), self.dynamics.hamiltonian());
        change(&mut self.dynamics);
        self.dynamics.normalise();
        self.dynamics.remember(Kernel::Remember);
        let flipped = self.dynamics.follow_jumps(&before, rounding(&self.dynamics));

        let share = self.settings.tolerance.max(1e-9);
        self.dynamics.load_involved_rows();
        for constraint in &description.constraints {
            let rows = &self.dynamics.rows;
            let allowed = |row: usize| share * (rows.steepness(row) * self.dynamics.position_scale(0.0)).max(1.0);
            let miss = constraint
                .rows
                .clone()
                .find(|&row| rows.value(row).abs() > allowed(row))
                .map(|row| rows.value(row).abs());
            let (what, miss) = match (miss, self.dynamics.rate_miss(constraint, share)) {
                (Some(miss), _) => ("position", miss),
                (None, Some(miss)) => ("speed", miss),
                (None, None) => continue,
            };
            let message =
                format!("{} breaks the constraint `{}`, by {} in {what}", culprit(), constraint.name, number(miss));
            let remedy = "set every coordinate and rate that the constraint ties together";
            return Err(Diagnostic::error(message).at(&constraint.place).remedy(remedy));
        }
        if let Some(&(contact, depth)) = self.entered_contacts().first() {
            let contact = &description.contacts[contact];
            let verb = if contact.cable { "stretches the cable" } else { "enters the contact" };
            let message = format!("{} {verb} `{}`, by {}", culprit(), contact.name, number(depth));
            return Err(Diagnostic::error(message)
                .at(&contact.place)
                .remedy("set values at which its gap is 0 or more"));
        }
        let added = self.dynamics.hamiltonian() - energy;
        if !added.is_finite() {
            let message = format!("{} leaves the energy with no finite value", culprit());
            return Err(Diagnostic::error(message).remedy("set values at which the model's expressions are defined"));
        }
        self.dynamics.book_work(added);
        self.release_far_contacts();
        self.log_switches(&flipped, 0.0);
        Ok(added)
    }
}

pub(super) fn check_parameter(system: &System, index: usize) -> Result<(), Vec<Diagnostic>> {
    match index < system.description.parameters.len() {
        true => Ok(()),
        false => Err(vec![Diagnostic::error(format!("the model has no parameter number {index}"))]),
    }
}

pub(super) fn check_input(system: &System, input: usize, value: f64) -> Result<(), Vec<Diagnostic>> {
    let message = if !(1..system.description.layout.work()).contains(&input) {
        format!("the model has no coordinate, rate or state number {input}")
    } else if !value.is_finite() {
        format!("`{}` cannot be set to {value}", system.description.columns[input].name)
    } else {
        return Ok(());
    };
    Err(vec![Diagnostic::error(message)])
}
