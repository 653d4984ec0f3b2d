//! How finely the run resolves the state, and moves of the state that are measured by that.

use super::{Field, Point};
use crate::linear::zero;
use crate::scales::LEAST_STEPS;

/// A guard may be off by this share of the values that it is made from.
const ROUNDED: f64 = 64.0 * f64::EPSILON;

#[derive(Clone, Copy)]
pub(super) struct Resolution<'a> {
    /// By input, the size of each position, rate and state, which the tolerance is relative to.
    pub(super) sizes: &'a [f64],
    pub(super) tolerance: f64,
    pub(super) duration: f64,
}

impl<'a> Resolution<'a> {
    /// A variable that has never moved has no size. This one still shows which guards depend on it, and is too small to matter
    /// in any unit.
    const NO_SIZE: f64 = 1e-100;

    /// However loose the tolerance, events are located far more finely than this share of a guard's size.
    const COARSEST: f64 = 1e-7;

    /// Keeps the sizes in `room`.
    pub(super) fn of(field: &Field, room: &'a mut Vec<f64>) -> Self {
        field.scales.sizes().write_by_input(field.state, room);
        Self { duration: LEAST_STEPS * room[0], sizes: room, tolerance: field.scales.tolerance() }
    }

    /// The same, for an event. Its time is rounded, so a variable is known no better than it moves in that time.
    pub(super) fn at_event(field: &mut Field, room: &'a mut Vec<f64>) -> Self {
        let mut change = vec![0.0; field.state.integrated().len()];
        field.derivative(&mut change);
        let resolution = Resolution::of(field, room);
        let time = ROUNDED * field.state.time().abs() / resolution.zero();
        let Resolution { tolerance, duration, .. } = resolution;
        room[1..].iter_mut().zip(change).for_each(|(size, change)| *size = size.max(time * change.abs()));
        Self { sizes: room, tolerance, duration }
    }

    /// A guard within this share of its size is at zero.
    pub(super) fn zero(self) -> f64 {
        self.tolerance.min(Self::COARSEST)
    }

    /// The size of the variable at this index among the inputs, but not so small that rounding would matter.
    pub(super) fn size(self, inputs: &[f64], input: usize) -> f64 {
        self.sizes[input].max(Self::NO_SIZE) + ROUNDED * inputs[input].abs() / self.zero()
    }

    /// A number of either sign, from ½ to 1 in size, that follows no pattern in the seed or the input.
    pub(super) fn weight(seed: usize, input: usize) -> f64 {
        // Fibonacci hashing, twice.
        let mix = |bits: u64| (bits ^ (bits >> 29)).wrapping_mul(0x9E37_79B9_7F4A_7C15);
        let scattered = mix(mix((4 * input + seed) as u64)) as i64 as f64 / 2_f64.powi(64);
        scattered + 0.5_f64.copysign(scattered)
    }

    /// Writes a direction that moves each variable by about its size. Each seed gives another, and none favours a
    /// symmetry of the model.
    pub(super) fn write_probe(self, point: Point, seed: usize, direction: &mut Vec<f64>) {
        zero(direction, point.inputs.len());
        for (input, entry) in direction.iter_mut().enumerate().take(point.layout().work()).skip(1) {
            *entry = self.size(point.inputs, input) * Self::weight(seed, input);
        }
    }

    /// The inputs, with the state moved by this share of its size.
    pub(super) fn displaced(self, point: Point, share: f64) -> Vec<f64> {
        let mut inputs = Vec::new();
        self.write_probe(point, 1, &mut inputs);
        inputs.iter_mut().zip(point.inputs).for_each(|(moved, input)| *moved = input + share * *moved);
        inputs
    }
}
