//! Where each quantity lies in a kernel's inputs.

use std::ops::Range;

use serde::{Deserialize, Serialize};

/// The sizes of the parts of the input vector, which is, in this order:
/// time, positions, rates, states, work, switches, pieces, memory, channels, accelerations, forces.
///
/// Positions to work are what the integrator advances. Only [`Outputs`](crate::Kernel::Outputs),
/// [`Scene`](crate::Kernel::Scene) and [`Targets`](crate::Kernel::Targets) read accelerations and forces, and the guards
/// and resets of events that [watch forces](crate::Description::events_read_forces).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Layout {
    /// One for a scalar coordinate, four (w, x, y, z) for an orientation.
    pub positions: usize,
    /// One for a scalar coordinate, three (in the rotated axes) for an orientation. As many accelerations.
    pub rates: usize,
    /// First-order states, held ones too.
    pub states: usize,
    /// For each [`Switch`](crate::Switch), its frozen sign: −1, 0 or 1.
    pub switches: usize,
    /// For each [`Lookup`](crate::Lookup), a point inside the piece of its table that is in force.
    pub pieces: usize,
    /// Remembered values: see [`Kernel::Remember`](crate::Kernel::Remember).
    pub memory: usize,
    /// The [values of pairs](crate::PairChannel) that the runtime works out. If any contact is compliant, one more
    /// follows them: the energy that all such contacts store, which V and H include.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub channels: usize,
    /// For each [`Row`](crate::Row), its multiplier λ; for a sliding friction row, the friction along it.
    pub forces: usize,
}

impl Layout {
    /// The index of time.
    pub const TIME: usize = 0;

    /// Where the positions lie.
    #[inline]
    pub fn position_range(&self) -> Range<usize> {
        1..1 + self.positions
    }

    /// Where the rates lie.
    #[inline]
    pub fn rate_range(&self) -> Range<usize> {
        after(self.position_range(), self.rates)
    }

    /// Where the first-order states lie.
    #[inline]
    pub fn state_range(&self) -> Range<usize> {
        after(self.rate_range(), self.states)
    }

    /// The index of the work put in since the start.
    #[inline]
    pub fn work(&self) -> usize {
        self.state_range().end
    }

    /// Where all that is integrated lies: positions, rates, states and work.
    #[inline]
    pub fn integrated_range(&self) -> Range<usize> {
        1..self.work() + 1
    }

    /// Where the switches' signs lie.
    #[inline]
    pub fn switch_range(&self) -> Range<usize> {
        after(self.integrated_range(), self.switches)
    }

    /// Where the lookups' pieces lie.
    #[inline]
    pub fn piece_range(&self) -> Range<usize> {
        after(self.switch_range(), self.pieces)
    }

    /// Where the remembered values lie.
    #[inline]
    pub fn memory_range(&self) -> Range<usize> {
        after(self.piece_range(), self.memory)
    }

    /// Where the values of pairs lie.
    #[inline]
    pub fn channel_range(&self) -> Range<usize> {
        after(self.memory_range(), self.channels)
    }

    /// Where the accelerations lie.
    #[inline]
    pub fn acceleration_range(&self) -> Range<usize> {
        after(self.channel_range(), self.rates)
    }

    /// Where the rows' forces lie.
    #[inline]
    pub fn force_range(&self) -> Range<usize> {
        after(self.acceleration_range(), self.forces)
    }

    /// The length of the input vector.
    #[inline]
    pub fn inputs(&self) -> usize {
        self.force_range().end
    }
}

fn is_zero(count: &usize) -> bool {
    *count == 0
}

#[inline]
fn after(previous: Range<usize>, length: usize) -> Range<usize> {
    previous.end..previous.end + length
}
