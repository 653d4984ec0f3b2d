//! The forces at one state with no row acting, as one *whole* vector: an entry for each rate, then for each state.

use dalembert_system::Kernel;
use nalgebra::DVector;

use crate::equations::Terms;
use crate::state::State;

/// The kernel that has the forces. In a model without [`Kernel::Terms`] they are accelerations, and M counts as I.
pub(crate) fn force_kernel(state: &State) -> Kernel {
    if state.description().outputs(Kernel::Terms) > 0 { Kernel::Terms } else { Kernel::Derivative }
}

/// f − M·a, then ż; or their derivatives along a direction of the inputs, with a held.
pub(crate) fn unbalanced(state: &State, along: Option<&[f64]>) -> DVector<f64> {
    let (layout, kernel) = (state.layout(), force_kernel(state));
    let outputs = along.map_or_else(|| state.evaluate(kernel), |direction| state.tangent(kernel, direction));
    let mut whole = DVector::from_column_slice(&outputs[layout.positions..][..layout.rates + layout.states]);
    if kernel == Kernel::Terms {
        let accelerations = &state.inputs()[layout.acceleration_range()];
        for (&(i, j), mass) in state.description().mass_entries.iter().zip(Terms::new(state, &outputs).mass_entries()) {
            whole[i] -= mass * accelerations[j];
            whole[j] -= if i == j { 0.0 } else { mass * accelerations[i] };
        }
    }
    whole
}
