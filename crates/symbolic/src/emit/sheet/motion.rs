//! Energies, the equations of motion, states, events and outputs.

use dalembert_expr::Expr;
use dalembert_system::{After, Kernel, Trigger};

use super::{Claim, Name, Products, Sheet, Stage, Word};
use crate::variables::{acceleration, multiplier};

/// Gives T and V, as they are to be written.
pub(super) fn energies(sheet: &mut Sheet) -> [Expr; 2] {
    sheet.heading("Kinetic and potential energy");
    [("T", sheet.equations.kinetic), ("V", sheet.equations.potential)]
        .map(|(name, value)| sheet.define(&Name::new(name, name), value))
}

/// Gives, for each rate, the symbol for the force of contacts and friction on it, if they have any.
pub(super) fn motion(sheet: &mut Sheet) -> Vec<Option<usize>> {
    let (equations, first_contact) = (sheet.equations, sheet.constraint_rows());
    let mut lines = if equations.forces.is_empty() { solved(sheet) } else { balanced(sheet) };
    let mut pushed = vec![None; lines.len()];
    for (row, equation) in equations.rows.iter().enumerate() {
        for &(rate, entry) in &equation.gradient {
            if row < first_contact {
                lines[rate].push([-entry, multiplier(row)]);
            } else if pushed[rate].is_none() {
                let name = Name::new("Q", "Q").sub(&sheet.notation.directions[rate]);
                pushed[rate] = Some(sheet.declare(Expr::fresh(), &name, Stage::Force));
            }
        }
    }
    sheet.heading("Equations of motion");
    sheet.note(match pushed.iter().flatten().next() {
        Some(&first) => words![
            Word::Claim("Each line called eom is 0 in free motion, and otherwise equals its Q. "),
            "The forces of contacts and friction (",
            first,
            " and so on) are given below."
        ],
        None if equations.forces.is_empty() => {
            words![Word::Claim("Each line called eom is 0. "), "They are solved for the accelerations."]
        }
        None => words![Word::Claim("Each line called eom is 0.")],
    });
    for (rate, products) in lines.into_iter().enumerate() {
        let symbol = sheet.symbols.add(&Name::new("eom", "\\mathrm{eom}").sub(&sheet.notation.directions[rate]));
        sheet.line(symbol, pushed[rate].map_or(Claim::Zero, Claim::Equals), products);
    }
    pushed
}

/// M·a − f.
fn balanced(sheet: &mut Sheet) -> Vec<Products> {
    let mut lines = vec![Products::new(); sheet.notation.directions.len()];
    for (&(row, column), &entry) in sheet.description.mass_entries.iter().zip(&sheet.equations.mass) {
        lines[row].push([entry, acceleration(column)]);
        if row != column {
            lines[column].push([entry, acceleration(row)]);
        }
        let name = Name::new("M", "M").sub(&sheet.notation.directions[column]).sub(&sheet.notation.directions[row]);
        let entry = sheet.readable(entry);
        sheet.hints.push((1.0, entry, name));
    }
    lines.iter_mut().zip(&sheet.equations.forces).for_each(|(line, &force)| line.push([-force, Expr::ONE]));
    lines
}

/// a − M⁻¹·f, for a large tree, whose M would be larger than all else.
fn solved(sheet: &Sheet) -> Vec<Products> {
    let layout = sheet.description.layout;
    let values = sheet.first_order()[layout.positions..][..layout.rates].iter().enumerate();
    values.map(|(rate, &value)| vec![[acceleration(rate), Expr::ONE], [-value, Expr::ONE]]).collect()
}

pub(super) fn states(sheet: &mut Sheet) {
    let layout = sheet.description.layout;
    if layout.states > 0 {
        sheet.heading("Rates of the states");
    }
    for index in layout.positions + layout.rates..sheet.notation.variables.len() {
        sheet.define(&sheet.notation.variables[index].dot(1), sheet.first_order()[index]);
    }
}

pub(super) fn events(sheet: &mut Sheet) {
    if !sheet.description.events.is_empty() {
        sheet.heading("Events");
    }
    for (index, event) in sheet.description.events.iter().enumerate() {
        let label = Name::label(&event.name);
        let named = |word: &str| Name::new(word, &format!("\\mathrm{{{word}}}")).sub(&label);
        let (mut sentence, mut symbols, mut values) = (words![event.name.as_str()], Vec::new(), Vec::new());
        let mut fires = |sheet: &mut Sheet, word, value, [before, after]: [&str; 2]| {
            symbols.push(sheet.symbols.add(&named(word)));
            values.push(value);
            words![before, symbols[0], after]
        };
        sentence.extend(match event.trigger {
            Trigger::After => event.after.iter().map(|after| Word::from(follows(sheet, after))).collect(),
            Trigger::Every(period) => {
                fires(sheet, "every", sheet.constant(period), [" fires at each multiple of ", ""])
            }
            Trigger::Crossing { guard, rising, falling } => {
                let way = if rising == falling {
                    " crosses 0"
                } else if rising {
                    " rises through 0"
                } else {
                    " falls through 0"
                };
                fires(sheet, "when", sheet.equations.outputs(Kernel::Guards)[guard], [" fires where ", way])
            }
        });
        for (number, &strict) in (1..).zip(&event.strict) {
            symbols.push(sheet.symbols.add(&named("condition").sub(&Name::label(&number.to_string()))));
            let lead = if number == 1 { ", if " } else { " and " };
            sentence.extend(words![
                lead,
                symbols[symbols.len() - 1],
                if strict { " is above 0" } else { " is at least 0" }
            ]);
        }
        let sets = if event.targets.is_empty() { "" } else { " Its new values come from those before it." };
        sentence.extend(words![".", sets, if event.stop { " It ends the run." } else { "" }]);
        sheet.note(sentence);
        for &target in &event.targets {
            symbols.push(sheet.symbols.add(&sheet.notation.variables[target - 1].after().sub(&label)));
        }
        for (symbol, &value) in
            symbols.into_iter().zip(values.iter().chain(sheet.equations.outputs(Kernel::Reset(index))))
        {
            sheet.line(symbol, Claim::Defines, vec![[value, Expr::ONE]]);
        }
    }
}

fn follows(sheet: &Sheet, after: &After) -> String {
    let set = after.set.map(|set| sheet.description.collisions.sets[set].name.clone());
    format!(
        " fires after each {} of {}",
        after.kind,
        after.names.iter().cloned().chain(set).collect::<Vec<_>>().join(", ")
    )
}

pub(super) fn outputs(sheet: &mut Sheet) {
    if !sheet.model.outputs.is_empty() {
        sheet.heading("Outputs");
    }
    for output in &sheet.model.outputs {
        let (name, value) = &sheet.equations.definitions[output.index()];
        sheet.define(&Name::of(name), *value);
    }
}
