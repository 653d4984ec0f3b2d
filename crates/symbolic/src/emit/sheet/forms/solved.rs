//! The accelerations, and the rates after each impact.

use dalembert_expr::Expr;
use dalembert_system::Diagnostic;

use super::super::gauss::Gauss;
use super::super::held::Held;
use super::super::impact_maps::impact_maps;
use super::super::{Claim, Sheet, alone, contact_laws, motion, rows};
use super::{conserved_in_full, too_large};
use crate::variables::{acceleration, multiplier};

pub(super) fn solved(sheet: &mut Sheet) -> Result<(), Vec<Diagnostic>> {
    let (equations, description, layout) = (sheet.equations, sheet.description, sheet.description.layout);
    let held = Held::new(sheet, true)?;
    let rubbing = rows::sliding_forces(sheet);
    let is_free = held.rows.is_empty() && rubbing.iter().all(|force| force.is_zero());
    let gauss = (!equations.forces.is_empty()).then(|| Gauss::new(sheet, &held, |_, entry| entry));
    // What a run uses for free motion has the fewest operations.
    let solution = match gauss.filter(|gauss| gauss.is_short() || !is_free || equations.accelerations().is_none()) {
        None => equations.accelerations().map(<[Expr]>::to_vec),
        Some(gauss) => {
            let forces = equations.forces.iter().zip(&rubbing).map(|(&force, &rubbing)| force + rubbing);
            gauss.solve(&Vec::from_iter(forces.chain(held.rows.iter().map(|&row| -equations.rows[row].bias))))
        }
    };
    let solution = solution.ok_or_else(|| too_large(sheet, "the motion"))?;

    sheet.heading("Accelerations");
    held.explain(sheet);
    let is_open = |row: usize| !held.rows.contains(&row) && held.unloaded().all(|force| force != multiplier(row));
    if description.contacts.iter().any(|it| is_open(it.row)) || !description.collisions.is_empty() {
        sheet.note(words!["These hold while the contacts are open."]);
    }
    if rubbing.iter().any(|force| !force.is_zero()) {
        sheet.note(words!["Each friction that can stick is taken to slide."]);
    }
    let unknowns = (0..layout.rates).map(acceleration).chain(held.rows.iter().map(|&row| multiplier(row)));
    let unloaded = held.unloaded().map(|force| (force, Expr::ZERO)).filter(|_| !sheet.is_typeset);
    for (unknown, value) in Vec::from_iter(unknowns.zip(solution).chain(unloaded)) {
        sheet.line(sheet.symbol(unknown), Claim::Defines, alone(value));
    }
    motion::states(sheet);
    rows::gaps(sheet);
    contact_laws::sets(sheet);
    contact_laws::laws(sheet);
    impact_maps(sheet)?;
    motion::events(sheet);
    conserved_in_full(sheet);
    Ok(())
}
