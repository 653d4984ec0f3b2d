//! The Cholesky factorisation A = L·Lᵀ of a matrix that is stored by its profile.

use std::array::from_fn;
use std::ops::Range;

use super::refill;
use super::strip::{LANES, Lanes, times};

/// Four columns of a strip. The matrices are small, so loops over single entries would cost more than their arithmetic.
type Tile = [Lanes; LANES];

/// Each strip of rows is stored in tiles, from its first entry to the diagonal. L has no entry outside that profile.
#[derive(Clone, Default)]
pub(crate) struct Cholesky {
    /// The first column of each row.
    first: Vec<usize>,
    /// Where each strip lies among the tiles.
    strips: Vec<Range<usize>>,
    /// Once factored, the diagonal holds the reciprocals of L's. What lies above it means nothing.
    tiles: Vec<Tile>,
}

impl Cholesky {
    /// Starts a matrix of zeros whose rows begin at these columns.
    pub(crate) fn reset(&mut self, first: impl IntoIterator<Item = usize>) {
        refill(&mut self.first, first);
        let mut count = 0;
        refill(
            &mut self.strips,
            self.first.chunks(LANES).enumerate().map(|(strip, first)| {
                let start = count;
                count += strip + 1 - first.iter().min().map_or(strip, |column| column / LANES);
                start..count
            }),
        );
        self.tiles.clear();
        self.tiles.resize(count, Tile::default());
    }

    /// Where an entry on or below the diagonal lies in [`Self::entries_mut`].
    #[inline]
    pub(crate) fn slot(&self, row: usize, column: usize) -> usize {
        debug_assert!((self.first[row]..=row).contains(&column));
        let strip = row / LANES;
        (self.strips[strip].end * LANES + column - (strip + 1) * LANES) * LANES + row % LANES
    }

    pub(crate) fn entries_mut(&mut self) -> &mut [f64] {
        self.tiles.as_flattened_mut().as_flattened_mut()
    }

    /// Adds to the entries of a row, from a column on.
    #[inline]
    pub(crate) fn add_to_row(&mut self, row: usize, column: usize, entries: &[f64]) {
        let first = self.slot(row, column) / LANES;
        let columns = &mut self.tiles.as_flattened_mut()[first..][..entries.len()];
        columns.iter_mut().zip(entries).for_each(|(lanes, entry)| lanes[row % LANES] += entry);
    }

    /// A row's first entry and its diagonal, as indices among the columns of all the tiles.
    #[inline]
    fn ends(&self, row: usize) -> (usize, usize) {
        let diagonal = self.slot(row, row) / LANES;
        (diagonal - (row - self.first[row]), diagonal)
    }

    /// Sets each entry from its row and column.
    #[inline]
    pub(crate) fn fill(&mut self, entry: impl Fn(usize, usize) -> f64) {
        self.entries_mut().fill(0.0);
        for row in 0..self.first.len() {
            let (start, diagonal) = self.ends(row);
            for (column, lanes) in (self.first[row]..).zip(&mut self.tiles.as_flattened_mut()[start..diagonal + 1]) {
                lanes[row % LANES] = entry(row, column);
            }
        }
    }

    /// Factors in place. `accept(row, pivot, diagonal)` judges each pivot, beside A's own diagonal entry. A row whose
    /// pivot is refused is left out: solves give it zero.
    #[inline]
    pub(crate) fn factor(&mut self, mut accept: impl FnMut(usize, f64, f64) -> bool) {
        for (strip, place) in self.strips.iter().enumerate() {
            let (done, own) = self.tiles[..place.end].split_at_mut(place.start);
            let (diagonal, left) = own.split_last_mut().expect("a strip has its diagonal");
            let own_diagonal: Lanes = from_fn(|lane| diagonal[lane][lane]);
            for (index, other) in self.strips[strip - left.len()..strip].iter().enumerate() {
                let (corner, others) = done[other.clone()].split_last().expect("a strip has its diagonal");
                let mut tile = left[index];
                let shared = index.min(others.len());
                for (own, other) in left[index - shared..index].iter().zip(&others[others.len() - shared..]) {
                    subtract_product(&mut tile, own, other);
                }
                divide(&mut tile, corner);
                subtract_product(diagonal, &tile, &tile);
                left[index] = tile;
            }
            let mut tile = *diagonal;
            for column in 0..LANES {
                let (row, pivot) = (strip * LANES + column, tile[column][column]);
                let is_taken = row < self.first.len() && accept(row, pivot, own_diagonal[column]);
                // The next pivot waits for the division alone, and not for the square root too.
                let (reciprocal, root) = if is_taken { (pivot.recip(), pivot.sqrt()) } else { (0.0, 0.0) };
                let (below, inverse) = (tile[column], root * reciprocal);
                eliminate(&mut tile, column, from_fn(|row| below[row] * reciprocal));
                tile[column] = from_fn(|row| below[row] * inverse);
                tile[column][column] = inverse;
            }
            *diagonal = tile;
        }
    }

