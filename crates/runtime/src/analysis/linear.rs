//! The linear model about a state, in independent states.

use std::fmt;

use dalembert_system::{Diagnostic, Kernel, Layout};
use nalgebra::{Complex, DMatrix, DVector};
use serde::Serialize;

use super::eigen::Spectrum;
use super::modes::{self, Mode};
use super::point::{Direction, Point};
use super::subspaces::{all_finite, largest};
use super::variation::{Change, Holds, Variation};
use crate::phrases::{aligned, readable};

/// Matrices wider than this are left out of the text.
const WIDEST_SHOWN: usize = 12;
/// Each switch that sits on its corner costs another linearisation to check.
const MOST_CORNERS: usize = 8;

/// ẋ = A·x + B·u and y = C·x + D·u, for small departures from a state. Matrices are lists of rows.
///
/// It prints as a table of the modes, and serialises as `dalembert linearize --json` prints it.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Linearization {
    /// The names of x: the independent positions, the independent rates, then the model's `states`. An orientation `R`
    /// has the positions `R.rx`, `R.ry` and `R.rz`: small rotations about its own axes.
    pub states: Vec<String>,
    /// The parameters that are u.
    pub inputs: Vec<String>,
    /// The columns that are y.
    pub outputs: Vec<String>,
    /// ∂ẋ/∂x.
    #[serde(rename = "A")]
    pub a: Vec<Vec<f64>>,
    /// ∂ẋ/∂u.
    #[serde(rename = "B")]
    pub b: Vec<Vec<f64>>,
    /// ∂y/∂x.
    #[serde(rename = "C")]
    pub c: Vec<Vec<f64>>,
    /// ∂y/∂u.
    #[serde(rename = "D")]
    pub d: Vec<Vec<f64>>,
    /// Those of A, as `[re, im]`, ascending in size.
    pub eigenvalues: Vec<[f64; 2]>,
    /// |λ|/2π of each complex pair, ascending.
    pub frequencies_hz: Vec<f64>,
    /// The eigenvalues other than zero, with their shapes.
    pub modes: Vec<Mode>,
}

/// The changes that each independent state causes.
pub(super) struct StateMatrix {
    independents: Vec<usize>,
    changes: Vec<Change>,
    pub(super) a: DMatrix<f64>,
}

impl StateMatrix {
    pub(super) fn new(point: &Point, variation: &Variation) -> Self {
        let independents = variation.independents();
        let changes: Vec<_> = independents.iter().map(|&i| variation.change(Some(i), point.no_direction())).collect();
        Self { a: slopes(&independents, &changes), independents, changes }
    }

    /// The eigenvalues; `slow` is a rate, in 1/s, that the model would count as slow.
    pub(super) fn spectrum(&self, point: &Point, slow: f64) -> Result<Spectrum, Diagnostic> {
        require_finite(&self.a, &self.names(point), &self.names(point))?;
        Spectrum::new(&self.a, slow).ok_or_else(|| {
            Diagnostic::error("the eigenvalues could not be found")
                .remedy("look for a mass or a stiffness of an extreme size, and for wrong units")
        })
    }

    fn names(&self, point: &Point) -> Vec<String> {
        let (layout, mut names) = (point.layout(), point.names());
        let rates = point.description().columns[layout.rate_range()].iter().map(|column| column.name.clone());
        names.splice(layout.rates..layout.rates, rates);
        self.independents.iter().map(|&index| names[index].clone()).collect()
    }
}

fn slopes(independents: &[usize], changes: &[Change]) -> DMatrix<f64> {
    DMatrix::from_fn(independents.len(), changes.len(), |i, j| changes[j].slopes[independents[i]])
}

