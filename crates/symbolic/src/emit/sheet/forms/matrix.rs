//! M·a + c + g = f.

use dalembert_expr::Expr;

use super::super::{Sheet, Word, motion};
use super::{conserved_in_full, mass_matrix, other_equations, write_matrix, write_vector};

pub(super) fn matrix(sheet: &mut Sheet) {
    let (directions, size) = (sheet.notation.directions.clone(), sheet.description.layout.rates);
    let held = Vec::from_iter((0..sheet.constraint_rows()).filter(|&row| !sheet.equations.rows[row].is_empty()));
    let pushed = motion::contact_forces(sheet);
    sheet.heading("Equations of motion");
    let mut equation = words![Word::Math(
        "M*a + c + g equals f",
        r"\mathbf{M}\ddot{\mathbf{q}} + \mathbf{c} + \mathbf{g} = \mathbf{f}"
    )];
    if !held.is_empty() {
        equation.extend(words![
            ", plus ",
            Word::Math("G*lambda", r"\mathbf{G}^{\mathsf{T}}\lambda"),
            " from the constraints"
        ]);
    }
    if pushed.iter().any(Option::is_some) {
        equation.extend(words![", plus ", Word::Math("Q", "Q"), " from contacts and friction"]);
    }
    equation.extend(words![
        ". The inertial forces are ",
        Word::Math("c", r"\mathbf{c}"),
        ", the slopes of the potential energy are ",
        Word::Math("g", r"\mathbf{g}"),
        ", and the loads and dampers give ",
        Word::Math("f", r"\mathbf{f}"),
        "."
    ]);
    sheet.note(equation);
    write_matrix(sheet, "M", [&directions; 2], &mass_matrix(sheet), true);
    let (inertial, slopes) = (sheet.lagrange.inertial(), sheet.lagrange.slopes(sheet.equations.potential));
    for (letter, values) in [("c", inertial), ("g", slopes), ("f", sheet.lagrange.loads())] {
        write_vector(sheet, letter, &values);
    }
    if !held.is_empty() {
        let mut gradients = vec![vec![Expr::ZERO; size]; held.len()];
        for (gradient, &row) in gradients.iter_mut().zip(&held) {
            sheet.equations.rows[row].gradient.iter().for_each(|&(rate, entry)| gradient[rate] = entry);
        }
        let rows = Vec::from_iter(held.iter().map(|&row| sheet.notation.rows[row].clone()));
        write_matrix(sheet, "G", [&rows, &directions], &gradients, false);
    }
    other_equations(sheet, &pushed, true);
    conserved_in_full(sheet);
}
