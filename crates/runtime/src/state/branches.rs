//! The frozen inputs that say which branch of the equations is in force: the switches' signs and the tables' pieces.

use dalembert_system::{Kernel, Lookup, Switch};

use super::State;

/// Sets every sign, piece and remembered value from the state alone.
pub(crate) fn take_first(state: &mut State) {
    // The memory may depend on the branches, and they on it.
    for _ in 0..=usize::from(state.layout().memory > 0) {
        state.remember(Kernel::FirstMemory, &mut Vec::new());
        take(state);
    }
}

/// Sets every sign and piece from the state alone.
pub(crate) fn take(state: &mut State) {
    let system = state.system().clone();
    until_settled(state, |branches, guards| {
        let signs = system.description.switches.iter().map(|switch| sign(guards[switch.guard]));
        let pieces = system.description.lookups.iter().map(|lookup| guards[lookup.guard]);
        let mut has_changed = false;
        for (input, value) in branches.iter_mut().zip(signs.chain(pieces)) {
            has_changed |= !value.is_nan() && std::mem::replace(input, value) != value;
        }
        has_changed
    });
}

/// Takes up these signs and pieces if each guard lies in its own, give or take `slack(guard)`. Otherwise sets them
/// from the state alone.
pub(crate) fn recall(state: &mut State, saved: &[f64], slack: impl Fn(usize) -> f64) {
    let layout = state.layout();
    if saved.len() == layout.switches + layout.pieces {
        state.inputs_mut()[layout.switch_range().start..][..saved.len()].copy_from_slice(saved);
        let (description, guards) = (state.description(), state.guards());
        let (signs, pieces) = saved.split_at(layout.switches);
        let fits_sign = |(switch, &side): (&Switch, &f64)| {
            side == sign(guards[switch.guard])
                || (side == sign(side) && guards[switch.guard].abs() <= slack(switch.guard))
        };
        let fits_piece = |(lookup, &at): (&Lookup, &f64)| {
            let (start, end) = description.tables[lookup.table].piece(at);
            (start - slack(lookup.guard)..=end + slack(lookup.guard)).contains(&guards[lookup.guard])
        };
        if description.switches.iter().zip(signs).all(fits_sign)
            && description.lookups.iter().zip(pieces).all(fits_piece)
        {
            return;
        }
    }
    take(state);
}

/// Changes the signs and pieces whose guards have jumped out of them since they were `before`, by more than
/// `noise(guard)`. Returns the switches that changed, each with the sign that it had.
pub(crate) fn follow_jumps(state: &mut State, before: &[f64], noise: impl Fn(usize) -> f64) -> Vec<(usize, f64)> {
    let (system, layout) = (state.system().clone(), state.layout());
    let description = &system.description;
    let (signs, pieces) = (state.signs().to_vec(), state.inputs()[layout.piece_range()].to_vec());
    until_settled(state, |branches, guards| {
        let jumped = |guard: usize| Some(guards[guard]).filter(|now| (now - before[guard]).abs() > noise(guard));
        let new_signs = description.switches.iter().zip(&signs).map(|(switch, &was)| {
            jumped(switch.guard).map_or(was, |now| if now.abs() > noise(switch.guard) { sign(now) } else { 0.0 })
        });
        let new_pieces = description.lookups.iter().zip(&pieces).map(|(lookup, &was)| {
            let (start, end) = description.tables[lookup.table].piece(was);
            jumped(lookup.guard).filter(|now| !(start..=end).contains(now)).unwrap_or(was)
        });
        let mut has_changed = false;
        for (input, value) in branches.iter_mut().zip(new_signs.chain(new_pieces)) {
            has_changed |= std::mem::replace(input, value) != value;
        }
        has_changed
    });
    flipped_since(state, &signs)
}

/// The switches that no longer have these signs, each with the one that it had.
pub(crate) fn flipped_since(state: &State, signs: &[f64]) -> Vec<(usize, f64)> {
    signs.iter().copied().enumerate().filter(|&(index, was)| state.signs()[index] != was).collect()
}

/// A guard may depend on other branches, so each change may bring more. `update` takes the branches and the guards.
fn until_settled(state: &mut State, mut update: impl FnMut(&mut [f64], &[f64]) -> bool) {
    let layout = state.layout();
    let branches = layout.switch_range().start..layout.piece_range().end;
    for _ in branches.clone() {
        let guards = state.evaluate(Kernel::Guards);
        if !update(&mut state.inputs_mut()[branches.clone()], &guards) {
            return;
        }
    }
}

/// Moves a lookup to the next piece up (1) or down (−1).
pub(crate) fn pass_knot(state: &mut State, lookup: usize, direction: f64) {
    let (description, input) = (state.description(), state.layout().piece_range().start + lookup);
    let table = &description.tables[description.lookups[lookup].table];
    let piece = table.piece(state.inputs()[input]);
    let knot = if direction > 0.0 { piece.1 } else { piece.0 };
    let size =
        [piece.0, piece.1].into_iter().filter(|end| end.is_finite()).fold(f64::MIN_POSITIVE, |a, b| a.max(b.abs()));
    let least = f64::EPSILON * knot.abs().max(f64::EPSILON * size);
    // A periodic table's knots are rounded, so the least step past one may not leave the piece.
    let mut past = (0..100).map(|doublings| knot + direction * least.max(f64::MIN_POSITIVE) * 2_f64.powi(doublings));
    if let Some(at) = past.find(|&at| table.piece(at) != piece) {
        state.inputs_mut()[input] = at;
    }
}

/// −1, 0 or 1.
pub(crate) fn sign(value: f64) -> f64 {
    if value == 0.0 { 0.0 } else { value.signum() }
}
