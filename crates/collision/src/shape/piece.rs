//! The parts that shapes are cut into.

use std::sync::Arc;

use dalembert_system::{Diagnostic, Place};

use super::{curve::Curve, polytope::Polytope};
use crate::{bounds::Bounds, feature::Element, vector::Vector};

/// A convex shape, a whole profile, or a part of a concave polygon.
pub(crate) struct Piece {
    pub kind: Kind,
    pub core: Polytope,
    /// How far its surface lies from its core.
    pub radius: f64,
    /// A profile, or the outline of a hollow circle or capsule for a profile to touch from within.
    pub curve: Option<Box<Curve>>,
    pub bounds: Bounds,
    pub body: Arc<Body>,
    /// Whether its contact lets others sink into it.
    pub is_compliant: bool,
}

pub(crate) enum Kind {
    /// All that is within the radius of the core.
    Convex,
    /// Its core is one face.
    HalfSpace,
    /// Its core is its axis and its two caps.
    Cylinder,
    /// Its core is its centre. These are its semi-axes.
    Ellipsoid([Vector; 3]),
    Profile,
    /// An edge of a concave polygon.
    Link(Link),
    /// What a concave polygon encloses. It touches nothing, but tells what is buried in it. Its core is the outline.
    Interior,
}

/// How an edge of a concave polygon sits among the others. Its face 0 looks outwards.
pub(crate) struct Link {
    /// For each end that can be touched, the direction of the next edge from there.
    pub ghosts: [Option<Vector>; 2],
    /// How far behind it there is surely nothing but the solid.
    pub depth: f64,
    pub two_sided: bool,
}

/// What the pieces of one shape share.
pub(crate) struct Body {
    /// What messages call it.
    pub subject: String,
    pub place: Place,
    /// The normal of its plane, if it is a plane shape.
    pub plane: Option<Vector>,
    pub hollow: bool,
    /// About half its greatest width; 0 for a point or a half-space.
    pub size: f64,
    /// About half its least width.
    pub thickness: f64,
    /// Or its area, in the plane.
    pub volume: f64,
    /// A point that it encloses, well away from its surface.
    pub anchor: Vector,
    /// A point of its surface.
    pub probe: Vector,
}

impl Piece {
    pub(crate) fn link(&self) -> Option<&Link> {
        if let Kind::Link(link) = &self.kind { Some(link) } else { None }
    }

    pub(crate) fn is_cylinder(&self) -> bool {
        matches!(self.kind, Kind::Cylinder)
    }

    pub(crate) fn is_profile(&self) -> bool {
        matches!(self.kind, Kind::Profile)
    }

    /// Whether it is a ball, or a bare point.
    #[inline]
    pub(crate) fn is_ball(&self) -> bool {
        matches!(self.kind, Kind::Convex) && self.core.vertices.len() == 1
    }

    pub(crate) fn is_bare_point(&self) -> bool {
        self.is_ball() && self.radius == 0.0
    }

    /// Whether it is just its core.
    pub(crate) fn is_sharp(&self) -> bool {
        matches!(self.kind, Kind::Convex | Kind::Link(_)) && self.radius == 0.0
    }

    /// Whether the other may be inside it, and then meets all of it as one piece.
    #[inline]
    pub(crate) fn can_hold(&self, other: &Self) -> bool {
        self.body.hollow && self.link().is_none() && !(other.body.hollow && other.body.volume >= self.body.volume)
    }

    /// Within this of a hollow one's surface, only its past tells which side a bare point is on.
    pub(crate) fn shell(&self) -> f64 {
        0.1 * self.body.thickness
    }

    /// The outward normal of the edge beyond one end of a link, if that end can be touched.
    pub(crate) fn ghost_normal(&self, end: usize) -> Option<Vector> {
        let normal = self.link()?.ghosts[end]?.cross(self.body.plane?);
        Some(if normal.dot(self.core.at(1 - end) - self.core.at(end)) > 0.0 { -normal } else { normal })
    }

    /// Whether contacts at this element are its own. The corner between two links belongs to the second.
    pub(crate) fn owns(&self, element: Element) -> bool {
        self.link().is_none_or(|link| match element {
            Element::Vertex(end) => end == 0 && link.ghosts[0].is_some(),
            _ => element == Element::Face(0) || link.two_sided,
        })
    }

    /// How far its surface lies from an element of its core.
    #[inline]
    pub(crate) fn rounding(&self, element: Element) -> f64 {
        match element {
            Element::Edge(_) => self.radius,
            Element::Vertex(_) | Element::Face(_) if !self.is_cylinder() => self.radius,
            _ => 0.0,
        }
    }

    /// How far a bounded, convex one extends in a unit direction.
    pub(crate) fn reach(&self, direction: Vector) -> f64 {
        let core = self.core.at(self.core.support(direction, 0)).dot(direction);
        core + match &self.kind {
            Kind::Cylinder => self.radius * direction.cross(self.axis()).length(),
            Kind::Ellipsoid(axes) => Vector(axes.map(|axis| axis.dot(direction))).length(),
            _ => self.radius,
        }
    }

    /// Of a cylinder, from its rim 0 to its rim 1.
    pub(crate) fn axis(&self) -> Vector {
        self.core.edges[0].direction
    }

    /// The element that is nearest to a point. A face has the benefit of the tolerance.
    pub(crate) fn nearest(&self, point: Vector, tolerance: f64) -> Element {
        match &self.kind {
            Kind::Ellipsoid(_) => Element::Ellipsoid,
            Kind::Cylinder => {
                let end = usize::from(self.core.faces[1].height(point) > self.core.faces[0].height(point));
                let over_cap = self.core.faces[end].height(point);
                let over_side = (point - self.core.at(0)).across(self.axis()).length() - self.radius;
                if over_cap.min(over_side) > tolerance {
                    Element::Rim(end, 0)
                } else if over_cap > over_side {
                    Element::Face(end)
                } else {
                    Element::Edge(0)
                }
            }
            kind => match (self.core.nearest(point, tolerance), kind) {
                (Element::Face(1), Kind::Link(link)) if self.core.faces[1].height(point) < link.depth => {
                    Element::Face(0)
                }
                (element, _) => element,
            },
        }
    }

    /// Negative if it encloses the point. Near the surface, it is about the distance from that.
    pub(crate) fn height(&self, point: Vector) -> f64 {
        let from_centre = point - self.core.at(0);
        match (&self.kind, &self.curve) {
            (Kind::Profile, Some(curve)) => curve.foot(point).height(point),
            (Kind::Ellipsoid(axes), _) => {
                (Vector(axes.map(|axis| axis.dot(from_centre) / axis.dot(axis))).length() - 1.0) * self.body.thickness
            }
            (Kind::Cylinder, _) => self.core.height(point).max(from_centre.across(self.axis()).length() - self.radius),
            _ if self.radius == 0.0 => self.core.height(point),
            _ => {
                let along = self.core.at(self.core.vertices.len() - 1) - self.core.at(0);
                let share = (from_centre.dot(along) / along.dot(along).max(f64::MIN_POSITIVE)).clamp(0.0, 1.0);
                (from_centre - along * share).across(self.body.plane.unwrap_or_default()).length() - self.radius
            }
        }
    }

    /// An error whose cause follows the names of this piece and another.
    pub(crate) fn refuse(&self, other: &Self, cause: &str, remedy: &str) -> Diagnostic {
        let message = format!("{} and {} {cause}", self.body.subject, other.body.subject);
        Diagnostic::error(message).at(&self.body.place).remedy(remedy)
    }
}
