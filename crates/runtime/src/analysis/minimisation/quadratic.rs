//! The step of sequential quadratic programming: the least of ½·dᵀ·B·d + gᵀ·d under linear constraints.
//!
//! It is found from the dual, in which the multipliers only have bounds. A finite bound makes a constraint elastic, so
//! that there is a step even where the constraints conflict.

use nalgebra::{Cholesky, DMatrix, DVector, Dyn};

/// Added to the dual's diagonal, as a share of it, so that redundant constraints share their multiplier.
const REGULAR: f64 = 1e-12;

/// Each row says `normal·d + value ≤ 0`, or `= 0` if its multiplier may be negative.
pub(super) struct Rows {
    /// As columns.
    pub(super) normals: DMatrix<f64>,
    pub(super) values: DVector<f64>,
    /// The least and the greatest multiplier of each.
    pub(super) limits: Vec<[f64; 2]>,
}

/// Gives the step and the multipliers. `curvature` is B, factored.
pub(super) fn solve(
    curvature: &Cholesky<f64, Dyn>,
    gradient: &DVector<f64>,
    rows: &Rows,
) -> (DVector<f64>, DVector<f64>) {
    let (free_step, yields) = (-curvature.solve(gradient), curvature.solve(&rows.normals));
    let (count, misses) = (rows.limits.len(), rows.normals.tr_mul(&free_step) + &rows.values);
    let (mut multipliers, mut active) = (DVector::zeros(count), Vec::<usize>::new());
    let coupling = |i: usize, j: usize| rows.normals.column(i).dot(&yields.column(j));
    let diagonal = Vec::from_iter((0..count).map(|i| coupling(i, i).max(f64::MIN_POSITIVE.sqrt())));
    let left = |multipliers: &DVector<f64>| &misses - rows.normals.tr_mul(&(&yields * multipliers));
    for _ in 0..10 * count + 10 {
        // The worst row that is missed, and whose multiplier is free to answer that, joins the active ones.
        let miss = left(&multipliers);
        let can_answer =
            |&i: &usize| !active.contains(&i) && multipliers[i] != rows.limits[i][usize::from(miss[i] > 0.0)];
        let worth = |i: usize| miss[i].abs() / diagonal[i].sqrt();
        let is_missed = |&i: &usize| miss[i].abs() > 1e-11 * (misses[i].abs() + rows.values[i].abs());
        let Some(worst) =
            (0..count).filter(can_answer).filter(is_missed).max_by(|&a, &b| worth(a).total_cmp(&worth(b)))
        else {
            break;
        };
        active.push(worst);
        while !active.is_empty() {
            let (miss, size) = (left(&multipliers), active.len());
            let entry = |i: usize, j: usize| {
                if i == j { diagonal[active[i]] * (1.0 + REGULAR) } else { coupling(active[i], active[j]) }
            };
            let right = DVector::from_fn(size, |i, _| miss[active[i]]);
            let Some(change) = DMatrix::from_fn(size, size, entry).lu().solve(&right) else { break };
            let bound = |i: usize| rows.limits[active[i]][usize::from(change[i] > 0.0)];
            let room = (0..size)
                .map(|i| (i, (bound(i) - multipliers[active[i]]) / change[i]))
                .filter(|it| it.1 < 1.0 && it.1 >= 0.0);
            let blocking = room.min_by(|a, b| a.1.total_cmp(&b.1));
            (0..size).for_each(|i| multipliers[active[i]] += change[i] * blocking.map_or(1.0, |it| it.1));
            let Some((blocked, _)) = blocking else { break };
            multipliers[active[blocked]] = bound(blocked);
            active.swap_remove(blocked);
        }
    }
    (free_step - yields * &multipliers, multipliers)
}
