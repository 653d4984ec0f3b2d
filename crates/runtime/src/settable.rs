//! What a user may set, found by its name.

use crate::Setup;
use crate::start::{self, Parameters};
use crate::system::{Description, Diagnostic, System};

/// A number that a user may set.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Settable {
    /// A parameter, by its index.
    Parameter(usize),
    /// A position, a rate or a state, by its index in the inputs.
    Input(usize),
}

impl Settable {
    /// Finds a parameter, a coordinate (`x`), a rate (`der(x)`) or a state.
    pub fn find(description: &Description, name: &str) -> Result<Self, Diagnostic> {
        let parameters = description.parameters.iter().enumerate();
        let parameters = parameters.map(|(index, parameter)| (parameter.name.as_str(), Self::Parameter(index)));
        let inputs =
            (1..description.layout.work()).map(|index| (description.columns[index].name.as_str(), Self::Input(index)));
        let all = parameters.chain(inputs);
        all.clone().find(|entry| entry.0 == name).map(|entry| entry.1).ok_or_else(|| {
            let names: Vec<&str> = all.map(|entry| entry.0).take(40).collect();
            Diagnostic::error(format!("`{name}` is not a parameter, a coordinate, a rate or a state"))
                .remedy(format!("those that can be set include {}", names.join(", ")))
        })
    }
}

impl Setup {
    /// Sets a parameter or a starting value, by its name, in place of any earlier setting of it.
    pub fn set(&mut self, description: &Description, name: &str, value: f64) -> Result<(), Diagnostic> {
        let (list, index) = match Settable::find(description, name)? {
            Settable::Parameter(index) => (&mut self.parameters, index),
            Settable::Input(index) => (&mut self.inputs, index),
        };
        list.retain(|entry| entry.0 != index);
        list.push((index, value));
        Ok(())
    }

    /// The kernels' constants, which start with the parameters, if they pass the model's checks.
    pub fn constants(&self, system: &System) -> Result<Vec<f64>, Vec<Diagnostic>> {
        let mut parameters = Parameters::new(system);
        self.parameters.iter().for_each(|&(index, value)| parameters.set(index, value));
        let constants = parameters.constants(system);
        start::check(system, &constants).map(|_| constants)
    }
}