    /// L's diagonal entry; 0 for a row that was left out.
    pub(crate) fn diagonal(&self, row: usize) -> f64 {
        let inverse = self.tiles.as_flattened().as_flattened()[self.slot(row, row)];
        if inverse == 0.0 { 0.0 } else { inverse.recip() }
    }

    /// A strip's tile on the diagonal, and those left of it.
    #[inline]
    fn strip(&self, strip: usize) -> (&Tile, &[Tile]) {
        self.tiles[self.strips[strip].clone()].split_last().expect("a strip has its diagonal")
    }

    /// Multiplies by L⁻¹.
    pub(crate) fn forward(&self, vector: &mut [f64]) {
        let Some(start) = vector.iter().position(|&entry| entry != 0.0) else { return };
        for strip in start / LANES..self.strips.len() {
            let ((diagonal, left), (done, rest)) = (self.strip(strip), vector.split_at_mut(strip * LANES));
            let known = times(left.as_flattened(), &done[(strip - left.len()) * LANES..]);
            update(rest, |own| {
                for lane in 0..LANES {
                    let sum = (0..lane).fold(known[lane], |sum, before| sum + diagonal[before][lane] * own[before]);
                    own[lane] = (own[lane] - sum) * diagonal[lane][lane];
                }
            });
        }
    }

    /// The same for each row of a strip, whose columns run from `first` to the end of a diagonal block.
    #[inline]
    pub(crate) fn forward_strip(&self, first: usize, strip: &mut [Lanes]) {
        let (entries, mut index) = (self.tiles.as_flattened(), 0);
        while index < strip.len() {
            let (row, (done, rest)) = (first + index, strip.split_at_mut(index));
            if let Some(own) = rest.first_chunk_mut().filter(|_| row.is_multiple_of(LANES)) {
                let ((diagonal, left), mut tile) = (self.strip(row / LANES), *own);
                let (left, count) = (left.as_flattened(), index.min(left.len() * LANES));
                subtract_product(&mut tile, &done[index - count..], &left[left.len() - count..]);
                divide(&mut tile, diagonal);
                (*own, index) = (tile, index + LANES);
            } else {
                let ((start, diagonal), lane) = (self.ends(row), row % LANES);
                let (mut own, count) = (rest[0], index.min(diagonal - start));
                for (entry, earlier) in entries[diagonal - count..diagonal].iter().zip(&done[index - count..]) {
                    own = from_fn(|i| own[i] - entry[lane] * earlier[i]);
                }
                (rest[0], index) = (from_fn(|i| own[i] * entries[diagonal][lane]), index + 1);
            }
        }
    }

    /// Multiplies by L⁻ᵀ.
    pub(crate) fn backward(&self, vector: &mut [f64]) {
        for strip in (0..self.strips.len()).rev() {
            let ((diagonal, left), (earlier, rest)) = (self.strip(strip), vector.split_at_mut(strip * LANES));
            let own = update(rest, |own| {
                for lane in (0..LANES).rev() {
                    let rest =
                        (lane + 1..LANES).rfold(own[lane], |rest, later| rest - diagonal[lane][later] * own[later]);
                    own[lane] = rest * diagonal[lane][lane];
                }
            });
            for (entry, column) in earlier[(strip - left.len()) * LANES..].iter_mut().zip(left.as_flattened()) {
                *entry -= (own[0] * column[0] + own[2] * column[2]) + (own[1] * column[1] + own[3] * column[3]);
            }
        }
    }

