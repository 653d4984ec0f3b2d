#![no_main]

use dalembert::Model;
use dalembert_fuzz::{check_motion, few_steps};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    check_motion(Model::unpack(bytes).and_then(|model| model.start(&few_steps())));
});
