//! The sections of each form, in their order.

mod hamilton;
mod linear;
mod matrix;
mod solved;
mod steps;

use dalembert_expr::Expr;
use dalembert_system::Diagnostic;

use super::conserved::conserved;
use super::impact_maps::impact_maps;
use super::{Claim, Entry, Form, Name, Sheet, alone, balances, motion, rows, symbols, values};

pub(super) fn write(sheet: &mut Sheet) -> Result<(), Vec<Diagnostic>> {
    symbols::declare_variables(sheet);
    let start = values::declare_start(sheet);
    symbols::hint_at_definitions(sheet);
    if sheet.form != Some(Form::Linear) {
        symbols::orientations(sheet);
    }
    rows::levers(sheet);
    match sheet.form {
        None => whole(sheet)?,
        Some(Form::Steps) => steps::steps(sheet),
        Some(Form::Matrix) => matrix::matrix(sheet),
        Some(Form::Solved) => solved::solved(sheet)?,
        Some(Form::Hamilton) => hamilton::hamilton(sheet)?,
        Some(Form::Linear) => linear::linear(sheet)?,
    }
    values::remembered(sheet);
    let before = sheet.entries.len();
    values::values(sheet, &start);
    let count = sheet.entries.len() - before;
    values::tables(sheet);
    if !sheet.is_complete() {
        sheet.entries[before..].rotate_left(count);
    }
    Ok(())
}

/// With no form: all that a run works from.
fn whole(sheet: &mut Sheet) -> Result<(), Vec<Diagnostic>> {
    let energies = motion::energies(sheet);
    let pushed = motion::motion(sheet);
    motion::states(sheet);
    rows::constraints(sheet, sheet.is_complete());
    let gradients = rows::contacts(sheet, &pushed);
    if sheet.is_complete() {
        balances::balances(sheet, &gradients, energies);
    } else {
        impact_maps(sheet)?;
    }
    motion::events(sheet);
    if !sheet.is_complete() {
        conserved(sheet, &sheet.equations.momentum(), motion::hamiltonian(sheet, energies));
    }
    motion::outputs(sheet);
    Ok(())
}

/// All that acts beside the equations of motion. `pushed` has the symbol for the force of contacts on each rate.
fn other_equations(sheet: &mut Sheet, pushed: &[Option<usize>], with_derivatives: bool) {
    motion::states(sheet);
    rows::constraints(sheet, with_derivatives);
    rows::contacts(sheet, pushed);
    motion::events(sheet);
}

/// In the positions and the rates.
fn conserved_in_full(sheet: &mut Sheet) {
    conserved(sheet, &sheet.equations.momentum(), sheet.equations.hamiltonian);
}

/// In plain text a line for each entry, and of a symmetric matrix only the upper half.
fn write_matrix(
    sheet: &mut Sheet,
    letter: &str,
    [rows, columns]: [&[Name]; 2],
    entries: &[Vec<Expr>],
    is_symmetric: bool,
) {
    let name = |i: usize, j: usize| {
        let name = Name::new(letter, letter).sub(&rows[i]);
        columns.get(j).map_or(name.clone(), |column| name.sub(column))
    };
    let mut all: Vec<Vec<(usize, _)>> = Vec::new();
    for (i, row) in entries.iter().enumerate() {
        let entry = |(j, &value): (usize, &Expr)| match is_symmetric && j < i {
            true => all[j][i].clone(),
            false => (sheet.symbols.add(&name(i, j)), alone(value)),
        };
        all.push(row.iter().enumerate().map(entry).collect());
    }
    if sheet.is_typeset {
        let symbol = sheet.symbols.add(&Name::new(letter, &format!("\\mathbf{{{letter}}}")));
        return sheet.add(Entry::Matrix(symbol, all));
    }
    for (i, row) in all.into_iter().enumerate() {
        let own = row.into_iter().skip(if is_symmetric { i } else { 0 });
        own.for_each(|(symbol, value)| sheet.line(symbol, Claim::Defines, value));
    }
}

/// A value for each rate.
fn write_vector(sheet: &mut Sheet, letter: &str, values: &[Expr]) {
    let (directions, column) = (sheet.notation.directions.clone(), Vec::from_iter(values.iter().map(|&it| vec![it])));
    write_matrix(sheet, letter, [&directions, &[]], &column, false);
}

/// A matrix has a line for each entry, zeros too.
const MOST_RATES: usize = 300;

/// M, in full.
fn mass_matrix(sheet: &Sheet) -> Vec<Vec<Expr>> {
    let size = sheet.description.layout.rates;
    let mut matrix = vec![vec![Expr::ZERO; size]; size];
    for (&(i, j), &entry) in sheet.description.mass_entries.iter().zip(&sheet.equations.mass) {
        (matrix[i][j], matrix[j][i]) = (entry, entry);
    }
    matrix
}

/// Refuses a model whose matrices would be too large to print.
pub(in crate::emit) fn check_size(form: Option<Form>, rates: usize, file: &str) -> Result<(), Vec<Diagnostic>> {
    if rates > MOST_RATES && matches!(form, Some(Form::Matrix | Form::Linear)) {
        let message = format!("{file}: the model has {rates} rates, and the limit for a matrix is {MOST_RATES}");
        return Err(vec![
            Diagnostic::error(message).remedy("print a smaller part of the model, or leave out `--form`"),
        ]);
    }
    Ok(())
}

pub(super) fn too_large(sheet: &Sheet, what: &str) -> Vec<Diagnostic> {
    let (rates, rows) = (sheet.description.layout.rates, sheet.constraint_rows());
    let with = if rows > 0 { format!(" and {rows} rows of constraints") } else { String::new() };
    let message =
        format!("{}: with {rates} coupled rates{with}, {what} is too large to solve in symbols", sheet.model.file());
    vec![
        Diagnostic::error(message)
            .remedy("use `--form matrix`, which is not solved; `eval` and `linearize` give numbers"),
    ]
}
