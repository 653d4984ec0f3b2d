//! Contacts that are alike but for some constants.

use dalembert_expr::Expr;

use super::RowEquation;
use crate::vector::Vec3;

/// Each of some points against each of some planes.
#[derive(Debug)]
pub(crate) struct Family {
    /// That of their entry in the model.
    pub(crate) name: String,
    /// Their indices among the description's contacts.
    pub(crate) contacts: Vec<usize>,
    /// The gap and then any slips, in the symbols of the tables.
    pub(crate) rows: Vec<RowEquation>,
    /// Of the points, and of the planes.
    pub(crate) tables: [Differences; 2],
}

/// A table with a row for each member, and a column for each value in which they differ.
#[derive(Debug)]
pub(crate) struct Differences {
    pub(crate) members: Vec<String>,
    pub(crate) columns: Vec<Difference>,
}

#[derive(Debug)]
pub(crate) struct Difference {
    /// What stands for it.
    pub(crate) symbol: Expr,
    /// A letter and a subscript.
    pub(crate) name: (&'static str, &'static str),
    pub(crate) values: Vec<Expr>,
}

impl Differences {
    pub(crate) fn new(members: impl Iterator<Item = String>) -> Self {
        Self { members: members.collect(), columns: Vec::new() }
    }

    /// What stands for a value of each member. It gets a column only if it differs, and no other column has it.
    pub(crate) fn scalar(&mut self, name: (&'static str, &'static str), values: Vec<Expr>) -> Expr {
        if values.iter().all(|&value| value == values[0]) {
            return values[0];
        }
        let is_column = |column: &Difference, negate: bool| {
            column.values.iter().zip(&values).all(|(&own, &value)| (own.negated_if(negate) - value).is_zero())
        };
        for negate in [false, true] {
            if let Some(column) = self.columns.iter().find(|column| is_column(column, negate)) {
                return column.symbol.negated_if(negate);
            }
        }
        let symbol = Expr::fresh();
        self.columns.push(Difference { symbol, name, values });
        symbol
    }

    pub(crate) fn vector(&mut self, letter: &'static str, values: &[Vec3]) -> Vec3 {
        let part = |axis: usize| values.iter().map(|value| value[axis]).collect();
        Vec3([0, 1, 2].map(|axis| self.scalar((letter, ["x", "y", "z"][axis]), part(axis))))
    }
}
