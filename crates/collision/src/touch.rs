//! The gap, normal and point of a pair of features.

use crate::{
    piece::Piece,
    scalar::Scalar,
    vector::{Pose, Vector},
};

/// In the world. d(gap)/dt = normal·(the first's velocity at `point` − the second's).
#[derive(Clone, Copy, Debug)]
pub struct Touch<T = f64> {
    /// Negative in overlap.
    pub gap: T,
    /// A unit vector from the second member to the first.
    pub normal: Vector<T>,
    /// Where the force acts.
    pub point: Vector<T>,
}

pub(crate) fn touch<T: Scalar>([a, b]: [&Piece; 2], [p, q]: [Pose<T>; 2]) -> Touch<T> {
    if a.half_space.is_some() {
        let touch = touch([b, a], [q, p]);
        return Touch { normal: -touch.normal, ..touch };
    }
    let centre = p.point(a.centre);
    let mut offset = centre - q.point(b.centre);
    if let Some(plane) = a.plane.filter(|_| b.half_space.is_none()) {
        offset = offset.across(p.direction(plane));
    }
    let normal = b.half_space.map_or_else(|| offset.unit(), |normal| q.direction(normal));
    Touch { gap: offset.dot(normal) - T::of(a.radius + b.radius), normal, point: centre - normal * T::of(a.radius) }
}
