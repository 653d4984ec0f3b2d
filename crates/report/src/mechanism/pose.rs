//! Where everything is at one instant.

use std::array::from_fn;

use dalembert_pictures::{Item, Point, Solid};
use dalembert_system::{Description, Drawing, Kernel, Layout, Slot, System};

#[derive(Clone)]
pub(crate) struct Pose<'a> {
    system: &'a System,
    inputs: Vec<f64>,
    constants: Vec<f64>,
    /// The outputs of [`Kernel::Scene`].
    pub scene: Vec<f64>,
}

impl<'a> Pose<'a> {
    pub(crate) fn new(system: &'a System, inputs: &[f64], constants: &[f64]) -> Self {
        let scene = vec![0.0; system.description.outputs(Kernel::Scene)];
        let mut pose = Self { system, inputs: Vec::new(), constants: constants.to_vec(), scene };
        pose.move_to(inputs);
        pose
    }

    pub(crate) fn move_to(&mut self, inputs: &[f64]) {
        self.system.evaluate(Kernel::Scene, inputs, &self.constants, &mut self.scene);
        inputs.clone_into(&mut self.inputs);
    }

    /// With the time and each scalar coordinate moved by a few tenths. Each `draw` gives other amounts.
    pub(super) fn nudged(&self, draw: u64) -> Self {
        let (mut random, mut inputs, mut index) = (fastrand::Rng::with_seed(draw), self.inputs.clone(), 1);
        inputs[Layout::TIME] += random.f64();
        for coordinate in &self.description().coordinates {
            inputs[index] += if coordinate.is_orientation() { 0.0 } else { random.f64() - 0.5 };
            index += coordinate.initial.len();
        }
        Self::new(self.system, &inputs, &self.constants)
    }

    pub(crate) fn description(&self) -> &'a Description {
        &self.system.description
    }

    pub(crate) fn constant(&self, slot: Slot) -> f64 {
        self.constants[slot]
    }

    pub(crate) fn vector(&self, slots: [Slot; 3]) -> Point {
        slots.map(|slot| self.constant(slot))
    }

    /// The point whose three scene values start at `first`.
    pub(crate) fn point(&self, first: usize) -> Point {
        from_fn(|i| self.scene[first + i])
    }

    pub(crate) fn origin(&self, frame: usize) -> Point {
        self.point(12 * frame)
    }

    /// A frame's x, y and z axes, in the world.
    pub(crate) fn axes(&self, frame: usize) -> [Point; 3] {
        from_fn(|axis| from_fn(|i| self.scene[12 * frame + 3 + 3 * i + axis]))
    }

    /// A frame's axes, in another frame.
    pub(crate) fn axes_in(&self, frame: usize, other: usize) -> [Point; 3] {
        self.axes(frame).map(|axis| self.axes(other).map(|along| (0..3).map(|i| axis[i] * along[i]).sum()))
    }

    /// Whether a frame is where it was in another, at a later pose. `size` is that of the scene.
    pub(crate) fn is_fixed_in(&self, frame: usize, other: usize, later: &Self, size: f64) -> bool {
        let [before, after] = [self, later].map(|pose| pose.placement(other).local(pose.origin(frame)));
        distance(before, after) <= 1e-9 * size && !self.has_turned_in(frame, other, later)
    }

    pub(super) fn has_turned_in(&self, frame: usize, other: usize, later: &Self) -> bool {
        let mut axes = self.axes_in(frame, other).into_iter().zip(later.axes_in(frame, other));
        !axes.all(|(before, after)| distance(before, after) < 1e-9)
    }

    /// A direction given in a frame, in the world.
    pub(crate) fn direction(&self, frame: usize, local: Point) -> Point {
        self.placement(frame).direction(local)
    }

    /// A point given in a frame, in the world.
    pub(crate) fn place(&self, frame: usize, local: Point) -> Point {
        self.placement(frame).point(local)
    }

    pub(crate) fn placement(&self, frame: usize) -> Placement {
        Placement { origin: self.origin(frame), axes: self.axes(frame) }
    }

    /// The direction from the mechanism to the camera, if the model gives one.
    pub(crate) fn viewpoint(&self) -> Option<Point> {
        self.description().view.from.map(|from| self.vector(from))
    }

    /// Against gravity.
    pub(crate) fn up(&self) -> Option<Point> {
        self.description().drawings.iter().find_map(|drawing| match drawing {
            Drawing::Gravity { vector } => Some(vector.map(|slot| -self.constant(slot))),
            _ => None,
        })
    }
}

