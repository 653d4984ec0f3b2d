//! The switch that forces the interpreter, and what the summary says of it.

use std::process::Command;

use serde_json::Value;

use crate::desk::{Desk, OSCILLATOR};

#[test]
fn the_summary_names_what_ran_and_each_gives_the_closed_form() {
    let desk = Desk::with_model(OSCILLATOR);
    let backend = |setting: &str| {
        let mut command = Command::new(env!("CARGO_BIN_EXE_dalembert"));
        command.args(["run", "m.yaml", "--duration", "2", "--no-plots", "--json"]).current_dir(desk.path(""));
        let summary: Value =
            serde_json::from_slice(&command.env("DALEMBERT_NO_JIT", setting).output().unwrap().stdout).unwrap();
        assert!((summary["final"]["x"].as_f64().unwrap() - 2f64.cos()).abs() < 1e-8);
        summary["backend"].as_str().unwrap().to_owned()
    };
    assert_eq!(backend("1"), "interpreter");
    let unforced = backend("0");
    assert_eq!(backend(""), unforced);
    #[cfg(target_arch = "aarch64")]
    assert_eq!(unforced, "neon");
    #[cfg(target_arch = "x86_64")]
    assert_eq!(unforced.starts_with("avx"), is_x86_feature_detected!("avx2") && is_x86_feature_detected!("fma"));
}
