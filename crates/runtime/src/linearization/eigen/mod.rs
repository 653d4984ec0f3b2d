//! Eigenvalues and eigenvectors of a state matrix.
//!
//! Free motions give repeated zero eigenvalues, which rounding would scatter to √ε times the highest frequency, where
//! they would pass for slow or unstable modes. So null spaces are taken out first, and their eigenvalues are exactly 0.

mod francis;

use nalgebra::{Complex, DMatrix, DVector};

use crate::linear::scatter;
use crate::subspaces::{Subspaces, largest};

type Number = Complex<f64>;

/// Eigenvalues this near, relative to their size, are one: √ε, by which a double root splits, with a margin.
const SAME: f64 = 2e-7;

pub(super) struct Spectrum {
    /// Ascending in size; of a pair, the one above the real axis is first.
    pub(super) values: Vec<Number>,
    /// D, where D⁻¹AD is balanced.
    scales: DVector<f64>,
    balanced: DMatrix<f64>,
}

impl Spectrum {
    /// With the states in these `units`, rates far below `slow` may be taken for rounding. None if the iteration fails.
    pub(super) fn new(matrix: &DMatrix<f64>, units: &DVector<f64>, slow: f64) -> Option<Self> {
        let (balanced, scales) = balance(matrix, units, slow);
        let norm = largest(balanced.iter());
        let regular = without_null_spaces(balanced.clone(), 2e-14 * norm);
        let mut values = if regular.is_empty() { Vec::new() } else { francis::eigenvalues(regular.hessenberg().h())? };
        for value in &mut values {
            let size = value.re.hypot(value.im);
            if value.im.abs() < SAME * size {
                value.im = 0.0;
            } else if value.re.abs() < (50.0 * f64::EPSILON * norm * norm / size).min(1e-4 * size) {
                value.re = 0.0;
            }
        }
        values.resize(matrix.nrows(), Number::default());
        let key = |z: &Number| [z.norm_sqr(), z.re, -z.im];
        values.sort_by(|a, b| key(a).partial_cmp(&key(b)).unwrap_or(std::cmp::Ordering::Equal));
        Some(Self { values, scales, balanced })
    }

    /// An eigenvector for each of some eigenvalues in ascending order. Those of a repeated eigenvalue are independent
    /// where that is possible, and as simple as can be: each is zero where the others are largest.
    pub(super) fn vectors(&self, values: &[Number]) -> Vec<DVector<Number>> {
        if values.is_empty() {
            return Vec::new();
        }
        let (q, h) = self.balanced.clone().hessenberg().unpack();
        let q = (DMatrix::from_diagonal(&self.scales) * q).map(Number::from);
        let mut vectors = Vec::new();
        for cluster in values.chunk_by(|a, b| (a - b).norm_sqr() < 1e-18 * a.norm_sqr()) {
            // What one round leaves of the other modes would show once the balancing is undone.
            let round = |start| inverse_iteration(&h, cluster[0], start).normalize();
            let found = (0..cluster.len()).map(|seed| &q * round(round(scattered(h.nrows(), seed))));
            vectors.extend(separate(found.collect()));
        }
        vectors
    }
}

/// Scales by powers of two until each row is about as long as its column (Osborne). The floor keeps a row of mere
/// rounding errors from being scaled up.
fn balance(matrix: &DMatrix<f64>, units: &DVector<f64>, floor: f64) -> (DMatrix<f64>, DVector<f64>) {
    let mut scales = units.map(|unit| unit.log2().round().exp2());
    let mut matrix = matrix.map_with_location(|i, j, entry| entry * (scales[j] / scales[i]));
    for _ in 0..100 {
        let mut changed = false;
        for i in 0..matrix.nrows() {
            let (row, column) = (matrix.row(i).norm().max(floor), matrix.column(i).norm().max(floor));
            let factor = (0.5 * (row / column).log2()).trunc().exp2();
            if factor != 1.0 && factor.is_normal() {
                matrix.row_mut(i).unscale_mut(factor);
                matrix.column_mut(i).scale_mut(factor);
                scales[i] *= factor;
                changed = true;
            }
        }
        if !changed {
            break;
        }
    }
    (matrix, scales)
}

/// A regular matrix with the eigenvalues that are not zero.
fn without_null_spaces(mut matrix: DMatrix<f64>, negligible: f64) -> DMatrix<f64> {
    loop {
        let Subspaces { span, null } = Subspaces::new(&matrix, negligible);
        if null.ncols() == 0 {
            return matrix;
        }
        matrix = span.transpose() * matrix * span;
    }
}

fn scattered(size: usize, seed: usize) -> DVector<Number> {
    DVector::from_fn(size, |i, _| scatter((i + 1) * (i + 7 * seed + 2) * (seed + 1)).into())
}

