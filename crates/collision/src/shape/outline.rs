//! Closed polygons in a plane, which may be concave.

use super::{piece::Link, polytope::Polytope};
use crate::{bounds::Bounds, vector::Vector};

/// A corner is none if it lies within this share of the extent from the line between its neighbours.
const STRAIGHT: f64 = 1e-11;

/// Its corners run anticlockwise about its normal.
pub(super) struct Outline {
    pub corners: Vec<Vector>,
    pub normal: Vector,
}

/// Positive if the points run anticlockwise about the normal.
pub(super) fn signed_area(points: &[Vector], normal: Vector) -> f64 {
    points.windows(2).map(|pair| (pair[0] - points[0]).cross(pair[1] - points[0]).dot(normal)).sum::<f64>() / 2.0
}

impl Outline {
    /// None if fewer than three true corners are left.
    pub(super) fn new(points: &[Vector], normal: Vector) -> Option<Self> {
        let tolerance = STRAIGHT * Bounds::around(points.iter().copied(), 0.0).extent();
        let is_corner = |a: Vector, b: Vector, c: Vector| (b - a).cross(c - a).length() > tolerance * (c - a).length();
        let mut corners: Vec<Vector> = Vec::new();
        for &point in points {
            while matches!(corners[..], [.., a, b] if !is_corner(a, b, point)) {
                corners.pop();
            }
            corners.push(point);
        }
        loop {
            match corners[..] {
                [first, .., a, b] if !is_corner(a, b, first) => corners.pop(),
                [first, second, .., last] if !is_corner(last, first, second) => Some(corners.remove(0)),
                _ => break,
            };
        }
        if signed_area(&corners, normal) < 0.0 {
            corners.reverse();
        }
        (corners.len() > 2).then_some(Self { corners, normal })
    }

    fn corner(&self, index: usize) -> Vector {
        self.corners[index % self.corners.len()]
    }

    fn before(&self, index: usize) -> usize {
        index + self.corners.len() - 1
    }

    fn turns_left(&self, index: usize) -> bool {
        let at = self.corner(index);
        (at - self.corner(self.before(index))).cross(self.corner(index + 1) - at).dot(self.normal) > 0.0
    }

    pub(super) fn is_convex(&self) -> bool {
        (0..self.corners.len()).all(|index| self.turns_left(index))
    }

    /// A point that is well inside: halfway across from the middle of one of some edges, where it is widest.
    pub(super) fn anchor(&self) -> Vector {
        let count = self.corners.len();
        let crossings = (0..count).step_by(count.div_ceil(64)).map(|edge| self.crossing(edge, 1.0));
        let widest = crossings.filter(|it| it.2.is_finite()).max_by(|a, b| a.2.total_cmp(&b.2));
        widest.map_or(self.corners[0], |(from, direction, distance)| from + direction * (distance / 2.0))
    }

    /// The least distance straight across it, or across a gap between two parts of it.
    pub(super) fn narrowest(&self) -> f64 {
        let count = self.corners.len();
        let edges = (0..count).step_by(count.div_ceil(512));
        edges.flat_map(|edge| [1.0, -1.0].map(|way| self.crossing(edge, way).2)).fold(f64::INFINITY, f64::min)
    }

    /// A ray from the middle of an edge, inwards or outwards, and how far it goes before it meets another.
    fn crossing(&self, edge: usize, way: f64) -> (Vector, Vector, f64) {
        let (from, to) = (self.corner(edge), self.corner(edge + 1));
        let (middle, along) = ((from + to) * 0.5, (to - from).unit());
        let direction = self.normal.cross(along) * way;
        let hits = (edge + 1..edge + self.corners.len()).filter_map(|other| {
            let [a, b] = [other, other + 1].map(|corner| self.corner(corner) - middle);
            let (p, q) = (a.dot(along), b.dot(along));
            ((p < 0.0) != (q < 0.0)).then(|| (a + (b - a) * (p / (p - q))).dot(direction))
        });
        (middle, direction, hits.filter(|&distance| distance > 0.0).fold(f64::INFINITY, f64::min))
    }

    /// One edge, as a piece's core.
    pub(super) fn link(&self, edge: usize, hollow: bool) -> (Polytope, Link) {
        let mut ends = [self.corner(edge), self.corner(edge + 1)];
        let along = (ends[1] - ends[0]).unit();
        let depth = if hollow { 0.0 } else { self.clearance(edge) / 4.0 };
        let mut ghosts = [None; 2];
        for (end, beyond, way) in [(0, self.before(edge), -1.0), (1, edge + 2, 1.0)] {
            if hollow || self.turns_left(edge + end) {
                ghosts[end] = Some((self.corner(beyond) - ends[end]).unit());
            } else {
                // It runs on into the solid, so that what sinks into an inner corner still meets both faces.
                ends[end] = ends[end] + along * (way * depth);
            }
        }
        (Polytope::polygon(&ends, self.normal), Link { ghosts, depth, two_sided: hollow })
    }

    /// From an edge to the nearest one that is not its neighbour; at most its length.
    fn clearance(&self, edge: usize) -> f64 {
        let ends = |edge: usize| [self.corner(edge), self.corner(edge + 1)];
        let own = ends(edge);
        let distances = (edge + 2..self.before(edge)).map(ends).flat_map(|other| {
            [(own[0], other), (own[1], other), (other[0], own), (other[1], own)]
                .map(|(it, to)| squared_distance(it, to))
        });
        distances.fold(f64::INFINITY, f64::min).sqrt().min((own[1] - own[0]).length())
    }
}

fn squared_distance(point: Vector, [from, to]: [Vector; 2]) -> f64 {
    let along = to - from;
    let offset = point - from - along * ((point - from).dot(along) / along.dot(along)).clamp(0.0, 1.0);
    offset.dot(offset)
}
