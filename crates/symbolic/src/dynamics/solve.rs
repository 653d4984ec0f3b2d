//! Solves M·a = f on symbols, by a sparse LDLᵀ.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use dalembert_expr::{Expr, Graph};

/// Past this many multiplications the unrolled solve is more code than it is worth, and the runtime does it.
const LARGEST_UNROLLED: usize = 60_000;

/// The entries of a symmetric matrix that are not zero, by (row, column) with row ≥ column.
#[derive(Clone, Default)]
pub(crate) struct MassMatrix(pub(crate) BTreeMap<(usize, usize), Expr>);

impl MassMatrix {
    pub(crate) fn add(&mut self, i: usize, j: usize, value: Expr) {
        if !value.is_zero() {
            let new = || {
                Graph::count_entries(1);
                Expr::ZERO
            };
            *self.0.entry((i.max(j), i.min(j))).or_insert_with(new) += value;
        }
    }

    pub(crate) fn get(&self, i: usize, j: usize) -> Expr {
        self.0.get(&(i.max(j), i.min(j))).copied().unwrap_or_default()
    }

    /// The accelerations, unless they would take too much code.
    pub(crate) fn solve(&self, forces: &[Expr]) -> Option<Vec<Expr>> {
        let order = self.elimination_order(forces.len())?;
        let (mut matrix, mut values) = (self.clone(), forces.to_vec());
        let mut factors = Vec::new();
        for (pivot, others) in order {
            let diagonal = matrix.get(pivot, pivot);
            // One division and several products are quicker than several divisions.
            let over = |value: Expr| if others.is_empty() { value / diagonal } else { value * diagonal.recip() };
            let column: Vec<(usize, Expr)> = others.iter().map(|&i| (i, over(matrix.get(i, pivot)))).collect();
            for &(i, factor) in &column {
                for &j in others.iter().filter(|&&j| j <= i) {
                    matrix.add(i, j, -(factor * matrix.get(j, pivot)));
                }
                values[i] = values[i] - factor * values[pivot];
            }
            values[pivot] = over(values[pivot]);
            factors.push((pivot, column));
        }
        for (pivot, column) in factors.into_iter().rev() {
            values[pivot] = column.into_iter().fold(values[pivot], |value, (i, factor)| value - factor * values[i]);
        }
        Some(values)
    }

    /// Each pivot, with the later ones that it touches. The one that touches fewest goes first, so a tree gains no
    /// entries; of those, one that depends on parameters alone, whose reciprocal is free.
    fn elimination_order(&self, size: usize) -> Option<Vec<(usize, BTreeSet<usize>)>> {
        // The cost is ½·Σ degree², and the degrees add up to the entries below the diagonal or more.
        let below = self.0.len().saturating_sub(size);
        if below * below > 2 * size * (LARGEST_UNROLLED + size) {
            return None;
        }
        let mut neighbours = vec![BTreeSet::new(); size];
        for &(i, j) in self.0.keys().filter(|(i, j)| i != j) {
            neighbours[i].insert(j);
            neighbours[j].insert(i);
        }
        let varies: Vec<bool> = (0..size).map(|i| !self.get(i, i).is_fixed()).collect();
        let priority = |i: usize, neighbours: &BTreeSet<usize>| (neighbours.len(), varies[i], Reverse(i));
        let mut left: BTreeSet<_> = (0..size).map(|i| priority(i, &neighbours[i])).collect();
        let (mut order, mut cost) = (Vec::new(), 0);
        while let Some((_, _, Reverse(pivot))) = left.pop_first() {
            let others = std::mem::take(&mut neighbours[pivot]);
            cost += others.len() * others.len() / 2;
            if cost > LARGEST_UNROLLED {
                return None;
            }
            for &i in &others {
                left.remove(&priority(i, &neighbours[i]));
                neighbours[i].remove(&pivot);
                neighbours[i].extend(others.iter().filter(|&&j| j != i));
                left.insert(priority(i, &neighbours[i]));
            }
            order.push((pivot, others));
        }
        Some(order)
    }
}
