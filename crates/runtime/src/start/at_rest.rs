//! The targets of a run that starts at a rest pose.

use super::nearest::{Problem, difference, nearest_solution};
use super::saddle::SparseRow;
use super::targets::{self, Targets};
use super::trial::unit_that_makes_up;
use super::{Parameters, Setup};
use crate::equilibrium::settle;
use crate::plant::Plant;
use crate::state::branches;

/// Solves for the guessed parameters of an assembled plant again, so that the targets will hold once it has settled.
/// If they cannot, it stays as it is.
pub(crate) fn meet_targets_at_rest(
    plant: &mut Plant,
    parameters: &mut Parameters,
    targets: &mut Targets,
    setup: &Setup,
) {
    let description = plant.description();
    let is_free =
        |&index: &usize| description.parameters[index].guessed && setup.parameters.iter().all(|set| set.0 != index);
    let free: Vec<_> = (0..description.parameters.len()).filter(is_free).map(|index| (index, 1.0)).collect();
    if !free.is_empty()
        && !description.targets.is_empty()
        && let Some(changed) = (AtRest { plant, parameters, targets, free }).solve()
    {
        (*plant, *parameters) = changed;
    }
}

/// The targets at the rest pose, as a function of the guessed parameters.
struct AtRest<'a> {
    plant: &'a Plant,
    parameters: &'a Parameters,
    targets: &'a mut Targets,
    /// Each parameter with its unit.
    free: Vec<(usize, f64)>,
}

impl AtRest<'_> {
    /// The start with parameters that meet the targets, if they need to change and can.
    fn solve(&mut self) -> Option<(Plant, Parameters)> {
        let origin = vec![0.0; self.free.len()];
        let misses = self.residuals(&origin);
        self.targets.set_out_from(&misses);
        if misses.iter().any(|miss| miss.is_nan()) || self.is_solved(&origin) {
            return None;
        }
        for index in 0..origin.len() {
            self.free[index].1 = unit_that_makes_up(self, origin.len(), &[index]);
        }
        let x = nearest_solution(origin.len(), self);
        self.is_solved(&x).then(|| self.changed(&x))
    }

    fn changed(&self, x: &[f64]) -> (Plant, Parameters) {
        let (mut plant, mut parameters) = (self.plant.clone(), self.parameters.clone());
        for (&(index, unit), change) in self.free.iter().zip(x) {
            parameters.set(index, plant.state.constants()[index] + change * unit);
        }
        plant.state.set_constants(parameters.constants(plant.state.system()));
        branches::take_first(&mut plant.state);
        (plant, parameters)
    }

    /// With the misses there, which are NaN if there is no rest pose.
    fn settled(&self, x: &[f64]) -> (Plant, Vec<f64>) {
        let mut plant = self.changed(x).0;
        let misses = match settle(&mut plant) {
            Ok(_) => targets::misses(&mut plant),
            Err(_) => vec![f64::NAN; plant.description().targets.len()],
        };
        (plant, misses)
    }
}

impl Problem for AtRest<'_> {
    fn residuals(&mut self, x: &[f64]) -> Vec<f64> {
        self.settled(x).1
    }

    fn allowances(&mut self, x: &[f64]) -> Vec<f64> {
        self.targets.allowances(&mut self.settled(x).0)
    }

    fn slopes(&mut self, x: &[f64]) -> Vec<SparseRow> {
        let columns: Vec<Vec<f64>> = (0..x.len()).map(|unknown| difference(self, x, unknown)).collect();
        (0..columns[0].len()).map(|target| columns.iter().map(|column| column[target]).enumerate().collect()).collect()
    }
}
