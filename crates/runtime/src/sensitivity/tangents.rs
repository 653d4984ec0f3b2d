//! The derivatives of the motion and of the columns at one state, along many directions.

use dalembert_system::{Kernel, Lanes, Layout};

use super::direction::Direction;
use crate::constraint::Solution;
use crate::linear::{add_scaled, refill};
use crate::plant::Plant;
use crate::state::State;

/// Fewer directions than this are quicker one at a time.
const LEAST_IN_LANES: usize = 3;

/// Room for that work. It serves one set of directions, whose constants it keeps in lanes.
#[derive(Clone, Default)]
pub(super) struct Tangents {
    /// The values of the inputs and of the constants, the same in each lane.
    values: [Vec<Lanes>; 2],
    inputs: Vec<Lanes>,
    /// For each eight directions.
    constants: Vec<Vec<Lanes>>,
    slopes: Vec<Lanes>,
    columns: Vec<f64>,
}

/// Whether the mode's equations have no exact tangent: the weights of a sliding motion have none, and nor has the
/// sharing of a load among redundant contacts, on which their friction depends.
pub(super) fn is_differenced(plant: &Plant) -> bool {
    plant.sliding.is_active() || (plant.dynamics.is_redundant() && plant.dynamics.has_sliding_contact())
}

fn derivative(plant: &mut Plant) -> Vec<f64> {
    let mut change = vec![0.0; plant.state.integrated().len()];
    plant.write_derivative(&mut change);
    change
}

/// The derivative of the motion along a direction that changes shapes. Friction turns too sharply with a slow slip to be
/// differenced. So the shapes are differenced together with the rates that keep the slips, and the tangent has the rest.
fn write_resized(plant: &mut Plant, direction: &mut Direction, changes: &mut [f64]) {
    let rows = plant.mode().involved().to_vec();
    let mut speeds = vec![0.0; rows.len()];
    direction.add_resizing(plant, &mut speeds, |Plant { state, workspace, .. }| {
        let own = workspace.evaluator.rows_at(state, &rows);
        rows.iter().map(|&row| own.speed(row)).collect()
    });
    let speed = |row: usize| rows.binary_search(&row).map_or(0.0, |at| speeds[at]);
    let factored = plant.workspace.factor(&plant.state, &plant.scales, &rows);
    let rates = factored.map_or(Vec::new(), |it| it.solve(None, speed, &mut Solution::default()).to_vec());
    let mut inputs = direction.inputs.clone();
    add_scaled(&mut inputs[plant.state.layout().rate_range()], 1.0, &rates);
    plant.dynamics.tangent((&plant.state, &plant.scales, false), &mut inputs, &direction.constants, changes);
    direction.add_resizing_less(plant, &rates, changes, derivative);
}

impl Tangents {
    /// Writes the derivative of `[q̇, a, ż, power]` along each direction, `stride` apart, and fills in the directions'
    /// own accelerations and forces.
    pub(super) fn of_motion(
        &mut self,
        (plant, sizes): (&mut Plant, &[f64]),
        directions: &mut [Direction],
        (changes, stride): (&mut [f64], usize),
    ) {
        let (layout, size) = (plant.state.layout(), plant.state.integrated().len());
        if is_differenced(plant) {
            for (direction, changes) in directions.iter_mut().zip(changes.chunks_mut(stride)) {
                changes[..size].copy_from_slice(&direction.differences(plant, sizes, derivative));
            }
            return;
        } else if !plant.dynamics.is_free(&plant.state) {
            let is_solved = plant.dynamics.solve(&plant.state, &plant.scales).is_ok();
            for (Direction { inputs, constants, .. }, changes) in directions.iter_mut().zip(changes.chunks_mut(stride))
            {
                plant.dynamics.tangent(
                    (&plant.state, &plant.scales, is_solved),
                    inputs,
                    constants,
                    &mut changes[..size],
                );
            }
            for (direction, changes) in
                directions.iter_mut().zip(changes.chunks_mut(stride)).filter(|it| it.0.resizes())
            {
                write_resized(plant, direction, &mut changes[..size]);
            }
            return;
        }
        self.along(&plant.state, Kernel::Derivative, directions, |index, slopes| {
            changes[index * stride..][..size].iter_mut().enumerate().for_each(|(at, change)| *change = slopes(at));
        });
        for (direction, changes) in directions.iter_mut().zip(changes.chunks(stride)) {
            direction.inputs[layout.acceleration_range()].copy_from_slice(&changes[layout.positions..][..layout.rates]);
            direction.inputs[layout.force_range().start..].fill(0.0);
        }
    }

