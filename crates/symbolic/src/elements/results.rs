//! `energy`, `outputs`, `targets` and `plots`.

use dalembert_expr::{Expr, Map};
use dalembert_model::{Channel, Column, EnergyChannel, Span};
use dalembert_system::{Diagnostic, Plot, Role, Target};

use crate::dynamics::Dynamics;
use crate::lowering::{Lowering, Rows, Unit};
use crate::variables::work;

pub(super) fn energy(lowering: &mut Lowering, dynamics: &Dynamics) {
    let values = [dynamics.kinetic, dynamics.potential, dynamics.hamiltonian, work()];
    let columns = lowering.description.columns.iter().zip(&mut lowering.columns);
    let columns = columns.filter(|(column, _)| column.role == Role::Energy);
    for ((&channel, value), (_, column)) in EnergyChannel::ALL.iter().zip(values).zip(columns) {
        lowering.channels.insert(Channel::Energy(channel), (value, Unit::JOULE));
        *column = value;
    }
    let row_power = |(row, equation): (usize, &crate::RowEquation)| Rows::force(row) * equation.moving();
    let power = dynamics.power + lowering.rows.equations.iter().enumerate().map(row_power).sum::<Expr>();
    lowering.variables.set_work_rate(power);
}

pub(super) fn lower(lowering: &mut Lowering) {
    let model = lowering.model;
    for &id in &model.outputs {
        let output = &model.definitions[id];
        let (value, unit) = (lowering.definitions[id.index()], lowering.unit_of(&output.value));
        lowering.column(output.name.clone(), Role::Output, value, unit, output.span);
    }
    for target in &model.targets {
        lowering.begin_section("targets", target.residual.span);
        let (residual, place) = (lowering.value(&target.residual), lowering.place(target.residual.span));
        lowering.targets.push(residual);
        lowering.description.targets.push(Target { text: target.text.clone(), place });
    }
    let names = lowering.description.columns.iter().enumerate();
    let mut known: Map<String, usize> = names.map(|(index, column)| (column.name.clone(), index)).collect();
    for plot in model.plots.entries() {
        lowering.begin(plot);
        let mut index = |column: &Column| {
            *known.entry(column.name.clone()).or_insert_with(|| hidden_column(lowering, column, plot.span))
        };
        let plot = Plot { name: plot.name.clone(), x: index(&plot.x), y: plot.y.iter().map(index).collect() };
        lowering.description.plots.push(plot);
    }
}

fn hidden_column(lowering: &mut Lowering, column: &Column, plot: Span) -> usize {
    let Some(expr) = &column.extra else {
        let error = Diagnostic::error(format!("there is no column `{}` to plot", column.name));
        lowering.refuse(plot, error.remedy("write it under `outputs`, and plot that"));
        return 0;
    };
    let (value, unit) = (lowering.value(expr), lowering.unit_of(expr));
    lowering.column(column.name.clone(), Role::Hidden, value, unit, expr.span)
}
