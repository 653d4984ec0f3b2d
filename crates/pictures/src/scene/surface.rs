//! Surfaces of triangles, with the edges that may be outlined.

use std::collections::{BTreeSet, HashMap};
use std::f64::consts::TAU;

use super::Point;
use crate::geometry::{between, cross, dot, extremes, offset, unit};

/// The sides that stand for a circle.
const SIDES: usize = 40;

/// A surface of triangles, in axes of its own. They may run either way round.
#[derive(Debug)]
pub struct Surface {
    pub(super) vertices: Vec<Point>,
    pub(super) triangles: Vec<[usize; 3]>,
    /// The unit normal at each corner of each triangle, on the side from which its corners run anticlockwise.
    pub(super) normals: Vec<[Point; 3]>,
    /// The edges that are always drawn: creases and rims.
    pub(super) creases: Vec<[usize; 2]>,
    /// The others, each with the third vertices of its two triangles. They are drawn where they are the outline.
    pub(super) smooth: Vec<([usize; 2], [usize; 2])>,
}

impl Surface {
    /// An edge is a crease if the surface bends there by more than `crease` radians.
    pub fn new(vertices: Vec<Point>, triangles: Vec<[usize; 3]>, crease: f64) -> Self {
        let sides = |&[a, b, c]: &[usize; 3]| [(a, b, c), (b, c, a), (c, a, b)];
        let mut sides: Vec<_> = triangles.iter().flat_map(sides).map(|(a, b, c)| ([a.min(b), a.max(b)], c)).collect();
        sides.sort_unstable();
        let (mut creases, mut smooth) = (Vec::new(), Vec::new());
        for shared in sides.chunk_by(|a, b| a.0 == b.0) {
            let edge @ [a, b] = shared[0].0;
            let normal = |c: usize| unit(cross(between(vertices[a], vertices[b]), between(vertices[a], vertices[c])));
            match *shared {
                [(_, c), (_, d)] if -dot(normal(c), normal(d)) > crease.cos() => smooth.push((edge, [c, d])),
                _ => creases.push(edge),
            }
        }
        Self { normals: corner_normals(&vertices, &triangles, crease), vertices, triangles, creases, smooth }
    }

    /// What an outline of (radius, z) sweeps about the z axis. It begins and ends on the axis. With `seam` it is drawn
    /// where it starts, which shows how the surface has turned.
    pub fn revolved(outline: &[[f64; 2]], seam: bool) -> Self {
        let last = outline.len() - 1;
        let index = |ring: usize, side: usize| ring * SIDES + if ring.is_multiple_of(last) { 0 } else { side % SIDES };
        let vertex = |[radius, z]: [f64; 2], side: usize| {
            let (sin, cos) = (TAU * side as f64 / SIDES as f64).sin_cos();
            [radius * cos, radius * sin, z]
        };
        let vertices = outline.iter().flat_map(|&point| (0..SIDES).map(move |side| vertex(point, side))).collect();
        let quad = |ring: usize, side: usize| {
            let [a, b, c, d] = [(0, 0), (0, 1), (1, 1), (1, 0)].map(|(up, round)| index(ring + up, side + round));
            [[a, b, c], [a, c, d]]
        };
        let triangles = (0..last).flat_map(|ring| (0..SIDES).flat_map(move |side| quad(ring, side)));
        let mut surface = Self::new(vertices, triangles.filter(is_whole).collect(), 1.0);
        surface.creases.extend((0..last).filter(|_| seam).map(|ring| [index(ring, 0), index(ring + 1, 0)]));
        surface
    }

    /// One of at most about `most` triangles, for which vertices that are close together are merged.
    pub fn thinned(vertices: Vec<Point>, triangles: Vec<[usize; 3]>, crease: f64, most: usize) -> Self {
        if triangles.len() <= most {
            return Self::new(vertices, triangles, crease);
        }
        let width = |i: usize| extremes(vertices.iter().map(|vertex| vertex[i])).map_or(0.0, |[low, high]| high - low);
        let mut cell = (0..3).map(width).fold(0.0, f64::max) / (most as f64).sqrt();
        loop {
            let (mut cells, mut sums) = (HashMap::new(), Vec::<(Point, f64)>::new());
            let merge = |&vertex: &Point| {
                let index = *cells.entry(vertex.map(|part| (part / cell).floor() as i64)).or_insert(sums.len());
                sums.resize(cells.len(), ([0.0; 3], 0.0));
                sums[index] = (offset(sums[index].0, vertex, 1.0), sums[index].1 + 1.0);
                index
            };
            let merged: Vec<usize> = vertices.iter().map(merge).collect();
            let renumbered = triangles.iter().map(|triangle| triangle.map(|index| merged[index])).filter(is_whole);
            let kept: BTreeSet<_> = renumbered.map(sorted).collect();
            if kept.len() <= most || !cell.is_normal() {
                let means = sums.into_iter().map(|(sum, count)| sum.map(|part| part / count));
                // Merging roughens a smooth surface.
                return Self::new(means.collect(), kept.into_iter().collect(), crease.max(1.0));
            }
            cell *= 1.1 * (kept.len() as f64 / most as f64).sqrt();
        }
    }
}

/// Each is the mean over the triangles at that vertex which no crease parts from this one, so that curves shade smoothly.
fn corner_normals(vertices: &[Point], triangles: &[[usize; 3]], crease: f64) -> Vec<[Point; 3]> {
    /// More faces than this at one vertex are not averaged, so that the cost stays linear.
    const MOST: usize = 64;
    let normal =
        |&[a, b, c]: &[usize; 3]| unit(cross(between(vertices[a], vertices[b]), between(vertices[a], vertices[c])));
    let (normals, mut around) = (Vec::from_iter(triangles.iter().map(normal)), vec![Vec::new(); vertices.len()]);
    for (triangle, &normal) in triangles.iter().zip(&normals) {
        // A flat face counts once, however it is cut into triangles.
        for &vertex in triangle {
            let known: &mut Vec<Point> = &mut around[vertex];
            if known.len() <= MOST
                && known.iter().all(|&other| dot(normal, other).abs() < 1.0 - 1e-9)
                && normal[0].is_finite()
            {
                known.push(normal);
            }
        }
    }
    let least = crease.cos();
    let mean = |vertex: usize, own: Point| {
        let alike = around[vertex].iter().filter(|&&other| dot(own, other).abs() > least);
        let add = |sum: Point, &other: &Point| offset(sum, other, dot(own, other).signum());
        if around[vertex].len() > MOST { own } else { unit(alike.fold(own.map(|part| 1e-6 * part), add)) }
    };
    triangles.iter().zip(normals).map(|(triangle, own)| triangle.map(|vertex| mean(vertex, own))).collect()
}

fn is_whole(&[a, b, c]: &[usize; 3]) -> bool {
    a != b && b != c && c != a
}

fn sorted(mut triangle: [usize; 3]) -> [usize; 3] {
    triangle.sort_unstable();
    triangle
}
