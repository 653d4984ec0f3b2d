//! What a differentiation or a substitution has made of each node so far.

use crate::graph::with;
use crate::store::Kinds;
use crate::walk::collect;
use crate::{Expr, Node};

/// Neighbouring nodes mostly have images together, so pages take far less memory and time than a hash map.
const PAGE: usize = 128;
const NONE: Expr = Expr(u32::MAX);

/// A map from nodes to expressions. The image of a negative is the negative of the image.
#[derive(Clone, Debug, Default)]
pub(crate) struct Images {
    pages: Vec<Option<Box<[Expr; PAGE]>>>,
    /// What the nodes whose images were given depend on. No node that is free of all that gets an image.
    given: Kinds,
}

impl Images {
    pub(crate) fn new(pairs: impl IntoIterator<Item = (Expr, Expr)>) -> Self {
        let mut images = Self::default();
        pairs.into_iter().for_each(|(expr, image)| images.give(expr, image));
        images
    }

    pub(crate) fn give(&mut self, expr: Expr, image: Expr) {
        self.given = self.given.union(with(|graph| graph.store.kinds(expr)));
        *self.entry(expr) = image.negated_if(expr.is_negated());
    }

    pub(crate) fn get(&self, expr: Expr) -> Option<Expr> {
        let image = self.pages.get(expr.index() / PAGE)?.as_ref()?[expr.index() % PAGE];
        (image != NONE).then(|| image.negated_if(expr.is_negated()))
    }

    fn entry(&mut self, expr: Expr) -> &mut Expr {
        let page = expr.index() / PAGE;
        if self.pages.len() <= page {
            self.pages.resize(page + 1, None);
        }
        &mut self.pages[page].get_or_insert_with(|| Box::new([NONE; PAGE]))[expr.index() % PAGE]
    }

    /// Gives each node from `root` down the image that `rule` finds from those of its operands.
    pub(crate) fn fill(&mut self, root: Expr, rule: impl Fn(&Self, Expr, Node) -> Expr) {
        let is_new = |expr, kinds: Kinds| {
            kinds.meets(self.given) && self.get(expr).is_none() && std::mem::replace(self.entry(expr), expr) == NONE
        };
        for expr in collect(&[root], is_new) {
            *self.entry(expr) = rule(self, expr, with(|graph| graph.store.node(expr)));
        }
    }
}
