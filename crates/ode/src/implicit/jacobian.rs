//! The Jacobian J, dense or sparse, and the factors of Newton's iteration matrices I − hλJ for the eigenvalues λ of A.

use super::dense_lu::DenseLu;
use super::prices::Prices;
use super::sparse_lu::SparseLu;
use super::structure::Structure;
use super::tableau::{COMPLEX_EIGENVALUES, PAIRS, REAL_EIGENVALUE};
use crate::{Counted, Pattern};

/// Up to this size the Jacobian is dense, whatever its pattern: sparsity would save less than it costs to find.
const ALWAYS_DENSE: usize = 24;

/// Its storage is allocated when it is first evaluated, so that asking for its prices takes no n².
#[derive(Clone, Debug)]
pub(crate) struct Jacobian {
    size: usize,
    pattern: Option<Pattern>,
    /// Whether the problem's pattern may no longer be `pattern`.
    is_pattern_stale: bool,
    factors: Factors,
    prices: Prices,
    /// Column after column, or by the slots of the elimination.
    entries: Vec<f64>,
    /// Zero between uses.
    direction: Vec<f64>,
    product: Vec<f64>,
}

#[derive(Clone, Debug)]
enum Factors {
    Dense(DenseLu<false>, [DenseLu<true>; PAIRS]),
    Sparse(Structure, SparseLu<1>, [SparseLu<2>; PAIRS]),
}

impl Jacobian {
    pub(super) fn new(size: usize) -> Self {
        Self {
            size,
            pattern: None,
            is_pattern_stale: true,
            factors: Factors::Dense(Default::default(), Default::default()),
            prices: Prices::dense(size),
            entries: Vec::new(),
            direction: vec![0.0; size],
            product: vec![0.0; size],
        }
    }

    /// The prices to hope for before the pattern is known: a sparse problem costs about what a small one does.
    pub(crate) fn least_prices(size: usize) -> Prices {
        Prices::dense(size.min(ALWAYS_DENSE))
    }

    /// As of the last [`Self::analyse`].
    pub(crate) fn prices(&self) -> Prices {
        self.prices
    }

    /// The equations may have changed.
    pub(crate) fn invalidate_pattern(&mut self) {
        self.is_pattern_stale = true;
    }

    /// Brings the structure and the prices up to date. An unchanged pattern costs one comparison.
    pub(crate) fn analyse(&mut self, problem: &mut Counted) {
        if !std::mem::take(&mut self.is_pattern_stale) || self.size <= ALWAYS_DENSE {
            return;
        }
        let pattern = problem.problem.pattern();
        if pattern == self.pattern.as_ref() {
            return;
        }
        self.pattern = pattern.cloned();
        match (pattern.and_then(|pattern| Structure::new(self.size, pattern)), &self.factors) {
            (Some(structure), _) => {
                self.prices = Prices::sparse(self.size, &structure);
                self.factors = Factors::Sparse(structure, Default::default(), Default::default());
            }
            (None, Factors::Sparse(..)) => {
                self.prices = Prices::dense(self.size);
                self.factors = Factors::Dense(Default::default(), Default::default());
            }
            (None, Factors::Dense(..)) => {}
        }
    }

    pub(super) fn evaluate(&mut self, problem: &mut Counted, t: f64, y: &[f64]) {
        self.analyse(problem);
        problem.counts.jacobians += 1;
        problem.problem.linearize(t, y);
        let Self { size, entries, direction, product, .. } = self;
        let Factors::Sparse(structure, ..) = &self.factors else {
            entries.resize(*size * *size, 0.0);
            for (index, column) in entries.chunks_exact_mut(*size).enumerate() {
                direction[index] = 1.0;
                problem.jacobian_product(direction, column);
                direction[index] = 0.0;
            }
            return;
        };
        entries.clear();
        entries.resize(structure.elimination.slots(), 0.0);
        for colour in &structure.colours {
            colour.columns.iter().for_each(|&column| direction[column] = 1.0);
            problem.jacobian_product(direction, product);
            colour.columns.iter().for_each(|&column| direction[column] = 0.0);
            colour.entries.iter().for_each(|entry| entries[entry.slot] = product[entry.row]);
        }
    }

    /// The components whose rows are taken as zero here. Nothing depends on them.
    pub(super) fn quadratures(&self) -> &[usize] {
        match &self.factors {
            Factors::Dense(..) => &[],
            Factors::Sparse(structure, ..) => &structure.quadratures,
        }
    }

    pub(crate) fn multiply(&self, direction: &[f64], product: &mut [f64]) {
        product.fill(0.0);
        if let Factors::Sparse(structure, ..) = &self.factors {
            for entry in structure.colours.iter().flat_map(|colour| &colour.entries) {
                product[entry.row] += self.entries[entry.slot] * direction[entry.column];
            }
        } else {
            for (column, factor) in self.entries.chunks_exact(self.size).zip(direction) {
                product.iter_mut().zip(column).for_each(|(product, entry)| *product += factor * entry);
            }
        }
    }

