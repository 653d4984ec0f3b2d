//! The linear algebra that runs inside a step. It is ours, where all else uses nalgebra, because it must work in place
//! at sizes that change with the mode, and cost time in proportion to the entries that are not zero.

mod band;
mod cholesky;
mod graph;
mod lu;
mod rank;
pub(crate) mod strip;

pub(crate) use band::{Band, Envelope};
pub(crate) use cholesky::Cholesky;
pub(crate) use graph::{Incidence, Ordering, Partition};
pub(crate) use lu::Lu;
pub(crate) use rank::RankFinder;

/// Stops at the end of the shorter.
#[inline]
pub(crate) fn dot(a: &[f64], b: &[f64]) -> f64 {
    let length = a.len().min(b.len());
    let ((a, a_rest), (b, b_rest)) = (a[..length].as_chunks::<4>(), b[..length].as_chunks::<4>());
    // Four sums, so that the additions need not wait for one another.
    let mut sums = [0.0; 4];
    for (a, b) in a.iter().zip(b) {
        sums = std::array::from_fn(|lane| sums[lane] + a[lane] * b[lane]);
    }
    a_rest.iter().zip(b_rest).fold((sums[0] + sums[2]) + (sums[1] + sums[3]), |sum, (a, b)| sum + a * b)
}

pub(crate) fn norm(a: &[f64]) -> f64 {
    dot(a, a).sqrt()
}

/// The largest magnitude; NaN is passed over.
#[inline]
pub(crate) fn largest(a: &[f64]) -> f64 {
    a.iter().fold(0.0, |most, a| if a.abs() > most { a.abs() } else { most })
}

/// The maximum in one instruction, without the care that `f64::max` takes: it is `b` if either is NaN.
#[inline]
pub(crate) fn larger(a: f64, b: f64) -> f64 {
    if a > b { a } else { b }
}

/// The minimum, likewise.
#[inline]
pub(crate) fn smaller(a: f64, b: f64) -> f64 {
    if a < b { a } else { b }
}

/// `sum += factor · term`
#[inline]
pub(crate) fn add_scaled(sum: &mut [f64], factor: f64, term: &[f64]) {
    for (sum, term) in sum.iter_mut().zip(term) {
        *sum += factor * term;
    }
}

/// Makes `values` hold `length` zeros, keeping its allocation.
#[inline]
pub(crate) fn zero(values: &mut Vec<f64>, length: usize) {
    values.clear();
    values.resize(length, 0.0);
}

/// Replaces the contents of `values`, keeping its allocation.
#[inline]
pub(crate) fn refill<T>(values: &mut Vec<T>, items: impl IntoIterator<Item = T>) {
    values.clear();
    values.extend(items);
}

/// A number from −½ to ½ that follows no pattern in its index, for a direction that favours no symmetry.
pub(crate) fn scatter(index: usize) -> f64 {
    (index as f64).sin() / 2.0
}

/// A value for each of one or two rows, padded with 0.
#[inline]
pub(crate) fn pair(rows: std::ops::Range<usize>, value: impl Fn(usize) -> f64) -> [f64; 2] {
    [value(rows.start), if rows.len() > 1 { value(rows.start + 1) } else { 0.0 }]
}

/// The length of a slip or a friction force.
#[inline]
pub(crate) fn length([x, y]: [f64; 2]) -> f64 {
    (x * x + y * y).sqrt()
}

/// The direction of a slip; that of the first row if it has none.
#[inline]
pub(crate) fn direction(slip: [f64; 2]) -> [f64; 2] {
    let size = length(slip);
    if size > 0.0 { slip.map(|part| part / size) } else { [1.0, 0.0] }
}

#[cfg(test)]
pub(crate) mod testing {
    use nalgebra::DMatrix;

    use super::{Band, Envelope};

    /// Rows that each involve a few neighbouring columns, so that their Gram matrix is banded.
    pub(crate) fn local_rows(random: &mut fastrand::Rng, rows: usize, columns: usize, width: usize) -> DMatrix<f64> {
        DMatrix::from_fn(rows, columns, |i, j| {
            if (i * columns / rows).abs_diff(j) <= width { random.f64() - 0.5 } else { 0.0 }
        })
    }

    pub(crate) fn band_of(matrix: &DMatrix<f64>) -> Band {
        let size = matrix.nrows();
        let is_entry = |i: usize, j: usize| i == j || matrix[(i, j)] != 0.0 || matrix[(j, i)] != 0.0;
        let mut envelope = Envelope::default();
        envelope.set((0..size).map(|i| (0..size).rfind(|&j| is_entry(i, j)).unwrap() + 1));
        let mut band = Band::default();
        band.reset(&envelope);
        for i in 0..size {
            envelope.columns(i).for_each(|j| band[(i, j)] = matrix[(i, j)]);
        }
        band
    }
}
