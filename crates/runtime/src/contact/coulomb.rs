//! The contact problem: forces λ and motions w = W·λ + b that obey Signorini's and Coulomb's laws.
//!
//! It serves for forces and accelerations, and for impulses and speeds. W is often singular, since contacts are
//! redundant; so each is given a small compliance ε, and the unknown is its deflection z, with λ = P(z) the nearest
//! allowed force:
//!
//! ```text
//! ε·z + W·P(z) + b = 0
//! ```
//!
//! As ε falls this tends to the rigid answer that equal springs would give. Newton's method follows it down to a small
//! ε; preloading the springs then cancels their give (the augmented Lagrangian method).

use std::ops::Range;

use crate::dynamics::{direction, length, pair};
use crate::linear::{Lu, dot, largest};

/// The ε that is solved for. Much less, and rounding would rule the sharing among redundant contacts.
const COMPLIANCE: f64 = 1e-7;

/// Where the springs' give is slow to cancel, as under a very heavy load, ε may fall to this.
const LEAST_COMPLIANCE: f64 = 1e-13;

/// What a force may be.
#[derive(Clone, Debug)]
pub(super) enum Law {
    /// Not negative.
    Push(usize),
    /// Within a disc whose radius is `fixed`, plus `mu` times the force on `normal`.
    Disc { rows: Range<usize>, fixed: f64, pressed_by: Option<(usize, f64)> },
}

impl Law {
    fn rows(&self) -> Range<usize> {
        match self {
            &Self::Push(row) => row..row + 1,
            Self::Disc { rows, .. } => rows.clone(),
        }
    }
}

pub(super) struct Coulomb {
    /// W, row by row. It is not symmetric where sliding friction has been folded in.
    pub(super) coupling: Vec<f64>,
    /// b
    pub(super) free: Vec<f64>,
    pub(super) laws: Vec<Law>,
    /// About √Wᵢᵢ, above zero, and the same for all the rows of one contact.
    pub(super) reach: Vec<f64>,
}

pub(super) struct Response {
    pub(super) force: Vec<f64>,
    pub(super) motion: Vec<f64>,
}

impl Coulomb {
    /// None if there is no finite solution, or none was found.
    pub(super) fn solve(&self) -> Option<Response> {
        let mut search = Search::new(self);
        if search.load == 0.0 {
            return Some(self.response(vec![0.0; self.free.len()]));
        }
        let found = search.directly(COMPLIANCE) || search.gradually(COMPLIANCE) || search.by_sweeps(COMPLIANCE);
        if !found {
            return None;
        }
        search.stiffen().map(|force| self.response(force))
    }

    pub(super) fn row(&self, index: usize) -> &[f64] {
        &self.coupling[index * self.free.len()..][..self.free.len()]
    }

    fn response(&self, force: Vec<f64>) -> Response {
        let motion = self.free.iter().enumerate().map(|(row, free)| free + dot(self.row(row), &force)).collect();
        Response { force, motion }
    }
}

fn radius(fixed: f64, pressed_by: Option<(usize, f64)>, deflection: &[f64]) -> f64 {
    fixed + pressed_by.map_or(0.0, |(normal, mu)| mu * deflection[normal].max(0.0))
}

struct Search<'a> {
    problem: &'a Coulomb,
    /// The square root of each row's compliance at ε = 1. They are equal, but for rows far weaker than the rest.
    scale: Vec<f64>,
    /// The size of b, in scaled rows.
    load: f64,
    /// The deflection at which the springs give way by nothing.
    anchor: Vec<f64>,
    deflection: Vec<f64>,
    force: Vec<f64>,
    residual: Vec<f64>,
    jacobian: Lu,
}

impl<'a> Search<'a> {
    fn new(problem: &'a Coulomb) -> Self {
        let widest = largest(&problem.reach);
        let scale: Vec<f64> = problem.reach.iter().map(|reach| widest.min(10.0 * reach)).collect();
        let load = problem.free.iter().zip(&scale).map(|(free, scale)| free.abs() / scale).fold(0.0, f64::max);
        let zeros = vec![0.0; scale.len()];
        let (anchor, deflection, force, residual) = (zeros.clone(), zeros.clone(), zeros.clone(), zeros);
        Self { problem, scale, load, anchor, deflection, force, residual, jacobian: Lu::default() }
    }

    /// As if each row were alone.
    fn start(&mut self, compliance: f64) {
        for (row, deflection) in self.deflection.iter_mut().enumerate() {
            *deflection = -self.problem.free[row] / (self.scale[row].powi(2) * (1.0 + compliance));
        }
    }

    /// Full Newton steps, which settle most problems in a few.
    fn directly(&mut self, compliance: f64) -> bool {
        self.start(compliance);
        self.leap(compliance, 12 + self.scale.len() / 2)
    }

