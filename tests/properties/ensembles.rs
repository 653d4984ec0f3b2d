//! A run in a sweep is the run that it would be alone, to the last bit, whichever others share its vector lanes.

use std::ops::ControlFlow;

use dalembert::{Model, Options, Sweep};

use crate::{gallery, model};

const RUNS: usize = 21;

/// The final values of these columns in each run.
fn swept(model: &Model, options: &Options, sweep: Sweep, columns: &[&str]) -> Vec<Vec<f64>> {
    let mut rows = Vec::new();
    let each = |run: dalembert::Run| {
        rows.push(columns.iter().map(|name| run.get(name).unwrap()).collect());
        ControlFlow::Continue(())
    };
    model.sweep(options, &sweep, each).unwrap();
    rows
}

fn check(model: &Model, duration: f64, (name, from, to): (&str, f64, f64), columns: &[&str]) {
    let (options, mut random) = (Options::new().duration(duration), fastrand::Rng::with_seed(1));
    let values = Vec::from_iter((0..RUNS).map(|_| from + (to - from) * random.f64()));
    let alone = Vec::from_iter(values.iter().map(|&value| {
        let results = model.simulate(&options.clone().set(name, value)).unwrap();
        Vec::from_iter(columns.iter().map(|name| *results.column(name).unwrap().last().unwrap()))
    }));
    assert_ne!(alone[0], alone[1]);
    let sweep = || Sweep::new().vary_over(name, &values);
    for threads in [1, 2, 5] {
        assert_eq!(swept(model, &options, sweep().threads(threads), columns), alone, "{threads} threads");
    }
    let shards = (1..=4).flat_map(|shard| swept(model, &options, sweep().shard(shard, 4).threads(1), columns));
    assert_eq!(shards.collect::<Vec<_>>(), alone);
}

/// Two pendulums, with these forces besides.
fn pendulums(rest: &str) -> Model {
    model(&format!(
        "parameters: {{c: 0.02}}
coordinates: {{a: 2, b: -0.3}}
gravity: [0, -9.81]
frames: {{upper: {{rotate: a}}, lower: {{parent: upper, translate: [0, -1], rotate: b}}}}
bodies: {{upper: {{mass: 1, center: [0, -1]}}, lower: {{mass: 1, center: [0, -0.8]}}}}
{rest}"
    ))
}

#[test]
fn in_bursts_of_taylor_steps() {
    let forced = "loads: {drive: {coordinate: b, force: 0.3*sin(2*t) - c*der(b)}}";
    check(&pendulums(forced), 8.0, ("a", 0.1, 3.0), &["a", "der(b)", "energy.work"]);
    check(&gallery("double_pendulum"), 5.0, ("m2", 0.2, 3.0), &["theta1", "height"]);
    check(&gallery("heavy_top"), 1.0, ("spin", 60.0, 150.0), &["energy.kinetic"]);
}

#[test]
fn by_the_explicit_pairs() {
    let soft = "loads: {drag: {coordinate: b, force: -c*tanh(der(b))}}";
    check(&pendulums(soft), 5.0, ("c", 0.0, 0.5), &["a", "der(b)", "energy.work"]);
    let kicked = format!("{soft}\nevents: {{kick: {{every: 0.004, set: {{der(a): 0.999*der(a)}}}}}}");
    check(&pendulums(&kicked), 1.0, ("a", 0.1, 3.0), &["a", "der(b)"]);
}

#[test]
fn through_impacts_friction_and_constraints() {
    check(&gallery("jack_in_box"), 4.0, ("shake", 10.0, 30.0), &["x_jack", "der(theta_jack)"]);
    check(&gallery("jack_at_rest"), 1.5, ("mu", 0.2, 0.6), &["x", "y"]);
    check(&gallery("rolling_disc"), 1.0, ("r", 0.25, 0.35), &["energy.kinetic"]);
}
