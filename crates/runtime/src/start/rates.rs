//! Fills in the starting rates that the model omits.

use dalembert_system::Kernel;

use super::saddle::{Saddle, SparseRow};
use crate::equations::{Rows, Terms};
use crate::linear::{Partition, largest};
use crate::plant::Plant;

/// An entry below this share of its constraint's largest is a rounded zero, and so is a speed for its terms.
const ROUNDED_ZERO: f64 = 1e-12;

/// The compliances of the rows, tried in turn. The first hides redundant rows that differ by the rounding of typed
/// lengths; the second is for the true weakness of a steep train of gears.
const COMPLIANCES: [f64; 2] = [1e-12, 1e-22];

/// The first compliance serves if it leaves no more than this share of the speeds.
const MET: f64 = 1e-8;

/// How the omitted rates meet the constraints.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Least {
    /// With the least kinetic energy.
    Energy,
    /// By the change that has the least.
    Change,
}

/// Changes the omitted rates that the constraints need, and no others. Where the held rates allow no solution, this
/// gets as near as it can. `units` has one for each coordinate.
pub(super) fn meet_constraints(
    Plant { state, dynamics, .. }: &mut Plant,
    is_omitted: &[bool],
    units: &[f64],
    least: Least,
) {
    let needed = Needed::new(&dynamics.rows(state).0, is_omitted, units);
    // Newton's method, whose first step is exact for a quadratic energy.
    let steps = if state.description().quadratic || least == Least::Change { 1 } else { 50 };
    for _ in (0..steps).filter(|_| !needed.rates.is_empty()) {
        let change = needed.change(&dynamics.rows(state).0, units, least);
        if change.iter().any(|part| !part.is_finite()) {
            return;
        }
        needed.rates.iter().zip(&change).for_each(|(&rate, part)| state.rates_mut()[rate] += part * units[rate]);
        let speeds = needed.rates.iter().map(|&rate| state.rates()[rate] / units[rate]);
        if largest(&change) <= 4.0 * f64::EPSILON * largest(&Vec::from_iter(speeds)) {
            return;
        }
    }
}

/// The rows that are broken, with all that share an omitted rate with them, each with its scale; and those rates.
struct Needed {
    rows: Vec<(usize, f64)>,
    rates: Vec<usize>,
}

impl Needed {
    fn new(rows: &Rows, is_omitted: &[bool], units: &[f64]) -> Self {
        let mut scaled = Vec::new();
        for constraint in &rows.state().description().constraints {
            let scale = constraint.rows.clone().map(|row| rows.spread(row, units)).fold(0.0, f64::max);
            scaled.extend(constraint.rows.clone().filter(|_| scale > 0.0).map(|row| (row, scale)));
        }
        // The members are the rates, then these rows.
        let (count, size) = (units.len(), units.len() + scaled.len());
        let (mut partition, mut is_broken) = (Partition::new(size), vec![false; size]);
        for (&(row, scale), member) in scaled.iter().zip(count..) {
            let counts =
                |&(rate, entry): &(usize, f64)| is_omitted[rate] && entry.abs() * units[rate] > ROUNDED_ZERO * scale;
            rows.gradient(row).filter(counts).for_each(|(rate, _)| partition.join(rate, member));
        }
        for (&(row, _), member) in scaled.iter().zip(count..) {
            is_broken[partition.find(member)] |= rows.speed(row).abs() > ROUNDED_ZERO * rows.speed_terms(row);
        }
        // A row with no such rate is the least member of its own set, and nothing can be done for it.
        let mut is_needed =
            |member: usize| Some(partition.find(member)).is_some_and(|set| set < count && is_broken[set]);
        let rates = (0..count).filter(|&rate| is_needed(rate)).collect();
        Self { rates, rows: scaled.into_iter().zip(count..).filter(|it| is_needed(it.1)).map(|it| it.0).collect() }
    }

    /// The change of the rates, in their units, by the curvature of the energy here.
    fn change(&self, rows: &Rows, units: &[f64], least: Least) -> Vec<f64> {
        let (state, column) = (rows.state(), |rate: usize| self.rates.binary_search(&rate).ok());
        let (mut gradients, mut targets) = (Vec::<SparseRow>::new(), Vec::new());
        for &(row, scale) in &self.rows {
            let entries =
                rows.gradient(row).filter_map(|(rate, entry)| Some((column(rate)?, entry * units[rate] / scale)));
            gradients.push(entries.collect());
            targets.push(-rows.speed(row) / scale);
        }
        let (terms, momentum) = (state.evaluate(Kernel::Terms), state.evaluate(Kernel::Momentum));
        let masses = state.description().mass_entries.iter().zip(Terms::new(state, &terms).mass_entries());
        let masses: Vec<_> =
            masses.filter_map(|(&(i, j), mass)| Some((column(i)?, column(j)?, mass * units[i] * units[j]))).collect();
        let heaviest = masses.iter().map(|entry| entry.2.abs()).fold(f64::MIN_POSITIVE, f64::max);
        let pull = |&rate: &usize| if least == Least::Energy { -momentum[rate] * units[rate] / heaviest } else { 0.0 };
        let force: Vec<f64> = self.rates.iter().map(pull).collect();
        let hessian = masses.into_iter().map(|(i, j, mass)| (i, j, mass / heaviest));
        let mut saddle = Saddle::new(self.rates.len(), hessian, &gradients);
        let mut solve = |compliance: f64| {
            saddle.factor(compliance);
            let change = saddle.solve(&force, &targets, 4);
            let miss =
                |(row, target): (&SparseRow, &f64)| row.iter().fold(*target, |left, it| left - it.1 * change[it.0]);
            let left = largest(&Vec::from_iter(gradients.iter().zip(&targets).map(miss)));
            let is_met = left <= MET * largest(&targets).max(largest(&force));
            (change, is_met)
        };
        match solve(COMPLIANCES[0]) {
            (change, true) => change,
            (nearest, false) => Some(solve(COMPLIANCES[1])).filter(|it| it.1).map_or(nearest, |it| it.0),
        }
    }
}