/// Each input is a parameter, with the change of the constants that a unit change of it makes.
pub(super) fn linearize(
    point: &Point,
    holds: &Holds,
    inputs: Vec<(usize, Vec<f64>)>,
    outputs: &[usize],
    slow: f64,
    warnings: &mut Vec<Diagnostic>,
) -> Result<Linearization, Diagnostic> {
    let description = point.description();
    let variation = Variation::new(point, holds);
    let matrix = StateMatrix::new(point, &variation);
    let states = matrix.names(point);
    let input_names: Vec<_> = inputs.iter().map(|input| description.parameters[input.0].name.clone()).collect();
    let output_names: Vec<_> = outputs.iter().map(|&column| description.columns[column].name.clone()).collect();
    let by_input = |(_, constants)| variation.change(None, Direction { constants, ..point.no_direction() });
    let driven: Vec<_> = inputs.into_iter().map(by_input).collect();
    let observed = |changes: &[Change]| {
        let wanted = changes.iter().filter(|_| !outputs.is_empty());
        let columns: Vec<_> = wanted.map(|change| point.call(Kernel::Outputs, Some(&change.direction))).collect();
        DMatrix::from_fn(outputs.len(), changes.len(), |i, j| columns[j][outputs[i]])
    };
    let (b, c, d) = (slopes(&matrix.independents, &driven), observed(&matrix.changes), observed(&driven));

    let spectrum = matrix.spectrum(point, slow)?;
    require_finite(&b, &states, &input_names)?;
    require_finite(&c, &output_names, &states)?;
    require_finite(&d, &output_names, &input_names)?;
    let names = point.names();
    let motions = DMatrix::from_fn(names.len(), states.len(), |i, j| Complex::from(matrix.changes[j].motion[i]));
    let modes = modes::modes(&spectrum, &names, |vector| &motions * vector);

    warnings.extend(unsteadiness(point, &matrix, &states));
    warnings.extend(corners(point, holds, &matrix.a));
    if !matrix.changes.iter().chain(&driven).all(|change| change.consistent) {
        let message = "the constraints are singular at this pose: the linear model has motions that they forbid nearby";
        warnings.push(Diagnostic::warning(message).remedy("linearize a little away from it, with `--set`"));
    }
    let rows = |matrix: &DMatrix<f64>| matrix.row_iter().map(|row| row.iter().map(|x| x + 0.0).collect()).collect();
    Ok(Linearization {
        a: rows(&matrix.a),
        b: rows(&b),
        c: rows(&c),
        d: rows(&d),
        states,
        inputs: input_names,
        outputs: output_names,
        eigenvalues: spectrum.values.iter().map(|value| [value.re, value.im]).collect(),
        frequencies_hz: modes.iter().filter_map(|mode| mode.frequency_hz).collect(),
        modes,
    })
}

fn require_finite(matrix: &DMatrix<f64>, rows: &[String], columns: &[String]) -> Result<(), Diagnostic> {
    let Some(index) = matrix.iter().position(|entry| !entry.is_finite()) else { return Ok(()) };
    let (row, column) = (&rows[index % rows.len()], &columns[index / rows.len()]);
    Err(Diagnostic::error(format!("the equation for `{row}` has no derivative by `{column}` at this state"))
        .remedy("a square root or a distance at zero has none; linearize a little away from it, with `--set`"))
}

/// Eigenvalues describe a motion only if its rates and states stay as they are: their first two derivatives vanish.
fn unsteadiness(point: &Point, matrix: &StateMatrix, names: &[String]) -> Option<Diagnostic> {
    let all = [point.rates(), point.accelerations(), point.terms(None).state_rates.as_slice()].concat();
    let first = DVector::from_iterator(names.len(), matrix.independents.iter().map(|&index| all[index]));
    let (second, noise) = (&matrix.a * &first, 1e-7 * largest(&first));
    let size = 1.0 + largest(&point.inputs[Layout::TIME + 1..point.layout().work()]);
    let changing = (0..names.len()).find(|&i| {
        let (row, acts) = (largest(matrix.a.row(i).iter()), largest(matrix.a.column(i).iter()) > 0.0);
        let floor = 1e-7 + 1e-12 * row * size;
        let moves = first[i].abs() > floor || second[i].abs() > (noise + floor) * (1.0 + row);
        matrix.independents[i] >= point.layout().rates && acts && moves
    })?;
    let message = format!("`{}` is changing: this is neither rest nor steady motion", names[changing]);
    Some(
        Diagnostic::warning(message + ", so the modes describe this instant alone")
            .remedy("add `--at-equilibrium` for the modes about the rest pose"),
    )
}

