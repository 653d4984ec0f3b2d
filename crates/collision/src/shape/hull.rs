//! The polyhedron on some points, with its coplanar triangles merged into faces.

use std::collections::BTreeMap;

use dalembert_system::convex_hull;

use super::polytope::{Edge, Face, Polytope, Vertex};
use crate::{bounds::Bounds, vector::Vector};

/// Triangles are one face if they lie in one plane to within this share of the hull's extent.
const COPLANAR: f64 = 1e-10;

/// The hull and its volume; none if it is flat, or so nearly degenerate that its faces do not fit together.
pub(super) fn hull(points: &[Vector]) -> Option<(Polytope, f64)> {
    let triangles = convex_hull(&points.iter().map(|point| point.0).collect::<Vec<_>>())?;
    let areas: Vec<_> =
        triangles.iter().map(|&[a, b, c]| (points[b] - points[a]).cross(points[c] - points[a])).collect();
    let cones = triangles.iter().zip(&areas).map(|(triangle, area)| area.dot(points[triangle[0]] - points[0]));
    let volume = cones.sum::<f64>() / 6.0;
    let faces = merge(points, &triangles, &areas)?;
    Some((assemble(points, &faces)?, volume))
}

fn sides(corners: &[usize]) -> impl Iterator<Item = (usize, usize)> {
    (0..corners.len()).map(|index| (corners[index], corners[(index + 1) % corners.len()]))
}

/// Each face's normal and corners. The largest triangles set the planes, since a sliver's normal means nothing.
fn merge(points: &[Vector], triangles: &[[usize; 3]], areas: &[Vector]) -> Option<Vec<(Vector, Vec<usize>)>> {
    let tolerance = COPLANAR * Bounds::around(points.iter().copied(), 0.0).extent();
    let owners = triangles.iter().enumerate().flat_map(|(index, it)| sides(it).map(move |side| (side, index)));
    let owners: BTreeMap<_, _> = owners.collect();
    let mut order: Vec<_> = (0..triangles.len()).collect();
    order.sort_by(|&a, &b| areas[b].length().total_cmp(&areas[a].length()));

    let (mut face_of, mut faces) = (vec![None; triangles.len()], Vec::new());
    for first in order {
        if face_of[first].is_some() {
            continue;
        }
        let (face, normal, origin) = (Some(faces.len()), areas[first].unit(), points[triangles[first][0]]);
        let is_in_plane = |corner: &usize| normal.dot(points[*corner] - origin).abs() <= tolerance;
        let (mut pending, mut next) = (vec![first], BTreeMap::new());
        face_of[first] = face;
        while let Some(triangle) = pending.pop() {
            for (from, to) in sides(&triangles[triangle]) {
                let other = *owners.get(&(to, from))?;
                if face_of[other].is_none() && triangles[other].iter().all(is_in_plane) {
                    face_of[other] = face;
                    pending.push(other);
                } else if face_of[other] != face && next.insert(from, to).is_some() {
                    return None;
                }
            }
        }
        let mut corners = vec![*next.keys().next()?];
        while let Some(to) = next.remove(corners.last()?).filter(|&to| to != corners[0]) {
            corners.push(to);
        }
        faces.push(next.is_empty().then_some((normal, corners))?);
    }
    Some(faces)
}

fn assemble(points: &[Vector], faces: &[(Vector, Vec<usize>)]) -> Option<Polytope> {
    // A point on fewer than three faces lies within an edge.
    let mut counts = vec![0; points.len()];
    faces.iter().flat_map(|face| &face.1).for_each(|&corner| counts[corner] += 1);
    let mut hull = Polytope::default();
    let mut vertex_of = vec![None; points.len()];
    for point in (0..points.len()).filter(|&point| counts[point] > 2) {
        vertex_of[point] = Some(hull.vertices.len());
        hull.vertices.push(Vertex { at: points[point], ..Vertex::default() });
    }

    let mut owners = BTreeMap::new();
    for (normal, corners) in faces {
        let corners: Vec<_> = corners.iter().filter_map(|&corner| vertex_of[corner]).collect();
        if corners.len() < 3 {
            continue;
        }
        for (from, to) in sides(&corners) {
            owners.insert((from, to), hull.faces.len());
            hull.vertices[from].faces.push(hull.faces.len());
        }
        let borders = sides(&corners).map(|(from, to)| (hull.at(from), (hull.at(to) - hull.at(from)).unit())).collect();
        hull.faces.push(Face { normal: *normal, level: normal.dot(hull.at(corners[0])), borders });
    }
    for (&(from, to), &face) in &owners {
        let twin = *owners.get(&(to, from))?;
        if from < to {
            for (end, other) in [(from, to), (to, from)] {
                hull.vertices[end].neighbours.push(other);
                hull.vertices[end].edges.push(hull.edges.len());
            }
            let direction = (hull.at(to) - hull.at(from)).unit();
            hull.edges.push(Edge { ends: [from, to], direction, faces: Some([face, twin]) });
        }
    }
    hull.vertices.iter().all(|vertex| vertex.neighbours.len() > 1).then_some(hull)
}
