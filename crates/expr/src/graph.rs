//! The store of nodes, and the thread's current graph.

use std::cell::RefCell;
use std::fmt;
use std::hash::BuildHasher;

use foldhash::fast::FixedState;
use hashbrown::HashTable;

use crate::{Expr, Function, Input, Kind, Node};

/// A node as it is stored. A sum's first operand and both operands of a product or quotient carry no sign.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Stored {
    /// The bits of a number that is not negative.
    Constant(u64),
    Input(Input),
    Add(Expr, Expr),
    Mul(Expr, Expr),
    Div(Expr, Expr),
    Pow(Expr, Expr),
    Call(Function, Expr),
    Atan2(Expr, Expr),
    Select(Expr, Expr, Expr),
    Table {
        id: u32,
        order: u8,
        x: Expr,
        at: Expr,
    },
}

impl Stored {
    /// The node with its stored signs: a difference is an `Add` with a negated operand.
    pub(crate) fn node(self) -> Node {
        match self {
            Self::Constant(bits) => Node::Constant(f64::from_bits(bits)),
            Self::Input(input) => Node::Input(input),
            Self::Add(a, b) => Node::Add(a, b),
            Self::Mul(a, b) => Node::Mul(a, b),
            Self::Div(a, b) => Node::Div(a, b),
            Self::Pow(a, b) => Node::Pow(a, b),
            Self::Call(function, a) => Node::Call(function, a),
            Self::Atan2(y, x) => Node::Atan2(y, x),
            Self::Select(condition, a, b) => Node::Select(condition, a, b),
            Self::Table { id, order, x, at } => Node::Table { id, order, x, at },
        }
    }

    fn hash(self) -> u64 {
        let pair = |a: Expr, b: Expr| u64::from(a.0) << 32 | u64::from(b.0);
        let key: (u64, u64) = match self {
            Self::Constant(bits) => (0, bits),
            Self::Input(input) => (1 | (input.kind as u64) << 8, input.index.into()),
            Self::Add(a, b) => (2, pair(a, b)),
            Self::Mul(a, b) => (3, pair(a, b)),
            Self::Div(a, b) => (4, pair(a, b)),
            Self::Pow(a, b) => (5, pair(a, b)),
            Self::Call(function, a) => (6 | (function as u64) << 8, a.0.into()),
            Self::Atan2(a, b) => (7, pair(a, b)),
            Self::Select(condition, a, b) => (8 | u64::from(condition.0) << 8, pair(a, b)),
            Self::Table { id, order, x, at } => (9 | u64::from(order) << 8 | u64::from(id) << 16, pair(x, at)),
        };
        FixedState::default().hash_one(key)
    }
}

/// What a node depends on.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Tags {
    /// A bit for each [`Kind`], and [`Tags::TABLE`].
    pub(crate) kinds: u16,
    /// A bit for each input, shared between inputs when there are many: a clear bit proves independence.
    pub(crate) inputs: u64,
}

impl Tags {
    const TABLE: u16 = 1 << 15;

    pub(crate) fn union(self, other: Self) -> Self {
        Self { kinds: self.kinds | other.kinds, inputs: self.inputs | other.inputs }
    }

    /// False only if the two have no input in common.
    pub(crate) fn may_meet(self, other: Self) -> bool {
        self.kinds & other.kinds != 0 && self.inputs & other.inputs != 0
    }

    pub(crate) fn is_fixed(self) -> bool {
        self.kinds & !(Kind::Parameter.bit() | Self::TABLE) == 0
    }
}

/// The graph would have had more nodes than its limit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TooLarge {
    /// The most nodes allowed.
    pub limit: usize,
}

impl fmt::Display for TooLarge {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "the equations need more than {} graph nodes, which is the limit", self.limit)
    }
}

impl std::error::Error for TooLarge {}

/// A set of expressions in which each distinct one is stored once, after its operands.
pub struct Graph {
    nodes: Vec<Stored>,
    tags: Vec<Tags>,
    index: HashTable<u32>,
    /// Scratch space, all zero between uses: see [`Graph::with_marks`].
    marks: Vec<u32>,
    limit: usize,
    overflowed: bool,
    varying_inputs: u32,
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
        write!(f, "Graph({} nodes)", self.nodes.len())
    }
}

