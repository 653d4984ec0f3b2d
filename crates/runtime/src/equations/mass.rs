//! The mass matrix and its Cholesky factor, M = L·Lᵀ.
//!
//! In the *whitened* rates u = Lᵀ·v the kinetic energy is |u|²/2, so that Gauss's principle is plain projection. The
//! whitened rates are ordered so that each set that M couples, a *block*, lies together.

use std::ops::Range;

use dalembert_system::Description;

use super::Rows;
use crate::linear::strip::Lanes;
use crate::linear::{Cholesky, Incidence, Ordering, larger, largest, refill, zero};

/// With less than this share of its inertia left, once the others are free to move, a rate has none but rounding.
const SINGULAR: f64 = 1e-14;

/// With less than this share, the constraints lend it some inertia, which keeps the solve accurate.
pub(crate) const NEARLY_SINGULAR: f64 = 1e-7;

/// The square of a rounded zero, such as an arm of length cos 90°, is this share of its neighbours' inertia, or less.
const ROUNDED_ZERO: f64 = 1e-30;

#[derive(Clone, Default)]
pub(crate) struct MassMatrix {
    /// The rate at each whitened place, and the place of each rate.
    rates: Vec<usize>,
    places: Vec<usize>,
    blocks: Vec<Range<usize>>,
    block_of: Vec<usize>,
    /// Where each of the model's mass entries lies in the factor.
    slots: Vec<usize>,
    /// The rate and the index of each that lies on the diagonal.
    diagonal_entries: Vec<(usize, usize)>,
    factor: Cholesky,
    /// The entries that it was factored from, if it is regular and depends on nothing else. M is often constant.
    factored: Vec<f64>,
    /// By rate.
    diagonal: Vec<f64>,
    /// The constraints that augment M to M + Σ w·GᵀG, each with its w, since M alone has proved singular. On motions
    /// that meet the constraints the added terms are known, so the answer does not change.
    augmenting: Vec<(usize, f64)>,
    scratch: Vec<f64>,
}

impl MassMatrix {
    pub(super) fn new(description: &Description) -> Self {
        let entries = description.mass_entries.iter().enumerate();
        let diagonal_entries = entries.filter(|(_, (i, j))| i == j).map(|(index, &(rate, _))| (rate, index)).collect();
        let mut mass = Self { diagonal_entries, ..Self::default() };
        mass.lay_out(description);
        mass
    }

    fn lay_out(&mut self, description: &Description) {
        let (size, mut couplings) = (description.layout.rates, Incidence::default());
        description.mass_entries.iter().filter(|(i, j)| i != j).for_each(|&(i, j)| couplings.push([i, j]));
        for row in self.augmenting.iter().flat_map(|&(index, _)| description.constraints[index].rows.clone()) {
            couplings.push(description.rows[row].rates.iter().copied());
        }
        let (mut couplings_of, mut ordering) = (Incidence::default(), Ordering::default());
        couplings_of.transpose(&couplings, size);
        ordering.arrange(&couplings_of, couplings.len());
        self.blocks = ordering.components().to_vec();
        refill(
            &mut self.block_of,
            self.blocks.iter().enumerate().flat_map(|(index, block)| block.clone().map(move |_| index)),
        );

        // A tree, written from its root out, has no fill when it is taken from the leaves in.
        let mut leaves_first = ordering.order().to_vec();
        self.blocks.iter().for_each(|block| leaves_first[block.clone()].sort_unstable_by(|a, b| b.cmp(a)));
        let laid_out = [leaves_first, ordering.order().to_vec()].map(|rates| {
            let mut places = vec![0; size];
            rates.iter().enumerate().for_each(|(place, &rate)| places[rate] = place);
            let mut first: Vec<usize> = (0..size).collect();
            for coupled in (0..couplings.len()).map(|index| couplings.of(index)) {
                let earliest = coupled.iter().map(|&rate| places[rate]).min().unwrap_or(0);
                coupled.iter().for_each(|&rate| first[places[rate]] = first[places[rate]].min(earliest));
            }
            (rates, places, first)
        });
        let tightest = laid_out.into_iter().min_by_key(|(.., first)| std::cmp::Reverse(first.iter().sum::<usize>()));
        let (rates, places, first) = tightest.expect("there are two orders");
        (self.rates, self.places) = (rates, places);
        self.factor.reset(first);
        self.slots = description.mass_entries.iter().map(|&(i, j)| self.slot(i, j)).collect();
    }

