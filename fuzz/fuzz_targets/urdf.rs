#![no_main]

use dalembert_fuzz::check_errors;
use dalembert_model::UrdfOptions;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let options = UrdfOptions {
        limits: bytes.len() & 1 == 0,
        floating: bytes.len() & 2 == 0,
        collisions: bytes.len() & 4 == 0,
        floor: bytes.len() & 12 == 0,
        folder: None,
    };
    if let Err(errors) = dalembert_model::parse_urdf(bytes, "r.urdf", options) {
        check_errors(&errors);
        // A fault in the text that was written is ours, and not the robot's.
        assert!(
            errors.iter().all(|error| error.place.as_ref().is_none_or(|place| place.file == "r.urdf")),
            "{errors:?}"
        );
    }
});
