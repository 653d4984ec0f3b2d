//! The rates that have a given momentum.

use dalembert_system::Kernel;

use crate::constraint::{Solution, Workspace};
use crate::linear::add_scaled;
use crate::scales::Scales;
use crate::state::{State, branches};

/// Newton's method has stalled at its rounding if a step this small, for the rates, is no shorter than the last.
const STALLED: f64 = 1e-10;

/// Sets the rates that have this momentum, but for what the constraints add, and that meet the constraints.
/// False if there are none.
pub(crate) fn match_momentum(workspace: &mut Workspace, state: &mut State, scales: &Scales, momentum: &[f64]) -> bool {
    let (topology, mut solution) = (state.topology().clone(), Solution::default());
    let (mut previous, first) = (f64::INFINITY, state.rates().to_vec());
    for _ in 0..200 {
        let mut lacking = momentum.to_vec();
        add_scaled(&mut lacking, -1.0, &state.evaluate(Kernel::Momentum));
        let Ok(factored) = workspace.factor(state, scales, topology.constraint_rows()) else { return false };
        let (rows, inertias) = (factored.equations.rows, factored.equations.mass.diagonal().to_vec());
        let jump = factored.solve(Some(&lacking), |row| -rows.speed(row), &mut solution);
        if state.description().quadratic {
            state.jump(jump, 0.0);
            return jump.iter().all(|part| part.is_finite());
        }

        let before = state.rates().to_vec();
        let mut admits = |share: f64| {
            let guards = state.evaluate(Kernel::Guards);
            state.rates_mut().copy_from_slice(&before);
            add_scaled(state.rates_mut(), share, jump);
            // The Lagrangian may have a switch or a table of the rates.
            branches::follow_jumps(state, &guards, |_| 0.0);
            state.hamiltonian().is_finite() && workspace.evaluator.at(state, topology.constraint_rows()).is_ok()
        };
        // The full step may leave the Lagrangian's domain, as past the speed of light; at its very edge the next
        // would be too short to tell from the last.
        if !(0..60).map(|halvings| 0.5_f64.powi(halvings)).any(|share| admits(1.1 * share) && admits(share)) {
            return false;
        }
        // Rates in unlike units compare by their energies.
        let size_of = |rates: &[f64]| {
            rates.iter().zip(&inertias).map(|(rate, inertia)| inertia * rate * rate).sum::<f64>().sqrt()
        };
        // Where the constraints take all of the momentum, the rates are nothing but its rounding.
        let unopposed =
            momentum.iter().zip(&inertias).map(|(part, &inertia)| if inertia > 0.0 { part / inertia } else { 0.0 });
        let size = size_of(jump) / size_of(&first).max(size_of(state.rates())).max(size_of(&Vec::from_iter(unopposed)));
        if size <= 4.0 * f64::EPSILON || size.is_nan() || (size >= previous && size <= STALLED) {
            return true;
        }
        previous = size;
    }
    false
}
