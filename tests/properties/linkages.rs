//! Closed loops over many turns, and through poses at which they lose rank.

use std::f64::consts::TAU;

use dalembert::{Method, Options};

use crate::{gallery, model, run, values};

#[test]
fn a_four_bar_does_not_drift_in_a_thousand_turns() {
    let four_bar = model(
        "coordinates: {crank: {initial: 0, rate: 20}, coupler: {guess: 0.9}, rocker: {guess: 1.7}}
gravity: [0, -9.81]
frames:
  a: {rotate: crank}
  b: {parent: a, translate: [0.1, 0], rotate: coupler}
  c: {translate: [0.35, 0], rotate: rocker}
  b_end: {parent: b, translate: [0.35, 0]}
  c_end: {parent: c, translate: [0.3, 0]}
bodies:
  a: {mass: 1, inertia: 0.05, center: [0.05, 0]}
  b: {mass: 1, inertia: 0.01, center: [0.175, 0]}
  c: {mass: 1, inertia: 0.0075, center: [0.15, 0]}
constraints: {loop: {coincide: [b_end, c_end]}}",
    );
    let end = run(&four_bar, &Options::new(), 400.0);
    let [crank, coupler, rocker] = values(&end, ["crank", "coupler", "rocker"]);
    assert!(crank > 1000.0 * TAU, "{crank}");
    assert!(end.audit().constraint_error <= 1e-9, "{:?}", end.audit());
    let x = 0.1 * crank.cos() + 0.35 * (crank + coupler).cos() - 0.35 - 0.3 * rocker.cos();
    let y = 0.1 * crank.sin() + 0.35 * (crank + coupler).sin() - 0.3 * rocker.sin();
    assert!(x.hypot(y) <= 1e-11, "{x} {y}");
}

#[test]
fn the_double_four_bar_keeps_its_branch_at_every_tolerance() {
    let linkage = gallery("double_four_bar");
    for method in [Method::Auto, Method::Explicit, Method::Implicit] {
        for exponent in 6..=11 {
            let tolerance = 10_f64.powi(-exponent);
            let end = run(&linkage, &Options::new().tolerance(tolerance).method(method), 10.0);
            let [a, b, c] = values(&end, ["a", "b", "c"]);
            assert!((a - b).abs().max((a - c).abs()) < 1e-9, "{method:?} at {tolerance}: {a} {b} {c}");
            // On its branch it obeys 3a″ = 3.5·g·sin a, whose solution puts the first joint here.
            let miss = (-a.sin() - 0.328_458_111_539).abs();
            assert!(miss < (100.0 * tolerance).max(1e-6), "{method:?} at {tolerance}: {miss}");
        }
    }
}

/// With a rod as long as its crank, the slider passes through the pivot. In these coordinates the branch is curved.
#[test]
fn a_folding_slider_crank_keeps_its_branch() {
    let linkage = model(
        "coordinates: {x: cos(0.7), y: sin(0.7), s: {initial: 2*cos(0.7), rate: -9}}
kinetic_energy: (der(x)^2 + der(y)^2 + 2*der(s)^2) / 2
potential_energy: 9.81*y
constraints: {crank: x^2 + y^2 = 1, rod: (x - s)^2 + y^2 = 1}",
    );
    for exponent in 6..=11 {
        let end = run(&linkage, &Options::new().tolerance(10_f64.powi(-exponent)), 5.0);
        let [x, s] = values(&end, ["x", "s"]);
        assert!((s - 2.0 * x).abs() < 1e-9 && end.audit().energy_error < 1e-6, "1e-{exponent}: {:?}", end.audit());
    }
}
