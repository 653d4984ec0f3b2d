//! Values that are carried from one step to the next.

use std::f64::consts::PI;

use dalembert_expr::{Expr, Kind};

#[derive(Clone, Copy)]
pub(crate) struct Remembered {
    /// Its value at the start, which may use values that were remembered before it.
    pub(crate) first: Expr,
    /// Its value after an accepted step.
    pub(crate) next: Expr,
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

    /// Stays at the value that `first` has at the start.
    pub(super) fn keep(&mut self, first: Expr) -> Expr {
        if first.is_fixed() {
            return first;
        }
        let input = Expr::input(Kind::Memory, self.entries.len());
        self.entries.push(Remembered { first, next: input });
        input
    }

    /// Follows an angle in [−π, π] through its jumps. Gives the whole turns that it has made, and a guard.
    ///
    /// Two values are remembered: the angle after the last step, and the turns made by then. The guard must end the
    /// step before the angle has moved a quarter of a turn, so that the nearest branch is the right one.
    pub(crate) fn count_turns(&mut self, principal: Expr, first_turns: Expr) -> (Expr, Expr) {
        let [last, last_turns] = [0, 1].map(|i| Expr::input(Kind::Memory, self.entries.len() + i));
        let moved = principal - last;
        let turns = last_turns + (-PI - moved).step() - (moved - PI).step();
        self.entries
            .extend([Remembered { first: principal, next: principal }, Remembered { first: first_turns, next: turns }]);
        (turns, moved.cos())
    }
}
