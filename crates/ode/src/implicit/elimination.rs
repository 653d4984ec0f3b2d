//! The symbolic phase of a sparse LU factorisation: a fill-reducing order, and where the factors have entries.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::Range;

use crate::Pattern;

/// An order of diagonal pivots by minimum degree on the graph of A + Aᵀ, so that L and Uᵀ share one pattern.
///
/// A matrix and its factors are each one array of *slots*: the diagonal by component, then the columns of L in the
/// order of the pivots, then the rows of U likewise.
#[derive(Clone, Debug)]
pub(super) struct Elimination {
    /// The components in the order in which they are eliminated.
    pub(super) order: Vec<usize>,
    /// For each component, its place in `order`.
    rank: Vec<usize>,
    /// For each component, its part of `neighbours`.
    ranges: Vec<Range<usize>>,
    /// The later pivots that each pivot's row and column reach, in the order of elimination.
    pub(super) neighbours: Vec<usize>,
    /// The number of pairs of entries that a factorisation updates.
    pub(super) updates: usize,
}

impl Elimination {
    /// None if a factorisation would take more than `max_updates`.
    pub(super) fn new(size: usize, pattern: &Pattern, max_updates: usize) -> Option<Self> {
        let mut graph = adjacency(size, pattern);
        let mut queue: BinaryHeap<_> = graph.iter().enumerate().map(|(node, it)| Reverse((it.len(), node))).collect();
        let (mut order, mut rank, mut ranges) = (Vec::new(), vec![usize::MAX; size], vec![0..0; size]);
        let (mut neighbours, mut updates, mut in_clique) = (Vec::new(), 0, vec![false; size]);
        while let Some(Reverse((degree, pivot))) = queue.pop() {
            if rank[pivot] != usize::MAX || degree != graph[pivot].len() {
                continue;
            }
            updates += degree * (degree + 1) / 2;
            if updates > max_updates {
                return None;
            }
            // Eliminating a node joins all its neighbours to one another.
            let clique = std::mem::take(&mut graph[pivot]);
            clique.iter().for_each(|&node| in_clique[node] = true);
            for &node in &clique {
                graph[node].retain(|&other| other != pivot && !in_clique[other]);
                graph[node].extend(clique.iter().filter(|&&other| other != node));
                queue.push(Reverse((graph[node].len(), node)));
            }
            clique.iter().for_each(|&node| in_clique[node] = false);
            (rank[pivot], ranges[pivot]) = (order.len(), neighbours.len()..neighbours.len() + degree);
            order.push(pivot);
            neighbours.extend(clique);
        }
        ranges.iter().for_each(|range| neighbours[range.clone()].sort_unstable_by_key(|&node| rank[node]));
        Some(Self { order, rank, ranges, neighbours, updates })
    }

    /// A pivot's part of `neighbours`, of L and of U.
    #[inline]
    pub(super) fn range(&self, pivot: usize) -> Range<usize> {
        self.ranges[pivot].clone()
    }

    pub(super) fn slots(&self) -> usize {
        self.order.len() + 2 * self.neighbours.len()
    }

    /// The slot of an entry of the pattern.
    pub(super) fn slot(&self, row: usize, column: usize) -> usize {
        if row == column {
            return row;
        }
        let is_lower = self.rank[column] < self.rank[row];
        let (pivot, other, offset) = if is_lower { (column, row, 0) } else { (row, column, self.neighbours.len()) };
        let place = self.neighbours[self.range(pivot)].partition_point(|&node| self.rank[node] < self.rank[other]);
        self.order.len() + offset + self.ranges[pivot].start + place
    }
}

fn adjacency(size: usize, pattern: &Pattern) -> Vec<Vec<usize>> {
    let mut graph = vec![Vec::new(); size];
    for (rows, columns) in pattern.blocks() {
        rows.iter().for_each(|&row| graph[row].extend(columns.iter().filter(|&&column| column != row)));
        columns.iter().for_each(|&column| graph[column].extend(rows.iter().filter(|&&row| row != column)));
    }
    for neighbours in &mut graph {
        neighbours.sort_unstable();
        neighbours.dedup();
    }
    graph
}
