//! Gives a shape's sizes their values, and cuts it into pieces.

use std::{f64::consts::PI, sync::Arc};

use dalembert_system::{CollidingShape, Diagnostic, Drawing, Geometry, Place, Severity, Shape, Slot, System};

use super::{
    Fault,
    arcs::Source,
    curve::Curve,
    hull::hull,
    outline::{Outline, signed_area},
    piece::{Body, Kind, Piece},
    polytope::{Face, Polytope},
};
use crate::{bounds::Bounds, vector::Vector};

const MOST_CORNERS: usize = 5_000;
const MOST_POINTS: usize = 10_000;

fn point_body(name: &str, place: &Place) -> Body {
    Body {
        subject: format!("`{name}`"),
        place: place.clone(),
        plane: None,
        hollow: false,
        size: 0.0,
        thickness: 0.0,
        volume: 0.0,
        anchor: Vector::ZERO,
        probe: Vector::ZERO,
    }
}

/// A ball about its collider's origin, or a bare point.
pub(crate) fn ball(radius: f64, name: &str, place: &Place) -> Result<Piece, Diagnostic> {
    if !(radius >= 0.0 && radius.is_finite()) {
        let error = Diagnostic::error(format!("the ball at `{name}` has the radius {radius}"));
        return Err(error.at(place).remedy("give it a radius of zero or more"));
    }
    let body = Body { size: radius, thickness: radius, ..point_body(name, place) };
    Ok(piece(Kind::Convex, Polytope::point(Vector::ZERO), radius, body))
}

/// A half-space through its collider's origin.
pub(crate) fn half_space(normal: Vector, name: &str, place: &Place) -> Piece {
    let faces = vec![Face { normal, level: 0.0, borders: Vec::new() }];
    piece(Kind::HalfSpace, Polytope { faces, ..Polytope::point(Vector::ZERO) }, 0.0, point_body(name, place))
}

fn piece(kind: Kind, core: Polytope, radius: f64, body: impl Into<Arc<Body>>) -> Piece {
    let bounds = Bounds::around(core.points(), radius);
    Piece { kind, core, radius, curve: None, bounds, body: body.into(), is_compliant: false }
}

/// `meets_profiles` says whether a profile may come to be inside it.
pub(crate) fn cut(
    colliding: &CollidingShape,
    system: &Arc<System>,
    constants: &Arc<[f64]>,
    meets_profiles: bool,
) -> Result<Vec<Piece>, Diagnostic> {
    let shape = &colliding.shape;
    if matches!(shape.geometry, Geometry::Polygon { .. } | Geometry::Profile { .. }) {
        let fault = Drawing::Shape { frame: 0, shape: Box::new(shape.clone()) }.fault(&|slot| constants[slot]);
        if let Some(error) = fault.filter(|fault| fault.severity == Severity::Error) {
            return Err(error);
        }
    }
    let vector = |slots: [Slot; 3]| Vector(slots.map(|slot| constants[slot]));
    let cutter =
        Cutter { shape, constants, origin: vector(shape.origin), axes: shape.axes.map(vector), meets_profiles };
    let pieces = match colliding.curve {
        Some(kernel) => cutter.profile(Source::kernel(system, constants, kernel, cutter.origin, cutter.axes)),
        None => cutter.pieces(),
    };
    let is_finite = |piece: &Piece| (piece.bounds.centre.length() + piece.bounds.extent()).is_finite();
    let undefined = || ("has no finite size or place".to_owned(), "look for a division by zero");
    let pieces = pieces.and_then(|pieces| if pieces.iter().all(is_finite) { Ok(pieces) } else { Err(undefined()) });
    pieces.map_err(|(cause, remedy)| {
        Diagnostic::error(format!("{} {cause}", shape.subject)).at(&shape.place).remedy(remedy)
    })
}

struct Cutter<'a> {
    shape: &'a Shape,
    constants: &'a [f64],
    origin: Vector,
    axes: [Vector; 3],
    meets_profiles: bool,
}

