//! Constraints, contacts and friction.

use dalembert_expr::{Expr, Substitution};
use dalembert_system::{Bound, Constraint, Friction, Kernel, Role};

use super::{Claim, Name, Products, Sheet, Word, listed};
use crate::variables::{acceleration, multiplier, rate};

/// For each row, its entries as they are to be written, by the index of their rate.
pub(super) type Gradients = Vec<Vec<(usize, Expr)>>;

/// The entries of a row, each times a value for its rate, and one more term.
pub(super) fn along(gradient: &[(usize, Expr)], value: impl Fn(usize) -> Expr, rest: Expr) -> Products {
    gradient.iter().map(|&(index, entry)| [entry, value(index)]).chain([[rest, Expr::ONE]]).collect()
}

/// Names the length by which the angles of each loop are multiplied, unless it is a number.
pub(super) fn levers(sheet: &mut Sheet) {
    let mut named = Vec::new();
    for constraint in &sheet.description.constraints {
        let lever = constraint.closure.as_ref().filter(|it| it.turns > 0).map(|it| sheet.constant(it.lever));
        let Some(lever) = lever.filter(|lever| lever.as_constant().is_none()) else { continue };
        if named.is_empty() {
            sheet.heading("Lengths of loops");
            sheet.note(words![
                "The angles that close a loop are multiplied by a length. Any above 0 gives the same motion."
            ]);
        }
        named.push((lever, sheet.define(&Name::label("length").sub(&Name::label(&constraint.name)), lever)));
    }
    sheet.levers = Substitution::new(named);
}

pub(super) fn constraints(sheet: &mut Sheet) {
    if sheet.constraint_rows() > 0 {
        sheet.heading("Constraints");
        sheet.note(words![
            Word::Claim("Each line called constraint is 0. "),
            "Each is followed by its derivative that binds the accelerations."
        ]);
    }
    for constraint in sheet.description.constraints.iter().filter(|constraint| !constraint.rows.is_empty()) {
        let forces = listed(constraint.rows.clone().map(|row| sheet.symbol(multiplier(row))));
        sheet.note([words![constraint.name.as_str(), ", held by "], forces, words![":"]].concat());
        for row in constraint.rows.clone() {
            let (equation, name) = (&sheet.equations.rows[row], sheet.notation.of_row("constraint", row));
            let (value, order) = match constraint.holonomic {
                true => (vec![[equation.value, Expr::ONE]], 2),
                false => (along(&equation.gradient, rate, equation.offset), 1),
            };
            let symbols = [sheet.symbols.add(&name), sheet.symbols.add(&name.dot(order))];
            sheet.line(symbols[0], Claim::Zero, value);
            sheet.line(symbols[1], Claim::Zero, along(&equation.gradient, acceleration, equation.bias));
        }
        force_in_the_world(sheet, constraint);
    }
}

/// Of a pin or a rolling contact.
fn force_in_the_world(sheet: &mut Sheet, constraint: &Constraint) {
    for axis in ["x", "y", "z"] {
        let name = format!("{}.f{axis}", constraint.name);
        let column = sheet.description.column(&name).filter(|&i| sheet.description.columns[i].role == Role::Channel);
        let value = column.map(|column| sheet.equations.outputs(Kernel::Outputs)[column]);
        if let Some(value) = value.filter(|value| !value.is_zero()) {
            sheet.define(&Name::new("F", "F").sub(&Name::label(&constraint.name)).sub(&Name::label(axis)), value);
        }
    }
}

