//! Notices when contacts hold a whole model still and nothing could ever move it, so that its steps need no work.

use dalembert_system::{Kernel, Layout};

use super::chunks::Chunks;
use super::solver::{Chunk, dot};
use crate::equations::MassMatrix;
use crate::state::State;

/// A model is at rest once each rate has stayed below such a share of what the applied forces would give its body in a
/// step, for so many steps. The forces then balance to the quotient, which is 1e-8.
const STILL: [(f64, u32); 2] = [(1e-6, 100), (1e-7, 10)];

#[derive(Clone, Default)]
pub(super) struct Rest {
    still_steps: [u32; 2],
    /// Whether nothing depends on the time and no state flows, once that has been asked.
    is_autonomous: Option<bool>,
}

impl Rest {
    pub(super) fn disturb(&mut self) {
        self.still_steps = [0; 2];
    }

    /// Takes in the end of a step, whose applied forces had the whitened impulse `free`.
    pub(super) fn note(&mut self, state: &State, mass: &MassMatrix, chunks: &Chunks, free: &[Chunk]) {
        for (steps, (share, _)) in self.still_steps.iter_mut().zip(STILL) {
            let is_still = state.rates().iter().zip(mass.diagonal()).enumerate().all(|(rate, (speed, inertia))| {
                let own = &free[chunks.chunk_of(rate)];
                inertia * speed * speed <= share * share * dot(own, own)
            });
            *steps = if is_still { steps.saturating_add(1) } else { 0 };
        }
    }

    pub(super) fn is_reached(&mut self, state: &State) -> bool {
        self.still_steps.iter().zip(STILL).any(|(&steps, (_, needed))| steps >= needed)
            && *self.is_autonomous.get_or_insert_with(|| is_autonomous(state))
    }
}

fn is_autonomous(state: &State) -> bool {
    let reads_time = |&(kernel, outputs): &(Kernel, usize)| {
        matches!(kernel, Kernel::Terms | Kernel::Rows(_) | Kernel::Guards | Kernel::Poses | Kernel::Remember)
            && state.system().dependence(kernel).inputs_of(0..outputs).any(|input| input == Layout::TIME)
    };
    state.description().states.iter().all(|it| it.held) && !state.description().kernels.iter().any(reads_time)
}
