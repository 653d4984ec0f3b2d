//! The solution of some equations that lies nearest the origin. They may be redundant, too few or in conflict.

use nalgebra::{DMatrix, DVector};

/// Singular values below this, in equations of unit slope, are the noise of differencing.
const REDUNDANT: f64 = 1e-8;

type Vector = DVector<f64>;

/// Finds the `count` unknowns, which should be of order 1. Where `is_solved` never holds, returns the best try.
///
/// The slopes are central differences, since a target may be anything, such as a force that a contact solve gives.
/// They steer only: the equations themselves are met to rounding.
pub(crate) fn nearest_solution(
    count: usize,
    equations: &mut dyn FnMut(&[f64]) -> Vec<f64>,
    is_solved: &dyn Fn(&[f64]) -> bool,
) -> Vec<f64> {
    let mut residual = |x: &Vector| Vector::from_vec(equations(x.as_slice()));
    let mut best = (f64::INFINITY, Vector::zeros(count));
    // A guess on a line of symmetry, such as a straight elbow, has no slope to follow; nudges get off it.
    for (attempt, nudge) in [0.0, 0.02, 0.2, 0.7, 1.5].into_iter().enumerate().filter(|_| count > 0) {
        let start = Vector::from_fn(count, |index, _| nudge * ((1 + index * index + 7 * attempt) as f64).sin());
        let found = descend(&mut residual, start);
        let left = residual(&found);
        if is_solved(left.as_slice()) {
            return slide_towards_origin(&mut residual, found, is_solved).data.into();
        } else if left.norm() < 0.99 * best.0 {
            best = (left.norm(), found);
        }
    }
    best.1.data.into()
}

/// The Jacobian with each row scaled to unit length, and those scales.
fn slopes(residual: &mut dyn FnMut(&Vector) -> Vector, x: &Vector) -> Option<(DMatrix<f64>, Vector)> {
    let column = |index: usize| {
        let (step, mut moved) = (1e-5 * (1.0 + 1e-3 * x[index].abs()), x.clone());
        moved[index] += step;
        let ahead = residual(&moved);
        moved[index] -= 2.0 * step;
        (ahead - residual(&moved)) / (2.0 * step)
    };
    let mut jacobian = DMatrix::from_columns(&(0..x.len()).map(column).collect::<Vec<_>>());
    let weights = Vector::from_iterator(
        jacobian.nrows(),
        jacobian.row_iter().map(|row| Some(row.norm()).filter(|&slope| slope > 1e-9).map_or(0.0, f64::recip)),
    );
    jacobian.row_iter_mut().zip(&weights).for_each(|(mut row, &weight)| row *= weight);
    (!jacobian.is_empty() && jacobian.iter().all(|entry| entry.is_finite())).then_some((jacobian, weights))
}

/// The least x that brings `jacobian·x` nearest `right`, with each singular value damped.
fn solver(jacobian: DMatrix<f64>) -> Option<impl Fn(&Vector, f64) -> Vector> {
    let svd = jacobian.try_svd(true, true, f64::EPSILON, 100_000)?;
    let (u, v_t, values) = (svd.u?, svd.v_t?, svd.singular_values);
    Some(move |right: &Vector, damping: f64| {
        let gain = |value: f64| if value > REDUNDANT { value / (value * value + damping) } else { 0.0 };
        v_t.tr_mul(&u.tr_mul(right).component_mul(&values.map(gain)))
    })
}

/// Levenberg-Marquardt, with steps kept short so that it stays on the branch that the guess is near.
fn descend(residual: &mut dyn FnMut(&Vector) -> Vector, mut x: Vector) -> Vector {
    let mut left = residual(&x);
    for _ in 0..200 {
        let Some((jacobian, weights)) = slopes(residual, &x) else { break };
        let Some(solve) = solver(jacobian) else { break };
        let scaled = left.component_mul(&weights);
        let longest = 0.5 * (1.0 + x.amax());
        let better = [0.0, 1e-8, 1e-6, 1e-4, 1e-2, 0.1, 1.0, 10.0, 100.0].into_iter().find_map(|damping| {
            let step = solve(&scaled, damping);
            let trial = &x - &step * (longest / step.amax()).min(1.0);
            let after = residual(&trial);
            (after.component_mul(&weights).norm() < (1.0 - 1e-6) * scaled.norm()).then_some((trial, after))
        });
        let Some(better) = better else { break };
        (x, left) = better;
    }
    x
}

/// Where the equations leave freedom, uses it to get nearer the origin.
fn slide_towards_origin(
    residual: &mut dyn FnMut(&Vector) -> Vector,
    mut x: Vector,
    is_solved: &dyn Fn(&[f64]) -> bool,
) -> Vector {
    let mut share = 1.0;
    for _ in 0..100 {
        let Some((jacobian, _)) = slopes(residual, &x) else { break };
        let needed = &jacobian * &x;
        let Some(solve) = solver(jacobian) else { break };
        let spare = &x - solve(&needed, 0.0);
        if spare.amax() < 1e-10 || share < 1e-3 {
            break;
        }
        let trial = descend(residual, &x - spare * share);
        if is_solved(residual(&trial).as_slice()) && trial.norm() <= x.norm() * (1.0 + 4.0 * f64::EPSILON) {
            x = trial;
        } else {
            share /= 2.0;
        }
    }
    x
}
