//! Puts the state back on the rows, by the change of least kinetic energy.

use super::compiled::Solved;
use super::{Compiled, Factored, Factorization, INDEPENDENT, Pivoting, WEAK, Workspace};
use crate::equations::{Equations, Evaluator, NoInertia, Rows};
use crate::linear::refill;
use crate::scales::Scales;
use crate::state::{Mode, State};

/// Newton's method meets the rows in one pass or two, unless the pose is nearly singular.
const PASSES: usize = 6;

/// A general factorisation is followed by at most this many compiled solves, which are judged by its sizes.
const COMPILED_SOLVES: u32 = 7;

/// Room for the projections onto one set of rows after another.
#[derive(Clone, Default)]
pub(super) struct Projector {
    factorization: Factorization,
    compiled: Compiled,
    /// The rows that were last factored, and how many more compiled solves may follow.
    rows: Vec<usize>,
    solves_left: u32,
}

impl Projector {
    fn factor<'a>(&'a mut self, equations: Equations<'a>, scales: &Scales, rows: &[usize]) -> Factored<'a> {
        let factored = self.factorization.factor(equations, scales, rows, rows, Pivoting::Anew(INDEPENDENT));
        self.compiled.follow(&factored);
        refill(&mut self.rows, rows.iter().copied());
        self.solves_left = if self.compiled.is_ready() { COMPILED_SOLVES } else { 0 };
        factored
    }

    /// The least motion that meets a target on each of the same rows as before, if the compiled solve will do.
    fn solve_compiled<'a>(
        &'a mut self,
        (evaluator, state): (&'a mut Evaluator, &'a State),
        rows: &[usize],
        target: impl Fn(&Rows, usize) -> f64,
    ) -> Option<(Solved<'a>, Rows<'a>)> {
        self.solves_left = self.solves_left.checked_sub(1).filter(|_| self.rows == rows)?;
        let (terms, values) = evaluator.unfactored(state, rows);
        Some((self.compiled.solve((terms, values), None, |row| target(&values, row))?, values))
    }
}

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
        if (is_met && !for_positions.factorization.is_unused()) || (worst > 0.25 * previous && previous.is_finite()) {
            break;
        }
        previous = worst.min(f64::MAX);
        if let Some((solved, _)) = for_positions.solve_compiled((evaluator, state), rows, |rows, row| -rows.value(row))
        {
            solved.write_motion(&mut solution.rates);
            state.displace(&solution.rates);
            continue;
        }
        let equations = evaluator.at(state, among)?;
        let factored = for_positions.factor(equations, scales, rows);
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
    // Each impulse works at the mean of the speeds before and after, less what its row is driven at.
    let work_of = |rows: &Rows, (row, impulse): (usize, f64)| impulse * (rows.speed(row) / 2.0 - rows.offset(row));
    let work = match for_rates.solve_compiled((evaluator, state), rows, |rows, row| -rows.speed(row)) {
        Some((solved, rows)) => {
            solved.write_motion(&mut solution.rates);
            solved.forces().map(|impulse| work_of(&rows, impulse)).sum()
        }
        None => {
            let equations = evaluator.at(state, rows)?;
            let factored = for_rates.factor(equations, scales, rows);
            factored.solve(None, |row| -equations.rows.speed(row), solution);
            let jacobian = factored.jacobian();
            let impulse = |&place: &usize| (jacobian.rows()[place], solution.forces[place] * jacobian.weights()[place]);
            factored.pivots().iter().map(|place| work_of(&equations.rows, impulse(place))).sum()
        }
    };
    state.jump(&solution.rates, 0.0);
    Ok(work)
}
