//! The conditions under which a feature of two convex pieces is their nearest pair of points (Lin and Canny).

use smallvec::SmallVec;

use super::search::Search;
use crate::{
    feature::{Element, Feature},
    margin::{Margin, Measure},
    placement::Placement,
    vector::Vector,
};

pub(super) type Margins = SmallVec<[Margin; 4]>;

/// Its point lies within its edges and faces.
pub(super) fn bounds(at: &Placement, &feature: &Feature) -> Margins {
    let mut margins = Margins::new();
    for (side, piece) in at.pieces.into_iter().enumerate() {
        let foot = |direction: Vector| Measure::Foot { feature, side, direction };
        match feature.elements[side] {
            Element::Face(_) if piece.is_cylinder() => {
                margins.push(Measure::Radial { feature, side }.within(piece.radius))
            }
            Element::Face(face) => {
                let face = &piece.core.faces[face];
                margins.extend(face.prism(face.normal).map(|(inward, level)| foot(inward).above(level)));
            }
            Element::Edge(edge) => {
                let edge = &piece.core.edges[edge];
                let [from, to] = edge.ends.map(|end| piece.core.at(end).dot(edge.direction));
                margins.extend([foot(edge.direction).above(from), foot(edge.direction).below(to)]);
            }
            _ => {}
        }
    }
    margins
}

/// Each piece falls away from the plane through its point, across its normal. That plane then separates them.
pub(super) fn support(search: &Search, feature: &Feature) -> Margins {
    let mut margins = Margins::new();
    for (side, piece) in search.at.pieces.into_iter().enumerate() {
        match feature.elements[side] {
            Element::Rim(rim, _) => {
                margins.push(slope(search, feature, side, -piece.core.faces[rim].normal));
                // Against a face the lowest point is taken, which always flares towards it.
                if !matches!(feature.elements[1 - side], Element::Face(_)) {
                    margins.push(Measure::Flare { feature: *feature, side }.above(0.0).scaled(2.0));
                }
            }
            element => {
                margins.extend(piece.core.slopes(element).into_iter().map(|it| slope(search, feature, side, it)))
            }
        }
    }
    margins
}

/// The edge beyond a link's end falls away too. Otherwise that edge is the one that is touched.
pub(super) fn ghost(search: &Search, feature: &Feature) -> Option<Margin> {
    (0..2).find_map(|side| {
        let Element::Vertex(end) = feature.elements[side] else { return None };
        Some(slope(search, feature, side, search.at.pieces[side].link()?.ghosts[end]?))
    })
}

/// A vertex that is behind a link is nearer to it than to the edges beyond its ends. Otherwise it has come in by one
/// of those, or is outside again.
pub(super) fn mitres(at: &Placement, feature: &Feature) -> Margins {
    let mut margins = Margins::new();
    for (side, piece) in at.pieces.into_iter().enumerate() {
        let is_solid = piece.link().is_some_and(|link| !link.two_sided);
        if let (true, Element::Face(0), Element::Vertex(vertex)) =
            (is_solid, feature.elements[side], feature.elements[1 - side])
        {
            margins.extend((0..2).filter_map(|end| {
                let normal = (piece.core.faces[0].normal - piece.ghost_normal(end)?).unit();
                let point = at.pieces[1 - side].core.at(vertex);
                Some(Measure::Height { side: 1 - side, point, normal }.above(normal.dot(piece.core.at(end))))
            }));
        }
    }
    margins
}

fn slope(search: &Search, &feature: &Feature, side: usize, direction: Vector) -> Margin {
    Measure::Slope { feature, side, direction }.below(0.0).scaled(search.lever())
}

/// It stays well away from where its point is not unique.
pub(super) fn regularity(search: &Search, at: &Placement, feature: &Feature) -> Margin {
    let now = at.solve(feature).regularity.max(f64::EPSILON * f64::EPSILON);
    Measure::Regularity(*feature).above(now / 16.0).scaled(search.size / now)
}
