//! Notices when contacts hold a whole model still and nothing could ever move it, so that its steps need no work.

use dalembert_system::{Kernel, Layout};

use super::chunks::Chunks;
use super::solver::{Chunk, dot};
use crate::equations::MassMatrix;
use crate::state::State;

/// A rate is still below this share of what the applied forces would give its body in a step. If it stays so for this
/// many steps, the forces balance to their quotient.
const STILL: (f64, u32) = (1e-6, 100);

#[derive(Clone, Default)]
pub(super) struct Rest {
    still_steps: u32,
    /// Whether nothing depends on the time and no state flows, once that has been asked.
    is_autonomous: Option<bool>,
}

impl Rest {
    pub(super) fn disturb(&mut self) {
        self.still_steps = 0;
    }

    /// Takes in the end of a step, whose applied forces had the whitened impulse `free`.
    pub(super) fn note(&mut self, state: &State, mass: &MassMatrix, chunks: &Chunks, free: &[Chunk]) {
        let is_still = state.rates().iter().zip(mass.diagonal()).enumerate().all(|(rate, (speed, inertia))| {
            let own = &free[chunks.chunk_of(rate)];
            inertia * speed * speed <= STILL.0 * STILL.0 * dot(own, own)
        });
        self.still_steps = if is_still { self.still_steps.saturating_add(1) } else { 0 };
    }

    pub(super) fn is_reached(&mut self, state: &State) -> bool {
        self.still_steps >= STILL.1 && *self.is_autonomous.get_or_insert_with(|| is_autonomous(state))
    }
}

fn is_autonomous(state: &State) -> bool {
    let reads_time = |&(kernel, outputs): &(Kernel, usize)| {
        matches!(kernel, Kernel::Terms | Kernel::Rows(_) | Kernel::Guards | Kernel::Poses | Kernel::Remember)
            && state.system().dependence(kernel).inputs_of(0..outputs).any(|input| input == Layout::TIME)
    };
    state.description().states.iter().all(|it| it.held) && !state.description().kernels.iter().any(reads_time)
}
