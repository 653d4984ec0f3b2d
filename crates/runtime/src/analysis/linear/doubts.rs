//! Why a linear model may mislead.

use dalembert_system::{Diagnostic, Kernel, Layout, Lookup, Place, Table};
use nalgebra::{DMatrix, DVector};

use super::variation::{Change, Variation};
use super::{Holds, StateMatrix};
use crate::analysis::point::Point;
use crate::analysis::subspaces::{all_finite, largest};
use crate::linear::scatter;
use crate::phrases::listed;

/// Each corner costs another linearisation or two to check.
const MOST_CORNERS: usize = 8;
/// A state this near to a corner lies on it.
const ON_CORNER: f64 = 1e-12;

pub(in crate::analysis) struct Doubts {
    pub(in crate::analysis) warnings: Vec<Diagnostic>,
    /// Of the closed contacts that carry no load, which the linear model takes for glued.
    pub(in crate::analysis) unloaded: Option<Diagnostic>,
    /// Whether the linear model holds on one side of the state at most.
    pub(in crate::analysis) cornered: bool,
}

impl Doubts {
    /// `driven` are the changes that the inputs cause.
    pub(super) fn new(point: &Point, holds: &Holds, matrix: &StateMatrix, driven: &[Change], duration: f64) -> Self {
        let mut warnings = Vec::from_iter(unsteadiness(point, matrix).or_else(|| shaking(point, duration)));
        let felt =
            corners(point).into_iter().take(MOST_CORNERS).filter(|corner| corner.is_felt(point, holds, &matrix.a));
        let corners: Vec<_> = felt.map(|corner| corner.warning()).collect();
        let cornered = !corners.is_empty();
        warnings.extend(corners);
        if !matrix.changes.iter().chain(driven).all(|change| change.consistent) {
            let message =
                "the constraints are singular at this pose: the linear model has motions that they forbid nearby";
            warnings.push(Diagnostic::warning(message).remedy("linearize a little away from it, with `--set`"));
        }
        Self { warnings, unloaded: unloaded(point, holds), cornered }
    }
}

/// Eigenvalues describe a motion only if its rates and states stay as they are: their first two derivatives vanish.
fn unsteadiness(point: &Point, matrix: &StateMatrix) -> Option<Diagnostic> {
    let names = matrix.names(point);
    let all = [point.rates(), point.accelerations(), point.terms(None).state_rates.as_slice()].concat();
    let first = DVector::from_iterator(names.len(), matrix.independents.iter().map(|&index| all[index]));
    let (second, noise) = (&matrix.a * &first, 1e-7 * largest(&first));
    let size = 1.0 + largest(&point.inputs[Layout::TIME + 1..point.layout().work()]);
    let changing = (0..names.len()).find(|&i| {
        let state = matrix.independents[i].checked_sub(2 * point.layout().rates);
        let is_felt = state.is_none_or(|state| point.description().states[state].acts);
        let (row, acts) = (largest(matrix.a.row(i).iter()), is_felt && largest(matrix.a.column(i).iter()) > 0.0);
        let floor = 1e-7 + 1e-12 * row * size;
        let moves = first[i].abs() > floor || second[i].abs() > (noise + floor) * (1.0 + row);
        matrix.independents[i] >= point.layout().rates && acts && moves
    })?;
    let message = format!("`{}` is changing: this is neither rest nor steady motion", names[changing]);
    Some(
        Diagnostic::warning(message + ", so the modes describe this instant alone")
            .remedy("`linearize --at-equilibrium` gives the modes about the rest pose, if no drive keeps it moving"),
    )
}

