//! The second stage: some rows, split into islands and factored. Constraints and contacts are alike here.

mod combination;
mod compiled;
mod factorization;
mod jacobian;
mod mobility;
mod projection;

use dalembert_system::Description;

pub(crate) use combination::Combination;
pub(crate) use compiled::Compiled;
pub(crate) use factorization::{Factored, Factorization, INDEPENDENT, Pivoting, Solution, WEAK};
pub(crate) use jacobian::Jacobian;
pub use mobility::Mobility;
use projection::Projector;
pub(crate) use projection::{project, project_positions};

use crate::equations::{Evaluator, NoInertia};
use crate::scales::Scales;
use crate::state::State;

/// Room for the work that is done between steps, which keeps its size from one use to the next.
#[derive(Clone)]
pub(crate) struct Workspace {
    pub(crate) evaluator: Box<Evaluator>,
    pub(crate) factorization: Box<Factorization>,
    /// Projection has two of its own, so that neither must be laid out again while the mode lasts.
    for_positions: Box<Projector>,
    for_rates: Box<Projector>,
    solution: Solution,
}

impl Workspace {
    pub(crate) fn new(description: &Description) -> Self {
        let (factorization, for_positions, for_rates) = Default::default();
        Self {
            evaluator: Box::new(Evaluator::new(description)),
            factorization,
            for_positions,
            for_rates,
            solution: Solution::default(),
        }
    }

    /// Factors these rows, ascending, which must include the constraints'.
    pub(crate) fn factor<'a>(
        &'a mut self,
        state: &'a State,
        scales: &Scales,
        rows: &[usize],
    ) -> Result<Factored<'a>, NoInertia> {
        self.factor_among(state, scales, rows, rows)
    }

    /// Factors some rows. `among` has them and every constraint's. Both are ascending.
    pub(crate) fn factor_among<'a>(
        &'a mut self,
        state: &'a State,
        scales: &Scales,
        rows: &[usize],
        among: &[usize],
    ) -> Result<Factored<'a>, NoInertia> {
        let equations = self.evaluator.at(state, among)?;
        Ok(self.factorization.factor(equations, scales, rows, rows, Pivoting::Anew(INDEPENDENT)))
    }
}

/// The compliance of each of some places, if they were equal springs before their rows were scaled; the stiffest has 1.
/// A row that is far heavier than the rest gets a stiffer spring, or its give would swamp its own motion.
pub(crate) fn softness(weights: &[f64], places: &[usize]) -> impl Iterator<Item = f64> {
    const SOFTEST: f64 = 100.0;
    let least = places.iter().map(|&place| weights[place]).fold(f64::INFINITY, f64::min);
    places.iter().map(move |&place| (weights[place] / least).powi(2).min(SOFTEST))
}
