//! Solves for the motion nearest a given one that meets some rows, which may be redundant (Gauss's principle).
//!
//! A basis of the rows, the *pivots*, is picked when asked for and then kept. The stages of a step lie a little off
//! the constraints, where redundant rows seem independent; and a choice that changed between stages would make the
//! motion rough. The pivots' Delassus matrix is factored by Cholesky's method. That squares their condition, so where
//! they are weak the solution is refined against the rows themselves (the corrected seminormal equations).

use super::Jacobian;
use crate::equations::Equations;
use crate::linear::{Cholesky, Envelope, RankFinder, dot, refill, scatter, zero};
use crate::scales::Scales;

/// A row that lies nearer than this to the span of the others, for its length, is redundant. Nearer a singular pose
/// than this, rounding in the positions does more harm than leaving the row out for an instant.
pub(crate) const INDEPENDENT: f64 = 4e-6;

/// A pivot is dropped, for one evaluation, when it falls this far: its square is then mostly rounding.
const LOST: f64 = 1.5e-7;

/// Below this a pivot is weak: a better basis may exist, a singular pose may be near, and solves are refined.
pub(crate) const WEAK: f64 = 0.02;

#[derive(Clone, Copy)]
pub(crate) enum Pivoting {
    /// As before, if the rows are the same.
    Kept,
    /// With each pivot at least this independent.
    Anew(f64),
}

/// Room for a [`Factored`], and its pivots.
#[derive(Clone, Default)]
pub(crate) struct Factorization {
    jacobian: Jacobian,
    /// The rows that are to be met, as they were given, and their places, ascending.
    binding_rows: Vec<usize>,
    binding: Vec<usize>,
    has_pivots: bool,
    pivots: Vec<usize>,
    dependents: Vec<usize>,
    envelope: Envelope,
    cholesky: Cholesky,
    finder: RankFinder,
    probe: Vec<f64>,
    independence: f64,
}