/// `pushed` has the symbol for the sum of their forces on each rate.
pub(super) fn contacts(sheet: &mut Sheet, pushed: &[Option<usize>]) -> Gradients {
    let description = sheet.description;
    let mut gradients: Gradients = sheet.equations.rows.iter().map(|row| row.gradient.clone()).collect();
    if let Some(first) = description.contacts.first() {
        sheet.heading("Contacts");
        let force = sheet.symbol(multiplier(first.row));
        sheet.note(words![
            match description.contacts.iter().all(|it| it.law.compliance.is_none() && it.law.gate.is_none()) {
                true => "Each gap stays at or above 0. Its force (",
                false => "Each gap stays at or above 0, unless its law below says otherwise. Its force (",
            },
            force,
            " and so on) is 0 while it is open, and never negative."
        ]);
        sheet.note(words!["G is the gap's gradient; entries that are 0 are left out."]);
    }
    for contact in &description.contacts {
        sheet.define(&sheet.notation.of_row("gap", contact.row), sheet.equations.rows[contact.row].value);
        name_gradient(sheet, contact.row, &mut gradients);
    }
    super::contact_laws::sets(sheet);
    super::contact_laws::laws(sheet);
    if !description.frictions.is_empty() {
        sheet.heading("Friction");
        sheet.note(words!["At rest, the force is what keeps the slip at 0, up to the limit. In sliding it opposes the slip, at the limit."]);
    }
    let mut given = given_bounds(sheet).chunks(2);
    for friction in &description.frictions {
        one_friction(sheet, friction, &mut gradients, &mut given);
    }
    if pushed.iter().any(Option::is_some) {
        sheet.heading("Forces of contacts and friction");
    }
    let sums = by_rate(sheet, &gradients, sheet.constraint_rows(), multiplier);
    for (symbol, sum) in pushed.iter().zip(sums).filter_map(|(symbol, sum)| Some(((*symbol)?, sum))) {
        sheet.line(symbol, Claim::Defines, sum);
    }
    gradients
}

/// Gᵀ times a value for each row, from the row `first` on.
pub(super) fn by_rate(
    sheet: &Sheet,
    gradients: &Gradients,
    first: usize,
    value: impl Fn(usize) -> Expr,
) -> Vec<Products> {
    let mut sums = vec![Products::new(); sheet.notation.directions.len()];
    for (row, gradient) in gradients.iter().enumerate().skip(first) {
        gradient.iter().for_each(|&(rate, entry)| sums[rate].push([entry, value(row)]));
    }
    sums
}

fn name_gradient(sheet: &mut Sheet, row: usize, gradients: &mut Gradients) {
    for (rate, entry) in &mut gradients[row] {
        *entry = sheet
            .define(&Name::new("G", "G").sub(&sheet.notation.rows[row]).sub(&sheet.notation.directions[*rate]), *entry);
    }
}

fn one_friction(
    sheet: &mut Sheet,
    friction: &Friction,
    gradients: &mut Gradients,
    given: &mut std::slice::Chunks<Expr>,
) {
    let forces = listed(friction.rows.clone().map(|row| sheet.symbol(multiplier(row))));
    sheet.note([words![friction.name.as_str(), ", with the force "], forces, words![":"]].concat());
    let named = |word: &str| Name::label(word).sub(&Name::label(&friction.name));
    for (number, row) in (1..).zip(friction.rows.clone()) {
        name_gradient(sheet, row, gradients);
        let name =
            if friction.rows.len() > 1 { named("slip").sub(&Name::label(&format!("{number}"))) } else { named("slip") };
        let symbol = sheet.symbols.add(&name);
        sheet.line(symbol, Claim::Defines, along(&gradients[row], rate, sheet.equations.rows[row].offset));
    }
    if let Bound::Coulomb { contact, coefficient } = friction.bound {
        sheet
            .define(&named("limit"), sheet.constant(coefficient) * multiplier(sheet.description.contacts[contact].row));
    } else {
        for (word, &bound) in ["limit.at.rest", "limit.sliding"].into_iter().zip(given.next().unwrap_or_default()) {
            sheet.define(&named(word), bound);
        }
    }
}

/// For each friction with a bound of its own, that at rest and that in sliding.
fn given_bounds<'a>(sheet: &Sheet<'a>) -> &'a [Expr] {
    let count = 2 * sheet.description.frictions.iter().filter(|friction| friction.bound == Bound::Given).count();
    let terms = sheet.equations.outputs(Kernel::Terms);
    &terms[terms.len() - count..]
}
