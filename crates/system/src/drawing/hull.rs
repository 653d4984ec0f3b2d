//! The convex hull of points in space.

use std::{array::from_fn, collections::BTreeSet};

/// Points are rounded to this many steps across their extent, so that every test of a side is exact in an `i128`.
const GRID: f64 = (1_u64 << 40) as f64;
/// A hull that is thinner than this share of its extent is flat.
const FLAT: f64 = 1e-9;

type Point = [i128; 3];

/// The faces of the hull, anticlockwise from outside; none if the points lie in one plane or are not finite.
pub fn convex_hull(points: &[[f64; 3]]) -> Option<Vec<[usize; 3]>> {
    let first = *points.first().filter(|_| points.as_flattened().iter().all(|part| part.is_finite()))?;
    let offsets = || points.iter().map(|point| from_fn::<f64, 3, _>(|i| point[i] - first[i]));
    let extent = offsets().flatten().fold(0.0, |most: f64, part| most.max(part.abs()));
    let points: Vec<Point> =
        offsets().map(|offset| offset.map(|part| (part / extent * GRID).round() as i128)).collect();
    let plane = |[a, b, c]: [usize; 3]| {
        let normal = cross(between(points[a], points[b]), between(points[a], points[c]));
        Plane { normal, level: dot(normal, points[a]) }
    };

    // Start from as large a tetrahedron as is easy to find.
    let farthest = |size: &dyn Fn(usize) -> i128| (0..points.len()).max_by_key(|&index| size(index));
    let b = farthest(&|index| dot(points[index], points[index]))?;
    let c = farthest(&|index| plane([0, b, index]).size())?;
    let base = plane([0, b, c]);
    let d = farthest(&|index| base.height(points[index]).abs())?;
    let height = base.height(points[d]);
    if height.abs() as f64 <= FLAT * GRID * base.size() as f64 {
        return None;
    }
    let (b, c) = if height > 0 { (c, b) } else { (b, c) };
    let mut faces = Vec::from([[0, b, c], [b, 0, d], [c, b, d], [0, c, d]].map(|face| (face, plane(face))));

    // Each point takes the place of the faces that it can see, and is joined to their rim.
    for (index, &point) in points.iter().enumerate() {
        let seen = faces.extract_if(.., |(_, plane)| plane.height(point) > 0);
        let edges: BTreeSet<_> = seen.flat_map(|([a, b, c], _)| [(a, b), (b, c), (c, a)]).collect();
        let rim = edges.iter().filter(|&&(a, b)| !edges.contains(&(b, a)));
        faces.extend(rim.map(|&(a, b)| ([a, b, index], plane([a, b, index]))));
    }
    Some(faces.into_iter().map(|(face, _)| face).collect())
}

struct Plane {
    normal: Point,
    level: i128,
}

impl Plane {
    /// Times the length of the normal.
    fn height(&self, point: Point) -> i128 {
        dot(self.normal, point) - self.level
    }

    /// About the length of the normal.
    fn size(&self) -> i128 {
        self.normal.into_iter().map(i128::abs).sum()
    }
}

fn between(from: Point, to: Point) -> Point {
    from_fn(|i| to[i] - from[i])
}

fn dot(a: Point, b: Point) -> i128 {
    (0..3).map(|i| a[i] * b[i]).sum()
}

fn cross(a: Point, b: Point) -> Point {
    from_fn(|i| a[(i + 1) % 3] * b[(i + 2) % 3] - a[(i + 2) % 3] * b[(i + 1) % 3])
}
