//! `growth`: what ten times the bodies cost in each step, among contacts and constraints.

use cpu_time::ThreadTime;
use dalembert::Model;
use serde_json::json;

use crate::report::{Report, figure};
use crate::{Options, Result, crowds};

/// Ten times the bodies should cost at most this many times the time for a step.
const TARGET: f64 = 15.0;

/// Runs are repeated until they have taken this many seconds, and the best counts.
const PATIENCE: f64 = 0.5;

struct Case {
    kind: &'static str,
    name: String,
    size: usize,
    model: fn(usize) -> String,
    duration: f64,
}

fn cases() -> Vec<Case> {
    let kind = |kind, model: fn(usize) -> String, largest, duration| {
        let sizes = [10, 100, 1000].into_iter().filter(move |&size| size <= largest);
        sizes.map(move |size| Case { kind, name: format!("{kind}{size}"), size, model, duration })
    };
    let kinds = [
        kind("masses", crowds::masses, 1000, 1.0),
        kind("fourbars", crowds::fourbars, 1000, 2.0),
        kind("chain", crowds::chain, 1000, 1.0),
        kind("jointed", crowds::jointed_chain, 100, 1.0),
    ];
    kinds.into_iter().flatten().collect()
}

/// The seconds to the start of the run, the steps, and the seconds for each.
fn measure(text: &str, duration: f64) -> Result<(f64, u64, f64)> {
    let began = ThreadTime::now();
    let start = Model::parse("growth", text)?.start(&dalembert::Options::new().duration(duration))?;
    let (ready, mut best) = (began.elapsed().as_secs_f64(), f64::INFINITY);
    loop {
        let (mut simulation, started) = (start.clone(), ThreadTime::now());
        simulation.advance_to(duration)?;
        let (seconds, audit) = (started.elapsed().as_secs_f64(), simulation.audit());
        if audit.fallbacks > 0 || audit.energy_error > 1e-6 {
            return Err(format!("{audit:?}").into());
        }
        best = best.min(seconds / audit.steps as f64);
        if began.elapsed().as_secs_f64() > ready + PATIENCE {
            return Ok((ready, audit.steps, best));
        }
    }
}

pub(crate) fn run(options: &Options) -> Result<Report> {
    let (mut report, mut rows) = (Report::default(), Vec::new());
    let mut last = None;
    for Case { kind, name, size, model, duration } in options.chosen(cases(), |case| [&case.name, case.kind])? {
        eprintln!("timing {name}");
        let (ready, steps, each) = measure(&model(size), duration).map_err(|error| format!("{name}: {error}"))?;
        let tenth = last.replace(((kind, size), each)).filter(|&(case, _)| case == (kind, size / 10));
        let ratio = tenth.map(|(_, tenth)| each / tenth);
        report.results.push(json!({
            "case": name, "peer": "jit", "start_s": ready, "steps": steps, "step_s": each, "ratio": ratio,
        }));
        let verdict = ratio.map_or("–", |ratio| if ratio <= TARGET { "met" } else { "missed" });
        rows.push(vec![name, figure(ready), steps.to_string(), figure(1e6 * each), figure(ratio), verdict.into()]);
    }
    let headings = ["case", "s to the start", "steps", "µs a step", "ratio", &format!("target of {TARGET}")];
    report.table("Each ratio is to a tenth of the bodies, in CPU time:", &headings, rows);
    Ok(report)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_models_move_as_they_are_meant_to() {
        let end = |text: String| {
            let mut simulation = Model::parse("growth", &text).unwrap().start(&dalembert::Options::new()).unwrap();
            simulation.advance_to(1.0).unwrap();
            assert!(simulation.events().is_empty(), "{:?}", simulation.events());
            simulation
        };
        // Friction takes μg from each speed in a second, and the pull on a chain is twice the friction.
        let slowing = 0.5 * 9.81;
        assert!((end(crowds::masses(3)).get("der(x0)").unwrap() - (6.0 - slowing)).abs() < 1e-6);
        for chain in [crowds::chain(3), crowds::jointed_chain(3)] {
            assert!((end(chain).get("der(x0)").unwrap() - (1.0 + slowing)).abs() < 1e-6);
        }
        let linkage = end(crowds::fourbars(3));
        assert!((linkage.get("q0").unwrap() - linkage.get("q3").unwrap()).abs() < 1e-6);
    }
}
