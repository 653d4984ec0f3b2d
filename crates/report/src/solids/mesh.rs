//! Meshes. Bars and the marks of joints are not to scale, so a vertex may also *bulge*, by a vector that is multiplied
//! by the size of a mark. A page chooses that size anew as it zooms.

use std::f64::consts::{PI, TAU};
use std::hash::{DefaultHasher, Hash, Hasher};

use dalembert_pictures::{self as pictures, Point, Surface};

use crate::mechanism::pose::{between, cross, dot, offset, perpendicular, unit};
use crate::mechanism::shapes::arc;

#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Vertex {
    pub position: Point,
    pub normal: Point,
    pub bulge: Point,
}

#[derive(Default, PartialEq)]
pub(crate) struct Mesh {
    pub vertices: Vec<Vertex>,
    pub triangles: Vec<[usize; 3]>,
    /// Drawn as fine lines.
    pub edges: Vec<[usize; 2]>,
}

impl Mesh {
    pub(super) fn of(surface: &Surface) -> Self {
        let pictures::Mesh { positions, normals, triangles, edges } = pictures::Mesh::new(surface);
        let vertex = |(position, normal)| Vertex { position, normal, bulge: [0.0; 3] };
        Self { vertices: positions.into_iter().zip(normals).map(vertex).collect(), triangles, edges }
    }

    /// Of radius 1, with three great circles that show how it turns.
    pub(super) fn ball() -> Self {
        let [rings, sides] = [16, 32];
        let mut ball = Self::sphere(rings, sides);
        let index = |ring: u32, side: u32| (ring * sides + side % sides) as usize;
        ball.edges.extend((0..sides).map(|side| [index(rings / 2, side), index(rings / 2, side + 1)]));
        for side in (0..4).map(|quarter| quarter * sides / 4) {
            ball.edges.extend((0..rings).map(|ring| [index(ring, side), index(ring + 1, side)]));
        }
        ball
    }

    /// A sphere whose radius is a mark.
    pub(super) fn dot() -> Self {
        Self::sphere(8, 20).bulging()
    }

    /// A mark that is turned from an outline of (radius, z).
    pub(super) fn turned(outline: &[[f64; 2]]) -> Self {
        Self::of(&Surface::revolved(outline, false)).bulging()
    }

    /// A mark that is a box with these half sides.
    pub(super) fn block(half: Point) -> Self {
        Self::of(&crate::mechanism::shapes::cuboid(half.map(|part| 2.0 * part))).bulging()
    }

    /// From the origin to z = 1, with round ends and the radius of a mark.
    pub(super) fn bar() -> Self {
        let cap = |start: f64, z: f64| arc(1.0, start, PI / 2.0, 2).map(move |outward| (outward, z));
        let ring = |([radius, rise], z): ([f64; 2], f64)| {
            let normals = arc(radius, 0.0, TAU, 12).take(12).map(move |[x, y]| [x, y, rise]);
            normals.map(move |normal| Vertex { position: [0.0, 0.0, z], normal, bulge: normal })
        };
        Self::lofted(cap(-PI / 2.0, 0.0).chain(cap(0.0, 1.0)).flat_map(ring).collect(), 12)
    }

    /// Along a line, with the radius of a mark.
    pub(super) fn tube(points: &[Point]) -> Self {
        let mut points = points.to_vec();
        points.dedup();
        // Each stretch has rings of its own, so that a sharp corner is not pinched.
        let ends = points.windows(2).flat_map(|pair| {
            let along = unit(between(pair[0], pair[1]));
            [(pair[0], [0.0; 3], along), (pair[1], [0.0; 3], along)]
        });
        Self::swept(ends, 1.0)
    }

    /// A coil from the origin to z = 1, whose radius is a mark.
    pub(super) fn coil() -> Self {
        const STEPS: u32 = 7 * 12;
        let turns = arc(1.0, 0.0, 7.0 * TAU, STEPS).zip(0..).map(|([x, y], step)| {
            ([0.0, 0.0, 0.15 + 0.7 * f64::from(step) / f64::from(STEPS)], [x, y, 0.0], unit([-y, x, 0.3]))
        });
        let on_axis = |z: f64| ([0.0, 0.0, z], [0.0; 3], [0.0, 0.0, 1.0]);
        Self::swept([0.0, 0.13].map(on_axis).into_iter().chain(turns).chain([0.87, 1.0].map(on_axis)), 0.17)
    }

