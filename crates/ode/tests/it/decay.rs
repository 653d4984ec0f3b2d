//! Stiffness that dies away or grows with time, as the direction of a slip has when it sets off or stops.

use crate::{distance, equations, run_to, started};
use dalembert_ode::{Counts, Method, Problem, Stepper, Tolerance};

/// The slip is this far from zero at one end of the run, and 1 at the other.
const NEAREST: f64 = 1e-8;

/// Follows y′ = −k·(y − g)/|t| + g′ with g = cos 3t, away from t = 0 or towards it, restarting every few steps.
fn follow(method: Method, k: f64, is_onset: bool, steps_between_restarts: u64) -> Counts {
    let (start, end) = if is_onset { (NEAREST, 1.0) } else { (-1.0, -NEAREST) };
    let exact = |t: f64| (3.0 * t).cos() + 0.1 * (start / t).powf(if is_onset { k } else { -k });
    let mut problem = equations(|t, [y]| [-k * (y - (3.0 * t).cos()) / t.abs() - 3.0 * (3.0 * t).sin()]);
    let (mut stepper, mut steps) = (Stepper::new(1, method), 0);
    stepper.restart(start, &[exact(start)]);
    while stepper.interval().1 < end {
        stepper
            .step(&mut problem, end, f64::INFINITY, &Tolerance { relative: 1e-9, absolute: &[1e-9], origin: &[] })
            .unwrap();
        let (t, y) = (stepper.interval().1, stepper.end_state()[0]);
        assert!((y - exact(t)).abs() < 1e-8, "{method:?} {k} at {t}: {}", y - exact(t));
        steps += 1;
        if steps % steps_between_restarts == 0 {
            stepper.restart(t, &[y]);
        }
    }
    stepper.counts()
}

#[test]
fn the_cost_hardly_grows_with_the_stiffness_however_often_the_run_restarts() {
    for (is_onset, k) in [1.0, 10.0, 100.0, 1e3, 1e4].into_iter().flat_map(|k| [(true, k), (false, k)]) {
        for (steps_between_restarts, budget) in [(u64::MAX, 4500), (3, 6000), (1, 8000)] {
            let [implicit, auto] =
                [Method::Implicit, Method::Auto].map(|method| follow(method, k, is_onset, steps_between_restarts));
            let context = format!("{is_onset} {k} {steps_between_restarts}: {implicit:?} {auto:?}");
            // The explicit method needs about 55·k evaluations.
            assert!(implicit.evaluations.max(auto.evaluations) < budget, "{context}");
            assert!(k < 1e3 || auto.explicit_steps <= 48, "{context}");
        }
    }
}

/// A stepper whose steps have grown long, after spells of stiffness too short to pay for the implicit method.
fn seasoned<const N: usize>(method: Method) -> Stepper {
    let mut stepper = started(method, &[1.0; N]);
    let mut end = 0.0;
    for (rate, duration) in [(300.0, 0.3), (0.1, 10.0)].repeat(20).into_iter().chain([(0.1, 300.0)]) {
        let mut problem = equations(|t, y: [f64; N]| y.map(|y| -rate * (y - t.cos()) - t.sin()));
        end += duration;
        run_to(&mut stepper, &mut problem, end, 1e-9);
        let y = stepper.end_state().to_vec();
        stepper.restart(end, &y);
    }
    assert_eq!(stepper.is_implicit(), method == Method::Implicit);
    stepper
}

/// Restarts a seasoned stepper on the exact solution a little after 0, and holds it to that until 1.
fn check_onset<const N: usize>(problem: &mut impl Problem, exact: impl Fn(f64) -> [f64; N], start: f64) {
    for method in [Method::Implicit, Method::Auto] {
        let mut stepper = seasoned::<N>(method);
        let before = stepper.counts();
        stepper.restart(start, &exact(start));
        while stepper.interval().1 < 1.0 {
            stepper
                .step(problem, 1.0, f64::INFINITY, &Tolerance { relative: 1e-9, absolute: &[1e-12; N], origin: &[] })
                .unwrap();
            let error = distance(stepper.end_state(), &exact(stepper.interval().1));
            assert!(error < 1e-8, "{method:?} from {start}: {error} at {:?}", stepper.interval());
        }
        let after = stepper.counts();
        let work = (after.evaluations - before.evaluations, after.explicit_steps - before.explicit_steps);
        assert!(work.0 < 6000 && work.1 <= 48, "{method:?} from {start}: {work:?}");
    }
}

/// The Jacobian at the start is so stiff that, left unchecked, it would let any step pass.
#[test]
fn a_long_step_does_not_leap_over_stiffness_that_dies() {
    for (k, start) in [1e3, 1e4].into_iter().flat_map(|k| [1e-5, 1e-9, 1e-14].map(|start| (k, start))) {
        let mut problem = equations(|t, [y]| [-k * (y - (1.0 + t).sin()) / t + (1.0 + t).cos()]);
        check_onset(&mut problem, |t| [(1.0 + t).sin()], start);
    }
}

/// A force that turns drags a slip of t·(cos 3t, sin 3t) against a friction of k.
#[test]
fn a_slip_sets_off_in_few_steps() {
    for k in [1e3, 1e4] {
        let mut problem = equations(|t, [u, w]| {
            let ((sin, cos), speed) = ((3.0 * t).sin_cos(), u.hypot(w));
            [cos - 3.0 * t * sin + k * (cos - u / speed), sin + 3.0 * t * cos + k * (sin - w / speed)]
        });
        check_onset(&mut problem, |t| [t * (3.0 * t).cos(), t * (3.0 * t).sin()], 1e-7);
    }
}
