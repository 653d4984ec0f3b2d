//! Least squares over simulations, by the method of Levenberg and Marquardt, which argmin does not have.
//!
//! The derivatives are those of the run itself. Where it has none, as at a graze, central differences stand in, with
//! each nudge sized to change the result by far more than the integrator's error and far less than its curvature.
//! The same nudges tell whether an unknown lies at the edge of what the model allows.

use nalgebra::{DMatrix, DVector};

use super::uncertainty::Factors;

/// A nudge aims to change the residuals by this part of the data's size, but moves a value by at most the second.
const NUDGE: (f64, f64) = (1e-4, 1e-2);
/// A nudge that changes them by less than this part has no effect that could be told from the integrator's error.
const NO_EFFECT: f64 = 1e-9;
const MAX_ITERATIONS: u64 = 200;

type Residuals = Option<Vec<f64>>;

/// What is to be fitted.
pub(super) struct Model<'a> {
    /// For each of several sets of values, so that they can be found side by side; none where a run fails.
    pub(super) residuals: &'a dyn Fn(&[Vec<f64>]) -> Vec<Residuals>,
    pub(super) jacobian: &'a dyn Fn(&[f64]) -> Option<DMatrix<f64>>,
    /// Whether a run can start with these values.
    pub(super) admits: &'a dyn Fn(&[f64]) -> bool,
}

/// The best values found.
pub(super) struct Solution {
    /// The unknowns.
    pub(super) values: Vec<f64>,
    /// The residuals there.
    pub(super) residuals: Vec<f64>,
    /// Whether it is a minimum, as nearly as the runs can tell.
    pub(super) converged: bool,
    /// The unknowns that would go further if the model allowed it.
    pub(super) at_edge: Vec<usize>,
    pub(super) jacobian: DMatrix<f64>,
}

impl Solution {
    /// The sum of the squares of the residuals.
    pub(super) fn cost(&self) -> f64 {
        self.residuals.iter().map(|residual| residual * residual).sum()
    }
}

/// Minimises the sum of squares from `start`. `size` is that of the data. None if the start has no residuals.
pub(super) fn least_squares(runs: &Model, start: &[f64], size: f64) -> Option<Solution> {
    let first = runs.at(start)?;
    let mut solver = Marquardt::new(start, size.max(1e-3 * first.norm()).max(f64::MIN_POSITIVE), first);
    solver.differentiate(runs);
    for _ in 0..MAX_ITERATIONS {
        if !solver.improve(runs) {
            break;
        }
        solver.differentiate(runs);
    }
    let (gain, edges) = (solver.step(0.0).1, solver.edges());
    Some(Solution {
        // Within a tenth of a standard error, or the integrator's error.
        converged: gain <= 0.1 * solver.residuals.norm() / (solver.residuals.len() as f64).sqrt() + 1e-7 * solver.size,
        at_edge: (0..start.len()).filter(|&index| edges[index]).collect(),
        values: solver.values.data.into(),
        residuals: solver.residuals.data.into(),
        jacobian: solver.jacobian,
    })
}

impl Model<'_> {
    fn all(&self, sets: &[Vec<f64>]) -> Vec<Option<DVector<f64>>> {
        (self.residuals)(sets)
            .into_iter()
            .map(|run| run.map(DVector::from).filter(|run| run.norm().is_finite()))
            .collect()
    }

    fn at(&self, values: &[f64]) -> Option<DVector<f64>> {
        self.all(&[values.to_vec()]).pop()?
    }
}

struct Marquardt {
    values: DVector<f64>,
    residuals: DVector<f64>,
    jacobian: DMatrix<f64>,
    size: f64,
    /// The largest that each unknown has been.
    extents: DVector<f64>,
    nudges: Vec<f64>,
    /// For each unknown, the sign of a nudge that the model refused, or 0.
    refused: Vec<f64>,
    damping: f64,
}

impl Marquardt {
    fn new(start: &[f64], size: f64, residuals: DVector<f64>) -> Self {
        let values = DVector::from_column_slice(start);
        Self {
            jacobian: DMatrix::zeros(residuals.len(), start.len()),
            nudges: start.iter().map(|&value| NUDGE.0 * if value == 0.0 { 1.0 } else { value.abs() }).collect(),
            refused: vec![0.0; start.len()],
            extents: values.abs(),
            values,
            residuals,
            size,
            damping: 1e-3,
        }
    }

