//! `settling`: rough bodies that come to rest on each other.

use cpu_time::ThreadTime;
use dalembert::Model;
use serde_json::json;

use crate::report::{Report, figure};
use crate::{Options, Result, crowds};

/// The heights of the cubes' centres at rest.
const STACKED: &[(&str, f64)] = &[("z0", 0.5), ("z1", 1.4), ("z2", 2.1)];

struct Case {
    kind: &'static str,
    name: String,
    text: String,
    options: dalembert::Options,
    duration: f64,
    /// The seconds that it should take at most.
    target: f64,
    /// Final values that are known.
    known: &'static [(&'static str, f64)],
}

impl Case {
    /// The seconds from the text of the model to the end, and the audit.
    fn measure(&self) -> Result<(f64, dalembert::Audit)> {
        let started = ThreadTime::now();
        let mut simulation =
            Model::parse(self.kind, &self.text)?.start(&self.options.clone().duration(self.duration))?;
        simulation.advance_to(self.duration)?;
        let seconds = started.elapsed().as_secs_f64();
        for &(name, known) in self.known {
            let found = simulation.get(name)?;
            if (found - known).abs() > 1e-6 {
                return Err(format!("`{name}` ends at {found}, not at {known}").into());
            }
        }
        Ok((seconds, simulation.audit()))
    }
}

fn cases() -> impl Iterator<Item = Case> {
    let cubes = |power: i32| Case {
        kind: "cubes",
        name: format!("cubes1e{power}"),
        text: crowds::cubes(),
        options: dalembert::Options::new().set("top", 10_f64.powi(power)),
        duration: 3.0,
        target: 1.0,
        known: STACKED,
    };
    let (text, options) = (crowds::pile(2, 3), dalembert::Options::new().tolerance(1e-5));
    let pile = Case { kind: "pile", name: "pile12".into(), text, options, duration: 2.0, target: 3.0, known: &[] };
    (-3..=6).map(cubes).chain([pile])
}

pub(crate) fn run(options: &Options) -> Result<Report> {
    let (mut report, mut rows) = (Report::default(), Vec::new());
    for case in options.chosen(cases().collect(), |case| [&case.name, case.kind])? {
        let (seconds, audit) = case.measure().map_err(|error| format!("{}: {error}", case.name))?;
        let (steps, impacts, fallbacks) = (audit.steps, audit.impacts, audit.fallbacks);
        report.results.push(json!({
            "case": case.name, "peer": "jit", "seconds": seconds, "steps": steps, "impacts": impacts,
            "fallbacks": fallbacks, "min_gap": audit.min_gap,
        }));
        let verdict = if seconds <= case.target && fallbacks == 0 { "met" } else { "missed" };
        let gap = format!("{:.1e}", audit.min_gap.unwrap_or(f64::NAN));
        let counts = [steps, impacts, fallbacks].map(|count| count.to_string());
        let rest = [gap, figure(seconds), format!("{} s: {verdict}", case.target)];
        rows.push([case.name].into_iter().chain(counts).chain(rest).collect());
    }
    let headings = ["case", "steps", "impacts", "fallbacks", "least gap", "s", "target"];
    report.table("From the text of the model, in CPU time:", &headings, rows);
    Ok(report)
}
