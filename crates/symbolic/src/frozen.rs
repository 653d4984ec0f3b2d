//! Inputs that stay as they are during a step: the signs of switches, the pieces of tables, and remembered values.
//!
//! Each stands in for an expression. Putting that expression back *thaws* it: a frozen sign is only ever tested against
//! zero, so its guard can take its place, and a table's argument can choose its own piece.

use dalembert_expr::{Expr, Kind, Map, Node, inputs_of};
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
    pub(crate) entries: Vec<Entry>,
    shared: Map<(Expr, Option<usize>), usize>,
    thawed: Map<Expr, Expr>,
}

impl Frozen {
    pub(crate) fn input(index: usize) -> Expr {
        Expr::input(Kind::Switch, index)
    }

    /// The input that stands for this entry's guard. Like entries share one, but a cable's has its own name and sense.
    pub(crate) fn add(&mut self, mut entry: Entry) -> Expr {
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
            roots.retain(|root| root.depends_on(Kind::Switch));
            let found = inputs_of(&roots).into_iter().filter(|input| input.kind == Kind::Switch);
            let new = found.map(|input| input.index as usize).filter(|&i| !std::mem::replace(&mut needed[i], true));
            roots = new.map(|i| self.entries[i].guard).collect();
        }
        needed
    }

    /// The expression with nothing frozen.
    pub(crate) fn thaw(&mut self, expr: Expr) -> Expr {
        expand(expr, Kind::Switch, |index| Some(self.entries[index].guard), &mut self.thawed)
    }
}

/// A value that is carried from one step to the next.
pub(crate) struct Remembered {
    /// Its value at the start, which may use values that were remembered before it.
    pub(crate) first: Expr,
    /// Its value after an accepted step.
    pub(crate) next: Expr,
}

/// Replaces inputs of one kind by what they stand for, and likewise inside that. `images` keeps the work done.
pub(crate) fn expand(
    root: Expr,
    kind: Kind,
    meaning: impl Fn(usize) -> Option<Expr>,
    images: &mut Map<Expr, Expr>,
) -> Expr {
    let known = |images: &Map<Expr, Expr>, expr: Expr| match expr.depends_on(kind) {
        true => images.get(&expr.unsigned()).map(|image| image.negated_if(expr.is_negated())),
        false => Some(expr),
    };
    let mut pending = vec![root.unsigned()];
    while let Some(&expr) = pending.last() {
        if known(images, expr).is_some() {
            pending.pop();
            continue;
        }
        let node = expr.node();
        let stands_for = if let Node::Input(input) = node { meaning(input.index as usize) } else { None };
        let waiting = pending.len();
        pending.extend(
            node.operands().chain(stands_for).filter(|&part| known(images, part).is_none()).map(Expr::unsigned),
        );
        if pending.len() == waiting {
            let image = |part| known(images, part).unwrap_or(part);
            images.insert(expr, stands_for.map_or_else(|| node.rebuild(image), image));
        }
    }
    known(images, root).unwrap_or(root)
}