    fn differentiate(&mut self, runs: &Model) {
        let mut pending: Vec<usize> = (0..self.values.len()).collect();
        let exact = (runs.jacobian)(self.values.as_slice());
        for _ in 0..4 {
            let nudged = |index: usize, sign: f64| {
                let mut values = self.values.as_slice().to_vec();
                values[index] += sign * self.nudges[index];
                values
            };
            let sets: Vec<_> = pending.iter().flat_map(|&index| [nudged(index, 1.0), nudged(index, -1.0)]).collect();
            let foreseen = |jacobian: &DMatrix<f64>, set: &[f64]| {
                (runs.admits)(set)
                    .then(|| &self.residuals + jacobian * (DVector::from_column_slice(set) - &self.values))
            };
            let results = match &exact {
                Some(jacobian) => sets.iter().map(|set| foreseen(jacobian, set)).collect(),
                None => runs.all(&sets),
            };
            let mut pairs = results.chunks(2);
            pending.retain(|&index| pairs.next().is_some_and(|pair| !self.set_column(index, &pair[0], &pair[1])));
        }
    }

    /// False if the nudge was of so wrong a size that it should be done again.
    fn set_column(&mut self, index: usize, above: &Option<DVector<f64>>, below: &Option<DVector<f64>>) -> bool {
        let (change, refused) = match (above, below) {
            (Some(above), Some(below)) => ((above - below) / 2.0, 0.0),
            (Some(above), None) => (above - &self.residuals, -1.0),
            (None, Some(below)) => (&self.residuals - below, 1.0),
            (None, None) => {
                self.jacobian.column_mut(index).fill(0.0);
                self.nudges[index] /= 100.0;
                return false;
            }
        };
        let (nudge, effect) = (self.nudges[index], change.norm() / self.size);
        self.jacobian.set_column(index, &(change * if effect < NO_EFFECT { 0.0 } else { 1.0 / nudge }));
        self.refused[index] = refused;
        // A value that is all but zero says nothing of how far it may be nudged.
        let extent = if effect < NO_EFFECT { self.extents[index].max(1.0) } else { self.extents[index] };
        let longest = if extent == 0.0 { f64::INFINITY } else { NUDGE.1 * extent };
        let wanted = nudge * (NUDGE.0 / effect).clamp(1e-3, 1e3);
        self.nudges[index] = wanted.min(longest.max(nudge)).max(1e-9 * self.values[index].abs());
        (0.1..10.0).contains(&(self.nudges[index] / nudge))
    }

    /// For each unknown, whether the way down is the way that the model refuses.
    fn edges(&self) -> Vec<bool> {
        let slopes = self.jacobian.tr_mul(&self.residuals);
        self.refused.iter().zip(&slopes).map(|(refused, slope)| refused * slope < 0.0).collect()
    }

    /// The damped step, and the length of the change that it should make to the residuals.
    fn step(&self, damping: f64) -> (DVector<f64>, f64) {
        let mut free = self.jacobian.clone();
        self.edges().iter().enumerate().filter(|edge| *edge.1).for_each(|edge| free.column_mut(edge.0).fill(0.0));
        let factors = Factors::new(&free);
        let step = -factors.inverse(damping) * free.tr_mul(&self.residuals);
        let gain = (free * &step).norm();
        (step, gain)
    }

    /// Where a step leads. An unknown at an edge goes onto it, if that is 0 or 1, as the model's bounds are.
    fn trial(&self, step: &DVector<f64>) -> DVector<f64> {
        let mut values = &self.values + step;
        for (index, _) in self.edges().iter().enumerate().filter(|edge| *edge.1) {
            let near = |bound: &f64| (bound - values[index]).abs() <= self.nudges[index];
            let bound = [0.0, 1.0].into_iter().find(near).filter(|_| self.damping < 1.0);
            values[index] = bound.unwrap_or(values[index]);
        }
        values
    }

