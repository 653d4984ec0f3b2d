//! The polynomial of degree 8 through a column's values at the Chebyshev points of −1 ≤ x ≤ 1.

/// How many points there are.
pub(super) const COUNT: usize = 9;

/// The points, −cos(jπ/8), in ascending order. Every other one is a point of degree 4.
pub(super) const POINTS: [f64; COUNT] = {
    let (a, b, c) = (0.923_879_532_511_286_7, std::f64::consts::FRAC_1_SQRT_2, 0.382_683_432_365_089_8);
    [-1.0, -a, -b, -c, 0.0, c, b, a, 1.0]
};

/// Tₖ at each point.
const BASIS: [[f64; COUNT]; COUNT] = {
    let (mut basis, mut index) = ([[0.0; COUNT]; COUNT], 0);
    while index < COUNT * COUNT {
        let (k, j) = (index / COUNT, index % COUNT);
        let angle = k * (8 - j) % 16;
        basis[k][j] = -POINTS[if angle > 8 { 16 - angle } else { angle }];
        index += 1;
    }
    basis
};

/// The mean of Tₖ.
const fn mean_of(k: usize) -> f64 {
    if k.is_multiple_of(2) { 1.0 / (1.0 - (k * k) as f64) } else { 0.0 }
}

/// The mean of Tᵢ·Tₖ.
const GRAM: [[f64; COUNT]; COUNT] = {
    let (mut gram, mut index) = ([[0.0; COUNT]; COUNT], 0);
    while index < COUNT * COUNT {
        let (i, k) = (index / COUNT, index % COUNT);
        gram[i][k] = 0.5 * (mean_of(i + k) + mean_of(i.abs_diff(k)));
        index += 1;
    }
    gram
};

/// Σ cₖ·Tₖ(x).
#[derive(Clone, Copy)]
pub(super) struct Series([f64; COUNT]);

impl Series {
    /// Through all the values if `STRIDE` is 1; of degree 4, through every other one, if it is 2.
    pub(super) fn through<const STRIDE: usize>(values: &[f64; COUNT]) -> Self {
        let (degree, mut terms) = (8 / STRIDE, [0.0; COUNT]);
        for (term, basis) in terms.iter_mut().zip(&BASIS).take(degree + 1) {
            let inner: f64 = (1..degree).map(|j| values[j * STRIDE] * basis[j * STRIDE]).sum();
            *term = (2.0 * inner + values[0] * basis[0] + values[8]) / degree as f64;
        }
        terms[0] *= 0.5;
        terms[degree] *= 0.5;
        Self(terms)
    }

    /// By Clenshaw's recurrence.
    pub(super) fn at(&self, x: f64) -> f64 {
        let (b1, b2) = self.0[1..].iter().rev().fold((0.0, 0.0), |(b1, b2), term| (term + 2.0 * x * b1 - b2, b1));
        self.0[0] + x * b1 - b2
    }

    pub(super) fn at_point(&self, point: usize) -> f64 {
        self.0.iter().zip(&BASIS).map(|(term, basis)| term * basis[point]).sum()
    }

    /// The size of this term and the one before, since symmetry can make either vanish.
    pub(super) fn tail(&self, degree: usize) -> f64 {
        self.0[degree].abs() + self.0[degree - 1].abs()
    }

    /// An estimate of the terms that are left out, from the rate at which the last ones fall.
    pub(super) fn error(&self) -> f64 {
        /// A steeper fall is not relied on, since a slight kink may lie under a large, smooth part.
        const STEEPEST: f64 = 0.01;
        let (before, earlier) = (self.tail(6), self.tail(4));
        // Samples of a square wave can make both of the last terms vanish, but not the fall of the ones before.
        let last = self.tail(8).max(0.25 * before * (before / earlier).min(1.0));
        if last < before { last * (last / before).max(STEEPEST) } else { last }
    }

    pub(super) fn mean(&self) -> f64 {
        dot(&self.0, &GRAM[0])
    }

    pub(super) fn mean_square(&self) -> f64 {
        self.0.iter().zip(&GRAM).map(|(term, gram)| term * dot(&self.0, gram)).sum()
    }

    /// A bound on `sense` (±1) times the polynomial.
    pub(super) fn bound(&self, sense: f64) -> f64 {
        sense * self.0[0] + self.0[1..].iter().map(|term| term.abs()).sum::<f64>()
    }

    /// True only if it is monotonic: the slope of Tₖ is at most k².
    pub(super) fn is_monotonic(&self) -> bool {
        self.0[1].abs() >= (2..COUNT).map(|k| (k * k) as f64 * self.0[k].abs()).sum()
    }
}

fn dot(a: &[f64; COUNT], b: &[f64; COUNT]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn powers_are_reproduced_and_integrated_exactly() {
        for power in 0..=8 {
            let values = POINTS.map(|x| (x + 1.0).powi(power));
            let coarse = (power <= 4).then(|| Series::through::<2>(&values));
            for series in coarse.into_iter().chain([Series::through::<1>(&values)]) {
                let mean = |power: i32| 2_f64.powi(power) / f64::from(power + 1);
                assert!((series.at(0.3) - 1.3_f64.powi(power)).abs() < 1e-12);
                assert!((series.at_point(3) - values[3]).abs() < 1e-12);
                assert!((series.mean() / mean(power) - 1.0).abs() < 1e-14);
                assert!((series.mean_square() / mean(2 * power) - 1.0).abs() < 1e-14);
            }
        }
    }
}
