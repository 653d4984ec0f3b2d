//! `heyoka`: the double pendulum beside heyoka's Taylor integrator, singly and in batches, at like error.

use std::ops::ControlFlow;

use dalembert::{Cases, Model, Sweep};
use serde::Deserialize;
use serde_json::json;

use crate::report::{Report, figure};
use crate::timing::best_seconds;
use crate::{Options, Result, json_from, root};

const STARTS: usize = 256;
const ROUNDS: usize = 3;
const TIGHTEST: f64 = 1e-14;
const ANGLES: [&str; 2] = ["theta1", "theta2"];

type Angles = [f64; 2];

#[derive(Deserialize)]
struct Peer {
    reference: Vec<Angles>,
    routes: Vec<Route>,
}

#[derive(Deserialize)]
struct Route {
    tolerance: f64,
    batch: bool,
    seconds: f64,
    ends: Vec<Angles>,
}

pub(crate) fn run(options: &Options) -> Result<Report> {
    let Some(mut script) = options.peer_script("heyoka_runs.py")? else { return Ok(Report::needs_peers()) };
    let mut random = fastrand::Rng::with_seed(1);
    let mut near = |degrees: f64| (degrees + 20.0 * (random.f64() - 0.5)).to_radians();
    let starts = Vec::from_iter((0..STARTS).map(|_| [near(120.0), near(-20.0)]));
    let file = options.build_dir.join("starts.json");
    std::fs::write(&file, serde_json::to_string(&starts)?)?;
    script.arg(file);

    // A sweep would measure the model's output all along the way, and heyoka gives only the end.
    let text = std::fs::read_to_string(root().join("models/double_pendulum.yaml"))?;
    let model = Model::parse("double_pendulum", &text.replace("outputs:\n  height: tip.y\n", ""))?;
    let ours = |route: &Route, tolerance| {
        if route.batch { in_a_sweep(&model, &starts, tolerance) } else { singly(&model, &starts, tolerance) }
    };

    // The two take turns, so that a busy spell of the machine falls on both.
    let Peer { reference, mut routes } = json_from(&mut script)?;
    let mut own = Vec::new();
    for route in &routes {
        let (wanted, mut tolerance) = (median_error(&route.ends, &reference), 1e3 * route.tolerance);
        while median_error(&ours(route, tolerance)?, &reference) > wanted && tolerance > TIGHTEST {
            tolerance = (tolerance / 10_f64.sqrt()).max(TIGHTEST);
        }
        own.push((tolerance, f64::INFINITY));
    }
    for _ in 0..ROUNDS {
        let again = json_from::<Peer>(&mut script)?.routes;
        for ((route, again), (tolerance, seconds)) in routes.iter_mut().zip(again).zip(&mut own) {
            route.seconds = route.seconds.min(again.seconds);
            *seconds = seconds.min(best_seconds(|| drop(ours(route, *tolerance))) / STARTS as f64);
        }
    }

    let (mut report, mut rows) = (Report::default(), Vec::new());
    for (route, (tolerance, own)) in routes.iter().zip(own) {
        let [wanted, error] = [&route.ends, &ours(route, tolerance)?].map(|ends| median_error(ends, &reference));
        let &Route { tolerance: theirs, batch, seconds, .. } = route;
        let route = if batch { "batch" } else { "single" };
        report.results.push(json!({
            "case": route, "heyoka": {"tolerance": theirs, "error": wanted, "seconds": seconds},
            "dalembert": {"tolerance": tolerance, "error": error, "seconds": own},
        }));
        let cells = |tolerance: f64, error: f64, seconds: f64| {
            [format!("{tolerance:.0e}"), format!("{error:.1e}"), figure(1e6 * seconds)]
        };
        let (peer, own_cells) = (cells(theirs, wanted, seconds), cells(tolerance, error, own));
        rows.push([&[route.into()], &peer[..], &own_cells, &[figure(seconds / own)]].concat());
    }
    let headings = ["runs", "heyoka: tolerance", "error", "µs", "ours: tolerance", "error", "µs", "ratio"];
    report.table("One run of 10 s on one core, with the median error of its final angles:", &headings, rows);
    Ok(report)
}

fn singly(model: &Model, starts: &[Angles], tolerance: f64) -> Result<Vec<Angles>> {
    let run = |start: &Angles| {
        let options = dalembert::Options::new().tolerance(tolerance).set(ANGLES[0], start[0]).set(ANGLES[1], start[1]);
        let mut simulation = model.start(&options)?;
        simulation.advance_to(simulation.duration())?;
        Ok([simulation.get(ANGLES[0])?, simulation.get(ANGLES[1])?])
    };
    starts.iter().map(run).collect()
}

fn in_a_sweep(model: &Model, starts: &[Angles], tolerance: f64) -> Result<Vec<Angles>> {
    let column = |index: usize| Vec::from_iter(starts.iter().map(|start| start[index]));
    let cases = Cases::new().column(ANGLES[0], &column(0)).column(ANGLES[1], &column(1));
    let mut ends = Vec::new();
    model.sweep(&dalembert::Options::new().tolerance(tolerance), &Sweep::new().cases(cases).threads(1), |run| {
        ends.push(ANGLES.map(|name| run.get(name).unwrap_or(f64::INFINITY)));
        ControlFlow::Continue(())
    })?;
    Ok(ends)
}

fn median_error(ends: &[Angles], reference: &[Angles]) -> f64 {
    let error = |(end, known): (&Angles, &Angles)| (end[0] - known[0]).abs().max((end[1] - known[1]).abs());
    let mut errors = Vec::from_iter(ends.iter().zip(reference).map(error));
    errors.sort_by(f64::total_cmp);
    errors[errors.len() / 2]
}
