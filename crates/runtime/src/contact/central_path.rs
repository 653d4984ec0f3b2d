//! Follows the central path of a [`ContactProblem`], from contacts that are wide open to a solution.
//!
//! Each law says that a force x and a motion z lie in a cone, and that their product is zero. For a normal they are
//! two numbers. For a friction they are (μ·N, friction) and (a bound on the slip, slip), in the Lorentz cone. On the
//! path each product is θ times what it was at the start, and so is the amount by which z misses the true motion.
//!
//! The path is smooth, and what is near on it does not depend on the masses. Friction can fold it back, so it is
//! followed by its length and not by θ. That makes this the smooth form of Lemke's method: the path ends at a solution,
//! or runs off to infinity, as it does in Painlevé's paradox.

use super::lorentz::{Scaling, Triple, inverse, product, reach};
use super::problem::{Cone, ContactProblem};
use crate::linear::{Lu, add_scaled, dot, largest, length, norm, pair};

/// At the start the normal forces are this many times those that are expected, since the path bends less from above.
/// The gaps open faster still, so that no other point is on the path there.
const START: (f64, f64) = (30.0, 300.0);

/// The path has run off to infinity once θ is this large. It is given up after this many steps.
const ASTRAY: f64 = 1e3;
const MOST_STEPS: usize = 400;

/// A step goes along the path only from this near to it, and no further than would leave the products off by the
/// second share. It covers at most the third share of the way to the edge of a cone.
const NEAR: f64 = 0.5;
const BEND: f64 = 0.5;
const TO_THE_EDGE: f64 = 0.9;

/// A step of which less than this share stays inside the cones has lost the path. It is tried again shorter, down to the
/// second share.
const BLOCKED: f64 = 0.3;
const LEAST_CAUTION: f64 = 1e-3;

/// The path ends where the products are this share of the springs' energy, and the misses the second of their give.
const END: (f64, f64) = (1e-5, 1e-2);

/// Forces and gives below these shares of the load would be lost in its rounding before that.
const SLIGHTEST: (f64, f64) = (1e-8, 1e-11);

/// Where the path ends, or where rounding has hidden it.
pub(super) struct PathEnd {
    /// Each is a little inside its cone.
    pub(super) forces: Vec<f64>,
    /// λ − w, with each law made exact on the side to which it leans.
    pub(super) trial: Vec<f64>,
    pub(super) has_folded: bool,
}

/// One law: that of a cone's normal, or of its friction.
#[derive(Clone, Copy)]
struct Law<'a> {
    cone: &'a Cone,
    is_friction: bool,
}

impl Law<'_> {
    /// The change of x that a change of the forces makes.
    fn change(&self, forces: &[f64]) -> Triple {
        let normal = self.cone.normal.map_or(0.0, |row| forces[row]);
        if !self.is_friction {
            return [normal, 0.0, 0.0];
        }
        let [first, second] = pair(self.cone.slip.clone(), |row| forces[row]);
        [self.cone.mu * normal, first, second]
    }

    fn force(&self, forces: &[f64]) -> Triple {
        let [bound, first, second] = self.change(forces);
        [bound + if self.is_friction { self.cone.bound } else { 0.0 }, first, second]
    }

    /// Its rows, each with its part of z.
    fn rows(&self) -> impl Iterator<Item = (usize, usize)> + use<> {
        match self.cone.normal.filter(|_| !self.is_friction) {
            Some(row) => (row..row + 1).zip(0..),
            None => self.cone.slip.clone().zip(1..),
        }
    }
}

/// The forces, each law's z, and θ.
#[derive(Clone)]
struct Point {
    forces: Vec<f64>,
    motions: Vec<Triple>,
    theta: f64,
}

/// A change of the point.
#[derive(Default)]
struct Step {
    forces: Vec<f64>,
    motions: Vec<Triple>,
    /// The changes of each x and z, and of θ, as shares of their distances from the edge.
    relative: Vec<[Triple; 2]>,
    theta: f64,
}

impl Step {
    fn shares(&self) -> &[f64] {
        self.relative.as_flattened().as_flattened()
    }

    fn dot(&self, other: &Self) -> f64 {
        dot(self.shares(), other.shares()) + self.theta * other.theta
    }

    fn add(&mut self, factor: f64, other: &Self) {
        add_scaled(&mut self.forces, factor, &other.forces);
        add_scaled(self.motions.as_flattened_mut(), factor, other.motions.as_flattened());
        add_scaled(self.relative.as_flattened_mut().as_flattened_mut(), factor, other.shares());
        self.theta += factor * other.theta;
    }
}

