//! The linear part of a mode's equations: from loads and targets to the motion and the rows' forces.
//!
//! The unknowns are the force of each pivot, with the sliding friction that it drags along, and the force across each
//! slip that looks ahead. With neither, their matrix is the Delassus matrix, whose factor is at hand.

use super::sharing::{Filter, MOST_DEPENDENTS, Sharing};
use super::slides::Slide;
use crate::constraint::{Combination, Factored, Solution};
use crate::linear::{Envelope, Lu, refill, zero};

/// The compliance across a slip is held within these bounds, for its row, so that the matrix stays regular.
const COMPLIANCES: (f64, f64) = (1e-12, 1e12);

#[derive(Clone, Copy, Default, PartialEq)]
enum Shared {
    /// The pivots carry all.
    #[default]
    Not,
    Exactly,
    ByFilter,
}

#[derive(Clone, Default)]
pub(super) struct Response {
    /// By place: the effect of a unit force there, and for the first row of a slip that looks ahead, its compliance.
    effect_at: Vec<Combination>,
    compliance_at: Vec<Option<f64>>,
    /// The place of each unknown, with the motion that its equation is about and its effect.
    places: Vec<usize>,
    equations: Vec<Combination>,
    effects: Vec<Combination>,
    envelope: Envelope,
    /// Whether the Cholesky factor serves.
    is_symmetric: bool,
    matrix: Lu,
    shared: Shared,
    sharing: Sharing,
    filter: Filter,
    /// By place: the scaled forces that are known, and the targets.
    pub(super) known: Vec<f64>,
    pub(super) targets: Vec<f64>,
    unopposed: Vec<f64>,
    free: Vec<f64>,
    sizes: Vec<f64>,
    scratch: Vec<f64>,
}

impl Response {
    /// Factors for the slides' present directions. `shares` says whether redundant rows are to share the load even if
    /// that changes no motion; `is_first`, that this state is new. Clears the known forces and the targets.
    pub(super) fn factor(&mut self, factored: &Factored, slides: &[Slide], shares: bool, is_first: bool) {
        let (jacobian, constants) = (factored.jacobian(), factored.equations.state.constants());
        let count = jacobian.rows().len();
        refill(&mut self.effect_at, (0..count).map(Combination::unit));
        refill(&mut self.compliance_at, (0..count).map(|_| None));
        refill(&mut self.places, factored.pivots().iter().copied());
        self.is_symmetric = true;
        for slide in slides {
            let place = jacobian.place(slide.rows.start);
            if let Some((_, coefficient)) = slide.pressed_by {
                self.effect_at[place - 1] =
                    Combination::dragging(place - 1, slide.rows.len(), constants[coefficient], slide.direction);
                self.is_symmetric = false;
            }
            if let Some(time) = slide.lookahead() {
                let compliance = slide.compliance(time) * jacobian.weights()[place].powi(2);
                self.compliance_at[place] =
                    Some(compliance.abs().clamp(COMPLIANCES.0, COMPLIANCES.1).copysign(compliance));
                self.effect_at[place] = Combination::tangential(place, slide.across());
                self.places.push(place);
                self.is_symmetric = false;
            }
        }
        self.places.sort_unstable();
        refill(&mut self.effects, self.places.iter().map(|&place| self.effect_at[place]));
        let equation =
            |&place: &usize| self.compliance_at[place].map_or(Combination::unit(place), |_| self.effect_at[place]);
        refill(&mut self.equations, self.places.iter().map(equation));
        if !self.is_symmetric {
            self.envelope.restrict(jacobian.delassus().envelope(), &self.places);
            self.matrix.reset(&self.envelope);
            for (index, equation) in self.equations.iter().enumerate() {
                let (columns, row) = (self.envelope.columns(index), self.matrix.row_mut(index));
                equation.couple(jacobian.delassus(), &self.effects[columns.clone()], row);
                row[index - columns.start] += self.compliance_at[self.places[index]].unwrap_or(0.0);
            }
            self.matrix.factor();
        }
        self.factor_sharing(factored, shares || !self.is_symmetric, is_first);
        zero(&mut self.known, count);
        zero(&mut self.targets, count);
    }