    /// Writes the derivatives of the `wanted` outputs of a kernel, direction by direction. If they read accelerations
    /// or forces, the plant must be complete, and [`Self::of_motion`] must have filled in the directions.
    pub(super) fn of_kernel(
        &mut self,
        (plant, sizes): (&mut Plant, &[f64]),
        directions: &mut [Direction],
        (kernel, wanted, reads_forces): (Kernel, &[usize], bool),
        slopes: &mut Vec<f64>,
    ) {
        let values = |plant: &mut Plant| {
            if reads_forces {
                plant.complete()
            } else {
                plant.weigh_sides()
            }
            let all = plant.state.evaluate(kernel);
            Vec::from_iter(wanted.iter().map(|&output| all[output]))
        };
        slopes.clear();
        let is_shared = reads_forces && plant.dynamics.is_redundant();
        if plant.sliding.is_active() || is_shared || directions.iter().any(Direction::resizes) {
            directions.iter_mut().for_each(|direction| slopes.extend(direction.differences(plant, sizes, values)));
            values(plant);
        } else {
            self.along(&plant.state, kernel, directions, |_, all| slopes.extend(wanted.iter().map(|&it| all(it))));
        }
    }

    /// Calls `take(direction, slope of each output)` for the directions in order.
    #[inline]
    fn along(
        &mut self,
        state: &State,
        kernel: Kernel,
        directions: &[Direction],
        mut take: impl FnMut(usize, &dyn Fn(usize) -> f64),
    ) {
        let count = state.description().outputs(kernel);
        if directions.len() < LEAST_IN_LANES || !state.is_as_derived(kernel) {
            self.columns.resize(count, 0.0);
            for (index, direction) in directions.iter().enumerate() {
                state.tangent_into(kernel, &direction.inputs, &direction.constants, &mut self.columns);
                take(index, &|output| self.columns[output]);
            }
            return;
        }
        self.spread(state, directions);
        self.slopes.resize(count, Lanes::default());
        let layout = state.layout();
        let solved = if kernel == Kernel::Derivative { layout.channel_range().start } else { layout.inputs() };
        for (block, group) in directions.chunks(Lanes::COUNT).enumerate() {
            for (lane, direction) in group.iter().enumerate() {
                for part in [Layout::TIME..layout.work() + 1, layout.memory_range().start..solved] {
                    let pairs = self.inputs[part.clone()].iter_mut().zip(&direction.inputs[part]);
                    pairs.for_each(|(lanes, &slope)| lanes.0[lane] = slope);
                }
            }
            let [inputs, constants] = &self.values;
            let (inputs, constants) = ((&inputs[..], &self.inputs[..]), (&constants[..], &self.constants[block][..]));
            state.system().tangent_lanes(kernel, inputs, constants, &mut self.slopes);
            (0..group.len()).for_each(|lane| take(block * Lanes::COUNT + lane, &|output| self.slopes[output].0[lane]));
        }
    }

    fn spread(&mut self, state: &State, directions: &[Direction]) {
        let same = |&value: &f64| Lanes([value; Lanes::COUNT]);
        refill(&mut self.values[0], state.inputs().iter().map(same));
        if self.constants.is_empty() {
            refill(&mut self.values[1], state.constants().iter().map(same));
            self.inputs.resize(state.inputs().len(), Lanes::default());
            self.constants.extend(directions.chunks(Lanes::COUNT).map(|group| {
                let slot =
                    |slot| Lanes(std::array::from_fn(|lane| group.get(lane).map_or(0.0, |it| it.constants[slot])));
                (0..state.constants().len()).map(slot).collect()
            }));
        }
    }
}

/// Makes a direction that of the motion itself, in which the time changes by 1.
pub(super) fn aim_along_motion(plant: &mut Plant, direction: &mut Direction) {
    direction.inputs.resize(plant.state.direction_size(), 0.0);
    direction.inputs[Layout::TIME] = 1.0;
    let change = &mut direction.inputs[plant.state.layout().integrated_range()];
    plant.write_derivative(change);
    change.iter_mut().filter(|entry| !entry.is_finite()).for_each(|entry| *entry = 0.0);
}
