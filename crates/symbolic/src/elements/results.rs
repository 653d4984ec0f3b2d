//! `energy`, `outputs`, `targets` and `plots`.

use dalembert_expr::{Expr, Map};
use dalembert_model::{self as model, Channel, Column, EnergyChannel, Span};
use dalembert_system::{After, Plot, Role, Target};

use super::contact::Contacts;
use crate::dynamics::Dynamics;
use crate::primitives::{Columns, RowEquation, Rows};
use crate::scope::{Scope, Unit};
use crate::variables::{multiplier, work};

/// `in_contacts` is stored by compliant contacts.
pub(super) fn energy(scope: &mut Scope, dynamics: &Dynamics, in_contacts: Expr, rows: &Rows, columns: &mut Columns) {
    let values = [dynamics.kinetic, dynamics.potential + in_contacts, dynamics.hamiltonian + in_contacts, work()];
    for (&channel, value) in EnergyChannel::ALL.iter().zip(values) {
        scope.names().define_channel(Channel::Energy(channel), value, Unit::JOULE);
    }
    scope.names().define_potential(dynamics.potential);
    scope.names().define_lagrangian(dynamics.kinetic - dynamics.potential);
    columns.fill(Role::Energy, &values);
    let row_power = |(row, equation): (usize, &RowEquation)| multiplier(row) * equation.moving();
    let power = dynamics.power + rows.equations().iter().enumerate().map(row_power).sum::<Expr>();
    scope.variables().set_work_rate(power);
}

pub(super) fn outputs(scope: &mut Scope, columns: &mut Columns) {
    let model = scope.model();
    for &id in &model.outputs {
        let output = &model.definitions[id];
        let (value, unit) = (scope.names().definition(id), scope.unit_of(&output.value));
        let column = columns.add(scope, output.name.clone(), Role::Output, value, unit, output.span);
        if let Some(display) = &output.display {
            columns.display(column, display);
        }
    }
}

/// Gives the targets, and the residual of each.
pub(super) fn targets(scope: &mut Scope) -> (Vec<Target>, Vec<Expr>) {
    let model = scope.model();
    let lower = |target: &model::Equation| {
        let span = target.residual.span;
        scope.source().begin_section("targets", span);
        (Target { text: target.text.clone(), place: model.place(span) }, scope.value(&target.residual))
    };
    model.targets.iter().map(lower).unzip()
}

pub(super) fn plots(scope: &mut Scope, columns: &mut Columns, contacts: &Contacts) -> Vec<Plot> {
    let (model, mut plots) = (scope.model(), Vec::new());
    let mut known: Map<String, usize> = columns.names().map(str::to_owned).zip(0..).collect();
    for plot in model.plots.entries() {
        scope.source().begin(plot);
        let mut index = |column: &Column| {
            *known.entry(column.name.clone()).or_insert_with(|| hidden_column(scope, columns, column, plot.span))
        };
        let at = plot.at.as_ref().map(|(names, kind)| match *kind {
            "event" => After { kind: (*kind).to_owned(), names: names.clone(), set: None },
            _ => contacts.after(names, kind),
        });
        let (x, y) = (index(&plot.x), plot.y.iter().map(index).collect());
        plots.push(Plot { name: plot.name.clone(), x, y, at, title: plot.title.clone() });
    }
    plots
}

fn hidden_column(scope: &mut Scope, columns: &mut Columns, column: &Column, plot: Span) -> usize {
    let Some(expr) = &column.extra else {
        let message = format!("there is no column `{}` to plot", column.name);
        scope.source().refuse(plot, message, "write it under `outputs`, and plot that");
        return 0;
    };
    let (value, unit) = (scope.value(expr), scope.unit_of(expr));
    columns.add(scope, column.name.clone(), Role::Hidden, value, unit, expr.span)
}
