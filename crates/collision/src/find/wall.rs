//! A piece over an unbounded plane: a half-space, a container's face, or a plane that separates two pieces.

use super::{rims, search::Search, tangents};
use crate::{
    feature::{Element, Feature},
    margin::Measure,
    shape::{Kind, Polytope},
    vector::Vector,
};

/// An edge that rises from the lowest vertex by less than this slope may be about to lie flat.
pub(super) const FLAT: f64 = 0.1;

/// The features of the other piece against a face of `side`.
pub(super) fn find(search: &mut Search, side: usize, face: usize, container: Option<usize>) {
    let (other, piece) = (1 - side, search.at.pieces[1 - side]);
    let feature = |element: Element| Feature::new(side, Element::Face(face), element).within(container);
    if piece.is_ball() {
        return search.add(feature(Element::Vertex(0)));
    }
    let (at, own) = (search.at, &search.at.pieces[side].core.faces[face]);
    let normal = if container.is_some() { -own.normal } else { own.normal };
    match piece.kind {
        Kind::Ellipsoid(_) => search.add(feature(Element::Ellipsoid)),
        Kind::Cylinder => {
            let (features, margins) = rims::over_face(search, &at, side, face, container);
            search.features.extend(features);
            search.watch(margins);
        }
        Kind::Profile => {
            let found = tangents::find(search, &search.ahead(), side, face, container, &|_| true);
            search.adopt(&found.candidates);
            search.watch(found.margins);
        }
        _ if piece.core.vertices.len() <= 8 => {
            let vertices = (0..piece.core.vertices.len()).map(Element::Vertex);
            search.features.extend(vertices.filter(|&vertex| piece.owns(vertex)).map(feature));
        }
        _ => {
            let down = -at.direction(side, normal);
            let lowest = at.touch(&feature(Element::Vertex(piece.core.support(down, 0)))).gap;
            let patch = piece.core.patch(down, (search.within() - lowest).max(0.0) + search.slack, FLAT);
            search.features.extend(patch.iter().map(|&vertex| feature(Element::Vertex(vertex))));
            guard_ring(search, other, &piece.core, &patch, normal);
            // A compliant one has a force at each vertex that sinks in, though it is not the lowest.
            if search.is_compliant() {
                let ring = piece.core.ring(&patch).into_iter();
                search.watch(ring.map(|vertex| Measure::Gap(feature(Element::Vertex(vertex))).above(0.0)));
            }
        }
    }
}

/// While the vertices around a patch are all higher than its first, so are all the rest: the polytope is convex.
fn guard_ring(search: &mut Search, side: usize, core: &Polytope, patch: &[usize], normal: Vector) {
    if search.motion().is_some() {
        let rise = |vertex: usize| Measure::Lean { side, direction: core.at(vertex) - core.at(patch[0]), normal };
        search.guard(core.ring(patch).into_iter().map(|vertex| rise(vertex).above(0.0)));
    }
}

/// Keeps the piece `side` above the plane that supports the other across a contact normal, and is fixed in that other.
/// `is_featured` names the vertices whose heights over it are already the gaps of features.
pub(super) fn guard(search: &mut Search, side: usize, contact: Vector, is_featured: impl Fn(usize) -> bool) {
    let (at, piece) = (search.at, search.at.pieces[side]);
    let normal = at.outward(1 - side, contact);
    let level = at.pieces[1 - side].reach(normal);
    if piece.is_cylinder() {
        return rims::guard(search, side, normal, level);
    }
    let core = &piece.core;
    let height = |vertex: usize| Measure::Height { side, point: core.at(vertex), normal }.above(level + piece.radius);
    if core.has_few_vertices() {
        return search.guard((0..core.vertices.len()).filter(|&vertex| !is_featured(vertex)).map(height));
    }
    let patch = core.patch(at.outward(side, contact), search.slack, 2.0 * FLAT);
    search.guard(patch.iter().copied().filter(|&vertex| !is_featured(vertex)).map(height));
    guard_ring(search, side, core, &patch, normal);
}