    /// Follows the solution from soft springs, where it is unique, to stiff ones.
    fn gradually(&mut self, compliance: f64) -> bool {
        let mut reached = 16.0;
        self.start(reached);
        if !self.descend(reached) {
            return false;
        }
        let mut ratio: f64 = 0.2;
        for _ in 0..80 {
            let (next, saved) = ((reached * ratio).max(compliance), self.deflection.clone());
            if self.descend(next) {
                if next == compliance {
                    return true;
                }
                (reached, ratio) = (next, (ratio * 0.5).max(0.02));
            } else if ratio > 0.9 {
                return false;
            } else {
                (self.deflection, ratio) = (saved, ratio.sqrt());
            }
        }
        false
    }

    /// Projected Gauss-Seidel sweeps: slow, but they pass the folds at which the path from soft springs ends.
    fn by_sweeps(&mut self, compliance: f64) -> bool {
        let problem = self.problem;
        let mut force = vec![0.0; self.scale.len()];
        for _ in 0..8 {
            for _ in 0..300 {
                problem.laws.iter().for_each(|law| self.relax(law, &mut force));
            }
            let motion = problem.response(force.clone()).motion;
            for (row, deflection) in self.deflection.iter_mut().enumerate() {
                *deflection = force[row] - 100.0 * motion[row] / self.scale[row].powi(2);
            }
            if self.leap(compliance, 20) {
                return true;
            }
        }
        false
    }

    fn relax(&self, law: &Law, force: &mut [f64]) {
        let problem = self.problem;
        let trial = |row: usize, force: &[f64]| {
            force[row] - 0.5 * (problem.free[row] + dot(problem.row(row), force)) / problem.reach[row].powi(2)
        };
        match law {
            &Law::Push(row) => force[row] = trial(row, force).max(0.0),
            Law::Disc { rows, fixed, pressed_by } => {
                let wanted = pair(rows.clone(), |row| trial(row, force));
                let share = (radius(*fixed, *pressed_by, force) / length(wanted)).min(1.0);
                rows.clone().zip(wanted).for_each(|(row, part)| force[row] = share * part);
            }
        }
    }

    /// Solves again and again with the springs preloaded to their last deflection, which cancels their give.
    /// None if much of it will not go, since only the compliance then made a solution possible.
    fn stiffen(&mut self) -> Option<Vec<f64>> {
        let (mut compliance, mut force, mut give) = (COMPLIANCE, self.force.clone(), self.give(COMPLIANCE));
        for _ in 0..16 {
            // A row that really moves keeps no preload, so that its force opposes its final motion exactly.
            for law in &self.problem.laws {
                let rows = law.rows();
                let moves =
                    COMPLIANCE * self.scale[rows.start] * largest(&self.deflection[rows.clone()]) > 1e-4 * self.load;
                let moves = moves && self.force[rows.clone()] != self.deflection[rows.clone()];
                self.anchor[rows.clone()].copy_from_slice(&(if moves { &self.force } else { &self.deflection })[rows]);
            }
            if !self.leap(compliance, 8) {
                break;
            }
            let left = self.give(compliance);
            if left > 0.9 * give && compliance <= LEAST_COMPLIANCE {
                break;
            } else if left > 0.05 * give {
                compliance = (0.01 * compliance).max(LEAST_COMPLIANCE);
            }
            if left <= 0.9 * give || left <= 1e-13 * self.load {
                force.clone_from(&self.force);
                give = left;
            }
            if give <= 1e-13 * self.load {
                break;
            }
        }
        let holds = |law: &Law| match law {
            Law::Disc { rows, fixed, .. } => fixed * self.scale[rows.start],
            Law::Push(_) => 0.0,
        };
        let strongest = self.problem.laws.iter().map(holds).fold(0.0, f64::max);
        (give <= 1e-5 * self.load + 2.0 * COMPLIANCE * strongest).then_some(force)
    }

    /// The most that a row moves by its spring alone: at all if its force is within its law, and else the wrong way.
    fn give(&self, compliance: f64) -> f64 {
        let of_law = |law: &Law| {
            let rows = law.rows();
            let motion =
                pair(rows.clone(), |row| compliance * self.scale[row] * (self.anchor[row] - self.deflection[row]));
            if self.force[rows.clone()] == self.deflection[rows.clone()] {
                return length(motion);
            }
            let [x, y] = direction(pair(rows, |row| self.deflection[row])).map(|part| part * length(motion));
            length([motion[0] + x, motion[1] + y]) / 2.0
        };
        let acts = |law: &&Law| !matches!(**law, Law::Disc { fixed, pressed_by, .. } if radius(fixed, pressed_by, &self.deflection) == 0.0);
        self.problem.laws.iter().filter(acts).map(of_law).fold(0.0, f64::max)
    }

