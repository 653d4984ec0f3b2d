//! How a small change of the independent states, or of a parameter, changes all else.
//!
//! The dependent positions and rates follow from the rows that hold. Then M·a = f + Gᵀ·λ and G·a + bias = 0 vary as
//!
//! ```text
//! M·δa − Gᵀ·δλ = δf − δM·a + δGᵀ·λ        G·δa = −δG·a − δbias
//! ```
//!
//! where a sliding friction's force, −bound·s/|s|, varies with its slip s and with its contact's force.

use dalembert_system::Bound;
use nalgebra::{DMatrix, DVector, Dyn, LU, Vector3};

use super::Holds;
use crate::analysis::point::{Direction, Point, Row, Terms, each};
use crate::analysis::subspaces::{Subspaces, largest, left_inverse};

/// Coordinates that some rows determine, and how.
struct Dependents {
    indices: Vec<usize>,
    /// From the rows' errors to the changes that would cause them.
    inverse: DMatrix<f64>,
}

impl Dependents {
    fn new(matrix: &DMatrix<f64>, indices: Vec<usize>) -> Self {
        Self { inverse: left_inverse(matrix.select_columns(&indices)), indices }
    }

    fn cancel(&self, errors: &DVector<f64>, changes: &mut [f64]) {
        self.indices.iter().zip(&(&self.inverse * errors)).for_each(|(&index, change)| changes[index] -= change);
    }

    fn others(&self, count: usize) -> Vec<usize> {
        (0..count).filter(|index| !self.indices.contains(index)).collect()
    }
}

struct Sliding {
    friction: usize,
    /// Its place in `Variation::rows`.
    rows: std::ops::Range<usize>,
    /// The unit vector of the slip.
    heading: DVector<f64>,
    /// The force over the speed: how hard it resists a turn of the slip.
    drag: f64,
    /// The place of its contact's row, and μ.
    normal: Option<(usize, f64)>,
}

/// The outcome of one small change.
pub(super) struct Change {
    /// With accelerations and forces, ready for the outputs.
    pub(super) direction: Direction,
    /// Of the displacements, then the states.
    pub(super) motion: DVector<f64>,
    /// The rates of the displacements, the rates and the states.
    pub(super) slopes: DVector<f64>,
    /// Whether the rows could all be kept. If not, some are redundant at this pose alone.
    pub(super) consistent: bool,
}

pub(super) struct Variation<'a> {
    point: &'a Point<'a>,
    /// The rows that bind positions, those that bind rates alone, and those that slide.
    indices: Vec<usize>,
    rows: Vec<Row<'a>>,
    holonomic: usize,
    /// G of the rows that hold, and its pseudo-inverse.
    matrix: DMatrix<f64>,
    inverse: DMatrix<f64>,
    spaces: Subspaces,
    positions: Dependents,
    rates: Dependents,
    sliding: Vec<Sliding>,
    mass: DMatrix<f64>,
    /// Gᵀ, with the friction that each contact's force drags along.
    pushes: DMatrix<f64>,
    /// Of the matrix that takes the free accelerations and the independent forces to generalised forces.
    factors: LU<f64, Dyn, Dyn>,
}

