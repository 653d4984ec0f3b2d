//! Small oscillations about the start pose: M·a + C·v + K·δq = f₀, to first order in δq, v and a.

use dalembert_expr::{Expr, Kind, Substitution, gradient};
use dalembert_system::{Bound, Diagnostic};

use super::super::gauss::Gauss;
use super::super::held::Held;
use super::super::{Name, Sheet, Stage, Word, values};
use super::{conserved_in_full, mass_matrix, too_large, write_matrix, write_vector};
use crate::variables::{position, rate, state};

type Matrix = Vec<Vec<Expr>>;

pub(super) fn linear(sheet: &mut Sheet) -> Result<(), Vec<Diagnostic>> {
    let (equations, layout) = (sheet.equations, sheet.description.layout);
    let (held, directions) = (Held::new(sheet, true)?, sheet.notation.directions.clone());
    let mut pose = start_pose(sheet)?;
    let mut at_pose = |sheet: &mut Sheet, value: Expr| pose.of(sheet.reading.as_begun(value));
    sheet.heading("Small oscillations");
    explain(sheet, &held);

    // The constraints' forces turn with the pose, as a string's tension does, and so add to the stiffness.
    let mut forces = equations.forces.clone();
    if !held.rows.is_empty() {
        let given = forces.iter().copied().chain(held.rows.iter().map(|&row| -equations.rows[row].bias));
        let given = Vec::from_iter(given.map(|value| at_pose(sheet, value)));
        let solution = Gauss::new(sheet, &held, &mut at_pose).solve(&given);
        let solution = solution.ok_or_else(|| too_large(sheet, "the balance of forces"))?;
        for (&row, &value) in held.rows.iter().zip(&solution[layout.rates..]) {
            let name = Name::new("lambda", "\\lambda").sub(&sheet.notation.rows[row]).at_start();
            let force = sheet.define_as(&name, Stage::Parameter, value);
            equations.rows[row].gradient.iter().for_each(|&(rate, entry)| forces[rate] += entry * force);
        }
    }
    let damping: Matrix = forces.iter().map(|&force| gradient(-force, Kind::Rate, layout.rates)).collect();
    let standing = Vec::from_iter(forces.iter().map(|&force| sheet.lagrange.standing(force)));
    let stiffness: Matrix = standing.iter().map(|&force| sheet.lagrange.slopes(-force)).collect();
    let mut place = |sheet: &mut Sheet, matrix: Matrix| -> Matrix {
        matrix.into_iter().map(|row| row.into_iter().map(|entry| at_pose(sheet, entry)).collect()).collect()
    };
    let matrices = [mass_matrix(sheet), damping, stiffness].map(|matrix| place(sheet, matrix));
    check_finite(sheet, &matrices)?;
    for (letter, matrix) in ["M", "C", "K"].into_iter().zip(&matrices) {
        let pairs = (0..matrix.len()).flat_map(|i| (0..i).map(move |j| matrix[i][j] - matrix[j][i]));
        let is_symmetric = sheet.lengths(&Vec::from_iter(pairs)).iter().all(|&length| length == 0);
        write_matrix(sheet, letter, [&directions; 2], matrix, is_symmetric);
    }
    let unbalanced = place(sheet, vec![standing]).concat();
    write_vector(sheet, "f", &unbalanced);
    if !held.rows.is_empty() {
        let dense = |&row: &usize| {
            let mut entries = vec![Expr::ZERO; layout.rates];
            equations.rows[row].gradient.iter().for_each(|&(rate, entry)| entries[rate] = entry);
            entries
        };
        let gradients = place(sheet, held.rows.iter().map(dense).collect());
        let rows = Vec::from_iter(held.rows.iter().map(|&row| sheet.notation.rows[row].clone()));
        write_matrix(sheet, "G", [&rows, &directions], &gradients, false);
    } else if let [mass, _, stiffness] = &matrices
        && layout.rates == 1
    {
        sheet.note(words!["With no damping, the square of the angular frequency is"]);
        sheet.define(&Name::new("omega_squared", "\\omega_{n}^{2}"), stiffness[0][0] / mass[0][0]);
    }
    conserved_in_full(sheet);
    Ok(())
}

/// Puts the start in the place of the positions and the states, and zero in that of the rates.
fn start_pose(sheet: &mut Sheet) -> Result<Substitution, Vec<Diagnostic>> {
    sheet.start.map_err(<[Diagnostic]>::to_vec)?;
    let (layout, start) = (sheet.description.layout, values::start(sheet));
    let positions = (0..layout.positions).map(|i| (position(i), start[i]));
    let states = (0..layout.states).map(|i| (state(i), start[layout.positions + layout.rates + i]));
    Ok(Substitution::new(positions.chain(states).chain((0..layout.rates).map(|i| (rate(i), Expr::ZERO)))))
}

fn check_finite(sheet: &mut Sheet, matrices: &[Matrix; 3]) -> Result<(), Vec<Diagnostic>> {
    if sheet.at_start(&matrices.concat().concat())?.iter().all(|value| value.is_finite()) {
        return Ok(());
    }
    let message = format!("{}: at rest in the start pose, the equations have no finite slope", sheet.model.file());
    Err(vec![
        Diagnostic::error(message)
            .remedy("look for a root of zero or a division by a rate, or start from another pose"),
    ])
}

fn explain(sheet: &mut Sheet, held: &Held) {
    let description = sheet.description;
    sheet.note(words![
        "For a small shift ",
        Word::Math("d", r"\delta\mathbf{q}"),
        " from the start pose, at small rates, ",
        Word::Math(
            "M*d_ddot + C*d_dot + K*d equals f",
            r"\mathbf{M}\,\delta\ddot{\mathbf{q}} + \mathbf{C}\,\delta\dot{\mathbf{q}} + \mathbf{K}\,\delta\mathbf{q} = \mathbf{f}"
        ),
        ". The pose is one of rest only if ",
        Word::Math("f", r"\mathbf{f}"),
        " is zero."
    ]);
    if !held.rows.is_empty() {
        sheet.note(words![
            "The constraints keep ",
            Word::Math("G*d_dot at 0", r"\mathbf{G}\,\delta\dot{\mathbf{q}} = 0"),
            ", and the changes in their forces add ",
            Word::Math("G*lambda", r"\mathbf{G}^{\mathsf{T}}\delta\lambda"),
            " on the right."
        ]);
    }
    held.explain(sheet);
    let has_contacts = description.contacts.iter().any(|it| !held.rows.contains(&it.row));
    let remarks = [
        (
            description.coordinates.iter().any(|it| it.is_orientation()),
            "An orientation shifts by small turns about its own axes.",
        ),
        (description.layout.states > 0, "The states stay at their starting values."),
        (has_contacts || !description.collisions.is_empty(), "The contacts are taken to be open."),
        (description.frictions.iter().any(|it| it.bound == Bound::Given), "Friction that can stick is left out."),
        (
            description.layout.switches + description.layout.pieces > 0,
            "At a corner of a switch or a table, these are the slopes of one side.",
        ),
    ];
    remarks.into_iter().filter(|it| it.0).for_each(|it| sheet.note(words![it.1]));
}
