//! The symbols that the equations are written in.

use dalembert_expr::{Expr, Kind, Node};
use dalembert_system::{Drawing, Layout, PairChannel, PairQuantity};

use super::lexicon::Rank;
use super::{Claim, Entry, Form, Name, Sheet, Stage, alone, listed, rows};
use crate::variables::{acceleration, multiplier, pair_channel, parameter, position, rate, state, time, work};
use crate::vector::Mat3;

pub(super) fn declare_variables(sheet: &mut Sheet) {
    let description = sheet.description;
    let Layout { positions, rates, .. } = description.layout;
    let variables = sheet.notation.variables.clone();
    let (positions, rest) = variables.split_at(positions);
    let (rates, states) = rest.split_at(rates);

    sheet.heading("Symbols");
    declare_parameters(sheet);
    let is_in = |forms: &[Form]| sheet.form.is_some_and(|form| forms.contains(&form));
    let (has_rates, is_unsolved) = (!is_in(&[Form::Hamilton]), !is_in(&[Form::Solved, Form::Hamilton, Form::Linear]));
    let has_forces = !is_in(&[Form::Solved, Form::Linear]);
    declare_all(sheet, Some("Time"), &[Name::new("t", "t")], |_| time(), Stage::Position);
    declare_all(sheet, Some("Positions"), positions, position, Stage::Position);
    declare_all(sheet, Some("States"), states, state, Stage::Position);
    declare_all(sheet, has_rates.then_some("Rates"), rates, rate, Stage::Rate);
    let accelerations = sheet.notation.accelerations.clone();
    declare_all(sheet, is_unsolved.then_some("Accelerations"), &accelerations, acceleration, Stage::Acceleration);
    let forces = declare_all(sheet, None, &sheet.notation.forces.clone(), multiplier, Stage::Force);
    let shown = Vec::from_iter((0..forces.len()).filter(|&row| rows::is_shown(sheet, row)).map(|row| forces[row]));
    list(sheet, has_forces.then_some("Forces"), shown);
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
    declare_all(sheet, Some("Worked out by a run"), &channels, pair_channel, Stage::Force);
    sheet.declare(work(), &Name::new("energy_work", "\\mathrm{energy.work}"), Stage::Position);
}

/// The outputs, which come last, are left out: they have lines of their own.
pub(super) fn hint_at_definitions(sheet: &mut Sheet) {
    let definitions = &sheet.equations.definitions;
    for (name, value) in &definitions[..definitions.len() - sheet.model.outputs.len()] {
        let value = sheet.reading.readable(*value);
        // The graph merges a number in front with those of the definition's users.
        let (number, core) = match value.unsigned().node() {
            Node::Mul(a, b) if let Some(number) = a.as_constant() => (number, b),
            _ => (1.0, value.unsigned()),
        };
        if !(core.is_fixed() || core.depends_on(Kind::Position) || core.depends_on(Kind::Rate)) {
            sheet.meanings.whole.insert(core.unsigned());
        }
        sheet.hints.push((if value.is_negated() { -number } else { number }, core, sheet.lexicon.name(name)));
    }
}

/// Factors stand in the order of their symbols, so these are made in the order of m g l.
fn declare_parameters(sheet: &mut Sheet) {
    let description = sheet.description;
    let names = Vec::from_iter(description.parameters.iter().map(|entry| sheet.lexicon.name(&entry.name)));
    let mut ranks = Vec::from_iter(names.iter().map(Rank::of));
    for drawing in &description.drawings {
        let (slots, rank) = match drawing {
            Drawing::Body { mass, .. } => (std::slice::from_ref(mass), Rank::Mass),
            Drawing::Gravity { vector } => (&vector[..], Rank::Gravity),
            _ => continue,
        };
        let own = slots.iter().filter_map(|&slot| sheet.constant(slot).unsigned().as_input());
        own.for_each(|input| ranks[input.index as usize] = rank);
    }
    let mut order = Vec::from_iter(0..names.len());
    order.sort_by_key(|&index| ranks[index]);
    order.into_iter().for_each(|index| _ = sheet.declare(parameter(index), &names[index], Stage::Parameter));
    let symbols = Vec::from_iter((0..names.len()).map(|index| sheet.symbol(parameter(index))));
    list(sheet, Some("Parameters"), symbols);
}

/// Lists them too, if they have a title.
fn declare_all(
    sheet: &mut Sheet,
    title: Option<&str>,
    names: &[Name],
    input: fn(usize) -> Expr,
    stage: Stage,
) -> Vec<usize> {
    let symbols: Vec<usize> = names.iter().enumerate().map(|(i, name)| sheet.declare(input(i), name, stage)).collect();
    list(sheet, title, symbols.clone());
    symbols
}

/// A typeset page lists only what a reader could not tell from the rest.
fn list(sheet: &mut Sheet, title: Option<&str>, symbols: Vec<usize>) {
    match title.filter(|_| !symbols.is_empty()) {
        Some(title) if !sheet.is_typeset => sheet.note([words![title, ": "], listed(symbols)].concat()),
        Some(title @ ("Positions" | "States" | "Worked out by a run")) => {
            sheet.note([words![title, ": "], listed(symbols), words!["."]].concat())
        }
        _ => {}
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
    // There, the rates are not yet known.
    if sheet.form != Some(Form::Hamilton) {
        quaternion_rate(sheet, first);
    }
    sheet.note(words!["Its matrix, from its own axes to its parent's:"]);
    // The lines for the entries use copies of the quaternion's parts, or they would be written as themselves.
    let copies = quaternion.map(|part| {
        let copy = Expr::fresh();
        sheet.meanings.symbols.insert(copy, sheet.meanings.symbols[&part]);
        copy
    });
    let entries: Vec<Expr> = Mat3::of_quaternion(quaternion).entries().collect();
    let (name, mut lines) = (sheet.lexicon.name(name), Vec::new());
    for (i, value) in Mat3::of_quaternion(copies).entries().enumerate() {
        let axes = format!("{}{}", ["x", "y", "z"][i / 3], ["x", "y", "z"][i % 3]);
        lines.push((sheet.declare(entries[i], &name.sub(&Name::new(&axes, &axes)), Stage::Position), alone(value)));
    }
    if sheet.is_typeset {
        let symbol = sheet.symbols.add_local(&name);
        sheet.add(Entry::Matrix(symbol, lines.chunks(3).map(<[_]>::to_vec).collect()));
    } else {
        lines.into_iter().for_each(|(symbol, value)| sheet.line(symbol, Claim::Defines, value));
    }
    sheet.meanings.rotations.push(std::array::from_fn(|i| entries[i]));
}

/// The rate of each orientation's quaternion.
pub(super) fn quaternion_rates(sheet: &mut Sheet) {
    let mut first = 0;
    for coordinate in &sheet.description.coordinates {
        coordinate.is_orientation().then(|| quaternion_rate(sheet, first));
        first += coordinate.initial.len();
    }
}

fn quaternion_rate(sheet: &mut Sheet, first: usize) {
    for i in first..first + 4 {
        sheet.define(&sheet.notation.variables[i].dot(1), sheet.equations.first_order()[i]);
    }
}
