//! A small change of a run, and what the runtime cannot differentiate along it exactly.
//!
//! The kernels have exact tangents. The sizes of colliding shapes, the weights of a sliding motion and the impact laws
//! that are solved by iteration do not. Those are differenced at one instant, where no error of integration enters.

use std::sync::Arc;

use dalembert_system::Layout;

use crate::linear::{add_scaled, largest};
use crate::plant::Plant;
use crate::state::{Shapes, State};

/// The share of its size by which a value is moved. It leaves an error of about 1e-10 in a central difference.
pub(super) const NUDGE: f64 = 4e-6;

/// The derivative of the present state by one quantity.
#[derive(Clone)]
pub(crate) struct Direction {
    /// Laid out as the inputs are. The entry for the time is zero, except within a transition.
    pub(crate) inputs: Vec<f64>,
    pub(crate) constants: Vec<f64>,
    /// The derivative of the time at which the run ends.
    pub(crate) duration: f64,
    /// A large change of the quantity.
    pub(crate) reach: f64,
    /// What messages call it, if it has a name.
    pub(crate) name: Option<Arc<str>>,
    /// If it changes shapes that collide: those a little way along it and back, and how far that is.
    resized: Option<([Option<Shapes>; 2], f64)>,
}

impl Direction {
    /// One that changes these constants, and as yet nothing else.
    pub(crate) fn new(state: &State, constants: Vec<f64>, reach: f64) -> Self {
        let resized = state.shapes_depend_on(|slot| constants[slot] != 0.0).then(|| {
            let shapes = [NUDGE, -NUDGE].map(|share| {
                let mut moved = state.constants().to_vec();
                add_scaled(&mut moved, share * reach, &constants);
                state.shapes_with(&moved)
            });
            (shapes, NUDGE * reach)
        });
        Self { inputs: vec![0.0; state.direction_size()], constants, duration: 0.0, reach, name: None, resized }
    }

    /// One that changes nothing yet.
    pub(crate) fn still(state: &State) -> Self {
        Self::new(state, vec![0.0; state.constants().len()], 1.0)
    }

    pub(super) fn resizes(&self) -> bool {
        self.resized.is_some()
    }

    /// Whether the shapes a little way along it are the same pieces as these, so that the contacts' features are theirs.
    pub(crate) fn keeps_the_pieces(&self, state: &State) -> bool {
        let mut worlds = self.resized.iter().flat_map(|(shapes, _)| shapes).flatten().map(Shapes::world);
        worlds.all(|world| world.is_ok_and(|world| state.world().is_some_and(|own| own.has_the_pieces_of(world))))
    }

    /// How far it changes the model, in units of the `sizes` of the time, positions, rates and states.
    pub(super) fn length(&self, state: &State, sizes: &[f64]) -> f64 {
        let shares = self.inputs.iter().zip(sizes).chain(self.constants.iter().zip(state.constants()));
        let shares = shares.map(|(change, size)| (change / size).abs()).filter(|share| share.is_finite());
        shares.fold(if largest(&self.constants) > 0.0 { self.reach.recip() } else { 0.0 }, f64::max)
    }

    /// Gives `value` at a plant that has been moved this far along it, with the shapes as they are.
    pub(super) fn at<T>(&self, plant: &mut Plant, distance: f64, value: impl FnOnce(&mut Plant) -> T) -> T {
        let (inputs, constants) = (plant.state.inputs().to_vec(), plant.state.constants().to_vec());
        let placed = Layout::TIME..plant.state.layout().channel_range().start;
        add_scaled(&mut plant.state.inputs_mut()[placed.clone()], distance, &self.inputs[placed]);
        add_scaled(plant.state.constants_mut(), distance, &self.constants);
        let result = value(plant);
        plant.state.inputs_mut().copy_from_slice(&inputs);
        plant.state.constants_mut().copy_from_slice(&constants);
        result
    }

    /// The derivative of some values along it, by central differences.
    pub(super) fn differences(
        &mut self,
        plant: &mut Plant,
        sizes: &[f64],
        mut values: impl FnMut(&mut Plant) -> Vec<f64>,
    ) -> Vec<f64> {
        let distance = (NUDGE / self.length(&plant.state, sizes)).min(self.reach);
        let mut slopes = central([distance, -distance].map(|way| self.at(plant, way, &mut values)), distance);
        self.add_resizing(plant, &mut slopes, values);
        slopes
    }

    /// Adds to the `slopes` of some values what the change of the shapes brings.
    pub(super) fn add_resizing(
        &mut self,
        plant: &mut Plant,
        slopes: &mut [f64],
        values: impl FnMut(&mut Plant) -> Vec<f64>,
    ) {
        self.add_resizing_less(plant, &[], slopes, values);
    }

    /// The same, less what this change of the rates brings.
    pub(super) fn add_resizing_less(
        &mut self,
        plant: &mut Plant,
        rates: &[f64],
        slopes: &mut [f64],
        mut values: impl FnMut(&mut Plant) -> Vec<f64>,
    ) {
        let Some((shapes, distance)) = &mut self.resized else { return };
        let before = plant.state.rates().to_vec();
        let sides = [(0, *distance), (1, -*distance)].map(|(side, way)| {
            plant.state.swap_shapes(&mut shapes[side]);
            add_scaled(plant.state.rates_mut(), -way, rates);
            let found = values(plant);
            plant.state.rates_mut().copy_from_slice(&before);
            plant.state.swap_shapes(&mut shapes[side]);
            found
        });
        add_scaled(slopes, 1.0, &central(sides, *distance));
    }
}

pub(super) fn central([ahead, behind]: [Vec<f64>; 2], distance: f64) -> Vec<f64> {
    ahead.iter().zip(behind).map(|(ahead, behind)| (ahead - behind) / (2.0 * distance)).collect()
}

/// A large change of the time and of each position, rate and state. Only a state's may be zero.
pub(crate) fn write_sizes(plant: &Plant, sizes: &mut Vec<f64>) {
    let (state, own) = (&plant.state, plant.scales.sizes());
    own.write_by_input(state, sizes);
    let span = crate::scales::LEAST_STEPS * own.horizon();
    for seat in state.topology().seats() {
        let (positions, rates) = if seat.is_orientation { (4, 3) } else { (1, 1) };
        let unit = own.units()[seat.rate];
        // A small vibration is differenced within its own size, where it is still the same motion.
        let length = Some(sizes[seat.position]).filter(|&length| length > 0.0).unwrap_or(unit).max(1e-3 * unit);
        sizes[seat.position..][..positions].fill(length);
        let rates = &mut sizes[state.layout().rate_range().start + seat.rate..][..rates];
        rates.iter_mut().for_each(|size| *size = size.max(length / span));
    }
}
