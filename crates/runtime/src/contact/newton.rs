//! Newton's method for a [`ContactProblem`] whose rows are stiff springs.
//!
//! With P the projection onto the allowed forces, a *trial* x stands for the forces λ = P(x) and the motions λ − x,
//! which obey the laws exactly. What is left is to make those the true motions (Robinson's normal map):
//!
//! ```text
//! W·λ + b + ε·(λ − λ₀) − (λ − x) = 0
//! ```

use super::problem::{Cone, ContactProblem};
use crate::linear::{Lu, add_scaled, dot, largest, length, pair};

/// A residual is as small as it can be at this share of the forces.
pub(super) const CONVERGED: f64 = 2e-14;

/// A Jacobian that has left this share of the squared residual is worth another step.
const STILL_GOOD: f64 = 1e-6;

pub(super) struct Newton<'a> {
    problem: &'a ContactProblem,
    /// The size of b.
    load: f64,
    /// ε and λ₀
    compliance: f64,
    anchor: Vec<f64>,
    trial: Vec<f64>,
    forces: Vec<f64>,
    residual: Vec<f64>,
    jacobian: Lu,
    /// The trial at which the Jacobian was made, and whether it is worth another step.
    linearised: Vec<f64>,
    is_fresh: bool,
    step: Vec<f64>,
    before: Vec<f64>,
}

/// If a cone's trial friction is past the edge of its disc: its direction, and the share of it that is force.
fn sliding(cone: &Cone, trial: &[f64]) -> Option<([f64; 2], f64)> {
    let friction = (!cone.slip.is_empty()).then(|| pair(cone.slip.clone(), |row| trial[row]))?;
    match (length(friction), cone.radius(trial)) {
        (_, radius) if radius <= 0.0 => Some(([0.0; 2], 0.0)),
        (size, radius) => (size > radius).then(|| (friction.map(|part| part / size), radius / size)),
    }
}

/// Calls `entry(row, column, slope)` for the part of P′ that belongs to a friction which slides.
fn friction_slopes(cone: &Cone, (along, share): ([f64; 2], f64), mut entry: impl FnMut(usize, usize, f64)) {
    for (row, own) in cone.slip.clone().zip(along).filter(|_| share > 0.0) {
        cone.slip
            .clone()
            .zip(along)
            .for_each(|(to, other)| entry(row, to, share * (f64::from(row == to) - own * other)));
        cone.normal.into_iter().for_each(|normal| entry(row, normal, cone.mu * own));
    }
}

impl<'a> Newton<'a> {
    pub(super) fn new(problem: &'a ContactProblem, load: f64) -> Self {
        let [anchor, trial, forces, residual, linearised, step, before] =
            [(); 7].map(|()| vec![0.0; problem.free.len()]);
        let (mut jacobian, compliance, is_fresh) = (Lu::default(), 0.0, false);
        jacobian.reset(problem.delassus.envelope());
        Self {
            problem,
            load,
            compliance,
            anchor,
            trial,
            forces,
            residual,
            jacobian,
            linearised,
            is_fresh,
            step,
            before,
        }
    }

    pub(super) fn forces(&self) -> &[f64] {
        &self.forces
    }

    pub(super) fn compliance(&self) -> f64 {
        self.compliance
    }

    pub(super) fn set_compliance(&mut self, compliance: f64) {
        (self.compliance, self.is_fresh) = (compliance, false);
    }

    /// Starts from these forces, with the springs anchored at none.
    pub(super) fn start_from_forces(&mut self, forces: &[f64]) {
        self.anchor.fill(0.0);
        self.forces.copy_from_slice(forces);
        (0..forces.len()).for_each(|row| self.trial[row] = forces[row] - self.motion(row));
    }

    /// Starts from this trial, with the springs anchored at no force.
    pub(super) fn start_from_trial(&mut self, trial: &[f64]) {
        self.anchor.fill(0.0);
        self.trial.copy_from_slice(trial);
        self.evaluate();
    }

    pub(super) fn anchor_here(&mut self) {
        self.anchor.clone_from(&self.forces);
    }

    /// The most by which a motion misses its law if the rows are rigid; infinite if it has no value.
    pub(super) fn error(&self) -> f64 {
        let misses = self.residual.iter().enumerate().map(|(row, residual)| (residual - self.stretch(row)).abs());
        misses.fold(0.0, |most, miss| if miss.is_nan() { f64::INFINITY } else { most.max(miss) })
    }

    fn stretch(&self, row: usize) -> f64 {
        self.compliance * self.problem.softness[row] * (self.forces[row] - self.anchor[row])
    }

    fn motion(&self, row: usize) -> f64 {
        self.problem.delassus.row_dot(row, &self.forces) + self.problem.free[row] + self.stretch(row)
    }

