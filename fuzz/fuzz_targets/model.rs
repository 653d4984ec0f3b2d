#![no_main]

use dalembert_fuzz::{check_errors, check_motion, check_points, few_steps};
use dalembert_jit::Jit;
use dalembert_model::Model;
use dalembert_system::System;

/// In bytes. Longer models are only read, since deriving them would take most of the time.
const LONGEST_RUN: usize = 1200;

fn data(name: &str) -> std::io::Result<Vec<u8>> {
    let bushing = include_bytes!("../../crates/model/tests/data/mount.bus");
    Ok(if name.ends_with("bus") { bushing.to_vec() } else { b"speed,force\n0,0\n1,2\n".to_vec() })
}

fn run(model: &Model) {
    match dalembert_symbolic::derive(model) {
        Ok(derived) => {
            let system = System::new(derived.description, Box::new(Jit::new(derived.programs)));
            check_motion(dalembert::Model::from_generated(system).start(&few_steps()));
        }
        Err(errors) => check_errors(&errors),
    }
}

libfuzzer_sys::fuzz_target!(|text: &str| {
    let model = match dalembert_model::parse_with(text, "m.yaml", &data) {
        Ok(model) => model,
        Err(errors) => return check_errors(&errors),
    };
    let items = model.parameters.len() + model.definitions.len() + model.frames.len() + model.states.len();
    assert!(model.coordinates.len() + model.states.len() > 0 && model.order.len() == items);
    assert!(!model.fingerprints().is_empty());
    for table in model.tables.entries() {
        assert!(table.points.len() >= 2);
        check_points(&table.points);
    }
    if text.len() <= LONGEST_RUN {
        run(&model);
    }
});

libfuzzer_sys::fuzz_mutator!(|data: &mut [u8], size: usize, max_size: usize, seed: u32| {
    dalembert_fuzz::mutate(data, size, max_size, seed)
});
