//! The Cholesky factorisation A = L·Lᵀ of a matrix that is stored by its profile.

use std::ops::Range;

use super::strip::{LANES, Lanes, times};
use super::{add_scaled, dot, refill, zero};

/// Each row is stored from its first entry to the diagonal. L has no entry outside that profile.
#[derive(Clone, Default)]
pub(crate) struct Cholesky {
    first: Vec<usize>,
    /// For each row, where its column 0 would lie among the entries.
    origins: Vec<usize>,
    /// Once factored, the diagonal holds the reciprocals of L's.
    entries: Vec<f64>,
}

impl Cholesky {
    /// Starts a matrix of zeros whose rows begin at these columns.
    pub(crate) fn reset(&mut self, first: impl IntoIterator<Item = usize>) {
        refill(&mut self.first, first);
        let mut count = 0;
        refill(
            &mut self.origins,
            self.first.iter().enumerate().map(|(row, first)| {
                count += row + 1 - first;
                count - row - 1
            }),
        );
        zero(&mut self.entries, count);
    }

    pub(crate) fn size(&self) -> usize {
        self.first.len()
    }

    /// Where an entry on or below the diagonal lies in [`Self::entries_mut`].
    pub(crate) fn slot(&self, row: usize, column: usize) -> usize {
        debug_assert!((self.first[row]..=row).contains(&column));
        self.origins[row] + column
    }

    pub(crate) fn entries_mut(&mut self) -> &mut [f64] {
        &mut self.entries
    }

    /// Sets each entry from its row and column.
    #[inline]
    pub(crate) fn fill(&mut self, entry: impl Fn(usize, usize) -> f64) {
        for (row, (&first, &origin)) in self.first.iter().zip(&self.origins).enumerate() {
            for (column, slot) in (first..).zip(&mut self.entries[origin + first..=origin + row]) {
                *slot = entry(row, column);
            }
        }
    }

    /// Factors in place. `accept(row, pivot, diagonal)` judges each pivot, beside A's own diagonal entry. A row whose
    /// pivot is refused is left out: solves give it zero.
    #[inline]
    pub(crate) fn factor(&mut self, mut accept: impl FnMut(usize, f64, f64) -> bool) {
        for row in 0..self.size() {
            let first = self.first[row];
            let (done, rest) = self.entries.split_at_mut(self.origins[row] + first);
            let (current, diagonal) = rest.split_at_mut(row - first);
            for column in first..row {
                let (shared, origin) = (first.max(self.first[column]), self.origins[column]);
                let known = dot(&current[shared - first..], &done[origin + shared..origin + column]);
                current[column - first] = (current[column - first] - known) * done[origin + column];
            }
            let pivot = diagonal[0] - dot(current, current);
            diagonal[0] = if accept(row, pivot, diagonal[0]) { pivot.sqrt().recip() } else { 0.0 };
        }
    }

    /// The entries left of the diagonal, and the reciprocal of the diagonal.
    #[inline]
    fn row(&self, row: usize) -> (&[f64], f64) {
        let origin = self.origins[row];
        (&self.entries[origin + self.first[row]..origin + row], self.entries[origin + row])
    }

    /// L's diagonal entry; 0 for a row that was left out.
    pub(crate) fn diagonal(&self, row: usize) -> f64 {
        Some(self.row(row).1).filter(|&inverse| inverse != 0.0).map_or(0.0, f64::recip)
    }

    /// Multiplies by L⁻¹.
    #[inline]
    pub(crate) fn forward(&self, vector: &mut [f64]) {
        let start = vector.iter().position(|&entry| entry != 0.0).unwrap_or(vector.len());
        for row in start..vector.len() {
            let (left, inverse) = self.row(row);
            vector[row] = (vector[row] - dot(left, &vector[row - left.len()..])) * inverse;
        }
    }

    /// The same for each row of a strip, whose columns are some whole diagonal blocks.
    #[inline]
    pub(crate) fn forward_strip(&self, columns: Range<usize>, strip: &mut [Lanes]) {
        let start = strip.iter().position(|column| *column != [0.0; LANES]).unwrap_or(strip.len());
        for index in start..strip.len() {
            let (left, inverse) = self.row(columns.start + index);
            let known = times(&strip[index - left.len()..], left);
            strip[index] = std::array::from_fn(|lane| (strip[index][lane] - known[lane]) * inverse);
        }
    }

    /// Multiplies by L⁻ᵀ.
    pub(crate) fn backward(&self, vector: &mut [f64]) {
        for row in (0..self.size()).rev() {
            let (left, inverse) = self.row(row);
            let value = vector[row] * inverse;
            vector[row] = value;
            add_scaled(&mut vector[self.first[row]..], -value, left);
        }
    }

    /// Multiplies by A⁻¹.
    pub(crate) fn solve(&self, vector: &mut [f64]) {
        self.forward(vector);
        self.backward(vector);
    }
}

#[cfg(test)]
mod tests {
    use nalgebra::{DMatrix, DVector};

    use super::*;
    use crate::linear::testing::local_rows;

    #[test]
    fn agrees_with_a_dense_factorisation() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..50 {
            let (size, width) = (random.usize(1..40), random.usize(0..6));
            let rows = local_rows(&mut random, size, size, width);
            let matrix = &rows * rows.transpose() + DMatrix::identity(size, size) * 0.01;
            let mut cholesky = Cholesky::default();
            cholesky.reset((0..size).map(|i| (0..=i).find(|&j| matrix[(i, j)] != 0.0).unwrap()));
            cholesky.fill(|i, j| matrix[(i, j)]);
            cholesky.factor(|_, pivot, _| pivot > 0.0);
            let right = DVector::from_fn(size, |_, _| random.f64());
            let mut found = right.clone();
            cholesky.solve(found.as_mut_slice());
            let expected = matrix.cholesky().unwrap().solve(&right);
            assert!((found - &expected).amax() < 1e-11 * expected.amax());
        }
    }
}
