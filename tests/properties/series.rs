//! Taylor's method against closed forms, where a series is at its best and where it could be fooled.

use std::f64::consts::PI;

use dalembert::Options;

use crate::{model, run, values};

#[test]
fn a_pendulum_keeps_its_elliptic_period_at_every_tolerance_and_in_any_unit_of_time() {
    let pendulum =
        model("parameters: {k: 1}\ncoordinates: {x: 2.5}\nkinetic_energy: der(x)^2/2\npotential_energy: -k*cos(x)");
    let mean = (0..9).fold([1.0, 1.25_f64.cos()], |[a, b]: [f64; 2], _| [(a + b) / 2.0, (a * b).sqrt()])[0];
    for (tolerance, rate) in [(1e-4, 1.0), (1e-7, 1e15), (1e-10, 1e-15), (1e-14, 1.0)] {
        // After these periods it passes through the bottom, where its angle shows an error in the time most.
        let until = 10.25 * 2.0 * PI / mean / rate;
        let simulation =
            run(&pendulum, &Options::new().tolerance(tolerance).set("k", rate * rate).duration(until), until);
        let ([x], audit) = (values(&simulation, ["x"]), simulation.audit());
        assert!(x.abs() < 30.0 * tolerance, "{tolerance}: {x}");
        assert!(audit.steps < 400 && audit.evaluations < 4 * audit.steps, "{tolerance}: {audit:?}");
    }
}

/// The series of √(v²) goes straight on where v turns. The amplitudes a and b of two successive swings under a drag
/// c·v·|v| obey (1 + 2ca)·exp(−2ca) = (1 − 2cb)·exp(2cb).
#[test]
fn a_square_root_turns_back_at_zero() {
    let dragged = model(
        "coordinates: {x: 1, y: 0}
kinetic_energy: (der(x)^2 + der(y)^2) / 2
potential_energy: (x^2 + y^2) / 2
loads: {drag: {coordinate: x, force: -0.001 * der(x) * sqrt(der(x)^2 + der(y)^2)}}",
    );
    let simulation = run(&dragged, &Options::new().tolerance(1e-7).duration(200.0 * PI), 200.0 * PI);
    let level = |u: f64| u.ln_1p() - u;
    let swing = |a: f64, _| (0..40).fold(a, |b, _| b * (level(0.002 * a) / level(-0.002 * b)).sqrt());
    let [x, v] = values(&simulation, ["x", "der(x)"]);
    assert!((x.hypot(v) - (0..200).fold(1.0, swing)).abs() < 1e-4, "{x} {v}");
}

/// Every term that is kept is zero at the start, and so says nothing of the step.
#[test]
fn a_series_that_begins_beyond_its_order_is_not_believed() {
    let late = model(
        "coordinates: {x: {initial: 0, rate: 1}}
kinetic_energy: der(x)^2/2
loads: {late: {coordinate: x, force: (t^3 * t^4)^2 * (t^3 * t^4)^2 / (1 + (t^3 * t^4)^2 * (t^3 * t^4)^2)}}
simulation: {duration: 6400}",
    );
    // The integral of 1/(1 + tⁿ) from 0 on is (π/n)/sin(π/n).
    let [v] = values(&run(&late, &Options::new(), 50.0), ["der(x)"]);
    assert!((v - (51.0 - (PI / 28.0) / (PI / 28.0).sin())).abs() < 1e-6, "{v}");
}
