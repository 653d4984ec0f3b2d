//! The graph, its limit, and which graph is the thread's current one.

use std::cell::RefCell;
use std::fmt;

use crate::store::Store;
use crate::{Expr, Input, Kind, Node};

/// The graph would have passed one of its limits.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TooLarge {
    /// It may have this many nodes.
    Nodes(usize),
    /// The sparse vectors and matrices made from it may have this many entries.
    Entries(usize),
}

impl fmt::Display for TooLarge {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (limit, what) = match self {
            Self::Nodes(limit) => (limit, "graph nodes"),
            Self::Entries(limit) => (limit, "entries in their matrices"),
        };
        write!(f, "the equations need more than {limit} {what}, which is the limit")
    }
}

impl std::error::Error for TooLarge {}

/// A set of expressions in which each distinct one is stored once, after its operands.
pub struct Graph {
    pub(crate) store: Store,
    /// Scratch space, all zero between uses: see [`Graph::with_marks`].
    marks: Vec<u32>,
    limit: usize,
    /// The limit, less what is reserved.
    room: usize,
    entries: usize,
    pub(crate) overflowed: bool,
    fresh_inputs: u32,
}

thread_local! {
    static CURRENT: RefCell<Option<Graph>> = const { RefCell::new(None) };
}

/// Runs `action` on the thread's current graph.
#[inline]
pub(crate) fn with<T>(action: impl FnOnce(&mut Graph) -> T) -> T {
    CURRENT.with_borrow_mut(|graph| action(graph.as_mut().expect("expressions are used only inside `Graph::enter`")))
}

impl Default for Graph {
    fn default() -> Self {
        Self::new()
    }
}

impl fmt::Debug for Graph {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Graph({} nodes)", self.store.len())
    }
}

impl Graph {
    /// The most nodes that [`Graph::new`] allows.
    pub const LIMIT: usize = 10_000_000;

    /// The most entries that [`Graph::count_entries`] allows.
    pub const ENTRY_LIMIT: usize = 4_000_000;

    /// An empty graph.
    pub fn new() -> Self {
        Self::with_limit(Self::LIMIT)
    }

    /// An empty graph that may grow to `limit` nodes.
    pub fn with_limit(limit: usize) -> Self {
        let mut graph = Self::unallocated(limit.clamp(3, 1 << 30));
        for value in [0.0, 1.0, f64::NAN] {
            graph.intern(Node::Constant(value));
        }
        graph
    }

    fn unallocated(limit: usize) -> Self {
        Self {
            store: Store::default(),
            marks: Vec::new(),
            limit,
            room: limit,
            entries: 0,
            overflowed: false,
            fresh_inputs: 0,
        }
    }

    /// Makes this the thread's current graph while `action` runs. An [`Expr`] belongs to the graph that was current
    /// when it was made, and stays valid when that graph is entered again.
    ///
    /// Past the node limit every new expression is NaN and every walk is empty, so that `action` ends quickly. The
    /// result is then an error.
    pub fn enter<T>(&mut self, action: impl FnOnce() -> T) -> Result<T, TooLarge> {
        /// Puts both graphs back, also when unwinding.
        struct Visit<'a> {
            home: &'a mut Graph,
            outer: Option<Graph>,
        }
        impl Drop for Visit<'_> {
            fn drop(&mut self) {
                if let Some(graph) = CURRENT.replace(self.outer.take()) {
                    *self.home = graph;
                }
            }
        }
        let outer = CURRENT.replace(Some(std::mem::replace(self, Self::unallocated(0))));
        let visit = Visit { home: self, outer };
        let result = action();
        drop(visit);
        match self.overflowed {
            false => Ok(result),
            true if self.entries > Self::ENTRY_LIMIT => Err(TooLarge::Entries(Self::ENTRY_LIMIT)),
            true => Err(TooLarge::Nodes(self.limit)),
        }
    }

    /// The number of nodes in the current graph.
    pub fn node_count() -> usize {
        with(|graph| graph.store.len())
    }

    /// Sets aside this many nodes for later, in place of any set aside before, so that a graph that will pass its limit
    /// fills up early.
    pub fn reserve(nodes: usize) {
        with(|graph| graph.room = graph.limit.saturating_sub(nodes));
    }

    /// Counts new entries of a sparse vector or matrix. They can all be a few nodes, so the limit of nodes alone would
    /// bound neither their memory nor their time.
    #[inline]
    pub fn count_entries(count: usize) {
        with(|graph| {
            if !graph.overflowed {
                graph.entries += count;
                graph.overflowed = graph.entries > Self::ENTRY_LIMIT;
            }
        });
    }

    /// Whether the current graph has passed its limit, so that further work on it is wasted.
    #[inline]
    pub fn is_full() -> bool {
        with(|graph| graph.overflowed)
    }

    /// Lends a number for each node, all zero, which is quicker than a map. `action` must leave them zero.
    pub(crate) fn with_marks<T>(&mut self, action: impl FnOnce(&mut Self, &mut Vec<u32>) -> T) -> T {
        let mut marks = std::mem::take(&mut self.marks);
        marks.resize(self.store.len(), 0);
        let result = action(self, &mut marks);
        self.marks = marks;
        result
    }

    pub(crate) fn fresh(&mut self) -> Expr {
        self.fresh_inputs += 1;
        self.intern(Node::Input(Input { kind: Kind::Fresh, index: self.fresh_inputs - 1 }))
    }

    #[inline(always)]
    pub(crate) fn intern(&mut self, node: Node) -> Expr {
        self.store.intern(node, self.room).unwrap_or_else(|| {
            self.overflowed = true;
            Expr::NAN
        })
    }
}
