//! What the equations take as given: remembered values, parameters, the start, and tables.

use std::collections::BTreeSet;

use dalembert_expr::{Expr, Kind, Node, Substitution, inputs_of, subgraph};
use dalembert_model::{self as model, Item};
use dalembert_system::{Drawing, Kernel};

use super::{Claim, Name, Sheet, Stage, alone};
use crate::variables::{parameter, time};

/// Assembly has moved a value if by more than this share of the largest.
const ROUNDING: f64 = 1e-13;

/// A longer table is described by its ends alone.
const MOST_POINTS: usize = 40;

/// Rest lengths that the start decides, and the turns of angles.
pub(super) fn remembered(sheet: &mut Sheet) {
    let (mut kept, mut turns, mut lines) = (0, 0, Vec::new());
    for index in inputs_of(&sheet.roots(), Kind::Memory) {
        let value = Expr::input(Kind::Memory, index);
        let is_kept = sheet.equations.remembered(Kernel::Remember, index) == value;
        let (word, count) = if is_kept { ("kept", &mut kept) } else { ("turns", &mut turns) };
        *count += 1;
        let name = Name::label(word).numbered(*count);
        lines.push((sheet.declare(value, &name, Stage::Parameter), name, sheet.reading.first(index)));
    }
    if !lines.is_empty() {
        sheet.heading("Remembered values");
        sheet.note([words!["Remembered: "], super::listed(lines.iter().map(|line| line.0))].concat());
        sheet.note(words![
            "Each begins with the value of its line below, taken at the start. One called kept stays so."
        ]);
    }
    if turns > 0 {
        sheet.note(words![
            "One called turns steps by 1 where the atan2 beside it jumps, so that their sum is continuous."
        ]);
    }
    for (_, name, first) in lines {
        sheet.define(&name.at_start(), first);
    }
}

/// Each position, rate and state at the start. It is as the model writes it, unless a form is to be read as a whole, and
/// assembly has moved it.
pub(super) fn start(sheet: &mut Sheet) -> Vec<Expr> {
    let coordinates = sheet.description.coordinates.iter();
    let positions = coordinates.clone().flat_map(|entry| entry.initial.iter().copied().map(Some));
    let rates = coordinates.flat_map(|entry| (0..entry.initial.len().min(3)).map(|i| Some(entry.rate.as_ref()?[i])));
    let slots = positions.chain(rates).chain(sheet.description.states.iter().map(|state| Some(state.initial)));
    let written = Vec::from_iter(slots.map(|slot| slot.map_or(Expr::ZERO, |slot| sheet.constant(slot))));
    let Some(start) = sheet.start.ok().filter(|_| !sheet.is_complete()) else { return written };
    let (numbers, assembled) = (start.values(&written, &sheet.description.tables), start.variables());
    let dust = ROUNDING * assembled.iter().fold(0.0, |most: f64, value| most.max(value.abs()));
    let pick = |((written, number), assembled): ((Expr, f64), f64)| match () {
        () if (number - assembled).abs() <= dust => written,
        () if assembled.abs() <= dust => Expr::ZERO,
        () => assembled.into(),
    };
    written.into_iter().zip(numbers).zip(assembled).map(pick).collect()
}

/// Gives each position, rate and state a symbol for its start, in which short kept values are then written.
pub(super) fn declare_start(sheet: &mut Sheet) -> Vec<usize> {
    if sheet.is_complete() {
        return Vec::new();
    }
    let (mut symbols, mut images) = (Vec::new(), vec![(time(), Expr::ZERO)]);
    for (index, &variable) in sheet.equations.inputs[1..=sheet.notation.variables.len()].iter().enumerate() {
        images.push((variable, Expr::fresh()));
        symbols.push(sheet.declare(images[index + 1].1, &sheet.notation.variables[index].at_start(), Stage::Parameter));
    }
    if sheet.start.is_ok() {
        sheet.reading.write_out_kept(Substitution::new(images));
    }
    symbols
}

/// `declared` are the symbols of the start, if it has any yet.
pub(super) fn values(sheet: &mut Sheet, declared: &[usize]) {
    sheet.heading("Values");
    if sheet.is_complete() {
        parameters(sheet);
        starts(sheet, declared);
    } else {
        starts(sheet, declared);
        parameters(sheet);
    }
}

