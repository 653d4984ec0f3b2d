//! No unit, size or starting time is special.

use crate::equations;
use dalembert_ode::{Counts, Method, Problem, Stepper, Tolerance};

const ALL: [Method; 3] = [Method::Explicit, Method::Implicit, Method::Auto];

/// Forced lags in a ring, some of them stiff, each also driven by the next; in any units.
#[derive(Clone)]
struct Ring {
    rates: Vec<f64>,
    time_unit: f64,
    units: Vec<f64>,
    point: Vec<f64>,
    pattern: dalembert_ode::Pattern,
}

impl Ring {
    fn each(&self, out: &mut [f64], value: impl Fn(usize, usize) -> f64) {
        for (i, out) in out.iter_mut().enumerate() {
            *out = self.rates[i] * value(i, (i + 1) % self.rates.len()) * self.units[i] / self.time_unit;
        }
    }
}

impl Problem for Ring {
    fn derivative(&mut self, t: f64, y: &[f64], dy: &mut [f64]) {
        let (t, y) = (t / self.time_unit, |i: usize| y[i] / self.units[i]);
        self.each(dy, |i, j| t.sin().powi(1 + i as i32 % 3) - y(i) + 0.2 * y(j) / (1.0 + y(j) * y(j)));
    }

    fn linearize(&mut self, _: f64, y: &[f64]) {
        self.point = y.iter().zip(&self.units).map(|(y, unit)| y / unit).collect();
    }

    fn jacobian_product(&mut self, direction: &[f64], product: &mut [f64]) {
        let (d, square) = (|i: usize| direction[i] / self.units[i], |j: usize| self.point[j] * self.point[j]);
        self.each(product, |i, j| 0.2 * d(j) * (1.0 - square(j)) / (1.0 + square(j)).powi(2) - d(i));
    }

    fn pattern(&mut self) -> Option<&dalembert_ode::Pattern> {
        Some(&self.pattern)
    }
}

/// The time and the state after each step, in plain units.
fn history(mut ring: Ring, method: Method, start: f64, y: &[f64], absolute: &[f64]) -> (Vec<Vec<f64>>, Counts) {
    let in_units = |values: &[f64]| Vec::from_iter(values.iter().zip(&ring.units).map(|(value, unit)| value * unit));
    let (absolute, end) = (in_units(absolute), (start + 2.0) * ring.time_unit);
    let (mut stepper, mut history) = (Stepper::new(y.len(), method), Vec::new());
    stepper.restart(start * ring.time_unit, &in_units(y));
    while stepper.interval().1 < end {
        stepper
            .step(&mut ring, end, f64::INFINITY, &Tolerance { relative: 1e-8, absolute: &absolute, origin: &[] })
            .unwrap();
        let state = stepper.end_state().iter().zip(&ring.units).map(|(y, unit)| y / unit);
        history.push(state.chain([stepper.interval().1 / ring.time_unit]).collect());
    }
    (history, stepper.counts())
}

#[test]
fn units_that_differ_by_powers_of_two_give_the_very_same_steps() {
    let mut switched = 0;
    for seed in 0..60 {
        let mut random = fastrand::Rng::with_seed(seed);
        let size = [2, 5, 30][random.usize(..3)];
        let mut pattern = dalembert_ode::Pattern::default();
        (0..size).for_each(|i| pattern.push([i], &[i.min((i + 1) % size), i.max((i + 1) % size)]));
        let rates = (0..size).map(|_| 10_f64.powf(3.5 * random.f64())).collect();
        let plain = Ring { rates, time_unit: 1.0, units: vec![1.0; size], point: Vec::new(), pattern };
        let (start, moving) = ([0.0, 3.0, 1e9][random.usize(..3)], f64::from(random.bool()));
        let y: Vec<f64> = (0..size).map(|_| moving * random.f64()).collect();
        let absolute: Vec<f64> = (0..size).map(|_| [1e-8, 1e-11, 0.0][random.usize(..3)]).collect();
        let mut unit = || 2_f64.powi(random.i32(-60..60));
        let scaled = Ring { time_unit: unit(), units: (0..size).map(|_| unit()).collect(), ..plain.clone() };
        for method in ALL {
            let [plain, scaled] = [&plain, &scaled].map(|ring| history(ring.clone(), method, start, &y, &absolute));
            assert!(plain == scaled, "seed {seed}, {method:?}: {:?} {:?}", plain.1, scaled.1);
            switched += u32::from(method == Method::Auto && plain.1.implicit_steps > 0);
        }
    }
    assert!(switched > 20);
}

