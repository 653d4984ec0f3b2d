//! Touches at a point that moves along a rim or a profile, and has no closed form.

use super::{
    direction,
    ellipsoid::Ellipsoid,
    newton::{self, Equations},
    primitive::Primitive,
};
use crate::{
    feature::{Element, Feature},
    scalar::Scalar,
    shape::Piece,
    vector::{Pose, Vector},
};

/// A point of each core, and the normal from the second to the first.
pub(super) struct Found<T> {
    pub from: Vector<T>,
    pub to: Vector<T>,
    pub normal: Vector<T>,
    pub regularity: f64,
    pub seeds: [f64; 2],
}

/// `first` is the side of the lower rank, and `sign` is the feature's for that order.
pub(super) fn solve<T: Scalar>(
    pieces: [&Piece; 2],
    feature: &Feature,
    poses: &[Pose<T>; 2],
    first: usize,
    sign: f64,
) -> Found<T> {
    let is_path = feature.elements.map(|element| matches!(element, Element::Rim(..) | Element::Curve(_)));
    if is_path == [true; 2] {
        return two_paths([0, 1].map(|side| Path { piece: pieces[side], feature, side, stretch: None }), poses, sign);
    }
    let side = usize::from(is_path[1]);
    let stretch = matches!(feature.elements[side], Element::Curve(_)).then_some(feature.seeds);
    let equation = Nearest { path: Path { piece: pieces[side], feature, side, stretch }, other: pieces[1 - side] };
    let (start, range) = equation.bracket(&poses.map(|pose| pose.value()));
    let (root, slope) = newton::rising(&equation, poses, start, range);
    let [own, tangent] = equation.path.at(&poses[side], root);
    let (mut regularity, mut seeds) = (1.0, feature.seeds);
    let radius = pieces[side].radius;

    // Here the normal points from the path to the other.
    let (other, normal) = match equation.other(poses) {
        Primitive::Point(point) => (point, equation.path.outward(&poses[side], tangent)),
        Primitive::Plane(point, normal) => (point, -normal),
        Primitive::Line(point, along) => {
            let foot = point + along * along.dot(own - point);
            (regularity, seeds[side]) = (slope.max(0.0) / (radius * radius), root.value());
            if sign == 0.0 {
                (foot, direction(foot - own, Some(along)))
            } else {
                let across = along.cross(tangent) * T::of(sign / radius);
                regularity = (regularity * across.dot(across).value()).sqrt();
                (foot, direction(across, None))
            }
        }
        Primitive::Ellipsoid(ellipsoid) => {
            let normal = Ellipsoid::normal(&[ellipsoid], own - ellipsoid.centre, None);
            (regularity, seeds[side]) = (slope.max(0.0) / radius, root.value());
            (ellipsoid.support(normal), -normal)
        }
        Primitive::Rim(..) | Primitive::Curve => unreachable!("only one is a path"),
    };
    let (from, to, normal) = if side == first { (own, other, -normal) } else { (other, own, normal) };
    Found { from, to, normal, regularity, seeds }
}

fn two_paths<T: Scalar>(paths: [Path; 2], poses: &[Pose<T>; 2], sign: f64) -> Found<T> {
    let (roots, determinant) = newton::pair(&paths, poses, paths[0].feature.seeds);
    let [[from, one], [to, two]] = [0, 1].map(|side| paths[side].at(&poses[side], roots[side]));
    let speeds = one.value().length() * two.value().length();
    let (normal, regularity) = if paths[1].piece.is_cylinder() {
        let normal = if sign == 0.0 { from - to } else { one.cross(two) * T::of(sign / speeds) };
        let regularity = determinant.max(0.0) / (speeds * speeds);
        (direction(normal, None), if sign == 0.0 { regularity } else { regularity.sqrt() * normal.value().length() })
    } else {
        (paths[1].outward(&poses[1], two), determinant.abs() / speeds)
    };
    Found { from, to, normal, regularity, seeds: roots.map(T::value) }
}

/// A rim by its angle, or a curve by its variable.
struct Path<'a> {
    piece: &'a Piece,
    feature: &'a Feature,
    side: usize,
    stretch: Option<[f64; 2]>,
}