impl Cutter<'_> {
    fn pieces(&self) -> Result<Vec<Piece>, Fault> {
        let point = |slots: &[Slot]| self.point(slots.iter().map(|&slot| self.constants[slot]));
        let piece = match &self.shape.geometry {
            Geometry::Ball { radius } => self.capsule([self.origin; 2], self.length(*radius)?)?,
            Geometry::Capsule { radius, ends } => self.capsule(ends.map(|end| point(&end)), self.length(*radius)?)?,
            Geometry::Box { size } if self.shape.plane => {
                let (x, y) = (self.length(size[0])? / 2.0, self.length(size[1])? / 2.0);
                return self.polygon(&[[-x, -y], [x, -y], [x, y], [-x, y]].map(|corner| self.point(corner)));
            }
            Geometry::Polygon { corners } => {
                return self.polygon(&corners.iter().map(|it| point(it)).collect::<Vec<_>>());
            }
            Geometry::Box { size } => {
                let size = [self.length(size[0])?, self.length(size[1])?, self.length(size[2])?];
                let corner = |bits: u8| self.point((0..3).map(|axis| size[axis] * (f64::from(bits >> axis & 1) - 0.5)));
                self.hull((0..8).map(corner).collect())?
            }
            Geometry::Hull { points, .. } => self.hull(points.iter().map(|it| point(it)).collect())?,
            Geometry::Mesh { vertices, scale, .. } => {
                let scale = self.length(*scale)?;
                self.hull(vertices.iter().map(|it| self.point(it.map(|part| scale * f64::from(part)))).collect())?
            }
            Geometry::Cylinder { radius, ends } => self.cylinder(ends.map(|end| point(&end)), self.length(*radius)?)?,
            Geometry::Ellipsoid { radii } => {
                self.ellipsoid([self.length(radii[0])?, self.length(radii[1])?, self.length(radii[2])?])
            }
            Geometry::Profile { .. } => return Err(("has no derived curve".to_owned(), "derive the model again")),
        };
        Ok(vec![piece])
    }

    fn length(&self, slot: Slot) -> Result<f64, Fault> {
        let length = self.constants[slot];
        let fault = || (format!("has a size of {length}, so it cannot collide"), "make each of its sizes positive");
        if length > 0.0 && length.is_finite() { Ok(length) } else { Err(fault()) }
    }

    fn point(&self, parts: impl IntoIterator<Item = f64>) -> Vector {
        let axes = &self.axes[..if self.shape.plane { 2 } else { 3 }];
        axes.iter().zip(parts).fold(self.origin, |point, (&axis, part)| point + axis * part)
    }

    fn normal(&self) -> Vector {
        self.axes[0].cross(self.axes[1])
    }

    fn body(&self, [size, thickness, volume]: [f64; 3], anchor: Vector, probe: Vector) -> Body {
        let Shape { subject, place, plane, hollow, .. } = self.shape;
        let (subject, place, plane) = (subject.clone(), place.clone(), plane.then(|| self.normal()));
        Body { subject, place, plane, hollow: *hollow, size, thickness, volume, anchor, probe }
    }

    fn capsule(&self, ends: [Vector; 2], radius: f64) -> Result<Piece, Fault> {
        let length = (ends[1] - ends[0]).length();
        let is_ball = length <= 1e-12 * radius;
        let along = if is_ball { self.axes[0] } else { (ends[1] - ends[0]).unit() };
        let core = match self.shape.plane {
            _ if is_ball => Polytope::point(ends[0]),
            true => Polytope::polygon(&ends, self.normal()),
            false => Polytope::segment(ends),
        };
        let volume = match self.shape.plane {
            true => radius * (PI * radius + 2.0 * length),
            false => PI * radius * radius * (4.0 / 3.0 * radius + length),
        };
        let body =
            self.body([radius + length / 2.0, radius, volume], (ends[0] + ends[1]) * 0.5, ends[1] + along * radius);
        let stadium =
            || Curve::new(Source::Stadium { ends, radius, axes: [along, self.normal().cross(along)] }, self.normal());
        let curve = (self.shape.plane && self.shape.hollow && self.meets_profiles).then(stadium).transpose()?;
        Ok(Piece { curve: curve.map(Box::new), ..piece(Kind::Convex, core, radius, body) })
    }

    fn polytope(&self, core: Polytope, volume: f64) -> Piece {
        let centre = core.points().fold(Vector::ZERO, |sum, point| sum + point) * (1.0 / core.vertices.len() as f64);
        let size = core.points().map(|point| (point - centre).length()).fold(0.0, f64::max);
        let body = self.body([size, -core.height(centre), volume], centre, core.at(0));
        piece(Kind::Convex, core, 0.0, body)
    }

    fn hull(&self, points: Vec<Vector>) -> Result<Piece, Fault> {
        if points.len() > MOST_POINTS {
            let cause = format!("has {} points, and at most {MOST_POINTS} can collide", points.len());
            return Err((cause, "collide with a simpler shape"));
        }
        let flat = || {
            (
                "is flat, or has faces too thin to tell apart".to_owned(),
                "move or leave out the points that nearly coincide",
            )
        };
        hull(&points).map(|(core, volume)| self.polytope(core, volume)).ok_or_else(flat)
    }

    fn polygon(&self, corners: &[Vector]) -> Result<Vec<Piece>, Fault> {
        if corners.len() > MOST_CORNERS {
            let cause = format!("has {} corners, and at most {MOST_CORNERS} can collide", corners.len());
            return Err((cause, "use fewer, or write it as a `profile`"));
        }
        let outline = Outline::new(corners, self.normal())
            .ok_or_else(|| ("has no area".to_owned(), "its corners must not all lie on one line"))?;
        let (whole, area) =
            (Polytope::polygon(&outline.corners, outline.normal), signed_area(&outline.corners, outline.normal));
        if outline.is_convex() {
            return Ok(vec![self.polytope(whole, area)]);
        }
        let size = Bounds::around(whole.points(), 0.0).extent();
        let body =
            Arc::new(self.body([size, outline.narrowest().min(size) / 2.0, area], outline.anchor(), whole.at(0)));
        let links = (0..outline.corners.len()).map(|edge| outline.link(edge, self.shape.hollow));
        let links = links.map(|(core, link)| {
            // What has sunk wholly behind a link is still near it.
            let behind = core.faces[0].normal * -link.depth;
            let bounds = Bounds::around(core.points().flat_map(|point| [point, point + behind]), 0.0);
            Piece { bounds, ..piece(Kind::Link(link), core, 0.0, body.clone()) }
        });
        let mut pieces: Vec<_> = links.collect();
        pieces.extend((!self.shape.hollow).then(|| piece(Kind::Interior, whole, 0.0, body)));
        Ok(pieces)
    }

    fn cylinder(&self, ends: [Vector; 2], radius: f64) -> Result<Piece, Fault> {
        let length = (ends[1] - ends[0]).length();
        if length <= 1e-9 * radius {
            return Err(("has no length, so it cannot collide".to_owned(), "move its ends apart"));
        }
        let mut core = Polytope::segment(ends);
        let axis = core.edges[0].direction;
        let cap = |normal: Vector, end: Vector| Face { normal, level: normal.dot(end), borders: Vec::new() };
        core.faces = vec![cap(-axis, ends[0]), cap(axis, ends[1])];
        let sizes = [radius.hypot(length / 2.0), radius.min(length / 2.0), PI * radius * radius * length];
        let mut piece = piece(Kind::Cylinder, core, radius, self.body(sizes, (ends[0] + ends[1]) * 0.5, ends[0]));
        let rim = Vector([1, 2, 0].map(|i| radius * axis.0[i].hypot(axis.0[(i + 1) % 3])));
        piece.bounds = Bounds { half: piece.bounds.half + rim, radius: 0.0, ..piece.bounds };
        Ok(piece)
    }

    fn ellipsoid(&self, [a, b, c]: [f64; 3]) -> Piece {
        let axes = [self.axes[0] * a, self.axes[1] * b, self.axes[2] * c];
        let sizes = [a.max(b).max(c), a.min(b).min(c), 4.0 / 3.0 * PI * a * b * c];
        let body = self.body(sizes, self.origin, self.origin + axes[0]);
        let half = Vector([0, 1, 2].map(|i| Vector(axes.map(|axis| axis.0[i])).length()));
        let bounds = Bounds { centre: self.origin, half, radius: 0.0 };
        Piece { bounds, ..piece(Kind::Ellipsoid(axes), Polytope::point(self.origin), 0.0, body) }
    }

    fn profile(&self, source: Source) -> Result<Vec<Piece>, Fault> {
        let curve = Curve::new(source, self.normal())?;
        let points = || curve.samples.iter().map(|sample| sample.at);
        let bounds = Bounds::around(points(), curve.spacing / 8.0);
        let size = points().map(|point| (point - bounds.centre).length()).fold(0.0, f64::max);
        let body = self.body([size, curve.narrowest / 2.0, curve.area], curve.anchor, curve.samples[0].at);
        let piece = piece(Kind::Profile, Polytope::point(curve.anchor), 0.0, body);
        Ok(vec![Piece { curve: Some(Box::new(curve)), bounds, ..piece }])
    }
}
