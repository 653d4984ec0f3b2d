//! What a shape covers of a plane that it stands for.

use std::{array::from_fn, f64::consts::TAU};

use crate::{Drawing, Geometry, POSE, Slot};

type Point = [f64; 3];

/// The share of a shape's size by which it may miss the plane, and a point may pass its edge. It is a drawing.
const SLACK: f64 = 1e-3;
/// Enough to keep a polygon within that of its circle.
const RIM_POINTS: u32 = 96;

/// Axes, and their origin.
#[derive(Clone, Copy)]
pub(super) struct Transform {
    pub(super) origin: Point,
    axes: [Point; 3],
}

impl Transform {
    pub(super) fn of_frame(scene: &[f64], frame: usize) -> Self {
        let pose = &scene[POSE * frame..][..POSE];
        Self { origin: from_fn(|i| pose[i]), axes: from_fn(|axis| from_fn(|i| pose[3 + 3 * i + axis])) }
    }

    /// With z to the free side.
    pub(super) fn of_plane(scene: &[f64], frame: usize, normal: Point) -> Self {
        let (Self { origin, axes }, z) =
            (Self::of_frame(scene, frame), normal.iter().position(|&it| it != 0.0).unwrap_or(2));
        Self { origin, axes: [axes[(z + 1) % 3], axes[(z + 2) % 3], axes[z].map(|part| part * normal[z])] }
    }

    pub(super) fn local(self, point: Point) -> Point {
        self.axes.map(|axis| (0..3).map(|i| axis[i] * (point[i] - self.origin[i])).sum())
    }

    fn global(self, point: Point) -> Point {
        from_fn(|i| self.origin[i] + (0..3).map(|axis| self.axes[axis][i] * point[axis]).sum::<f64>())
    }
}

/// Whose shape it is, which tells how it must lie to stand for the plane.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Role {
    /// The plane's own: a face is in the plane, or it is a slab that the plane runs through.
    Own,
    /// A face is in the plane. On the free side, it is a container.
    Parent,
    /// A face is in the plane, and the shape is behind it. One that stands on the plane is something else.
    Child,
}

/// A convex region: all that is not past any of these lines. That of a plane shape seen edge on is a strip.
#[derive(Clone, Debug)]
pub(super) struct Outline(Vec<([f64; 2], f64)>);

impl Outline {
    /// `None` unless it stands for the plane.
    pub(super) fn of(drawing: &Drawing, constants: &[f64], [frame, plane]: [Transform; 2], role: Role) -> Option<Self> {
        let (corners, is_flat) = corners(drawing, constants)?;
        let mut points: Vec<Point> = corners.into_iter().map(|corner| plane.local(frame.global(corner))).collect();
        let range =
            |i: usize| points.iter().fold([f64::MAX, f64::MIN], |[low, high], it| [low.min(it[i]), high.max(it[i])]);
        let ([bottom, top], width) =
            (range(2), [0, 1].map(range).map(|[low, high]| high - low).into_iter().fold(0.0, f64::max));
        let slack = SLACK * width;
        match (bottom < -slack, top > slack) {
            (true, true) if role == Role::Own && top - bottom <= width => {}
            (true, true) => return None,
            (_, true) if role == Role::Child => return None,
            _ => points.retain(|point| point[2].abs() <= slack),
        }
        let hull = hull(points.iter().map(|&[x, y, _]| [x, y]).collect());
        let (&first, offset) = (hull.first()?, |a: [f64; 2], b: [f64; 2]| [b[0] - a[0], b[1] - a[1]]);
        let line = |direction: [f64; 2]| {
            let unit = direction.map(|part| part / direction[0].hypot(direction[1]));
            (unit, hull.iter().map(|&corner| dot(unit, corner)).fold(f64::MIN, f64::max) + slack)
        };
        let [x, y] =
            hull.iter().map(|&corner| offset(first, corner)).max_by(|&a, &b| dot(a, a).total_cmp(&dot(b, b)))?;
        let is_line = hull.iter().all(|&corner| dot([-y, x], offset(first, corner)).abs() <= slack * x.hypot(y));
        if x.hypot(y) <= slack || is_line && !is_flat {
            return None;
        }
        let sides = hull.iter().zip(hull.iter().cycle().skip(1)).map(|(&a, &b)| offset(a, b)).map(|[x, y]| [y, -x]);
        Some(Self(if is_line { [[x, y], [-x, -y]].map(line).into() } else { sides.map(line).collect() }))
    }

