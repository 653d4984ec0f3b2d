//! Why a linear model may mislead.

use dalembert_system::{Diagnostic, Kernel, Layout, Lookup, Place, Severity, Table};
use nalgebra::{DMatrix, DVector};

use super::StateMatrix;
use super::variation::{Change, Variation};
use crate::equations::{Pole, TOO_NEAR};
use crate::phrases::listed;
use crate::plant::Plant;
use crate::scales::LEAST_STEPS;
use crate::scaling::{Scaling, unbalanced};
use crate::state::State;
use crate::subspaces::{all_finite, largest};

/// Each corner costs another linearisation or two to check.
const MOST_CORNERS: usize = 8;
/// A guard this near to a corner, for its size, lies on it.
const ON_CORNER: f64 = 1e-12;

pub(crate) struct Doubts {
    pub(crate) warnings: Vec<Diagnostic>,
    /// Of the closed contacts that carry no load, which the linear model takes for glued.
    pub(crate) unloaded: Option<Diagnostic>,
    /// Whether the linear model holds on one side of the state at most.
    pub(crate) cornered: bool,
}

impl Doubts {
    /// `driven` are the changes that the inputs cause.
    pub(super) fn new(plant: &Plant, scaling: &Scaling, matrix: &StateMatrix, driven: &[Change]) -> Self {
        let (state, a) = (&plant.state, matrix.dimensionless(scaling));
        let mut warnings = Vec::from_iter(unsteadiness(state, scaling, matrix).or_else(|| shaking(plant, scaling)));
        let felt =
            corners(state, scaling).into_iter().take(MOST_CORNERS).filter(|corner| corner.is_felt(plant, scaling, &a));
        let corners: Vec<_> = felt.map(|corner| corner.warning()).collect();
        let cornered = !corners.is_empty();
        warnings.extend(corners);
        if !matrix.changes.iter().chain(driven).all(|change| change.consistent) {
            let message = "the constraints are singular at this pose: the linear model allows motions that the \
                 constraints forbid at nearby poses";
            warnings.push(Diagnostic::warning(message).remedy("linearize a little away from it, with `--set`"));
        }
        let pole =
            Pole::nearest(state, &scaling.units.as_slice()[..state.layout().rates]).filter(|it| it.distance < TOO_NEAR);
        warnings.extend(pole.map(|pole| {
            pole.explain(state, Severity::Warning, "; this close to the singularity, modes are missing or wrong")
        }));
        Self { warnings, unloaded: unloaded(plant, scaling), cornered }
    }
}

/// Eigenvalues describe a motion only if its rates and states stay as they are: their first two derivatives vanish.
fn unsteadiness(state: &State, scaling: &Scaling, matrix: &StateMatrix) -> Option<Diagnostic> {
    let (layout, names, a) = (state.layout(), matrix.names(state), matrix.dimensionless(scaling));
    let (accelerations, whole) = (&state.inputs()[layout.acceleration_range()], unbalanced(state, None));
    let all = [state.rates(), accelerations, &whole.as_slice()[layout.rates..]].concat();
    let first = DVector::from_fn(names.len(), |i, _| all[matrix.independents[i]] / (matrix.units[i] * scaling.pace));
    let (second, noise) = (&a * &first, 1e-7 * largest(&first));
    let speeds = state.rates().iter().zip(&scaling.units).map(|(rate, unit)| rate.abs() / (unit * scaling.pace));
    let size = 1.0 + speeds.fold(largest(&scaling.values(state)), f64::max);
    let changing = (0..names.len()).find(|&i| {
        let own = matrix.independents[i].checked_sub(2 * layout.rates);
        let is_felt = own.is_none_or(|index| state.description().states[index].acts);
        let (row, acts) = (largest(a.row(i).iter()), is_felt && largest(a.column(i).iter()) > 0.0);
        let floor = 1e-7 + 1e-12 * row * size;
        let moves = first[i].abs() > floor || second[i].abs() > (noise + floor) * (1.0 + row);
        matrix.independents[i] >= layout.rates && acts && moves
    })?;
    let message = format!("`{}` is changing: this is neither rest nor steady motion", names[changing]);
    Some(
        Diagnostic::warning(message + ", so the modes describe this instant alone")
            .remedy("`linearize --at-equilibrium` gives the modes about the rest pose, if no drive keeps it moving"),
    )
}

