//! Inputs that stay as they are during a step: the signs of switches, and the pieces of tables.
//!
//! Each stands in for an expression. Putting that expression back *thaws* it: a frozen sign is only ever tested against
//! zero, so its guard can take its place, and a table's argument can choose its own piece.

use dalembert_expr::{Expr, Kind, Map, expand, inputs_of};
use dalembert_model::Span;
use dalembert_system::SwitchKind;

/// What is frozen.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Choice {
    /// The sign of the guard.
    Sign(SwitchKind),
    /// The piece of this table in which the guard lies.
    Piece(usize),
}

#[derive(Clone)]
pub(crate) struct Entry {
    pub(crate) guard: Expr,
    pub(crate) choice: Choice,
    pub(crate) owner: String,
    pub(crate) span: Span,
    /// Whether the element that made it vouches that no rate needs to jump when it changes.
    pub(crate) gentle: bool,
}

/// Every switch and lookup, needed by the dynamics or not. Entry i is input i of [`Kind::Switch`].
#[derive(Default)]
pub(crate) struct Frozen {
    entries: Vec<Entry>,
    shared: Map<(Expr, Option<usize>), usize>,
    thawed: Map<Expr, Expr>,
}

impl Frozen {
    pub(crate) fn input(index: usize) -> Expr {
        Expr::input(Kind::Switch, index)
    }

    pub(crate) fn entries(&self) -> &[Entry] {
        &self.entries
    }

    /// The input that stands for this entry's guard. Like entries share one, but a cable's has its own name and sense.
    pub(super) fn add(&mut self, mut entry: Entry) -> Expr {
        let next = self.entries.len();
        let negated =
            matches!(entry.choice, Choice::Sign(kind) if kind != SwitchKind::Cable) && entry.guard.is_negated();
        entry.guard = entry.guard.negated_if(negated);
        let index = match entry.choice {
            Choice::Sign(SwitchKind::Cable) => next,
            Choice::Sign(_) => *self.shared.entry((entry.guard, None)).or_insert(next),
            Choice::Piece(table) => *self.shared.entry((entry.guard, Some(table))).or_insert(next),
        };
        if index == next {
            self.entries.push(entry);
        } else if self.entries[index].gentle && !entry.gentle {
            self.entries[index] = entry;
        }
        Self::input(index).negated_if(negated)
    }

    /// For each entry, whether `roots` need it, directly or through another's guard.
    pub(crate) fn needed_by(&self, mut roots: Vec<Expr>) -> Vec<bool> {
        let mut needed = vec![false; self.entries.len()];
        while !roots.is_empty() {
            let new = inputs_of(&roots, Kind::Switch).into_iter().filter(|&i| !std::mem::replace(&mut needed[i], true));
            roots = new.map(|i| self.entries[i].guard).collect();
        }
        needed
    }

    /// The expression with nothing frozen that depends on the rates.
    pub(crate) fn thaw_those_of_rates(&mut self, expr: Expr) -> Expr {
        if !expr.depends_on(Kind::Switch) {
            return expr;
        }
        let guards: Vec<Expr> = (0..self.entries.len()).map(|index| self.thaw(Self::input(index))).collect();
        let meaning = |index: usize| guards[index].depends_on(Kind::Rate).then_some(self.entries[index].guard);
        expand(expr, Kind::Switch, meaning, &mut Map::default())
    }

    /// The expression with nothing frozen.
    pub(crate) fn thaw(&mut self, expr: Expr) -> Expr {
        expand(expr, Kind::Switch, |index| Some(self.entries[index].guard), &mut self.thawed)
    }
}
