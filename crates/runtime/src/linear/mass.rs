//! The Cholesky factor of the mass matrix, M = L·Lᵀ.
//!
//! In the *whitened* rates u = Lᵀ·v the kinetic energy is |u|²/2, so that Gauss's principle is plain projection.

use super::{add_scaled, dot};

/// Stored by its profile: each row from its first entry to the diagonal. Separate bodies cost only their own blocks.
#[derive(Clone, Default)]
pub(crate) struct Mass {
    first: Vec<usize>,
    starts: Vec<usize>,
    entries: Vec<f64>,
}

impl Mass {
    /// Makes room for entries at these (row, column) places, with row ≥ column.
    pub(crate) fn new(size: usize, places: impl Iterator<Item = (usize, usize)>) -> Self {
        let mut first: Vec<usize> = (0..size).collect();
        for (row, column) in places {
            first[row] = first[row].min(column);
        }
        let mut starts = vec![0];
        for (row, first) in first.iter().enumerate() {
            starts.push(starts[row] + row + 1 - first);
        }
        Self { entries: vec![0.0; starts[size]], first, starts }
    }

    pub(crate) fn size(&self) -> usize {
        self.first.len()
    }

    pub(crate) fn clear(&mut self) {
        self.entries.fill(0.0);
    }

    #[inline]
    pub(crate) fn add(&mut self, row: usize, column: usize, value: f64) {
        self.entries[self.starts[row] + column - self.first[row]] += value;
    }

    pub(crate) fn largest_diagonal(&self) -> f64 {
        self.starts[1..].iter().fold(0.0, |most, end| self.entries[end - 1].max(most))
    }

    /// Factors in place. Fails with the first rate that keeps less than `least_share` of its own inertia once the
    /// earlier ones are free to move.
    pub(crate) fn factor(&mut self, least_share: f64) -> Result<(), usize> {
        // The square of a rounded zero, such as an arm of length cos 90°, is no inertia.
        let negligible = 1e-28 * self.largest_diagonal();
        for row in 0..self.size() {
            let (done, rest) = self.entries.split_at_mut(self.starts[row]);
            let first = self.first[row];
            let current = &mut rest[..=row - first];
            for column in first..row {
                let other = &done[self.starts[column]..self.starts[column + 1]];
                let shared = first.max(self.first[column]);
                let known = dot(&current[shared - first..column - first], &other[shared - self.first[column]..]);
                current[column - first] = (current[column - first] - known) / other[other.len() - 1];
            }
            let (off_diagonal, diagonal) = current.split_at_mut(row - first);
            let pivot = diagonal[0] - dot(off_diagonal, off_diagonal);
            if pivot.is_nan() || pivot <= negligible.max(least_share * diagonal[0]) {
                return Err(row);
            }
            diagonal[0] = pivot.sqrt();
        }
        Ok(())
    }

    #[inline]
    fn row(&self, row: usize) -> (&[f64], f64) {
        let end = self.starts[row + 1] - 1;
        (&self.entries[self.starts[row]..end], self.entries[end])
    }

    /// Once factored, the least inertia that any rate has of its own.
    pub(crate) fn least_pivot(&self) -> f64 {
        (0..self.size()).map(|row| self.row(row).1.powi(2)).fold(f64::INFINITY, f64::min)
    }

    /// Turns a force or an impulse into its whitened effect: multiplies by L⁻¹.
    pub(crate) fn whiten(&self, force: &mut [f64]) {
        let start = force.iter().position(|&entry| entry != 0.0).unwrap_or(force.len());
        for row in start..self.size() {
            let (off_diagonal, diagonal) = self.row(row);
            force[row] = (force[row] - dot(off_diagonal, &force[self.first[row]..])) / diagonal;
        }
    }

    /// Turns a whitened motion back into rates: multiplies by L⁻ᵀ.
    pub(crate) fn unwhiten(&self, motion: &mut [f64]) {
        for row in (0..self.size()).rev() {
            let (off_diagonal, diagonal) = self.row(row);
            let value = motion[row] / diagonal;
            motion[row] = value;
            add_scaled(&mut motion[self.first[row]..], -value, off_diagonal);
        }
    }
}
