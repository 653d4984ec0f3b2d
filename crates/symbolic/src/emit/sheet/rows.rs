//! Constraints, contacts and friction.

use std::ops::Range;

use dalembert_expr::{Expr, Substitution};
use dalembert_system::{Bound, Constraint, Friction, Kernel, Role};

use super::{Claim, Name, Products, Sheet, Word, alone, families, listed, motion};
use crate::primitives::RowEquation;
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
    sheet.reading.levers = Substitution::new(named);
}

/// `with_derivatives`, each is followed by the derivative that binds the accelerations.
pub(super) fn constraints(sheet: &mut Sheet, with_derivatives: bool) {
    let shown = |sheet: &Sheet, rows: Range<usize>| Vec::from_iter(rows.filter(|&row| is_shown(sheet, row)));
    if shown(sheet, 0..sheet.constraint_rows()).is_empty() {
        return;
    }
    sheet.heading("Constraints");
    let (claim, derivative) =
        ("Each line called constraint is 0. ", "Each is followed by its derivative that binds the accelerations.");
    sheet.note(words![if sheet.is_typeset { "" } else { claim }, if with_derivatives { derivative } else { "" }]);
    for constraint in &sheet.description.constraints {
        let rows = shown(sheet, constraint.rows.clone());
        if rows.is_empty() {
            continue;
        }
        let forces = listed(rows.iter().map(|&row| sheet.symbol(multiplier(row))));
        sheet.note([words![constraint.name.as_str(), ", held by "], forces, words![":"]].concat());
        for row in rows {
            let (equation, name) = (&sheet.equations.rows[row], sheet.notation.of_row("constraint", row));
            let (value, order) = match constraint.holonomic {
                true => (alone(equation.value), 2),
                false => (along(&equation.gradient, rate, equation.offset), 1),
            };
            let symbol = sheet.symbols.add(&name);
            sheet.line(symbol, Claim::Zero, value);
            if with_derivatives {
                let symbol = sheet.symbols.add(&name.dot(order));
                sheet.line(symbol, Claim::Zero, along(&equation.gradient, acceleration, equation.bias));
            }
        }
        if sheet.is_complete() {
            force_in_the_world(sheet, constraint);
        }
    }
}

