//! The steppers against closed forms and published solutions.

mod accuracy;
mod contract;
mod decay;
mod scales;
mod sparsity;
mod stiffness;

use dalembert_ode::{Counts, Method, Problem, Stepper, Tolerance};

const BOTH: [Method; 2] = [Method::Explicit, Method::Implicit];

/// A problem given by its derivative alone; the Jacobian is by central differences. It allocates nothing.
struct Equations<const N: usize, F> {
    derivative: F,
    columns: [[f64; N]; N],
}

impl<const N: usize, F: FnMut(f64, [f64; N]) -> [f64; N]> Problem for Equations<N, F> {
    fn derivative(&mut self, t: f64, y: &[f64], dy: &mut [f64]) {
        dy.copy_from_slice(&(self.derivative)(t, y.try_into().unwrap()));
    }

    fn linearize(&mut self, t: f64, y: &[f64]) {
        for (j, column) in self.columns.iter_mut().enumerate() {
            let step = 1e-6 * (y[j].abs() + 1e-3);
            let [above, below] = [step, -step]
                .map(|d| (self.derivative)(t, std::array::from_fn(|i| if i == j { y[i] + d } else { y[i] })));
            *column = std::array::from_fn(|i| (above[i] - below[i]) / (2.0 * step));
        }
    }

    fn jacobian_product(&mut self, direction: &[f64], product: &mut [f64]) {
        product.fill(0.0);
        for (column, factor) in self.columns.iter().zip(direction).filter(|(_, factor)| **factor != 0.0) {
            product.iter_mut().zip(column).for_each(|(product, entry)| *product += factor * entry);
        }
    }
}

fn equations<const N: usize, F: FnMut(f64, [f64; N]) -> [f64; N]>(derivative: F) -> Equations<N, F> {
    Equations { derivative, columns: [[0.0; N]; N] }
}

fn started(method: Method, y: &[f64]) -> Stepper {
    let mut stepper = Stepper::new(y.len(), method);
    stepper.restart(0.0, y);
    stepper
}

/// Steps to `end` with the same relative and absolute tolerance.
fn run_to(stepper: &mut Stepper, problem: &mut impl Problem, end: f64, tolerance: f64) -> Counts {
    let absolute = vec![tolerance; stepper.end_state().len()];
    while stepper.interval().1 < end {
        stepper
            .step(problem, end, f64::INFINITY, &Tolerance { relative: tolerance, absolute: &absolute, origin: &[] })
            .unwrap();
    }
    stepper.counts()
}

fn distance(a: &[f64], b: &[f64]) -> f64 {
    assert!(a.iter().chain(b).all(|value| value.is_finite()));
    a.iter().zip(b).map(|(a, b)| (a - b).abs()).fold(0.0, f64::max)
}

/// The largest errors at the ends of steps and within them, and the work done.
fn errors<const N: usize>(
    method: Method,
    problem: &mut impl Problem,
    exact: impl Fn(f64) -> [f64; N],
    (end, max_step): (f64, f64),
    tolerance: f64,
) -> (f64, f64, Counts) {
    let mut stepper = started(method, &exact(0.0));
    let (mut at_ends, mut within, mut y) = (0.0_f64, 0.0_f64, [0.0; N]);
    while stepper.interval().1 < end {
        stepper
            .step(problem, end, max_step, &Tolerance { relative: tolerance, absolute: &[tolerance; N], origin: &[] })
            .unwrap();
        let (t0, t1) = stepper.interval();
        at_ends = at_ends.max(distance(stepper.end_state(), &exact(t1)));
        assert!(stepper.prepare_dense(problem));
        for t in (1..20).map(|k| t0 + (t1 - t0) * f64::from(k) / 20.0) {
            stepper.interpolate(t, &mut y);
            within = within.max(distance(&y, &exact(t)));
        }
    }
    (at_ends, within, stepper.counts())
}
