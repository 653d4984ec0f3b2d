//! Energies, the equations of motion, states, events and outputs.

use dalembert_expr::Expr;
use dalembert_system::{After, Kernel, Trigger};

use super::{Claim, Entry, Form, Name, Products, Sheet, Stage, Word, alone};
use crate::variables::{acceleration, multiplier};

/// On a typeset page, the forces of contacts and friction stand in the equations if they have no more rows than this.
const MOST_INLINE: usize = 4;

/// L is written out if it is no longer than this.
const LONGEST_LAGRANGIAN: usize = 60;

/// Gives T and V, as they are to be written.
pub(super) fn energies(sheet: &mut Sheet) -> [Expr; 2] {
    sheet.heading("Kinetic and potential energy");
    let [kinetic, potential] =
        [("T", Stage::Rate, sheet.equations.kinetic), ("V", Stage::Position, sheet.equations.potential)]
            .map(|(name, stage, value)| sheet.define_as(&Name::new(name, name), stage, value));
    let symbol = sheet.symbols.add(&Name::new("L", "L"));
    let parts = [sheet.equations.kinetic, -sheet.equations.potential];
    let is_short = sheet.is_typeset && sheet.lengths(&parts).iter().sum::<usize>() <= LONGEST_LAGRANGIAN;
    let parts = if is_short { parts } else { [kinetic, -potential] };
    sheet.line(symbol, Claim::Gives, parts.into_iter().flat_map(alone).collect());
    [kinetic, potential]
}

/// H, in those if it is their sum.
pub(super) fn hamiltonian(sheet: &Sheet, [kinetic, potential]: [Expr; 2]) -> Expr {
    let equations = sheet.equations;
    if equations.hamiltonian == equations.kinetic + equations.potential {
        kinetic + potential
    } else {
        equations.hamiltonian
    }
}

/// For each rate, the symbol for the force of contacts and friction on it, if they have any.
pub(super) fn contact_forces(sheet: &mut Sheet) -> Vec<Option<usize>> {
    let mut pushed = vec![None; sheet.notation.directions.len()];
    for &(rate, _) in sheet.equations.rows[sheet.constraint_rows()..].iter().flat_map(|row| &row.gradient) {
        let name = Name::new("Q", "Q").sub(&sheet.notation.directions[rate]);
        pushed[rate] = pushed[rate].or_else(|| Some(sheet.symbols.add(&name)));
    }
    pushed
}

/// Whether a typeset equation has those forces written out, in place of their symbol.
pub(super) fn is_inline(sheet: &Sheet) -> bool {
    let rows = sheet.equations.rows.len() - sheet.constraint_rows();
    sheet.is_typeset
        && rows <= MOST_INLINE
        && sheet.description.collisions.is_empty()
        && sheet.form != Some(Form::Matrix)
}

/// That force in a typeset equation. Plain text leaves it out, so that its lines have a value in free motion.
pub(super) fn contact_force(sheet: &mut Sheet, symbol: Option<usize>, rate: usize) -> Products {
    match symbol.filter(|_| sheet.is_typeset) {
        None => Vec::new(),
        Some(_) if is_inline(sheet) => pushes(sheet, sheet.constraint_rows()..sheet.equations.rows.len(), rate),
        Some(symbol) => {
            let stand_in = Expr::fresh();
            sheet.meanings.symbols.insert(stand_in, (symbol, Stage::Force));
            alone(stand_in)
        }
    }
}

/// What the forces of these rows give on one rate.
pub(super) fn pushes(sheet: &Sheet, rows: std::ops::Range<usize>, rate: usize) -> Products {
    let entry = |row: usize| {
        let gradient = &sheet.equations.rows[row].gradient;
        Some([gradient[gradient.binary_search_by_key(&rate, |entry| entry.0).ok()?].1, multiplier(row)])
    };
    rows.filter_map(entry).collect()
}

