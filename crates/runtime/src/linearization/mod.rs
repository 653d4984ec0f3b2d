//! The linear model about a state, in independent states.

mod doubts;
mod eigen;
mod modes;
mod ports;
mod response;
mod variation;

use dalembert_system::{Diagnostic, Kernel};
use nalgebra::{Complex, DMatrix, DVector};

use crate::equations::RowBuffer;
use crate::phrases::variable_names;
use crate::plant::Plant;
use crate::scaling::Scaling;
use crate::state::{State, branches};
pub(crate) use doubts::Doubts;
use eigen::Spectrum;
pub use modes::{Mode, Share, UNDAMPED};
pub use ports::Ports;
pub use response::Transfer;
use variation::{Change, Variation};

/// ẋ = A·x + B·u and y = C·x + D·u. The fields are those of the library's type.
#[derive(Clone, Debug)]
#[expect(missing_docs, reason = "see docs/analysis.md")]
pub struct Linearization {
    pub states: Vec<String>,
    pub inputs: Vec<String>,
    pub outputs: Vec<String>,
    pub a: Vec<Vec<f64>>,
    pub b: Vec<Vec<f64>>,
    pub c: Vec<Vec<f64>>,
    pub d: Vec<Vec<f64>>,
    pub eigenvalues: Vec<[f64; 2]>,
    pub frequencies_hz: Vec<f64>,
    pub modes: Vec<Mode>,
}

/// The changes that each independent state causes.
struct StateMatrix {
    independents: Vec<usize>,
    /// The unit of each.
    units: DVector<f64>,
    changes: Vec<Change>,
    a: DMatrix<f64>,
}

impl StateMatrix {
    fn new(state: &State, scaling: &Scaling, variation: &mut Variation) -> Self {
        let (independents, count) = (variation.independents(), state.layout().rates);
        let fixed = vec![0.0; state.constants().len()];
        let changes: Vec<_> = independents.iter().map(|&i| variation.change(Some(i), fixed.clone())).collect();
        let unit = |&index: &usize| match index.checked_sub(count) {
            None => scaling.units[index],
            Some(index) => scaling.units[index] * if index < count { scaling.pace } else { 1.0 },
        };
        let units = DVector::from_iterator(independents.len(), independents.iter().map(unit));
        Self { a: slopes(&independents, &changes), independents, units, changes }
    }

    /// A, with the states and the time in their units.
    fn dimensionless(&self, scaling: &Scaling) -> DMatrix<f64> {
        self.a.map_with_location(|i, j, entry| entry * self.units[j] / (self.units[i] * scaling.pace))
    }

    fn spectrum(&self, state: &State, scaling: &Scaling) -> Result<Spectrum, Diagnostic> {
        require_finite(&self.a, &self.names(state), &self.names(state))?;
        Spectrum::new(&self.a, &self.units, scaling.pace).ok_or_else(no_eigenvalues)
    }

    fn names(&self, state: &State) -> Vec<String> {
        let (layout, mut names) = (state.layout(), variable_names(state.description()));
        let rates = state.description().columns[layout.rate_range()].iter().map(|column| column.name.clone());
        names.splice(layout.rates..layout.rates, rates);
        self.independents.iter().map(|&index| names[index].clone()).collect()
    }
}

fn slopes(independents: &[usize], changes: &[Change]) -> DMatrix<f64> {
    DMatrix::from_fn(independents.len(), changes.len(), |i, j| changes[j].slopes[independents[i]])
}

