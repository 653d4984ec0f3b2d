//! The nodes of a graph, ten bytes each, and the search for one that is already there.
//!
//! Most sums and products are made just after the younger of their operands. Such a node is found by looking there, and
//! only the others are hashed, in a table for each stretch of younger operands. One table for a large graph would take
//! as much memory as its nodes, and every search would miss the cache.

use std::hash::BuildHasher;

use foldhash::fast::FixedState;
use hashbrown::HashTable;

use crate::{Expr, Function, Input, Kind, Node};

/// How many nodes after its younger operand a sum or product is looked for.
const WINDOW: usize = 24;
/// How many nodes' users share a hash table.
const STRETCH: usize = 4096;

/// A set of [`Kind`]s, and [`Kinds::TABLE`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Kinds(u16);

impl Kinds {
    /// How many bits a set takes.
    const BITS: u32 = Kind::ALL.len() as u32 + 1;
    const TABLE: Self = Self(1 << Kind::ALL.len());

    pub(crate) fn of(kind: Kind) -> Self {
        Self(1 << kind as u16)
    }

    pub(crate) fn union(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub(crate) fn meets(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    pub(crate) fn is_empty(self) -> bool {
        self.0 == 0
    }

    pub(crate) fn is_fixed(self) -> bool {
        self.0 & !Self::of(Kind::Parameter).union(Self::TABLE).0 == 0
    }
}

const CONSTANT: u16 = 0;
const INPUT: u16 = 1;
const ADD: u16 = 2;
const MUL: u16 = 3;
const DIV: u16 = 4;
const POW: u16 = 5;
const CALL: u16 = 6;
const ATAN2: u16 = 7;
const SELECT: u16 = 8;
const TABLE: u16 = 9;
const _: () = assert!((TABLE as u32) << Kinds::BITS <= u16::MAX as u32, "an operation and its kinds share 16 bits");

/// A node as numbers. Only a selection or a lookup has a second word.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Packed {
    operation: u16,
    word: u64,
    second: u64,
}

fn join(high: u32, low: u32) -> u64 {
    u64::from(high) << 32 | u64::from(low)
}

fn split(word: u64) -> (u32, u32) {
    ((word >> 32) as u32, word as u32)
}

impl Packed {
    #[inline(always)]
    fn of(node: Node) -> Self {
        let (operation, word, second) = match node {
            Node::Constant(value) => (CONSTANT, value.to_bits(), 0),
            Node::Input(input) => (INPUT, join(input.kind as u32, input.index), 0),
            Node::Add(a, b) => (ADD, join(a.0, b.0), 0),
            Node::Mul(a, b) => (MUL, join(a.0, b.0), 0),
            Node::Div(a, b) => (DIV, join(a.0, b.0), 0),
            Node::Pow(a, b) => (POW, join(a.0, b.0), 0),
            Node::Call(function, a) => (CALL, join(function as u32, a.0), 0),
            Node::Atan2(y, x) => (ATAN2, join(y.0, x.0), 0),
            Node::Select(condition, a, b) => (SELECT, join(a.0, b.0), condition.0.into()),
            Node::Table { id, order, x, at } => (TABLE, join(x.0, at.0), join(id, order.into())),
            Node::Neg(_) | Node::Sub(..) => unreachable!("signs are kept in handles"),
        };
        Self { operation, word, second }
    }

    #[inline(always)]
    fn node(self) -> Node {
        let ((high, low), (id, third)) = (split(self.word), split(self.second));
        let (a, b) = (Expr(high), Expr(low));
        match self.operation {
            CONSTANT => Node::Constant(f64::from_bits(self.word)),
            INPUT => Node::Input(Input { kind: Kind::ALL[high as usize], index: low }),
            ADD => Node::Add(a, b),
            MUL => Node::Mul(a, b),
            DIV => Node::Div(a, b),
            POW => Node::Pow(a, b),
            CALL => Node::Call(Function::ALL[high as usize], b),
            ATAN2 => Node::Atan2(a, b),
            SELECT => Node::Select(Expr(third), a, b),
            _ => Node::Table { id, order: third as u8, x: a, at: b },
        }
    }

    fn hashed(self) -> u64 {
        FixedState::default().hash_one((self.word, self.second ^ u64::from(self.operation) << 60))
    }
}

#[derive(Default)]
struct Nodes {
    /// Of each node: its operation, above the kinds on which it depends.
    heads: Vec<u16>,
    /// Of each node: its word, or where in `wide` its two are.
    words: Vec<u64>,
    wide: Vec<[u64; 2]>,
}

impl Nodes {
    #[inline(always)]
    fn operation(&self, index: usize) -> u16 {
        self.heads[index] >> Kinds::BITS
    }