/// Solves (H − λ)y = x, which leaves almost nothing but an eigenvector.
fn inverse_iteration(h: &DMatrix<f64>, value: Number, mut x: DVector<Number>) -> DVector<Number> {
    let size = h.nrows();
    // A shift a little off the eigenvalue favours all the vectors of a repeated one alike.
    let shift = value * (1.0 + 1e-11);
    let mut upper = DMatrix::from_fn(size, size, |i, j| h[(i, j)] - if i == j { shift } else { Number::default() });
    for k in 0..size {
        if k + 1 < size && upper[(k + 1, k)].norm_sqr() > upper[(k, k)].norm_sqr() {
            upper.swap_rows(k, k + 1);
            x.swap_rows(k, k + 1);
        }
        if upper[(k, k)].norm_sqr() == 0.0 {
            upper[(k, k)] = shift * f64::EPSILON;
        }
        if k + 1 < size {
            let factor = upper[(k + 1, k)] / upper[(k, k)];
            (k..size).for_each(|j| upper[(k + 1, j)] = upper[(k + 1, j)] - factor * upper[(k, j)]);
            x[k + 1] = x[k + 1] - factor * x[k];
        }
    }
    for k in (0..size).rev() {
        x[k] /= upper[(k, k)];
        (0..k).for_each(|i| x[i] = x[i] - upper[(i, k)] * x[k]);
    }
    x
}

/// Gauss–Jordan elimination among vectors. One that adds nothing to the others is left as it was.
fn separate(originals: Vec<DVector<Number>>) -> Vec<DVector<Number>> {
    let peak = |vector: &DVector<Number>| vector.map(|entry| entry.norm_sqr()).argmax();
    let mut vectors = originals.clone();
    for (k, original) in originals.into_iter().enumerate() {
        let (index, square) = peak(&vectors[k]);
        if square <= 1e-10 * peak(&original).1 {
            vectors[k] = original;
            continue;
        }
        let unit = &vectors[k] / vectors[k][index];
        for (_, other) in vectors.iter_mut().enumerate().filter(|&(other, _)| other != k) {
            *other -= &unit * other[index];
        }
    }
    vectors
}

#[cfg(test)]
mod tests {
    use super::*;

    fn assert_spectrum(matrix: &DMatrix<f64>, expected: &[Number], tolerance: f64) {
        let spectrum = Spectrum::new(matrix, &DVector::from_element(matrix.nrows(), 1.0), 1.0).unwrap();
        let mut left = spectrum.values.clone();
        for value in expected {
            let near = |found: &Number| (found - value).norm_sqr() <= tolerance.powi(2) * value.norm_sqr();
            left.swap_remove(left.iter().position(near).unwrap_or_else(|| panic!("{value} in {:?}", spectrum.values)));
        }
        assert!(left.is_empty());
        let moving: Vec<Number> = spectrum.values.iter().copied().filter(|value| value.norm_sqr() > 0.0).collect();
        for (value, vector) in moving.iter().zip(spectrum.vectors(&moving)) {
            let residual = matrix.map(Number::from) * &vector - &vector * *value;
            assert!(residual.norm() < 1e-7 * matrix.norm() * vector.norm());
        }
    }

    #[test]
    fn cyclic_permutations_have_the_roots_of_unity() {
        for n in 1..20 {
            let matrix = DMatrix::from_fn(n, n, |i, j| f64::from(i == (j + 1) % n));
            let angles = (0..n).map(|k| std::f64::consts::TAU * k as f64 / n as f64);
            assert_spectrum(&matrix, &angles.map(|a| Number::new(a.cos(), a.sin())).collect::<Vec<_>>(), 1e-13);
        }
    }

    #[test]
    fn mixed_oscillators_keep_their_roots_and_free_motions_are_exactly_zero() {
        let mut random = fastrand::Rng::with_seed(3);
        for _ in 0..300 {
            let n = random.usize(1..10);
            let frequencies: Vec<f64> =
                (0..n).map(|_| [0.0, 2.0, 2.0, 1.0 + 999.0 * random.f64()][random.usize(..4)]).collect();
            let damping = [0.0, 0.1][random.usize(..2)];
            let mix = DMatrix::from_fn(n, n, |_, _| random.f64() - 0.5).qr().q();
            let mixed = |f: &dyn Fn(f64) -> f64| {
                &mix * DMatrix::from_diagonal(&DVector::from_fn(n, |i, _| f(frequencies[i]))) * mix.transpose()
            };
            let mut matrix = DMatrix::zeros(2 * n, 2 * n);
            matrix.view_mut((0, n), (n, n)).fill_with_identity();
            matrix.view_mut((n, 0), (n, n)).copy_from(&mixed(&|w| -w * w));
            matrix.view_mut((n, n), (n, n)).copy_from(&mixed(&|w| -2.0 * damping * w));
            let roots = |w: f64| [w, -w].map(|turn| Number::new(-damping * w, turn * (1.0 - damping * damping).sqrt()));
            assert_spectrum(&matrix, &frequencies.iter().flat_map(|&w| roots(w)).collect::<Vec<_>>(), 1e-9);
        }
    }
}
