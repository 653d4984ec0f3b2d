//! The impact map, unsolved: the balances of momentum and of the Hamiltonian.

use dalembert_expr::{Expr, Kind, Substitution};
use dalembert_system::Bound;

use super::rows::{Gradients, along, by_rate};
use super::{Claim, Name, Products, Sheet, Stage, listed};
use crate::variables::rate;

pub(super) fn balances(sheet: &mut Sheet, gradients: &Gradients, energies: [Expr; 2]) {
    let description = sheet.description;
    if description.contacts.iter().all(|contact| contact.law.compliance.is_some()) {
        return;
    }
    let (equations, layout) = (sheet.equations, sheet.description.layout);
    let mut impulses: Vec<Expr> = sheet.notation.rows.iter().map(|_| Expr::fresh()).collect();
    // Friction with a given normal force is finite, so it has no time to act.
    for friction in sheet.description.frictions.iter().filter(|friction| friction.bound == Bound::Given) {
        impulses[friction.rows.clone()].fill(Expr::ZERO);
    }
    // Nor has a compliant contact, or its friction.
    let is_compliant = |contact: usize| description.contacts[contact].law.compliance.is_some();
    (0..description.contacts.len())
        .filter(|&it| is_compliant(it))
        .for_each(|it| impulses[description.contacts[it].row] = Expr::ZERO);
    for friction in &description.frictions {
        if matches!(friction.bound, Bound::Coulomb { contact, .. } if is_compliant(contact)) {
            impulses[friction.rows.clone()].fill(Expr::ZERO);
        }
    }
    let rates_after: Vec<usize> = (0..layout.rates)
        .map(|i| {
            sheet.declare(rate_after(sheet, i), &sheet.notation.variables[layout.positions + i].after(), Stage::Rate)
        })
        .collect();
    let impulse_symbols: Vec<usize> = (0..impulses.len())
        .filter(|&row| !impulses[row].is_zero())
        .map(|row| {
            sheet.declare(impulses[row], &Name::new("impulse", "\\Lambda").sub(&sheet.notation.rows[row]), Stage::Force)
        })
        .collect();
    sheet.heading("Impacts");
    sheet.note([words!["Rates after: "], listed(rates_after)].concat());
    sheet.note([words!["Impulses: "], listed(impulse_symbols)].concat());

    sheet.note(words!["The momenta and the Hamiltonian, before and after:"]);
    let momenta = sheet.notation.directions.iter().map(|direction| Name::new("p", "p").sub(direction));
    let names: Vec<Name> = momenta.chain([Name::new("H", "H")]).collect();
    let values: Vec<Expr> = equations
        .momentum()
        .into_iter()
        .chain([equations.hamiltonian])
        .map(|value| sheet.reading.readable(value))
        .collect();
    let mut later = Substitution::new((0..layout.rates).map(|i| (rate(i), rate_after(sheet, i))));
    let mut shown = values.clone();
    shown[layout.rates] = super::motion::hamiltonian(sheet, energies);
    let before: Vec<Expr> = names.iter().zip(shown).map(|(name, value)| sheet.define(name, value)).collect();
    let after: Vec<Expr> =
        names.iter().zip(&values).map(|(name, &value)| sheet.define(&name.after(), later.of(value))).collect();
    let change = |i: usize| vec![[after[i], Expr::ONE], [-before[i], Expr::ONE]];

    sheet.note(words![
        "Each line called impact is 0. ",
        "Momentum balances, where a contact that takes no part has no impulse:"
    ]);
    for (i, pushes) in by_rate(sheet, gradients, 0, |row| -impulses[row]).into_iter().enumerate() {
        balance(sheet, &sheet.notation.directions[i].clone(), [change(i), pushes].concat());
    }
    sheet.note(words![
        "With restitution 1 and no friction, so does the Hamiltonian. The root with no impulse is not the impact."
    ]);
    let work = equations.rows.iter().zip(&impulses).map(|(row, &impulse)| [row.offset, impulse]);
    balance(sheet, &Name::new("energy", "H"), change(layout.rates).into_iter().chain(work).collect());
    rebounds(sheet, gradients);
    if sheet.constraint_rows() > 0 {
        sheet.note(words!["Each line called holds is 0. ", "The constraints hold afterwards:"]);
    }
    for (row, gradient) in gradients.iter().enumerate().take(sheet.constraint_rows()) {
        let symbol = sheet.symbols.add(&sheet.notation.of_row("holds", row));
        sheet.line(symbol, Claim::Zero, along(gradient, |i| rate_after(sheet, i), equations.rows[row].offset));
    }
}

fn balance(sheet: &mut Sheet, of: &Name, products: Products) {
    let symbol = sheet.symbols.add(&Name::label("impact").sub(of));
    sheet.line(symbol, Claim::Zero, products);
}

/// Newton's law, for each contact that may not be elastic.
fn rebounds(sheet: &mut Sheet, gradients: &Gradients) {
    let rigid = sheet.description.contacts.iter().filter(|contact| contact.law.compliance.is_none());
    let has_stronge = rigid.clone().any(|contact| !contact.law.newton);
    let contacts = rigid.map(|contact| (contact.row, sheet.constant(contact.restitution)));
    let inelastic: Vec<(usize, Expr)> = contacts.filter(|&(_, restitution)| restitution != Expr::ONE).collect();
    if !inelastic.is_empty() {
        sheet.note(words!["With another restitution, the struck contact's line below is 0 in place of that balance."]);
    }
    let rubs = sheet.description.frictions.iter().any(|friction| friction.bound != Bound::Given);
    if has_stronge && (rubs || !(sheet.description.quadratic || inelastic.is_empty())) {
        sheet.note(words![
            "With friction, or a kinetic energy that is not quadratic, a run follows the impulse as it grows,"
        ]);
        sheet.note(words![
            "until the contact has given back the square of the restitution times the energy that it took."
        ]);
    }
    for (row, restitution) in inelastic {
        let offset = (1.0 + restitution) * sheet.equations.rows[row].offset;
        let products = along(&gradients[row], |i| rate_after(sheet, i) + restitution * rate(i), offset);
        let symbol = sheet.symbols.add(&sheet.notation.of_row("rebound", row));
        sheet.line(symbol, Claim::Zero, products);
    }
}

/// The rate with this index, just after an impact.
fn rate_after(sheet: &Sheet, index: usize) -> Expr {
    Expr::input(Kind::Rate, sheet.description.layout.rates + index)
}
