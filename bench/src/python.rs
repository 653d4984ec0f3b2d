//! `python`: what calls cost from Python, beside Pinocchio's and beside the same calls in Rust.

use std::collections::BTreeMap;
use std::hint::black_box;
use std::process::Command;

use dalembert::Model;
use serde_json::json;

use crate::chains::Chain;
use crate::report::{Report, figure};
use crate::timing::best_seconds;
use crate::{Options, Result, json_from, root};

/// The ticks of a controller at 1 kHz that are timed together, here and in the script.
const TICKS: u32 = 2000;

pub(crate) fn run(options: &Options) -> Result<Report> {
    let mut report = Report::default();
    let python = || Command::new(options.python.as_deref().unwrap_or("python3".as_ref()));
    if !python().args(["-c", "import dalembert"]).output().is_ok_and(|ended| ended.status.success()) {
        report.text = "Skipped: --python names no Python in which the package is installed.\n".into();
        return Ok(report);
    }
    let (arm, cart_pole) = (options.build_dir.join("chain7.yaml"), root().join("models/cart_pole.yaml"));
    std::fs::write(&arm, Chain::Spatial(7).yaml())?;
    let mut script = python();
    script.arg(root().join("bench/python/calls.py")).args([&arm, &cart_pole]).arg(TICKS.to_string());
    let mut seconds: BTreeMap<String, f64> = json_from(&mut script)?;

    let model = Model::load(cart_pole)?;
    control(&model)?;
    seconds.insert("tick_in_rust".into(), best_seconds(|| drop(control(&model))) / f64::from(TICKS));
    report.results.extend(seconds.iter().map(|(case, seconds)| json!({"case": case, "seconds": seconds})));

    let row = |what: &str, unit: f64, ours: &str, other: &str| {
        let (ours, other) = (seconds[ours], seconds.get(other));
        vec![what.into(), figure(unit * ours), figure(other.map(|it| unit * it)), figure(other.map(|it| it / ours))]
    };
    let rows = [
        row("`accelerations` and `aba`, µs", 1e6, "accelerations", "aba"),
        row("`inverse_dynamics` and `rnea`, µs", 1e6, "inverse_dynamics", "rnea"),
        row("`mass_matrix` and `crba`, µs", 1e6, "mass_matrix", "crba"),
        row("a stack of 10,000 and a loop over `aba`, ms", 1e3, "stack", "loop_over_aba"),
        row("that stack and a loop over `accelerations`, ms", 1e3, "stack", "loop"),
    ];
    report.table("The 7-link arm, from Python:", &["call", "dalembert", "the other", "ratio"], rows);
    let [python, rust] = ["tick", "tick_in_rust"].map(|case| 1e6 * seconds[case]);
    let row = [python, rust, python - rust].map(figure).to_vec();
    report.table("A controller's read, set and advance, in µs:", &["Python", "Rust", "difference"], [row]);
    Ok(report)
}

fn control(model: &Model) -> Result<()> {
    let mut simulation = model.start(&dalembert::Options::new())?;
    for tick in 1..=TICKS {
        simulation.set("push", -5.0 * black_box(simulation.get("x")?))?;
        simulation.advance_to(0.001 * f64::from(tick))?;
    }
    Ok(())
}
