//! The rows that hold the motion from the start on, and of those the ones that are not redundant there.

use dalembert_expr::Expr;
use dalembert_system::Diagnostic;

use super::{Sheet, listed};
use crate::variables::multiplier;

/// A row is redundant if all but this share of it lies in the span of those before it.
const REDUNDANT: f64 = 1e-7;

/// A cable is taut if this much of each coordinate would take up its slack.
const TAUT: f64 = 1e-8;

#[derive(Default)]
pub(super) struct Held {
    /// Ascending.
    pub(super) rows: Vec<usize>,
    redundant: Vec<usize>,
    cables: Vec<usize>,
    /// Whether some motion has inertia only through these rows.
    pub(super) lends_inertia: bool,
}

impl Held {
    /// Those of the constraints; and, `with_cables`, of the inextensible cables that start taut.
    pub(super) fn new(sheet: &mut Sheet, with_cables: bool) -> Result<Self, Vec<Diagnostic>> {
        let (description, equations, size) = (sheet.description, sheet.equations, sheet.description.layout.rates);
        let cables = description.contacts.iter().filter(|it| with_cables && it.cable).map(|it| it.row);
        let candidates = (0..sheet.constraint_rows()).chain(cables).filter(|&row| !equations.rows[row].is_empty());
        let candidates = Vec::from_iter(candidates);
        if candidates.is_empty() {
            return Ok(Self::default());
        }
        let of_row = |&row: &usize| {
            let equation = &equations.rows[row];
            equation.gradient.iter().map(|entry| entry.1).chain([equation.value])
        };
        let roots = Vec::from_iter(equations.mass.iter().copied().chain(candidates.iter().flat_map(of_row)));
        let mut values = sheet.at_start(&roots)?.into_iter();
        let mut mass = vec![vec![0.0; size]; size];
        for (&(i, j), value) in description.mass_entries.iter().zip(&mut values) {
            (mass[i][j], mass[j][i]) = (value, value);
        }
        let mut gradients = Vec::new();
        for row in candidates {
            let mut gradient = vec![0.0; size];
            equations.rows[row].gradient.iter().zip(&mut values).for_each(|(entry, value)| gradient[entry.0] = value);
            let slack = values.next().unwrap_or(0.0);
            if row < sheet.constraint_rows() || slack <= TAUT * length(&gradient) {
                gradients.push((row, gradient));
            }
        }
        let (mut held, mut span) = (Self::default(), Vec::new());
        let longest = gradients.iter().map(|it| length(&it.1)).fold(0.0, f64::max);
        for (row, gradient) in gradients {
            let least = REDUNDANT * length(&gradient).max(REDUNDANT * longest);
            if extend(&mut span, gradient, least) { &mut held.rows } else { &mut held.redundant }.push(row);
            held.cables.extend(Some(row).filter(|&row| row >= sheet.constraint_rows()));
        }
        span.clear();
        let roots = Vec::from_iter((0..size).map(|i| mass[i][i].abs().sqrt()));
        let scaled = |i: usize| Vec::from_iter((0..size).map(|j| mass[i][j] / (roots[i] * roots[j])));
        held.lends_inertia = roots.contains(&0.0) || !(0..size).all(|i| extend(&mut span, scaled(i), REDUNDANT));
        Ok(held)
    }

    /// Says what has been assumed.
    pub(super) fn explain(&self, sheet: &mut Sheet) {
        let forces = |sheet: &Sheet, rows: &[usize]| listed(rows.iter().map(|&row| sheet.symbol(multiplier(row))));
        if !self.cables.is_empty() {
            let (lead, tensions) = ("The cables that start taut are taken to stay so, as they do while ", &self.cables);
            sheet.note([words![lead], forces(sheet, tensions), words![" cannot turn negative."]].concat());
        }
        if !self.redundant.is_empty() {
            let lead = words!["The rows of "];
            let rest = words![" follow from the others at the start, and are given no force."];
            sheet.note([lead, forces(sheet, &self.redundant), rest].concat());
        }
    }

    /// The force of each row that was left out, which is 0.
    pub(super) fn unloaded(&self) -> impl Iterator<Item = Expr> {
        self.redundant.iter().map(|&row| multiplier(row))
    }
}

fn length(vector: &[f64]) -> f64 {
    vector.iter().map(|part| part * part).sum::<f64>().sqrt()
}

/// Adds a vector to an orthonormal basis, if more than `least` of it lies outside.
fn extend(basis: &mut Vec<Vec<f64>>, mut vector: Vec<f64>, least: f64) -> bool {
    // Twice, since once loses the digits that cancel.
    for unit in basis.iter().chain(&*basis) {
        let share: f64 = unit.iter().zip(&vector).map(|(a, b)| a * b).sum();
        vector.iter_mut().zip(unit).for_each(|(part, unit)| *part -= share * unit);
    }
    let left = length(&vector);
    basis.extend((left > least).then(|| vector.iter().map(|part| part / left).collect()));
    left > least
}
