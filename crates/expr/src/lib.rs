//! An interned graph of scalar expressions, and the flat programs made from it.
//!
//! An inner crate of dalembert: its interface is unstable. Depend on `dalembert` instead.
//!
//! Expressions are built with ordinary operators inside [`Graph::enter`]. Equal expressions are one node, nothing is
//! ever expanded, and no algorithm recurses or visits more than the subgraph that it is asked about.
//!
//! ```
//! use dalembert_expr::{Derivative, Expr, Graph, Kind};
//!
//! Graph::new().enter(|| {
//!     let angle = Expr::input(Kind::Position, 0);
//!     let height = 1.0 - angle.cos();
//!     assert_eq!(Derivative::with_respect_to(angle).of(height), angle.sin());
//! })?;
//! # Ok::<(), dalembert_expr::TooLarge>(())
//! ```

mod derivative;
mod expr;
mod gradient;
mod graph;
mod images;
mod node;
mod program;
mod schedule;
mod simplify;
mod store;
mod substitution;
mod walk;

pub use derivative::Derivative;
pub use expr::Expr;
pub use gradient::{gradient, sparse_gradient};
pub use graph::{Graph, TooLarge};
pub use node::{Function, Input, Kind, Node};
pub use program::{Program, Programs, Step, Value};
pub use substitution::{Substitution, expand};
pub use walk::{evaluate, inputs_of, operation_count, subgraph};

/// A hash map that is quick on small keys such as [`Expr`].
pub type Map<K, V> = std::collections::HashMap<K, V, foldhash::fast::FixedState>;
/// A hash set that is quick on small keys such as [`Expr`].
pub type Set<K> = std::collections::HashSet<K, foldhash::fast::FixedState>;
