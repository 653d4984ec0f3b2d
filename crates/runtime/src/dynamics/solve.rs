//! Solves M·a = f + Gᵀ·λ with G·a + bias = 0 on the binding rows, and Coulomb's law on the sliding ones.

use dalembert_system::{Bound, Kernel};

use super::sharing::Sharing;
use super::{Dynamics, direction, length, pair};
use crate::linear::{Span, add_scaled, dot, norm, zero};

/// A friction that slides.
#[derive(Clone, Copy)]
pub(super) struct Slide {
    pub(super) friction: usize,
    pub(super) direction: [f64; 2],
    /// The signed length that was divided out to make `direction`.
    pub(super) pace: f64,
    /// For a contact's friction, the contact's place among the binding rows, and μ.
    pub(super) pressed_by: Option<(usize, f64)>,
}

/// The factorisations of one evaluation, kept so that its tangents can use them.
#[derive(Clone, Default)]
pub(super) struct Solver {
    pub(super) span: Span,
    has_pivots: bool,
    /// The least independence of the pivots since it was last asked for.
    pub(super) least_independence: f64,
    sharing: Sharing,
    pub(super) slides: Vec<Slide>,
    /// For each slide, the whitened friction for each unit of normal force.
    drags: Vec<f64>,
    /// In: the known generalised force. Out: the accelerations.
    pub(super) motion: Vec<f64>,
    /// In: the bias of each binding row. Out: its force.
    pub(super) per_row: Vec<f64>,
    margins: Vec<f64>,
    held: Vec<f64>,
    load: Vec<f64>,
    scratch: Vec<f64>,
}

impl Solver {
    pub(super) fn forget_pivots(&mut self) {
        self.has_pivots = false;
    }
}

impl Dynamics {
    /// Writes `[q̇, a, ż, power]`; NaN where the equations have no solution.
    #[inline]
    pub(crate) fn rates_of_change(&mut self, change: &mut [f64]) {
        if self.is_free() {
            return self.system.evaluate(Kernel::Derivative, &self.inputs, &self.constants, change);
        }
        if self.solve_rows().is_err() {
            return change.fill(f64::NAN);
        }
        change.copy_from_slice(&self.terms[..change.len()]);
        change[self.layout.positions..][..self.layout.rates].copy_from_slice(&self.solver.motion);
        change[change.len() - 1] += self.row_power();
    }

    /// Fills in the accelerations and the forces among the inputs. Fails with a rate that has no inertia.
    pub(crate) fn solve(&mut self) -> Result<(), usize> {
        if !self.is_free() {
            return self.solve_rows();
        }
        self.scratch.resize(self.layout.integrated_range().len(), 0.0);
        self.system.evaluate(Kernel::Derivative, &self.inputs, &self.constants, &mut self.scratch);
        let accelerations = &self.scratch[self.layout.positions..][..self.layout.rates];
        self.inputs[self.layout.acceleration_range()].copy_from_slice(accelerations);
        Ok(())
    }

    /// After [`Self::solve`], how far each closed contact is from pulling, then each stuck friction from slipping, if
    /// all share the load with the least norm. A redundant set may hold on with one of these below zero.
    /// If there are any, one more follows, which is negative when redundant rows ask for motions that conflict.
    pub(crate) fn margins(&self) -> &[f64] {
        if self.is_free() { &[] } else { &self.solver.margins }
    }

    /// After [`Self::solve`], the least speed of the slips that have two rows; infinite if there are none.
    pub(crate) fn slowest_turning_slip(&self) -> f64 {
        let slides = if self.is_free() { &[][..] } else { &self.solver.slides };
        slides.iter().fold(f64::INFINITY, |least, slide| least.min(slide.pace.abs()))
    }

    /// After [`Self::solve`], the direction in which a friction slides, if it does.
    pub(crate) fn sliding_direction(&self, friction: usize) -> Option<[f64; 2]> {
        self.solver.slides.iter().find(|slide| slide.friction == friction).map(|slide| slide.direction)
    }

