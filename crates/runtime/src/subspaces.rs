//! The row space and the null space of a matrix whose rows may be redundant.
//!
//! The factorisation that serves the steps keeps its pivots and has no null space. nalgebra's pivoted QR and SVD would
//! mix the coordinates that no row involves.

use nalgebra::DMatrix;

/// Rows of constraints that differ by less than this, relative to the largest, are one.
pub(crate) const RANK_TOLERANCE: f64 = 1e-9;

/// Orthonormal bases, as columns. A coordinate that no row involves is by itself a column of `null`.
pub(crate) struct Subspaces {
    pub(crate) span: DMatrix<f64>,
    pub(crate) null: DMatrix<f64>,
}

impl Subspaces {
    /// Householder reflections with full pivoting, until no row has more than `negligible` left.
    pub(crate) fn new(matrix: &DMatrix<f64>, negligible: f64) -> Self {
        let size = matrix.ncols();
        let mut rest = matrix.transpose();
        let mut basis = DMatrix::identity(size, size);
        let mut pivots = Vec::new();
        while pivots.len() < size {
            let longest = rest.column_iter().map(|row| row.norm()).enumerate().max_by(|a, b| a.1.total_cmp(&b.1));
            let Some((row, length)) = longest.filter(|&(_, length)| length > negligible) else { break };
            let mut normal = rest.column(row).into_owned();
            let pivot = normal.iamax();
            normal[pivot] += length.copysign(normal[pivot]);
            normal.normalize_mut();
            let (of_rest, of_basis) = (rest.tr_mul(&normal), &basis * &normal);
            rest.ger(-2.0, &normal, &of_rest, 1.0);
            basis.ger(-2.0, &of_basis, &normal, 1.0);
            rest.row_mut(pivot).fill(0.0);
            pivots.push(pivot);
        }
        let others: Vec<usize> = (0..size).filter(|index| !pivots.contains(index)).collect();
        Self { span: basis.select_columns(&pivots), null: basis.select_columns(&others) }
    }

    pub(crate) fn of_rows(matrix: &DMatrix<f64>) -> Self {
        Self::new(matrix, RANK_TOLERANCE * largest(matrix.iter()).max(1e-4))
    }

    /// The pseudo-inverse of the matrix that these are the subspaces of.
    pub(crate) fn inverse(&self, matrix: &DMatrix<f64>) -> DMatrix<f64> {
        &self.span * left_inverse(matrix * &self.span)
    }

    /// Picks as many coordinates as the rank, such that the rows determine them. Those in `chosen` come first; then
    /// the one of highest `priority` among those that are not poorly determined. That is judged in these `units`, which
    /// the rows are in, and where there is a choice also as the model is written, in which its user will read them.
    pub(crate) fn dependents<P: Ord>(
        &self,
        chosen: &[usize],
        units: &[f64],
        priority: impl Fn(usize) -> P,
    ) -> Vec<usize> {
        const FAIR_SHARES: [f64; 2] = [1e-3, 0.05];
        if self.span.is_empty() {
            return Vec::new();
        }
        let as_written = self.span.map_with_location(|index, _, entry| entry / units[index]).qr().q();
        let mut rests = [self.span.transpose(), as_written.transpose()];
        let mut pick = |step: usize| {
            let mut fit = Vec::from_iter(0..units.len());
            for (rest, share) in rests.iter().zip(FAIR_SHARES) {
                let enough = share * fit.iter().map(|&index| rest.column(index).norm()).fold(0.0, f64::max);
                fit.retain(|&index| rest.column(index).norm() >= enough);
            }
            let index = chosen.get(step).copied().or_else(|| fit.into_iter().max_by_key(|&index| priority(index)))?;
            for rest in &mut rests {
                let Some(unit) = rest.column(index).try_normalize(0.0) else { continue };
                let along = rest.tr_mul(&unit);
                rest.ger(-1.0, &unit, &along, 1.0);
            }
            Some(index)
        };
        (0..self.span.ncols()).filter_map(&mut pick).collect()
    }
}

/// The least-squares inverse of a matrix with independent columns.
pub(crate) fn left_inverse(matrix: DMatrix<f64>) -> DMatrix<f64> {
    let (rows, columns) = matrix.shape();
    if columns == 0 {
        return DMatrix::zeros(0, rows);
    }
    let (q, r) = matrix.qr().unpack();
    r.solve_upper_triangular(&q.transpose()).unwrap_or_else(|| DMatrix::from_element(columns, rows, f64::NAN))
}

/// The largest magnitude; 0 of none.
pub(crate) fn largest<'a>(values: impl IntoIterator<Item = &'a f64>) -> f64 {
    values.into_iter().fold(0.0, |largest, value| value.abs().max(largest))
}

pub(crate) fn all_finite<'a>(values: impl IntoIterator<Item = &'a f64>) -> bool {
    values.into_iter().all(|value| value.is_finite())
}
