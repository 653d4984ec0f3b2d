//! The contact problem: forces λ and motions w = W·λ + b that obey Signorini's and Coulomb's laws.
//!
//! It serves for forces and accelerations, and for impulses and speeds. Its rows are scaled so that W's entries are
//! about 1 at most.

use std::ops::Range;

use crate::linear::{Band, add_scaled, largest, length, pair};

/// The law of one contact, or of one friction whose bound is known.
#[derive(Clone, Debug)]
pub(crate) struct Cone {
    /// A row that obeys Signorini's condition: 0 ≤ λ ⊥ w ≥ 0.
    pub(crate) normal: Option<usize>,
    /// Up to two rows whose force lies in a disc, and at its edge opposes their motion.
    pub(crate) slip: Range<usize>,
    /// The disc's radius is this, plus `mu` times the normal force.
    pub(crate) bound: f64,
    pub(crate) mu: f64,
}

impl Cone {
    pub(super) fn radius(&self, forces: &[f64]) -> f64 {
        self.bound + self.normal.map_or(0.0, |normal| self.mu * forces[normal].max(0.0))
    }

    /// Moves trial forces to the nearest allowed ones.
    pub(super) fn project(&self, forces: &mut [f64]) {
        if let Some(normal) = self.normal {
            forces[normal] = forces[normal].max(0.0);
        }
        if !self.slip.is_empty() {
            let (size, radius) = (length(pair(self.slip.clone(), |row| forces[row])), self.radius(forces));
            if size > radius {
                forces[self.slip.clone()].iter_mut().for_each(|force| *force *= radius / size);
            }
        }
    }
}

/// Rows that are in no cone are held still, by any force.
pub(crate) struct ContactProblem {
    /// W, the Delassus matrix. It is not symmetric where sliding friction has been folded in.
    pub(crate) delassus: Band,
    /// b
    pub(crate) free: Vec<f64>,
    pub(crate) cones: Vec<Cone>,
    /// W is often singular, since contacts are redundant. They then share their load as springs with these relative
    /// compliances would. Rows that are independent, and held still, may have 0.
    pub(crate) softness: Vec<f64>,
    /// The share of b by which redundant rows may disagree through the error of integration alone.
    pub(crate) noise: f64,
    pub(crate) effort: Effort,
}

/// What will do for a solution.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Effort {
    /// Any that is rigid.
    Full,
    /// Only one that Newton's method finds from the guess.
    Near,
    /// Any, however much redundant rows disagree. What they disagree about is left as it is.
    Lenient,
}

/// The compliance is the noise, within these bounds. With less, rounding and the disagreement of redundant rows would
/// rule how they share their load.
const COMPLIANCE: (f64, f64) = (1e-7, 1e-4);

impl ContactProblem {
    /// The compliance of the springs that stand in for the rows at first.
    pub(super) fn compliance(&self) -> f64 {
        self.noise.clamp(COMPLIANCE.0, COMPLIANCE.1)
    }

    /// The share of b to which it is solved: what is left of the springs' give once that has been cancelled.
    pub(super) fn precision(&self) -> f64 {
        self.compliance().powi(2).max(1e-13)
    }

    /// The most by which these forces miss the laws. One that should be zero counts by its share of the largest.
    pub(super) fn error(&self, forces: &[f64]) -> f64 {
        let gain = (largest(forces) / largest(&self.free)).max(1.0);
        let trial = |row: usize| forces[row] - gain * (self.delassus.row_dot(row, forces) + self.free[row]);
        let mut allowed = Vec::from_iter((0..forces.len()).map(trial));
        self.cones.iter().for_each(|cone| cone.project(&mut allowed));
        add_scaled(&mut allowed, -1.0, forces);
        largest(&allowed) / gain
    }

    /// The largest motion that calls for a force. A contact that opens calls for none, however fast it slips.
    pub(super) fn pressure(&self) -> f64 {
        let mut pressures = self.free.clone();
        for cone in &self.cones {
            cone.normal.into_iter().for_each(|row| pressures[row] = pressures[row].min(0.0));
            pressures[cone.slip.clone()].iter_mut().for_each(|slip| *slip = slip.abs().min(cone.bound));
        }
        largest(&pressures)
    }
}

/// How a solution was found.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Method {
    /// By semismooth Newton steps from the start.
    Newton,
    /// By following the central path.
    CentralPath,
    /// By that, round folds, which show that there may be other solutions.
    PastFolds,
}

pub(crate) struct ContactSolution {
    pub(crate) forces: Vec<f64>,
    /// The most by which a motion misses its law.
    pub(crate) error: f64,
    pub(crate) method: Method,
}
