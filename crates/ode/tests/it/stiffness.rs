//! Standard stiff problems, and the choice of method.

use crate::{distance, equations, errors, run_to, started};
use dalembert_ode::{Counts, Method, Problem, Tolerance};

fn steps(counts: Counts) -> u64 {
    counts.explicit_steps + counts.implicit_steps
}

/// The reference values of these three are those of the Test Set for IVP Solvers (Mazzia and Magherini).
#[test]
fn van_der_pol() {
    for method in [Method::Implicit, Method::Auto] {
        for tolerance in [1e-4, 1e-7, 1e-10, 1e-13] {
            let mut problem = equations(|_, [x, v]| [v, ((1.0 - x * x) * v - x) / 1e-6]);
            let mut stepper = started(method, &[2.0, 0.0]);
            let counts = run_to(&mut stepper, &mut problem, 2.0, tolerance);
            let error = distance(stepper.end_state(), &[1.706167732170483, -0.8928097010247975]);
            assert!(error < 10.0 * tolerance && steps(counts) < 3000, "{method:?} {tolerance}: {error} {counts:?}");
        }
    }
}

#[test]
fn robertson() {
    let reference = [0.2083340149701255e-7, 0.8333360770334713e-13, 0.999999979166505];
    for method in [Method::Implicit, Method::Auto] {
        let mut problem = equations(|_, [a, b, c]| {
            let (slow, medium, fast) = (0.04 * a, 1e4 * b * c, 3e7 * b * b);
            [medium - slow, slow - medium - fast, fast]
        });
        let mut stepper = started(method, &[1.0, 0.0, 0.0]);
        let tolerance = Tolerance { relative: 1e-8, absolute: &[1e-16, 1e-20, 1e-16], origin: &[] };
        while stepper.interval().1 < 1e11 {
            stepper.step(&mut problem, 1e11, f64::INFINITY, &tolerance).unwrap();
        }
        assert!(stepper.end_state().iter().zip(reference).all(|(y, exact)| (y / exact - 1.0).abs() < 1e-7));
        assert!(steps(stepper.counts()) < 400, "{:?}", stepper.counts());
    }
}

#[test]
fn oregonator() {
    let reference = [1.000814870318523, 1228.178521549917, 132.0554942846706];
    for method in [Method::Implicit, Method::Auto] {
        let mut problem = equations(|_, [a, b, c]| {
            [77.27 * (b + a * (1.0 - 8.375e-6 * a - b)), (c - (1.0 + a) * b) / 77.27, 0.161 * (a - c)]
        });
        let mut stepper = started(method, &[1.0, 2.0, 3.0]);
        let counts = run_to(&mut stepper, &mut problem, 360.0, 1e-9);
        assert!(stepper.end_state().iter().zip(reference).all(|(y, exact)| (y / exact - 1.0).abs() < 1e-8));
        assert!(steps(counts) < 1500, "{counts:?}");
    }
}

#[test]
fn a_lightly_damped_stiff_mount_is_found_stiff() {
    for tolerance in [1e-5, 1e-8, 1e-11] {
        let mut problem = equations(|t, [x, v]| [v, -1e8 * (x - t.sin()) - 400.0 * (v - t.cos()) - t.sin()]);
        let exact = |t: f64| [t.sin(), t.cos()];
        let (_, within, counts) = errors(Method::Auto, &mut problem, exact, (10.0, 10.0), tolerance);
        assert!(within < 20.0 * tolerance && steps(counts) < 1000, "{tolerance}: {within} {counts:?}");
    }
}

#[test]
fn a_problem_that_is_not_stiff_never_needs_its_jacobian() {
    for tolerance in [1e-3, 1e-6, 1e-9, 1e-13] {
        let mut pendulum = equations(|_, [angle, rate]| [rate, -400.0 * angle.sin()]);
        let [auto, explicit] = [Method::Auto, Method::Explicit]
            .map(|method| run_to(&mut started(method, &[2.0, 0.0]), &mut pendulum, 30.0, tolerance));
        assert_eq!((auto.jacobians, auto.explicit_steps), (0, explicit.explicit_steps), "{tolerance}");
        assert!(auto.evaluations < explicit.evaluations * 102 / 100);
    }
}

#[test]
fn the_method_follows_stiffness_both_ways_through_frequent_restarts() {
    let mut stepper = started(Method::Auto, &[1.0]);
    for (phase, rate) in [1.0, 1e6, 1.0, 1e6].into_iter().enumerate() {
        let mut problem = equations(|t, [y]| [-rate * (y - t.cos()) - t.sin()]);
        let before = steps(stepper.counts());
        for tick in 1..=500 {
            let t = f64::from(phase as u32 * 500 + tick) * 1e-3;
            run_to(&mut stepper, &mut problem, t, 1e-9);
            let y = [stepper.end_state()[0]];
            assert!((y[0] - t.cos()).abs() < 1e-8);
            stepper.restart(t, &y);
        }
        assert_eq!(stepper.is_implicit(), rate > 1.0, "phase {phase}");
        assert!(steps(stepper.counts()) - before < 650, "phase {phase}: {:?}", stepper.counts());
    }
}

/// Heat in a rod, with the ends held at zero.
struct Rod;

impl Problem for Rod {
    fn derivative(&mut self, _: f64, y: &[f64], dy: &mut [f64]) {
        let at = |i: usize| y.get(i).copied().unwrap_or(0.0);
        dy.iter_mut().enumerate().for_each(|(i, dy)| *dy = at(i.wrapping_sub(1)) - 2.0 * at(i) + at(i + 1));
    }

    fn linearize(&mut self, _: f64, _: &[f64]) {}

    fn jacobian_product(&mut self, direction: &[f64], product: &mut [f64]) {
        self.derivative(0.0, direction, product);
    }
}

#[test]
fn a_large_system_turns_implicit_only_for_a_long_run() {
    let wave = std::f64::consts::PI / 201.0;
    let exact = |t: f64| -> Vec<f64> {
        (1..=200).map(|i| (wave * f64::from(i)).sin() * (-4.0 * (wave / 2.0).sin().powi(2) * t).exp()).collect()
    };
    for (end, implicit) in [(300.0, false), (20_000.0, true)] {
        let mut stepper = started(Method::Auto, &exact(0.0));
        let counts = run_to(&mut stepper, &mut Rod, end, 1e-8);
        assert_eq!(counts.implicit_steps > 0, implicit, "{counts:?}");
        assert!(distance(stepper.end_state(), &exact(end)) < 1e-7 && steps(counts) < 2000, "{counts:?}");
    }
}