/// At rest, whether a stiffness or a damping changes with time, as that of a pendulum on a shaken pivot does.
fn shaking(Plant { state, scales, .. }: &Plant, scaling: &Scaling) -> Option<Diagnostic> {
    let (direction, duration) = (scaling.scattered(state, 1), LEAST_STEPS * scales.sizes().horizon());
    let slopes = |wait: f64| {
        let later = with_input(state, Layout::TIME, state.time() + wait);
        unbalanced(&later, Some(&direction)).component_mul(&scaling.weights)
    };
    let now = slopes(0.0);
    // Odd parts of the run, which no period is likely to divide.
    let changes = [0.0137, 0.3719].iter().any(|part| largest(&(slopes(part * duration) - &now)) > 1e-3 * largest(&now));
    (changes && largest(state.rates()) == 0.0).then(|| {
        Diagnostic::warning("a stiffness or a damping changes with time, so the modes describe this instant alone")
            .remedy(
                "judge stability by a run: parametric excitation can make a stable pose unstable, or an \
                 unstable one stable",
            )
    })
}

fn unloaded(plant: &Plant, scaling: &Scaling) -> Option<Diagnostic> {
    let loads = Vec::from_iter(plant.state.forces().iter().zip(0..).map(|(force, row)| force * scaling.row_unit(row)));
    let closed = plant.mode().closed().iter().map(|&contact| &plant.description().contacts[contact]);
    let idle: Vec<_> = closed.filter(|contact| loads[contact.row] <= 1e-12 * largest(&loads)).collect();
    let (place, names) = (&idle.first()?.place, listed(idle.iter().map(|contact| contact.name.as_str())));
    let warning = Diagnostic::warning(format!("the linear model keeps {names} closed, though no load presses there"));
    Some(warning.at(place).remedy("for the modes with it open, start a little away from it, with `--set`"))
}

fn with_input(state: &State, input: usize, value: f64) -> State {
    let mut other = state.clone();
    other.inputs_mut()[input] = value;
    other
}

/// A switch at zero, or a table at one of its points.
struct Corner<'a> {
    name: &'a str,
    place: &'a Place,
    /// The input that says which side holds, and its value for each.
    slot: usize,
    sides: [f64; 2],
}

fn corners<'a>(state: &'a State, scaling: &Scaling) -> Vec<Corner<'a>> {
    let (description, layout, guards) = (state.description(), state.layout(), state.evaluate(Kernel::Guards));
    let sizes = scaling.guard_sizes(state);
    let switches = description.switches.iter().zip(layout.switch_range()).filter_map(|(switch, slot)| {
        let corner = Corner { name: &switch.name, place: &switch.place, slot, sides: [-1.0, 1.0] };
        (guards[switch.guard].abs() <= ON_CORNER * sizes[switch.guard]).then_some(corner)
    });
    let lookups = description.lookups.iter().zip(layout.piece_range()).filter_map(|(lookup, slot)| {
        let sides = kink(&description.tables[lookup.table], lookup, guards[lookup.guard], sizes[lookup.guard])?;
        Some(Corner { name: &lookup.name, place: &lookup.place, slot, sides })
    });
    switches.chain(lookups).collect()
}

/// An argument on each side of `x`, if the derivatives that a linear model takes of the table jump there.
fn kink(table: &Table, lookup: &Lookup, x: f64, size: f64) -> Option<[f64; 2]> {
    let sides = [-1.0, 1.0].map(|side| x + side * ON_CORNER * x.abs().max(size));
    let jumps = |order: u8| {
        let [left, right] = sides.map(|side| table.evaluate(order, x, side));
        (left - right).abs() > 1e-9 * left.abs().max(right.abs())
    };
    (jumps(1) || (lookup.structural && jumps(2))).then_some(sides)
}

impl Corner<'_> {
    /// Whether the forces jump here, or a side has another state matrix than `a`.
    fn is_felt(&self, plant: &Plant, scaling: &Scaling, a: &DMatrix<f64>) -> bool {
        let sides = self.sides.map(|side| with_input(&plant.state, self.slot, side));
        let differs = |side: &State| {
            let other =
                StateMatrix::new(side, scaling, &mut Variation::new(plant, side, scaling)).dimensionless(scaling);
            other.shape() != a.shape() || !all_finite(&other) || largest(&(other - a)) > 1e-9 * largest(a)
        };
        let jump = (unbalanced(&sides[0], None) - unbalanced(&sides[1], None)).component_mul(&scaling.weights);
        largest(&jump.as_slice()[..plant.state.layout().rates]) > 1e-9 * (1.0 + largest(a))
            || sides.iter().any(|side| side.inputs() != plant.state.inputs() && differs(side))
    }

    fn warning(&self) -> Diagnostic {
        Diagnostic::warning(format!("`{}` is exactly where it switches: no single linear model holds", self.name))
            .at(self.place)
            .remedy("linearize on the side that you mean, with `--set` or `--at-equilibrium`")
    }
}