/// The path, and a point near it.
pub(super) struct CentralPath<'a> {
    problem: &'a ContactProblem,
    /// The normal forces and the gaps' motions at the start.
    start: [f64; 2],
    compliance: f64,
    laws: Vec<Law<'a>>,
    /// The rows of the frictions that have no bound at all.
    idle: Vec<usize>,
    point: Point,
    first_misses: Vec<f64>,
    scalings: Vec<Scaling>,
    jacobian: Lu,
}

impl<'a> CentralPath<'a> {
    /// The start, for springs of this compliance that are anchored at no force. `size` is that of the forces expected.
    pub(super) fn new(problem: &'a ContactProblem, size: f64, compliance: f64) -> Self {
        let start = [START.0 * size, START.1 * size];
        let (mut forces, mut laws, mut idle) = (vec![0.0; problem.free.len()], Vec::new(), Vec::new());
        for cone in &problem.cones {
            if let Some(row) = cone.normal {
                forces[row] = start[0];
                laws.push(Law { cone, is_friction: false });
            }
            match cone.radius(&forces) > 0.0 {
                true => laws.extend((!cone.slip.is_empty()).then_some(Law { cone, is_friction: true })),
                false => idle.extend(cone.slip.clone()),
            }
        }
        let (mut jacobian, scalings, point) =
            (Lu::default(), Vec::new(), Point { forces, motions: Vec::new(), theta: 1.0 });
        jacobian.reset(problem.delassus.envelope());
        let first_misses = Vec::new();
        let mut path = Self { problem, start, compliance, laws, idle, point, first_misses, scalings, jacobian };
        path.point.motions = path.centres().collect();
        path.first_misses = path.misses();
        path
    }

    /// None if the path runs off to infinity.
    pub(super) fn follow(mut self) -> Option<PathEnd> {
        let (mut correction, mut tangent, mut has_folded) = (Step::default(), Step::default(), false);
        let (mut last_near, mut caution) = (self.point.clone(), 1.0_f64);
        let load = largest(&self.problem.free);
        let pressure = self.problem.pressure().max(SLIGHTEST.0 * load);
        for _ in 0..MOST_STEPS {
            self.factor();
            self.find_steps(&mut correction, &mut tangent);
            let size = largest(&self.point.forces).max(pressure);
            let give = (self.compliance * size).max(SLIGHTEST.1 * load);
            let has_ended = self.product() <= END.0 * give * size && self.point.theta * self.start[1] <= END.1 * give;
            if has_ended || caution < LEAST_CAUTION {
                break;
            } else if self.point.theta > ASTRAY || self.point.theta.is_nan() {
                return None;
            }
            // The shortest way back to the path stays short at a fold, where none at the same θ exists.
            correction.add(-correction.dot(&tangent) / tangent.dot(&tangent), &tangent);
            if largest(correction.shares()) < NEAR {
                last_near.clone_from(&self.point);
                // The determinant changes its sign at each fold.
                let sense = -self.jacobian.sign();
                let bend = tangent.relative.iter().map(|&[x, z]| norm(&product(x, z))).fold(0.0, f64::max);
                let stride = 2.0 / ((1.0 + 4.0 * bend / BEND).sqrt() - sense);
                correction.add(sense * caution * stride.min(2.0), &tangent);
                caution = (2.0 * caution).min(1.0);
                has_folded |= sense > 0.0;
            }
            // It has missed a sharp bend.
            if self.take(&correction) < BLOCKED {
                self.point.clone_from(&last_near);
                caution /= 8.0;
            }
        }
        Some(PathEnd { trial: self.trial(&tangent), forces: self.point.forces, has_folded })
    }

    /// What each product is on the path.
    fn product(&self) -> f64 {
        self.point.theta * self.start[0] * self.start[1]
    }

    /// The z that would put each x on the path.
    fn centres(&self) -> impl Iterator<Item = Triple> {
        self.laws.iter().map(|law| inverse(law.force(&self.point.forces)).map(|part| part * self.product()))
    }

    /// The true motion less z.
    fn misses(&self) -> Vec<f64> {
        let ContactProblem { delassus, free, softness, .. } = self.problem;
        let spring = |row: usize| self.compliance * softness[row] * self.point.forces[row];
        let mut misses = Vec::from_iter(
            (0..free.len()).map(|row| delassus.row_dot(row, &self.point.forces) + free[row] + spring(row)),
        );
        for (law, motion) in self.laws.iter().zip(&self.point.motions) {
            law.rows().for_each(|(row, part)| misses[row] -= motion[part]);
        }
        misses
    }