/// At rest, whether a stiffness or a damping changes with time, as that of a pendulum on a shaken pivot does.
fn shaking(point: &Point, duration: f64) -> Option<Diagnostic> {
    let (layout, mut direction) = (point.layout(), point.no_direction());
    point.aim(&Vec::from_iter((1..=layout.rates).map(scatter)), &mut direction);
    (layout.rate_range().start..layout.work()).for_each(|slot| direction.inputs[slot] = scatter(slot));
    let slopes =
        |wait: f64| point.with_input(Layout::TIME, point.inputs[Layout::TIME] + wait).terms(Some(&direction)).whole();
    let now = slopes(0.0);
    // Odd parts of the run, which no period is likely to divide.
    let changes = [0.0137, 0.3719].iter().any(|part| largest(&(slopes(part * duration) - &now)) > 1e-3 * largest(&now));
    (changes && largest(point.rates()) == 0.0).then(|| {
        Diagnostic::warning("a stiffness or a damping changes with time, so the modes describe this instant alone")
            .remedy("judge stability by a run: shaking can upset what would stand, and hold up what would fall")
    })
}

fn unloaded(point: &Point, holds: &Holds) -> Option<Diagnostic> {
    let forces = &point.inputs[point.layout().force_range()];
    let closed = point.description().contacts.iter().zip(&holds.closed).filter(|pair| *pair.1).map(|pair| pair.0);
    let idle: Vec<_> = closed.filter(|contact| forces[contact.row] <= 1e-12 * largest(forces)).collect();
    let (place, names) = (&idle.first()?.place, listed(idle.iter().map(|contact| contact.name.as_str())));
    let warning = Diagnostic::warning(format!("the linear model keeps {names} closed, though no load does"));
    Some(warning.at(place).remedy("for the modes with it open, start a little away from it, with `--set`"))
}

/// A switch at zero, or a table at one of its points.
struct Corner<'a> {
    name: &'a str,
    place: &'a Place,
    /// The input that says which side holds, and its value for each.
    slot: usize,
    sides: [f64; 2],
}

fn corners<'a>(point: &Point<'a>) -> Vec<Corner<'a>> {
    let (description, layout, guards) = (point.description(), point.layout(), point.call(Kernel::Guards, None));
    let switches = description.switches.iter().zip(layout.switch_range()).filter_map(|(switch, slot)| {
        let corner = Corner { name: &switch.name, place: &switch.place, slot, sides: [-1.0, 1.0] };
        (guards[switch.guard].abs() < ON_CORNER).then_some(corner)
    });
    let lookups = description.lookups.iter().zip(layout.piece_range()).filter_map(|(lookup, slot)| {
        let sides = kink(&description.tables[lookup.table], lookup, guards[lookup.guard])?;
        Some(Corner { name: &lookup.name, place: &lookup.place, slot, sides })
    });
    switches.chain(lookups).collect()
}

/// An argument on each side of `x`, if the derivatives that a linear model takes of the table jump there.
fn kink(table: &Table, lookup: &Lookup, x: f64) -> Option<[f64; 2]> {
    let sides = [-1.0, 1.0].map(|side| x + side * ON_CORNER * x.abs().max(1.0));
    let jumps = |order: u8| {
        let [left, right] = sides.map(|side| table.evaluate(order, x, side));
        (left - right).abs() > 1e-9 * left.abs().max(right.abs())
    };
    (jumps(1) || (lookup.structural && jumps(2))).then_some(sides)
}

impl Corner<'_> {
    /// Whether the forces jump here, or a side has another state matrix than `a`.
    fn is_felt(&self, point: &Point, holds: &Holds, a: &DMatrix<f64>) -> bool {
        let sides = self.sides.map(|side| point.with_input(self.slot, side));
        let differs = |side: &Point| {
            let other = StateMatrix::new(side, &Variation::new(side, holds)).a;
            other.shape() != a.shape() || !all_finite(&other) || largest(&(other - a)) > 1e-9 * largest(a)
        };
        largest(&(sides[0].terms(None).excess - sides[1].terms(None).excess)) > 1e-9 * (1.0 + largest(a))
            || sides.iter().any(|side| side.inputs != point.inputs && differs(side))
    }

    fn warning(&self) -> Diagnostic {
        Diagnostic::warning(format!("`{}` is exactly where it switches: no one linear model holds", self.name))
            .at(self.place)
            .remedy("linearize on the side that you mean, with `--set` or `--at-equilibrium`")
    }
}
