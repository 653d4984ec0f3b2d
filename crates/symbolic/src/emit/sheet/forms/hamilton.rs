//! The Legendre transform, and Hamilton's equations.
//!
//! With L = ½·vᵀM·v + p₀·v + L₀, the rates are v = M⁻¹·(p − p₀), and H = ½·(p − p₀)·v − L₀.

use dalembert_expr::{Expr, Kind};
use dalembert_system::Diagnostic;

use super::super::conserved::conserved;
use super::super::gauss::Gauss;
use super::super::held::Held;
use super::super::{Claim, Name, Products, Sheet, Stage, Word, alone, listed, motion, symbols};
use super::{other_equations, too_large};
use crate::variables::rate;

pub(super) fn hamilton(sheet: &mut Sheet) -> Result<(), Vec<Diagnostic>> {
    let (equations, directions) = (sheet.equations, sheet.notation.directions.clone());
    check_transform(sheet)?;
    let names = Vec::from_iter(directions.iter().map(|direction| Name::new("p", "p").sub(direction)));
    let momenta = Vec::from_iter(names.iter().map(|_| Expr::fresh()));
    let symbols = Vec::from_iter(momenta.iter().zip(&names).map(|(&it, name)| sheet.declare(it, name, Stage::Rate)));
    let standing = equations.momentum().into_iter().map(|value| sheet.lagrange.standing(value));
    let moving = Vec::from_iter(momenta.iter().zip(standing).map(|(&momentum, standing)| momentum - standing));
    let rates = Gauss::new(sheet, &Held::default(), |_, entry| entry).solve(&moving);
    let rates = rates.ok_or_else(|| too_large(sheet, "the Legendre transform"))?;
    let lagrangian = sheet.lagrange.lagrangian();
    let twice_kinetic: Expr = moving.iter().zip(&rates).map(|(&momentum, &rate)| momentum * rate).sum();
    let hamiltonian = 0.5 * twice_kinetic - sheet.lagrange.standing(lagrangian);

    sheet.heading("The Hamiltonian");
    match sheet.is_typeset {
        true => sheet.note(words!["In the momenta ", Word::Math("", r"p = \partial L/\partial\dot{q}"), ","]),
        false => sheet.note([words!["Momenta: "], listed(symbols)].concat()),
    }
    let energy = sheet.define(&Name::new("H", "H"), hamiltonian);
    sheet.heading("Hamilton's equations");
    let pushed = motion::contact_forces(sheet);
    if !sheet.is_typeset && pushed.iter().any(Option::is_some) {
        sheet.note(words!["Contacts and friction add their Q, given below, to the rates of the momenta."]);
    }
    for (i, &value) in rates.iter().enumerate() {
        sheet.line(sheet.symbol(rate(i)), Claim::Defines, alone(value));
    }
    symbols::quaternion_rates(sheet);
    // −∂H/∂q equals ∂L/∂q, which is in the rates above, and is often far shorter.
    let [of_h, of_l] = [-hamiltonian, lagrangian].map(|value| sheet.lagrange.slopes(value));
    let (lengths, loads) = (sheet.lengths(&[&of_h[..], &of_l].concat()), sheet.lagrange.loads());
    let turning = sheet.lagrange.gyroscopic(&momenta);
    for (i, name) in names.iter().enumerate() {
        let slope = if lengths[i] <= 2 * lengths[names.len() + i] { of_h[i] } else { of_l[i] };
        let mut terms: Products = [slope, -turning[i], loads[i]].into_iter().flat_map(alone).collect();
        terms.extend(motion::pushes(sheet, 0..sheet.constraint_rows(), i));
        terms.extend(motion::contact_force(sheet, pushed[i], i));
        let symbol = sheet.symbols.add(&name.dot(1));
        sheet.line(symbol, Claim::Defines, terms);
    }
    other_equations(sheet, &pushed, false);
    conserved(sheet, &momenta, energy);
    Ok(())
}

fn check_transform(sheet: &mut Sheet) -> Result<(), Vec<Diagnostic>> {
    // A switch on a rate is hidden in what is left at zero rates.
    let standing = sheet.equations.momentum().into_iter().chain([sheet.lagrange.lagrangian()]);
    let standing = Vec::from_iter(standing.map(|value| sheet.lagrange.standing(value)));
    let is_switched = standing.into_iter().any(|value| sheet.reading.thaw(value).depends_on(Kind::Rate));
    let cause = match () {
        () if is_switched || !sheet.description.quadratic => "the Lagrangian is not quadratic in the rates",
        () if Held::new(sheet, false)?.lends_inertia => "some motion has no inertia but through the constraints",
        () => return Ok(()),
    };
    let message = format!(
        "{}: {cause}, so the rates cannot be solved from the momenta, and there is no Legendre transform in closed form",
        sheet.model.file()
    );
    Err(vec![Diagnostic::error(message).remedy("use `--form steps`, which has the momenta in the rates")])
}
