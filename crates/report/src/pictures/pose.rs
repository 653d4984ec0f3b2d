//! Where everything is at one instant.

use std::array::from_fn;

use dalembert_pictures::Point;
use dalembert_system::{Description, Drawing, Kernel, Slot, System};

#[derive(Clone)]
pub(super) struct Pose<'a> {
    system: &'a System,
    constants: Vec<f64>,
    /// The outputs of [`Kernel::Scene`].
    pub scene: Vec<f64>,
}

impl<'a> Pose<'a> {
    pub(super) fn new(system: &'a System, inputs: &[f64], constants: &[f64]) -> Self {
        let scene = vec![0.0; system.description.outputs(Kernel::Scene)];
        let mut pose = Self { system, constants: constants.to_vec(), scene };
        pose.move_to(inputs);
        pose
    }

    pub(super) fn move_to(&mut self, inputs: &[f64]) {
        self.system.evaluate(Kernel::Scene, inputs, &self.constants, &mut self.scene);
    }

    pub(super) fn description(&self) -> &'a Description {
        &self.system.description
    }

    pub(super) fn constant(&self, slot: Slot) -> f64 {
        self.constants[slot]
    }

    /// The point whose three scene values start at `first`.
    pub(super) fn point(&self, first: usize) -> Point {
        from_fn(|i| self.scene[first + i])
    }

    pub(super) fn origin(&self, frame: usize) -> Point {
        self.point(12 * frame)
    }

    /// A frame's x, y and z axes, in the world.
    pub(super) fn axes(&self, frame: usize) -> [Point; 3] {
        from_fn(|axis| from_fn(|i| self.scene[12 * frame + 3 + 3 * i + axis]))
    }

    /// A frame's axes, in another frame.
    pub(super) fn axes_in(&self, frame: usize, other: usize) -> [Point; 3] {
        self.axes(frame).map(|axis| self.axes(other).map(|along| (0..3).map(|i| axis[i] * along[i]).sum()))
    }

    /// A direction given in a frame, in the world.
    pub(super) fn direction(&self, frame: usize, local: Point) -> Point {
        let axes = self.axes(frame);
        from_fn(|i| (0..3).map(|axis| axes[axis][i] * local[axis]).sum())
    }

    /// A point given in a frame, in the world.
    pub(super) fn place(&self, frame: usize, local: Point) -> Point {
        let (origin, offset) = (self.origin(frame), self.direction(frame, local));
        from_fn(|i| origin[i] + offset[i])
    }

    /// Against gravity.
    pub(super) fn up(&self) -> Option<Point> {
        self.description().drawings.iter().find_map(|drawing| match drawing {
            Drawing::Gravity { vector } => Some(vector.map(|slot| -self.constant(slot))),
            _ => None,
        })
    }
}

pub(super) fn distance(a: Point, b: Point) -> f64 {
    (a[0] - b[0]).hypot(a[1] - b[1]).hypot(a[2] - b[2])
}
