//! The linear model about a state, in independent states.

mod doubts;
mod eigen;
mod modes;
mod variation;

use dalembert_system::{Diagnostic, Kernel};
use nalgebra::{Complex, DMatrix};
use serde::Serialize;

use super::point::{Direction, Point};
use super::subspaces::largest;
pub(super) use doubts::Doubts;
use eigen::Spectrum;
pub use modes::{Mode, Share};
use variation::{Change, Variation};

/// ẋ = A·x + B·u and y = C·x + D·u. The fields are the keys of `dalembert linearize --json`.
#[derive(Clone, Debug, Serialize)]
#[expect(missing_docs, reason = "see docs/analysis.md")]
pub struct Linearization {
    pub states: Vec<String>,
    pub inputs: Vec<String>,
    pub outputs: Vec<String>,
    #[serde(rename = "A")]
    pub a: Vec<Vec<f64>>,
    #[serde(rename = "B")]
    pub b: Vec<Vec<f64>>,
    #[serde(rename = "C")]
    pub c: Vec<Vec<f64>>,
    #[serde(rename = "D")]
    pub d: Vec<Vec<f64>>,
    pub eigenvalues: Vec<[f64; 2]>,
    pub frequencies_hz: Vec<f64>,
    pub modes: Vec<Mode>,
}

/// Which one-sided and frictional rows hold.
pub(super) struct Holds {
    /// For each contact.
    pub(super) closed: Vec<bool>,
    /// For each friction.
    pub(super) stuck: Vec<bool>,
}

/// The changes that each independent state causes.
struct StateMatrix {
    independents: Vec<usize>,
    changes: Vec<Change>,
    a: DMatrix<f64>,
}

impl StateMatrix {
    fn new(point: &Point, variation: &Variation) -> Self {
        let independents = variation.independents();
        let changes: Vec<_> = independents.iter().map(|&i| variation.change(Some(i), point.no_direction())).collect();
        Self { a: slopes(&independents, &changes), independents, changes }
    }

    fn spectrum(&self, point: &Point, duration: f64) -> Result<Spectrum, Diagnostic> {
        require_finite(&self.a, &self.names(point), &self.names(point))?;
        // A model of planets says by its duration or its size that its slowest rates are no rounding errors.
        let size = largest(&point.inputs[point.layout().position_range()]);
        let slow = (10.0 / duration).min(1e3 / size.sqrt()).min(1.0);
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
    duration: f64,
) -> Result<(Linearization, Doubts), Diagnostic> {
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

    let spectrum = matrix.spectrum(point, duration)?;
    require_finite(&b, &states, &input_names)?;
    require_finite(&c, &output_names, &states)?;
    require_finite(&d, &output_names, &input_names)?;
    let names = point.names();
    let motions = DMatrix::from_fn(names.len(), states.len(), |i, j| Complex::from(matrix.changes[j].motion[i]));
    let modes = modes::modes(&spectrum, &names, |vector| &motions * vector);

    let doubts = Doubts::new(point, holds, &matrix, &driven, duration);
    let rows = |matrix: &DMatrix<f64>| matrix.row_iter().map(|row| row.iter().map(|x| x + 0.0).collect()).collect();
    let linear = Linearization {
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
    };
    Ok((linear, doubts))
}

fn require_finite(matrix: &DMatrix<f64>, rows: &[String], columns: &[String]) -> Result<(), Diagnostic> {
    let Some(index) = matrix.iter().position(|entry| !entry.is_finite()) else { return Ok(()) };
    let (row, column) = (&rows[index % rows.len()], &columns[index / rows.len()]);
    Err(Diagnostic::error(format!("the equation for `{row}` has no derivative by `{column}` at this state"))
        .remedy("a square root or a distance at zero has none; linearize a little away from it, with `--set`"))
}