    /// Factors the iteration matrices for a step. False if one is singular. `weights` make the rows comparable.
    pub(super) fn factor(&mut self, step: f64, weights: &[f64]) -> bool {
        let (jacobian, real_shift) = (&self.entries, (step * REAL_EIGENVALUE, 0.0));
        let shifts = COMPLEX_EIGENVALUES.map(|(alpha, beta)| (step * alpha, step * beta));
        match &mut self.factors {
            Factors::Dense(real, complex) => {
                real.factor(real_shift, jacobian, weights)
                    && complex.iter_mut().zip(shifts).all(|(lu, shift)| lu.factor(shift, jacobian, weights))
            }
            Factors::Sparse(Structure { elimination, .. }, real, complex) => {
                real.factor(elimination, real_shift, jacobian)
                    && complex.iter_mut().zip(shifts).all(|(lu, shift)| lu.factor(elimination, shift, jacobian))
            }
        }
    }

    /// Solves the system of the real eigenvalue in place.
    pub(super) fn solve_real(&self, b: &mut [f64]) {
        match &self.factors {
            Factors::Dense(lu, _) => lu.solve(b, &mut []),
            Factors::Sparse(structure, lu, _) => lu.solve(&structure.elimination, [b]),
        }
    }

    /// Solves every system in place, for stages in the eigenbasis.
    pub(super) fn solve(&self, stages: &mut [f64]) {
        let (first, pairs) = stages.split_at_mut(self.size);
        self.solve_real(first);
        for (index, pair) in pairs.chunks_exact_mut(2 * self.size).enumerate() {
            let (real, imaginary) = pair.split_at_mut(self.size);
            match &self.factors {
                Factors::Dense(_, lus) => lus[index].solve(real, imaginary),
                Factors::Sparse(structure, _, lus) => lus[index].solve(&structure.elimination, [real, imaginary]),
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::super::tableau::STAGES;
    use super::*;
    use crate::{Counts, Problem};

    /// y′ = Jy, with J given by its rows.
    struct Linear(Vec<Vec<(usize, f64)>>, Option<Pattern>);

    impl Problem for Linear {
        fn derivative(&mut self, _: f64, y: &[f64], dy: &mut [f64]) {
            for (dy, row) in dy.iter_mut().zip(&self.0) {
                *dy = row.iter().map(|&(column, entry)| entry * y[column]).sum();
            }
        }
        fn linearize(&mut self, _: f64, _: &[f64]) {}
        fn jacobian_product(&mut self, direction: &[f64], product: &mut [f64]) {
            self.derivative(0.0, direction, product);
        }
        fn pattern(&mut self) -> Option<&Pattern> {
            self.1.as_ref()
        }
    }

    /// A band with scattered entries, an empty row, and a column that many rows read.
    fn random_problem(random: &mut fastrand::Rng, size: usize) -> Linear {
        let (mut rows, mut pattern) = (vec![Vec::new()], Pattern::default());
        for row in 1..size {
            let mut columns = vec![row, (row + random.usize(..3)) % size, row - 1, random.usize(..size), 7];
            columns.retain(|_| random.u8(..4) > 0);
            columns.sort_unstable();
            columns.dedup();
            pattern.push([row], &columns);
            rows.push(columns.iter().map(|&column| (column, 2.0 * random.f64() - 1.0)).collect());
        }
        Linear(rows, Some(pattern))
    }

    fn factored(problem: &mut Linear, step: f64) -> (Jacobian, Counts) {
        let (size, mut counts) = (problem.0.len(), Counts::default());
        let mut jacobian = Jacobian::new(size);
        jacobian.evaluate(&mut Counted { problem, counts: &mut counts }, 0.0, &[]);
        assert!(jacobian.factor(step, &vec![1.0; size]));
        (jacobian, counts)
    }

    #[test]
    fn the_coloured_jacobian_and_its_sparse_factors_match_the_dense_ones() {
        for seed in 0..100 {
            let mut random = fastrand::Rng::with_seed(seed);
            let (size, step) = (random.usize(40..120), 10_f64.powf(3.0 * random.f64() - 1.0));
            let mut problem = random_problem(&mut random, size);
            let (sparse, counts) = factored(&mut problem, step);
            assert!(matches!(sparse.factors, Factors::Sparse(..)) && counts.jacobian_products < 20, "seed {seed}");
            problem.1 = None;
            let (dense, _) = factored(&mut problem, step);

            let b: Vec<f64> = (0..STAGES * size).map(|_| random.f64() - 0.5).collect();
            let [found, expected] = [&sparse, &dense].map(|jacobian| {
                let (mut product, mut solution) = (vec![0.0; size], b.clone());
                jacobian.multiply(&b[..size], &mut product);
                jacobian.solve(&mut solution);
                [product, solution]
            });
            for (found, expected) in found.iter().zip(&expected) {
                let largest = expected.iter().fold(0.0, |most, entry| entry.abs().max(most));
                assert!(found.iter().zip(expected).all(|(a, b)| (a - b).abs() < 1e-10 * largest), "seed {seed}");
            }
        }
    }

    #[test]
    fn a_hub_is_eliminated_last_and_causes_no_fill() {
        let mut pattern = Pattern::default();
        pattern.push([0], &Vec::from_iter(0..100));
        (1..100).for_each(|row| pattern.push([row], &[0, row]));
        assert_eq!(Structure::new(100, &pattern).unwrap().elimination.slots(), pattern.entries());
    }
}
