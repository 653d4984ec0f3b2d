//! Picks a well-conditioned basis among rows that may be redundant, from their Gram matrix.
//!
//! It is Cholesky's elimination with diagonal pivoting, in frontal form: only a window of the band is held, densely.
//! A small matrix lies in the window whole, and gets full pivoting; a long band costs time in proportion to its length.

use super::{Band, add_scaled, zero};

/// A pivot waits for better ones while it is less than this share of the largest in the window. A smaller share
/// lets rounding grow until a redundant row passes for a pivot.
const FAIR_SHARE: f64 = 0.25;

/// No more than this many wait, which bounds the window.
const MOST_WAITING: usize = 16;

#[derive(Clone, Default)]
pub(crate) struct RankFinder {
    /// The rows in the window.
    rows: Vec<usize>,
    /// What elimination has left of their Gram matrix, row by row.
    schur: Vec<f64>,
    stride: usize,
    pivot_row: Vec<f64>,
}

impl RankFinder {
    /// Lists, ascending, the `candidates` that make a basis. Each lies further than `least` from the span of those
    /// picked before it; the rows should have lengths of at most 1.
    pub(crate) fn pick(&mut self, gram: &Band, candidates: &[usize], least: f64, basis: &mut Vec<usize>) {
        let widest = candidates.iter().map(|&row| gram.columns(row).len()).max().unwrap_or(0);
        self.stride = (widest + MOST_WAITING + 1).min(candidates.len());
        self.schur.resize(self.stride * self.stride, 0.0);
        zero(&mut self.pivot_row, self.stride);
        self.rows.clear();
        basis.clear();
        basis.reserve(candidates.len());
        for (index, &row) in candidates.iter().enumerate() {
            self.admit(gram, row);
            // A row can be eliminated once all that it touches have come in.
            let next = candidates.get(index + 1).copied().unwrap_or(usize::MAX);
            while let Some(slot) = self.next_pivot(|row| gram.columns(row).end <= next, least * least) {
                basis.push(self.rows[slot]);
                self.eliminate(slot);
            }
        }
        basis.sort_unstable();
    }

    fn diagonal(&self, slot: usize) -> f64 {
        self.schur[slot * (self.stride + 1)]
    }

    fn admit(&mut self, gram: &Band, row: usize) {
        let slot = self.rows.len();
        self.rows.push(row);
        for (other, &other_row) in self.rows.iter().enumerate() {
            let entry = gram.get(row, other_row);
            (self.schur[slot * self.stride + other], self.schur[other * self.stride + slot]) = (entry, entry);
        }
    }

    /// Drops the rows that have proved redundant on the way.
    fn next_pivot(&mut self, is_ready: impl Fn(usize) -> bool, negligible: f64) -> Option<usize> {
        let (mut best, mut waiting, mut most, mut slot) = (None::<usize>, 0, 0.0, 0);
        while slot < self.rows.len() {
            let size = self.diagonal(slot);
            if size <= negligible || size.is_nan() {
                self.remove(slot);
                continue;
            }
            most = size.max(most);
            if is_ready(self.rows[slot]) {
                waiting += 1;
                best = best.filter(|&best| self.diagonal(best) >= size).or(Some(slot));
            }
            slot += 1;
        }
        best.filter(|&best| self.diagonal(best) >= FAIR_SHARE * most || waiting > MOST_WAITING)
    }

    fn eliminate(&mut self, slot: usize) {
        let (count, pivot) = (self.rows.len(), self.diagonal(slot));
        self.pivot_row[..count].copy_from_slice(&self.schur[slot * self.stride..][..count]);
        for (row, &entry) in self.schur.chunks_exact_mut(self.stride).zip(&self.pivot_row[..count]) {
            if entry != 0.0 {
                add_scaled(row, -entry / pivot, &self.pivot_row[..count]);
            }
        }
        self.remove(slot);
    }

    /// The last row takes its slot.
    fn remove(&mut self, slot: usize) {
        self.rows.swap_remove(slot);
        let (last, stride) = (self.rows.len(), self.stride);
        self.schur.copy_within(last * stride..last * stride + last + 1, slot * stride);
        (0..last).for_each(|row| self.schur[row * stride + slot] = self.schur[row * stride + last]);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::linear::testing::{band_of, local_rows};

    #[test]
    fn finds_the_rank_that_singular_values_show() {
        let mut random = fastrand::Rng::with_seed(3);
        for _ in 0..300 {
            let (columns, width) = (random.usize(1..60), random.usize(1..5));
            let count = 2 * columns + random.usize(0..columns);
            let mut rows = local_rows(&mut random, count, columns, width);
            (0..columns).filter(|_| random.u8(0..5) == 0).for_each(|column| rows.column_mut(column).fill(0.0));
            let mut basis = Vec::new();
            RankFinder::default().pick(
                &band_of(&(&rows * rows.transpose())),
                &Vec::from_iter(0..count),
                1e-6,
                &mut basis,
            );
            assert_eq!(basis.len(), rows.rank(1e-9));
            assert!(basis.is_empty() || rows.select_rows(&basis).rank(1e-4) == basis.len());
        }
    }
}
