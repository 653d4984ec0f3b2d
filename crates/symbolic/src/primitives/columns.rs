//! The columns of the results.

use dalembert_expr::Expr;
use dalembert_model::{Channel, Display, Span};
use dalembert_system::{Column, Description, Role};

use crate::scope::{Scope, Unit};

#[derive(Default)]
pub(crate) struct Columns {
    columns: Vec<Column>,
    values: Vec<Expr>,
}

impl Columns {
    /// Adds a column, and gives its index.
    pub(crate) fn add(
        &mut self,
        scope: &Scope,
        name: String,
        role: Role,
        value: Expr,
        unit: Unit,
        span: Span,
    ) -> usize {
        self.columns.push(Column { name, role, unit: unit.text(), label: None, place: scope.model().place(span) });
        self.values.push(value);
        self.values.len() - 1
    }

    /// Has a column shown as its user asks. Expressions do not read columns, so they still see SI.
    pub(crate) fn display(&mut self, index: usize, display: &Display) {
        self.columns[index].label.clone_from(&display.label);
        if let Some((unit, size)) = &display.unit {
            self.columns[index].unit.clone_from(unit);
            self.values[index] /= *size;
        }
    }

    /// Offers a channel of the current element to expressions and as a column, whose index it gives.
    pub(crate) fn channel(
        &mut self,
        scope: &mut Scope,
        channel: Channel,
        name: &str,
        value: Expr,
        unit: Unit,
        span: Span,
    ) -> usize {
        scope.names().define_channel(channel, value, unit);
        self.add(scope, format!("{}.{name}", scope.owner()), Role::Channel, value, unit, span)
    }

    /// Gives their values to the columns of one role, which were added before those were known.
    pub(crate) fn fill(&mut self, role: Role, values: &[Expr]) {
        let waiting = self.columns.iter().zip(&mut self.values).filter(|(column, _)| column.role == role);
        waiting.zip(values).for_each(|((_, slot), &value)| *slot = value);
    }

    pub(crate) fn names(&self) -> impl Iterator<Item = &str> {
        self.columns.iter().map(|column| column.name.as_str())
    }

    /// Gives the outputs of the kernel.
    pub(crate) fn finish(self, description: &mut Description) -> Vec<Expr> {
        description.columns = self.columns;
        self.values
    }
}
