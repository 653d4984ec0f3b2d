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
use super::problem::{ContactProblem, ContactSolution, Effort, Method};
use crate::linear::largest;

/// Where the springs' give is slow to cancel, as under a very heavy load, ε may fall to this.
const LEAST_COMPLIANCE: f64 = 1e-14;

/// If more than this share of the load is still taken by the springs, only they made a solution possible.
const RIGID: f64 = 1e-3;

/// Springs that take more than this share of the load may be too soft for their give to be cancelled.
const STIFF: f64 = 1e-5;

/// None if there is no finite solution, or none was found. A good `guess` saves work.
pub(crate) fn solve(problem: &ContactProblem, guess: Option<&[f64]>) -> Option<ContactSolution> {
    let (load, nothing) = (largest(&problem.free), vec![0.0; problem.free.len()]);
    if !problem.free.iter().all(|free| free.is_finite()) {
        return None;
    } else if load == 0.0 {
        return Some(ContactSolution { forces: nothing, error: 0.0, method: Method::Newton });
    }
    let mut search = Search { problem, load, newton: Newton::new(problem, load) };
    // A guess may lie on a branch that has run off to infinity, while another is finite.
    let near = search.near(guess.unwrap_or(&nothing));
    near.or_else(|| (problem.effort != Effort::Near).then(|| search.along_the_path())?)
}

struct Search<'a> {
    problem: &'a ContactProblem,
    /// The size of b.
    load: f64,
    newton: Newton<'a>,
}

impl Search<'_> {
    fn near(&mut self, guess: &[f64]) -> Option<ContactSolution> {
        self.newton.set_compliance(self.problem.compliance());
        self.newton.start_from_forces(guess);
        let has_converged = self.newton.iterate(8 + self.problem.cones.len().min(8), true);
        has_converged.then(|| self.cancel_give(Method::Newton)).filter(|solution| self.is_rigid(solution))
    }

    /// Under a very heavy load the first springs are too soft to say much, and the path is followed again for stiffer.
    fn along_the_path(&mut self) -> Option<ContactSolution> {
        let (mut compliance, mut size, mut earlier) = (self.problem.compliance(), self.load, f64::INFINITY);
        loop {
            let end = CentralPath::new(self.problem, size, compliance).follow()?;
            let (give, method) =
                (self.problem.error(&end.forces), if end.has_folded { Method::PastFolds } else { Method::CentralPath });
            self.newton.set_compliance(compliance);
            self.newton.start_from_trial(&end.trial);
            let exact = self.newton.iterate(12, false).then(|| self.cancel_give(method));
            let is_last = give <= STIFF * self.load || give > 0.5 * earlier || compliance <= LEAST_COMPLIANCE;
            (size, earlier) = (largest(&end.forces).max(self.load), give);
            match exact.filter(|solution| self.is_rigid(solution)) {
                Some(solution) => return Some(solution),
                None if is_last => {
                    return Some(ContactSolution { forces: end.forces, error: give, method })
                        .filter(|it| self.is_rigid(it));
                }
                None => compliance = (compliance * (STIFF * self.load / give).min(0.01)).max(LEAST_COMPLIANCE),
            }
        }
    }

    /// The share of the load that may be left in the springs of redundant rows.
    fn disagreement(&self) -> f64 {
        if self.problem.effort == Effort::Lenient { 1.0 } else { self.problem.noise }
    }

    fn is_rigid(&self, solution: &ContactSolution) -> bool {
        let strongest = self.problem.cones.iter().map(|cone| cone.bound).fold(0.0, f64::max);
        solution.error <= RIGID.max(self.disagreement()) * self.load + 2.0 * self.problem.compliance() * strongest
    }

    /// Solves again and again, each time anchored at the last solution, until the give has gone or will go no further.
    fn cancel_give(&mut self, method: Method) -> ContactSolution {
        let (disagreement, newton) = (self.disagreement() * self.load, &mut self.newton);
        let (mut forces, mut give) = (newton.forces().to_vec(), newton.error());
        for _ in 0..20 {
            if give <= self.problem.precision() * self.load + CONVERGED * largest(&forces) {
                break;
            }
            newton.anchor_here();
            let (is_solved, left) = (newton.iterate(10, false), newton.error());
            // Redundant rows that disagree only build up a stress among themselves.
            let is_spent = !is_solved || give <= disagreement || newton.compliance() <= LEAST_COMPLIANCE;
            if left > 0.5 * give && is_spent {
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
            effort: Effort::Full,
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
            let found = solve(&problem(&delassus, &free, cones), None).unwrap();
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
            let forces = DVector::from(solve(&problem(&delassus, &free, cones), None).unwrap().forces);
            assert_coulomb(&forces, &(&free + &delassus * &forces), mu, 1e-9 * (1.0 + forces.amax()));
        }
    }

    fn assert_coulomb(forces: &DVector<f64>, motion: &DVector<f64>, mu: f64, slack: f64) {
        for (force, motion) in forces.as_slice().chunks(3).zip(motion.as_slice().chunks(3)) {
            let (friction, slip) = (force[1].hypot(force[2]), motion[1].hypot(motion[2]));
            assert!(force[0] >= 0.0 && motion[0] > -slack && force[0] * motion[0] < slack, "{force:?} {motion:?}");
            assert!(friction <= mu * force[0] + slack, "{force:?}");
            assert!((dot(&force[1..], &motion[1..]) + mu * force[0] * slip).abs() < slack, "{force:?} {motion:?}");
        }
    }

    /// Impulses always have a solution, and the path alone must lead to it, however unequal the masses.
    #[test]
    fn the_central_path_ends_at_a_solution() {
        let mut random = fastrand::Rng::with_seed(7);
        for _ in 0..200 {
            let count = random.usize(2..8);
            let freedoms = random.usize(2 * count..3 * count);
            let mut rows = local_rows(&mut random, 3 * count, freedoms, 40) / (freedoms as f64 / 6.0).sqrt();
            let free = &rows * DVector::from_fn(freedoms, |_, _| random.f64() - 0.5);
            // The last few freedoms are up to 10,000 times as heavy.
            rows.columns_mut(freedoms - 3, 3).scale_mut(10_f64.powf(-2.0 * random.f64()));
            let mu = 1.5 * random.f64();
            let cones =
                (0..count).map(|at| Cone { normal: Some(3 * at), slip: 3 * at + 1..3 * at + 3, bound: 0.0, mu });
            let problem = problem(&(&rows * rows.transpose()), &free, cones.collect());
            let load = free.amax();
            let found =
                Search { problem: &problem, load, newton: Newton::new(&problem, load) }.along_the_path().unwrap();
            let forces = DVector::from(found.forces);
            let motion = &free + &rows * (rows.transpose() * &forces);
            assert_coulomb(&forces, &motion, mu, 1e-8 * (1.0 + forces.amax()));
        }
    }

    #[test]
    fn equal_supports_share_equally_and_a_crush_has_no_solution() {
        let cones = || (0..2).map(|row| Cone { normal: Some(row), slip: 0..0, bound: 0.0, mu: 0.0 }).collect();
        let free = DVector::from_element(2, -3.0);
        let shared = solve(&problem(&DMatrix::from_element(2, 2, 1.0), &free, cones()), None).unwrap();
        assert!(shared.forces.iter().all(|force| (force - 1.5).abs() < 1e-8) && shared.method == Method::Newton);
        assert!(
            solve(&problem(&DMatrix::from_row_slice(2, 2, &[1.0, -1.0, -1.0, 1.0]), &free, cones()), None).is_none()
        );
    }
}
