//! Large problems with a sparsity pattern.

use crate::{distance, run_to, started};
use dalembert_ode::{Method, Pattern, Problem};

/// Unit masses between two walls, joined by springs and dampers: positions, rates, and the dampers' work.
struct Chain {
    masses: usize,
    stiffness: f64,
    damping: f64,
    /// Each mass is joined to those this many places away.
    stride: usize,
    point: Vec<f64>,
    pattern: Option<Pattern>,
    patterns_asked: u32,
}

impl Chain {
    fn new(masses: usize, damping: f64, stride: usize) -> Self {
        let mut pattern = Pattern::default();
        for i in 0..masses {
            let near = [i.wrapping_sub(stride), i, i + stride].into_iter().filter(|&j| j < masses);
            pattern.push([i], &[masses + i]);
            pattern.push([masses + i], &Vec::from_iter(near.clone().chain(near.map(|j| masses + j))));
        }
        pattern.push([2 * masses], &Vec::from_iter(masses..2 * masses));
        let (stiffness, point) = ((masses as f64).powi(2), vec![0.0; 2 * masses + 1]);
        Self { masses, stiffness, damping, stride, point, pattern: Some(pattern), patterns_asked: 0 }
    }

    fn difference(&self, values: &[f64], i: usize) -> f64 {
        let at = |j: usize| if j < self.masses { self.stiffness * values[j] } else { 0.0 };
        at(i.wrapping_sub(self.stride)) - 2.0 * at(i) + at(i + self.stride)
    }

    /// With a stride of 1, the lowest mode let go from rest. The work is the change of its energy.
    fn exact(&self, t: f64) -> Vec<f64> {
        let wave = std::f64::consts::PI / (self.masses + 1) as f64;
        let square = 4.0 * self.stiffness * (wave / 2.0).sin().powi(2);
        let decay = self.damping * square / 2.0;
        let frequency = (square - decay * decay).sqrt();
        let (sin, cos) = (frequency * t).sin_cos();
        let [x, v] = [cos + decay / frequency * sin, -square / frequency * sin].map(|it| it * (-decay * t).exp());
        let shape = |size: f64| (1..=self.masses).map(move |i| size * (wave * i as f64).sin());
        shape(x).chain(shape(v)).chain([(v * v + square * (x * x - 1.0)) / 4.0]).collect()
    }
}

impl Problem for Chain {
    fn derivative(&mut self, _: f64, y: &[f64], dy: &mut [f64]) {
        self.linearize(0.0, y);
        self.jacobian_product(y, dy);
        dy[2 * self.masses] /= 2.0;
    }

    fn linearize(&mut self, _: f64, y: &[f64]) {
        self.point.copy_from_slice(y);
    }

    fn jacobian_product(&mut self, direction: &[f64], product: &mut [f64]) {
        let n = self.masses;
        product[2 * n] = 0.0;
        for i in 0..n {
            let drag = self.damping * self.difference(&direction[n..], i);
            (product[i], product[n + i]) = (direction[n + i], self.difference(direction, i) + drag);
            product[2 * n] += 2.0 * drag * self.point[n + i] / (n + 1) as f64;
        }
    }

    fn pattern(&mut self) -> Option<&Pattern> {
        self.patterns_asked += 1;
        self.pattern.as_ref()
    }
}

#[test]
fn a_stiff_chain_of_any_length_takes_a_few_products_a_step() {
    for (method, masses) in [(Method::Implicit, 30), (Method::Implicit, 1000), (Method::Auto, 1000)] {
        let mut chain = Chain::new(masses, 0.05, 1);
        let mut stepper = started(method, &chain.exact(0.0));
        let counts = run_to(&mut stepper, &mut chain, 3.0, 1e-8);
        assert!(distance(stepper.end_state(), &chain.exact(3.0)) < 1e-7, "{method:?} {masses}");
        // Six colours, and nine products for the work.
        assert!(counts.jacobian_products <= 15 * (counts.implicit_steps + counts.rejected), "{counts:?}");
        assert!(counts.evaluations < 3000 && chain.patterns_asked == 1, "{counts:?}");
    }
}

#[test]
fn a_pattern_that_changes_at_restarts_gives_the_dense_answer_for_no_more_work() {
    let [sparse, dense] = [true, false].map(|is_sparse| {
        let mut stepper = started(Method::Implicit, &Chain::new(25, 0.1, 1).exact(0.1));
        for (phase, stride) in [1, 3, 3, 2, 1].into_iter().enumerate() {
            let (mut chain, end) = (Chain::new(25, 100.0, stride), (phase + 1) as f64);
            chain.pattern = chain.pattern.filter(|_| is_sparse && phase != 3);
            run_to(&mut stepper, &mut chain, end, 1e-9);
            let y = stepper.end_state().to_vec();
            stepper.restart(end, &y);
        }
        stepper
    });
    assert!(distance(sparse.end_state(), dense.end_state()) < 1e-8);
    assert!(sparse.counts().evaluations < dense.counts().evaluations * 11 / 10, "{:?}", sparse.counts());
}

#[test]
fn a_restart_with_the_same_pattern_allocates_nothing() {
    let mut chain = Chain::new(100, 0.05, 1);
    let mut y = chain.exact(0.0);
    let mut stepper = started(Method::Implicit, &y);
    run_to(&mut stepper, &mut chain, 0.1, 1e-8);
    let tolerance = dalembert_ode::Tolerance { relative: 1e-8, absolute: &[1e-8; 201], origin: &[] };
    let allocations = allocation_counter::measure(|| {
        for _ in 0..10 {
            y.copy_from_slice(stepper.end_state());
            stepper.restart(stepper.interval().1, &y);
            stepper.step(&mut chain, 100.0, 100.0, &tolerance).unwrap();
        }
    });
    assert_eq!(allocations.count_total, 0);
}

#[test]
fn explicit_steps_need_no_pattern_and_a_dense_price_needs_no_matrix() {
    let mut chain = Chain::new(1000, 0.0, 1);
    run_to(&mut started(Method::Explicit, &chain.exact(0.0)), &mut chain, 0.5, 1e-8);
    assert_eq!(chain.patterns_asked, 0);

    chain.pattern = None;
    let allocations = allocation_counter::measure(|| {
        run_to(&mut started(Method::Auto, &chain.exact(0.0)), &mut chain, 0.5, 1e-8);
    });
    assert!(allocations.bytes_max < 2000 * 2000, "{allocations:?}");
}
