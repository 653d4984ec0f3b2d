//! The frozen inputs that say which branch of the equations is in force: the switches' signs and the tables' pieces.

use dalembert_system::{Kernel, Lookup, Switch};

use super::Dynamics;

impl Dynamics {
    /// Sets every sign, piece and remembered value from the state alone.
    pub(crate) fn take_first_branches(&mut self) {
        // The memory may depend on the branches, and they on it.
        for _ in 0..=usize::from(self.layout.memory > 0) {
            self.remember(Kernel::FirstMemory);
            self.take_branches();
        }
    }

    /// Sets every sign and piece from the state alone.
    pub(crate) fn take_branches(&mut self) {
        let (system, layout) = (self.system.clone(), self.layout);
        self.until_settled(|dynamics| {
            let signs = system.description.switches.iter().map(|switch| sign(dynamics.guards[switch.guard]));
            let pieces = system.description.lookups.iter().map(|lookup| dynamics.guards[lookup.guard]);
            let mut has_changed = false;
            for (input, value) in dynamics.inputs[layout.switch_range().start..].iter_mut().zip(signs.chain(pieces)) {
                has_changed |= !value.is_nan() && std::mem::replace(input, value) != value;
            }
            has_changed
        });
    }

    /// Takes up saved signs and pieces if the state bears them out, and else sets them from the state alone.
    pub(crate) fn recall_branches(&mut self, saved: &[f64]) {
        const NEAR: f64 = 1e-6;
        let (system, layout) = (self.system.clone(), self.layout);
        if saved.len() == layout.switches + layout.pieces {
            self.inputs[layout.switch_range().start..][..saved.len()].copy_from_slice(saved);
            self.load_guards();
            let (description, guards) = (&system.description, &self.guards);
            let (signs, pieces) = saved.split_at(layout.switches);
            let fits_sign = |(switch, &side): (&Switch, &f64)| {
                side == sign(guards[switch.guard]) || (side == sign(side) && guards[switch.guard].abs() <= NEAR)
            };
            let fits_piece = |(lookup, &at): (&Lookup, &f64)| {
                let (start, end) = description.tables[lookup.table].piece(at);
                (start - NEAR..=end + NEAR).contains(&guards[lookup.guard])
            };
            if description.switches.iter().zip(signs).all(fits_sign)
                && description.lookups.iter().zip(pieces).all(fits_piece)
            {
                return;
            }
        }
        self.take_branches();
    }

    /// Changes the signs and pieces whose guards have jumped out of them since they were `before`, by more than
    /// `noise`. Returns the switches that changed, each with the sign that it had.
    pub(crate) fn follow_jumps(&mut self, before: &[f64], noise: f64) -> Vec<(usize, f64)> {
        let (system, layout) = (self.system.clone(), self.layout);
        let description = &system.description;
        let (signs, pieces) = (self.signs().to_vec(), self.inputs[layout.piece_range()].to_vec());
        self.until_settled(|dynamics| {
            let jumped = |guard: usize| Some(dynamics.guards[guard]).filter(|now| (now - before[guard]).abs() > noise);
            let mut has_changed = false;
            for (switch, (input, &was)) in description.switches.iter().zip(layout.switch_range().zip(&signs)) {
                let value = jumped(switch.guard).map_or(was, |now| if now.abs() > noise { sign(now) } else { 0.0 });
                has_changed |= std::mem::replace(&mut dynamics.inputs[input], value) != value;
            }
            for (lookup, (input, &was)) in description.lookups.iter().zip(layout.piece_range().zip(&pieces)) {
                let (start, end) = description.tables[lookup.table].piece(was);
                let value = jumped(lookup.guard).filter(|now| !(start..=end).contains(now)).unwrap_or(was);
                has_changed |= std::mem::replace(&mut dynamics.inputs[input], value) != value;
            }
            has_changed
        });
        self.flipped_since(&signs)
    }

    /// The sign of each switch.
    pub(crate) fn signs(&self) -> &[f64] {
        &self.inputs[self.layout.switch_range()]
    }

    /// The switches that no longer have these signs, each with the one that it had.
    pub(crate) fn flipped_since(&self, signs: &[f64]) -> Vec<(usize, f64)> {
        signs.iter().copied().enumerate().filter(|&(index, was)| self.signs()[index] != was).collect()
    }

    /// A guard may depend on other branches, so each change may bring more. Leaves the guards loaded.
    fn until_settled(&mut self, mut update: impl FnMut(&mut Self) -> bool) {
        self.load_guards();
        for _ in 0..self.layout.switches + self.layout.pieces {
            if !update(self) {
                return;
            }
            self.load_guards();
        }
    }

    /// Moves a lookup to the next piece up (1) or down (−1).
    pub(crate) fn pass_knot(&mut self, lookup: usize, direction: f64) {
        let input = self.layout.piece_range().start + lookup;
        let table = &self.system.description.tables[self.system.description.lookups[lookup].table];
        let piece = table.piece(self.inputs[input]);
        let knot = if direction > 0.0 { piece.1 } else { piece.0 };
        // A periodic table's knots are rounded, so the least step past one may not leave the piece.
        let mut past =
            (0..40).map(|doublings| knot + direction * f64::EPSILON * knot.abs().max(1e-9) * 2_f64.powi(doublings));
        if let Some(at) = past.find(|&at| table.piece(at) != piece) {
            self.inputs[input] = at;
        }
    }
}

/// −1, 0 or 1.
pub(crate) fn sign(value: f64) -> f64 {
    if value == 0.0 { 0.0 } else { value.signum() }
}