    /// Sets the forces and the residual, and returns its squared length.
    fn evaluate(&mut self) -> f64 {
        self.forces.clone_from(&self.trial);
        self.problem.cones.iter().for_each(|cone| cone.project(&mut self.forces));
        for row in 0..self.forces.len() {
            self.residual[row] = self.motion(row) - (self.forces[row] - self.trial[row]);
        }
        dot(&self.residual, &self.residual)
    }

    fn has_converged(&self, tolerance: f64) -> bool {
        let allowed = (tolerance * largest(&self.forces)).max(0.2 * self.problem.precision() * self.load);
        self.residual.iter().all(|residual| residual.abs() <= allowed)
    }

    /// The change of the forces solves (I − P′·(I − A))·Δλ = −P′·residual, with A = W + ε. Where P changes nothing,
    /// that is A's own row.
    fn factor_jacobian(&mut self) {
        let (ContactProblem { delassus, cones, softness, .. }, jacobian) = (self.problem, &mut self.jacobian);
        self.linearised.clone_from(&self.trial);
        jacobian.clear();
        for (row, softness) in softness.iter().enumerate() {
            let entries = jacobian.row_mut(row);
            entries.copy_from_slice(delassus.row(row));
            entries[row - delassus.columns(row).start] += self.compliance * softness;
        }
        for cone in cones {
            let (open, slide) = (cone.normal.filter(|&row| self.trial[row] <= 0.0), sliding(cone, &self.trial));
            for row in open.into_iter().chain(cone.slip.clone().filter(|_| slide.is_some())) {
                jacobian.row_mut(row).fill(0.0);
                jacobian.row_mut(row)[row - delassus.columns(row).start] = 1.0;
            }
            let Some(slide) = slide else { continue };
            friction_slopes(cone, slide, |row, other, slope| {
                let entries = jacobian.row_mut(row);
                add_scaled(entries, slope, delassus.row(other));
                entries[other - delassus.columns(row).start] += slope * (self.compliance * softness[other] - 1.0);
            });
        }
        jacobian.factor();
    }

    /// Finds what Newton's method would take from the trial.
    fn find_step(&mut self) {
        let Self { problem, compliance, residual, linearised, step, before: forces, .. } = self;
        forces.clone_from(residual);
        for cone in &problem.cones {
            cone.normal.into_iter().filter(|&row| linearised[row] <= 0.0).for_each(|row| forces[row] = 0.0);
            if let Some(slide) = sliding(cone, linearised) {
                forces[cone.slip.clone()].fill(0.0);
                friction_slopes(cone, slide, |row, other, slope| forces[row] += slope * residual[other]);
            }
        }
        self.jacobian.solve(forces);
        step.clone_from(forces);
        let motion =
            |row: usize| problem.delassus.row_dot(row, forces) + *compliance * problem.softness[row] * forces[row];
        for cone in &problem.cones {
            let open = cone.normal.filter(|&row| linearised[row] <= 0.0);
            let slips = sliding(cone, linearised).is_some();
            open.into_iter()
                .chain(cone.slip.clone().filter(|_| slips))
                .for_each(|row| step[row] += residual[row] - motion(row));
        }
    }

    /// A friction that slides moves round its disc, and not along the tangent: that would add the square of the step
    /// to a slip which may be far smaller. One that would slip backwards sticks first.
    fn take_step(&mut self, share: f64) {
        self.trial.clone_from(&self.before);
        add_scaled(&mut self.trial, -share, &self.step);
        for cone in &self.problem.cones {
            let Some((along, _)) = sliding(cone, &self.before).filter(|it| it.1 > 0.0) else { continue };
            let moved = pair(cone.slip.clone(), |row| self.trial[row]);
            let kept = (dot(&moved, &along) / length(moved)).max(0.0);
            self.trial[cone.slip.clone()].iter_mut().for_each(|part| *part *= kept);
        }
    }

    /// Whether it has converged within so many steps. If `is_damped`, each is shortened until it is better than the
    /// worst of the last few.
    pub(super) fn iterate(&mut self, iterations: usize, is_damped: bool) -> bool {
        let mut merit = self.evaluate();
        let mut recent = [merit; 3];
        for iteration in 0..iterations {
            if self.has_converged(CONVERGED) {
                return true;
            }
            let is_reused = self.is_fresh;
            if !is_reused {
                self.factor_jacobian();
            }
            self.find_step();
            self.before.clone_from(&self.trial);
            let (mut share, earlier) = (1.0, merit);
            loop {
                self.take_step(share);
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
            self.is_fresh = merit < STILL_GOOD * earlier;
            recent[iteration % 3] = merit;
        }
        self.has_converged(10.0 * CONVERGED)
    }
}