/// Warns of each switch whose guard is at zero, if the other side of it has another linear model.
fn corners(point: &Point, holds: &Holds, a: &DMatrix<f64>) -> Vec<Diagnostic> {
    let guards = point.call(Kernel::Guards, None);
    let switches = point.description().switches.iter().zip(point.layout().switch_range());
    let cornered = switches.filter(|(switch, _)| guards[switch.guard].abs() < 1e-12).take(MOST_CORNERS);
    let differs = |slot: usize, sign: f64| {
        let mut other = point.clone();
        other.inputs[slot] = sign;
        let other = StateMatrix::new(&other, &Variation::new(&other, holds)).a;
        other.shape() != a.shape() || !all_finite(&other) || largest(&(other - a)) > 1e-9 * largest(a)
    };
    let forces = |slot: usize, sign: f64| {
        let mut other = point.clone();
        other.inputs[slot] = sign;
        other.terms(None).excess
    };
    let jumps = |slot: usize| largest(&(forces(slot, 1.0) - forces(slot, -1.0))) > 1e-9 * (1.0 + largest(a));
    let mut warnings: Vec<_> = cornered
        .filter(|&(_, slot)| jumps(slot) || [-1.0, 1.0].iter().any(|&s| s != point.inputs[slot] && differs(slot, s)))
        .map(|(switch, _)| {
            Diagnostic::warning(format!("`{}` is exactly where it switches: no one linear model holds", switch.name))
                .at(&switch.place)
                .remedy("linearize on the side that you mean, with `--set` or `--at-equilibrium`")
        })
        .collect();
    warnings.dedup();
    warnings
}

impl fmt::Display for Linearization {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        if self.states.is_empty() {
            writeln!(out, "no states: nothing is free to move")?;
        } else {
            writeln!(out, "states: {}\n", self.states.join(", "))?;
        }
        modes::table(out, &self.modes, self.eigenvalues.iter().filter(|value| **value == [0.0; 2]).count())?;
        if self.states.len() > WIDEST_SHOWN {
            return writeln!(out, "\nthe matrices are too wide to show; `--json` prints them");
        }
        let rate = largest(self.eigenvalues.iter().flatten());
        let (x, u, y) = (&self.states, &self.inputs, &self.outputs);
        for (name, matrix, rows, columns) in
            [("A", &self.a, x, x), ("B", &self.b, x, u), ("C", &self.c, y, x), ("D", &self.d, y, u)]
        {
            if rows.is_empty() || columns.is_empty() {
                continue;
            }
            let mut lines = vec![[&[name.to_owned()], &columns[..]].concat()];
            lines
                .extend(rows.iter().zip(cells(matrix, rate)).map(|(name, cells)| [vec![name.clone()], cells].concat()));
            write!(out, "\n{}", aligned(&lines))?;
        }
        Ok(())
    }
}

/// An entry that is mere rounding shows as 0. That is judged by the fastest `rate` too, since in a slow model of great
/// size the entries that matter can be tiny.
fn cells(matrix: &[Vec<f64>], rate: f64) -> impl Iterator<Item = Vec<String>> {
    let noise = 1e-14 * largest(matrix.iter().flatten()).min(rate.max(rate * rate));
    let cell = move |&entry: &f64| readable(if entry.abs() < noise { 0.0 } else { entry }, 6);
    matrix.iter().map(move |row| row.iter().map(cell).collect())
}
