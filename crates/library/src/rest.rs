//! Rest poses.

use std::fmt;

use dalembert_runtime::analysis::Stability;
use serde::{Serialize, Serializer};
use serde_json::json;

use crate::monitor::warn;
use crate::plan::Plan;
use crate::{Error, Model, Options, Simulation, text};

/// A rest pose. It displays as the text of `dalembert equilibrium`, and serialises as its JSON.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Equilibrium {
    /// The model at rest there, at time 0: read its columns, linearize it, or disturb it and go on.
    pub simulation: Simulation,
    /// Whether no small disturbance grows. A direction that nothing restores, such as a cart's position, is allowed.
    pub stable: bool,
    /// If one grows, the coordinate or state that it moves most.
    pub runaway: Option<String>,
    /// Whether there is a direction that nothing restores.
    pub neutral: bool,
}

impl Model {
    /// The rest pose nearest the start, stable or not. Any reasons for doubt are in its simulation's warnings.
    pub fn equilibrium(&self, options: &Options) -> Result<Equilibrium, Error> {
        let mut simulation = self.start_at_rest(options)?;
        let Stability { runaway, neutral } = simulation.inner.stability().map_err(Error::simulation)?;
        warn(options.monitor.get(), simulation.inner.warnings());
        Ok(Equilibrium { simulation, stable: runaway.is_none(), runaway, neutral })
    }

    /// Starts at that pose, and does not judge its stability.
    pub fn start_at_rest(&self, options: &Options) -> Result<Simulation, Error> {
        let model = self.with_mass_matrix()?;
        let plan = Plan::new(&model, options)?;
        plan.refuse_resuming("the search for a rest pose")?;
        let rest =
            dalembert_runtime::Simulation::at_rest(model.system.clone(), &plan.setup(&[]).map_err(Error::input)?);
        let rest = rest.map_err(Error::inputs)?.map_err(Error::simulation)?;
        warn(plan.monitor(), rest.warnings());
        Ok(Simulation::new(&model, rest))
    }
}

impl Serialize for Equilibrium {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let columns = self.simulation.columns().map_err(serde::ser::Error::custom)?;
        let columns = text::columns_json(&self.simulation.model.system.description, &columns);
        json!({"columns": columns, "stable": self.stable}).serialize(serializer)
    }
}

impl fmt::Display for Equilibrium {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.simulation.columns() {
            Ok(columns) => {
                writeln!(f, "rest pose\n{}", text::columns(&self.simulation.model.system.description, &columns))?
            }
            Err(error) => writeln!(f, "{error}")?,
        }
        match &self.runaway {
            Some(name) => write!(f, "unstable: a small disturbance grows, most in `{name}`"),
            None if self.neutral => f.write_str("stable, but neutral in some directions: nothing restores them"),
            None => f.write_str("stable"),
        }
    }
}
