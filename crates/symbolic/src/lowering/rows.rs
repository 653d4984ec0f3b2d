//! Directions in which constraints, contacts and friction push.

use dalembert_expr::{Expr, Kind, Map, sparse_gradient};
use dalembert_model::Span;
use dalembert_system::Diagnostic;

use super::Lowering;
use crate::RowEquation;
use crate::variables::Along;

/// A block is closed when it has this many rows.
const ROWS_IN_A_BLOCK: usize = 24;

#[derive(Default)]
pub(crate) struct Rows {
    pub(crate) equations: Vec<RowEquation>,
    /// Where each block but the last ends.
    ends: Vec<usize>,
    /// Gᵀ·λ on the virtual rates.
    virtual_forces: Map<usize, Expr>,
}

impl Rows {
    pub(crate) fn count(&self) -> usize {
        self.equations.len()
    }

    /// λ.
    pub(crate) fn force(row: usize) -> Expr {
        Expr::input(Kind::Multiplier, row)
    }

    pub(crate) fn virtual_force(&self, rate: usize) -> Expr {
        self.virtual_forces.get(&rate).copied().unwrap_or_default()
    }

    fn in_last_block(&self) -> usize {
        self.count() - self.ends.last().unwrap_or(&0)
    }

    /// Starts a new block.
    pub(crate) fn close_block(&mut self) {
        if self.in_last_block() > 0 {
            self.ends.push(self.count());
        }
    }

    /// Starts a new block if the last is large enough.
    pub(crate) fn close_full_block(&mut self) {
        if self.in_last_block() >= ROWS_IN_A_BLOCK {
            self.close_block();
        }
    }

    pub(crate) fn blocks(&mut self) -> Vec<std::ops::Range<usize>> {
        self.close_block();
        std::iter::once(&0).chain(&self.ends).zip(&self.ends).map(|(&start, &end)| start..end).collect()
    }
}

impl Lowering<'_> {
    /// Adds the row of a function of positions, and gives its index.
    pub(crate) fn position_row(&mut self, value: Expr) -> usize {
        let moving = self.variables.differentiate(Along::Positions, value);
        let offset = self.variables.differentiate(Along::Clock, value);
        self.row(value, moving + offset, offset)
    }

    /// Adds the row of a speed that is linear in the rates, and gives its index.
    pub(crate) fn speed_row(&mut self, speed: Expr) -> usize {
        let offset = self.variables.standing(speed);
        self.row(Expr::ZERO, speed, offset)
    }

    /// Adds a row whose speed, and the part of it that no rate gives, are already known; and gives its index.
    pub(crate) fn row(&mut self, value: Expr, speed: Expr, offset: Expr) -> usize {
        let (index, variables) = (self.rows.count(), &mut self.variables);
        let mut gradient = Vec::new();
        for (rate, entry) in sparse_gradient(speed, Kind::Rate) {
            let entry = variables.real(entry);
            if rate >= variables.rates {
                *self.rows.virtual_forces.entry(rate).or_default() += entry * Rows::force(index);
            } else if !entry.is_zero() {
                gradient.push((rate, entry));
            }
        }
        let [value, speed, offset] = [value, speed, offset].map(|part| variables.real(part));
        let bias = variables.differentiate(Along::Coasting, speed);
        self.rows.equations.push(RowEquation { value, offset, bias, gradient });
        index
    }

    /// Refuses a speed whose gradient, or a switch in it, depends on the rates.
    pub(crate) fn require_linear(&mut self, speed: Expr, span: Span, what: &str) {
        let gradient = sparse_gradient(speed, Kind::Rate).into_iter().map(|(_, entry)| entry);
        let mut parts = gradient.chain([self.variables.standing(speed)]);
        if parts.any(|part| self.frozen.thaw(part).depends_on(Kind::Rate)) {
            let message = format!("the {what} `{}` is not linear in the rates", self.owner);
            let remedy = "write it as a sum of rates, each times a function of positions and `t`";
            self.refuse(span, Diagnostic::error(message).remedy(remedy));
        }
    }
}
