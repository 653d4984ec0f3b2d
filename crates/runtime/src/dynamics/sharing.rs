//! Shares a load among binding rows that may be redundant, and that may drag sliding friction with them.
//!
//! Write each row's effect in terms of the pivots: the pivots' own is I, the others' is T. The forces of least norm
//! are those of equal springs, λ = [I T]ᵀ·y. A row that drags friction along has a further effect E, and an unloaded
//! one (Ω = 0) has none, so that y solves ([I T] + E)·Ω·[I T]ᵀ·y = load.

use crate::linear::{Lu, Span, add_scaled, dot, zero};

#[derive(Clone, Default)]
pub(super) struct Sharing {
    rank: usize,
    /// [I T], column by column.
    springs: Vec<f64>,
    /// [I T] + E, column by column.
    effects: Vec<f64>,
    /// Ω
    pub(super) loaded: Vec<bool>,
    /// Whether the matrix is I.
    is_plain: bool,
    matrix: Lu,
    displacement: Vec<f64>,
}

impl Sharing {
    /// Starts with no drag and all rows loaded.
    pub(super) fn reset(&mut self, span: &Span) {
        let (rank, count) = (span.rank(), span.rank() + span.dependents().len());
        self.rank = rank;
        self.is_plain = rank == count;
        zero(&mut self.springs, rank * count);
        for (k, &column) in span.pivots().iter().enumerate() {
            self.springs[column * rank + k] = 1.0;
        }
        for &column in span.dependents() {
            span.express(span.column(column), &mut self.springs[column * rank..][..rank]);
        }
        self.effects.clone_from(&self.springs);
        self.loaded.clear();
        self.loaded.resize(count, true);
    }

    /// Notes that a unit force on `column` also causes the whitened `drag`.
    pub(super) fn add_drag(&mut self, span: &Span, column: usize, drag: &[f64]) {
        self.is_plain = false;
        zero(&mut self.displacement, self.rank);
        span.express(drag, &mut self.displacement);
        add_scaled(&mut self.effects[column * self.rank..][..self.rank], 1.0, &self.displacement);
    }

    /// False if the loaded rows cannot hold every load.
    pub(super) fn factor(&mut self) -> bool {
        if self.is_plain {
            return true;
        }
        self.matrix.reset(self.rank);
        for column in (0..self.loaded.len()).filter(|&column| self.loaded[column]) {
            let range = column * self.rank..(column + 1) * self.rank;
            for (k, &effect) in self.effects[range.clone()].iter().enumerate().filter(|(_, effect)| **effect != 0.0) {
                add_scaled(self.matrix.row(k), effect, &self.springs[range.clone()]);
            }
        }
        self.matrix.factor() > 1e-9
    }

    /// Shares out a whitened load, which must lie in the span.
    pub(super) fn share(&mut self, span: &Span, load: &[f64]) {
        zero(&mut self.displacement, self.rank);
        span.express(load, &mut self.displacement);
        if !self.is_plain {
            self.matrix.solve(&mut self.displacement);
        }
    }

    /// The force that a row would take if it were loaded.
    pub(super) fn spring_force(&self, column: usize) -> f64 {
        dot(&self.springs[column * self.rank..][..self.rank], &self.displacement)
    }

    pub(super) fn force(&self, column: usize) -> f64 {
        if self.loaded[column] { self.spring_force(column) } else { 0.0 }
    }
}
