//! Puts the state back on the rows, by the change of least kinetic energy.

use super::{INDEPENDENT, Pivoting, WEAK, Workspace};
use crate::equations::NoInertia;
use crate::scales::Scales;
use crate::state::{Mode, State};

/// Newton's method meets the rows in one pass or two, unless the pose is nearly singular.
const PASSES: usize = 6;

/// Meets a mode's rows in position and in speed. Returns the work that the change of the rates does.
pub(crate) fn project(
    workspace: &mut Workspace,
    state: &mut State,
    scales: &Scales,
    mode: &Mode,
) -> Result<f64, NoInertia> {
    state.normalise();
    if mode.binding().is_empty() {
        return Ok(0.0);
    }
    project_positions(workspace, state, scales, mode.positional(), mode.binding())?;
    project_rates(workspace, state, scales, mode.binding())
}

/// Brings the values of these rows to zero. `among` has them and every constraint's. Both are ascending.
pub(crate) fn project_positions(
    workspace: &mut Workspace,
    state: &mut State,
    scales: &Scales,
    rows: &[usize],
    among: &[usize],
) -> Result<(), NoInertia> {
    let Workspace { evaluator, for_positions, solution, .. } = workspace;
    let mut previous = f64::INFINITY;
    for _ in 0..PASSES {
        let values = evaluator.rows_at(state, rows);
        let misses = rows.iter().map(|&row| values.value(row).abs() / scales.value_rounding(&values, row));
        let worst = misses.fold(0.0, f64::max);
        let is_met = worst <= 1.0 / 16.0;
        // The first call takes its room even if it has nothing to do, so that no later step must allocate.
        if (is_met && !for_positions.is_unused()) || (worst > 0.25 * previous && previous.is_finite()) {
            break;
        }
        previous = worst.min(f64::MAX);
        let equations = evaluator.at(state, among)?;
        let factored = for_positions.factor(equations, scales, rows, rows, Pivoting::Anew(INDEPENDENT));
        // To shut the last of a gap that is nearly redundant with other rows, the mechanism would have to move far.
        let is_left = |row: usize| {
            factored.independence() < WEAK
                && !state.topology().is_constraint(row)
                && equations.rows.value(row).abs() <= scales.shut_row(&equations.rows, row)
        };
        factored.solve(None, |row| if is_left(row) { 0.0 } else { -equations.rows.value(row) }, solution);
        if is_met {
            break;
        }
        state.displace(&solution.rates);
    }
    Ok(())
}

/// Brings the speeds of these rows to zero, as a plastic impact would, and returns the work that this does. They are
/// ascending, and include every constraint's.
fn project_rates(
    workspace: &mut Workspace,
    state: &mut State,
    scales: &Scales,
    rows: &[usize],
) -> Result<f64, NoInertia> {
    let Workspace { evaluator, for_rates, solution, .. } = workspace;
    let equations = evaluator.at(state, rows)?;
    let factored = for_rates.factor(equations, scales, rows, rows, Pivoting::Anew(INDEPENDENT));
    factored.solve(None, |row| -equations.rows.speed(row), solution);
    // Each impulse works at the mean of the speeds before and after, less what its row is driven at.
    let jacobian = factored.jacobian();
    let work_of = |&place: &usize| {
        let row = jacobian.rows()[place];
        solution.forces[place]
            * jacobian.weights()[place]
            * (equations.rows.speed(row) / 2.0 - equations.rows.offset(row))
    };
    let work = factored.pivots().iter().map(work_of).sum();
    state.jump(&solution.rates, 0.0);
    Ok(work)
}