impl<'a> Variation<'a> {
    pub(super) fn new(point: &'a Point<'a>, holds: &Holds) -> Self {
        let description = point.description();
        let mut indices = point.constraint_rows(true);
        indices.extend(description.contacts.iter().zip(&holds.closed).filter(|pair| *pair.1).map(|pair| pair.0.row));
        let holonomic = indices.len();
        indices.extend(point.constraint_rows(false));
        let acts = |&index: &usize| match description.frictions[index].bound {
            Bound::Coulomb { contact, coefficient } => holds.closed[contact] && point.constants[coefficient] > 0.0,
            Bound::Given => true,
        };
        let (stuck, slipping): (Vec<_>, Vec<_>) =
            (0..description.frictions.len()).filter(acts).partition(|&index| holds.stuck[index]);
        indices.extend(stuck.iter().flat_map(|&index| description.frictions[index].rows.clone()));
        let matrix = point.matrix(&point.rows(&indices, None));
        let sliding: Vec<_> = slipping.into_iter().map(|index| Sliding::new(point, index, &mut indices)).collect();
        let rows = point.rows(&indices, None);

        // What the user gave a value is independent if it can be, and so is an orientation; then what comes first.
        let owners = point.owners();
        let owner = |rate: usize| &description.coordinates[owners[rate]];
        let binding = matrix.rows(0, holonomic).into_owned();
        let priority = |i| (owner(i).guessed, !owner(i).is_orientation(), i);
        let positions = Dependents::new(&binding, Subspaces::of_rows(&binding).dependents(&[], priority));
        let spaces = Subspaces::of_rows(&matrix);
        let priority = |i| (!owner(i).is_orientation(), owner(i).rate.is_none(), i);
        let rates = Dependents::new(&matrix, spaces.dependents(&positions.indices, priority));

        let inverse = spaces.inverse(&matrix);
        let mut pushes = matrix.transpose();
        for (slide, (normal, coefficient)) in sliding.iter().filter_map(|slide| Some((slide, slide.normal?))) {
            let along = point.matrix(&rows[slide.rows.clone()]).tr_mul(&slide.heading);
            pushes.column_mut(normal).axpy(-coefficient, &along, 1.0);
        }
        let mass = point.mass(&point.terms(None));
        let (size, free) = spaces.null.shape();
        let mut whole = DMatrix::zeros(size, size);
        whole.columns_mut(0, free).copy_from(&(&mass * &spaces.null));
        whole.columns_mut(free, size - free).copy_from(&-(&pushes * inverse.tr_mul(&spaces.span)));
        let factors = whole.lu();
        Self {
            point,
            indices,
            rows,
            holonomic,
            matrix,
            inverse,
            spaces,
            positions,
            rates,
            sliding,
            mass,
            pushes,
            factors,
        }
    }

    /// The independent ones among the displacements, the rates and the states, laid end to end.
    pub(super) fn independents(&self) -> Vec<usize> {
        let layout = self.point.layout();
        let rates = self.rates.others(layout.rates).into_iter().map(|rate| layout.rates + rate);
        let states = (0..layout.states).map(|state| 2 * layout.rates + state);
        self.positions.others(layout.rates).into_iter().chain(rates).chain(states).collect()
    }

    /// The effect of a unit change of one of [`Self::independents`], or of the constants alone.
    pub(super) fn change(&self, independent: Option<usize>, mut direction: Direction) -> Change {
        let (point, layout, held) = (self.point, self.point.layout(), self.matrix.nrows());
        let mut unit = vec![0.0; 2 * layout.rates + layout.states];
        independent.into_iter().for_each(|index| unit[index] = 1.0);
        let (displacement, rest) = unit.split_at_mut(layout.rates);
        direction.inputs[layout.rate_range().start..layout.work()].copy_from_slice(rest);

        point.aim(displacement, &mut direction);
        let gaps = each(&point.rows(&self.indices[..self.holonomic], Some(&direction)), |row| row.value);
        self.positions.cancel(&gaps, displacement);
        point.aim(displacement, &mut direction);
        let speeds = self.speeds(0..held, &point.rows(&self.indices[..held], Some(&direction)), &direction);
        self.rates.cancel(&speeds, &mut direction.inputs[layout.rate_range()]);

        let (terms, varied) = (point.terms(Some(&direction)), point.rows(&self.indices, Some(&direction)));
        let biases = each(&varied[..held], |row| row.dot(point.accelerations()) + row.bias);
        self.accelerate(&terms, &varied, &biases, &mut direction);

        let mut turning = direction.inputs[layout.rate_range()].to_vec();
        // A rotation is measured from the unchanged motion, which turns too.
        for first in point.seats().filter(|seat| seat.orientation).map(|seat| seat.rate) {
            let [spin, turn] = [point.rates(), displacement].map(|all| Vector3::from_column_slice(&all[first..][..3]));
            turning[first..].iter_mut().zip(&spin.cross(&turn)).for_each(|(rate, drift)| *rate -= drift);
        }
        let slopes = [&turning[..], &direction.inputs[layout.acceleration_range()], terms.state_rates.as_slice()];
        let pace = 1.0 + largest(point.rates()).powi(2) + largest(point.accelerations());
        let size = pace * largest(self.matrix.iter()) * largest(&*displacement).max(1.0);
        let consistent = [speeds, biases].iter().all(|errors| {
            largest(&(errors - &self.matrix * (&self.inverse * errors))) <= 1e-6 * (largest(errors) + size)
        });
        let motion = [&*displacement, &direction.inputs[layout.state_range()]].concat().into();
        Change { motion, slopes: slopes.concat().into(), direction, consistent }
    }

