//! The guards at one point: their values, their sizes, and which way they face.

use dalembert_system::{Kernel, Layout};

use super::{Point, Resolution};

/// Gradients that agree to this angle belong to one surface. Rounding turns them by far less.
const PARALLEL: f64 = 1e-8;

#[derive(Clone, Default)]
pub(super) struct Gradients {
    pub(super) values: Vec<f64>,
    /// The slopes along two probes of the state, over the duration, and along a probe that ignores the sizes, in which
    /// a variable that has hardly moved still counts.
    slopes: [Vec<f64>; 4],
    /// The rounding of time, over the duration.
    time_rounding: f64,
    zero: f64,
    direction: Vec<f64>,
    fixed: Vec<f64>,
}

impl Gradients {
    pub(super) fn at(point: Point, resolution: Resolution) -> Self {
        let mut guards = Self::default();
        guards.load(point, resolution);
        guards
    }

    pub(super) fn load(&mut self, point: Point, resolution: Resolution) {
        let Point { system, inputs, constants } = point;
        let count = point.description().outputs(Kernel::Guards);
        self.values.resize(count, 0.0);
        self.fixed.resize(constants.len(), 0.0);
        system.evaluate(Kernel::Guards, inputs, constants, &mut self.values);
        for (index, slopes) in self.slopes.iter_mut().enumerate() {
            match index {
                0 | 1 => resolution.write_probe(point, index + 1, &mut self.direction),
                2 => {
                    self.direction.fill(0.0);
                    self.direction[Layout::TIME] = resolution.duration;
                }
                _ => self.direction[..point.layout().work()]
                    .iter_mut()
                    .zip(0..)
                    .for_each(|(entry, n)| *entry = Resolution::weight(3, n)),
            }
            slopes.resize(count, 0.0);
            system.tangent(Kernel::Guards, (inputs, &self.direction), (constants, &self.fixed), slopes);
        }
        self.time_rounding = 16.0 * f64::EPSILON * inputs[Layout::TIME].abs() / resolution.duration;
        self.zero = resolution.zero();
    }

    fn gradient(&self, guard: usize) -> [f64; 4] {
        [0, 1, 2, 3].map(|probe| self.slopes[probe][guard])
    }

    /// How much the guard changes when the state does by its size; zero if it has no slope.
    pub(super) fn size(&self, guard: usize) -> f64 {
        let [a, b, ..] = self.gradient(guard);
        Some((a * a + b * b).sqrt()).filter(|size| size.is_finite()).unwrap_or(0.0)
    }

    /// How much it changes with the state or with time.
    pub(super) fn variation(&self, guard: usize) -> f64 {
        self.size(guard) + self.slopes[2][guard].abs()
    }

    /// Within this of a level, the guard is at it.
    pub(super) fn noise(&self, guard: usize) -> f64 {
        self.zero * self.size(guard) + (self.time_rounding * self.slopes[2][guard]).abs().max(0.0)
    }

    /// Whether it changes with neither the state nor time.
    pub(super) fn is_flat(&self, guard: usize) -> bool {
        self.gradient(guard) == [0.0; 4]
    }

    /// The gradient of `guard` over that of `other`, if they are parallel.
    pub(super) fn ratio(&self, guard: usize, other: usize) -> Option<f64> {
        self.ratio_to(guard, self, other)
    }

    /// Likewise, with the other gradient taken elsewhere.
    pub(super) fn ratio_to(&self, guard: usize, elsewhere: &Self, other: usize) -> Option<f64> {
        let (ours, theirs) = (self.gradient(guard), elsewhere.gradient(other));
        let ratio = self.projected_ratio(guard, elsewhere, other);
        let agrees = |probe: usize, size: f64| (ours[probe] - ratio * theirs[probe]).abs() <= PARALLEL * size;
        let is_parallel = agrees(0, self.size(guard))
            && agrees(1, self.size(guard))
            && agrees(2, self.variation(guard))
            && agrees(3, ours[3].abs());
        (is_parallel && ratio != 0.0).then_some(ratio)
    }

    /// The same by least squares, whether they are parallel or not.
    pub(super) fn projected_ratio(&self, guard: usize, elsewhere: &Self, other: usize) -> f64 {
        let (ours, theirs, size) = (self.gradient(guard), elsewhere.gradient(other), elsewhere.size(other));
        if size > 0.0 { (ours[0] * (theirs[0] / size) + ours[1] * (theirs[1] / size)) / size } else { 0.0 }
    }
}
