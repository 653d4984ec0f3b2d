//! Gaussian elimination with partial pivoting, within a band.

use super::{Envelope, add_scaled, dot, refill, zero};

/// A square matrix, filled row by row and then factored in place.
#[derive(Clone, Default)]
pub(crate) struct Lu {
    envelope: Envelope,
    /// For each row, where its column 0 would lie among the entries. Rows have room for what pivoting may swap in.
    origins: Vec<usize>,
    /// Where each row's entries end, as elimination proceeds.
    ends: Vec<usize>,
    entries: Vec<f64>,
    swaps: Vec<usize>,
    /// The multipliers of each column in turn, as (row, multiplier), and where each column's end.
    multipliers: Vec<(usize, f64)>,
    column_ends: Vec<usize>,
}

impl Lu {
    /// Starts a matrix of zeros.
    pub(crate) fn reset(&mut self, envelope: &Envelope) {
        self.envelope.set((0..envelope.size()).map(|row| envelope.columns(row).end));
        let (envelope, mut count) = (&self.envelope, 0);
        refill(
            &mut self.origins,
            (0..envelope.size()).map(|row| {
                let columns = envelope.columns(row);
                let room = envelope.columns(columns.end - 1).end;
                count += room - columns.start;
                count - room
            }),
        );
        zero(&mut self.entries, count);
        self.multipliers.clear();
        self.multipliers.reserve(count / 2);
    }

    /// Zeroes the entries, for another matrix of the same shape.
    pub(crate) fn clear(&mut self) {
        self.entries.fill(0.0);
    }

    /// The entries in the envelope's columns.
    #[inline]
    pub(crate) fn row_mut(&mut self, row: usize) -> &mut [f64] {
        let (origin, columns) = (self.origins[row], self.envelope.columns(row));
        &mut self.entries[origin + columns.start..origin + columns.end]
    }

    /// An unknown with no pivot at all is solved as zero.
    pub(crate) fn factor(&mut self) {
        let Self { envelope, origins, ends, entries, swaps, multipliers, column_ends } = self;
        let last = |row: usize| envelope.columns(row).rfind(|column| entries[origins[row] + column] != 0.0);
        refill(ends, (0..origins.len()).map(|row| last(row).unwrap_or(0).max(row) + 1));
        swaps.clear();
        multipliers.clear();
        column_ends.clear();
        for k in 0..origins.len() {
            let below = k + 1..envelope.columns(k).end;
            let (mut best, mut size) = (k, entries[origins[k] + k].abs());
            // A row is swapped only for a clearly better one, since a swap widens the band.
            let mut needed = 2.0 * size;
            for row in below.clone() {
                if entries[origins[row] + k].abs() > needed {
                    (best, size) = (row, entries[origins[row] + k].abs());
                    needed = size;
                }
            }
            swaps.push(best);
            if best != k {
                (k..ends[k].max(ends[best]))
                    .for_each(|column| entries.swap(origins[k] + column, origins[best] + column));
                (ends[k], ends[best]) = (ends[best], ends[k].max(best + 1));
            }
            let inverse = if size == 0.0 { 0.0 } else { entries[origins[k] + k].recip() };
            entries[origins[k] + k] = inverse;
            let end = ends[k];
            for row in below {
                let factor = entries[origins[row] + k] * inverse;
                if factor != 0.0 {
                    multipliers.push((row, factor));
                    let (above, current) = entries.split_at_mut(origins[row] + k + 1);
                    add_scaled(current, -factor, &above[origins[k] + k + 1..origins[k] + end]);
                    ends[row] = ends[row].max(end);
                }
            }
            column_ends.push(multipliers.len());
        }
    }

    /// Once factored, the size of a pivot.
    pub(crate) fn pivot(&self, row: usize) -> f64 {
        Some(self.entries[self.origins[row] + row].abs()).filter(|&inverse| inverse != 0.0).map_or(0.0, f64::recip)
    }

    /// Once factored, the sign of the determinant.
    pub(crate) fn sign(&self) -> f64 {
        let flips = |(row, &other): (usize, &usize)| (other != row) != (self.entries[self.origins[row] + row] < 0.0);
        if self.swaps.iter().enumerate().map(flips).fold(false, |is_odd, flips| is_odd != flips) { -1.0 } else { 1.0 }
    }

    pub(crate) fn solve(&self, right: &mut [f64]) {
        let mut start = 0;
        for (k, (&other, &end)) in self.swaps.iter().zip(&self.column_ends).enumerate() {
            right.swap(k, other);
            let value = right[k];
            if value != 0.0 {
                self.multipliers[start..end].iter().for_each(|&(row, factor)| right[row] -= factor * value);
            }
            start = end;
        }
        for (k, (&origin, &end)) in self.origins.iter().zip(&self.ends).enumerate().rev() {
            let known = dot(&self.entries[origin + k + 1..origin + end], &right[k + 1..]);
            right[k] = (right[k] - known) * self.entries[origin + k];
        }
    }
}

#[cfg(test)]
mod tests {
    use nalgebra::DVector;

    use super::*;
    use crate::linear::testing::{band_of, local_rows};

    #[test]
    fn agrees_with_a_dense_factorisation() {
        let mut random = fastrand::Rng::with_seed(2);
        for _ in 0..200 {
            let (size, width) = (random.usize(2..40), random.usize(1..8));
            let mut matrix = local_rows(&mut random, size, size, width);
            // Zeros on the diagonal force swaps.
            (0..size).step_by(3).for_each(|index| matrix[(index, index)] = 0.0);
            let (band, mut lu) = (band_of(&matrix), Lu::default());
            lu.reset(band.envelope());
            (0..size).for_each(|row| lu.row_mut(row).copy_from_slice(band.row(row)));
            lu.factor();
            let right = DVector::from_fn(size, |_, _| random.f64());
            let mut found = right.clone();
            lu.solve(found.as_mut_slice());
            assert_eq!(lu.sign(), matrix.determinant().signum());
            let expected = matrix.lu().solve(&right).unwrap();
            assert!((found - &expected).amax() < 1e-8 * expected.amax());
        }
    }
}