impl Factorization {
    /// Factors the `binding` rows, which are among `rows`. Both are ascending.
    pub(crate) fn factor<'a>(
        &'a mut self,
        equations: Equations<'a>,
        scales: &Scales,
        rows: &[usize],
        binding: &[usize],
        pivoting: Pivoting,
    ) -> Factored<'a> {
        let is_new = self.lay_out(&equations, rows, binding);
        self.jacobian.load(&equations, scales, None);
        let topology = equations.state.topology();
        match pivoting {
            Pivoting::Kept if self.has_pivots && !is_new => self.factor_pivots(),
            Pivoting::Kept | Pivoting::Anew(_) => {
                self.choose_pivots(if let Pivoting::Anew(least) = pivoting { least } else { INDEPENDENT });
                if binding.len() > topology.constraint_rows().len() {
                    self.drop_hidden_dependents(|row| !topology.is_constraint(row));
                }
            }
        }
        self.latest(equations)
    }

    /// Makes the next factorisation choose its pivots anew.
    pub(crate) fn forget_pivots(&mut self) {
        self.has_pivots = false;
    }

    /// Whether it has yet to take its room.
    pub(super) fn is_unused(&self) -> bool {
        !self.has_pivots
    }

    /// The last factorisation, which must have been of these equations.
    pub(crate) fn latest<'a>(&'a self, equations: Equations<'a>) -> Factored<'a> {
        Factored { equations, factors: self }
    }

    /// How independent these rows are whatever the masses, with each coordinate measured in its unit.
    pub(crate) fn geometric_independence(&mut self, equations: &Equations, scales: &Scales, rows: &[usize]) -> f64 {
        self.lay_out(equations, rows, rows);
        self.jacobian.load(equations, scales, Some(scales.sizes().units()));
        self.choose_pivots(INDEPENDENT);
        if self.dependents.is_empty() { self.independence } else { 0.0 }
    }

    fn lay_out(&mut self, equations: &Equations, rows: &[usize], binding: &[usize]) -> bool {
        let is_new = self.jacobian.lay_out(equations.state, equations.mass, rows) || self.binding_rows != binding;
        if is_new {
            refill(&mut self.binding_rows, binding.iter().copied());
            refill(&mut self.binding, binding.iter().map(|&row| self.jacobian.place(row)));
            self.binding.sort_unstable();
            self.dependents.clear();
            self.dependents.reserve(binding.len());
        }
        is_new
    }

    fn choose_pivots(&mut self, least: f64) {
        self.has_pivots = true;
        if self.dependents.is_empty() {
            self.pivots.clone_from(&self.binding);
            self.take_pivots();
            if self.independence > WEAK.max(least) {
                return;
            }
        }
        self.finder.pick(self.jacobian.delassus(), &self.binding, least, &mut self.pivots);
        let is_dependent = |place: &usize| self.pivots.binary_search(place).is_err();
        refill(&mut self.dependents, self.binding.iter().copied().filter(is_dependent));
        self.take_pivots();
    }

    /// Each of a chain of levers is independent of those before it, and yet the first may all but lie in the span of
    /// the rest, as at the far end of a row of leaning dominoes. One step of inverse iteration finds such a row.
    fn drop_hidden_dependents(&mut self, may_drop: impl Fn(usize) -> bool) {
        self.probe.reserve(self.binding.len().saturating_sub(self.probe.len()));
        // The determinant bounds the least eigenvalue.
        while self.independence.powi(self.pivots.len() as i32) < WEAK * WEAK {
            let Self { probe, pivots, cholesky, jacobian, .. } = self;
            refill(probe, (1..=pivots.len()).map(scatter));
            cholesky.solve(probe);
            let candidates = (0..pivots.len()).filter(|&pivot| may_drop(jacobian.rows()[pivots[pivot]]));
            let Some(weakest) = candidates.max_by(|&a, &b| probe[a].abs().total_cmp(&probe[b].abs())) else { return };
            // The length of a column of L⁻¹ is the reciprocal of its row's distance from the span of all the others.
            refill(probe, (0..pivots.len()).map(|pivot| f64::from(pivot == weakest)));
            cholesky.forward(probe);
            if !(dot(probe, probe) * INDEPENDENT * INDEPENDENT).gt(&1.0) {
                return;
            }
            let place = self.pivots.remove(weakest);
            self.dependents.insert(self.dependents.partition_point(|&other| other < place), place);
            self.take_pivots();
        }
    }

    fn take_pivots(&mut self) {
        self.envelope.restrict(self.jacobian.delassus().envelope(), &self.pivots);
        self.cholesky.reset((0..self.pivots.len()).map(|pivot| self.envelope.columns(pivot).start));
        self.factor_pivots();
    }

    fn factor_pivots(&mut self) {
        let (delassus, pivots, mut least) = (self.jacobian.delassus(), &self.pivots, 1.0_f64);
        self.cholesky.fill(|i, j| delassus[(pivots[i], pivots[j])]);
        self.cholesky.factor(|_, pivot, _| {
            // NaN passes, so that it reaches the solution.
            let is_lost = pivot <= LOST * LOST;
            least = if is_lost { 0.0 } else { least.min(pivot) };
            !is_lost
        });
        self.independence = least.sqrt();
    }
}

/// The vectors of one solve.
#[derive(Clone, Default)]
pub(crate) struct Solution {
    /// The whitened motion.
    pub(crate) motion: Vec<f64>,
    /// The scaled force at each place.
    pub(crate) forces: Vec<f64>,
    /// The motion, by rate.
    pub(crate) rates: Vec<f64>,
    by_place: Vec<f64>,
    by_pivot: Vec<f64>,
}

/// Some rows at one state, factored.
#[derive(Clone, Copy)]
pub(crate) struct Factored<'a> {
    pub(crate) equations: Equations<'a>,
    factors: &'a Factorization,
}