/// Runs from zero for a time of 2, with each tolerance relative to the size that its component has had so far.
fn from_zero<const N: usize>(method: Method, problem: &mut impl Problem, start: f64) -> ([f64; N], Counts) {
    let (mut stepper, mut absolute) = (Stepper::new(N, method), [0.0; N]);
    stepper.restart(start, &[0.0; N]);
    while stepper.interval().1 < start + 2.0 {
        stepper
            .step(problem, start + 2.0, f64::INFINITY, &Tolerance { relative: 1e-10, absolute: &absolute, origin: &[] })
            .unwrap();
        absolute.iter_mut().zip(stepper.end_state()).for_each(|(it, y)| *it = it.max(1e-10 * y.abs()));
        assert!(stepper.counts().evaluations < 100_000, "{method:?} stalls from {start}");
    }
    (stepper.end_state().try_into().unwrap(), stepper.counts())
}

#[test]
fn a_power_of_time_needs_no_absolute_tolerance() {
    for (method, start) in ALL.into_iter().flat_map(|method| [(method, 0.0), (method, 86400.0)]) {
        for power in 1..=8 {
            // The solution is τᵖ·exp(−τ).
            let mut problem =
                equations(|t, [y]| [f64::from(power) * (t - start).powi(power - 1) * (start - t).exp() - y]);
            let ([y], counts) = from_zero(method, &mut problem, start);
            let error = y / (2_f64.powi(power) * (-2_f64).exp()) - 1.0;
            assert!(error.abs() < 1e-9 && counts.evaluations < 1000, "{method:?} {start} {power}: {error} {counts:?}");
        }
    }
}

#[test]
fn a_chain_of_filters_needs_no_absolute_tolerance() {
    for (method, start) in ALL.into_iter().flat_map(|method| [(method, 0.0), (method, 86400.0)]) {
        for rate in [0.01, 1.0, 30.0] {
            let mut problem = equations(|_, y: [f64; 6]| {
                std::array::from_fn(|i| rate * (y.get(i.wrapping_sub(1)).unwrap_or(&1.0) - y[i]))
            });
            let (y, counts) = from_zero::<6>(method, &mut problem, start);
            // The tail of Poisson's distribution.
            let term = |k: i32| (1..=k).fold((-2.0 * rate).exp(), |term, j| term * 2.0 * rate / f64::from(j));
            let error = y[5] / (6..300).map(term).sum::<f64>() - 1.0;
            assert!(error.abs() < 1e-9 && counts.evaluations < 1500, "{method:?} {start} {rate}: {error} {counts:?}");
        }
    }
}

/// The later stages leave zero as powers of time beyond the order of either method.
#[test]
fn a_long_chain_of_filters_needs_none_either() {
    fn check<const N: usize>(method: Method, start: f64, rate: f64) {
        let mut problem = equations(|_, y: [f64; N]| {
            std::array::from_fn(|i| rate * (y.get(i.wrapping_sub(1)).unwrap_or(&1.0) - y[i]))
        });
        let (y, counts) = from_zero::<N>(method, &mut problem, start);
        let term = |k: u32| (1..=k).fold((-2.0 * rate).exp(), |term, j| term * 2.0 * rate / f64::from(j));
        let error = y[N - 1] / (1.0 - (0..N as u32).map(term).sum::<f64>()) - 1.0;
        assert!(error.abs() < 1e-9, "{N} {method:?} {start} {rate}: {error} {counts:?}");
    }
    for (method, start) in ALL.into_iter().flat_map(|method| [(method, 0.0), (method, 86400.0)]) {
        for rate in [3.0, 30.0, 3000.0] {
            check::<12>(method, start, rate);
            check::<30>(method, start, 3.0 * rate);
        }
    }
}

#[test]
fn components_that_only_products_drive_need_no_absolute_tolerance() {
    for method in ALL {
        let mut problem = equations(|_, [a, b, c, _]| [1.0, a * a, a * b, 4.0 * a * c]);
        let (y, counts) = from_zero::<4>(method, &mut problem, 0.0);
        assert!((y[3] / (512.0 / 105.0) - 1.0).abs() < 1e-9 && counts.evaluations < 600, "{method:?} {y:?} {counts:?}");
    }
}

#[test]
fn a_late_start_is_as_good_as_an_early_one() {
    for method in ALL {
        for frequency in [1.0, 300.0] {
            // A mass on a spring, pushed by a ramp; once with a clock of its own, which is not rounded.
            for reads_time in [true, false] {
                let [early, late] = [0.0, 86400.0].map(|start| {
                    let mut problem = equations(|t, [x, v, clock]| {
                        [v, frequency * frequency * (if reads_time { t - start } else { clock } - x), 1.0]
                    });
                    let ([x, ..], counts) = from_zero::<3>(method, &mut problem, start);
                    ((x - 2.0 + (2.0 * frequency).sin() / frequency).abs(), counts.evaluations)
                });
                let context = format!("{method:?} {frequency} {reads_time}: {early:?} {late:?}");
                assert!(late.0 < 1e-9 && late.1 < early.1 * 5 / 4, "{context}");
            }
        }
    }
}