impl Graph {
    /// The most nodes that [`Graph::new`] allows.
    pub const DEFAULT_LIMIT: usize = 10_000_000;

    /// An empty graph.
    pub fn new() -> Self {
        Self::with_limit(Self::DEFAULT_LIMIT)
    }

    /// An empty graph that may grow to `limit` nodes.
    pub fn with_limit(limit: usize) -> Self {
        let mut graph = Self::unallocated(limit.clamp(3, 1 << 30));
        graph.nodes.reserve(1024);
        graph.tags.reserve(1024);
        graph.index = HashTable::with_capacity(1024);
        for value in [0.0, 1.0, f64::NAN] {
            graph.intern(Stored::Constant(value.to_bits()));
        }
        graph
    }

    fn unallocated(limit: usize) -> Self {
        let (nodes, tags, index) = (Vec::new(), Vec::new(), HashTable::new());
        Self { nodes, tags, index, marks: Vec::new(), limit, overflowed: false, varying_inputs: 0, fresh_inputs: 0 }
    }

    /// Makes this the thread's current graph while `action` runs. An [`Expr`] belongs to the graph that was current
    /// when it was made, and stays valid when that graph is entered again.
    ///
    /// Past the node limit every new expression is NaN, so that `action` ends quickly, and the result is an error.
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
        if self.overflowed { Err(TooLarge { limit: self.limit }) } else { Ok(result) }
    }

    /// The number of nodes in the current graph.
    pub fn node_count() -> usize {
        with(|graph| graph.nodes.len())
    }

    /// Whether the current graph has passed its limit, so that further work on it is wasted.
    pub fn is_full() -> bool {
        with(|graph| graph.overflowed)
    }

    pub(crate) fn stored(&self, expr: Expr) -> Stored {
        self.nodes[expr.index()]
    }

    pub(crate) fn tags(&self, expr: Expr) -> Tags {
        self.tags[expr.index()]
    }

    /// Lends a number for each node, all zero, which is quicker than a map. `action` must leave them zero.
    pub(crate) fn with_marks<T>(&mut self, action: impl FnOnce(&mut Self, &mut Vec<u32>) -> T) -> T {
        let mut marks = std::mem::take(&mut self.marks);
        marks.resize(self.nodes.len(), 0);
        let result = action(self, &mut marks);
        self.marks = marks;
        result
    }

    pub(crate) fn fresh(&mut self) -> Expr {
        self.fresh_inputs += 1;
        self.intern(Stored::Input(Input { kind: Kind::Fresh, index: self.fresh_inputs - 1 }))
    }

    pub(crate) fn intern(&mut self, node: Stored) -> Expr {
        let hash = node.hash();
        if let Some(&index) = self.index.find(hash, |&index| self.nodes[index as usize] == node) {
            return Expr(index << 1);
        }
        if self.nodes.len() >= self.limit {
            self.overflowed = true;
            return Expr::NAN;
        }
        let index = self.nodes.len() as u32;
        let tags = self.tags_of_new(node);
        self.nodes.push(node);
        self.tags.push(tags);
        self.index.insert_unique(hash, index, |&index| self.nodes[index as usize].hash());
        Expr(index << 1)
    }

    fn tags_of_new(&mut self, node: Stored) -> Tags {
        match node {
            Stored::Constant(_) => Tags::default(),
            Stored::Input(Input { kind: Kind::Parameter, .. }) => {
                Tags { kinds: Kind::Parameter.bit(), inputs: 1 << 63 }
            }
            Stored::Input(input) => {
                self.varying_inputs += 1;
                Tags { kinds: input.kind.bit(), inputs: 1 << (self.varying_inputs % 63) }
            }
            Stored::Call(_, a) => self.tags(a),
            Stored::Add(a, b) | Stored::Mul(a, b) | Stored::Div(a, b) | Stored::Pow(a, b) | Stored::Atan2(a, b) => {
                self.tags(a).union(self.tags(b))
            }
            Stored::Select(condition, a, b) => self.tags(condition).union(self.tags(a)).union(self.tags(b)),
            Stored::Table { x, at, .. } => {
                Tags { kinds: Tags::TABLE, inputs: 0 }.union(self.tags(x)).union(self.tags(at))
            }
        }
    }
}
