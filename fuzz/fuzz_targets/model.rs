#![no_main]

use dalembert_fuzz::{check_errors, check_points};

fn data(name: &str) -> std::io::Result<Vec<u8>> {
    let bushing = include_bytes!("../../crates/model/tests/data/mount.bus");
    Ok(if name.ends_with("bus") { bushing.to_vec() } else { b"speed,force\n0,0\n1,2\n".to_vec() })
}

libfuzzer_sys::fuzz_target!(|text: &str| {
    match dalembert_model::parse_with(text, "m.yaml", &data) {
        Ok(model) => {
            let items = model.parameters.len() + model.definitions.len() + model.frames.len() + model.states.len();
            assert!(!model.coordinates.is_empty() && model.order.len() == items);
            assert!(!model.fingerprints().is_empty());
            for table in model.tables.entries() {
                assert!(table.points.len() >= 2);
                check_points(&table.points);
            }
        }
        Err(errors) => check_errors(&errors),
    }
});
