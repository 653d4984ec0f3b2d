//! Solves a [`ContactProblem`].
//!
//! Each row is given a small compliance ε about an anchor λ₀, which makes the solution locally unique. With P the
//! projection onto the allowed forces, it is the root of Alart and Curnier's function,
//!
//! ```text
//! λ − P(λ − w),    w = W·λ + b + ε·(λ − λ₀)
//! ```
//!
//! which Newton's method finds. Moving the anchor to the solution then cancels the springs' give (the proximal point
//! method), and leaves the rigid answer that equal springs would tend to.

use super::problem::{Cone, ContactProblem, ContactSolution, Method};
use crate::linear::{Lu, add_scaled, dot, largest, length, pair};

/// The ε that is solved for. Much less, and rounding would rule the sharing among redundant contacts.
const COMPLIANCE: f64 = 1e-7;

/// Where the springs' give is slow to cancel, as under a very heavy load, ε may fall to this.
const LEAST_COMPLIANCE: f64 = 1e-14;

/// A residual is as small as it can be at this share of the forces, and a give at the second share of the load.
const CONVERGED: (f64, f64) = (2e-14, 1e-13);

/// If more than this share of the load is still taken by the springs, only they made a solution possible.
const RIGID: f64 = 1e-3;

/// The steps of the continuation, and the sweeps that pass a fold in it.
const ROUNDS: usize = 48;
const SWEEPS: usize = 150;

impl ContactProblem {
    /// None if there is no finite solution, or none was found. A good `guess` saves work.
    pub(crate) fn solve(&self, guess: Option<&[f64]>) -> Option<ContactSolution> {
        let (mut search, mut method) = (Search::new(self), Method::Newton);
        if search.load == 0.0 {
            return Some(ContactSolution { forces: search.forces, error: 0.0, method });
        } else if !search.load.is_finite() {
            return None;
        }
        guess.into_iter().for_each(|guess| search.forces.copy_from_slice(guess));
        let near = search.newton(8 + self.cones.len().min(8), CONVERGED.0, false).then(|| search.cancel_give());
        let error = match near {
            Some(Some(error)) => error,
            Some(None) if guess.is_none() => return None,
            // A guess may lie on a branch that has run off to infinity, while another is finite.
            _ => {
                method = search.continuation()?;
                search.cancel_give()?
            }
        };

        self.cones.iter().for_each(|cone| cone.project(&mut search.forces));
        Some(ContactSolution { forces: search.forces, error, method })
    }
}

struct Search<'a> {
    problem: &'a ContactProblem,
    /// The size of b.
    load: f64,
    compliance: f64,
    anchor: Vec<f64>,
    forces: Vec<f64>,
    /// λ − w, and the function whose root is sought.
    trial: Vec<f64>,
    residual: Vec<f64>,
    jacobian: Lu,
    /// Whether the Jacobian has served so well that it is worth another step.
    is_fresh: bool,
}

impl<'a> Search<'a> {
    fn new(problem: &'a ContactProblem) -> Self {
        let [anchor, forces, trial, residual] = [(); 4].map(|()| vec![0.0; problem.free.len()]);
        let (load, mut jacobian) =
            (problem.free.iter().map(|free| free.abs()).fold(0.0, |a, b| if a >= b { a } else { b }), Lu::default());
        jacobian.reset(problem.delassus.envelope());
        Self { problem, load, compliance: COMPLIANCE, anchor, forces, trial, residual, jacobian, is_fresh: false }
    }

    fn motion(&self, row: usize) -> f64 {
        let spring = self.compliance * self.problem.softness[row] * (self.forces[row] - self.anchor[row]);
        self.problem.delassus.row_dot(row, &self.forces) + self.problem.free[row] + spring
    }

    /// Sets the residual, and returns its squared length.
    fn evaluate(&mut self) -> f64 {
        for row in 0..self.forces.len() {
            // Where the projection changes nothing this is the residual, with no rounding of the force in it.
            self.residual[row] = self.motion(row);
            self.trial[row] = self.forces[row] - self.residual[row];
        }
        for cone in &self.problem.cones {
            if let Some(normal) = cone.normal.filter(|&normal| self.trial[normal] <= 0.0) {
                self.residual[normal] = self.forces[normal];
            }
            if let Some((size, radius)) = self.sliding(cone) {
                let share = if radius > 0.0 { radius / size } else { 0.0 };
                cone.slip.clone().for_each(|row| self.residual[row] = self.forces[row] - share * self.trial[row]);
            }
        }
        dot(&self.residual, &self.residual)
    }

