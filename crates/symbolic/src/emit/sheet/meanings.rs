//! Which expressions are written as symbols, and how short an expression would come out.

use dalembert_expr::{Expr, Map, Set};

use crate::emit::algebra::{Leaves, MOST_TERMS, Stage, Tidied};

/// What has no symbol yet is tried with one from here on.
const PROVISIONAL: usize = 1 << 40;

#[derive(Default)]
pub(crate) struct Meanings {
    pub(super) symbols: Map<Expr, (usize, Stage)>,
    /// What multiplying out would only hide, such as the model's definitions that are signals.
    pub(super) whole: Set<Expr>,
    pub(super) tables: Map<(usize, usize), usize>,
    pub(super) rotations: Vec<[Expr; 9]>,
}

impl Meanings {
    /// About twice the symbols that each would take to write; 0 for one that is shown to be zero.
    pub(super) fn lengths(&self, roots: &[Expr]) -> Vec<usize> {
        let tidied = Tidied::new(roots, self, MOST_TERMS[0]);
        let length = |&root: &Expr| tidied.find(root).filter(|it| it.scale != 0.0).map(|it| tidied.length(it));
        roots.iter().map(|root| length(root).unwrap_or(0)).collect()
    }
}

impl Leaves for Meanings {
    fn symbol(&self, expr: Expr) -> Option<(usize, Stage)> {
        let provisional = || {
            let input = expr.as_input().filter(|_| !expr.is_negated())?;
            Some((PROVISIONAL + 16 * input.index as usize + input.kind as usize, Stage::Parameter))
        };
        self.symbols.get(&expr).copied().or_else(provisional)
    }

    fn is_whole(&self, expr: Expr) -> bool {
        self.whole.contains(&expr)
    }

    fn table(&self, id: usize, order: usize) -> usize {
        self.tables.get(&(id, order)).copied().unwrap_or(2 * PROVISIONAL + 256 * id + order)
    }

    fn rotations(&self) -> &[[Expr; 9]] {
        &self.rotations
    }
}
