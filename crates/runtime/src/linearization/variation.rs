//! How a small change of the independent states, or of a parameter, changes all else.
//!
//! The dependent positions and rates follow from the rows that hold. The accelerations and the forces then follow from
//! the same factorisation as a run's.

use dalembert_system::{Bound, Kernel};
use nalgebra::{DMatrix, DVector, Vector3};

use crate::dynamics::Dynamics;
use crate::equations::{RowBuffer, Rows, Terms};
use crate::plant::Plant;
use crate::scales::Scales;
use crate::scaling::Scaling;
use crate::state::{FrictionMode, Mode, State};
use crate::subspaces::{Subspaces, largest, left_inverse};

/// Rows that disagree by more than this share of a change are redundant at this pose alone.
const CONSISTENT: f64 = 1e-6;

/// Coordinates that some rows determine, and how.
struct Dependents {
    indices: Vec<usize>,
    /// From the rows' errors to the changes that would cause them, both dimensionless.
    inverse: DMatrix<f64>,
}

impl Dependents {
    fn new(matrix: &DMatrix<f64>, indices: Vec<usize>) -> Self {
        Self { inverse: left_inverse(matrix.select_columns(&indices)), indices }
    }

    fn cancel(&self, errors: &DVector<f64>, scaling: &Scaling, changes: &mut [f64]) {
        let needed = &self.inverse * errors;
        self.indices.iter().zip(&needed).for_each(|(&index, change)| changes[index] -= change * scaling.units[index]);
    }

    fn others(&self, count: usize) -> Vec<usize> {
        (0..count).filter(|index| !self.indices.contains(index)).collect()
    }
}

/// The outcome of one small change.
pub(super) struct Change {
    /// Of the inputs, with accelerations and forces, and of the constants: ready for the outputs.
    pub(super) direction: (Vec<f64>, Vec<f64>),
    /// Of the displacements, then the states.
    pub(super) motion: DVector<f64>,
    /// The rates of the displacements, the rates and the states.
    pub(super) slopes: DVector<f64>,
    /// Whether the rows could all be kept. If not, some are redundant at this pose alone.
    pub(super) consistent: bool,
}

pub(super) struct Variation<'a> {
    state: &'a State,
    scales: &'a Scales,
    scaling: &'a Scaling,
    dynamics: Dynamics,
    is_solved: bool,
    varied: RowBuffer,
    /// The dimensionless G of the binding rows, and its pseudo-inverse.
    matrix: DMatrix<f64>,
    inverse: DMatrix<f64>,
    /// For redundant rows, which share their load with the least norm: λ = G·w, and an orthonormal basis of G's range.
    sharing: Option<(Vec<f64>, DMatrix<f64>)>,
    positions: Dependents,
    rates: Dependents,
}

impl<'a> Variation<'a> {
    /// In the plant's mode, at a state that may differ from its own in the side of a switch.
    pub(super) fn new(plant: &'a Plant, state: &'a State, scaling: &'a Scaling) -> Self {
        let (description, mut dynamics, mut varied) =
            (state.description(), plant.dynamics.clone(), RowBuffer::new(state.description()));
        dynamics.set_mode(state, without_released_brakes(plant));
        dynamics.follow_slips(state, &plant.scales);
        let is_solved = !dynamics.is_free(state) && dynamics.solve(state, &plant.scales).is_ok();
        let (mode, rows) = (dynamics.mode(), varied.at(state, dynamics.mode().binding()));
        let [binding, matrix] = [mode.positional(), mode.binding()].map(|wanted| scaling.matrix(&rows, wanted));

        // What the user gave a value is independent if it can be, and so is an orientation; then what comes first.
        let (seats, units) = (state.topology().seats(), &scaling.units.as_slice()[..state.layout().rates]);
        let owner = |rate: usize| &description.coordinates[seats.partition_point(|seat| seat.rate <= rate) - 1];
        let priority = |i| (owner(i).guessed, !owner(i).is_orientation(), i);
        let positions = Dependents::new(&binding, Subspaces::of_rows(&binding).dependents(&[], units, priority));
        let spaces = Subspaces::of_rows(&matrix);
        let priority = |i| (!owner(i).is_orientation(), owner(i).rate.is_none(), i);
        let rates = Dependents::new(&matrix, spaces.dependents(&positions.indices, units, priority));

        let inverse = spaces.inverse(&matrix);
        let sharing = ((1..matrix.nrows()).contains(&spaces.span.ncols())).then(|| {
            let forces = scaling.by_row(mode.binding(), |row| state.forces()[row]);
            let mut range = &matrix * &spaces.span;
            range.row_iter_mut().zip(mode.binding()).for_each(|(mut entries, &row)| entries *= scaling.row_unit(row));
            (scaling.restore((&inverse * forces).as_slice()), range.qr().q())
        });
        Self {
            state,
            scales: &plant.scales,
            scaling,
            dynamics,
            is_solved,
            varied,
            matrix,
            inverse,
            sharing,
            positions,
            rates,
        }
    }

    /// The independent ones among the displacements, the rates and the states, laid end to end.
    pub(super) fn independents(&self) -> Vec<usize> {
        let layout = self.state.layout();
        let rates = self.rates.others(layout.rates).into_iter().map(|rate| layout.rates + rate);
        let states = (0..layout.states).map(|state| 2 * layout.rates + state);
        self.positions.others(layout.rates).into_iter().chain(rates).chain(states).collect()
    }

