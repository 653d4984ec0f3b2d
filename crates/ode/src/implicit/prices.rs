//! What the parts of an implicit step cost, in evaluations of the derivative.

use super::structure::Structure;
use super::tableau::{PAIRS, STAGES};

/// A mechanism's derivative takes about as long as this many operations of dense algebra for each state.
const EVALUATION: f64 = 150.0;
/// A sparse one takes this many for each state and each entry of its Jacobian, if that is less.
const SPARSE_EVALUATION: f64 = 6.0;
/// An operation of sparse algebra, which does not vectorise, takes as long as this many dense ones.
const SPARSE_OPERATION: f64 = 2.0;
/// A product of the Jacobian with a direction.
const PRODUCT: f64 = 1.5;

/// A complex factorisation or solve counts as four real ones.
const SYSTEMS: f64 = 1.0 + 4.0 * PAIRS as f64;
/// The operations for each state that mix the stages in an iteration.
const MIXING: f64 = 6.0 * (STAGES * STAGES) as f64;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Prices {
    pub(super) jacobian: f64,
    pub(super) factors: f64,
    pub(super) iteration: f64,
    /// What follows Newton's iteration: the quadratures and the error estimate.
    pub(super) finish: f64,
    /// One product at a new point.
    pub(super) verification: f64,
}

impl Prices {
    pub(super) fn dense(size: usize) -> Self {
        let n = size as f64;
        let evaluation = EVALUATION * (n + 1.0);
        Self {
            jacobian: PRODUCT * n,
            factors: SYSTEMS * (0.4 * n + 8.0) * n * n / evaluation,
            iteration: STAGES as f64 + (2.0 * SYSTEMS * (n + 8.0) + MIXING) * n / evaluation,
            finish: 3.0,
            verification: 1.0 + PRODUCT,
        }
    }

    pub(super) fn sparse(size: usize, structure: &Structure) -> Self {
        let (n, elimination) = (size as f64, &structure.elimination);
        let evaluation = (SPARSE_EVALUATION * (n + structure.entries as f64)).min(EVALUATION * n);
        let slots = SPARSE_OPERATION * SYSTEMS * elimination.slots() as f64;
        let quadratures = if structure.quadratures.is_empty() { 0.0 } else { 2.0 + PRODUCT * (STAGES + 2) as f64 };
        Self {
            jacobian: 1.0 + PRODUCT * structure.colours.len() as f64,
            factors: (4.0 * SPARSE_OPERATION * SYSTEMS * elimination.updates as f64 + 2.0 * slots) / evaluation,
            iteration: STAGES as f64 + (2.0 * slots + MIXING * n) / evaluation,
            finish: 3.0 + quadratures,
            verification: 1.0 + PRODUCT,
        }
    }

    /// A usual step, with a new Jacobian.
    pub(crate) fn step(&self) -> f64 {
        self.jacobian + self.factors + 3.0 * self.iteration + self.finish
    }
}
