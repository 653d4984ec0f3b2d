//! Values that are carried from one step to the next.

use std::f64::consts::PI;

use dalembert_expr::{Expr, Kind};

#[derive(Clone, Copy)]
pub(crate) struct Remembered {
    /// Its value at the start, which may use values that were remembered before it.
    pub(crate) first: Expr,
    /// Its value after an accepted step.
    pub(crate) next: Expr,
    group: Group,
}

/// The parts of the memory, in their order. A saved state may lack the later ones, for which zero is valid at any state.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Group {
    Required,
    /// The turns of the user's `atan2`.
    ArcTangent,
    /// The turns of a bushing's AZ.
    Twist,
}

/// Entry i is input i of [`Kind::Memory`].
#[derive(Default)]
pub(crate) struct Memory {
    entries: Vec<Remembered>,
}

impl Memory {
    pub(crate) fn entries(&self) -> &[Remembered] {
        &self.entries
    }

    /// The entries' indices in the order of the kernels' inputs, where the optional ones come last.
    pub(crate) fn order(&self) -> Vec<usize> {
        let mut order = Vec::from_iter(0..self.entries.len());
        order.sort_by_key(|&index| self.entries[index].group);
        order
    }

    pub(crate) fn optional_count(&self) -> usize {
        self.entries.iter().filter(|entry| entry.group != Group::Required).count()
    }

    /// Stays at the value that `first` has at the start.
    pub(super) fn keep(&mut self, first: Expr) -> Expr {
        if first.is_fixed() {
            return first;
        }
        let input = Expr::input(Kind::Memory, self.entries.len());
        self.entries.push(Remembered { first, next: input, group: Group::Required });
        input
    }

    /// Follows an angle in [−π, π] through its jumps. Gives the whole turns that it has made, and a guard.
    ///
    /// Two values are remembered: the angle after the last step, and the turns made by then. The guard must end the
    /// step before the angle has moved a quarter of a turn, so that the nearest branch is the right one.
    pub(crate) fn count_turns(&mut self, principal: Expr, first_turns: Expr) -> (Expr, Expr) {
        self.add_counter(principal, first_turns, Group::Required)
    }

    /// Likewise from no turns, which is also what a memory of zeros gives.
    pub(super) fn count_turns_from_zero(&mut self, principal: Expr, group: Group) -> (Expr, Expr) {
        self.add_counter(principal, Expr::ZERO, group)
    }

    fn add_counter(&mut self, principal: Expr, first_turns: Expr, group: Group) -> (Expr, Expr) {
        let [last, last_turns] = [0, 1].map(|i| Expr::input(Kind::Memory, self.entries.len() + i));
        let (moved, past_half) = (principal - last, PI.next_up());
        let turns = last_turns + (-past_half - moved).step() - (moved - past_half).step();
        let remembered = |(first, next)| Remembered { first, next, group };
        self.entries.extend([(principal, principal), (first_turns, turns)].map(remembered));
        (turns, moved.cos())
    }
}