    /// A plane polygon, which may be concave.
    pub(super) fn plate(corners: &[Point]) -> Self {
        let Some(&first) = corners.first() else { return Self::default() };
        let areas = corners.windows(2).map(|pair| cross(between(first, pair[0]), between(first, pair[1])));
        let normal = unit(areas.fold([0.0; 3], |sum, area| offset(sum, area, 1.0)));
        let (x, mut indices) = (perpendicular(normal), Vec::<usize>::new());
        let flat = corners.iter().map(|&corner| [dot(corner, x), dot(corner, cross(normal, x))]);
        earcut::Earcut::new().earcut(flat, &[], &mut indices);
        let vertices = corners.iter().map(|&position| Vertex { position, normal, bulge: [0.0; 3] }).collect();
        Self { vertices, triangles: indices.as_chunks().0.to_vec(), edges: Vec::new() }.wound()
    }

    /// A strip beside a line, as wide as a mark.
    pub(super) fn band([from, to]: [Point; 2], towards: Point) -> Self {
        let normal = unit(cross(between(from, to), towards));
        let corners = [(from, [0.0; 3]), (to, [0.0; 3]), (to, towards), (from, towards)];
        let vertices = corners.map(|(position, bulge)| Vertex { position, normal, bulge }).into();
        Self { vertices, triangles: vec![[0, 1, 2], [0, 2, 3]], edges: Vec::new() }
    }

    /// The same for meshes that are equal.
    pub(super) fn fingerprint(&self) -> u64 {
        let mut hasher = DefaultHasher::new();
        self.vertices.iter().for_each(|it| [it.position, it.bulge].map(|it| it.map(f64::to_bits)).hash(&mut hasher));
        hasher.finish()
    }

    fn sphere(rings: u32, sides: u32) -> Self {
        let ring =
            |[radius, z]: [f64; 2]| arc(radius, 0.0, TAU, sides).take(sides as usize).map(move |[x, y]| [x, y, z]);
        let vertex = |normal: Point| Vertex { position: normal, normal, bulge: [0.0; 3] };
        Self::lofted(arc(1.0, -PI / 2.0, PI, rings).flat_map(ring).map(vertex).collect(), sides as usize)
    }

    /// A wire through stations, each a position, a bulge and a unit tangent.
    fn swept(stations: impl Iterator<Item = (Point, Point, Point)>, radius: f64) -> Self {
        let (mut vertices, mut x) = (Vec::new(), [0.0; 3]);
        for (position, bulge, along) in stations {
            // Carrying the last ring's axes along keeps the wire from twisting.
            let carried = offset(x, along, -dot(x, along));
            x = if dot(carried, carried) > 1e-6 { unit(carried) } else { perpendicular(along) };
            let normals =
                arc(1.0, 0.0, TAU, 6).take(6).map(|[a, b]| offset(x.map(|part| part * a), cross(along, x), b));
            vertices.extend(normals.map(|normal| Vertex { position, normal, bulge: offset(bulge, normal, radius) }));
        }
        Self::lofted(vertices, 6)
    }

    /// Joins each ring of so many vertices to the next.
    fn lofted(vertices: Vec<Vertex>, sides: usize) -> Self {
        let quad = |a: usize| {
            let b = a - a % sides + (a + 1) % sides;
            [[a, b, b + sides], [a, b + sides, a + sides]]
        };
        Self {
            triangles: (0..vertices.len().saturating_sub(sides)).flat_map(quad).collect(),
            vertices,
            edges: Vec::new(),
        }
    }

    /// Its whole size becomes that of a mark.
    fn bulging(self) -> Self {
        let vertices =
            self.vertices.iter().map(|&it| Vertex { position: [0.0; 3], bulge: it.position, ..it }).collect();
        Self { vertices, triangles: self.triangles, edges: Vec::new() }
    }

    /// With each triangle running anticlockwise about its normal.
    fn wound(mut self) -> Self {
        for triangle in &mut self.triangles {
            let [a, b, c] = triangle.map(|index| self.vertices[index]);
            if dot(cross(between(a.position, b.position), between(a.position, c.position)), a.normal) < 0.0 {
                triangle.swap(1, 2);
            }
        }
        self
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_concave_plate_has_its_own_area() {
        let corners = [[0.0, 0.0], [0.0, 3.0], [1.0, 3.0], [1.0, 1.0], [2.0, 1.0], [2.0, 0.0]];
        let plate = Mesh::plate(&corners.map(|[y, z]| [7.0, y, z]));
        let area = |triangle: &[usize; 3]| {
            let [a, b, c] = triangle.map(|index| plate.vertices[index]);
            dot(cross(between(a.position, b.position), between(a.position, c.position)), a.normal) / 2.0
        };
        assert_eq!(plate.triangles.iter().map(area).sum::<f64>(), 4.0);
    }
}
