//! The gap, normal and point of a pair of features, with exact derivatives.

mod ellipsoid;
mod newton;
mod path;
mod primitive;

use std::f64::consts::FRAC_PI_4;

use self::{ellipsoid::Ellipsoid, primitive::Primitive};
use crate::{
    feature::{Element, Feature},
    scalar::Scalar,
    shape::Piece,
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

/// A touch, and how it was found.
pub(crate) struct Solution<T = f64> {
    pub touch: Touch<T>,
    /// Falls smoothly to zero as the point ceases to be unique, as when two edges become parallel. Of the order of 1.
    pub regularity: f64,
    /// The feature's seeds, moved to where it is now.
    pub seeds: [f64; 2],
}

pub(crate) fn solve<T: Scalar>(pieces: [&Piece; 2], feature: &Feature, poses: &[Pose<T>; 2]) -> Solution<T> {
    let primitives =
        [Primitive::new(pieces[0], feature, 0, &poses[0]), Primitive::new(pieces[1], feature, 1, &poses[1])];
    let first = usize::from(primitives[0].rank() > primitives[1].rank());
    let (one, two) = (&primitives[first], &primitives[1 - first]);
    let mut radii = [first, 1 - first].map(|side| pieces[side].rounding(feature.elements[side]));
    let plane = || (0..2).find_map(|side| Some(poses[side].direction(pieces[side].body.plane?)));
    let (mut regularity, mut seeds) = (1.0, feature.seeds);
    let sign = f64::from(feature.sign) * if first == 0 { 1.0 } else { -1.0 };

    // A point of each one's core, and the normal from the second to the first.
    let (from, to, mut normal) = match (one, two) {
        (&Primitive::Point(from), &Primitive::Plane(to, normal)) => (from, to, normal),
        (&Primitive::Point(from), &Primitive::Point(to)) => (from, to, direction(from - to, plane())),
        (&Primitive::Point(from), &Primitive::Line(to, along)) => (from, to, direction(from - to, Some(along))),
        (&Primitive::Point(from), &Primitive::Rim(centre, axis, radius)) => {
            let to = centre + direction(from - centre, Some(axis)) * T::of(radius);
            (from, to, direction(from - to, None))
        }
        (&Primitive::Line(from, one), &Primitive::Line(to, two)) => {
            let across = one.cross(two);
            let (normal, squared) = (direction(across * T::of(sign), None), across.dot(across));
            regularity = squared.value();
            let along = if regularity > 0.0 { (to - from).cross(two).dot(across) / squared } else { T::of(0.0) };
            (from + one * along, to, normal)
        }
        (&Primitive::Rim(centre, axis, radius), &Primitive::Plane(to, normal)) => {
            // Past lying flat, it keeps to the point that was lowest.
            let Element::Face(face) = feature.elements[1 - first] else { unreachable!("a plane is a face") };
            let own = pieces[1 - first].core.faces[face].normal;
            let bearing = || poses[1 - first].value().direction(own.around(feature.seeds[1 - first]));
            let way = if feature.sign != 0 && bearing().dot(axis.value()) < 0.0 { radius } else { -radius };
            let mut radial = direction(normal, Some(axis));
            if let Element::Rim(_, which @ 1..) = feature.elements[first] {
                let (sine, cosine) = (f64::from(which) * FRAC_PI_4).sin_cos();
                radial = radial * T::of(cosine) + axis.cross(radial) * T::of(sine);
            }
            (centre + radial * T::of(way), to, normal)
        }
        (Primitive::Ellipsoid(one), &Primitive::Plane(to, normal)) => (one.support(-normal), to, normal),
        (&Primitive::Point(from), Primitive::Ellipsoid(two)) => {
            let normal = Ellipsoid::normal(&[*two], from - two.centre, None);
            (from, two.support(normal), normal)
        }
        (&Primitive::Line(from, along), Primitive::Ellipsoid(two)) => {
            let normal = Ellipsoid::normal(&[*two], from - two.centre, Some(along));
            let to = two.support(normal);
            (from + along * along.dot(to - from), to, normal)
        }
        (Primitive::Ellipsoid(one), Primitive::Ellipsoid(two)) => {
            let normal = Ellipsoid::normal(&[*one, *two], one.centre - two.centre, None);
            (one.support(-normal), two.support(normal), normal)
        }
        _ => {
            let found = path::solve(pieces, feature, poses, first, sign);
            (regularity, seeds) = (found.regularity, found.seeds);
            (found.from, found.to, found.normal)
        }
    };

    // From within, a round surface faces its own core, and a rounded one is that much farther from it.
    if let Some(side) = (0..2).find(|&side| feature.is_container(side)) {
        radii[side ^ first] = -radii[side ^ first];
        if !matches!(primitives[side], Primitive::Plane(..) | Primitive::Curve) {
            normal = -normal;
        }
    }
    let gap = normal.dot(from - to) - T::of(radii[0] + radii[1]);
    let point = match two {
        Primitive::Rim(..) if !matches!(one, Primitive::Rim(..)) => to,
        // Sunk to different depths, the points of one face could not all stick unless they pushed in its plane.
        Primitive::Plane(..) if pieces[first].is_compliant && pieces[first].core.vertices.len() > 1 => {
            from - normal * (T::of(radii[0]) + gap)
        }
        _ if feature.is_container(first) && !matches!(one, Primitive::Curve) => to + normal * T::of(radii[1]),
        _ => from - normal * T::of(radii[0]),
    };
    Solution { touch: Touch { gap, normal: if first == 0 { normal } else { -normal }, point }, regularity, seeds }
}

/// The unit vector along the part of an offset that lies across an axis. If there is no such part, any will do.
#[inline]
fn direction<T: Scalar>(offset: Vector<T>, axis: Option<Vector<T>>) -> Vector<T> {
    // Twice, since what rounding leaves of a long offset is not across the axis.
    let offset = axis.map_or(offset, |axis| offset.across(axis).across(axis));
    if offset.value().dot(offset.value()) > f64::MIN_POSITIVE.sqrt() {
        return offset.unit();
    }
    Vector::of(axis.map_or([1.0, 0.0, 0.0], |axis| axis.value().perpendicular().0))
}