    /// The effect of a unit change of one of [`Self::independents`], or of the constants alone.
    pub(super) fn change(&mut self, independent: Option<usize>, constants: Vec<f64>) -> Change {
        let (state, scaling, layout, mode) =
            (self.state, self.scaling, self.state.layout(), self.dynamics.mode().clone());
        let mut unit = vec![0.0; 2 * layout.rates + layout.states];
        independent.into_iter().for_each(|index| unit[index] = 1.0);
        let (displacement, rest) = unit.split_at_mut(layout.rates);
        let aim = |displacement: &[f64]| {
            let mut direction = state.direction_of(displacement);
            direction[layout.rate_range().start..layout.work()].copy_from_slice(rest);
            direction
        };
        let varied = self.varied.along(state, mode.positional(), &aim(displacement), &constants);
        self.positions.cancel(&scaling.by_row(mode.positional(), |row| varied.value(row)), scaling, displacement);
        let mut direction = aim(displacement);
        let varied = self.varied.along(state, mode.binding(), &direction, &constants);
        let given = DVector::from_fn(layout.rates, |rate, _| rest[rate] / scaling.units[rate]);
        let speeds = scaling.by_row(mode.binding(), |row| varied.speed(row)) + &self.matrix * &given;
        self.rates.cancel(&speeds, scaling, &mut direction[layout.rate_range()]);

        let mut changes = vec![0.0; state.integrated().len()];
        self.dynamics.tangent((state, self.scales, self.is_solved), &mut direction, &constants, &mut changes);
        let varied = self.varied.along(state, mode.binding(), &direction, &constants);
        if let Some(sharing) = &self.sharing {
            share_anew(&varied, &mode, sharing, &mut direction[layout.force_range().start..]);
        }

        let mut turning = direction[layout.rate_range()].to_vec();
        // A rotation is measured from the unchanged motion, which turns too.
        for first in state.topology().seats().iter().filter(|seat| seat.is_orientation).map(|seat| seat.rate) {
            let [spin, turn] = [state.rates(), displacement].map(|all| Vector3::from_column_slice(&all[first..][..3]));
            turning[first..].iter_mut().zip(&spin.cross(&turn)).for_each(|(rate, drift)| *rate -= drift);
        }
        let slopes = [&turning[..], &changes[layout.positions..][..layout.rates + layout.states]].concat().into();

        let accelerations = &state.inputs()[layout.acceleration_range()];
        let biases = scaling.by_row(mode.binding(), |row| varied.along(row, accelerations) + varied.bias(row));
        let scaled =
            |values: &[f64]| values.iter().zip(&scaling.units).map(|(it, unit)| it.abs() / unit).fold(0.0, f64::max);
        let pace = scaling.pace.max(scaled(state.rates())).max(scaled(accelerations).sqrt());
        let of_constants = constants.iter().zip(state.constants()).map(|(change, value)| (change / value).abs());
        let size =
            of_constants.filter(|it| it.is_finite()).fold(scaled(displacement).max(largest(&given) / pace), f64::max);
        let consistent = [speeds / pace, biases / (pace * pace)].iter().all(|errors| {
            largest(&(errors - &self.matrix * (&self.inverse * errors))) <= CONSISTENT * (largest(errors) + size)
        });
        let motion = [&*displacement, &direction[layout.state_range()]].concat().into();
        Change { motion, slopes, direction: (direction, constants), consistent }
    }
}

/// A brake that is released is at rest too, but holds nothing.
fn without_released_brakes(plant: &Plant) -> Mode {
    let (description, terms, mut frictions) =
        (plant.description(), plant.state.evaluate(Kernel::Terms), plant.mode().frictions().to_vec());
    frictions.retain(|&(friction, mode)| {
        let is_brake = mode == FrictionMode::Stick && plant.state.bound(friction) == Bound::Given;
        !is_brake || Terms::new(&plant.state, &terms).static_friction(friction) > 0.0
    });
    Mode::new(description, plant.mode().closed().to_vec(), frictions)
}

/// The shares of redundant rows turn with G. That moves nothing, so the tangent of the motion leaves it out.
fn share_anew(varied: &Rows, mode: &Mode, (motion, range): &(Vec<f64>, DMatrix<f64>), forces: &mut [f64]) {
    let (state, binding) = (varied.state(), mode.binding());
    let turned = DVector::from_iterator(binding.len(), binding.iter().map(|&row| varied.along(row, motion)));
    let shares = &turned - range * range.tr_mul(&turned);
    binding.iter().zip(&shares).for_each(|(&row, share)| forces[row] += share);
    for (friction, _) in mode.sliding() {
        let Bound::Coulomb { contact, .. } = state.bound(friction) else { continue };
        let friction = &state.description().frictions[friction];
        let (normal, now) = (state.description().contacts[contact].row, state.forces());
        let growth = shares[binding.partition_point(|&row| row < normal)] / now[normal];
        friction.rows.clone().filter(|_| growth.is_finite()).for_each(|row| forces[row] += growth * now[row]);
    }
}