    pub(super) fn solve_rows(&mut self) -> Result<(), usize> {
        self.load_terms()?;
        self.factor_rows();
        self.share_load();

        let description = &self.system.description;
        self.solver.margins.clear();
        for &contact in &self.mode.closed {
            self.solver.margins.push(self.inputs[self.layout.force_range()][description.contacts[contact].row]);
        }
        for friction in self.mode.stuck() {
            let force = pair(description.frictions[friction].rows.clone(), |row| self.forces()[row]);
            let margin = self.holding_force(friction) - length(force);
            self.solver.margins.push(margin);
        }
        if !self.solver.margins.is_empty() {
            self.solver.margins.push(-self.conflict());
        }
        self.unload_pulling_contacts();
        Ok(())
    }

    /// By how much a redundant contact or friction is made to accelerate, as when a drive starts to drag it.
    fn conflict(&self) -> f64 {
        let Solver { span, motion, load, held, .. } = &self.solver;
        let miss = |&column: &usize| {
            let row = self.mode.binding[column];
            (self.rows.along(row, motion) + self.rows.bias(row)).abs() / span.scale(column)
        };
        let contacts = span.dependents().iter().filter(|&&column| column >= self.links.constraint_rows.len());
        let in_play = norm(load) + norm(held);
        (contacts.map(miss).fold(0.0, f64::max) - self.conflict_share * in_play).max(0.0)
    }

    fn factor_rows(&mut self) {
        let (description, n) = (&self.system.description, self.layout.rates);
        let solver = &mut self.solver;
        self.rows.whiten_into(&self.mode.binding, &self.links.element_of, &self.mass, &mut solver.span);
        if !std::mem::replace(&mut solver.has_pivots, true) {
            solver.span.choose(self.links.constraint_rows.len(), self.independent);
        }
        solver.span.factor();
        solver.least_independence = solver.least_independence.min(solver.span.independence());
        solver.sharing.reset(&solver.span);

        solver.slides.clear();
        solver.drags.clear();
        for (index, guide) in self.mode.sliding() {
            let friction = &description.frictions[index];
            let slip = self.rows.slip(friction.rows.clone(), &self.inputs[self.layout.rate_range()]);
            let (direction, pace) =
                if friction.rows.len() == 1 { (guide, f64::INFINITY) } else { steer(slip, guide, self.creep_speed) };
            let start = solver.drags.len();
            solver.drags.resize(start + n, 0.0);
            let mut pressed_by = None;
            if let Bound::Coulomb { contact, coefficient } = friction.bound {
                let (normal, mu) = (description.contacts[contact].row, self.constants[coefficient]);
                let column = self.mode.binding.iter().position(|&row| row == normal);
                let column = column.expect("only a closed contact slides");
                let drag = &mut solver.drags[start..];
                for (row, part) in friction.rows.clone().zip(direction) {
                    self.rows.push(row, -mu * part, drag);
                }
                self.mass.whiten(drag);
                solver.sharing.add_drag(&solver.span, column, drag);
                pressed_by = Some((column, mu));
            }
            solver.slides.push(Slide { friction: index, direction, pace, pressed_by });
        }
        solver.sharing.factor();
    }

    /// Finds the accelerations and forces under the applied load, and stores them among the inputs.
    fn share_load(&mut self) {
        let (description, layout) = (&self.system.description, self.layout);
        self.solver.motion.clear();
        self.solver.motion.extend_from_slice(&self.terms[layout.positions..][..layout.rates]);
        self.solver.per_row.clear();
        self.solver.per_row.extend(self.mode.binding.iter().map(|&row| self.rows.bias(row)));
        for index in 0..self.solver.slides.len() {
            let slide = self.solver.slides[index];
            if slide.pressed_by.is_none() {
                let size = self.terms[self.given_bounds(slide.friction) + 1];
                for (row, part) in description.frictions[slide.friction].rows.clone().zip(slide.direction) {
                    self.rows.push(row, -size * part, &mut self.solver.motion);
                    self.inputs[layout.force_range()][row] = -size * part;
                }
            }
        }
        self.respond();
        self.inputs[layout.acceleration_range()].copy_from_slice(&self.solver.motion);
        let mut inputs = std::mem::take(&mut self.inputs);
        self.write_responses(&mut inputs[layout.force_range()]);
        self.inputs = inputs;
    }

