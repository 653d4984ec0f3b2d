//! From the Lagrangian to the equations of motion, one derivative at a time.

use super::super::conserved::conserved;
use super::super::{Name, Sheet, Word, motion};
use crate::variables::Along;

pub(super) fn steps(sheet: &mut Sheet) {
    let energies = motion::energies(sheet);
    let (momenta, directions) = (sheet.equations.momentum(), sheet.notation.directions.clone());
    let momentum = |i: usize| Name::new("p", "p").sub(&directions[i]);
    sheet.heading("Derivatives of the Lagrangian");
    sheet.note(words![
        "The momenta, ",
        Word::Math("the slopes of L in the rates", r"p = \partial L/\partial\dot{q}"),
        ":"
    ]);
    let named = Vec::from_iter(momenta.iter().enumerate().map(|(i, &value)| sheet.define(&momentum(i), value)));

    sheet.note(words!["The slopes in the coordinates:"]);
    for (direction, slope) in directions.iter().zip(sheet.lagrange.slopes(sheet.lagrange.lagrangian())) {
        let fraction = Name::new("", &format!("\\frac{{\\partial L}}{{\\partial {}}}", direction.latex()));
        sheet.define(&fraction.spelled_as(&Name::new("dL_d", "").joined(direction)), slope);
    }
    sheet.note(words!["The rates of the momenta:"]);
    for (i, &value) in momenta.iter().enumerate() {
        let change = sheet.lagrange.differentiate(Along::Motion, value);
        sheet.define(&momentum(i).dot(1), change);
    }
    let pushed = motion::motion(sheet);
    super::other_equations(sheet, &pushed, true);
    conserved(sheet, &named, motion::hamiltonian(sheet, energies));
}
