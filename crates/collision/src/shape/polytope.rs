//! The convex core of a piece: a point, a segment, a polygon or a polyhedron.

use smallvec::{SmallVec, smallvec};

use crate::{feature::Element, vector::Vector};

/// Up to this many vertices, looking at them all is quicker than climbing.
const FEW: usize = 16;

/// A plane one has no edges: the sides of its outline are its faces, with normals in its plane.
#[derive(Clone, Debug, Default)]
pub(crate) struct Polytope {
    pub vertices: Vec<Vertex>,
    pub edges: Vec<Edge>,
    pub faces: Vec<Face>,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Vertex {
    pub at: Vector,
    pub neighbours: Vec<usize>,
    /// In space, the edge to each neighbour.
    pub edges: Vec<usize>,
    pub faces: Vec<usize>,
}

#[derive(Clone, Debug)]
pub(crate) struct Edge {
    pub ends: [usize; 2],
    /// A unit vector, from the first end.
    pub direction: Vector,
    /// The face that runs along it, and the one that runs against it; none for a segment.
    pub faces: Option<[usize; 2]>,
}

#[derive(Clone, Debug)]
pub(crate) struct Face {
    pub normal: Vector,
    pub level: f64,
    /// A point of each border, and its direction. The normal × that direction points into the face.
    pub borders: Vec<(Vector, Vector)>,
}

impl Face {
    #[inline]
    pub(crate) fn height(&self, point: Vector) -> f64 {
        self.normal.dot(point) - self.level
    }

    /// The walls of the prism on it along a direction near its normal, each as an inward normal and a level.
    pub(crate) fn prism(&self, direction: Vector) -> impl Iterator<Item = (Vector, f64)> {
        self.borders.iter().map(move |&(point, along)| {
            let inward = direction.cross(along).unit();
            (inward, inward.dot(point))
        })
    }

    pub(crate) fn covers(&self, point: Vector, tolerance: f64) -> bool {
        self.borders.iter().all(|&(from, along)| self.normal.cross(along).dot(point - from) >= -tolerance)
    }
}

impl Polytope {
    pub(crate) fn point(at: Vector) -> Self {
        Self { vertices: vec![Vertex { at, ..Vertex::default() }], ..Self::default() }
    }

    pub(crate) fn segment(ends: [Vector; 2]) -> Self {
        let vertex = |end: usize| Vertex { at: ends[end], neighbours: vec![1 - end], edges: vec![0], faces: vec![] };
        let edge = Edge { ends: [0, 1], direction: (ends[1] - ends[0]).unit(), faces: None };
        Self { vertices: vec![vertex(0), vertex(1)], edges: vec![edge], faces: Vec::new() }
    }

    /// The corners run anticlockwise about the normal. Two make a segment, with a face on each side.
    pub(crate) fn polygon(corners: &[Vector], normal: Vector) -> Self {
        let count = corners.len();
        let vertex = |index: usize| {
            let (before, after) = ((index + count - 1) % count, (index + 1) % count);
            let neighbours = if before == after { vec![after] } else { vec![before, after] };
            Vertex { at: corners[index], neighbours, edges: Vec::new(), faces: vec![before, index] }
        };
        let face = |index: usize| {
            let (from, to) = (corners[index], corners[(index + 1) % count]);
            let outward = (to - from).cross(normal).unit();
            Face { normal: outward, level: outward.dot(from), borders: vec![(from, -normal), (to, normal)] }
        };
        Self { vertices: (0..count).map(vertex).collect(), edges: Vec::new(), faces: (0..count).map(face).collect() }
    }

    #[inline]
    pub(crate) fn at(&self, vertex: usize) -> Vector {
        self.vertices[vertex].at
    }

    pub(crate) fn points(&self) -> impl Iterator<Item = Vector> + Clone {
        self.vertices.iter().map(|vertex| vertex.at)
    }

    pub(crate) fn has_few_vertices(&self) -> bool {
        self.vertices.len() <= FEW
    }

