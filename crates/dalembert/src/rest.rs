//! Rest poses.

use crate::{Error, Model, Options, Simulation};

/// A rest pose.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Equilibrium {
    /// The model at rest there, at time 0: read its columns, linearize it, or disturb it and go on.
    pub simulation: Simulation,
    /// Whether no small disturbance grows. A direction that nothing restores, such as a cart's position, is allowed.
    pub stable: bool,
}

impl Model {
    /// The rest pose nearest the start, stable or not. Any reasons for doubt are in its simulation's warnings.
    pub fn equilibrium(&self, options: &Options) -> Result<Equilibrium, Error> {
        let setup = options.setup(&self.system.description)?;
        let mut rest = dalembert_runtime::Simulation::at_rest(self.system.clone(), &setup)
            .map_err(Error::inputs)?
            .map_err(Error::simulation)?;
        let stable = rest.stability().map_err(Error::simulation)?.runaway.is_none();
        Ok(Equilibrium { simulation: Simulation::new(self, rest), stable })
    }
}