    #[inline(always)]
    fn packed(&self, index: usize) -> Packed {
        let (operation, word) = (self.operation(index), self.words[index]);
        let [word, second] = if operation < SELECT { [word, 0] } else { self.wide[word as usize] };
        Packed { operation, word, second }
    }

    #[inline(always)]
    fn push(&mut self, Packed { operation, word, second }: Packed, kinds: Kinds) {
        self.heads.push(operation << Kinds::BITS | kinds.0);
        if operation < SELECT {
            self.words.push(word);
        } else {
            self.words.push(self.wide.len() as u64);
            self.wide.push([word, second]);
        }
    }
}

/// Each distinct node once, after its operands.
///
/// No node is a [`Node::Neg`] or a [`Node::Sub`]. A number, a sum's first operand, and both operands of a product or
/// quotient carry no sign.
#[derive(Default)]
pub(crate) struct Store {
    nodes: Nodes,
    tables: Vec<HashTable<u32>>,
}

impl Store {
    pub(crate) fn len(&self) -> usize {
        self.nodes.heads.len()
    }

    #[inline(always)]
    pub(crate) fn node(&self, expr: Expr) -> Node {
        self.nodes.packed(expr.index()).node()
    }

    /// The number, without its sign.
    #[inline(always)]
    pub(crate) fn number(&self, expr: Expr) -> Option<f64> {
        (self.nodes.operation(expr.index()) == CONSTANT).then(|| f64::from_bits(self.nodes.words[expr.index()]))
    }

    /// The operands of a sum, without its sign.
    #[inline(always)]
    pub(crate) fn terms(&self, expr: Expr) -> Option<(Expr, Expr)> {
        self.pair(ADD, expr)
    }

    /// The operands of a product, without its sign.
    #[inline(always)]
    pub(crate) fn factors(&self, expr: Expr) -> Option<(Expr, Expr)> {
        self.pair(MUL, expr)
    }

    #[inline(always)]
    fn pair(&self, operation: u16, expr: Expr) -> Option<(Expr, Expr)> {
        let halves = (self.nodes.operation(expr.index()) == operation).then(|| split(self.nodes.words[expr.index()]));
        halves.map(|(a, b)| (Expr(a), Expr(b)))
    }

    /// What the node depends on.
    #[inline(always)]
    pub(crate) fn kinds(&self, expr: Expr) -> Kinds {
        Kinds(self.nodes.heads[expr.index()] & ((1 << Kinds::BITS) - 1))
    }

    /// The handle of a node, which is added if it is new; unless there are `limit` nodes already.
    #[inline(always)]
    pub(crate) fn intern(&mut self, node: Node, limit: usize) -> Option<Expr> {
        let own = match node {
            Node::Input(input) => Kinds::of(input.kind),
            Node::Table { .. } => Kinds::TABLE,
            _ => Kinds::default(),
        };
        let kinds = node.operands().fold(own, |kinds, operand| kinds.union(self.kinds(operand)));
        let youngest = node.operands().map(Expr::index).max().unwrap_or(0);
        self.find_or_add(Packed::of(node), youngest, kinds, limit).map(|index| Expr((index as u32) << 1))
    }

    #[inline(always)]
    fn find_or_add(&mut self, packed: Packed, youngest: usize, kinds: Kinds, limit: usize) -> Option<usize> {
        let (next, Self { nodes, tables }) = (self.len(), self);
        if let ADD | MUL = packed.operation {
            let first = youngest + 1;
            let mut window = (first..).zip(&nodes.words[first..next.min(first + WINDOW)]);
            let found =
                window.find(|&(index, &word)| word == packed.word && nodes.operation(index) == packed.operation);
            if let Some((index, _)) = found {
                return Some(index);
            }
            if next < first + WINDOW {
                return (next < limit).then(|| nodes.push(packed, kinds)).map(|()| next);
            }
        }
        if tables.len() <= youngest / STRETCH {
            tables.resize_with(youngest / STRETCH + 1, || HashTable::with_capacity(STRETCH / 5));
        }
        let (table, hash) = (&mut tables[youngest / STRETCH], packed.hashed());
        if let Some(&index) = table.find(hash, |&index| nodes.packed(index as usize) == packed) {
            return Some(index as usize);
        }
        (next < limit).then(|| {
            nodes.push(packed, kinds);
            table.insert_unique(hash, next as u32, |&index| nodes.packed(index as usize).hashed());
            next
        })
    }
}