    /// If a cone's trial friction is at or past the edge of its disc, its size and the disc's radius.
    fn sliding(&self, cone: &Cone) -> Option<(f64, f64)> {
        let size = (!cone.slip.is_empty()).then(|| length(pair(cone.slip.clone(), |row| self.trial[row])))?;
        Some((size, cone.radius(&self.trial))).filter(|&(size, radius)| size > radius || radius <= 0.0)
    }

    fn has_converged(&self, tolerance: f64) -> bool {
        let allowed = tolerance * largest(&self.forces).max(self.load);
        self.residual.iter().all(|residual| residual.abs() <= allowed)
    }

    /// The Jacobian is I − P′·(I − A), with A = W + ε. Where P changes nothing, that is A's own row.
    fn factor_jacobian(&mut self) {
        let ContactProblem { delassus, cones, softness, .. } = self.problem;
        self.jacobian.clear();
        for (row, softness) in softness.iter().enumerate() {
            let entries = self.jacobian.row_mut(row);
            entries.copy_from_slice(delassus.row(row));
            entries[row - delassus.columns(row).start] += self.compliance * softness;
        }
        for cone in cones {
            let unit = |jacobian: &mut Lu, row: usize| {
                jacobian.row_mut(row).fill(0.0);
                jacobian.row_mut(row)[row - delassus.columns(row).start] = 1.0;
            };
            cone.normal
                .into_iter()
                .filter(|&normal| self.trial[normal] <= 0.0)
                .for_each(|normal| unit(&mut self.jacobian, normal));
            let Some((size, radius)) = self.sliding(cone) else { continue };
            for row in cone.slip.clone() {
                unit(&mut self.jacobian, row);
                let along = |other: usize| self.trial[other] / size;
                let turning = cone
                    .slip
                    .clone()
                    .map(|other| (other, radius / size * (f64::from(row == other) - along(row) * along(other))));
                let pressing =
                    cone.normal.filter(|&normal| self.trial[normal] > 0.0).map(|normal| (normal, cone.mu * along(row)));
                for (other, slope) in turning.chain(pressing).filter(|&(_, slope)| radius > 0.0 && slope != 0.0) {
                    let entries = self.jacobian.row_mut(row);
                    add_scaled(entries, slope, delassus.row(other));
                    entries[other - delassus.columns(row).start] += slope * (self.compliance * softness[other] - 1.0);
                }
            }
        }
        self.jacobian.factor();
    }

    /// Semismooth Newton steps. If `is_damped`, each is shortened until it is better than the worst of the last few.
    fn newton(&mut self, iterations: usize, tolerance: f64, is_damped: bool) -> bool {
        let mut merit = self.evaluate();
        let (mut recent, mut step, mut before) = ([merit; 3], Vec::new(), Vec::new());
        for iteration in 0..iterations {
            if self.has_converged(tolerance) {
                return true;
            }
            let is_reused = self.is_fresh;
            if !is_reused {
                self.factor_jacobian();
            }
            step.clone_from(&self.residual);
            self.jacobian.solve(&mut step);
            before.clone_from(&self.forces);
            let (mut share, earlier) = (1.0, merit);
            loop {
                self.forces
                    .iter_mut()
                    .zip(before.iter().zip(&step))
                    .for_each(|(force, (before, step))| *force = before - share * step);
                merit = self.evaluate();
                if is_reused && (merit >= earlier || merit.is_nan()) && share > 0.0 {
                    share = 0.0;
                    continue;
                }
                // The shortest step is taken even uphill: it crosses the kink at which the search has stalled.
                if !is_damped || merit < largest(&recent) || share < 0.01 {
                    break;
                }
                share *= 0.4;
            }
            self.is_fresh = merit < 1e-6 * earlier;
            recent[iteration % 3] = merit;
        }
        self.has_converged(10.0 * tolerance)
    }

    fn set_compliance(&mut self, compliance: f64) {
        (self.compliance, self.is_fresh) = (compliance, false);
    }

