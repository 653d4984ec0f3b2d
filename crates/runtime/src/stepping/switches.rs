//! Switches and lookups that simply follow their guards, with no instant located.

use dalembert_system::Kernel;

use crate::state::State;
use crate::state::branches::sign;

/// Sets them from the state, and writes the guards. Unless `all` are to follow, a structural one only leaves zero.
pub(super) fn follow(state: &mut State, guards: &mut [f64], all: bool) {
    let layout = state.layout();
    // A guard may depend on other branches, so each change may bring more.
    for _ in 0..=layout.switches + layout.pieces {
        state.evaluate_into(Kernel::Guards, guards);
        let mut has_changed = false;
        for (index, input) in layout.switch_range().enumerate() {
            let (switch, side) = (&state.description().switches[index], state.inputs()[input]);
            let now = sign(guards[switch.guard]);
            if now != side && !now.is_nan() && (all || !switch.structural || side == 0.0) {
                (state.inputs_mut()[input], has_changed) = (now, true);
            }
        }
        for (index, input) in layout.piece_range().enumerate() {
            let lookup = &state.description().lookups[index];
            let (start, end) = state.description().tables[lookup.table].piece(state.inputs()[input]);
            let now = guards[lookup.guard];
            if (now < start || now > end) && (all || !lookup.structural) {
                (state.inputs_mut()[input], has_changed) = (now, true);
            }
        }
        if !has_changed {
            return;
        }
    }
}
