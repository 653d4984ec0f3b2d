//! Square matrices whose entries lie in a band of varying width about the diagonal.

use std::ops::{Index, IndexMut, Range};

use super::strip::{LANES, Lanes};
use super::{dot, refill, zero};

/// Where a matrix may have entries. It is symmetric, and neither edge ever moves left, so elimination stays inside it.
/// A block-diagonal matrix and a dense one are both special cases.
#[derive(Clone, Default)]
pub(crate) struct Envelope {
    columns: Vec<Range<usize>>,
}

impl Envelope {
    /// The least envelope in which each row reaches this end.
    pub(crate) fn set(&mut self, ends: impl IntoIterator<Item = usize>) {
        self.columns.clear();
        let (mut start, mut reached) = (0, 0);
        for (row, end) in ends.into_iter().enumerate() {
            reached = end.max(reached).max(row + 1);
            while start < row && self.columns[start].end <= row {
                start += 1;
            }
            self.columns.push(start..reached);
        }
    }

    /// The envelope of some rows of `whole`, ascending, and of the same columns.
    pub(crate) fn restrict(&mut self, whole: &Self, chosen: &[usize]) {
        let mut end = 0;
        self.set(chosen.iter().map(|&row| {
            while chosen.get(end).is_some_and(|&other| other < whole.columns[row].end) {
                end += 1;
            }
            end
        }));
    }

    pub(crate) fn size(&self) -> usize {
        self.columns.len()
    }

    #[inline]
    pub(crate) fn columns(&self, row: usize) -> Range<usize> {
        self.columns[row].clone()
    }
}

#[derive(Clone, Default)]
pub(crate) struct Band {
    envelope: Envelope,
    /// For each row, where its column 0 would lie among the entries.
    origins: Vec<usize>,
    entries: Vec<f64>,
}

impl Band {
    /// Starts a matrix of zeros.
    pub(crate) fn reset(&mut self, envelope: &Envelope) {
        self.envelope.columns.clone_from(&envelope.columns);
        let mut count = 0;
        refill(
            &mut self.origins,
            envelope.columns.iter().map(|columns| {
                count += columns.len();
                count - columns.end
            }),
        );
        zero(&mut self.entries, count);
    }

    /// A diagonal block that nothing outside it touches.
    pub(crate) fn block(&self, rows: Range<usize>) -> Self {
        let (mut envelope, mut block) = (Envelope::default(), Self::default());
        envelope.set(rows.clone().map(|row| self.columns(row).end - rows.start));
        block.reset(&envelope);
        for (index, row) in rows.enumerate() {
            block.row_mut(index).copy_from_slice(self.row(row));
        }
        block
    }

    pub(crate) fn clear(&mut self) {
        self.entries.fill(0.0);
    }

    pub(crate) fn envelope(&self) -> &Envelope {
        &self.envelope
    }

    #[inline]
    pub(crate) fn columns(&self, row: usize) -> Range<usize> {
        self.envelope.columns(row)
    }

    /// The entries in [`Self::columns`].
    #[inline]
    pub(crate) fn row(&self, row: usize) -> &[f64] {
        let (origin, columns) = (self.origins[row], self.columns(row));
        &self.entries[origin + columns.start..origin + columns.end]
    }

    #[inline]
    pub(crate) fn row_mut(&mut self, row: usize) -> &mut [f64] {
        let (origin, columns) = (self.origins[row], self.columns(row));
        &mut self.entries[origin + columns.start..origin + columns.end]
    }

    /// Adds a tile to the entries at up to four rows and columns, ascending, which must lie in the envelope.
    #[inline]
    pub(crate) fn add_tile(&mut self, rows: &[usize], columns: &[usize], tile: &[Lanes; LANES]) {
        let together = columns.last_chunk::<LANES>().filter(|it| it[LANES - 1] - it[0] == LANES - 1);
        for (&row, terms) in rows.iter().zip(tile) {
            let entries = &mut self.entries[self.origins[row]..];
            match together {
                Some(&[first, ..]) => {
                    entries[first..first + LANES].iter_mut().zip(terms).for_each(|(entry, term)| *entry += term);
                }
                None => columns.iter().zip(terms).for_each(|(&column, term)| entries[column] += term),
            }
        }
    }

    /// One entry of the product with a vector.
    #[inline]
    pub(crate) fn row_dot(&self, row: usize, vector: &[f64]) -> f64 {
        dot(self.row(row), &vector[self.columns(row)])
    }

    /// Any entry, inside the envelope or not.
    #[inline]
    pub(crate) fn get(&self, row: usize, column: usize) -> f64 {
        if self.columns(row).contains(&column) { self[(row, column)] } else { 0.0 }
    }

    /// Multiplies each entry of the lower half by the scales of its row and column, and copies it to the upper half.
    pub(crate) fn scale_lower_half_and_mirror(&mut self, scales: &[f64]) {
        for (row, (columns, &origin)) in self.envelope.columns.iter().zip(&self.origins).enumerate() {
            let (above, own) = self.entries.split_at_mut(origin + columns.start);
            let others = scales[columns.start..row].iter().zip(&self.origins[columns.start..row]);
            for (entry, (scale, other_origin)) in own.iter_mut().zip(others) {
                *entry *= scales[row] * scale;
                above[other_origin + row] = *entry;
            }
            own[row - columns.start] *= scales[row] * scales[row];
        }
    }
}

impl Index<(usize, usize)> for Band {
    type Output = f64;

    #[inline]
    fn index(&self, (row, column): (usize, usize)) -> &f64 {
        debug_assert!(self.columns(row).contains(&column));
        &self.entries[self.origins[row] + column]
    }
}

impl IndexMut<(usize, usize)> for Band {
    #[inline]
    fn index_mut(&mut self, (row, column): (usize, usize)) -> &mut f64 {
        debug_assert!(self.columns(row).contains(&column));
        &mut self.entries[self.origins[row] + column]
    }
}
