#![no_main]

use dalembert_fuzz::{check_errors, check_points};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    match dalembert_model::parse_bushing(bytes, "m.bus".as_ref()) {
        Ok((properties, _)) => {
            assert!(properties.damping.iter().all(|value| value.is_finite()));
            assert!(properties.curves.iter().all(|curve| curve.len() != 1));
            properties.curves.iter().for_each(|curve| check_points(curve));
        }
        Err(errors) => check_errors(&errors),
    }
});
