//! Turns expressions of the graph into short formulas.
//!
//! From the leaves up, each node is written in two ways: from the formulas of its operands, and by multiplying it out,
//! shortening that by identities, and factoring it again. The shorter stays. The second way has a limit of terms and a
//! budget of work; past either there is only the first, so time and size are linear in the graph.

mod factor;
mod formula;
mod identities;
mod polynomial;
mod tidy;
mod view;

use dalembert_expr::Map;

pub(super) use self::formula::{Callee, Formula, Formulas, Id, Shape, Stage};
use self::identities::{Angle, Special};
use self::polynomial::Key;
pub(super) use self::tidy::{Leaves, Tidied};

/// The formulas made so far, and what is known of their atoms.
struct Algebra {
    formulas: Formulas,
    special: Map<Id, Special>,
    angles: Vec<Angle>,
    /// The sine and cosine of each angle met.
    waves: Map<Key, [Formula; 2]>,
    rotations: Vec<[Id; 9]>,
    /// How many more operations on terms are allowed.
    budget: usize,
}

impl Algebra {
    /// Enough for a few bodies in space, and spent in about a second.
    const BUDGET: usize = 3_000_000;

    fn new() -> Self {
        let (special, waves) = Default::default();
        Self {
            formulas: Formulas::new(),
            special,
            angles: Vec::new(),
            waves,
            rotations: Vec::new(),
            budget: Self::BUDGET,
        }
    }

    /// Whether this much work can still be done.
    fn spend(&mut self, work: usize) -> bool {
        self.budget = self.budget.saturating_sub(work);
        self.budget > 0
    }
}
