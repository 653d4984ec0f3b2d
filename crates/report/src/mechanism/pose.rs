//! Where everything is at one instant.

use std::array::from_fn;

use dalembert_pictures::{Item, Point, Solid};
use dalembert_system::{Description, Drawing, Kernel, Slot, System};

#[derive(Clone)]
pub(crate) struct Pose<'a> {
    system: &'a System,
    constants: Vec<f64>,
    /// The outputs of [`Kernel::Scene`].
    pub scene: Vec<f64>,
}

impl<'a> Pose<'a> {
    pub(crate) fn new(system: &'a System, inputs: &[f64], constants: &[f64]) -> Self {
        let scene = vec![0.0; system.description.outputs(Kernel::Scene)];
        let mut pose = Self { system, constants: constants.to_vec(), scene };
        pose.move_to(inputs);
        pose
    }

    pub(crate) fn move_to(&mut self, inputs: &[f64]) {
        self.system.evaluate(Kernel::Scene, inputs, &self.constants, &mut self.scene);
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
    pub(crate) fn direction(&self, local: Point) -> Point {
        from_fn(|i| (0..3).map(|axis| self.axes[axis][i] * local[axis]).sum())
    }

    pub(crate) fn point(&self, local: Point) -> Point {
        offset(self.origin, self.direction(local), 1.0)
    }

    /// The inverse of [`Self::point`].
    pub(crate) fn local(&self, point: Point) -> Point {
        self.axes.map(|axis| dot(axis, between(self.origin, point)))
    }

    /// Moves one of the items that shapes and links are made of.
    pub(crate) fn item(&self, mut item: Item) -> Item {
        match &mut item {
            Item::Line { points, .. } | Item::Face { corners: points, .. } => {
                points.iter_mut().for_each(|point| *point = self.point(*point));
            }
            Item::Ball { centre, .. } => *centre = self.point(*centre),
            Item::Solid(Solid { at, axes, .. }) => (*at, *axes) = (self.point(*at), axes.map(|it| self.direction(it))),
            _ => {}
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
