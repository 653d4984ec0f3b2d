//! Solves a [`ContactProblem`].
//!
//! Each row is given a small compliance ε about an anchor λ₀, which makes the solution locally unique:
//!
//! ```text
//! w = W·λ + b + ε·(λ − λ₀)
//! ```
//!
//! Newton's method finds that solution from a guess, or else from the end of the central path. Moving the anchor to the
//! solution then cancels the springs' give (the proximal point method), and leaves the rigid answer that equal springs
//! would tend to.

use super::central_path::CentralPath;
use super::newton::{CONVERGED, Newton};
use super::problem::{ContactProblem, ContactSolution, Method};
use crate::linear::largest;

/// The ε that is solved for is the noise of the problem, within these bounds. With less, rounding and the disagreement
/// of redundant rows would rule how they share their load.
const COMPLIANCE: (f64, f64) = (1e-7, 1e-4);

/// Where the springs' give is slow to cancel, as under a very heavy load, ε may fall to this.
const LEAST_COMPLIANCE: f64 = 1e-14;

/// A give of this share of the load is none.
const CANCELLED: f64 = 1e-13;

/// If more than this share of the load is still taken by the springs, only they made a solution possible.
const RIGID: f64 = 1e-3;

/// Springs that take more than this share of the load may be too soft for their give to be cancelled.
const STIFF: f64 = 1e-5;

impl ContactProblem {
    /// None if there is no finite solution, or none was found. A good `guess` saves work.
    pub(crate) fn solve(&self, guess: Option<&[f64]>) -> Option<ContactSolution> {
        let (load, nothing) = (largest(&self.free), vec![0.0; self.free.len()]);
        if !self.free.iter().all(|free| free.is_finite()) {
            return None;
        } else if load == 0.0 {
            return Some(ContactSolution { forces: nothing, error: 0.0, method: Method::Newton });
        }
        let strongest = self.cones.iter().map(|cone| cone.bound).fold(0.0, f64::max);
        let is_rigid = |solution: &ContactSolution| {
            solution.error <= RIGID.max(self.disagreement()) * load + 2.0 * COMPLIANCE.0 * strongest
        };
        let (mut newton, mut compliance) = (Newton::new(self, load), self.noise.clamp(COMPLIANCE.0, COMPLIANCE.1));
        newton.set_compliance(compliance);
        newton.start_from_forces(guess.unwrap_or(&nothing));
        let is_near = newton.iterate(8 + self.cones.len().min(8), true);
        // A guess may lie on a branch that has run off to infinity, while another is finite.
        if let Some(solution) = is_near.then(|| self.cancel_give(&mut newton, load, Method::Newton)).filter(is_rigid) {
            return Some(solution);
        }

        let (mut size, mut earlier) = (load, f64::INFINITY);
        loop {
            let end = CentralPath::new(self, size, compliance).follow()?;
            newton.set_compliance(compliance);
            newton.start_from_trial(&end.trial);
            if !newton.iterate(12, false) {
                newton.start_from_trial(&end.trial);
            }
            let (give, method) = (newton.error(), if end.has_folded { Method::PastFolds } else { Method::CentralPath });
            let solution = self.cancel_give(&mut newton, load, method);
            let is_hopeless = give > 0.5 * std::mem::replace(&mut earlier, give) || compliance <= LEAST_COMPLIANCE;
            if is_rigid(&solution) || give <= STIFF * load || is_hopeless {
                return Some(solution).filter(is_rigid);
            }
            size = largest(&solution.forces).max(load);
            compliance = (compliance * (STIFF * load / give).min(0.01)).max(LEAST_COMPLIANCE);
        }
    }

    /// The share of the load that may be left in the springs of redundant rows.
    fn disagreement(&self) -> f64 {
        if self.is_lenient { 1.0 } else { self.noise }
    }

    /// Solves again and again, each time anchored at the last solution, until the give has gone or will go no further.
    fn cancel_give(&self, newton: &mut Newton, load: f64, method: Method) -> ContactSolution {
        let (mut forces, mut give) = (newton.forces().to_vec(), newton.error());
        for _ in 0..20 {
            if give <= CANCELLED * load + CONVERGED * largest(&forces) {
                break;
            }
            newton.anchor_here();
            let (is_solved, left) = (newton.iterate(10, false), newton.error());
            // Redundant rows that disagree only build up a stress among themselves.
            let is_stagnant = left > 0.5 * give;
            let is_spent = !is_solved || give <= self.disagreement() * load || newton.compliance() <= LEAST_COMPLIANCE;
            if is_stagnant && is_spent {
                break;
            } else if left > 0.02 * give {
                newton.set_compliance((0.01 * newton.compliance()).max(LEAST_COMPLIANCE));
            }
            give = left;
            forces.copy_from_slice(newton.forces());
        }
        ContactSolution { error: give + CONVERGED * largest(&forces), forces, method }
    }
}

