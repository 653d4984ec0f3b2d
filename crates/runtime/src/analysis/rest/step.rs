//! One step towards rest: the linearised balance, with contacts that may open or close and friction that may slip.
//!
//! ```text
//! (K + σ)·u = load + Σ gᵢᵀ·λᵢ      0 ≤ gap + g·u ⊥ λ ≥ 0      friction within its bound, and against the slip g·u
//! ```
//!
//! σ is a spring to the present pose, which shortens the step and holds what nothing else holds. The rows are met by
//! an augmented Lagrangian, λ = projection of λ̄ − r·(gap + g·u), which does not mind redundant ones.

use nalgebra::{DMatrix, DVector, Dyn, LU};

use super::pose::Pose;
use crate::analysis::point::each;
use crate::analysis::subspaces::{all_finite, largest};

/// Friction is left this far inside its bound, so that a run from the pose finds it stuck.
const FRICTION_MARGIN: f64 = 1e-9;
/// The elongation, for the size of the pose, at which a step leaves a cable that was slack.
const JUST_TAUT: f64 = 1e-11;
const MAX_ROUNDS: usize = 40;
const MAX_ITERATIONS: usize = 40;

/// A contact's row, or a friction's rows.
struct Support {
    rows: std::ops::Range<usize>,
    /// A column for each row.
    gradients: DMatrix<f64>,
    law: Law,
}

enum Law {
    /// With this gap.
    Contact(f64),
    Holding(usize),
    /// A drive makes this friction slide, with this heading.
    Sliding(usize, DVector<f64>),
}

pub(super) struct Problem<'a> {
    pose: &'a Pose<'a>,
    supports: Vec<Support>,
    shift: f64,
    is_least_shift: bool,
    /// r, for a row of unit length.
    penalty: f64,
    /// λ̄, by row.
    estimates: Vec<f64>,
}

pub(super) struct Step {
    pub(super) motion: DVector<f64>,
    /// By row.
    pub(super) multipliers: Vec<f64>,
    /// σ, if it had to be greater than asked for the equations to be solved accurately.
    pub(super) least_shift: Option<f64>,
    /// Whether it heads for a minimum of the energy.
    pub(super) downhill: bool,
}

impl<'a> Problem<'a> {
    /// Contacts that a step of `reach` cannot close are left out.
    pub(super) fn new(pose: &'a Pose<'a>, multipliers: &[f64], shift: f64, reach: f64) -> Self {
        let description = pose.point.description();
        let near = |row: usize| {
            let slope: f64 = pose.rows[row].entries().map(|(_, entry)| entry.abs()).sum();
            multipliers[row] > 0.0 || pose.rows[row].value <= 2.0 * reach * slope
        };
        let support = |rows: std::ops::Range<usize>, law| {
            let columns: Vec<_> = rows.clone().map(|row| pose.reduced(row)).collect();
            Support { rows, gradients: DMatrix::from_columns(&columns), law }
        };
        let contacts = description.contacts.iter().filter(|contact| near(contact.row));
        let mut supports: Vec<_> =
            contacts.map(|c| support(c.row..c.row + 1, Law::Contact(pose.rows[c.row].value))).collect();
        for (index, friction) in description.frictions.iter().enumerate() {
            if matches!(friction.bound, dalembert_system::Bound::Coulomb { contact, .. } if !near(description.contacts[contact].row))
            {
                continue;
            }
            let slip = each(&pose.rows[friction.rows.clone()], |row| row.dot(pose.point.rates()) + row.offset);
            let law = slip.try_normalize(1e-12).map_or(Law::Holding(index), |heading| Law::Sliding(index, heading));
            supports.push(support(friction.rows.clone(), law));
        }
        // The linear model knows nothing of a slack cable's stiffness, so a step ends as soon as one is taut.
        let mut estimates = vec![0.0; multipliers.len()];
        for (slack, gradient) in
            pose.slacks.iter().filter(|(slack, gradient)| *slack < 2.0 * reach * gradient.lp_norm(1))
        {
            let (rows, law) =
                (estimates.len()..estimates.len() + 1, Law::Contact(slack + JUST_TAUT * largest(&pose.sizes)));
            supports.push(Support { rows, gradients: DMatrix::from_columns(std::slice::from_ref(gradient)), law });
            estimates.push(0.0);
        }
        // A row that the constraints already fix can neither move nor be needed.
        supports.retain(|support| support.gradients.norm() > 1e-9);
        let rows = supports.iter().flat_map(|support| support.rows.clone()).filter(|&row| row < multipliers.len());
        rows.for_each(|row| estimates[row] = multipliers[row]);
        let stiffness = largest(&pose.stiffness) + largest(&pose.load);
        let least = (stiffness * if supports.is_empty() { 1e-15 } else { 1e-10 }).max(1e-100);
        let (shift, is_least_shift) = (shift.max(least), shift < least);
        Self { pose, supports, shift, is_least_shift, penalty: 1e3 * (shift + stiffness), estimates }
    }