    fn factor_sharing(&mut self, factored: &Factored, shares: bool, is_first: bool) {
        if is_first {
            self.shared = if factored.dependents().is_empty() || factored.pivots().is_empty() || !shares {
                Shared::Not
            } else if self.sharing.find_springs(factored, &self.places) > MOST_DEPENDENTS {
                self.filter.factor(factored);
                Shared::ByFilter
            } else {
                Shared::Exactly
            };
        }
        if self.shared == Shared::Exactly {
            let Self { sharing, scratch, effect_at, equations, matrix, is_symmetric, .. } = self;
            sharing.find_reliefs(|dependents, relief| {
                zero(scratch, effect_at.len());
                dependents
                    .for_each(|place| effect_at[place].add_response(1.0, factored.jacobian().delassus(), scratch));
                relief.iter_mut().zip(&*equations).for_each(|(entry, equation)| *entry = equation.of(scratch));
                if *is_symmetric { factored.cholesky().solve(relief) } else { matrix.solve(relief) }
            });
        }
    }

    /// Takes in the known forces and the targets, and a solution that has been begun. [`Self::solve`] may then be
    /// called more than once.
    pub(super) fn load(&mut self, factored: &Factored, solution: &Solution) {
        self.unopposed.clone_from(&solution.motion);
        factored.jacobian().multiply(&self.unopposed, &mut self.free);
    }

    /// The scaled motion of each place with no row acting.
    pub(super) fn free(&self) -> &[f64] {
        &self.free
    }

    /// Sets the solution's whitened motion and its forces. `prestress` has a scaled force for each place, or none.
    pub(super) fn solve(&mut self, factored: &Factored, prestress: &[f64], solution: &mut Solution) {
        solution.forces.clone_from(&self.known);
        self.solve_pivots(factored, &solution.forces);
        let forces = &mut solution.forces;
        match self.shared {
            Shared::Not => {}
            Shared::Exactly => self
                .sharing
                .share(&mut self.sizes, prestress, |place, force| self.effect_at[place].add_to(force, forces)),
            // Friction that is dragged along changes the load, so once more.
            Shared::ByFilter => (0..=usize::from(!self.is_symmetric)).for_each(|_| {
                self.scratch.clone_from(forces);
                self.effects.iter().zip(&self.sizes).for_each(|(effect, &size)| effect.add_to(size, &mut self.scratch));
                self.filter.share(factored, &self.scratch, |place, force| self.effect_at[place].add_to(force, forces));
                self.solve_pivots(factored, forces);
            }),
        }
        self.effects.iter().zip(&self.sizes).for_each(|(effect, &size)| effect.add_to(size, forces));
        solution.motion.clone_from(&self.unopposed);
        factored.jacobian().add_effect(forces, &mut solution.motion);
    }

    /// The unknowns, with these other forces at work.
    fn solve_pivots(&mut self, factored: &Factored, others: &[f64]) {
        self.scratch.clone_from(&self.free);
        for (place, &force) in others.iter().enumerate().filter(|(_, force)| **force != 0.0) {
            Combination::unit(place).add_response(force, factored.jacobian().delassus(), &mut self.scratch);
        }
        let misses =
            self.equations.iter().zip(&self.places).map(|(it, &place)| self.targets[place] - it.of(&self.scratch));
        refill(&mut self.sizes, misses);
        if self.is_symmetric { factored.cholesky().solve(&mut self.sizes) } else { self.matrix.solve(&mut self.sizes) }
    }

    /// A redundant contact that would pull carries nothing instead, which changes the motion where its friction slides.
    /// Returns whether there is any such change to solve for.
    pub(super) fn unload(&mut self) -> bool {
        let drags = |place: usize| self.compliance_at[place].is_none() && !self.effect_at[place].is_unit();
        self.shared == Shared::Exactly && !self.is_symmetric && self.sharing.unload(drags)
    }
}