impl Path<'_> {
    /// The point and its derivative, in the world.
    fn at<T: Scalar>(&self, pose: &Pose<T>, s: T) -> [Vector<T>; 2] {
        let [point, tangent] = match (self.feature.elements[self.side], &self.piece.curve) {
            (Element::Rim(rim, _), _) => {
                // The step's value is zero, so these terms give all the derivatives that are asked for.
                let (out, step) = (self.piece.axis().around(s.value()) * self.piece.radius, s - T::of(s.value()));
                let (out, along) = (Vector::of(out.0), Vector::of(self.piece.axis().cross(out).0));
                let (cosine, sine) =
                    (T::of(1.0) - step * step * T::of(0.5), step - step * step * step * T::of(1.0 / 6.0));
                [Vector::of(self.piece.core.at(rim).0) + out * cosine + along * sine, along * cosine - out * sine]
            }
            (_, Some(curve)) => curve.at(s, self.stretch),
            _ => unreachable!("a path is a rim or a curve"),
        };
        [pose.origin + pose.rotate(point), pose.rotate(tangent)]
    }

    /// A curve's normal on the side that is touched.
    fn outward<T: Scalar>(&self, pose: &Pose<T>, tangent: Vector<T>) -> Vector<T> {
        let plane = self.piece.curve.as_ref().map_or(Vector::ZERO, |curve| curve.normal);
        direction(
            tangent.cross(pose.direction(if self.feature.is_container(self.side) { -plane } else { plane })),
            None,
        )
    }
}

/// The distance from the path's point to another element has no slope.
struct Nearest<'a> {
    path: Path<'a>,
    other: &'a Piece,
}

impl Nearest<'_> {
    fn other<T: Scalar>(&self, poses: &[Pose<T>; 2]) -> Primitive<T> {
        let side = 1 - self.path.side;
        Primitive::new(self.other, self.path.feature, side, &poses[side])
    }

    /// A start, and the range to look in.
    fn bracket(&self, poses: &[Pose; 2]) -> (f64, [f64; 2]) {
        let Some([low, high]) = self.path.stretch else {
            let seed = self.path.feature.seeds[self.path.side];
            return (seed, [seed - 2.0, seed + 2.0]);
        };
        let residual = |s: f64| self.residuals(poses, [s])[0];
        let (end, way, mut short) = match [low, high].map(residual) {
            [first, last] if first < 0.0 && last > 0.0 => {
                return (low + (high - low) * first / (first - last), [low, high]);
            }
            [first, last] if first >= 0.0 && first >= -last => (low, -1.0, first),
            [_, last] => (high, 1.0, -last),
        };
        // The root has passed an end. Past an inflection there is none, and the point then stays at that end.
        for share in [1.0 / 512.0, 1.0 / 64.0, 1.0 / 8.0, 0.5] {
            let trial = end + way * share * (high - low);
            match -way * residual(trial) {
                left if left <= 0.0 => return (end, [end.min(trial), end.max(trial)]),
                left if left < short => short = left,
                _ => break,
            }
        }
        (end, [end; 2])
    }
}

impl Equations<1> for Nearest<'_> {
    fn residuals<T: Scalar>(&self, poses: &[Pose<T>; 2], [s]: [T; 1]) -> [T; 1] {
        let [own, tangent] = self.path.at(&poses[self.path.side], s);
        [tangent.dot(match self.other(poses) {
            Primitive::Point(point) => own - point,
            Primitive::Line(point, along) => (own - point).across(along),
            Primitive::Plane(_, normal) => normal,
            Primitive::Ellipsoid(ellipsoid) => Ellipsoid::normal(&[ellipsoid], own - ellipsoid.centre, None),
            Primitive::Rim(..) | Primitive::Curve => unreachable!("only one is a path"),
        })]
    }
}

/// The offset is at right angles to both tangents. In a plane, where that holds whenever they cross, the tangents are
/// parallel instead.
impl Equations<2> for [Path<'_>; 2] {
    fn residuals<T: Scalar>(&self, poses: &[Pose<T>; 2], unknowns: [T; 2]) -> [T; 2] {
        let [[from, one], [to, two]] = [0, 1].map(|side| self[side].at(&poses[side], unknowns[side]));
        let first = if self[1].piece.is_cylinder() { from - to } else { self[1].outward(&poses[1], two) };
        [one.dot(first), two.dot(to - from)]
    }
}