    /// Follows the solution from soft springs to stiff ones. Where the path folds back, it moves the anchor along, and
    /// at last relaxes towards another solution.
    fn continuation(&mut self) -> Option<Method> {
        self.forces.fill(0.0);
        self.anchor.fill(0.0);
        let (mut solved, mut reached, mut ratio, mut method) =
            (self.forces.clone(), 30.0_f64, 0.03_f64, Method::Continuation);
        for _ in 0..ROUNDS {
            self.set_compliance((reached * ratio).max(COMPLIANCE));
            let tolerance = if self.compliance > COMPLIANCE { 1e-3 * self.compliance } else { CONVERGED.0 };
            if self.newton(14, tolerance, true) {
                if self.compliance == COMPLIANCE {
                    return Some(method);
                }
                (reached, ratio) = (self.compliance, (0.3 * ratio).max(0.003));
                solved.clone_from(&self.forces);
            } else if ratio < 0.1 {
                self.forces.clone_from(&solved);
                ratio = ratio.sqrt().max(0.1);
            } else {
                self.forces.clone_from(&solved);
                self.sweep();
                solved.clone_from(&self.forces);
                (reached, method) = ((2.0 * reached).min(10.0), Method::GaussSeidel);
            }
            if method == Method::GaussSeidel {
                self.anchor.clone_from(&solved);
            }
        }
        None
    }

    /// Projected Gauss–Seidel, which needs no Jacobian and minds no kink.
    fn sweep(&mut self) {
        let problem = self.problem;
        for _ in 0..SWEEPS {
            let mut cones = problem.cones.iter().peekable();
            let mut row = 0;
            while row < self.forces.len() {
                let cone = cones.next_if(|cone| cone.normal.unwrap_or(cone.slip.start) == row);
                let end = cone.map_or(row + 1, |cone| cone.slip.end.max(row + 1));
                let stiffness =
                    |row: usize| problem.delassus[(row, row)].abs() + self.compliance * problem.softness[row];
                let step = 0.7 / (row..end).map(stiffness).fold(0.1, f64::max);
                (row..end).for_each(|row| self.trial[row] = self.forces[row] - step * self.motion(row));
                self.forces[row..end].copy_from_slice(&self.trial[row..end]);
                cone.into_iter().for_each(|cone| cone.project(&mut self.forces));
                row = end;
            }
        }
    }

    /// The most that a row moves by its spring alone.
    fn give(&self) -> f64 {
        let stretches = self.forces.iter().zip(&self.anchor).zip(&self.problem.softness);
        self.compliance
            * stretches.map(|((force, anchor), softness)| softness * (force - anchor).abs()).fold(0.0, f64::max)
    }

    /// Solves again and again, each time anchored at the last solution. Returns the give that is left, or none if much
    /// of it will not go.
    fn cancel_give(&mut self) -> Option<f64> {
        let mut give = self.give();
        for _ in 0..20 {
            if give <= CONVERGED.1 * self.load + f64::EPSILON * largest(&self.forces) {
                break;
            }
            self.anchor.clone_from(&self.forces);
            let is_solved = self.newton(10, CONVERGED.0, true);
            let left = self.give();
            // Redundant rows that disagree only build up a stress among themselves.
            let is_stagnant = left > 0.5 * give;
            if !is_solved
                || (is_stagnant && (give <= self.problem.noise * self.load || self.compliance <= LEAST_COMPLIANCE))
            {
                self.forces.clone_from(&self.anchor);
                break;
            } else if left > 0.02 * give {
                self.set_compliance((0.01 * self.compliance).max(LEAST_COMPLIANCE));
            }
            give = left;
        }
        let strongest = self.problem.cones.iter().map(|cone| cone.bound).fold(0.0, f64::max);
        let error = give + CONVERGED.0 * largest(&self.forces);
        (error <= RIGID.max(self.problem.noise) * self.load + 2.0 * COMPLIANCE * strongest).then_some(error)
    }
}

#[cfg(test)]
mod tests {
    use nalgebra::{DMatrix, DVector};

    use super::*;
    use crate::linear::testing::{band_of, local_rows};

    fn problem(delassus: &DMatrix<f64>, free: &DVector<f64>, cones: Vec<Cone>) -> ContactProblem {
        let softness = vec![1.0; free.len()];
        ContactProblem { delassus: band_of(delassus), free: free.as_slice().to_vec(), cones, softness, noise: 0.0 }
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