    /// Multiplies by A⁻¹.
    pub(crate) fn solve(&self, vector: &mut [f64]) {
        self.forward(vector);
        self.backward(vector);
    }
}

/// `tile −= left · rightᵀ`
#[inline(always)]
fn subtract_product(tile: &mut Tile, left: &[Lanes], right: &[Lanes]) {
    for (left, right) in left.iter().zip(right) {
        *tile = from_fn(|column| from_fn(|row| tile[column][row] - left[row] * right[column]));
    }
}

/// Multiplies on the right by L⁻ᵀ, for a tile L on the factor's diagonal.
#[inline(always)]
fn divide(tile: &mut Tile, diagonal: &Tile) {
    for (column, &factors) in diagonal.iter().enumerate() {
        tile[column] = from_fn(|row| tile[column][row] * factors[column]);
        eliminate(tile, column, factors);
    }
}

/// Takes one column, times each of these factors, from the later ones.
#[inline(always)]
fn eliminate(tile: &mut Tile, column: usize, factors: Lanes) {
    for later in column + 1..LANES {
        tile[later] = from_fn(|row| tile[later][row] - tile[column][row] * factors[later]);
    }
}

/// Changes the first four values, which are padded with zeros if there are fewer, and returns them.
#[inline(always)]
fn update(values: &mut [f64], change: impl FnOnce(&mut Lanes)) -> Lanes {
    let mut lanes = from_fn(|lane| values.get(lane).copied().unwrap_or(0.0));
    change(&mut lanes);
    (0..LANES).for_each(|lane| values.get_mut(lane).into_iter().for_each(|value| *value = lanes[lane]));
    lanes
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

    #[test]
    fn a_strip_on_any_block_is_solved_as_its_rows_would_be() {
        let mut random = fastrand::Rng::with_seed(3);
        for _ in 0..200 {
            let block = random.usize(0..6)..random.usize(6..20);
            let (size, zeros) = (block.end + random.usize(0..5), random.usize(0..4));
            let mut cholesky = Cholesky::default();
            cholesky.reset((0..size).map(|i| if block.contains(&i) { random.usize(block.start..=i) } else { i }));
            cholesky.fill(|i, j| if i == j { 20.0 } else { ((3 * i + j) as f64).sin() });
            cholesky.factor(|_, pivot, _| pivot > 0.0);
            let given = Vec::from_iter((0..block.len()).map(|k| from_fn(|_| f64::from(k >= zeros) * random.f64())));
            let mut strip = given.clone();
            let lead = zeros.min(block.len());
            cholesky.forward_strip(block.start + lead, &mut strip[lead..]);
            for lane in 0..LANES {
                let mut row = vec![0.0; size];
                row[block.clone()].iter_mut().zip(&given).for_each(|(entry, column)| *entry = column[lane]);
                cholesky.forward(&mut row);
                assert!(row[block.clone()].iter().zip(&strip).all(|(a, b)| (a - b[lane]).abs() < 1e-15));
            }
        }
    }

    #[test]
    fn a_refused_row_is_left_out() {
        let rows = local_rows(&mut fastrand::Rng::with_seed(2), 10, 10, 3);
        let matrix = &rows * rows.transpose() + DMatrix::identity(10, 10);
        for refused in 0..10 {
            let (mut cholesky, mut found) = (Cholesky::default(), DVector::repeat(10, 1.0));
            cholesky.reset([0; 10]);
            cholesky.fill(|i, j| matrix[(i, j)]);
            cholesky.factor(|row, _, diagonal| row != refused && diagonal == matrix[(row, row)]);
            cholesky.solve(found.as_mut_slice());
            let rest = matrix.clone().remove_row(refused).remove_column(refused);
            let expected = rest.cholesky().unwrap().solve(&DVector::repeat(9, 1.0)).insert_row(refused, 0.0);
            assert!((found - expected).amax() < 1e-13);
        }
    }
}
