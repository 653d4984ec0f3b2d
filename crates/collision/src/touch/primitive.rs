//! An element as a point, a line, a plane or a curved thing in the world, with no bounds.

use super::ellipsoid::Ellipsoid;
use crate::{
    feature::{Element, Feature},
    scalar::Scalar,
    shape::{Kind, Piece},
    vector::{Pose, Vector},
};

pub(super) enum Primitive<T> {
    Point(Vector<T>),
    /// A point and a unit direction.
    Line(Vector<T>, Vector<T>),
    /// Its centre, axis and radius.
    Rim(Vector<T>, Vector<T>, f64),
    Ellipsoid(Ellipsoid<T>),
    Curve,
    /// A point, and the normal to the side that is touched.
    Plane(Vector<T>, Vector<T>),
}

impl<T: Scalar> Primitive<T> {
    #[inline]
    pub(super) fn new(piece: &Piece, feature: &Feature, side: usize, pose: &Pose<T>) -> Self {
        let (core, seed) = (&piece.core, feature.seeds[side]);
        match (feature.elements[side], &piece.kind, &piece.curve) {
            (Element::Vertex(vertex), ..) => Self::Point(pose.point(core.at(vertex))),
            (Element::Face(face), ..) => {
                let face = &core.faces[face];
                let normal = pose.direction(face.normal);
                let point = pose.origin + normal * T::of(face.level);
                Self::Plane(point, if feature.is_container(side) { -normal } else { normal })
            }
            (Element::Edge(edge), ..) => {
                let edge = &core.edges[edge];
                Self::Line(pose.point(core.at(edge.ends[0])), pose.direction(edge.direction))
            }
            (Element::Rim(rim, _), ..) => {
                Self::Rim(pose.point(core.at(rim)), pose.direction(piece.axis()), piece.radius)
            }
            (Element::Spoke(rim, _), ..) => {
                Self::Point(pose.point(core.at(rim) + piece.axis().around(seed) * piece.radius))
            }
            (Element::Ellipsoid, Kind::Ellipsoid(axes), _) => Self::Ellipsoid(Ellipsoid {
                centre: pose.point(core.at(0)),
                axes: axes.map(|axis| pose.direction(axis)),
            }),
            (Element::Curve(_), ..) => Self::Curve,
            (Element::Knot(_), _, Some(curve)) => Self::Point(pose.point(curve.sample(seed).at)),
            (Element::Probe, ..) => Self::Point(pose.point(piece.body.probe)),
            (element, ..) => unreachable!("{} has no {element:?}", piece.body.subject),
        }
    }

    /// Pairs are solved with the lower rank first.
    #[inline]
    pub(super) fn rank(&self) -> u8 {
        match self {
            Self::Point(_) => 0,
            Self::Line(..) => 1,
            Self::Rim(..) => 2,
            Self::Ellipsoid(_) => 3,
            Self::Curve => 4,
            Self::Plane(..) => 5,
        }
    }
}
