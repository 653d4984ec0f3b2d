//! Replacing parts of expressions.

use crate::images::Images;
use crate::{Expr, Graph, Kind, Map, Node};

/// Replaces some expressions by others, all at once. What is worked out for one expression is kept for the next.
#[derive(Clone, Debug)]
pub struct Substitution(Images);

impl Substitution {
    /// Replaces the first of each pair, usually an input and never a number, by the second.
    pub fn new(pairs: impl IntoIterator<Item = (Expr, Expr)>) -> Self {
        Self(Images::new(pairs))
    }

    /// Adds a replacement. No expression that has `expr` as a part may have been asked for yet.
    pub fn insert(&mut self, expr: Expr, image: Expr) {
        self.0.give(expr, image);
    }

    /// `root`, with the replacements made.
    pub fn of(&mut self, root: Expr) -> Expr {
        self.0.fill(root, |images, expr, node| {
            let image = |operand| images.get(operand).unwrap_or(operand);
            if node.operands().all(|operand| image(operand) == operand) { expr } else { node.rebuild(image) }
        });
        self.0.get(root).unwrap_or(root)
    }
}

/// Replaces inputs of one kind by what they stand for, and likewise inside that. `images` keeps the work done.
pub fn expand(root: Expr, kind: Kind, meaning: impl Fn(usize) -> Option<Expr>, images: &mut Map<Expr, Expr>) -> Expr {
    let known = |images: &Map<Expr, Expr>, expr: Expr| match expr.depends_on(kind) {
        true => images.get(&expr.unsigned()).map(|image| image.negated_if(expr.is_negated())),
        false => Some(expr),
    };
    let mut pending = vec![root.unsigned()];
    while let Some(&expr) = pending.last().filter(|_| !Graph::is_full()) {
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
