//! `balls`: elastic balls in a box, to 10,000 impacts.

use std::fmt::Write;

use cpu_time::ThreadTime;
use dalembert::Model;
use serde_json::json;

use crate::report::{Report, figure};
use crate::{Options, Result};

const IMPACTS: u64 = 10_000;

/// A square of balls, one to each unit of area, between four walls.
fn model(side: usize) -> Result<String> {
    let mut rng = fastrand::Rng::with_seed(1);
    let (mut coordinates, mut frames, mut bodies) = (String::new(), String::new(), String::new());
    for ball in 0..side * side {
        for (axis, place) in [("x", ball % side), ("y", ball / side)] {
            writeln!(coordinates, "  {axis}{ball}: {{initial: {place}.5, rate: {}}}", 2.0 * rng.f64() - 1.0)?;
        }
        writeln!(frames, "  b{ball}: {{translate: [x{ball}, y{ball}]}}")?;
        writeln!(bodies, "  b{ball}: {{mass: 1}}")?;
    }
    let balls = (0..side * side).map(|ball| format!("b{ball}")).collect::<Vec<_>>().join(", ");
    Ok(format!(
        "coordinates:\n{coordinates}bodies:\n{bodies}frames:\n{frames}  left: {{rotate: -90 deg}}
  right: {{translate: [{side}, 0], rotate: 90 deg}}
  lid: {{translate: [0, {side}], rotate: 180 deg}}
contacts:
  balls: {{spheres: [{balls}], radius: 0.2}}
  walls: {{points: [{balls}], planes: [world, left, right, lid], radius: 0.2}}"
    ))
}

pub(crate) fn run(_: &Options) -> Result<Report> {
    let (mut report, mut rows) = (Report::default(), Vec::new());
    for side in [5, 7, 10, 13] {
        let (text, count, started) = (model(side)?, side * side, ThreadTime::now());
        let mut simulation = Model::parse("balls", &text)?.start(&dalembert::Options::new())?;
        while simulation.audit().impacts < IMPACTS {
            simulation.advance_to(simulation.time() + 1.0)?;
        }
        let (seconds, audit, pairs) = (started.elapsed().as_secs_f64(), simulation.audit(), count * (count + 7) / 2);
        let min_gap = audit.min_gap.unwrap_or(f64::NAN);
        if !(min_gap >= -1e-9 && audit.energy_error <= 1e-9) {
            return Err(format!("{count} balls: {audit:?}").into());
        }
        report.results.push(
            json!({"case": format!("balls{count}"), "peer": "jit", "seconds": seconds, "impacts": audit.impacts}),
        );
        let cells = [pairs.to_string(), audit.impacts.to_string(), figure(seconds), format!("{min_gap:.1e}")];
        rows.push([count.to_string()].into_iter().chain(cells).collect());
    }
    report.table("From the text of the model, in CPU time:", &["balls", "pairs", "impacts", "s", "least gap"], rows);
    Ok(report)
}