    /// None if the equations are singular.
    pub(super) fn solve(&mut self) -> Option<Step> {
        let mut motion = DVector::zeros(self.pose.load.len());
        let stiffest = (1e5 * self.penalty).min(1e13 * self.shift);
        let mut previous = f64::INFINITY;
        for _ in 0..MAX_ROUNDS {
            self.balance(&mut motion)?;
            let mut multipliers = self.estimates.clone();
            for support in &self.supports {
                multipliers[support.rows.clone()].copy_from_slice(self.respond(support, &motion).0.as_slice());
            }
            let change = largest(&Vec::from_iter(multipliers.iter().zip(&self.estimates).map(|(new, old)| new - old)));
            self.estimates = multipliers;
            let (size, slow) = (largest(&self.estimates), change > 0.1 * previous);
            if change <= size * if slow { 1e-10 } else { 1e-14 } {
                break;
            } else if slow {
                self.penalty = (10.0 * self.penalty).min(stiffest);
            }
            previous = change;
        }
        self.keep_friction_in_bounds();
        let downhill = self.is_downhill(&motion);
        (all_finite(&motion) && all_finite(&self.estimates)).then(|| Step {
            least_shift: self.is_least_shift.then_some(self.shift),
            motion,
            multipliers: self.estimates[..self.pose.rows.len()].to_vec(),
            downhill,
        })
    }

    /// Each round bounds friction by the last round's contact forces, which may since have fallen.
    fn keep_friction_in_bounds(&mut self) {
        for support in &self.supports {
            let (friction, heading) = match &support.law {
                Law::Contact(_) => continue,
                Law::Holding(friction) => (*friction, None),
                Law::Sliding(friction, heading) => (*friction, Some(heading)),
            };
            let bound = self.pose.friction_bound(friction, heading.is_some(), &self.estimates);
            let forces = &mut self.estimates[support.rows.clone()];
            let force =
                heading.map_or_else(|| DVector::from_column_slice(forces).cap_magnitude(bound), |way| way * -bound);
            forces.copy_from_slice(force.as_slice());
        }
    }

    /// How far the unknowns would move under a further force and further errors of the closed gaps.
    pub(super) fn correction(&self, motion: &DVector<f64>, mut force: DVector<f64>, gap_errors: &[f64]) -> f64 {
        for support in self.supports.iter().filter(|support| matches!(support.law, Law::Contact(_))) {
            force -= &support.gradients
                * self.respond(support, motion).1
                * *gap_errors.get(support.rows.start).unwrap_or(&0.0);
        }
        solve(&self.matrix(motion).lu(), &force).map_or(f64::INFINITY, |correction| largest(&correction))
    }

