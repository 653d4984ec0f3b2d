//! Gaussian elimination with row pivoting.

use super::{add_scaled, dot, zero};

/// A square matrix, filled row by row and then factored in place.
#[derive(Clone, Default)]
pub(crate) struct Lu {
    size: usize,
    entries: Vec<f64>,
    swaps: Vec<usize>,
}

impl Lu {
    /// Starts a matrix of zeros.
    pub(crate) fn reset(&mut self, size: usize) {
        self.size = size;
        zero(&mut self.entries, size * size);
    }

    pub(crate) fn row(&mut self, index: usize) -> &mut [f64] {
        &mut self.entries[index * self.size..][..self.size]
    }

    /// Factors, and returns the size of the smallest pivot.
    pub(crate) fn factor(&mut self) -> f64 {
        let n = self.size;
        let mut smallest = f64::INFINITY;
        self.swaps.clear();
        for k in 0..n {
            let size = |row: &usize| self.entries[row * n + k].abs();
            let best = (k..n).max_by(|a, b| size(a).total_cmp(&size(b))).unwrap_or(k);
            self.swaps.push(best);
            for column in 0..n {
                self.entries.swap(k * n + column, best * n + column);
            }
            let (above, below) = self.entries.split_at_mut((k + 1) * n);
            let pivot_row = &above[k * n + k..];
            smallest = smallest.min(pivot_row[0].abs());
            for row in below.chunks_exact_mut(n).filter(|row| row[k] != 0.0) {
                let factor = row[k] / pivot_row[0];
                row[k] = factor;
                add_scaled(&mut row[k + 1..], -factor, &pivot_row[1..]);
            }
        }
        smallest
    }

    pub(crate) fn solve(&self, right: &mut [f64]) {
        let n = self.size;
        for (k, &other) in self.swaps.iter().enumerate() {
            right.swap(k, other);
        }
        for k in 0..n {
            right[k] -= dot(&self.entries[k * n..][..k], right);
        }
        for k in (0..n).rev() {
            let row = &self.entries[k * n..][..n];
            right[k] = (right[k] - dot(&row[k + 1..], &right[k + 1..])) / row[k];
        }
    }
}
