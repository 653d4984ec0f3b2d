//! What an event loop relies on.

use crate::{BOTH, distance, equations, run_to, started};
use dalembert_ode::{Method, Problem, StepError, Tolerance};

const TOLERANCE: Tolerance = Tolerance { relative: 1e-10, absolute: &[1e-10; 2], origin: &[] };
const NONE: f64 = f64::INFINITY;

fn oscillator() -> impl Problem {
    equations(|_, [x, v]| [v, -x])
}

#[test]
fn any_sequence_of_calls_keeps_its_promises_and_the_solution() {
    let mut random = fastrand::Rng::with_seed(8);
    for method in BOTH {
        let (mut stepper, mut problem, mut y) = (started(method, &[1.0, 0.0]), oscillator(), [0.0; 2]);
        let mut cap = NONE;
        for _ in 0..3000 {
            let (t, start) = (stepper.interval().1, stepper.end_state().to_vec());
            let limit = [t, t.next_up(), t + 1e-12, t + random.f64(), NONE][random.usize(..5)];
            let max_step = [random.f64() + 1e-3, NONE][random.usize(..2)];
            stepper.step(&mut problem, limit, max_step, &TOLERANCE).unwrap();
            let (t0, t1) = stepper.interval();
            assert!(t0 == t && t1 <= limit && t1 - t0 <= max_step.min(cap) && (t1 > t0 || limit == t));
            assert!(stepper.prepare_dense(&mut problem));
            stepper.interpolate(t0, &mut y);
            assert_eq!(y[..], start);
            stepper.interpolate(t1, &mut y);
            assert_eq!(y, stepper.end_state());
            assert!(distance(&y, &[t1.cos(), -t1.sin()]) < 1e-8);
            cap = if t1 > t0 { NONE } else { cap };
            match random.u8(..8) {
                0 if t1 - t0 > 1e-6 => {
                    stepper.retry(0.5);
                    assert_eq!((stepper.interval().1, stepper.end_state()), (t0, &start[..]));
                    cap = 0.53 * (t1 - t0);
                }
                1 => stepper.restart(t1, &y),
                2 => stepper.correct(&y.map(|value| value / y[0].hypot(y[1]))),
                3 => {
                    cap = 1e-3;
                    stepper.limit_next(cap);
                }
                _ => {}
            }
        }
    }
}

#[test]
fn a_step_of_one_ulp_and_a_restart_keep_the_step_size() {
    for method in BOTH {
        let (mut stepper, mut problem) = (started(method, &[1.0, 0.0]), oscillator());
        (0..20).for_each(|_| stepper.step(&mut problem, NONE, NONE, &TOLERANCE).unwrap());
        let (t0, t1) = stepper.interval();
        stepper.step(&mut problem, t1.next_up(), NONE, &TOLERANCE).unwrap();
        assert_eq!(stepper.interval(), (t1, t1.next_up()));
        let y = stepper.end_state().to_vec();
        stepper.restart(t1.next_up(), &y);
        stepper.step(&mut problem, NONE, NONE, &TOLERANCE).unwrap();
        assert!(stepper.interval().1 - t1 > 0.7 * (t1 - t0));
    }
}

#[test]
fn an_infinite_tolerance_takes_a_component_out_of_control() {
    for method in BOTH {
        let mut problem = equations(|t, [x, _]| [-x, (1e3 * t).cos()]);
        let mut stepper = started(method, &[1.0, 0.0]);
        while stepper.interval().1 < 1.0 {
            stepper
                .step(&mut problem, 1.0, NONE, &Tolerance { relative: 1e-9, absolute: &[1e-9, NONE], origin: &[] })
                .unwrap();
        }
        assert!(stepper.counts().evaluations < 200 && (stepper.end_state()[0] - (-1.0_f64).exp()).abs() < 1e-9);
    }
}

#[test]
fn equations_without_a_value_end_in_an_error_at_the_right_time() {
    fn failure(method: Method, problem: &mut impl Problem) -> (StepError, f64) {
        let mut stepper = started(method, &[1.0, 0.0]);
        let error = (0..20_000).find_map(|_| stepper.step(problem, 5.0, NONE, &TOLERANCE).err()).expect("an error");
        assert!(stepper.end_state().iter().all(|y| y.is_finite()));
        (error, stepper.interval().1)
    }
    for method in BOTH {
        assert_eq!(failure(method, &mut equations(|_, [_, v]| [1.0 / v, 0.0])), (StepError::NotFinite, 0.0));
        let (error, t) = failure(method, &mut equations(|_, [x, _]| [x * x, 0.0]));
        assert!(error == StepError::TooSmall && (t - 1.0).abs() < 1e-8, "{t}");
        for edge in [0.0, 1e-5, 2.0] {
            let (error, t) = failure(method, &mut equations(|_, [x, _]| [1.0, (1.0 + edge - x).sqrt()]));
            assert!(error == StepError::TooSmall && (t - edge).abs() < 1e-8, "{t}");
        }
    }
}

#[test]
fn a_step_that_strays_outside_the_domain_is_shortened() {
    for method in BOTH {
        let mut stepper = started(method, &[1.0]);
        run_to(&mut stepper, &mut equations(|_, [x]| [-x.sqrt().powi(2)]), 60.0, 1e-6);
        assert!((0.0..1e-6).contains(&stepper.end_state()[0]));
    }
}

#[test]
fn stepping_allocates_nothing() {
    for (method, rate) in [(Method::Explicit, 1.0), (Method::Implicit, 1e6), (Method::Auto, 1e6)] {
        let mut problem = equations(|t, [x, v]| [v, -x - rate * (v - t.cos())]);
        let (mut stepper, mut y) = (started(method, &[0.0, 1.0]), [0.0; 2]);
        if method != Method::Explicit {
            run_to(&mut stepper, &mut problem, 1.0, 1e-10);
            assert!(stepper.is_implicit());
        }
        let allocations = allocation_counter::measure(|| {
            for _ in 0..100 {
                stepper.step(&mut problem, NONE, NONE, &TOLERANCE).unwrap();
                stepper.retry(0.9);
                stepper.step(&mut problem, NONE, NONE, &TOLERANCE).unwrap();
                stepper.prepare_dense(&mut problem);
                let middle = (stepper.interval().0 + stepper.interval().1) / 2.0;
                stepper.interpolate(middle, &mut y);
                stepper.restart(middle, &y);
            }
        });
        assert_eq!(allocations.count_total, 0);
    }
}