/// A row that binds nothing has its lines only where all are given.
pub(super) fn is_shown(sheet: &Sheet, row: usize) -> bool {
    sheet.is_complete() || !sheet.equations.rows[row].is_empty()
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
    if sheet.is_typeset {
        typeset_contacts(sheet, pushed);
        return gradients;
    }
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

/// A reader can take the gradients for themselves.
fn typeset_contacts(sheet: &mut Sheet, pushed: &[Option<usize>]) {
    let description = sheet.description;
    gaps(sheet);
    super::contact_laws::sets(sheet);
    super::contact_laws::laws(sheet);
    let given = Vec::from_iter(description.frictions.iter().filter(|it| it.bound == Bound::Given));
    if !description.frictions.is_empty() {
        sheet.heading("Friction");
        sheet.note(words![
            "At rest, its force ",
            Word::Math("", "F"),
            " keeps the slip at 0, up to a limit. In sliding it opposes the slip, at that limit."
        ]);
    }
    if given.len() < description.frictions.len() {
        sheet.note(words!["At a contact, the limit is its friction times ", Word::Math("", r"\lambda"), "."]);
    }
    for (friction, bounds) in given.into_iter().zip(given_bounds(sheet).chunks(2)) {
        sheet.label(&Name::label(&friction.name));
        slips(sheet, &sheet.equations.rows[friction.rows.clone()]);
        for (word, &bound) in ["rest", "sliding"].into_iter().zip(bounds) {
            let symbol = sheet.symbols.add_local(&Name::label("limit").sub(&Name::label(word)));
            sheet.line(symbol, Claim::Gives, alone(bound));
        }
    }
    if pushed.iter().any(Option::is_some) && !motion::is_inline(sheet) {
        let sum = match description.frictions.is_empty() {
            true => r"Q_{q} = \sum\lambda\,\partial\mathrm{gap}/\partial q",
            false => {
                r"Q_{q} = \sum\lambda\,\partial\mathrm{gap}/\partial q + \sum F\,\partial\mathrm{slip}/\partial\dot{q}"
            }
        };
        sheet.note(words!["Along each coordinate, these forces add up to ", Word::Math("", sum), "."]);
    }
}

/// The gap of each derived contact; on a typeset page with its slips and its friction.
pub(super) fn gaps(sheet: &mut Sheet) {
    let (description, equations) = (sheet.description, sheet.equations);
    if description.contacts.is_empty() {
        return;
    }
    sheet.heading("Contacts");
    let is_plain = description.contacts.iter().all(|it| it.law.compliance.is_none() && it.law.gate.is_none());
    sheet.note(words![
        if is_plain {
            "Each gap stays at or above 0."
        } else {
            "Each gap stays at or above 0, unless its law says otherwise."
        },
        " Its force ",
        Word::Math("lambda", r"\lambda"),
        " is 0 while it is open, and never negative."
    ]);
    for (index, contact) in description.contacts.iter().enumerate() {
        if families::has(sheet, index) {
            continue;
        }
        let (name, gap) = (sheet.notation.of_row("gap", contact.row), equations.rows[contact.row].value);
        let Some((rows, coefficient)) = friction_of(sheet, index).filter(|_| sheet.is_typeset) else {
            sheet.define(&name, gap);
            continue;
        };
        sheet.label(&sheet.notation.rows[contact.row].clone());
        let rows = Vec::from_iter([contact.row].into_iter().chain(rows).map(|row| equations.rows[row].clone()));
        rough_contact(sheet, &rows, Some(coefficient));
    }
    families::state(sheet);
}

/// Under a label: the gap, the slips, and the coefficient of friction.
pub(super) fn rough_contact(sheet: &mut Sheet, rows: &[RowEquation], coefficient: Option<Expr>) {
    let gap = sheet.symbols.add_local(&Name::label("gap"));
    sheet.line(gap, Claim::Gives, alone(rows[0].value));
    slips(sheet, &rows[1..]);
    if let Some(coefficient) = coefficient {
        let symbol = sheet.symbols.add_local(&Name::label("friction"));
        sheet.line(symbol, Claim::Gives, alone(coefficient));
    }
}

fn slips(sheet: &mut Sheet, rows: &[RowEquation]) {
    for (number, slip) in (1..).zip(rows) {
        let name = if rows.len() > 1 { Name::label("slip").numbered(number) } else { Name::label("slip") };
        let symbol = sheet.symbols.add_local(&name);
        sheet.line(symbol, Claim::Gives, along(&slip.gradient, rate, slip.offset));
    }
}

/// The rows of a contact's friction, and its coefficient.
pub(super) fn friction_of(sheet: &Sheet, index: usize) -> Option<(Range<usize>, Expr)> {
    sheet.description.frictions.iter().find_map(|friction| match friction.bound {
        Bound::Coulomb { contact, coefficient } if contact == index => {
            Some((friction.rows.clone(), sheet.constant(coefficient)))
        }
        _ => None,
    })
}

/// For each rate, the force of the frictions with a bound of their own, while they slide.
pub(super) fn sliding_forces(sheet: &Sheet) -> Vec<Expr> {
    let mut forces = vec![Expr::ZERO; sheet.description.layout.rates];
    let given = sheet.description.frictions.iter().filter(|it| it.bound == Bound::Given);
    for (friction, bounds) in given.zip(given_bounds(sheet).chunks(2)) {
        let rows = &sheet.equations.rows[friction.rows.clone()];
        let slip = |row: &RowEquation| row.moving() + row.offset;
        let size = rows.iter().map(|row| slip(row).square()).sum::<Expr>().sqrt();
        for row in rows {
            let way = if rows.len() > 1 { slip(row) / size } else { slip(row).sign() };
            row.gradient.iter().for_each(|&(rate, entry)| forces[rate] += -(bounds[1] * way * entry));
        }
    }
    forces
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
