//! Coordinates for the states near one state.
//!
//! A *step* has a displacement for each rate, then the rates, then the states, each in its unit. The steps that the
//! rows of the mode allow form a subspace, for which the chart has an orthonormal basis.

use nalgebra::{DMatrix, DVector, Quaternion, UnitQuaternion};

use super::direction::{Direction, write_sizes};
use super::projection::project;
use crate::equations::RowBuffer;
use crate::plant::Plant;
use crate::state::State;
use crate::subspaces::Subspaces;

/// A projection leaves less than this of what it takes away.
const NEGLIGIBLE: f64 = 1e-7;

/// The unit of each entry of a step. It serves at any state.
#[derive(Clone)]
pub(crate) struct Chart {
    pub(crate) units: DVector<f64>,
}

impl Chart {
    /// With the sizes that the motion has shown so far.
    pub(crate) fn new(plant: &Plant) -> Self {
        let (state, layout, mut sizes) = (&plant.state, plant.state.layout(), Vec::new());
        write_sizes(plant, &mut sizes);
        let displacements = (0..layout.rates).map(|rate| sizes[state.topology().seat_of_rate(rate).position]);
        let others = sizes[layout.rate_range().start..].iter().map(|&size| if size > 0.0 { size } else { 1.0 });
        Self { units: Vec::from_iter(displacements.chain(others)).into() }
    }

    /// Makes a direction that of a step.
    pub(crate) fn aim(&self, state: &State, direction: &mut Direction, step: &[f64]) {
        let (layout, step) = (state.layout(), Vec::from_iter(step.iter().zip(&self.units).map(|(it, unit)| it * unit)));
        direction.inputs = state.direction_of(&step);
        direction.inputs[layout.rate_range().start..layout.work()].copy_from_slice(&step[layout.rates..]);
    }

    /// A direction for each column of steps.
    pub(crate) fn directions(&self, state: &State, steps: &DMatrix<f64>) -> Vec<Direction> {
        let aimed = steps.column_iter().map(|step| {
            let mut direction = Direction::still(state);
            self.aim(state, &mut direction, step.as_slice());
            direction
        });
        aimed.collect()
    }

    /// The step of a change of the inputs.
    pub(crate) fn step_of(&self, state: &State, inputs: &[f64]) -> DVector<f64> {
        let (layout, mut step) = (state.layout(), Vec::new());
        for seat in state.topology().seats() {
            if seat.is_orientation {
                let turn = quaternion(state.inputs(), seat.position).conjugate() * quaternion(inputs, seat.position);
                step.extend(&(2.0 * turn.imag()));
            } else {
                step.push(inputs[seat.position]);
            }
        }
        step.extend(&inputs[layout.rate_range().start..layout.work()]);
        DVector::from(step).component_div(&self.units)
    }

    /// The steps of some directions, as columns.
    pub(crate) fn steps_of(&self, state: &State, directions: &[Direction]) -> DMatrix<f64> {
        let mut steps = DMatrix::zeros(self.units.len(), directions.len());
        steps
            .column_iter_mut()
            .zip(directions)
            .for_each(|(mut step, it)| step.copy_from(&self.step_of(state, &it.inputs)));
        steps
    }

    /// The step from one state to another.
    pub(crate) fn between(&self, from: &State, to: &State) -> DVector<f64> {
        let change = Vec::from_iter(to.inputs().iter().zip(from.inputs()).map(|(to, from)| to - from));
        let mut step = self.step_of(from, &change);
        for seat in from.topology().seats().iter().filter(|seat| seat.is_orientation) {
            let [before, after] = [from, to].map(|state| quaternion(state.inputs(), seat.position));
            let turn = UnitQuaternion::new_normalize(before.conjugate() * after).scaled_axis();
            step.rows_mut(seat.rate, 3).copy_from(&turn.component_div(&self.units.fixed_rows::<3>(seat.rate)));
        }
        step
    }

    /// Moves a state by a step.
    pub(crate) fn displace(&self, state: &mut State, step: &DVector<f64>) {
        let (layout, step) = (state.layout(), step.component_mul(&self.units));
        state.displace(step.as_slice());
        let others = &mut state.inputs_mut()[layout.rate_range().start..layout.work()];
        crate::linear::add_scaled(others, 1.0, &step.as_slice()[layout.rates..]);
    }

    /// Makes directions keep the rows of the mode.
    pub(crate) fn project(plant: &mut Plant, directions: &mut [Direction]) {
        project(plant, &mut RowBuffer::new(plant.description()), directions);
    }

    /// The steps that the mode allows, as orthonormal columns.
    pub(crate) fn basis(&self, plant: &mut Plant) -> DMatrix<f64> {
        let all = DMatrix::identity(self.units.len(), self.units.len());
        if plant.mode().binding().is_empty() {
            return all;
        }
        let mut directions = self.directions(&plant.state, &all);
        Self::project(plant, &mut directions);
        Subspaces::new(&self.steps_of(&plant.state, &directions).transpose(), NEGLIGIBLE).span
    }

    /// The step that the motion makes in a unit of time.
    pub(crate) fn motion(&self, plant: &mut Plant) -> DVector<f64> {
        let direction = plant.motion_direction();
        self.step_of(&plant.state, &direction)
    }

    /// The derivative of that along each direction, as columns. The state is one of rest.
    pub(crate) fn motion_slopes(&self, plant: &mut Plant, directions: &mut [Direction]) -> DMatrix<f64> {
        let (size, mut sizes) = (plant.state.integrated().len(), Vec::new());
        write_sizes(plant, &mut sizes);
        let mut changes = vec![0.0; 1 + size * directions.len()];
        super::tangents::Tangents::default().of_motion((plant, &sizes), directions, (&mut changes[1..], size));
        let mut slopes = DMatrix::zeros(self.units.len(), directions.len());
        for (index, mut column) in slopes.column_iter_mut().enumerate() {
            column.copy_from(&self.step_of(&plant.state, &changes[index * size..]));
        }
        slopes
    }
}

fn quaternion(inputs: &[f64], first: usize) -> Quaternion<f64> {
    Quaternion::new(inputs[first], inputs[first + 1], inputs[first + 2], inputs[first + 3])
}
