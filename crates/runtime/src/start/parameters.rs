//! A run's parameters, and the constants that follow from them.

use dalembert_system::{Diagnostic, Kernel, Severity, System};

use crate::phrases::{UNDEFINED, number};

/// The inputs of [`Kernel::Constants`]: a value for each parameter, then a flag that says whether to use it.
#[derive(Clone, Debug)]
pub(crate) struct Parameters(Vec<f64>);

impl Parameters {
    /// All as the model has them.
    pub(crate) fn new(system: &System) -> Self {
        let count = system.description.parameters.len();
        Self([vec![0.0; count], vec![-1.0; count]].concat())
    }

    pub(crate) fn set(&mut self, index: usize, value: f64) {
        let count = self.0.len() / 2;
        (self.0[index], self.0[count + index]) = (value, 1.0);
    }

    /// Those that have been set, with their values.
    pub(crate) fn given(&self) -> impl Iterator<Item = (usize, f64)> {
        let (values, flags) = self.0.split_at(self.0.len() / 2);
        values.iter().copied().enumerate().filter(|&(index, _)| flags[index] > 0.0)
    }

    pub(crate) fn constants(&self, system: &System) -> Vec<f64> {
        let mut constants = vec![0.0; system.description.outputs(Kernel::Constants)];
        system.evaluate(Kernel::Constants, &self.0, &[], &mut constants);
        constants
    }

    /// The derivative of the constants by a parameter, which those defined from it follow. Refuses one that a table
    /// or the form of the equations was made from, since it would leave those out.
    pub(crate) fn slopes(&self, system: &System, parameter: usize) -> Result<Vec<f64>, Diagnostic> {
        self.slopes_along(system, &self.constants(system), &[(parameter, 1.0)])
    }

    /// The same if several parameters change at these rates. `constants` are their own.
    pub(crate) fn slopes_along(
        &self,
        system: &System,
        constants: &[f64],
        rates: &[(usize, f64)],
    ) -> Result<Vec<f64>, Diagnostic> {
        let (mut held, mut direction, mut slopes) = (self.clone(), vec![0.0; self.0.len()], vec![0.0; constants.len()]);
        for &(parameter, rate) in rates {
            held.set(parameter, constants[parameter]);
            direction[parameter] = rate;
        }
        system.tangent(Kernel::Constants, (&held.0, &direction), (&[], &[]), &mut slopes);
        let mut built_in = system.description.checks.iter().filter(|check| check.must_be.forbids_change());
        let Some(fault) = built_in.find(|check| slopes[check.value] != 0.0).map(|check| check.fault("")) else {
            return Ok(slopes);
        };
        let name = &system.description.parameters[rates[0].0].name;
        Err(Diagnostic { message: format!("`{name}` cannot vary: {}", fault.message), ..fault })
    }
}

/// Holds the constants to the model's checks, and returns the warnings or else the errors.
pub(crate) fn check(system: &System, constants: &[f64]) -> Result<Vec<Diagnostic>, Vec<Diagnostic>> {
    let description = &system.description;
    let undefined =
        |subject: &str, place| Diagnostic::error(format!("{subject} has no finite value")).at(place).remedy(UNDEFINED);
    let parameters = description.parameters.iter().zip(constants).filter(|(_, value)| !value.is_finite());
    let errors: Vec<_> =
        parameters.map(|(each, _)| undefined(&format!("the parameter `{}`", each.name), &each.place)).collect();
    if !errors.is_empty() {
        return Err(errors);
    }
    let faults = description.checks.iter().filter_map(|check| {
        let value = constants[check.value];
        let fault =
            || if value.is_finite() { check.fault(&number(value)) } else { undefined(&check.subject, &check.place) };
        (!check.must_be.admits(value)).then(fault)
    });
    let faults = description.drawings.iter().filter_map(|drawing| drawing.fault(&|slot| constants[slot])).chain(faults);
    let (errors, warnings): (Vec<_>, Vec<_>) = faults.partition(|fault| fault.severity == Severity::Error);
    if errors.is_empty() { Ok(warnings) } else { Err(errors) }
}

pub(crate) fn check_parameter(system: &System, index: usize) -> Result<(), Vec<Diagnostic>> {
    match index < system.description.parameters.len() {
        true => Ok(()),
        false => Err(vec![Diagnostic::error(format!("the model has no parameter number {index}"))]),
    }
}

pub(crate) fn check_input(system: &System, input: usize, value: f64) -> Result<(), Vec<Diagnostic>> {
    let message = if !(1..system.description.layout.work()).contains(&input) {
        format!("the model has no coordinate, rate or state number {input}")
    } else if !value.is_finite() {
        format!("`{}` cannot be set to {value}", system.description.columns[input].name)
    } else {
        return Ok(());
    };
    Err(vec![Diagnostic::error(message)])
}