    /// The linear part of the solve: from `motion` and `per_row` as loads to the same as responses.
    pub(super) fn respond(&mut self) {
        let Solver { span, sharing, slides, drags, motion, per_row, held, load, scratch, .. } = &mut self.solver;
        for ((&row, weight), bias) in self.links.constraint_rows.iter().zip(&self.stiffening).zip(per_row.iter()) {
            self.rows.push(row, -weight * bias, motion);
        }
        self.mass.whiten(motion);

        // The part of the motion that the rows dictate, and what they must add to the applied force to give it.
        zero(held, motion.len());
        span.add_reaching(|column| -per_row[column], held, scratch);
        load.clone_from(held);
        add_scaled(load, -1.0, motion);
        sharing.share(span, load);
        for (column, force) in per_row.iter_mut().enumerate() {
            *force = sharing.force(column);
        }

        for (slide, drag) in slides.iter().zip(drags.chunks_exact(motion.len())) {
            if let Some((column, _)) = slide.pressed_by {
                add_scaled(motion, per_row[column], drag);
            }
        }
        span.remove_from(motion);
        add_scaled(motion, 1.0, held);
        self.mass.unwhiten(motion);
    }

    /// After [`Self::respond`], writes the forces of the binding rows and of the friction that they drag.
    pub(super) fn write_responses(&self, forces: &mut [f64]) {
        for (&row, &force) in self.mode.binding.iter().zip(&self.solver.per_row) {
            forces[row] = force;
        }
        for slide in &self.solver.slides {
            if let Some((column, mu)) = slide.pressed_by {
                for (row, part) in self.description().frictions[slide.friction].rows.clone().zip(slide.direction) {
                    forces[row] = -mu * self.solver.per_row[column] * part;
                }
            }
        }
    }

    /// A redundant contact that would pull carries nothing instead. That changes the motion only where friction slides.
    fn unload_pulling_contacts(&mut self) {
        let solver = &self.solver;
        if solver.span.dependents().is_empty() || solver.slides.iter().all(|slide| slide.pressed_by.is_none()) {
            return;
        }
        for _ in 0..2 * self.mode.closed.len() {
            let sharing = &mut self.solver.sharing;
            let wrongness =
                |column: usize| sharing.spring_force(column) * if sharing.loaded[column] { -1.0 } else { 1.0 };
            let normals = self.solver.slides.iter().filter_map(|slide| Some(slide.pressed_by?.0));
            let worst = normals.filter(|&column| wrongness(column) > 0.0);
            let Some(column) = worst.max_by(|&a, &b| wrongness(a).total_cmp(&wrongness(b))) else { return };
            sharing.loaded[column] ^= true;
            if !sharing.factor() {
                // The rest cannot hold the load: the mode ends about here, and until then this one pulls.
                sharing.loaded[column] ^= true;
                sharing.factor();
                return;
            }
            self.share_load();
        }
    }

    /// The power of the rows' forces, as their laws have it: a binding row does work only if it is driven.
    fn row_power(&self) -> f64 {
        let (binding, sliding) = self.mode.involved.split_at(self.mode.binding.len());
        let driven: f64 = binding.iter().map(|&row| -self.forces()[row] * self.rows.offset(row)).sum();
        driven + sliding.iter().map(|&row| self.forces()[row] * self.rows.along(row, self.rates())).sum::<f64>()
    }
}

/// The direction of friction's slip, and the signed length divided out.
///
/// At zero slip the direction has no value, and near it turns infinitely fast; so a little of the guide is mixed in.
/// Past a stop it carries on as before, which keeps the step smooth until the stop has been located.
fn steer(slip: [f64; 2], guide: [f64; 2], creep_speed: f64) -> ([f64; 2], f64) {
    let mixed = [0, 1].map(|axis| slip[axis] + creep_speed * guide[axis]);
    let sense = 1_f64.copysign(dot(&mixed, &guide));
    match length(mixed) {
        0.0 => (guide, f64::INFINITY),
        pace => (direction(mixed).map(|part| sense * part), sense * pace),
    }
}