    fn slot(&self, i: usize, j: usize) -> usize {
        self.factor.slot(self.places[i].max(self.places[j]), self.places[i].min(self.places[j]))
    }

    /// Factors M, given its entries and the constraints' rows. Fails with a rate that has no inertia.
    pub(super) fn factor(&mut self, entries: &[f64], rows: &Rows) -> Result<(), usize> {
        if !entries.is_empty() && self.factored == entries {
            return Ok(());
        }
        self.factored.clear();
        let description = rows.state().description();
        loop {
            self.fill(entries, rows);
            let (negligible, mut is_weak) = (ROUNDED_ZERO * largest(&self.diagonal), false);
            let mut singular = None;
            let Self { factor, rates, scratch: weak, .. } = self;
            zero(weak, rates.len());
            factor.factor(|place, pivot, diagonal| {
                let is_regular = pivot > larger(SINGULAR * diagonal, negligible);
                if !(is_regular && pivot > NEARLY_SINGULAR * diagonal) {
                    (weak[rates[place]], is_weak) = (1.0, true);
                    singular = singular.or((!is_regular).then_some(rates[place]));
                }
                is_regular
            });
            if !(is_weak && entries.iter().all(|entry| entry.is_finite()) && self.augment(description)) {
                if singular.is_none() && self.augmenting.is_empty() {
                    self.factored.extend_from_slice(entries);
                }
                return singular.map_or(Ok(()), Err);
            }
        }
    }

    /// Lets each constraint on a block with a weak rate augment M from now on. False if all such already do.
    fn augment(&mut self, description: &Description) -> bool {
        let block_of = |rate: usize| self.blocks[self.block_of[self.places[rate]]].clone();
        let is_weak = |rate: &usize| block_of(*rate).any(|place| self.scratch[self.rates[place]] > 0.0);
        let mut is_new = vec![false; description.constraints.len()];
        for (is_new, constraint) in is_new.iter_mut().zip(&description.constraints) {
            *is_new = description.rows[constraint.rows.clone()].iter().flat_map(|row| &row.rates).any(is_weak);
        }
        self.augmenting.iter().for_each(|&(index, _)| is_new[index] = false);
        if !is_new.contains(&true) {
            return false;
        }
        self.augmenting.extend((0..is_new.len()).filter(|&index| is_new[index]).map(|index| (index, 0.0)));
        self.lay_out(description);
        true
    }

    fn fill(&mut self, entries: &[f64], rows: &Rows) {
        let (description, size) = (rows.state().description(), self.rates.len());
        let matrix = self.factor.entries_mut();
        matrix.fill(0.0);
        zero(&mut self.diagonal, size);
        self.slots.iter().zip(entries).for_each(|(&slot, &entry)| matrix[slot] = entry);
        self.diagonal_entries.iter().for_each(|&(rate, index)| self.diagonal[rate] = entries[index]);
        if self.augmenting.is_empty() {
            return;
        }
        self.weigh_constraints(rows);
        for index in 0..self.augmenting.len() {
            let (constraint, weight) = self.augmenting[index];
            for row in description.constraints[constraint].rows.clone() {
                for (count, (i, left)) in rows.gradient(row).enumerate() {
                    for (j, right) in rows.gradient(row).take(count + 1) {
                        let slot = self.slot(i, j);
                        self.factor.entries_mut()[slot] += weight * left * right;
                    }
                }
            }
        }
    }