    /// Takes a step that lessens the residuals, with as much damping as that needs. False if there is none to take.
    fn improve(&mut self, runs: &Model) -> bool {
        let negligible = 1e-6 * self.residuals.norm() + 1e-11 * self.size;
        for _ in 0..30 {
            let (step, gain) = self.step(self.damping);
            let values = self.trial(&step);
            if gain <= negligible && self.step(0.0).1 <= negligible && values == &self.values + &step {
                break;
            }
            // A wild value can make a run take for ever, so none more than trebles in a step.
            let mut limits = step.iter().zip(&self.extents).zip(&self.nudges);
            let tame =
                limits.all(|((step, extent), nudge)| step.abs() <= (2.0 * extent).max(1e2 * nudge) || *extent == 0.0);
            let residuals = if tame { runs.at(values.as_slice()) } else { None };
            if let Some(residuals) = residuals.filter(|residuals| residuals.norm() < self.residuals.norm()) {
                (self.extents, self.values, self.residuals) = (self.extents.sup(&values.abs()), values, residuals);
                self.damping /= 8.0;
                return true;
            }
            if gain <= 1e-2 * negligible {
                break;
            }
            self.damping = (5.0 * self.damping).max(1e-9);
        }
        false
    }
}

#[cfg(test)]
mod tests {
    use super::super::uncertainty::Uncertainty;
    use super::*;

    fn solve(model: impl Fn(&[f64]) -> Option<Vec<f64>>, start: &[f64]) -> Solution {
        let residuals = |sets: &[Vec<f64>]| sets.iter().map(|values| model(values)).collect();
        least_squares(&Model { residuals: &residuals, jacobian: &|_| None, admits: &|_| true }, start, 1.0).unwrap()
    }

    #[test]
    fn follows_rosenbrocks_valley() {
        let found = solve(|p| Some(vec![10.0 * (p[1] - p[0] * p[0]), 1.0 - p[0]]), &[-1.2, 1.0]);
        assert!(found.converged && found.values.iter().all(|value| (value - 1.0).abs() < 1e-8), "{:?}", found.values);
    }

    #[test]
    fn a_straight_line_has_the_textbooks_standard_errors() {
        // Residuals of ±0.1 that no line can lessen: s² = 0.04/2, and Σ(x − x̄)² = 5.
        let data = [(0.0, 1.1), (1.0, 2.9), (2.0, 4.9), (3.0, 7.1)];
        let found = solve(|p| Some(data.iter().map(|(x, y)| p[0] + 1e-6 * p[1] * x - y).collect()), &[0.0, 0.0]);
        assert!((found.values[0] - 1.0).abs() < 1e-6 && (found.values[1] / 2e6 - 1.0).abs() < 1e-6);
        let errors = Uncertainty::new(&found, &[0; 4]).standard_errors;
        assert!((errors[0].unwrap() / (0.02_f64 * (0.25 + 2.25 / 5.0)).sqrt() - 1.0).abs() < 1e-6);
        assert!((errors[1].unwrap() / (1e6 * (0.02_f64 / 5.0).sqrt()) - 1.0).abs() < 1e-6);
    }

    #[test]
    fn an_unknown_stops_on_its_bound_and_the_others_go_on() {
        let found = solve(|p| (p[0] >= 0.0).then(|| vec![p[0] + 1.0, p[1] - p[0] - 2.0]), &[3.0, 0.5]);
        assert_eq!((found.values[0], &found.at_edge[..], found.converged), (0.0, &[0][..], true));
        assert!((found.values[1] - 2.0).abs() < 1e-5);
    }

    #[test]
    fn tells_what_the_data_cannot() {
        let model = |p: &[f64]| {
            Some((0..9).map(f64::from).map(|t| (p[0] / p[2] - 0.3) * t + p[1] - 0.5 + 0.0 * p[3]).collect())
        };
        let found = solve(model, &[1.0, 1.0, 2.0, 7.0]);
        let uncertainty = Uncertainty::new(&found, &[0; 9]);
        assert_eq!((uncertainty.confounded, uncertainty.idle), (vec![vec![0, 2]], vec![3]));
        assert_eq!(
            uncertainty.standard_errors.iter().map(Option::is_some).collect::<Vec<_>>(),
            [false, true, false, false]
        );
        assert!((found.values[0] / found.values[2] - 0.3).abs() < 1e-9 && found.values[3] == 7.0);
    }
}