    pub(super) fn excludes(&self, point: [f64; 2]) -> bool {
        self.0.iter().any(|&(unit, limit)| dot(unit, point) > limit)
    }
}

/// In its frame, and whether it is a plane shape. A round shape is taken for a marker, and has none.
fn corners(drawing: &Drawing, constants: &[f64]) -> Option<(Vec<Point>, bool)> {
    let vector = |slots: &[Slot; 3]| slots.map(|slot| constants[slot]);
    let of_box =
        |size: Point| Vec::from_iter((0..8).map(|corner| from_fn(|i| size[i] * (f64::from(corner >> i & 1) - 0.5))));
    let shape = match drawing {
        Drawing::Box { size, .. } => return Some((of_box(vector(size)), constants[size[2]] == 0.0)),
        Drawing::Shape { shape, .. } => shape,
        _ => return None,
    };
    let corners: Vec<Point> = match &shape.geometry {
        Geometry::Box { size } => of_box(vector(size)),
        Geometry::Polygon { corners } => corners.iter().map(|&[x, y]| [constants[x], constants[y], 0.0]).collect(),
        Geometry::Hull { points, .. } => points.iter().map(vector).collect(),
        Geometry::Mesh { vertices, scale, .. } => {
            vertices.iter().map(|it| it.map(|part| f64::from(part) * constants[*scale])).collect()
        }
        Geometry::Cylinder { radius, ends } => rims(constants[*radius], ends.each_ref().map(vector)),
        Geometry::Ball { .. } | Geometry::Ellipsoid { .. } | Geometry::Capsule { .. } | Geometry::Profile { .. } => {
            return None;
        }
    };
    let placed = Transform { origin: vector(&shape.origin), axes: shape.axes.each_ref().map(vector) };
    Some((corners.into_iter().map(|corner| placed.global(corner)).collect(), shape.plane))
}

fn rims(radius: f64, [from, to]: [Point; 2]) -> Vec<Point> {
    let across = |a: Point, b: Point| {
        let product: Point = from_fn(|i| a[(i + 1) % 3] * b[(i + 2) % 3] - a[(i + 2) % 3] * b[(i + 1) % 3]);
        product.map(|part| radius * part / product[0].hypot(product[1]).hypot(product[2]))
    };
    let axis: Point = from_fn(|i| to[i] - from[i]);
    let x = across(axis, if axis[0].abs() < axis[1].abs() { [1.0, 0.0, 0.0] } else { [0.0, 1.0, 0.0] });
    let y = across(axis, x);
    let angles = (0..RIM_POINTS).map(|step| (TAU * f64::from(step) / f64::from(RIM_POINTS)).sin_cos());
    angles.flat_map(|(sin, cos)| [from, to].map(|end| from_fn(|i| end[i] + cos * x[i] + sin * y[i]))).collect()
}

/// Anticlockwise, by Andrew's monotone chain.
fn hull(mut points: Vec<[f64; 2]>) -> Vec<[f64; 2]> {
    points.sort_by(|a, b| a[0].total_cmp(&b[0]).then(a[1].total_cmp(&b[1])));
    let mut hull = Vec::new();
    for _ in 0..2 {
        let mut chain: Vec<[f64; 2]> = Vec::new();
        for &c in &points {
            while matches!(chain[..], [.., a, b] if (b[0] - a[0]) * (c[1] - a[1]) <= (b[1] - a[1]) * (c[0] - a[0])) {
                chain.pop();
            }
            chain.push(c);
        }
        chain.pop();
        hull.extend(chain);
        points.reverse();
    }
    hull
}

fn dot(a: [f64; 2], b: [f64; 2]) -> f64 {
    a[0] * b[0] + a[1] * b[1]
}
