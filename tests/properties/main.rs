//! What must hold of any motion, tried from seeded random starts through the library.

mod allocation;
mod arms;
mod audit;
mod chains;
#[path = "../../bench/src/crowds.rs"]
#[expect(dead_code, reason = "the benchmarks use the rest")]
mod crowds;
mod dense;
mod effort;
mod ensembles;
mod forms;
mod gradients;
mod impacts;
mod inverse;
mod joints;
mod linkages;
mod metamorphic;
mod parts;
mod poles;
#[path = "../../crates/symbolic/tests/it/reader.rs"]
mod reader;
mod repetition;
mod resuming;
mod series;
mod shapes;
mod sliding;
mod starting;
mod stepping;
mod stiff;
#[path = "../../bench/src/stiff_models.rs"]
mod stiff_models;
#[path = "../../bench/src/throwing.rs"]
mod throwing;
mod throws;
mod units;

use dalembert::{Model, Options, Simulation};

fn gallery(name: &str) -> Model {
    Model::load(format!("{}/../../models/{name}.yaml", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

fn model(text: &str) -> Model {
    Model::parse("test", text).unwrap_or_else(|error| panic!("{error}"))
}

fn run(model: &Model, options: &Options, until: f64) -> Simulation {
    let mut simulation = model.start(options).unwrap_or_else(|error| panic!("{error}\n{options:?}"));
    simulation.advance_to(until).unwrap_or_else(|error| panic!("{error}\n{options:?}"));
    simulation
}

fn values<const N: usize>(simulation: &Simulation, names: [&str; N]) -> [f64; N] {
    names.map(|name| simulation.get(name).unwrap())
}
