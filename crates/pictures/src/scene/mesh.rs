//! A surface as a graphics card takes it, with a normal at each vertex.

use std::collections::HashMap;

use super::{Point, Surface};
use crate::geometry::length;

/// A vertex on a crease is listed once for each side.
#[derive(Clone, Debug, Default)]
pub struct Mesh {
    /// The vertices.
    pub positions: Vec<Point>,
    /// A unit vector for each, on the side from which its triangles run anticlockwise.
    pub normals: Vec<Point>,
    /// Those that have an area.
    pub triangles: Vec<[usize; 3]>,
    /// The creases and the rims.
    pub edges: Vec<[usize; 2]>,
}

impl Mesh {
    /// Corners with one place and one normal share a vertex.
    pub fn new(Surface { vertices, triangles, normals, creases, .. }: &Surface) -> Self {
        let (mut mesh, mut numbers, mut any) = (Self::default(), HashMap::new(), vec![None; vertices.len()]);
        let has_area = |normals: &[Point; 3]| normals.iter().all(|&normal| length(normal).is_normal());
        for (triangle, normals) in triangles.iter().zip(normals).filter(|(_, normals)| has_area(normals)) {
            let corner = |corner: usize| {
                let (vertex, normal) = (triangle[corner], normals[corner]);
                let number = numbers.entry((vertex, normal.map(|part| (1e3 * part).round() as i16)));
                *any[vertex].insert(*number.or_insert_with(|| {
                    mesh.positions.push(vertices[vertex]);
                    mesh.normals.push(normal);
                    mesh.positions.len() - 1
                }))
            };
            let triangle = [0, 1, 2].map(corner);
            mesh.triangles.push(triangle);
        }
        mesh.edges = creases.iter().filter_map(|&[a, b]| Some([any[a]?, any[b]?])).collect();
        mesh
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::geometry::dot;

    #[test]
    fn a_cylinder_has_radial_normals_on_its_side_and_axial_ones_on_its_ends() {
        let mesh = Mesh::new(&Surface::revolved(&[[0.0, -1.0], [2.0, -1.0], [2.0, 1.0], [0.0, 1.0]], false));
        let is_axial = |normal: &&Point| normal[2].abs() > 1.0 - 1e-12;
        assert_eq!((mesh.normals.iter().filter(is_axial).count(), mesh.normals.len()), (2 * 41, 2 * 41 + 2 * 40));
        for (&[x, y, _], normal) in mesh.positions.iter().zip(&mesh.normals).filter(|(_, normal)| !is_axial(normal)) {
            assert!(dot(*normal, [x / 2.0, y / 2.0, 0.0]) > 0.999);
        }
    }
}
