//! Turns what a run evaluates into what a person would write.

use std::f64::consts::TAU;

use dalembert_expr::{Expr, Kind, Map, Substitution, expand, inputs_of, subgraph};
use dalembert_system::Kernel;

use crate::equations::Equations;

/// A value that is kept from the start is written out, in the start's symbols, if it has no more nodes than this.
const SHORT: usize = 24;

pub(super) struct Reading<'a> {
    equations: &'a Equations,
    /// What is remembered at the start, where that does not follow from its pose.
    carried: Option<&'a Map<usize, [f64; 2]>>,
    /// The inputs that have been replaced so far: the switches, what is remembered, and the same at the start.
    thawed: Map<Expr, Expr>,
    forgotten: Map<Expr, Expr>,
    begun: Map<Expr, Expr>,
    /// What is written in place of a kept value, by its input.
    kept: Map<usize, Expr>,
    /// Puts the name of each loop's length in its place.
    pub(super) levers: Substitution,
}

impl<'a> Reading<'a> {
    pub(super) fn new(equations: &'a Equations, carried: Option<&'a Map<usize, [f64; 2]>>) -> Self {
        let (thawed, forgotten, begun, kept) = Default::default();
        Self { equations, carried, thawed, forgotten, begun, kept, levers: Substitution::new([]) }
    }

    /// What an input of [`Kind::Memory`] is at the start.
    pub(super) fn first(&self, input: usize) -> Expr {
        let carried = |input: usize| self.carried?.get(&self.equations.memory_place(input)).copied();
        let [first, next] = [Kernel::FirstMemory, Kernel::Remember].map(|it| self.equations.remembered(it, input));
        if next == Expr::input(Kind::Memory, input) {
            return carried(input).map_or(first, |[own, _]| own.into());
        } else if !inputs_of(&[next], Kind::Memory).contains(&input) {
            return first;
        }
        // A count of turns follows its angle. At ±π rounding decides how the two share a turn, so only their sum tells.
        let excess = |input: usize| carried(input).map_or(0.0, |[own, first]| own - first);
        first + (excess(input) + excess(input - 1) / TAU).round()
    }

    /// From now on, writes short kept values out. `at_start` puts the start in the place of the variables.
    pub(super) fn write_out_kept(&mut self, mut at_start: Substitution) {
        for input in self.equations.inputs.iter().filter_map(|it| it.as_input()).filter(|it| it.kind == Kind::Memory) {
            let index = input.index as usize;
            let first = self.first(index);
            if self.equations.remembered(Kernel::Remember, index).as_input() == Some(input)
                && subgraph(&[first]).len() <= SHORT
            {
                let first = self.thaw(first);
                self.kept.insert(index, at_start.of(first));
            }
        }
    }

    pub(super) fn thaw(&mut self, expr: Expr) -> Expr {
        expand(expr, Kind::Switch, |index| Some(self.equations.frozen[index].1), &mut self.thawed)
    }

    /// With no frozen sign or piece, and with each angle that is remembered from the last step up to date.
    pub(super) fn readable(&mut self, expr: Expr) -> Expr {
        let (expr, Self { equations, kept, forgotten, .. }) = (self.thaw(expr), &mut *self);
        let next = |index: usize| equations.remembered(Kernel::Remember, index);
        let present = |index: usize| Some(next(index)).filter(|next| !next.depends_on(Kind::Memory));
        let expr = expand(expr, Kind::Memory, |index| kept.get(&index).copied().or_else(|| present(index)), forgotten);
        let expr = self.thaw(expr);
        self.levers.of(expr)
    }

    /// With nothing frozen, and with the memory as it is at the start.
    pub(super) fn as_begun(&mut self, expr: Expr) -> Expr {
        let (expr, mut begun) = (self.thaw(expr), std::mem::take(&mut self.begun));
        let expr = expand(expr, Kind::Memory, |index| Some(self.first(index)), &mut begun);
        self.begun = begun;
        self.thaw(expr)
    }
}