    /// Newton's method with no line search. A force that would cross its whole range in one step stops halfway.
    fn leap(&mut self, compliance: f64, iterations: usize) -> bool {
        for _ in 0..iterations {
            self.evaluate(compliance);
            if self.has_converged(1e-14) {
                return true;
            }
            let (step, before) = (self.newton_step(compliance), self.deflection.clone());
            self.deflection.iter_mut().zip(&step).for_each(|(deflection, step)| *deflection -= step);
            for law in &self.problem.laws {
                match law {
                    &Law::Push(row) if before[row] <= 0.0 && self.deflection[row] > 0.0 => {
                        self.deflection[row] = self.deflection[row].min(self.load / self.scale[row]);
                    }
                    Law::Disc { rows, fixed, pressed_by } => {
                        let was_sliding =
                            length(pair(rows.clone(), |row| before[row])) > radius(*fixed, *pressed_by, &before);
                        if was_sliding && dot(&before[rows.clone()], &self.deflection[rows.clone()]) < 0.0 {
                            self.deflection[rows.clone()].fill(0.0);
                        }
                    }
                    Law::Push(_) => {}
                }
            }
        }
        self.evaluate(compliance);
        self.has_converged(1e-13)
    }

    /// Newton's method with a line search on the residual.
    fn descend(&mut self, compliance: f64) -> bool {
        let mut merit = self.evaluate(compliance);
        for _ in 0..25 {
            if self.has_converged((1e-4 * compliance).max(1e-14)) {
                return true;
            }
            let (step, before) = (self.newton_step(compliance), self.deflection.clone());
            let mut fraction = 1.0;
            loop {
                for ((deflection, before), step) in self.deflection.iter_mut().zip(&before).zip(&step) {
                    *deflection = before - fraction * step;
                }
                let trial = self.evaluate(compliance);
                // The shortest step is taken even uphill: it crosses the kink at which the search has stalled.
                if trial < merit || fraction < 1e-3 {
                    merit = trial;
                    break;
                }
                fraction *= 0.4;
            }
        }
        self.has_converged(1e-13)
    }

    fn has_converged(&self, tolerance: f64) -> bool {
        let size =
            self.force.iter().zip(&self.scale).map(|(force, scale)| (force * scale).abs()).fold(self.load, f64::max);
        self.residual.iter().all(|residual| residual.abs() <= tolerance * size)
    }

    /// Sets the forces and the scaled residual, and returns its squared length.
    fn evaluate(&mut self, compliance: f64) -> f64 {
        for law in &self.problem.laws {
            match law {
                &Law::Push(row) => self.force[row] = self.deflection[row].max(0.0),
                Law::Disc { rows, fixed, pressed_by } => {
                    let size = length(pair(rows.clone(), |row| self.deflection[row]));
                    let share = (radius(*fixed, *pressed_by, &self.deflection) / size).min(1.0);
                    rows.clone().for_each(|row| self.force[row] = share * self.deflection[row]);
                }
            }
        }
        for (row, residual) in self.residual.iter_mut().enumerate() {
            let give = compliance * self.scale[row] * (self.deflection[row] - self.anchor[row]);
            *residual = give + (self.problem.free[row] + dot(self.problem.row(row), &self.force)) / self.scale[row];
        }
        dot(&self.residual, &self.residual)
    }

    fn newton_step(&mut self, compliance: f64) -> Vec<f64> {
        let slopes = self.force_slopes();
        self.jacobian.reset(self.scale.len());
        for (row, scale) in self.scale.iter().enumerate() {
            let (entries, coupling) = (self.jacobian.row(row), self.problem.row(row));
            for &(force, deflection, slope) in &slopes {
                entries[deflection] += coupling[force] * slope / scale;
            }
            entries[row] += compliance * scale;
        }
        self.jacobian.factor();
        let mut step = self.residual.clone();
        self.jacobian.solve(&mut step);
        step
    }

    /// The entries of ∂P/∂z, as (force, deflection, slope).
    fn force_slopes(&self) -> Vec<(usize, usize, f64)> {
        let z = &self.deflection;
        let mut slopes = Vec::with_capacity(3 * z.len());
        for law in &self.problem.laws {
            match law {
                &Law::Push(row) => slopes.extend((z[row] > 0.0).then_some((row, row, 1.0))),
                Law::Disc { rows, fixed, pressed_by } => {
                    let (size, radius) = (length(pair(rows.clone(), |row| z[row])), radius(*fixed, *pressed_by, z));
                    for i in rows.clone().filter(|_| radius > 0.0) {
                        if size <= radius {
                            slopes.push((i, i, 1.0));
                            continue;
                        }
                        let across = |j: usize| f64::from(i == j) - (z[i] / size) * (z[j] / size);
                        slopes.extend(rows.clone().map(|j| (i, j, radius / size * across(j))));
                        slopes.extend(pressed_by.map(|(normal, mu)| (i, normal, mu * z[i] / size)));
                    }
                }
            }
        }
        slopes
    }
}
