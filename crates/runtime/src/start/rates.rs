//! Fills in the starting rates that the model omits.

use dalembert_system::Kernel;
use nalgebra::{DMatrix, DVector};

use crate::equations::Rows;
use crate::linear::largest;
use crate::plant::Plant;

/// An entry below this share of its constraint's largest is a rounded zero.
const ROUNDED_ZERO: f64 = 1e-12;

/// Directions in which the constraints are weaker than this are left free.
const REDUNDANT: f64 = 1e-9;

/// The omitted rates, which are 0, stay so unless a constraint needs others: then they take the values of least
/// kinetic energy. Where the held rates allow no solution, this gets as near as it can.
pub(super) fn fill_omitted(Plant { state, dynamics, .. }: &mut Plant, is_omitted: &[bool]) {
    let (rows, free) = needed(&dynamics.rows(state).0, is_omitted);
    // Newton's method, whose first step is exact for a quadratic energy.
    for _ in 0..if state.description().quadratic { 1 } else { 50 } {
        let Some(change) = towards_least_energy(&dynamics.rows(state).0, &rows, &free) else { return };
        free.iter().zip(&change).for_each(|(&rate, &part)| state.rates_mut()[rate] += part);
        if change.amax() <= 4.0 * f64::EPSILON * largest(state.rates()) {
            return;
        }
    }
}

/// The change in the `free` rates that meets these rows with the least energy, by its curvature here.
fn towards_least_energy(values: &Rows, rows: &[(usize, f64)], free: &[usize]) -> Option<DVector<f64>> {
    let mass = (!free.is_empty()).then(|| values.state().mass_matrix())??;

    // Rows of zeros make the decomposition yield all of the null space.
    let mut gradient = DMatrix::zeros(rows.len().max(free.len()), free.len());
    let mut wanted = DVector::zeros(gradient.nrows());
    for (index, &(row, scale)) in rows.iter().enumerate() {
        wanted[index] = -values.speed(row) / scale;
        for (rate, entry) in values.gradient(row) {
            if let Ok(column) = free.binary_search(&rate) {
                gradient[(index, column)] = entry / scale;
            }
        }
    }
    let momentum = values.state().evaluate(Kernel::Momentum);
    let momentum = DVector::from_fn(free.len(), |index, _| momentum[free[index]]);
    let mass = DMatrix::from_fn(free.len(), free.len(), |i, j| mass[free[i]][free[j]]);
    least_energy(gradient, &wanted, &mass, &momentum)
}

/// The rows that are broken, with all that share an omitted rate with them, each with its scale; and those rates.
fn needed(rows: &Rows, is_omitted: &[bool]) -> (Vec<(usize, f64)>, Vec<usize>) {
    let mut waiting = Vec::new();
    for constraint in &rows.state().description().constraints {
        let scale = constraint.rows.clone().map(|row| rows.steepness(row)).fold(0.0, f64::max);
        waiting.extend(constraint.rows.clone().filter(|_| scale > ROUNDED_ZERO).map(|row| (row, scale)));
    }
    let omitted_in = |(row, scale): (usize, f64)| {
        let counts = move |&(rate, entry): &(usize, f64)| is_omitted[rate] && entry.abs() > ROUNDED_ZERO * scale;
        rows.gradient(row).filter(counts).map(|(rate, _)| rate)
    };
    let is_broken = |row: usize| rows.speed(row).abs() > ROUNDED_ZERO * rows.speed_terms(row);
    let (mut chosen, mut is_free) = (Vec::new(), vec![false; is_omitted.len()]);
    while let Some(next) = waiting.iter().position(|&row| is_broken(row.0) || omitted_in(row).any(|rate| is_free[rate]))
    {
        let row = waiting.swap_remove(next);
        omitted_in(row).for_each(|rate| is_free[rate] = true);
        chosen.push(row);
    }
    (chosen, (0..is_free.len()).filter(|&rate| is_free[rate]).collect())
}

/// Minimises ½·vᵀ·M·v + p·v over the v that bring G·v nearest `wanted`.
fn least_energy(
    gradient: DMatrix<f64>,
    wanted: &DVector<f64>,
    mass: &DMatrix<f64>,
    momentum: &DVector<f64>,
) -> Option<DVector<f64>> {
    let decompose = |matrix: DMatrix<f64>| {
        matrix.iter().all(|entry| entry.is_finite()).then(|| matrix.try_svd(true, true, f64::EPSILON, 100_000))?
    };
    let svd = decompose(gradient)?;
    let particular = svd.solve(wanted, REDUNDANT).ok()?;
    let rank = svd.rank(REDUNDANT);
    if rank == particular.len() {
        return Some(particular);
    }
    let spare = svd.v_t?.rows_range(rank..).into_owned();
    let inertia = &spare * mass * spare.transpose();
    let negligible = 1e-14 * inertia.amax();
    let shift = decompose(inertia)?.solve(&(&spare * (mass * &particular + momentum)), negligible).ok()?;
    Some(particular - spare.tr_mul(&shift))
}