impl<'a> Factored<'a> {
    pub(crate) fn jacobian(&self) -> &'a Jacobian {
        &self.factors.jacobian
    }

    /// The places of the binding rows, ascending.
    pub(crate) fn binding(&self) -> &'a [usize] {
        &self.factors.binding
    }

    /// Those that make a basis.
    pub(crate) fn pivots(&self) -> &'a [usize] {
        &self.factors.pivots
    }

    /// The others.
    pub(crate) fn dependents(&self) -> &'a [usize] {
        &self.factors.dependents
    }

    /// Of the pivots' Delassus matrix.
    pub(crate) fn cholesky(&self) -> &'a Cholesky {
        &self.factors.cholesky
    }

    /// How near the pivots come to being dependent: 1 if they are orthogonal, 0 at a singular pose.
    pub(crate) fn independence(&self) -> f64 {
        self.factors.independence
    }

    /// Which of the pivots lie among some places.
    pub(crate) fn pivots_among(&self, places: &std::ops::Range<usize>) -> std::ops::Range<usize> {
        let before = |end: usize| self.pivots().partition_point(|&pivot| pivot < end);
        before(places.start)..before(places.end)
    }

    /// Starts a solution from the motion that a force, or an impulse, would give with no row acting. `target(row)` is
    /// what G·motion is to be. Without a force, the motion starts from zero.
    pub(crate) fn begin(&self, force: Option<&[f64]>, target: impl Fn(usize) -> f64, solution: &mut Solution) {
        let (Equations { mass, rows, .. }, load) = (self.equations, &mut solution.rates);
        match force {
            Some(force) => refill(load, force.iter().copied()),
            None => zero(load, mass.size()),
        }
        mass.add_augmentation(&rows, target, load);
        mass.whiten(load, &mut solution.motion);
        zero(&mut solution.forces, self.jacobian().rows().len());
    }

    /// How many passes of [`Self::correct`] bring a solution to rounding: each gains the digits that squaring leaves.
    pub(crate) fn passes(&self) -> usize {
        match self.independence() {
            independence if independence > WEAK => 1,
            independence if independence > WEAK * WEAK => 2,
            independence if independence > INDEPENDENT => 3,
            _ => 5,
        }
    }

    /// Adds the least motion that brings each pivot to its target, and the forces that cause it.
    pub(crate) fn correct(&self, target: impl Fn(usize) -> f64, solution: &mut Solution) {
        let (jacobian, Solution { motion, forces, by_place, by_pivot, .. }) = (self.jacobian(), solution);
        jacobian.multiply(motion, by_place);
        let miss = |&place: &usize| target(jacobian.rows()[place]) * jacobian.weights()[place] - by_place[place];
        refill(by_pivot, self.pivots().iter().map(miss));
        self.cholesky().solve(by_pivot);
        by_place.fill(0.0);
        for (&place, &force) in self.pivots().iter().zip(&*by_pivot) {
            by_place[place] = force;
            forces[place] += force;
        }
        jacobian.add_effect(by_place, motion);
    }

    /// Brings a solution that has been begun onto the rows.
    pub(crate) fn constrain(&self, target: impl Fn(usize) -> f64, solution: &mut Solution) {
        if !self.pivots().is_empty() {
            (0..self.passes()).for_each(|_| self.correct(&target, solution));
        }
    }

    /// Turns the whitened motion into rates, and gives them.
    pub(crate) fn finish<'s>(&self, solution: &'s mut Solution) -> &'s [f64] {
        solution.by_place.clone_from(&solution.motion);
        self.equations.mass.unwhiten(&mut solution.by_place, &mut solution.rates);
        &solution.rates
    }

    /// The x with M·x = force + Gᵀ·λ and G·x = target(row) on the binding rows.
    pub(crate) fn solve<'s>(
        &self,
        force: Option<&[f64]>,
        target: impl Fn(usize) -> f64,
        solution: &'s mut Solution,
    ) -> &'s [f64] {
        self.begin(force, &target, solution);
        self.constrain(&target, solution);
        self.finish(solution)
    }
}
