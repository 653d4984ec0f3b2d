//! `ticks`: the cost of a sampled controller.

use cpu_time::ThreadTime;
use dalembert::Model;
use serde_json::json;

use crate::report::{Report, figure};
use crate::{Options, Result, root};

pub(crate) fn run(_: &Options) -> Result<Report> {
    let model = Model::load(root().join("models/cart_pole_swing_up.yaml"))?;
    let mut simulation = model.start(&dalembert::Options::new().set("period", 0.001))?;
    let started = ThreadTime::now();
    simulation.advance_to(100.0)?;
    let (seconds, steps, ticks) =
        (started.elapsed().as_secs_f64(), simulation.audit().steps, simulation.events().len());

    let mut report = Report::default();
    report.results.push(json!({"case": "ticks", "peer": "jit", "ticks": ticks, "steps": steps, "seconds": seconds}));
    let row = vec![ticks.to_string(), figure(steps as f64 / ticks as f64), figure(1e6 * seconds / ticks as f64)];
    report.table("The cart-pole's controller at 1 kHz for 100 s:", &["ticks", "steps a tick", "µs a tick"], [row]);
    Ok(report)
}
