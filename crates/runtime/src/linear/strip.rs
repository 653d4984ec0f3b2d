//! Four rows of a dense matrix, stored column by column, so that the processor works on them side by side.

use std::array::from_fn;

/// The rows in a strip.
pub(crate) const LANES: usize = 4;

/// One column of a strip.
pub(crate) type Lanes = [f64; LANES];

/// The strip times a vector.
#[inline]
pub(crate) fn times(strip: &[Lanes], vector: &[f64]) -> Lanes {
    strip.iter().zip(vector).fold([0.0; LANES], |sum, (column, factor)| from_fn(|i| sum[i] + factor * column[i]))
}

/// Adds the strip's rows, each times its factor.
#[inline]
pub(crate) fn add_rows(sum: &mut [f64], factors: Lanes, strip: &[Lanes]) {
    for (sum, column) in sum.iter_mut().zip(strip) {
        *sum += (factors[0] * column[0] + factors[2] * column[2]) + (factors[1] * column[1] + factors[3] * column[3]);
    }
}

/// The product of each row of one strip with each row of another.
#[inline]
pub(crate) fn products(left: &[Lanes], right: &[Lanes]) -> [Lanes; LANES] {
    let mut sums = [[0.0; LANES]; LANES];
    for (left, right) in left.iter().zip(right) {
        sums = from_fn(|i| from_fn(|j| sums[i][j] + left[i] * right[j]));
    }
    sums
}