    /// With z eliminated, each law adds the compliance S² to its rows of W.
    fn factor(&mut self) {
        let ContactProblem { delassus, softness, .. } = self.problem;
        self.jacobian.clear();
        for (row, softness) in softness.iter().enumerate() {
            let entries = self.jacobian.row_mut(row);
            entries.copy_from_slice(delassus.row(row));
            entries[row - delassus.columns(row).start] += self.compliance * softness;
        }
        for &row in &self.idle {
            self.jacobian.row_mut(row).fill(0.0);
            self.jacobian.row_mut(row)[row - delassus.columns(row).start] = 1.0;
        }
        self.scalings.clear();
        for (law, &motion) in self.laws.iter().zip(&self.point.motions) {
            let scaling = Scaling::new(law.force(&self.point.forces), motion);
            for (row, part) in law.rows() {
                let (entries, first) = (self.jacobian.row_mut(row), delassus.columns(row).start);
                law.rows().for_each(|(column, other)| entries[column - first] += scaling.squared(part, other));
                if let Some(normal) = law.cone.normal.filter(|_| law.is_friction) {
                    entries[normal - first] += law.cone.mu * scaling.squared(part, 0);
                }
            }
            self.scalings.push(scaling);
        }
        self.jacobian.factor();
    }

    /// Newton's step back to the path at this θ, and the step along it that would double θ.
    fn find_steps(&self, correction: &mut Step, tangent: &mut Step) {
        tangent.forces.clear();
        tangent.forces.extend(self.first_misses.iter().map(|miss| self.point.theta * miss));
        tangent.motions.clear();
        tangent.motions.extend(self.centres());
        correction.forces.clone_from(&tangent.forces);
        add_scaled(&mut correction.forces, -1.0, &self.misses());
        correction.motions.clone_from(&tangent.motions);
        add_scaled(correction.motions.as_flattened_mut(), -1.0, self.point.motions.as_flattened());
        (correction.theta, tangent.theta) = (0.0, 1.0);
        [correction, tangent].into_iter().for_each(|step| self.solve(step));
    }

    /// Turns a change of the misses, and one of each z + S²·x, into the step that makes them.
    fn solve(&self, Step { forces, motions, relative, .. }: &mut Step) {
        for (law, motion) in self.laws.iter().zip(&*motions) {
            law.rows().for_each(|(row, part)| forces[row] += motion[part]);
        }
        self.idle.iter().for_each(|&row| forces[row] = 0.0);
        self.jacobian.solve(forces);
        let unit = self.product().sqrt().recip();
        relative.clear();
        for ((law, scaling), motion) in self.laws.iter().zip(&self.scalings).zip(motions) {
            let force = scaling.apply(law.change(forces));
            add_scaled(motion, -1.0, &scaling.apply(force));
            relative.push([force, scaling.undo(*motion)].map(|change| change.map(|part| part * unit)));
        }
    }

    /// Takes as much of a step as stays inside the cones, and returns that share.
    fn take(&mut self, step: &Step) -> f64 {
        let each = self.laws.iter().zip(self.point.motions.iter().zip(&step.motions));
        let reaches = each.map(|(law, (&motion, &change))| {
            reach(law.force(&self.point.forces), law.change(&step.forces)).min(reach(motion, change))
        });
        let share = (TO_THE_EDGE * reaches.fold(reach([1.0, 0.0, 0.0], [step.theta, 0.0, 0.0]), f64::min)).min(1.0);
        add_scaled(&mut self.point.forces, share, &step.forces);
        add_scaled(self.point.motions.as_flattened_mut(), share, step.motions.as_flattened());
        self.point.theta *= 1.0 + share * step.theta;
        share
    }

    /// A contact opens, or a friction slips, if the force that it has left falls faster along the path than its motion
    /// does (Tapia's indicator). The two shares add up to one.
    fn trial(&self, tangent: &Step) -> Vec<f64> {
        let mut trial = self.point.forces.clone();
        for ((law, motion), &[fall, _]) in self.laws.iter().zip(&self.point.motions).zip(&tangent.relative) {
            let [_, first, second] = law.force(&self.point.forces);
            let size = length([first, second]);
            if fall[0] + length([fall[1], fall[2]]) > 0.5 {
                let stretch = if law.is_friction && size > 0.0 { law.cone.radius(&trial) / size } else { 0.0 };
                law.rows().for_each(|(row, part)| trial[row] = stretch * trial[row] - motion[part]);
            }
        }
        trial
    }
}
