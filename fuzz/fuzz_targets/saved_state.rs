#![no_main]

use dalembert_fuzz::check_errors;
use dalembert_runtime::SavedState;

libfuzzer_sys::fuzz_target!(|text: &str| {
    match SavedState::from_json(text) {
        Ok(state) => {
            let written = state.to_json();
            assert_eq!(SavedState::from_json(&written).unwrap().to_json(), written);
        }
        Err(error) => check_errors(&[error]),
    }
});
