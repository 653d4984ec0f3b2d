//! How well the data determine each unknown.

use nalgebra::{DMatrix, DVector};

use super::least_squares::Solution;

/// Combinations of the scaled unknowns that have less effect than this are beyond the accuracy of the differences.
const SINGULAR: f64 = 1e-5;

/// What can be said of a [`Solution`], to first order.
pub(super) struct Uncertainty {
    /// None for an unknown that is not determined, or if there are no more residuals than unknowns.
    pub(super) standard_errors: Vec<Option<f64>>,
    /// Unknowns that have no effect.
    pub(super) idle: Vec<usize>,
    /// Groups of unknowns in which a change of one is undone by the others.
    pub(super) confounded: Vec<Vec<usize>>,
    /// Each pair of determined unknowns, with the correlation of their estimates.
    pub(super) correlations: Vec<(usize, usize, f64)>,
}

/// The eigenvectors of JᵀJ, with the columns of J scaled to unit length. Squaring loses nothing above [`SINGULAR`].
pub(super) struct Factors {
    /// One over the length of each column; 0 if it has none.
    scales: DVector<f64>,
    squares: DVector<f64>,
    vectors: DMatrix<f64>,
}

impl Factors {
    pub(super) fn new(jacobian: &DMatrix<f64>) -> Self {
        let lengths = jacobian.column_iter().map(|column| column.norm());
        let scales = DVector::from_iterator(jacobian.ncols(), lengths.map(|l| if l > 0.0 { 1.0 / l } else { 0.0 }));
        let eigen = jacobian.tr_mul(jacobian).component_mul(&(&scales * scales.transpose())).symmetric_eigen();
        Self { scales, squares: eigen.eigenvalues, vectors: eigen.eigenvectors }
    }

    /// (JᵀJ + damping·diag JᵀJ)⁻¹, without the combinations that have no effect.
    pub(super) fn inverse(&self, damping: f64) -> DMatrix<f64> {
        let weights = self.squares.map(|square| if square > SINGULAR.powi(2) { 1.0 / (square + damping) } else { 0.0 });
        let vectors = DMatrix::from_diagonal(&self.scales) * &self.vectors;
        &vectors * DMatrix::from_diagonal(&weights) * vectors.transpose()
    }

    fn confounded(&self) -> Vec<Vec<usize>> {
        let lost = self.squares.map(|square| f64::from(square <= SINGULAR.powi(2)));
        let projection = &self.vectors * DMatrix::from_diagonal(&lost) * self.vectors.transpose();
        let mut groups: Vec<Vec<usize>> = Vec::new();
        for unknown in (0..lost.len()).filter(|&i| self.scales[i] > 0.0 && projection[(i, i)] > 1e-6) {
            let linked = |group: &mut Vec<usize>| group.iter().any(|&other| projection[(unknown, other)].abs() > 1e-6);
            let mut group: Vec<usize> = groups.extract_if(.., linked).flatten().chain([unknown]).collect();
            group.sort_unstable();
            groups.push(group);
        }
        groups
    }
}

impl Uncertainty {
    /// `sources` numbers the measured column of each residual. Each column's scatter is estimated by itself, so the
    /// covariance is (JᵀJ)⁻¹·Jᵀ·S·J·(JᵀJ)⁻¹, with S the variance of each residual.
    pub(super) fn new(solution: &Solution, sources: &[usize]) -> Self {
        let (factors, count) = (Factors::new(&solution.jacobian), solution.values.len());
        let rank = factors.squares.iter().filter(|&&square| square > SINGULAR.powi(2)).count();
        let mut sums = vec![(0.0, 0.0); sources.iter().max().map_or(0, |last| last + 1)];
        for (&source, residual) in sources.iter().zip(&solution.residuals) {
            sums[source] = (sums[source].0 + residual * residual, sums[source].1 + 1.0);
        }
        let freedom = 1.0 - rank as f64 / sources.len() as f64;
        let inverse = factors.inverse(0.0);
        let mut influence = &solution.jacobian * &inverse;
        for (mut row, &source) in influence.row_iter_mut().zip(sources) {
            row *= (sums[source].0 / (sums[source].1 * freedom)).sqrt();
        }

        let confounded = factors.confounded();
        let determined = |&i: &usize| factors.scales[i] > 0.0 && !confounded.iter().any(|group| group.contains(&i));
        let error = |i: usize| Some(influence.column(i).norm()).filter(|error| determined(&i) && error.is_finite());
        let pairs = (0..count).filter(determined).flat_map(|j| (0..j).filter(determined).map(move |i| (i, j)));
        let correlation = |(i, j)| (i, j, inverse[(i, j)] / (inverse[(i, i)] * inverse[(j, j)]).sqrt());
        Self {
            standard_errors: (0..count).map(error).collect(),
            idle: (0..count).filter(|&i| factors.scales[i] == 0.0).collect(),
            correlations: pairs.map(correlation).collect(),
            confounded,
        }
    }
}