    /// Each constraint lends as much inertia as it finds in the rates that it ties, so that it swamps none. One that
    /// finds none waits for its neighbours to lend some; if no rate near has any, the size does not matter.
    fn weigh_constraints(&mut self, rows: &Rows) {
        let (constraints, negligible) =
            (&rows.state().description().constraints, ROUNDED_ZERO * largest(&self.diagonal));
        self.augmenting.iter_mut().for_each(|(_, weight)| *weight = 0.0);
        let mut stand_in = None;
        loop {
            let mut has_weighed = false;
            for (constraint, weight) in self.augmenting.iter_mut().filter(|(_, weight)| *weight == 0.0) {
                let gradient = || constraints[*constraint].rows.clone().flat_map(|row| rows.gradient(row));
                let inertia = |rate: usize| Some(self.diagonal[rate]).filter(|&own| own > negligible).or(stand_in);
                let mobility: f64 = gradient().filter_map(|(rate, entry)| Some(entry * entry / inertia(rate)?)).sum();
                // Where the rates with inertia are at a dead centre, they would lend without bound.
                let squares: f64 = gradient().map(|(_, entry)| entry * entry).sum();
                let heaviest = gradient().filter_map(|(rate, _)| inertia(rate)).fold(0.0, f64::max);
                let lent = mobility.max(NEARLY_SINGULAR * squares / heaviest).recip();
                if lent > 0.0 && lent.is_finite() {
                    (*weight, has_weighed, stand_in) = (lent, true, None);
                    gradient().for_each(|(rate, entry)| self.diagonal[rate] += lent * entry * entry);
                }
            }
            if !has_weighed
                && stand_in.replace(Some(largest(&self.diagonal)).filter(|&it| it > 0.0).unwrap_or(1.0)).is_some()
            {
                return;
            }
        }
    }

    pub(crate) fn size(&self) -> usize {
        self.rates.len()
    }

    /// Changes whenever the order and the blocks do.
    pub(crate) fn generation(&self) -> usize {
        self.augmenting.len()
    }

    pub(crate) fn is_augmented(&self) -> bool {
        !self.augmenting.is_empty()
    }

    /// The rate at each whitened place.
    pub(crate) fn order(&self) -> &[usize] {
        &self.rates
    }

    pub(crate) fn blocks(&self) -> &[Range<usize>] {
        &self.blocks
    }

    /// A rate's block, and its place among all the whitened rates.
    pub(crate) fn locate(&self, rate: usize) -> (usize, usize) {
        (self.block_of[self.places[rate]], self.places[rate])
    }

    /// Each rate's own inertia, with what the constraints lend it.
    pub(crate) fn diagonal(&self) -> &[f64] {
        &self.diagonal
    }

    /// Adds to a force what the augmentation takes to give each constraint row the acceleration `target(row)`.
    pub(crate) fn add_augmentation(&self, rows: &Rows, target: impl Fn(usize) -> f64, force: &mut [f64]) {
        for &(constraint, weight) in &self.augmenting {
            let own = rows.state().description().constraints[constraint].rows.clone();
            own.for_each(|row| rows.push(row, weight * target(row), force));
        }
    }

    /// The whitened effect of a force or an impulse: multiplies by L⁻¹.
    pub(crate) fn whiten(&self, force: &[f64], whitened: &mut Vec<f64>) {
        refill(whitened, self.rates.iter().map(|&rate| force[rate]));
        self.factor.forward(whitened);
    }

    /// The same, in place, for a strip of forces from a whitened place to the end of some block.
    #[inline]
    pub(crate) fn whiten_strip(&self, first: usize, forces: &mut [Lanes]) {
        self.factor.forward_strip(first, forces);
    }

    /// The rates of a whitened motion, which is spent: multiplies by L⁻ᵀ.
    pub(crate) fn unwhiten(&self, whitened: &mut [f64], rates: &mut Vec<f64>) {
        self.factor.backward(whitened);
        refill(rates, self.places.iter().map(|&place| whitened[place]));
    }
}
