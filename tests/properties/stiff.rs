//! Large stiff models, whose Jacobians are sparse.

use dalembert::{Method, Options};

use crate::stiff_models::FAMILIES;
use crate::{model, run};

/// One part is small enough for a dense Jacobian. An entry missing from the pattern of many would slow Newton's method.
#[test]
fn many_stiff_parts_take_no_more_evaluations_than_one() {
    for (name, family) in FAMILIES.into_iter().filter(|(name, _)| *name != "chain") {
        for method in [Method::Implicit, Method::Auto] {
            let options = Options::new().method(method);
            let [one, many] = [1, 30].map(|parts| run(&model(&family(parts)), &options, 1.0));
            let column = if name == "states" { "z0" } else { "x0" };
            assert!((one.get(column).unwrap() - many.get(column).unwrap()).abs() < 1e-8, "{name}");
            let (one, many) = (one.audit(), many.audit());
            assert!(many.evaluations < 2 * one.evaluations && many.energy_error < 1e-6, "{name}: {one:?} {many:?}");
        }
    }
}

/// Once its start has died away, a chain driven at one end moves as the solution of a tridiagonal system.
#[test]
fn a_long_stiff_chain_follows_its_steady_response() {
    const MASSES: usize = 200;
    let (link, mut inertia, mut ratios) = ([1e6, 1e5], [-1.0, 0.0], Vec::new());
    let times = |a: [f64; 2], b: [f64; 2]| [a[0] * b[0] - a[1] * b[1], a[0] * b[1] + a[1] * b[0]];
    let over = |a, b: [f64; 2]| times(a, [b[0], -b[1]]).map(|part| part / (b[0] * b[0] + b[1] * b[1]));
    for _ in 0..MASSES {
        let ratio = over(link, [link[0] + inertia[0], link[1] + inertia[1]]);
        let carried = times(inertia, ratio);
        inertia = [carried[0] - 1.0, carried[1]];
        ratios.push(ratio);
    }
    let (sin, cos) = 12_f64.sin_cos();
    let expected = 1.0 - ratios.into_iter().fold([cos, sin], times)[0];

    let end = run(&model(&FAMILIES[0].1(MASSES)), &Options::new(), 12.0);
    assert!((end.get(&format!("x{}", MASSES - 1)).unwrap() - expected).abs() < 1e-7);
    assert!(end.audit().steps < 500, "{:?}", end.audit());
}
