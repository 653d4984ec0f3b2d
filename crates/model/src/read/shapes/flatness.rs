//! Whether a vector lies in the xy plane by the way that it is written, whatever the values are.

use std::collections::HashMap;

use crate::{Binary, Expr, Item, Model, Op, Span, Unary};

/// Names are followed this far.
const DEEPEST: usize = 64;

/// Follows third components through parameters and definitions, each of them once.
pub(super) struct Flatness<'m> {
    model: &'m Model,
    known: HashMap<Item, bool>,
}

impl<'m> Flatness<'m> {
    pub(super) fn new(model: &'m Model) -> Self {
        Self { model, known: HashMap::new() }
    }

    /// Whether this third component comes only from vectors that are written with two.
    pub(super) fn is_unwritten(&mut self, z: &Expr) -> bool {
        self.expr(z, 0)
    }

    fn expr(&mut self, expr: &Expr, depth: usize) -> bool {
        let mut flat: Vec<bool> = Vec::with_capacity(expr.nodes.len());
        for node in &expr.nodes {
            flat.push(match node.op {
                Op::Number(value) => value == 0.0 && node.span == Span::NONE,
                Op::Parameter(id) => self.item(Item::Parameter(id), depth),
                Op::Definition(id) => self.item(Item::Definition(id), depth),
                Op::Unary(Unary::Neg, x) | Op::Binary(Binary::Div, x, _) => flat[x.index()],
                Op::Binary(Binary::Add | Binary::Sub, x, y) => flat[x.index()] && flat[y.index()],
                Op::Binary(Binary::Mul, x, y) => flat[x.index()] || flat[y.index()],
                _ => false,
            });
        }
        flat[flat.len() - 1]
    }

    fn item(&mut self, item: Item, depth: usize) -> bool {
        if depth < DEEPEST && !self.known.contains_key(&item) {
            // Cycles have not been reported yet.
            self.known.insert(item, false);
            let flat = self.expr(self.model.expressions_of(item)[0], depth + 1);
            self.known.insert(item, flat);
        }
        self.known.get(&item) == Some(&true)
    }
}
