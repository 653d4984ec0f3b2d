//! Orders of convergence, and errors against the tolerance.

use crate::{BOTH, distance, equations, errors, run_to, started};
use dalembert_ode::{Method, Problem, Tolerance};

fn kepler() -> impl Problem {
    equations(|_, [x, y, u, v]| {
        let cube = x.hypot(y).powi(3);
        [u, v, -x / cube, -y / cube]
    })
}

/// The orbit of eccentricity one half, from Kepler's equation.
fn orbit(t: f64) -> [f64; 4] {
    let (sin, cos) = (0..80).fold(t, |anomaly, _| t + 0.5 * anomaly.sin()).sin_cos();
    let (minor, radius) = (0.75_f64.sqrt(), 1.0 - 0.5 * cos);
    [cos - 0.5, minor * sin, -sin / radius, minor * cos / radius]
}

/// The errors at the end and in the middle of one step of y′ = iy + e^{it}, whose solution is (1 + t)e^{it}.
fn local_errors(method: Method, step: f64) -> (f64, f64) {
    let mut problem = equations(|t, [x, y]| [t.cos() - y, t.sin() + x]);
    let exact = |t: f64| [(1.0 + t) * t.cos(), (1.0 + t) * t.sin()];
    let loose = Tolerance { relative: 1.0, absolute: &[1.0; 2], origin: &[] };
    let mut stepper = started(method, &exact(0.0));
    stepper.step(&mut problem, step, step, &loose).unwrap();
    stepper.retry(1e9);
    stepper.step(&mut problem, step, step, &loose).unwrap();
    assert_eq!(stepper.interval(), (0.0, step));
    let mut y = [0.0; 2];
    assert!(stepper.prepare_dense(&mut problem));
    stepper.interpolate(0.4 * step, &mut y);
    (distance(stepper.end_state(), &exact(step)), distance(&y, &exact(0.4 * step)))
}

#[test]
fn local_errors_have_the_orders_of_the_methods() {
    for (method, step, order) in [(Method::Explicit, 0.4, 9.0), (Method::Implicit, 3.0, 14.0)] {
        let measured = (local_errors(method, step).0 / local_errors(method, step / 2.0).0).log2();
        assert!((measured - order).abs() < 0.6, "{method:?}: {measured}");
        let dense = (local_errors(method, 0.4).1 / local_errors(method, 0.2).1).log2();
        assert!((dense - 8.0).abs() < 0.6, "{method:?}, dense: {dense}");
    }
}

#[test]
fn an_orbit_follows_the_tolerance_between_steps_too() {
    for method in BOTH {
        for tolerance in [1e-4, 1e-6, 1e-8, 1e-10, 1e-12, 1e-14, 2e-15] {
            let (at_ends, within, counts) = errors(method, &mut kepler(), orbit, (6.0, f64::INFINITY), tolerance);
            // Each step may add an error of the size of the tolerance.
            let steps = (counts.explicit_steps + counts.implicit_steps) as f64;
            assert!(at_ends.max(within) < steps * tolerance, "{method:?} at {tolerance}: {at_ends}, {within}");
        }
    }
}

#[test]
fn a_stiff_component_follows_slow_forcing_between_steps() {
    for (method, fastest) in [(Method::Explicit, 1e3), (Method::Implicit, 1e10), (Method::Auto, 1e10)] {
        for rate in [1e1, 1e2, 1e3, 1e6, 1e10].into_iter().filter(|&rate| rate <= fastest) {
            for tolerance in [1e-4, 1e-8, 1e-12] {
                let mut problem = equations(|t, [y]| [-rate * (y - t.cos()) - t.sin()]);
                let (at_ends, within, _) = errors(method, &mut problem, |t| [t.cos()], (20.0, 20.0), tolerance);
                assert!(at_ends.max(within) < 10.0 * tolerance, "{method:?} {rate} {tolerance}: {at_ends}, {within}");
            }
        }
    }
}

#[test]
fn a_fast_transient_is_resolved_in_the_dense_output() {
    let mut problem = equations(|t, [y]| [-1e6 * (y - t.cos()) - t.sin()]);
    let exact = |t: f64| [t.cos() + (-1e6 * t).exp()];
    let (_, within, counts) = errors(Method::Implicit, &mut problem, exact, (1.0, 1.0), 1e-9);
    assert!(within < 5e-9 && counts.implicit_steps < 60, "{within} {counts:?}");
}

#[test]
fn every_size_gives_each_component_its_own_answer() {
    struct Decays;
    impl Problem for Decays {
        fn derivative(&mut self, _: f64, y: &[f64], dy: &mut [f64]) {
            dy.iter_mut().enumerate().for_each(|(i, dy)| *dy = -0.1 * i as f64 * y[i]);
        }
        fn linearize(&mut self, _: f64, _: &[f64]) {}
        fn jacobian_product(&mut self, direction: &[f64], product: &mut [f64]) {
            self.derivative(0.0, direction, product);
        }
    }
    for (method, size) in BOTH.into_iter().flat_map(|method| (0..14).map(move |size| (method, size))) {
        let exact = |t: f64| (0..size).map(|i| (-0.1 * i as f64 * t).exp()).collect::<Vec<_>>();
        let (mut stepper, mut y) = (started(method, &exact(0.0)), vec![0.0; size]);
        run_to(&mut stepper, &mut Decays, 2.0, 1e-10);
        let middle = (stepper.interval().0 + 2.0) / 2.0;
        assert!(stepper.prepare_dense(&mut Decays));
        stepper.interpolate(middle, &mut y);
        assert!(distance(stepper.end_state(), &exact(2.0)) < 1e-9 && distance(&y, &exact(middle)) < 1e-9);
    }
}

#[test]
fn steps_that_are_kept_short_cost_six_evaluations_and_keep_the_tolerance() {
    for (tolerance, step, cost) in [(1e-4, 0.05, 6), (1e-6, 0.02, 6), (1e-9, 0.005, 6), (1e-13, 0.02, 15)] {
        let (mut stepper, mut problem, mut y) = (started(Method::Auto, &orbit(0.0)), kepler(), [0.0; 4]);
        let allowed = Tolerance { relative: tolerance, absolute: &[tolerance; 4], origin: &[] };
        for count in 0..30 {
            let (before, t) = (stepper.counts().evaluations, stepper.interval().1);
            stepper.correct(&orbit(t));
            stepper.cut_next(step);
            stepper.step(&mut problem, f64::INFINITY, f64::INFINITY, &allowed).unwrap();
            assert!(stepper.prepare_dense(&mut problem));
            // One more is for the corrected start.
            let spent = stepper.counts().evaluations - before - 1;
            assert!(!(5..10).contains(&count) || spent == cost, "{tolerance}: {spent}");
            for t in (1..=10).map(|k| t + (stepper.interval().1 - t) * f64::from(k) / 10.0) {
                stepper.interpolate(t, &mut y);
                assert!(distance(&y, &orbit(t)) < 3.0 * tolerance, "{tolerance} at {t}");
            }
        }
    }
}

#[test]
fn steps_return_to_order_eight_when_nothing_keeps_them_short() {
    let (mut stepper, mut problem) = (started(Method::Explicit, &orbit(0.0)), kepler());
    let usual = run_to(&mut stepper.clone(), &mut problem, 20.0, 1e-9).evaluations;
    (1..=5).for_each(|tick| _ = run_to(&mut stepper, &mut problem, 1e-5 * f64::from(tick), 1e-9));
    assert!(run_to(&mut stepper, &mut problem, 20.0, 1e-9).evaluations < usual + 100);
}
