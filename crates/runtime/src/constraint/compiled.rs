//! Solves M·x = force + Gᵀ·λ with G·x = target by machine code that is made for one set of pivots.
//!
//! On small matrices the general solve spends most of its time on its loops. This one follows a general factorisation,
//! and hands back to it wherever a pivot is weak, so all that is delicate is done there alone.

use std::sync::Arc;

use dalembert_system::{MatrixEntry, SaddlePoint, Solver};

use super::{Factored, WEAK};
use crate::equations::{NEARLY_SINGULAR, Rows, Terms};
use crate::linear::refill;

/// Compiling costs about as much as it saves in this many steps, so it waits until a contact's pivots have lasted as long.
const PATIENCE: u32 = 8;

/// The solver's two arrays of entries.
const OF_TERMS: u8 = 0;
const OF_ROWS: u8 = 1;

#[derive(Clone, Default)]
pub(crate) struct Compiled {
    /// The unknowns, in the order of elimination: the rates, and then the rows that are pivots.
    rates: Vec<usize>,
    rows: Vec<usize>,
    /// How many factorisations in a row have had these pivots.
    age: u32,
    solver: Option<Arc<dyn Solver>>,
    is_ready: bool,
    /// What each pivot is multiplied by, to give the share of its row that is independent of the earlier ones.
    scales: Vec<f64>,
    right: Vec<f64>,
    outputs: Vec<f64>,
}

/// The result of a compiled solve.
pub(crate) struct Solved<'a> {
    compiled: &'a Compiled,
    /// See [`Factored::independence`].
    pub(crate) independence: f64,
}

impl Compiled {
    /// Whether it can stand in for the last factorisation that it has followed.
    #[inline]
    pub(crate) fn is_ready(&self) -> bool {
        self.is_ready
    }

    pub(crate) fn stand_down(&mut self) {
        self.is_ready = false;
    }

    /// Takes its pivots, and the sizes that they are judged by, from a factorisation whose rows are all binding.
    pub(crate) fn follow(&mut self, factored: &Factored) {
        let (jacobian, mass, state) = (factored.jacobian(), factored.equations.mass, factored.equations.state);
        let has_contacts = jacobian.rows().len() > state.topology().constraint_rows().len();
        // Redundant rows change their pivots as they move, and what is held fast must not creep by rounding.
        let is_redundant = !factored.dependents().is_empty();
        let is_held = jacobian.islands().iter().any(|it| factored.pivots_among(&it.places).len() == it.freedoms);
        self.is_ready = false;
        if factored.independence() <= WEAK || mass.is_augmented() || is_redundant || is_held {
            return;
        }
        let rows = || factored.pivots().iter().map(|&place| jacobian.rows()[place]);
        if self.age == 0 || !rows().eq(self.rows.iter().copied()) {
            (self.age, self.solver) = (0, None);
            refill(&mut self.rows, rows());
            refill(&mut self.rates, mass.order().iter().copied());
        }
        if self.age == if has_contacts { PATIENCE } else { 0 } {
            self.solver = state.system().solver(self.pattern(factored));
        }
        refill(&mut self.scales, self.rates.iter().map(|&rate| mass.diagonal()[rate].recip()));
        self.scales.extend(factored.pivots().iter().map(|&place| -jacobian.weights()[place].powi(2)));
        self.right.resize(self.scales.len(), 0.0);
        self.outputs.resize(2 * self.scales.len(), 0.0);
        (self.age, self.is_ready) = (self.age.saturating_add(1), self.solver.is_some());
    }

    fn pattern(&self, factored: &Factored) -> SaddlePoint {
        let (equations, mut pattern) = (factored.equations, vec![Vec::new(); self.rates.len()]);
        let (description, place) = (equations.state.description(), |rate: usize| equations.mass.locate(rate).1);
        for (index, &(i, j)) in description.mass_entries.iter().enumerate() {
            pattern[place(i).max(place(j))].push(MatrixEntry {
                column: place(i).min(place(j)),
                array: OF_TERMS,
                index,
            });
        }
        pattern.extend(self.rows.iter().map(|&row| {
            let entries = description.rows[row].rates.iter().zip(equations.rows.first_entry(row)..);
            entries.map(|(&rate, index)| MatrixEntry { column: place(rate), array: OF_ROWS, index }).collect()
        }));
        SaddlePoint { rows: pattern }
    }

    /// As [`Factored::solve`]. None if a pivot is weak, or some rate has too little inertia.
    #[inline]
    pub(crate) fn solve(
        &mut self,
        (terms, rows): (Terms, Rows),
        force: Option<&[f64]>,
        target: impl Fn(usize) -> f64,
    ) -> Option<Solved<'_>> {
        let (of_rates, of_rows) = self.right.split_at_mut(self.rates.len());
        of_rates.iter_mut().zip(&self.rates).for_each(|(right, &rate)| *right = force.map_or(0.0, |force| force[rate]));
        of_rows.iter_mut().zip(&self.rows).for_each(|(right, &row)| *right = target(row));
        self.solver.as_ref()?.solve([terms.mass_entries(), rows.all()], &self.right, &mut self.outputs);

        let mut shares = self.outputs[self.scales.len()..].iter().zip(&self.scales).map(|(pivot, scale)| pivot * scale);
        if !shares.by_ref().take(self.rates.len()).all(|share| share > NEARLY_SINGULAR) {
            return None;
        }
        let least = shares.try_fold(1.0, |least, share| (share > WEAK * WEAK).then_some(share.min(least)))?;
        Some(Solved { compiled: self, independence: least.sqrt() })
    }
}

impl Solved<'_> {
    /// Writes x, by rate.
    pub(crate) fn write_motion(&self, motion: &mut Vec<f64>) {
        motion.resize(self.compiled.rates.len(), 0.0);
        self.compiled.rates.iter().zip(&self.compiled.outputs).for_each(|(&rate, &value)| motion[rate] = value);
    }

    /// The row of each pivot, with its λ.
    pub(crate) fn forces(&self) -> impl Iterator<Item = (usize, f64)> {
        let Compiled { rates, rows, outputs, .. } = self.compiled;
        rows.iter().zip(&outputs[rates.len()..]).map(|(&row, reaction)| (row, -reaction))
    }
}
