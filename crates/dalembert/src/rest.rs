//! Rest poses and linear models.

use dalembert_runtime::analysis::{Linearization, Ports};

use crate::{Error, Model, Options, Simulation};

/// A rest pose.
#[derive(Debug)]
#[non_exhaustive]
pub struct Equilibrium {
    /// The model at rest there, at time 0: read its columns, linearize it, or disturb it and go on.
    pub simulation: Simulation,
    /// Whether no small disturbance grows. A direction that nothing restores, such as a cart's position, is allowed.
    pub stable: bool,
}

impl Model {
    /// The rest pose nearest the start, stable or not.
    pub fn equilibrium(&self, options: &Options) -> Result<Equilibrium, Error> {
        let setup = options.setup(&self.system.description)?;
        let mut rest = dalembert_runtime::Simulation::at_rest(self.system.clone(), &setup)
            .map_err(Error::inputs)?
            .map_err(Error::simulation)?;
        let stable = rest.stability().map_err(Error::simulation)?.runaway.is_none();
        Ok(Equilibrium { simulation: Simulation::new(self, rest), stable })
    }
}

impl Simulation {
    /// The linear model about the present state, from exact derivatives. `inputs` are parameters and `outputs` columns.
    /// If it may mislead, as away from rest or steady motion, [`warnings`](Self::warnings) says why.
    pub fn linearize(&mut self, inputs: &[&str], outputs: &[&str]) -> Result<Linearization, Error> {
        let ports = Ports::find(&self.inner.system().description, inputs, outputs).map_err(Error::input)?;
        self.inner.linearize(&ports).map_err(Error::simulation)
    }
}
