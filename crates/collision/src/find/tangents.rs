//! The points of a profile at which it is parallel to a face, and bulges towards it.

use super::{
    region::Margins,
    search::{Candidate, Search},
};
use crate::{
    feature::{Element, Feature},
    margin::{Margin, Measure},
    placement::Placement,
    shape::{Arc, Bend},
    vector::Vector,
};

#[derive(Default)]
pub(super) struct Tangents {
    /// Their regions leave out the face's ends.
    pub candidates: Vec<Candidate>,
    /// These end when another appears.
    pub margins: Vec<Margin>,
}

/// For a face of `side`, on the arcs of the other's curve that are near.
pub(super) fn find(
    search: &Search,
    at: &Placement,
    side: usize,
    face: usize,
    container: Option<usize>,
    is_near: &dyn Fn(&Arc) -> bool,
) -> Tangents {
    let (other, mut found) = (1 - side, Tangents::default());
    let Some(curve) = &at.pieces[other].curve else { return found };
    let way = |side: usize| if container == Some(side) { -1.0 } else { 1.0 };
    let direction = at.pieces[side].core.faces[face].normal * way(side);
    // The height over the face rises along this tangent.
    let rises = |tangent: Vector| Measure::Lean { side, direction, normal: tangent }.above(0.0).scaled(search.lever());
    let candidate = |feature: Feature, region: &[Margin]| {
        let is_own = at.pieces[side].owns(Element::Face(face));
        Candidate { feature, touch: at.touch(&feature), region: Margins::from_slice(region), is_own }
    };
    // On a convex curve, the one point only passes from arc to arc.
    let may_appear = container == Some(other) || !curve.is_convex();
    let mut knots = Vec::new();
    for (index, arc) in curve.arcs.iter().enumerate().filter(|(_, arc)| is_near(arc)) {
        let samples = [arc.samples.start, arc.samples.end - 1];
        let ends = samples.map(|sample| &curve.samples[sample]);
        let facing = -at.direction(side, direction).dot(ends[0].outward) * way(other);
        let region = [rises(ends[0].tangent).reversed(), rises(ends[1].tangent)];
        match arc.bend(way(other)) {
            Bend::Convex => match search.broken(at, &region) {
                Some(entering) => found.margins.extend(may_appear.then_some(entering)),
                None if facing < 0.0 => found.margins.extend(region),
                None => {
                    let feature = Feature::new(side, Element::Face(face), Element::Curve(samples[0])).within(container);
                    found.candidates.push(candidate(Feature { seeds: ends.map(|end| end.s), ..feature }, &region));
                }
            },
            // A straight that is about to lie flat has a tangent point past its lower end, and needs its upper end.
            Bend::Straight if facing > 0.98 => {
                let beside = [index + curve.arcs.len() - 1, index + 1].map(|it| &curve.arcs[it % curve.arcs.len()]);
                for end in (0..2).filter(|&end| beside[end].bend(way(other)) == Bend::Convex) {
                    if search.broken(at, &region[end..=end]).is_none() {
                        let feature = Feature::new(side, Element::Face(face), Element::Knot(samples[end]));
                        let feature = feature.seeded(other, ends[end].s).within(container.filter(|&it| it == side));
                        knots.push(candidate(feature, &region[end..=end]));
                    }
                }
            }
            _ => {}
        }
    }
    found.candidates.append(&mut knots);
    found
}