    /// A support's forces after a motion, and minus their derivative by the change of its rows.
    fn respond(&self, support: &Support, motion: &DVector<f64>) -> (DVector<f64>, DMatrix<f64>) {
        let (size, penalty) = (support.rows.len(), self.penalty / support.gradients.norm_squared());
        let mut trial = DVector::from_column_slice(&self.estimates[support.rows.clone()]);
        trial -= support.gradients.tr_mul(motion) * penalty;
        let (identity, none) = (DMatrix::identity(size, size), DMatrix::zeros(size, size));
        match &support.law {
            Law::Contact(gap) => {
                trial[0] -= penalty * gap;
                if trial[0] > 0.0 { (trial, identity * penalty) } else { (DVector::zeros(1), none) }
            }
            Law::Holding(friction) => {
                let bound = (1.0 - FRICTION_MARGIN) * self.pose.friction_bound(*friction, false, &self.estimates);
                let length = trial.norm();
                if bound <= 0.0 {
                    (DVector::zeros(size), none)
                } else if length <= bound {
                    (trial, identity * penalty)
                } else {
                    let unit = trial / length;
                    (&unit * bound, (identity - &unit * unit.transpose()) * (penalty * bound / length))
                }
            }
            Law::Sliding(friction, heading) => {
                (heading * -self.pose.friction_bound(*friction, true, &self.estimates), none)
            }
        }
    }

    fn residual(&self, motion: &DVector<f64>) -> DVector<f64> {
        let mut residual = &self.pose.load - &self.pose.stiffness * motion - motion * self.shift;
        for support in &self.supports {
            residual.gemv(1.0, &support.gradients, &self.respond(support, motion).0, 1.0);
        }
        residual
    }

    fn matrix(&self, motion: &DVector<f64>) -> DMatrix<f64> {
        let mut matrix = self.pose.stiffness.clone();
        (0..matrix.nrows()).for_each(|i| matrix[(i, i)] += self.shift);
        for support in &self.supports {
            let weighted = &support.gradients * self.respond(support, motion).1;
            for (left, right) in weighted.column_iter().zip(support.gradients.column_iter()) {
                if largest(left.iter()) > 0.0 {
                    matrix.ger(1.0, &left, &right, 1.0);
                }
            }
        }
        matrix
    }

    /// Newton's method for fixed λ̄. A step stops where the force along it is spent, so supports cannot cycle.
    fn balance(&self, motion: &mut DVector<f64>) -> Option<()> {
        let mut residual = self.residual(motion);
        for _ in 0..MAX_ITERATIONS {
            let mut step = solve(&self.matrix(motion).lu(), &residual)?;
            let (before, ahead) = (step.dot(&residual), self.residual(&(&*motion + &step)));
            if before > 0.0 && step.dot(&ahead) < -1e-6 * before {
                let (mut short, mut long) = (0.0, 1.0);
                while long - short > 1e-13 * long && long > 1e-30 {
                    let middle = (short + long) / 2.0;
                    let pushing = step.dot(&self.residual(&(&*motion + &step * middle)));
                    *if pushing > 0.0 { &mut short } else { &mut long } = middle;
                    if pushing <= 0.0 && pushing > -0.1 * before {
                        break;
                    }
                }
                step *= long;
            }
            *motion += &step;
            let previous = largest(&std::mem::replace(&mut residual, self.residual(motion)));
            let (left, forces) = (largest(&residual), largest(&self.pose.load) + largest(&self.estimates));
            let met = left <= forces * if left > 0.5 * previous { 1e-9 } else { 1e-15 };
            if self.supports.is_empty() || met || largest(&step) <= 1e-12 * largest(&*motion) {
                break;
            }
        }
        Some(())
    }

    fn is_downhill(&self, motion: &DVector<f64>) -> bool {
        let free = self.pose.free;
        if !self.pose.point.has_mass() {
            // The load is an acceleration, whose derivative is far from symmetric even when there is an energy.
            return motion.rows(0, free).dot(&self.pose.load.rows(0, free)) >= 0.0;
        }
        let block = self.matrix(motion).view((0, 0), (free, free)).into_owned();
        (block.transpose() + block).cholesky().is_some()
    }
}

fn solve(factors: &LU<f64, Dyn, Dyn>, vector: &DVector<f64>) -> Option<DVector<f64>> {
    if vector.is_empty() { Some(vector.clone()) } else { factors.solve(vector).filter(|solution| all_finite(solution)) }
}