    /// The vertex that is farthest in a direction. `start` is a guess.
    pub(crate) fn support(&self, direction: Vector, start: usize) -> usize {
        let mut best = (start, self.at(start).dot(direction));
        loop {
            let from = best.0;
            let mut offer = |vertex: usize| {
                let reach = self.at(vertex).dot(direction);
                if reach > best.1 {
                    best = (vertex, reach);
                }
            };
            if self.has_few_vertices() {
                (0..self.vertices.len()).for_each(offer);
                return best.0;
            }
            self.vertices[from].neighbours.iter().for_each(|&vertex| offer(vertex));
            if best.0 == from {
                return from;
            }
        }
    }

    /// The support vertex, then those that fall short of it by no more than `depth` and `slope` times their distance.
    pub(crate) fn patch(&self, direction: Vector, depth: f64, slope: f64) -> SmallVec<[usize; 8]> {
        let top = self.support(direction, 0);
        let mut patch: SmallVec<[usize; 8]> = smallvec![top];
        let mut next = 0;
        while let Some(&vertex) = patch.get(next) {
            for &other in &self.vertices[vertex].neighbours {
                let offset = self.at(top) - self.at(other);
                if offset.dot(direction) <= depth + slope * offset.length() && !patch.contains(&other) {
                    patch.push(other);
                }
            }
            next += 1;
        }
        patch
    }

    /// The neighbours of a patch that are not in it.
    pub(crate) fn ring(&self, patch: &[usize]) -> Vec<usize> {
        let neighbours = patch.iter().flat_map(|&vertex| &self.vertices[vertex].neighbours);
        let mut ring: Vec<_> = neighbours.copied().filter(|vertex| !patch.contains(vertex)).collect();
        ring.sort_unstable();
        ring.dedup();
        ring
    }

    /// The directions in which the surface leaves a vertex or an edge, as unit vectors.
    pub(crate) fn slopes(&self, element: Element) -> SmallVec<[Vector; 4]> {
        match element {
            Element::Vertex(vertex) => {
                self.vertices[vertex].neighbours.iter().map(|&to| (self.at(to) - self.at(vertex)).unit()).collect()
            }
            Element::Edge(edge) => {
                let Edge { direction, faces, .. } = self.edges[edge];
                let sides = faces.into_iter().flatten().zip([direction, -direction]);
                sides.map(|(face, along)| self.faces[face].normal.cross(along)).collect()
            }
            _ => SmallVec::new(),
        }
    }

    /// The height of a point over the face that it is highest over.
    pub(crate) fn height(&self, point: Vector) -> f64 {
        self.faces.iter().map(|face| face.height(point)).fold(f64::NEG_INFINITY, f64::max)
    }

    /// The element whose Voronoi region holds a point; for a point inside, the nearest face. A face has the benefit of
    /// the tolerance.
    pub(crate) fn nearest(&self, point: Vector, tolerance: f64) -> Element {
        let height = self.height(point);
        let is_inside = height <= 0.0 && self.vertices.len() > 2;
        let holds = |face: &Face| match face.height(point) {
            own if is_inside => own == height,
            own => own >= height - tolerance && face.covers(point, tolerance),
        };
        if let Some(face) = self.faces.iter().position(holds) {
            return Element::Face(face);
        }

        let squared = |offset: Vector| offset.dot(offset);
        let distances = self.points().map(|at| squared(point - at)).enumerate();
        let (vertex, mut least) = distances.min_by(|a, b| a.1.total_cmp(&b.1)).unwrap_or_default();
        let mut nearest = Element::Vertex(vertex);
        for (index, edge) in self.edges.iter().enumerate() {
            let [from, to] = edge.ends.map(|end| point - self.at(end));
            if from.dot(edge.direction) > 0.0 && to.dot(edge.direction) < 0.0 {
                // An edge beats its own end, though rounding may hide the difference.
                let distance = squared(from.across(edge.direction));
                if distance < least || edge.ends.iter().any(|&end| nearest == Element::Vertex(end)) {
                    (nearest, least) = (Element::Edge(index), distance);
                }
            }
        }
        nearest
    }
}
