//! The symbols that the equations are written in.

use dalembert_expr::{Expr, Kind, Node};
use dalembert_system::{Layout, PairChannel, PairQuantity};

use super::{Claim, Name, Sheet, Stage, listed};
use crate::variables::{acceleration, multiplier, pair_channel, parameter, position, rate, state, time, work};
use crate::vector::Mat3;

pub(super) fn declare_variables(sheet: &mut Sheet) {
    let description = sheet.description;
    let parameters: Vec<Name> = description.parameters.iter().map(|entry| Name::of(&entry.name)).collect();
    let Layout { positions, rates, .. } = description.layout;
    let variables = sheet.notation.variables.clone();
    let (positions, rest) = variables.split_at(positions);
    let (rates, states) = rest.split_at(rates);
    let forces: Vec<Name> = sheet.notation.rows.iter().map(|row| Name::new("lambda", "\\lambda").sub(row)).collect();

    sheet.heading("Symbols");
    declare_all(sheet, "Parameters", &parameters, parameter, Stage::Parameter);
    declare_all(sheet, "Time", &[Name::new("t", "t")], |_| time(), Stage::Position);
    declare_all(sheet, "Positions", positions, position, Stage::Position);
    declare_all(sheet, "States", states, state, Stage::Position);
    declare_all(sheet, "Rates", rates, rate, Stage::Rate);
    declare_all(sheet, "Accelerations", &sheet.notation.accelerations.clone(), acceleration, Stage::Acceleration);
    declare_all(sheet, "Forces", &forces, multiplier, Stage::Force);
    let channel = |channel: &PairChannel| {
        let word = match channel.quantity {
            PairQuantity::Gap => "gap",
            PairQuantity::Force => "force",
            PairQuantity::Friction => "friction",
        };
        Name::label(word).sub(&Name::label(&channel.pair.name(&description.collisions)))
    };
    let channels = description.collisions.channels.iter().map(channel).chain([Name::label("energy.in.contacts")]);
    let channels: Vec<Name> = channels.take(description.layout.channels).collect();
    declare_all(sheet, "Worked out by a run", &channels, pair_channel, Stage::Force);
    sheet.declare(work(), &Name::new("energy_work", "\\mathrm{energy.work}"), Stage::Position);
}

/// The outputs, which come last, are left out: they have lines of their own.
pub(super) fn hint_at_definitions(sheet: &mut Sheet) {
    let definitions = &sheet.equations.definitions;
    for (name, value) in &definitions[..definitions.len() - sheet.model.outputs.len()] {
        let value = sheet.readable(*value);
        // The graph merges a number in front with those of the definition's users.
        let (number, core) = match value.unsigned().node() {
            Node::Mul(a, b) if let Some(number) = a.as_constant() => (number, b),
            _ => (1.0, value.unsigned()),
        };
        if !(core.is_fixed() || core.depends_on(Kind::Position) || core.depends_on(Kind::Rate)) {
            sheet.meanings.whole.insert(core.unsigned());
        }
        sheet.hints.push((if value.is_negated() { -number } else { number }, core, Name::of(name)));
    }
}

fn declare_all(sheet: &mut Sheet, what: &str, names: &[Name], input: fn(usize) -> Expr, stage: Stage) {
    let symbols: Vec<usize> = names.iter().enumerate().map(|(i, name)| sheet.declare(input(i), name, stage)).collect();
    if !symbols.is_empty() {
        sheet.note([words![what, ": "], listed(symbols)].concat());
    }
}

/// For each orientation, its matrix and the rate of its quaternion.
pub(super) fn orientations(sheet: &mut Sheet) {
    let (mut first, mut rates) = (0, 0);
    for coordinate in &sheet.description.coordinates {
        if coordinate.is_orientation() {
            if sheet.meanings.rotations.is_empty() {
                sheet.heading("Orientations");
            }
            orientation(sheet, &coordinate.name, first, rates);
        }
        first += coordinate.initial.len();
        rates += coordinate.initial.len().min(3);
    }
}

fn orientation(sheet: &mut Sheet, name: &str, first: usize, first_rate: usize) {
    let quaternion = [0, 1, 2, 3].map(|i| position(first + i));
    let spin = listed((0..3).map(|i| sheet.symbol(rate(first_rate + i))));
    let parts = listed(quaternion.map(|part| sheet.symbol(part)));
    sheet.note(
        [
            words![name, " is the unit quaternion "],
            parts,
            words![", which turns at "],
            spin,
            words![" in its own axes."],
        ]
        .concat(),
    );
    for i in first..first + 4 {
        sheet.define(&sheet.notation.variables[i].dot(1), sheet.first_order()[i]);
    }
    sheet.note(words!["Its matrix, from its own axes to its parent's:"]);
    // The lines for the entries use copies of the quaternion's parts, or they would be written as themselves.
    let copies = quaternion.map(|part| {
        let copy = Expr::fresh();
        sheet.meanings.symbols.insert(copy, sheet.meanings.symbols[&part]);
        copy
    });
    let entries: Vec<Expr> = Mat3::of_quaternion(quaternion).entries().collect();
    for (i, value) in Mat3::of_quaternion(copies).entries().enumerate() {
        let axes = format!("{}{}", ["x", "y", "z"][i / 3], ["x", "y", "z"][i % 3]);
        let symbol = sheet.declare(entries[i], &Name::of(name).sub(&Name::new(&axes, &axes)), Stage::Position);
        sheet.line(symbol, Claim::Defines, vec![[value, Expr::ONE]]);
    }
    sheet.meanings.rotations.push(std::array::from_fn(|i| entries[i]));
}