/// Gives the symbols of [`contact_forces`].
pub(super) fn motion(sheet: &mut Sheet) -> Vec<Option<usize>> {
    let pushed = contact_forces(sheet);
    sheet.heading("Equations of motion");
    introduce(sheet, &pushed);
    for (rate, (left, mut right)) in sides(sheet).into_iter().enumerate() {
        right.extend(pushes(sheet, 0..sheet.constraint_rows(), rate));
        if sheet.is_typeset {
            right.extend(contact_force(sheet, pushed[rate], rate));
            sheet.add(Entry::Equation([left, right]));
        } else {
            let symbol = sheet.symbols.add(&Name::label("eom").sub(&sheet.notation.directions[rate]));
            let products = left.into_iter().chain(right.into_iter().map(|[a, b]| [-a, b])).collect();
            sheet.line(symbol, pushed[rate].map_or(Claim::Zero, Claim::Equals), products);
        }
    }
    pushed
}

fn introduce(sheet: &mut Sheet, pushed: &[Option<usize>]) {
    let is_solved = sheet.equations.forces.is_empty();
    if sheet.is_typeset {
        let (euler, turning) =
            (r"\frac{d}{dt}\frac{\partial L}{\partial\dot{q}} - \frac{\partial L}{\partial q}", r"\omega\times p");
        let mut words = words!["For each coordinate, ", Word::Math("", euler), " equals the force along it."];
        if sheet.description.coordinates.iter().any(|it| it.is_orientation()) {
            words.extend(words![" An orientation adds ", Word::Math("", turning), " on the left."]);
        }
        return sheet.note(if is_solved { words!["They are solved for the accelerations."] } else { words });
    }
    sheet.note(match pushed.iter().flatten().next() {
        Some(&first) => words![
            "Each line called eom is 0 in free motion, and otherwise equals its Q. ",
            "The forces of contacts and friction (",
            first,
            " and so on) are given below."
        ],
        None if is_solved => words!["Each line called eom is 0. They are solved for the accelerations."],
        None => words!["Each line called eom is 0."],
    });
}

/// For each rate, M·a + c + g and f. For a large tree, whose M would be larger than all else, they are a and M⁻¹·f.
fn sides(sheet: &mut Sheet) -> Vec<(Products, Products)> {
    let equations = sheet.equations;
    if equations.forces.is_empty() {
        let values = equations.accelerations().unwrap_or_default().iter().enumerate();
        return values.map(|(rate, &value)| (alone(acceleration(rate)), alone(value))).collect();
    }
    let mut lines = vec![(Products::new(), Products::new()); equations.forces.len()];
    for (&(row, column), &entry) in sheet.description.mass_entries.iter().zip(&equations.mass) {
        lines[row].0.push([entry, acceleration(column)]);
        if row != column {
            lines[column].0.push([entry, acceleration(row)]);
        }
    }
    hint_at_mass(sheet, sheet.description.mass_entries.iter().copied().zip(equations.mass.iter().copied()));
    let loads = if sheet.is_typeset { sheet.lagrange.loads() } else { vec![Expr::ZERO; lines.len()] };
    let parts = loads.iter().any(|load| !load.is_zero());
    let parts = parts.then(|| [sheet.lagrange.inertial(), sheet.lagrange.slopes(equations.potential)]);
    for (rate, ((left, right), load)) in lines.iter_mut().zip(loads).enumerate() {
        match parts.as_ref().filter(|_| !load.is_zero()) {
            Some(parts) => left.extend(parts.iter().flat_map(|part| alone(part[rate]))),
            None => left.push([-equations.forces[rate], Expr::ONE]),
        }
        *right = alone(load);
    }
    lines
}

/// An entry of M that needs a name is called so.
pub(super) fn hint_at_mass(sheet: &mut Sheet, entries: impl Iterator<Item = ((usize, usize), Expr)>) {
    for ((row, column), entry) in entries {
        let name = Name::new("M", "M").sub(&sheet.notation.directions[column]).sub(&sheet.notation.directions[row]);
        let entry = sheet.reading.readable(entry);
        sheet.hints.push((1.0, entry, name));
    }
}

pub(super) fn states(sheet: &mut Sheet) {
    let layout = sheet.description.layout;
    if layout.states > 0 {
        sheet.heading("Rates of the states");
    }
    for index in layout.positions + layout.rates..sheet.notation.variables.len() {
        sheet.define(&sheet.notation.variables[index].dot(1), sheet.equations.first_order()[index]);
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
            sheet.line(symbol, Claim::Defines, alone(value));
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
        sheet.define(&sheet.lexicon.name(name), *value);
    }
}
