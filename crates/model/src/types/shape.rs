//! The shapes that are fixed to frames.

use std::sync::Arc;

use super::{Axis, Expr, Vector};

/// A shape, placed in its frame. Its expressions are constant.
#[derive(Clone, Debug)]
pub struct Shape {
    /// What it is, in its own axes.
    pub geometry: Geometry,
    /// Its origin, in the frame.
    pub origin: Vector,
    /// Its x, y and z axes, in the frame. Those of a mirror image are left-handed.
    pub axes: [Vector; 3],
    /// Red, green and blue.
    pub color: Option<[u8; 3]>,
    /// Whether it lies in its own xy plane.
    pub plane: bool,
    /// Whether it is only its surface or, if it is plane, its outline.
    pub hollow: bool,
    /// Whether the mass of its frame's body is worked out from it.
    pub gives_mass: bool,
    /// If it gives mass, at what density; none if it takes a share of a given mass.
    pub(crate) density: Option<Expr>,
}

/// The kinds of shape, with their sizes.
#[derive(Clone, Debug)]
#[allow(missing_docs)]
pub enum Geometry {
    /// A radius.
    Circle(Expr),
    /// A radius.
    Sphere(Expr),
    /// The semi-axes.
    Ellipsoid(Vector),
    /// Width, height and depth; a plane box has depth 0.
    Box(Vector),
    /// All that is within the radius of the line between the ends.
    Capsule { radius: Expr, ends: [Vector; 2] },
    /// The ends are the centres of its flat faces.
    Cylinder { radius: Expr, ends: [Vector; 2] },
    /// The corners, either way round.
    Polygon(Vec<[Expr; 2]>),
    /// Points at equal steps of a curve's variable, from 0 to 2π with both included; and the curve itself, in which
    /// [`Op::Time`](super::Op::Time) stands for that variable.
    Profile { points: Vec<[Expr; 2]>, curve: [Expr; 2] },
    /// The convex hull of the points. If it gives mass, that was summed over these faces.
    Hull { points: Vec<Vector>, faces: Vec<[usize; 3]> },
    /// The scale is the length of one unit of the file. One that collides has its convex hull.
    Mesh { mesh: Arc<Mesh>, scale: Expr, hull: Option<Arc<Mesh>> },
}

/// A surface of triangles.
#[derive(Clone, Debug, Default)]
pub struct Mesh {
    /// All different, and finite.
    pub vertices: Vec<[f64; 3]>,
    /// Each has three different vertices.
    pub triangles: Vec<[usize; 3]>,
}

impl Shape {
    /// Whether its origin and axes are those of its frame, as they are by default.
    pub fn is_centred(&self) -> bool {
        let is_unmoved = |i: usize| (0..3).all(|j| self.axes[i][j].is(f64::from(i == j))) && self.origin[i].is(0.0);
        (0..3).all(is_unmoved)
    }

    /// Every expression in it.
    pub(crate) fn expressions_mut(&mut self) -> Vec<&mut Expr> {
        let mut all: Vec<&mut Expr> = match &mut self.geometry {
            Geometry::Circle(size) | Geometry::Sphere(size) | Geometry::Mesh { scale: size, .. } => vec![size],
            Geometry::Ellipsoid(sizes) | Geometry::Box(sizes) => sizes.iter_mut().collect(),
            Geometry::Capsule { radius, ends } | Geometry::Cylinder { radius, ends } => {
                ends.iter_mut().flatten().chain([radius]).collect()
            }
            Geometry::Polygon(points) => points.iter_mut().flatten().collect(),
            Geometry::Profile { points, curve } => points.iter_mut().flatten().chain(curve).collect(),
            Geometry::Hull { points, .. } => points.iter_mut().flatten().collect(),
        };
        all.extend(self.axes.iter_mut().chain([&mut self.origin]).flatten().chain(&mut self.density));
        all
    }

    /// Makes it its mirror image along an axis of its frame.
    pub(crate) fn reflect(&mut self, axis: Axis) {
        for vector in self.axes.iter_mut().chain([&mut self.origin]) {
            vector[axis as usize] = -vector[axis as usize].clone();
        }
    }
}

impl Geometry {
    /// The first expression that is written for it.
    pub fn first_size(&self) -> &Expr {
        match self {
            Self::Circle(size) | Self::Sphere(size) | Self::Mesh { scale: size, .. } => size,
            Self::Capsule { radius, .. } | Self::Cylinder { radius, .. } => radius,
            Self::Ellipsoid(sizes) | Self::Box(sizes) => &sizes[0],
            Self::Polygon(points) | Self::Profile { points, .. } => &points[0][0],
            Self::Hull { points, .. } => &points[0][0],
        }
    }
}