#[cfg(test)]
mod tests {
    use nalgebra::{DMatrix, DVector};

    use super::*;
    use crate::contact::Cone;
    use crate::linear::dot;
    use crate::linear::testing::{band_of, local_rows};

    fn problem(delassus: &DMatrix<f64>, free: &DVector<f64>, cones: Vec<Cone>) -> ContactProblem {
        let softness = vec![1.0; free.len()];
        ContactProblem {
            delassus: band_of(delassus),
            free: free.as_slice().to_vec(),
            cones,
            softness,
            noise: 0.0,
            is_lenient: false,
        }
    }

    /// Without friction the motion is unique, and trying every set of closed contacts finds it.
    #[test]
    fn agrees_with_enumeration_without_friction() {
        let mut random = fastrand::Rng::with_seed(5);
        for _ in 0..300 {
            let (count, freedoms) = (random.usize(1..8), random.usize(1..8));
            let rows = local_rows(&mut random, count, freedoms, 3);
            let (delassus, free) =
                (&rows * rows.transpose(), &rows * DVector::from_fn(freedoms, |_, _| random.f64() - 0.5));
            let cones = (0..count).map(|row| Cone { normal: Some(row), slip: 0..0, bound: 0.0, mu: 0.0 }).collect();
            let found = problem(&delassus, &free, cones).solve(None).unwrap();
            let expected = (0..1 << count).find_map(|set: usize| {
                let closed: Vec<usize> = (0..count).filter(|row| set >> row & 1 == 1).collect();
                let forces = match closed.len() {
                    0 => DVector::zeros(0),
                    _ => delassus
                        .select_rows(&closed)
                        .select_columns(&closed)
                        .cholesky()?
                        .solve(&-free.select_rows(&closed)),
                };
                let motion = &free + delassus.select_columns(&closed) * &forces;
                (forces.iter().all(|force| (0.0..1e6).contains(force)) && motion.min() > -1e-10).then_some(motion)
            });
            let motion = &free + &delassus * DVector::from(found.forces);
            assert!((motion - expected.unwrap()).amax() < 1e-8);
        }
    }

    /// With friction there may be several solutions, so the laws themselves are the judge.
    #[test]
    fn obeys_coulombs_law_among_redundant_contacts() {
        let mut random = fastrand::Rng::with_seed(6);
        for _ in 0..400 {
            let count = random.usize(1..12);
            let freedoms = random.usize(2 * count..4 * count + 1);
            let rows = local_rows(&mut random, 3 * count, freedoms, 40) / (freedoms as f64 / 6.0).sqrt();
            let (delassus, free) =
                (&rows * rows.transpose(), &rows * DVector::from_fn(freedoms, |_, _| random.f64() - 0.5));
            let mu = random.f64();
            let cones = (0..count)
                .map(|at| Cone { normal: Some(3 * at), slip: 3 * at + 1..3 * at + 3, bound: 0.0, mu })
                .collect();
            let forces = DVector::from(problem(&delassus, &free, cones).solve(None).unwrap().forces);
            let (motion, slack) = (&free + &delassus * &forces, 1e-9 * (1.0 + forces.amax()));
            for (force, motion) in forces.as_slice().chunks(3).zip(motion.as_slice().chunks(3)) {
                let (friction, slip) = (force[1].hypot(force[2]), motion[1].hypot(motion[2]));
                assert!(
                    force[0] >= 0.0
                        && motion[0] > -slack
                        && force[0] * motion[0] < slack
                        && friction <= mu * force[0] + slack
                );
                assert!((dot(&force[1..], &motion[1..]) + mu * force[0] * slip).abs() < slack);
            }
        }
    }

    #[test]
    fn equal_supports_share_equally_and_a_crush_has_no_solution() {
        let cones = || (0..2).map(|row| Cone { normal: Some(row), slip: 0..0, bound: 0.0, mu: 0.0 }).collect();
        let free = DVector::from_element(2, -3.0);
        let shared = problem(&DMatrix::from_element(2, 2, 1.0), &free, cones()).solve(None).unwrap();
        assert!(shared.forces.iter().all(|force| (force - 1.5).abs() < 1e-8) && shared.method == Method::Newton);
        assert!(problem(&DMatrix::from_row_slice(2, 2, &[1.0, -1.0, -1.0, 1.0]), &free, cones()).solve(None).is_none());
    }
}
