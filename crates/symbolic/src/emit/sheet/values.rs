//! What the equations take as given: remembered values, parameters, the start, and tables.

use std::collections::BTreeSet;

use dalembert_expr::{Expr, Kind, Node, inputs_of, subgraph};
use dalembert_model::{self as model, Item};
use dalembert_system::{Drawing, Kernel};

use super::{Claim, Entry, Name, Sheet, Stage};
use crate::variables::parameter;

/// A longer table is described by its ends alone.
const MOST_POINTS: usize = 40;

impl Sheet<'_> {
    /// Every factor of every line so far.
    pub(in crate::emit) fn roots(&self) -> Vec<Expr> {
        let lines = self
            .entries
            .iter()
            .filter_map(|entry| if let Entry::Line(.., products) = entry { Some(products) } else { None });
        lines.flatten().flatten().copied().collect()
    }

    /// Rest lengths that the start decides, and the turns of wrapped cables.
    pub(super) fn remembered(&mut self) {
        let (mut kept, mut turns, mut lines) = (0, 0, Vec::new());
        for index in inputs_of(&self.roots(), Kind::Memory) {
            let value = Expr::input(Kind::Memory, index);
            let is_kept = self.equations.outputs(Kernel::Remember)[index] == value;
            let (word, count) = if is_kept { ("kept", &mut kept) } else { ("turns", &mut turns) };
            *count += 1;
            let name = Name::label(word).numbered(*count);
            lines.push((
                self.declare(value, &name, Stage::Parameter),
                name,
                self.equations.outputs(Kernel::FirstMemory)[index],
            ));
        }
        if !lines.is_empty() {
            self.heading("Remembered values");
            self.note([words!["Remembered: "], super::listed(lines.iter().map(|line| line.0))].concat());
            self.note(words![
                "Each begins with the value of its line below, taken at the start. One called kept stays so."
            ]);
        }
        if turns > 0 {
            self.note(words![
                "One called turns steps by 1 where the atan2 beside it jumps, so that their sum is continuous."
            ]);
        }
        for (_, name, first) in lines {
            self.define(&name.at_start(), first);
        }
    }

    pub(super) fn values(&mut self) {
        let description = self.description;
        self.heading("Values");
        if !description.parameters.is_empty() {
            self.note(words!["The parameters, as the model gives them:"]);
        }
        for item in &self.model.order {
            let Item::Parameter(id) = item else { continue };
            let symbol = self.symbol(parameter(id.index()));
            if description.parameters[id.index()].guessed {
                self.note(words![symbol, " is only a guess: the start solves for it."]);
            }
            self.line(symbol, Claim::Value, vec![[self.equations.parameters[id.index()], Expr::ONE]]);
        }
        self.note(words!["The start, before any guess or omitted rate is solved for:"]);
        let coordinates = description.coordinates.iter();
        let positions = coordinates.clone().flat_map(|entry| entry.initial.iter().copied().map(Some));
        let rates =
            coordinates.flat_map(|entry| (0..entry.initial.len().min(3)).map(|i| Some(entry.rate.as_ref()?[i])));
        for (index, slot) in
            positions.chain(rates).chain(description.states.iter().map(|state| Some(state.initial))).enumerate()
        {
            let symbol = self.symbols.add(&self.variables[index].at_start());
            self.line(symbol, Claim::Value, vec![[slot.map_or(Expr::ZERO, |slot| self.constant(slot)), Expr::ONE]]);
        }
    }

    pub(super) fn tables(&mut self) {
        let as_table = |expr: Expr| match expr.node() {
            Node::Table { id, order, .. } => Some([(id as usize, 0), (id as usize, usize::from(order))]),
            _ => None,
        };
        let used: BTreeSet<(usize, usize)> =
            subgraph(&self.roots()).into_iter().filter_map(as_table).flatten().collect();
        if !used.is_empty() {
            self.heading("Tables");
        }
        for (id, order) in used {
            let (name, kind) = self.table(id);
            let marks = ["", "\\prime", "\\prime\\prime", "\\prime\\prime\\prime", "\\prime\\prime\\prime\\prime"];
            let name = if order == 0 { name } else { name.marked(&format!("d{order}"), marks[order.min(4)]) };
            let symbol = self.symbols.add(&name);
            self.meanings.tables.insert((id, order), symbol);
            self.note(match order {
                0 => words![symbol, kind, points(self.description.tables[id].points())],
                _ => words![symbol, format!(" is derivative {order} of "), self.meanings.tables[&(id, 0)], "."],
            });
        }
    }

    /// Its name, and what it is.
    fn table(&self, id: usize) -> (Name, String) {
        let Some(table) = self.model.tables.entries().get(id) else {
            let mut curves = self.description.drawings.iter().filter_map(|drawing| match drawing {
                Drawing::Bushing { name, curves, .. } => {
                    Some((name, &curves.iter().find(|curve| curve.table == id)?.axis))
                }
                _ => None,
            });
            let label = curves.next().map(|(bushing, axis)| format!("{bushing}.{axis}")).unwrap_or_default();
            return (
                Name::label("curve").sub(&Name::label(&label)),
                " is a bushing's curve in SI units, by Akima's method, straight beyond ".into(),
            );
        };
        let between = match table.interpolation {
            model::Interpolation::Akima => "by Akima's method",
            model::Interpolation::Linear => "of straight lines",
        };
        let beyond = match table.beyond {
            model::Beyond::Linear => "straight",
            model::Beyond::Hold => "level",
            model::Beyond::Periodic => "periodic",
        };
        (Name::of(&table.name), format!(" is a curve {between}, {beyond} beyond "))
    }
}

fn points(points: &[[f64; 2]]) -> String {
    let pair = |[x, y]: &[f64; 2]| format!("({x:?}, {y:?})");
    match points {
        [first, .., last] if points.len() > MOST_POINTS => {
            format!("its {} points, from {} to {}.", points.len(), pair(first), pair(last))
        }
        _ => format!("its points: {}.", points.iter().map(pair).collect::<Vec<_>>().join(", ")),
    }
}
