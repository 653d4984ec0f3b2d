//! The applied forces over a step, and the change in the states, by the implicit midpoint rule.
//!
//! They depend on the rates and states at the middle, which depend on them, so they are found by iteration. That keeps
//! the energy of a spinning body, which forces taken at the start would raise in every step.

use dalembert_system::Kernel;

use super::solver::{Chunk, dot, plus};
use crate::equations::MassMatrix;
use crate::linear::{larger, refill};
use crate::scales::Scales;
use crate::state::State;

/// They have settled once they change by less than this share.
const SETTLED: f64 = 1e-6;

/// The iteration is diverging, or nearly, if two passes leave more than this share of a change that is above the
/// second share of the whole.
const DIVERGING: (f64, f64) = (0.5, 1e-3);

/// The step is also too long if the iteration leaves this share of the impulse.
const UNSETTLED: f64 = 0.01;

/// Forces that all but cancel are mostly rounding. They count as changing each rate by at least this share of itself, and
/// as moving its coordinate by the second share of its unit.
const LEAST: (f64, f64) = (1e-4, 1e-11);

/// A state's size is at least this share of the largest, since the front of a disturbance has none of its own.
const OF_LARGEST: f64 = 1e-6;

/// The most solves of a step. With three or four, what the iteration leaves out takes energy away, and adds none.
pub(super) const PASSES: usize = 4;

#[derive(Clone, Default)]
pub(super) struct Forces {
    /// `[q̇, f, ż, power]` and more, at the latest guess of the middle.
    pub(super) terms: Vec<f64>,
    /// What the constraints add to the impulse of f, where they lend inertia; and the sum.
    pub(super) lent: Vec<f64>,
    impulse: Vec<f64>,
    /// The change in each state over the step.
    pub(super) state_changes: Vec<f64>,
    /// By pass, how much the impulse and the states have changed since the one before, for their sizes.
    changes: [[f64; 2]; PASSES + 1],
}

impl Forces {
    /// A model with no rows may have only its accelerations, which then stand in for f.
    pub(super) fn evaluate(&mut self, state: &State) {
        let kernel = if has_mass_matrix(state) { Kernel::Terms } else { Kernel::Derivative };
        self.terms.resize(state.description().outputs(kernel), 0.0);
        state.evaluate_into(kernel, &mut self.terms);
    }

    pub(super) fn force(&self, state: &State) -> &[f64] {
        &self.terms[state.layout().positions..][..state.layout().rates]
    }

    pub(super) fn power(&self, state: &State) -> f64 {
        self.terms[state.layout().work() - 1]
    }

    fn state_rates<'a>(terms: &'a [f64], state: &State) -> &'a [f64] {
        &terms[state.layout().state_range().start - 1..][..state.layout().states]
    }

    /// The impulse of the latest terms, over a step of this length.
    pub(super) fn impulse(&mut self, state: &State, step: f64) -> &[f64] {
        let force = &self.terms[state.layout().positions..];
        refill(&mut self.impulse, self.lent.iter().zip(force).map(|(lent, force)| lent + step * force));
        &self.impulse
    }

    /// Takes up the states' latest rates.
    pub(super) fn adopt(&mut self, state: &State, step: f64) {
        refill(&mut self.state_changes, Self::state_rates(&self.terms, state).iter().map(|rate| step * rate));
    }

    /// Compares the latest terms, whose whitened impulse is `new`, with those in use. Returns whether they have settled.
    /// The error of an impact in the step's `motion` changes them too, and no shorter step would lessen that.
    pub(super) fn compare(
        &mut self,
        pass: usize,
        (state, scales, mass): (&State, &Scales, Option<&MassMatrix>),
        [old, new, motion]: [&[Chunk]; 3],
        step: f64,
    ) -> bool {
        let (mut is_settled, mut changed, mut whole) = (true, 0.0, f64::MIN_POSITIVE);
        if pass > 1 {
            whole += motion.iter().map(|it| dot(it, it)).sum::<f64>();
            for (rate, (speed, unit)) in state.rates().iter().zip(scales.sizes().units()).enumerate() {
                let least = LEAST.0 * speed.abs() + LEAST.1 * unit / step;
                whole += mass.map_or(1.0, |mass| mass.diagonal()[rate]) * least * least;
            }
        }
        for (old, new) in old.iter().zip(new) {
            let change = plus(new, -1.0, old);
            is_settled &= dot(&change, &change) <= SETTLED * SETTLED * dot(new, new);
            (changed, whole) = (changed + dot(&change, &change), whole + larger(dot(new, new), dot(old, old)));
        }
        let all = || self.state_changes.iter().zip(Self::state_rates(&self.terms, state)).enumerate();
        let size = |index: usize, old: f64| scales.sizes().state(state, index).max(old.abs());
        let floor =
            OF_LARGEST * all().fold(f64::MIN_POSITIVE, |most, (index, (&old, _))| larger(size(index, old), most));
        let mut worst = 0.0;
        for (index, (&old, rate)) in all() {
            let change = (step * rate - old).abs();
            is_settled &= change <= SETTLED * old.abs();
            worst = larger(change / larger(size(index, old), floor), worst);
        }
        self.changes[pass] = [(changed / whole).sqrt(), worst];
        self.changes[pass + 1..].fill([0.0; 2]);
        is_settled
    }

    /// Whether the step is too long for the iteration.
    pub(super) fn are_diverging(&self) -> bool {
        let [earlier, last] = [self.changes[PASSES - 2], self.changes[PASSES]];
        last[0] > UNSETTLED || (0..2).any(|part| last[part] > larger(DIVERGING.0 * earlier[part], DIVERGING.1))
    }
}

pub(super) fn has_mass_matrix(state: &State) -> bool {
    state.description().outputs(Kernel::Terms) > 0
}
