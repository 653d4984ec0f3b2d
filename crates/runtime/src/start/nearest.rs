//! The solution of some equations that lies nearest the origin. They may be redundant, too few or in conflict.

use super::saddle::{Saddle, SparseRow};
use crate::linear::{add_scaled, largest, norm};

/// The dampings that a step tries in turn, for equations of unit slope. The first only tames redundant ones.
const DAMPINGS: [f64; 10] = [1e-14, 1e-11, 1e-8, 1e-6, 1e-4, 1e-2, 0.1, 1.0, 10.0, 100.0];

/// A search from a guess begins with this one of those, and lowers it step by step. Each loop of a long mechanism then
/// closes near its own guess first; undamped, their errors would add up along it, and throw some onto another branch.
const CAUTIOUS: usize = 6;

/// An equation that a unit step changes by less than this share of its allowance has no slope but rounding.
const FLAT: f64 = 0.01;

/// Equations in some unknowns, each of which is measured in a unit of its own.
pub(super) trait Problem {
    fn residuals(&mut self, x: &[f64]) -> Vec<f64>;

    /// How far from zero each residual may be.
    fn allowances(&mut self, x: &[f64]) -> Vec<f64>;

    /// The gradient of each residual. They steer only: the equations themselves are met to rounding.
    fn slopes(&mut self, x: &[f64]) -> Vec<SparseRow>;

    fn is_solved(&mut self, x: &[f64]) -> bool {
        self.residuals(x).iter().zip(self.allowances(x)).all(|(residual, allowed)| residual.abs() <= allowed)
    }
}

/// The slope of each residual by one unknown, from a central difference.
pub(super) fn difference(problem: &mut impl Problem, x: &[f64], unknown: usize) -> Vec<f64> {
    let (step, mut moved) = (1e-5 * (1.0 + 1e-3 * x[unknown].abs()), x.to_vec());
    let [ahead, behind] = [step, -step].map(|step| {
        moved[unknown] = x[unknown] + step;
        problem.residuals(&moved)
    });
    ahead.iter().zip(behind).map(|(ahead, behind)| (ahead - behind) / (2.0 * step)).collect()
}

/// Finds the `count` unknowns. Where there is no solution, returns the best try.
pub(super) fn nearest_solution(count: usize, problem: &mut impl Problem) -> Vec<f64> {
    let mut best = (f64::INFINITY, vec![0.0; count]);
    let allowances = problem.allowances(&best.1);
    let mut search = Search { problem, allowances };
    // A guess on a line of symmetry, such as a straight elbow, has no slope to follow; nudges get off it.
    for (attempt, nudge) in [0.0, 0.02, 0.2, 0.7, 1.5].into_iter().enumerate().filter(|_| count > 0) {
        let start = (0..count).map(|index| nudge * ((1 + index * index + 7 * attempt) as f64).sin());
        let found = search.descend(start.collect(), CAUTIOUS);
        if search.problem.is_solved(&found) {
            return search.slide_towards_origin(found);
        }
        let left = search.problem.residuals(&found).into_iter().zip(&search.allowances);
        let left = norm(&Vec::from_iter(left.map(|(it, &allowed)| if allowed > 0.0 { it / allowed } else { 0.0 })));
        if left < 0.99 * best.0 {
            best = (left, found);
        }
    }
    best.1
}

struct Search<'a, P> {
    problem: &'a mut P,
    /// At the origin.
    allowances: Vec<f64>,
}

impl<P: Problem> Search<'_, P> {
    /// The linearised equations, each scaled to unit slope, and those scales.
    fn linearize(&mut self, x: &[f64]) -> Option<(Saddle, Vec<f64>)> {
        let (mut rows, mut weights) = (self.problem.slopes(x), Vec::new());
        for (row, allowed) in rows.iter_mut().zip(&self.allowances) {
            let slope =
                Some(row.iter().map(|entry| entry.1 * entry.1).sum::<f64>().sqrt()).filter(|it| it.is_finite())?;
            let weight = if slope > FLAT * allowed { slope.recip() } else { 0.0 };
            row.iter_mut().for_each(|entry| entry.1 *= weight);
            weights.push(weight);
        }
        Some((Saddle::new(x.len(), (0..x.len()).map(|index| (index, index, 1.0)), &rows), weights))
    }

    /// Levenberg–Marquardt, with steps kept short so that it stays on the branch that the guess is near.
    fn descend(&mut self, mut x: Vec<f64>, caution: usize) -> Vec<f64> {
        let (mut left, no_force) = (self.problem.residuals(&x), vec![0.0; x.len()]);
        for iteration in 0..200 {
            let Some((mut saddle, weights)) = self.linearize(&x) else { break };
            let weighted = |residuals: &[f64]| Vec::from_iter(residuals.iter().zip(&weights).map(|(a, b)| a * b));
            let (scaled, size) = (weighted(&left), 1.0 + largest(&x));
            // No damping gains on mere rounding.
            let tries = if largest(&scaled) < 100.0 * f64::EPSILON * size { 1 } else { DAMPINGS.len() };
            let first = if tries == 1 { 0 } else { caution.saturating_sub(iteration) };
            let better = DAMPINGS.iter().cycle().skip(first).take(tries).find_map(|&damping| {
                saddle.factor(damping);
                let (step, mut trial) = (saddle.solve(&no_force, &scaled, 1), x.clone());
                add_scaled(&mut trial, -(0.5 * size / largest(&step)).min(1.0), &step);
                let after = self.problem.residuals(&trial);
                (norm(&weighted(&after)) < (1.0 - 1e-6) * norm(&scaled)).then_some((trial, after))
            });
            let Some(better) = better else { break };
            (x, left) = better;
        }
        x
    }

    /// Where the equations leave freedom, uses it to get nearer the origin.
    fn slide_towards_origin(&mut self, mut x: Vec<f64>) -> Vec<f64> {
        let mut share = 1.0;
        for _ in 0..100 {
            let Some((mut saddle, weights)) = self.linearize(&x) else { break };
            saddle.factor(DAMPINGS[0]);
            let (spare, mut trial) = (saddle.solve(&x, &vec![0.0; weights.len()], 3), x.clone());
            if largest(&spare) < 1e-10 || share < 1e-3 {
                break;
            }
            add_scaled(&mut trial, -share, &spare);
            let trial = self.descend(trial, 0);
            if self.problem.is_solved(&trial) && norm(&trial) <= norm(&x) * (1.0 + 4.0 * f64::EPSILON) {
                x = trial;
            } else {
                share /= 2.0;
            }
        }
        x
    }
}
