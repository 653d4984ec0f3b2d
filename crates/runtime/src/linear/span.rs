//! An orthonormal basis for rows that may be redundant: B = Q·R by Gram-Schmidt with pivoting.

use super::{add_scaled, dot, norm, zero};

/// A column that lies nearer than this to the span of the others, for its size, is redundant. Nearer a singular pose
/// than this, rounding in the positions does more harm than leaving the row out for an instant.
pub(crate) const INDEPENDENT: f64 = 4e-6;

/// A chosen pivot is dropped, for one evaluation, only when it falls this far.
const LOST: f64 = 1e-8;

/// Whitened rows, as columns.
///
/// The pivots are chosen once for each step, on the constraints. The stages of a step lie a little off them, where
/// redundant rows seem independent; and a choice that changed between stages would make the motion rough.
#[derive(Clone, Default)]
pub(crate) struct Span {
    size: usize,
    columns: Vec<f64>,
    scales: Vec<f64>,
    /// Columns, pivots first.
    order: Vec<usize>,
    rank: usize,
    lost: usize,
    basis: Vec<f64>,
    /// R on the pivots, column by column. A lost pivot has an infinite diagonal, so that solves give it zero.
    upper: Vec<f64>,
}

impl Span {
    /// Starts again with `count` columns of zeros. The pivots stay.
    pub(crate) fn reset(&mut self, size: usize, count: usize) {
        self.size = size;
        zero(&mut self.columns, size * count);
        zero(&mut self.scales, count);
    }

    pub(crate) fn column(&self, index: usize) -> &[f64] {
        &self.columns[index * self.size..][..self.size]
    }

    pub(crate) fn column_mut(&mut self, index: usize) -> &mut [f64] {
        &mut self.columns[index * self.size..][..self.size]
    }

    /// Measures these columns against `factor` times the largest of them, so that one that is only rounding counts
    /// as zero.
    pub(crate) fn share_scale(&mut self, columns: std::ops::Range<usize>, factor: f64) {
        let scale = columns.clone().map(|index| factor * norm(self.column(index))).fold(f64::MIN_POSITIVE, f64::max);
        self.scales[columns].fill(scale);
    }

    /// What a column is measured against; 1 if that is zero.
    pub(crate) fn scale(&self, column: usize) -> f64 {
        if self.scales[column] > f64::MIN_POSITIVE { self.scales[column] } else { 1.0 }
    }

    pub(crate) fn rank(&self) -> usize {
        self.rank
    }

    pub(crate) fn pivots(&self) -> &[usize] {
        &self.order[..self.rank]
    }

    pub(crate) fn dependents(&self) -> &[usize] {
        &self.order[self.rank..]
    }

    /// Picks the pivots, taking all that it can from the first `preferred` columns, and none that is less
    /// than `independent` of those before.
    pub(crate) fn choose(&mut self, preferred: usize, independent: f64) {
        let (n, count) = (self.size, self.scales.len());
        self.order.clear();
        self.order.extend(0..count);
        self.rank = 0;
        let residuals = &mut self.basis;
        residuals.clone_from(&self.columns);
        for end in [preferred, count] {
            while self.rank < n.min(end) {
                let share = |place: usize| {
                    let column = self.order[place];
                    norm(&residuals[column * n..][..n]) / self.scales[column]
                };
                let shares = (self.rank..end).map(|place| (place, share(place)));
                let Some((best, _)) =
                    shares.filter(|(_, share)| *share > independent).max_by(|a, b| a.1.total_cmp(&b.1))
                else {
                    break;
                };
                self.order.swap(self.rank, best);
                let pivot = self.order[self.rank];
                self.rank += 1;
                for &other in &self.order[self.rank..] {
                    let [pivot, other] = residuals
                        .get_disjoint_mut([pivot * n..(pivot + 1) * n, other * n..(other + 1) * n])
                        .expect("the order holds each column once");
                    add_scaled(other, -dot(pivot, other) / dot(pivot, pivot), pivot);
                }
            }
        }
    }

    /// Builds Q and R on the chosen pivots.
    pub(crate) fn factor(&mut self) {
        let (n, rank) = (self.size, self.rank);
        zero(&mut self.basis, n * rank);
        zero(&mut self.upper, rank * rank);
        self.lost = 0;
        for k in 0..rank {
            let pivot = self.order[k];
            let (earlier, rest) = self.basis.split_at_mut(k * n);
            let (direction, upper) = (&mut rest[..n], &mut self.upper[k * rank..][..=k]);
            direction.copy_from_slice(&self.columns[pivot * n..][..n]);
            // Twice is enough to stay orthogonal to rounding (Kahan).
            for _ in 0..2 {
                for (other, entry) in earlier.chunks_exact(n).zip(upper.iter_mut()) {
                    let along = dot(other, direction);
                    *entry += along;
                    add_scaled(direction, -along, other);
                }
            }
            let length = norm(direction);
            let is_lost = length <= LOST * self.scales[pivot];
            self.lost += usize::from(is_lost);
            upper[k] = if is_lost { f64::INFINITY } else { length };
            let inverse = 1.0 / upper[k];
            direction.iter_mut().for_each(|entry| *entry *= inverse);
        }
    }

    /// How near the pivots come to being dependent: 1 if they are orthogonal, 0 at a singular pose.
    pub(crate) fn independence(&self) -> f64 {
        let shares =
            self.pivots().iter().enumerate().map(|(k, &pivot)| self.upper[k * self.rank + k] / self.scales[pivot]);
        shares.fold(if self.lost > 0 { 0.0 } else { 1.0 }, f64::min)
    }

    /// Takes from `motion` its part in the span.
    pub(crate) fn remove_from(&self, motion: &mut [f64]) {
        if self.rank - self.lost == self.size {
            // Exactly, so that what is held fast does not creep by rounding.
            return motion.fill(0.0);
        }
        for _ in 0..2 {
            for direction in self.basis.chunks_exact(self.size) {
                add_scaled(motion, -dot(direction, motion), direction);
            }
        }
    }

    /// Adds to `motion` the least motion that gives each pivot column the value `target(column)`.
    pub(crate) fn add_reaching(&self, target: impl Fn(usize) -> f64, motion: &mut [f64], scratch: &mut Vec<f64>) {
        zero(scratch, self.rank);
        for (k, direction) in self.basis.chunks_exact(self.size).enumerate() {
            let upper = &self.upper[k * self.rank..][..=k];
            scratch[k] = (target(self.order[k]) - dot(&upper[..k], scratch)) / upper[k];
            add_scaled(motion, scratch[k], direction);
        }
    }

    /// Writes the combination of the pivots that equals the part of `motion` in the span.
    pub(crate) fn express(&self, motion: &[f64], weights: &mut [f64]) {
        for (weight, direction) in weights.iter_mut().zip(self.basis.chunks_exact(self.size)) {
            *weight = dot(direction, motion);
        }
        for k in (0..self.rank).rev() {
            let upper = &self.upper[k * self.rank..][..=k];
            let weight = weights[k] / upper[k];
            weights[k] = weight;
            add_scaled(&mut weights[..k], -weight, upper);
        }
    }
}
