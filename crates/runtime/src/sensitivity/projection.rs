//! Keeps directions on the rows of the mode, as the state itself is kept.

use super::direction::Direction;
use crate::constraint::Solution;
use crate::equations::RowBuffer;
use crate::linear::{add_scaled, dot};
use crate::plant::Plant;

/// The derivative of each of these rows' values along a direction, and then of each one's speed.
pub(super) fn row_slopes(
    plant: &mut Plant,
    buffer: &mut RowBuffer,
    direction: &mut Direction,
    rows: &[usize],
) -> Vec<f64> {
    let (state, rates) = (&plant.state, &direction.inputs[plant.state.layout().rate_range()]);
    let mut slopes = vec![0.0; 2 * rows.len()];
    let own = buffer.at(state, rows);
    rows.iter().zip(&mut slopes[rows.len()..]).for_each(|(&row, slope)| *slope = own.along(row, rates));
    let varied = buffer.along(state, rows, &direction.inputs, &direction.constants);
    for (index, &row) in rows.iter().enumerate() {
        slopes[index] = varied.value(row);
        slopes[rows.len() + index] += varied.speed(row);
    }
    direction.add_resizing(plant, &mut slopes, |plant| {
        let own = buffer.at(&plant.state, rows);
        rows.iter().map(|&row| own.value(row)).chain(rows.iter().map(|&row| own.speed(row))).collect()
    });
    slopes
}

/// Makes each direction keep the quaternions' lengths, and the values and the speeds of the rows that bind.
pub(super) fn project(plant: &mut Plant, buffer: &mut RowBuffer, directions: &mut [Direction]) {
    for &first in plant.state.topology().quaternions() {
        let quaternion = &plant.state.inputs()[first..first + 4];
        for change in directions.iter_mut().map(|direction| &mut direction.inputs[first..first + 4]) {
            add_scaled(change, -dot(change, quaternion), quaternion);
        }
    }
    if plant.mode().binding().is_empty() {
        return;
    }
    let (positional, binding) = (plant.mode().positional().to_vec(), plant.mode().binding().to_vec());
    let of_row = |rows: &[usize], slopes: &[f64], row: usize| rows.binary_search(&row).map_or(0.0, |at| slopes[at]);
    let mut misses = |plant: &mut Plant, directions: &mut [Direction], rows: &[usize]| {
        Vec::from_iter(directions.iter_mut().map(|direction| row_slopes(plant, buffer, direction, rows)))
    };

    if !positional.is_empty() {
        let (values, mut solution) = (misses(plant, directions, &positional), Solution::default());
        let Ok(factored) = plant.workspace.factor_among(&plant.state, &plant.scales, &positional, &binding) else {
            return;
        };
        for (direction, values) in directions.iter_mut().zip(values) {
            let shift = factored.solve(None, |row| -of_row(&positional, &values, row), &mut solution);
            add_scaled(&mut direction.inputs, 1.0, &plant.state.direction_of(shift));
        }
    }
    let speeds = misses(plant, directions, &binding);
    if plant.dynamics.solve(&plant.state, &plant.scales).is_ok() {
        for (direction, speeds) in directions.iter_mut().zip(speeds) {
            let jump = plant.dynamics.jump_for(&plant.state, |row| -of_row(&binding, &speeds[binding.len()..], row));
            add_scaled(&mut direction.inputs[plant.state.layout().rate_range()], 1.0, jump);
        }
    }
}
