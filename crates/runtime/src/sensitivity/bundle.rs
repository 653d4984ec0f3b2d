//! The directions of a run, and the derivatives along them at the state at which the plant stands.

use dalembert_system::Kernel;

use super::direction::{Direction, write_sizes};
use super::tangents::{Tangents, aim_along_motion};
use crate::plant::Plant;

#[derive(Clone)]
pub(super) struct Bundle {
    pub(super) directions: Vec<Direction>,
    /// That of the motion itself.
    pub(super) motion: [Direction; 1],
    /// See [`write_sizes`].
    pub(super) sizes: Vec<f64>,
    pub(super) tangents: Tangents,
    changes: Vec<f64>,
}

/// Some outputs of a kernel, and whether they may read accelerations or forces.
pub(super) type Outputs<'a> = (Kernel, &'a [usize], bool);

impl Bundle {
    pub(super) fn new(plant: &Plant, directions: Vec<Direction>) -> Self {
        let (sizes, tangents, changes) = Default::default();
        let mut bundle = Self { directions, motion: [Direction::still(&plant.state)], sizes, tangents, changes };
        bundle.keep_up(plant);
        bundle
    }

    /// Takes in the sizes that the motion has shown, and the contact points that it has found.
    pub(super) fn keep_up(&mut self, plant: &Plant) {
        write_sizes(plant, &mut self.sizes);
        self.directions.iter_mut().for_each(|direction| direction.inputs.resize(plant.state.direction_size(), 0.0));
    }

    /// Writes the derivatives of some outputs, direction by direction.
    pub(super) fn slopes(&mut self, plant: &mut Plant, outputs: Outputs, slopes: &mut Vec<f64>) {
        let Self { directions, sizes, tangents, changes, .. } = self;
        along((plant, sizes), (tangents, changes), directions, outputs, slopes);
    }

    /// Writes how fast they change along the motion.
    pub(super) fn rates(&mut self, plant: &mut Plant, outputs: Outputs, rates: &mut Vec<f64>) {
        let Self { motion, sizes, tangents, changes, .. } = self;
        aim_along_motion(plant, &mut motion[0]);
        along((plant, sizes), (tangents, changes), motion, outputs, rates);
    }

    /// How far each direction changes the model, in units of its sizes.
    pub(super) fn lengths(&self, plant: &Plant) -> Vec<f64> {
        self.directions.iter().map(|direction| direction.length(&plant.state, &self.sizes)).collect()
    }
}

fn along(
    (plant, sizes): (&mut Plant, &[f64]),
    (tangents, changes): (&mut Tangents, &mut Vec<f64>),
    directions: &mut [Direction],
    outputs @ (.., reads_forces): Outputs,
    slopes: &mut Vec<f64>,
) {
    if reads_forces {
        let size = plant.state.integrated().len();
        changes.resize(size * directions.len(), 0.0);
        tangents.of_motion((plant, sizes), directions, (changes, size));
        plant.complete();
    }
    tangents.of_kernel((plant, sizes), directions, outputs, slopes);
}
