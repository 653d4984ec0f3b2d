//! `dalembert equilibrium`

use dalembert_report::{Console, Failure};
use dalembert_runtime::Simulation;
use dalembert_runtime::analysis::Stability;
use dalembert_symbolic::Options;
use serde_json::json;

use crate::loading::{Loaded, ModelArgs};
use crate::text;

#[derive(clap::Args)]
pub(crate) struct Equilibrium {
    #[command(flatten)]
    model: ModelArgs,
}

impl Equilibrium {
    pub(crate) fn execute(self, console: &Console) -> Result<(), Failure> {
        let loaded = self.model.load_with(Options { mass_matrix: true }, console)?;
        let (description, mut simulation) = (&loaded.system.description, at_rest(&loaded, console)?);
        let columns = simulation.columns().map_err(Failure::Simulation)?;
        let Stability { runaway, neutral } = simulation.stability().map_err(Failure::Simulation)?;
        console.warn(simulation.warnings());
        let document = json!({
            "columns": text::columns_json(description, &columns),
            "stable": runaway.is_none(),
            "warnings": console.warnings(),
        });
        console.answer(&document, || {
            let verdict = match runaway {
                Some(name) => format!("unstable: a small disturbance grows, most in `{name}`"),
                None if neutral => "stable, but neutral in some directions: nothing restores them".into(),
                None => "stable".into(),
            };
            format!("rest pose\n{}\n{verdict}", text::columns(description, &columns))
        });
        Ok(())
    }
}

/// The model at the rest pose nearest its start.
pub(super) fn at_rest(loaded: &Loaded, console: &Console) -> Result<Simulation, Failure> {
    let simulation = Simulation::at_rest(loaded.system.clone(), &loaded.setup)?.map_err(Failure::Simulation)?;
    console.warn(simulation.warnings());
    Ok(simulation)
}