/// Each input is a parameter, with the change of the constants that a unit change of it makes.
pub(crate) fn linearize(
    plant: &Plant,
    inputs: Vec<(usize, Vec<f64>)>,
    outputs: &[usize],
) -> Result<(Linearization, Doubts), Diagnostic> {
    let plant = &off_surfaces(plant);
    let (state, description, scaling) = (&plant.state, plant.description(), &Scaling::new(&plant.state, &plant.scales));
    if let Some((index, _)) = inputs.iter().find(|(_, slopes)| state.shapes_depend_on(|slot| slopes[slot] != 0.0)) {
        let parameter = &description.parameters[*index];
        let message = format!("`{}` cannot be an input: it changes a shape that collides", parameter.name);
        return Err(Diagnostic::error(message).at(&parameter.place).remedy("to move a shape, move its frame"));
    }
    let mut variation = Variation::new(plant, state, scaling);
    let matrix = StateMatrix::new(state, scaling, &mut variation);
    let states = matrix.names(state);
    let input_names: Vec<_> = inputs.iter().map(|input| description.parameters[input.0].name.clone()).collect();
    let output_names: Vec<_> = outputs.iter().map(|&column| description.columns[column].name.clone()).collect();
    let by_input = |(_, constants)| variation.change(None, constants);
    let driven: Vec<_> = inputs.into_iter().map(by_input).collect();
    let observed = |changes: &[Change]| {
        let wanted = changes.iter().filter(|_| !outputs.is_empty());
        let column = |Change { direction: (inputs, constants), .. }: &Change| {
            let mut slopes = vec![0.0; description.columns.len()];
            state.tangent_into(Kernel::Outputs, inputs, constants, &mut slopes);
            slopes
        };
        let columns: Vec<_> = wanted.map(column).collect();
        DMatrix::from_fn(outputs.len(), changes.len(), |i, j| columns[j][outputs[i]])
    };
    let (b, c, d) = (slopes(&matrix.independents, &driven), observed(&matrix.changes), observed(&driven));

    let spectrum = matrix.spectrum(state, scaling)?;
    require_finite(&b, &states, &input_names)?;
    require_finite(&c, &output_names, &states)?;
    require_finite(&d, &output_names, &input_names)?;
    let names = variable_names(description);
    let motions = DMatrix::from_fn(names.len(), states.len(), |i, j| Complex::from(matrix.changes[j].motion[i]));
    let modes = modes::modes(&spectrum, &names, |vector| &motions * vector);

    let doubts = Doubts::new(plant, scaling, &matrix, &driven);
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

/// Whether this change of the constants moves a frame, or a row that holds.
pub(crate) fn places_anything(plant: &Plant, constants: &[f64]) -> bool {
    let (state, description) = (&plant.state, plant.description());
    let (still, binding) = (vec![0.0; state.inputs().len()], plant.mode().binding());
    let mut poses = vec![0.0; description.outputs(Kernel::Scene)];
    state.system().tangent(Kernel::Scene, (state.inputs(), &still), (state.constants(), constants), &mut poses);
    let mut buffer = RowBuffer::new(description);
    let rows = buffer.along(state, binding, &still, constants);
    poses.iter().take(12 * description.frames.len()).any(|&slope| slope != 0.0)
        || binding.iter().any(|&row| rows.value(row) != 0.0 || rows.speed(row) != 0.0)
}

/// Those of a matrix whose entries are in like units, ascending in size. `least` is a size that counts as small.
pub(crate) fn eigenvalues(matrix: &DMatrix<f64>, least: f64) -> Result<Vec<Complex<f64>>, Diagnostic> {
    let units = DVector::from_element(matrix.nrows(), 1.0);
    let spectrum = crate::subspaces::all_finite(matrix).then(|| Spectrum::new(matrix, &units, least));
    spectrum.flatten().map(|spectrum| spectrum.values).ok_or_else(no_eigenvalues)
}

fn no_eigenvalues() -> Diagnostic {
    Diagnostic::error("the eigenvalues could not be found")
        .remedy("look for a mass or a stiffness of an extreme size, and for wrong units")
}

/// A copy in which each switch is on the side of its guard, where a run may be sliding between both.
pub(crate) fn off_surfaces(plant: &Plant) -> Plant {
    let mut plant = plant.clone();
    if plant.sliding.is_active() {
        plant.sliding.release(&mut plant.state);
        branches::take(&mut plant.state);
    }
    plant
}

fn require_finite(matrix: &DMatrix<f64>, rows: &[String], columns: &[String]) -> Result<(), Diagnostic> {
    let Some(index) = matrix.iter().position(|entry| !entry.is_finite()) else { return Ok(()) };
    let (row, column) = (&rows[index % rows.len()], &columns[index / rows.len()]);
    Err(Diagnostic::error(format!("the equation for `{row}` has no derivative by `{column}` at this state"))
        .remedy("a square root or a distance at zero has none; linearize a little away from it, with `--set`"))
}