fn parameters(sheet: &mut Sheet) {
    let (description, start) = (sheet.description, sheet.start.ok().filter(|_| !sheet.is_complete()));
    if !description.parameters.is_empty() && !sheet.is_typeset {
        sheet.note(words![if start.is_some() {
            "The parameters:"
        } else {
            "The parameters, as the model gives them:"
        }]);
    } else if !description.parameters.is_empty() {
        sheet.label(&Name::label("parameters"));
    }
    for item in &sheet.model.order {
        let Item::Parameter(id) = item else { continue };
        let (symbol, mut value) = (sheet.symbol(parameter(id.index())), sheet.equations.parameters[id.index()]);
        match start.map(|start| start.values(&[parameter(id.index()), value], &description.tables)).as_deref() {
            // It has been set, or solved for.
            Some(&[used, written]) if (used - written).abs() > ROUNDING * used.abs() => value = used.into(),
            None if description.parameters[id.index()].guessed => {
                sheet.note(words![symbol, " is only a guess: the start solves for it."]);
            }
            _ => {}
        }
        sheet.line(symbol, Claim::Value, alone(value));
    }
}

/// A typeset page leaves out the rates that start at zero.
fn starts(sheet: &mut Sheet, declared: &[usize]) {
    let is_assembled = sheet.start.is_ok() && !sheet.is_complete();
    match (is_assembled, sheet.is_typeset) {
        (false, _) => sheet.note(words!["The start, before any guess or omitted rate is solved for:"]),
        (true, false) => sheet.note(words!["The start:"]),
        (true, true) => sheet.label(&Name::label("start")),
    }
    let layout = sheet.description.layout;
    for (index, value) in start(sheet).into_iter().enumerate() {
        let name = sheet.notation.variables[index].at_start();
        let symbol = declared.get(index).copied().unwrap_or_else(|| sheet.symbols.add(&name));
        let is_rate = (layout.positions..layout.positions + layout.rates).contains(&index);
        if !(sheet.is_typeset && is_rate && value.is_zero()) {
            sheet.line(symbol, Claim::Value, alone(value));
        }
    }
}

pub(super) fn tables(sheet: &mut Sheet) {
    let as_table = |expr: Expr| match expr.node() {
        Node::Table { id, order, .. } => Some([(id as usize, 0), (id as usize, usize::from(order))]),
        _ => None,
    };
    let used: BTreeSet<(usize, usize)> = subgraph(&sheet.roots()).into_iter().filter_map(as_table).flatten().collect();
    if !used.is_empty() {
        sheet.heading("Tables");
    }
    for (id, order) in used {
        let (name, kind) = table(sheet, id);
        let marks = ["", "\\prime", "\\prime\\prime", "\\prime\\prime\\prime", "\\prime\\prime\\prime\\prime"];
        let name = if order == 0 { name } else { name.marked(&format!("d{order}"), marks[order.min(4)]) };
        let symbol = sheet.symbols.add(&name);
        sheet.meanings.tables.insert((id, order), symbol);
        sheet.note(match order {
            0 => words![symbol, kind, points(sheet.description.tables[id].points())],
            _ => words![symbol, format!(" is derivative {order} of "), sheet.meanings.tables[&(id, 0)], "."],
        });
    }
}

/// Its name, and what it is.
fn table(sheet: &Sheet, id: usize) -> (Name, String) {
    let Some(table) = sheet.model.tables.entries().get(id) else {
        let mut curves = sheet.description.drawings.iter().filter_map(|drawing| match drawing {
            Drawing::Bushing { name, curves, .. } => Some((name, &curves.iter().find(|curve| curve.table == id)?.axis)),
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
        model::Interpolation::Spline => "by a cubic spline",
    };
    let beyond = match table.beyond {
        model::Beyond::Linear => "straight",
        model::Beyond::Hold => "level",
        model::Beyond::Periodic => "periodic",
    };
    (sheet.lexicon.name(&table.name), format!(" is a curve {between}, {beyond} beyond "))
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