    /// The changes of some rows' speeds.
    fn speeds(&self, rows: std::ops::Range<usize>, varied: &[Row], direction: &Direction) -> DVector<f64> {
        let rates = &direction.inputs[self.point.layout().rate_range()];
        each(&varied[rows.clone()], |row| row.dot(self.point.rates()) + row.offset)
            + each(&self.rows[rows], |row| row.dot(rates))
    }

    /// Fills in the accelerations and the forces of a direction.
    fn accelerate(&self, terms: &Terms, varied: &[Row], biases: &DVector<f64>, direction: &mut Direction) {
        let (point, layout, held) = (self.point, self.point.layout(), self.matrix.nrows());
        let forces = &point.inputs[layout.force_range()];
        let forces = DVector::from_iterator(self.indices.len(), self.indices.iter().map(|&row| forces[row]));
        let mut load = terms.excess.clone();
        varied.iter().zip(&forces).for_each(|(row, &force)| row.push(force, &mut load));

        let mut changes = DVector::zeros(self.indices.len());
        for slide in &self.sliding {
            let slip = self.speeds(slide.rows.clone(), varied, direction);
            let growth = match (point.description().frictions[slide.friction].bound, slide.normal) {
                (Bound::Coulomb { coefficient, .. }, Some((row, _))) => direction.constants[coefficient] * forces[row],
                _ => terms.bounds[point.bound_index(slide.friction) + 1],
            };
            let change = (&slide.heading * slide.heading.dot(&slip) - slip) * slide.drag - &slide.heading * growth;
            self.rows[slide.rows.clone()].iter().zip(&change).for_each(|(row, &force)| row.push(force, &mut load));
            changes.rows_mut(slide.rows.start, slide.rows.len()).copy_from(&change);
        }

        // Redundant rows share their load with the least norm, λ = G·w, so the shares turn with G.
        let w = &self.inverse * forces.rows(0, held);
        let turned = each(&varied[..held], |row| row.dot(w.as_slice()));
        let reshared = &turned - &self.matrix * (&self.inverse * &turned);
        let forced = -(&self.inverse * biases);
        load += &self.pushes * &reshared - &self.mass * &forced;
        let solution = self.factors.solve(&load).unwrap_or_else(|| load.map(|_| f64::NAN));
        let free = self.spaces.null.ncols();
        let accelerations = forced + &self.spaces.null * solution.rows(0, free);
        let reactions = reshared + self.inverse.tr_mul(&(&self.spaces.span * solution.rows_range(free..)));
        changes.rows_mut(0, held).copy_from(&reactions);
        for (slide, (normal, coefficient)) in self.sliding.iter().filter_map(|slide| Some((slide, slide.normal?))) {
            let mut friction = changes.rows_mut(slide.rows.start, slide.rows.len());
            friction.axpy(-coefficient * reactions[normal], &slide.heading, 1.0);
        }

        direction.inputs[layout.acceleration_range()].copy_from_slice(accelerations.as_slice());
        let slots = &mut direction.inputs[layout.force_range()];
        self.indices.iter().zip(&changes).for_each(|(&row, &change)| slots[row] = change);
    }
}

impl Sliding {
    /// Adds its rows to `indices`.
    fn new(point: &Point, friction: usize, indices: &mut Vec<usize>) -> Self {
        let description = point.description();
        let (own, first) = (description.frictions[friction].rows.clone(), indices.len());
        indices.extend(own.clone());
        let slip = each(&point.rows(&indices[first..], None), |row| row.dot(point.rates()) + row.offset);
        let force = DVector::from_column_slice(&point.inputs[point.layout().force_range()][own]);
        // A slip that only begins has the heading that its force opposes.
        let (heading, drag) = match slip.try_normalize(1e-12) {
            Some(heading) => (heading, force.norm() / slip.norm()),
            None => (-force.try_normalize(0.0).unwrap_or(force), 0.0),
        };
        let normal = match description.frictions[friction].bound {
            Bound::Coulomb { contact, coefficient } => {
                let place = indices.iter().position(|&row| row == description.contacts[contact].row);
                place.map(|place| (place, point.constants[coefficient]))
            }
            Bound::Given => None,
        };
        Self { friction, rows: first..indices.len(), heading, drag, normal }
    }
}
