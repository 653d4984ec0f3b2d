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

pub(super) use self::formula::{Callee, Formula, Formulas, Id, Shape, Stage};
pub(super) use self::tidy::{Leaves, Tidied};

/// How far expressions are multiplied out: first as far as a few bodies need, and then hardly at all.
pub(super) const MOST_TERMS: [usize; 2] = [160, 4];