/// An origin and three axes at right angles.
#[derive(Clone, Copy)]
pub(crate) struct Placement {
    pub origin: Point,
    pub axes: [Point; 3],
}

impl Placement {
    pub(crate) const UNMOVED: Self =
        Self { origin: [0.0; 3], axes: [[1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]] };

    /// With a vector of any length for its z axis.
    pub(crate) fn along(origin: Point, z: Point) -> Self {
        let x = perpendicular(unit(z));
        Self { origin, axes: [x, cross(unit(z), x), z] }
    }

    pub(crate) fn direction(&self, local: Point) -> Point {
        from_fn(|i| (0..3).map(|axis| self.axes[axis][i] * local[axis]).sum())
    }

    pub(crate) fn point(&self, local: Point) -> Point {
        offset(self.origin, self.direction(local), 1.0)
    }

    /// The inverse of [`Self::point`].
    pub(crate) fn local(&self, point: Point) -> Point {
        self.local_direction(between(self.origin, point))
    }

    /// The inverse of [`Self::direction`].
    pub(crate) fn local_direction(&self, direction: Point) -> Point {
        self.axes.map(|axis| dot(axis, direction))
    }

    /// About its own z axis.
    pub(crate) fn turned(self, angle: f64) -> Self {
        let (sin, cos) = angle.sin_cos();
        Self { axes: [[cos, sin, 0.0], [-sin, cos, 0.0], [0.0, 0.0, 1.0]].map(|axis| self.direction(axis)), ..self }
    }

    /// Moves an item from these axes into those that they are given in.
    pub(crate) fn item(&self, mut item: Item) -> Item {
        match &mut item {
            Item::Line { points, .. } | Item::Path { points, .. } | Item::Face { corners: points, .. } => {
                points.iter_mut().for_each(|point| *point = self.point(*point));
            }
            Item::Spring { ends, .. } => *ends = ends.map(|end| self.point(end)),
            Item::Ball { centre: at, .. } | Item::Dot { at, .. } | Item::Label { at, .. } => *at = self.point(*at),
            Item::Sign { at, along, .. }
            | Item::Wall { at, normal: along }
            | Item::Rail { at, along }
            | Item::Arrow { at, along, .. } => (*at, *along) = (self.point(*at), self.direction(*along)),
            Item::Solid(Solid { at, axes, .. }) | Item::Cylinder { at, axes, .. } => {
                (*at, *axes) = (self.point(*at), axes.map(|it| self.direction(it)));
            }
        }
        item
    }
}

/// `a + b·scale`.
pub(crate) fn offset(a: Point, b: Point, scale: f64) -> Point {
    from_fn(|i| a[i] + b[i] * scale)
}

pub(crate) fn between(from: Point, to: Point) -> Point {
    offset(to, from, -1.0)
}

pub(crate) fn dot(a: Point, b: Point) -> f64 {
    (0..3).map(|i| a[i] * b[i]).sum()
}

pub(crate) fn cross(a: Point, b: Point) -> Point {
    from_fn(|i| a[(i + 1) % 3] * b[(i + 2) % 3] - a[(i + 2) % 3] * b[(i + 1) % 3])
}

/// A unit vector at right angles to this one. If that lies in the xy plane, so does it.
pub(crate) fn perpendicular(a: Point) -> Point {
    unit(cross(Placement::UNMOVED.axes[if a[2].abs() < 0.999 { 2 } else { 1 }], a))
}

/// Zero stays zero.
pub(crate) fn unit(a: Point) -> Point {
    let length = distance([0.0; 3], a).max(f64::MIN_POSITIVE);
    a.map(|part| part / length)
}

pub(crate) fn mean(points: &[Point]) -> Option<Point> {
    let share = 1.0 / points.len() as f64;
    (!points.is_empty()).then(|| points.iter().fold([0.0; 3], |sum, &point| offset(sum, point, share)))
}

pub(crate) fn distance(a: Point, b: Point) -> f64 {
    (a[0] - b[0]).hypot(a[1] - b[1]).hypot(a[2] - b[2])
}
