//! The convex hull that a mesh collides as.

use std::{array::from_fn, collections::BTreeSet};

use dalembert_diagnostic::Diagnostic;
use dalembert_system::convex_hull;

use crate::{
    Mesh,
    data::mesh,
    limits::{Limit, limit},
};

type Point = [f64; 3];

const CORNERS: Limit = limit(
    2_000,
    "or more corners in the convex hull of a mesh that collides",
    "export a coarser mesh, or let simple shapes collide in its place",
);
/// A vertex is within the hull if it stands out by less than this share of the mesh's extent.
const ROUNDING: f64 = 1e-10;
/// A hull with this many times the volume or the area of its mesh differs much from it.
const MUCH: f64 = 1.1;

/// It grows from a few corners, by the farthest vertex beyond each face, so that most vertices drop out early.
pub(crate) fn of(mesh: &Mesh) -> Result<Mesh, Diagnostic> {
    let flat =
        || Diagnostic::error("this mesh is flat, so it cannot collide").remedy("use a thin `box`, or a `polygon`");
    let origin = mesh.vertices[0];
    let mut outside = mesh.vertices.clone();
    let farthest = |size: &dyn Fn(Point) -> f64| {
        *outside
            .iter()
            .max_by(|&&a, &&b| size(between(origin, a)).total_cmp(&size(between(origin, b))))
            .unwrap_or(&origin)
    };
    let second = farthest(&length);
    let third = farthest(&|offset| length(cross(between(origin, second), offset)));
    let fourth = farthest(&|offset| dot(normal([origin, second, third]), offset).abs());
    let (mut corners, slack) = (vec![origin, second, third, fourth], ROUNDING * length(between(origin, second)));
    loop {
        let hull = on_corners(&corners).ok_or_else(flat)?;
        CORNERS.check(hull.vertices.len())?;
        let plane = |face: [Point; 3]| {
            let normal = normal(face);
            let unit = normal.map(|part| part / length(normal));
            (unit, dot(unit, between(origin, face[0])) + slack)
        };
        let planes: Vec<(Point, f64)> = faces(&hull).map(plane).collect();
        let mut peaks: Vec<Option<(f64, Point)>> = vec![None; planes.len()];
        // Neighbours in the file tend to lie beyond the same face, so the search starts from the last.
        let mut last = 0;
        outside.retain(|&vertex| {
            let height = |face: usize| dot(planes[face].0, between(origin, vertex)) - planes[face].1;
            let Some(face) = (last..planes.len()).chain(0..last).find(|&face| height(face) > 0.0) else { return false };
            if peaks[face].is_none_or(|(highest, _)| height(face) > highest) {
                peaks[face] = Some((height(face), vertex));
            }
            last = face;
            true
        });
        if outside.is_empty() {
            return Ok(hull);
        }
        let added: Vec<Point> = peaks.into_iter().flatten().map(|(_, vertex)| vertex).collect();
        let taken: BTreeSet<[u64; 3]> = added.iter().map(|vertex| vertex.map(f64::to_bits)).collect();
        outside.retain(|vertex| !taken.contains(&vertex.map(f64::to_bits)));
        corners = [hull.vertices, added].concat();
    }
}

/// The hull of a few points, with only those that it uses.
fn on_corners(points: &[Point]) -> Option<Mesh> {
    let faces = convex_hull(points)?;
    let used = Vec::from_iter(BTreeSet::from_iter(faces.as_flattened().iter().copied()));
    Some(Mesh {
        vertices: used.iter().map(|&index| points[index]).collect(),
        triangles: faces.iter().map(|face| face.map(|index| used.partition_point(|&other| other < index))).collect(),
    })
}

/// How the hull differs from the mesh, if it does much. An open mesh has no volume, so its area is compared.
pub(crate) fn difference(mesh: &Mesh, hull: &Mesh) -> Option<String> {
    let volume =
        |mesh: &Mesh| faces(mesh).map(|face| dot(normal(face), between(hull.vertices[0], face[0]))).sum::<f64>().abs();
    let area = |mesh: &Mesh| faces(mesh).map(|face| length(normal(face))).sum::<f64>();
    let (ratio, measure) = match mesh::leak(mesh) {
        None if volume(mesh) > 0.0 => (volume(hull) / volume(mesh), "volume"),
        _ => (area(hull) / area(mesh), "area"),
    };
    (ratio.is_finite() && ratio.max(1.0 / ratio) > MUCH).then(|| format!("{ratio:.2} times its {measure}"))
}

fn faces(mesh: &Mesh) -> impl Iterator<Item = [Point; 3]> {
    mesh.triangles.iter().map(|face| face.map(|index| mesh.vertices[index]))
}

/// Its length is twice the area.
fn normal([a, b, c]: [Point; 3]) -> Point {
    cross(between(a, b), between(a, c))
}

fn between(from: Point, to: Point) -> Point {
    from_fn(|i| to[i] - from[i])
}

fn dot(a: Point, b: Point) -> f64 {
    a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
}

fn cross(a: Point, b: Point) -> Point {
    from_fn(|i| a[(i + 1) % 3] * b[(i + 2) % 3] - a[(i + 2) % 3] * b[(i + 1) % 3])
}

fn length(a: Point) -> f64 {
    dot(a, a).sqrt()
}
