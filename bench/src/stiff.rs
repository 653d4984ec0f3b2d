//! `stiff`: what ten times the parts cost the implicit method.

use cpu_time::ThreadTime;
use dalembert::{Method, Model};
use serde_json::json;

use crate::report::{Report, figure};
use crate::stiff_models::FAMILIES;
use crate::{Options, Result};

pub(crate) fn run(_: &Options) -> Result<Report> {
    let (mut report, mut rows) = (Report::default(), Vec::new());
    for (name, family) in FAMILIES {
        // The parts of these have two coordinates each.
        let largest = if matches!(name, "linkages" | "sliders") { 500 } else { 1000 };
        let mut row = vec![format!("{name}, up to {largest}")];
        for parts in [largest / 100, largest / 10, largest] {
            let model = Model::parse(name, &family(parts))?;
            let mut simulation = model.start(&dalembert::Options::new().method(Method::Implicit))?;
            // The first steps compile the tangents and analyse the pattern.
            simulation.advance_to(0.01)?;
            let (started, before) = (ThreadTime::now(), simulation.audit().steps);
            simulation.advance_to(1.0)?;
            let steps = simulation.audit().steps - before;
            let us_per_step = 1e6 * started.elapsed().as_secs_f64() / steps as f64;
            let case = format!("{name}{parts}");
            report.results.push(json!({"case": case, "peer": "jit", "steps": steps, "us_per_step": us_per_step}));
            row.push(figure(us_per_step));
        }
        rows.push(row);
    }
    report.table("An implicit step, in µs:", &["parts", "a hundredth", "a tenth", "all"], rows);
    Ok(report)
}
