//! Directions in which constraints, contacts and friction push.

use std::ops::Range;

use dalembert_expr::{Expr, Graph, Kind, Map, sparse_gradient};
use dalembert_system::{Constraint, Contact, Description, Friction, Row};

use crate::variables::{Along, Variables, multiplier, rate};

/// A block is closed when it has this many rows.
const ROWS_IN_A_BLOCK: usize = 24;

/// A row of G. Its speed is G·v + offset, and its acceleration is G·a + bias.
#[derive(Clone, Debug, Default)]
pub(crate) struct RowEquation {
    /// φ or the gap; 0 for a row that binds rates alone.
    pub(crate) value: Expr,
    /// The speed when all rates are zero.
    pub(crate) offset: Expr,
    /// The acceleration when all accelerations are zero.
    pub(crate) bias: Expr,
    /// The entries that are not zero, by the index of their rate.
    pub(crate) gradient: Vec<(usize, Expr)>,
}

impl RowEquation {
    /// Whether it binds nothing, as the upright part of a wheel's rolling does not.
    pub(crate) fn is_empty(&self) -> bool {
        self.gradient.is_empty() && self.value.is_zero() && self.offset.is_zero()
    }

    /// G·v.
    pub(crate) fn moving(&self) -> Expr {
        self.gradient.iter().map(|&(index, entry)| entry * rate(index)).sum()
    }

    /// Its part of the kernel of its block.
    pub(crate) fn outputs(&self) -> impl Iterator<Item = Expr> {
        [self.value, self.offset, self.bias].into_iter().chain(self.gradient.iter().map(|&(_, entry)| entry))
    }
}

/// The rows of G, and what they belong to.
#[derive(Default)]
pub(crate) struct Rows {
    equations: Vec<RowEquation>,
    /// Where each block but the last ends.
    ends: Vec<usize>,
    /// Gᵀ·λ on the virtual rates.
    virtual_forces: Map<usize, Expr>,
    constraints: Vec<Constraint>,
    contacts: Vec<Contact>,
    frictions: Vec<Friction>,
    bounds: Vec<Expr>,
}

impl Rows {
    pub(crate) fn count(&self) -> usize {
        self.equations.len()
    }

    pub(crate) fn contact_count(&self) -> usize {
        self.contacts.len()
    }

    pub(crate) fn equations(&self) -> &[RowEquation] {
        &self.equations
    }

    /// For each friction with a given bound, that at rest and that in sliding.
    pub(crate) fn bounds(&self) -> &[Expr] {
        &self.bounds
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

    pub(crate) fn blocks(&self) -> impl Iterator<Item = Range<usize>> {
        let starts = std::iter::once(0).chain(self.ends.iter().copied());
        let ends = self.ends.iter().copied().chain([self.count()]);
        starts.zip(ends).map(|(start, end)| start..end).filter(|block| !block.is_empty())
    }

    /// Adds the row of a function of positions, and gives its index.
    pub(crate) fn position_row(&mut self, variables: &mut Variables, value: Expr) -> usize {
        let moving = variables.differentiate(Along::Positions, value);
        let offset = variables.differentiate(Along::Clock, value);
        self.row(variables, value, moving + offset, offset)
    }

    /// Likewise for a function that counts only up to multiples of 2π·`factor`. The row's value is the one nearest zero.
    pub(crate) fn periodic_row(&mut self, variables: &mut Variables, value: Expr, factor: Expr) -> usize {
        let row = self.position_row(variables, value);
        let value = &mut self.equations[row].value;
        let angle = *value / factor;
        *value = Expr::select(-factor.abs(), *value, factor * angle.sin().atan2(angle.cos()));
        row
    }

    /// Adds the row of a speed that is linear in the rates, and gives its index.
    pub(crate) fn speed_row(&mut self, variables: &mut Variables, speed: Expr) -> usize {
        let offset = variables.standing(speed);
        self.row(variables, Expr::ZERO, speed, offset)
    }

    /// Adds a row whose speed, and the part of it that no rate gives, are already known; and gives its index.
    pub(crate) fn row(&mut self, variables: &mut Variables, value: Expr, speed: Expr, offset: Expr) -> usize {
        let index = self.count();
        let mut gradient = Vec::new();
        for (rate, entry) in sparse_gradient(speed, Kind::Rate) {
            let entry = variables.real(entry);
            if rate >= variables.rates {
                *self.virtual_forces.entry(rate).or_default() += entry * multiplier(index);
            } else if !entry.is_zero() {
                gradient.push((rate, entry));
            }
        }
        Graph::count_entries(gradient.len());
        let [value, speed, offset] = [value, speed, offset].map(|part| variables.real(part));
        let bias = variables.differentiate(Along::Coasting, speed);
        self.equations.push(RowEquation { value, offset, bias, gradient });
        index
    }

    pub(crate) fn add_constraint(&mut self, constraint: Constraint) {
        self.constraints.push(constraint);
    }

    /// Gives its index.
    pub(crate) fn add_contact(&mut self, contact: Contact) -> usize {
        self.contacts.push(contact);
        self.contacts.len() - 1
    }

    /// It has `bounds` if no contact gives them.
    pub(crate) fn add_friction(&mut self, friction: Friction, bounds: Option<[Expr; 2]>) {
        self.frictions.push(friction);
        self.bounds.extend(bounds.into_iter().flatten());
    }

    /// Describes the rows, and gives their equations.
    pub(crate) fn finish(self, description: &mut Description) -> Vec<RowEquation> {
        let row = |equation: &RowEquation| Row { rates: equation.gradient.iter().map(|&(rate, _)| rate).collect() };
        description.rows = self.equations.iter().map(row).collect();
        description.blocks = self.blocks().collect();
        description.constraints = self.constraints;
        description.contacts = self.contacts;
        description.frictions = self.frictions;
        self.equations
    }
}
