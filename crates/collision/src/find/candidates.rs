//! The pairs of elements of two convex pieces, one of them round, at which the distance may be least.

use std::f64::consts::{FRAC_PI_2, TAU};

use smallvec::SmallVec;

use super::search::{Search, TIE};
use crate::{
    feature::{Element, Feature},
    placement::Placement,
    shape::{Kind, Piece},
    vector::Vector,
};

/// What a feature can be used for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    Contact,
    /// Another form of a contact, for when the cores have sunk through each other.
    Spare,
    /// It has a normal only while they are apart.
    Apart,
}

pub(super) struct Candidates<'a> {
    search: &'a Search<'a>,
    at: &'a Placement<'a>,
    pub found: SmallVec<[(Feature, Role); 4]>,
}

impl<'a> Candidates<'a> {
    /// All but those of a rim and a face.
    pub(super) fn new(search: &'a Search<'a>, at: &'a Placement<'a>) -> Self {
        let mut candidates = Self { search, at, found: SmallVec::new() };
        if let Some(side) = (0..2).find(|&side| at.pieces[side].is_ball()) {
            candidates.add_vertex(side, 0);
            return candidates;
        }
        let parts = [0, 1].map(|side| candidates.parts(side));
        for (side, parts) in parts.iter().enumerate() {
            for &part in parts {
                if let Element::Vertex(vertex) = part {
                    candidates.add_vertex(side, vertex);
                }
            }
        }
        for &one in &parts[0] {
            for &two in &parts[1] {
                candidates.add_pair([one, two]);
            }
        }
        candidates
    }

    /// The elements of one side, other than faces, that are near enough to the other to matter.
    fn parts(&self, side: usize) -> SmallVec<[Element; 8]> {
        let (piece, other) = (self.at.pieces[side], &self.at.pieces[1 - side].body);
        match piece.kind {
            Kind::Cylinder => return [Element::Edge(0), Element::Rim(0, 0), Element::Rim(1, 0)].into_iter().collect(),
            Kind::Ellipsoid(_) => return [Element::Ellipsoid].into_iter().collect(),
            _ => {}
        }
        let (core, centre, plane) = (&piece.core, self.at.point(1 - side, other.anchor), self.at.plane(side));
        let distance = |element: Element| match element {
            Element::Vertex(vertex) => (centre - core.at(vertex)).across(plane).length(),
            Element::Edge(edge) => {
                let (edge, [from, to]) = (&core.edges[edge], core.edges[edge].ends.map(|end| core.at(end)));
                let along = edge.direction.dot(centre - from).min(edge.direction.dot(to - from)).max(0.0);
                (centre - from - edge.direction * along).length()
            }
            _ => core.height(centre),
        };
        // The other holds a ball of its thickness about its anchor, and lies within one of its size.
        let apart = || (distance(core.nearest(centre, 0.0)) - other.thickness).max(0.0);
        let horizon =
            if core.vertices.len() > 2 { 1.01 * other.size + apart() + self.search.within() } else { f64::INFINITY };
        let all = (0..core.vertices.len()).map(Element::Vertex).chain((0..core.edges.len()).map(Element::Edge));
        all.filter(|&element| distance(element) <= horizon).collect()
    }

    fn radius(&self, feature: &Feature) -> f64 {
        (0..2).map(|side| self.at.pieces[side].rounding(feature.elements[side])).sum()
    }

    fn add_vertex(&mut self, side: usize, vertex: usize) {
        let element = self.at.pieces[1 - side].nearest(self.at.vertex(side, vertex), TIE * self.search.slack);
        let feature = Feature::new(side, Element::Vertex(vertex), element);
        let has_normal = matches!(element, Element::Face(_) | Element::Ellipsoid) || self.radius(&feature) > 0.0;
        if self.found.iter().all(|other| other.0.elements != feature.elements) {
            self.found.push((feature, if has_normal { Role::Contact } else { Role::Apart }));
        }
        // A corner that has sunk into a cylinder's side may be nearer to a cap, though its piece cannot leave by that.
        let other = self.at.pieces[1 - side];
        let is_under_cap = other.is_cylinder()
            && matches!(element, Element::Face(_))
            && other.core.height(self.at.vertex(side, vertex)) < -TIE * self.search.slack;
        if is_under_cap && self.at.pieces[side].is_sharp() && !self.at.pieces[side].is_ball() {
            self.found.push((Feature::new(side, Element::Vertex(vertex), Element::Edge(0)), Role::Spare));
        }
    }

    fn add_pair(&mut self, elements: [Element; 2]) {
        let feature = Feature::new(0, elements[0], elements[1]);
        let rim =
            (0..2).find_map(|side| if let Element::Rim(rim, _) = elements[side] { Some((side, rim)) } else { None });
        match (elements, rim) {
            ([Element::Vertex(_), _] | [_, Element::Vertex(_)], _) => {}
            ([Element::Edge(one), Element::Edge(two)], _) => self.add_edges(feature, [one, two]),
            ([Element::Rim(one, _), Element::Rim(two, _)], _) => {
                self.add_roots(feature, &rim_and_rim(self.at, [one, two], self.search.within()));
            }
            (_, Some((side, rim))) => {
                let angles = match elements[1 - side] {
                    Element::Edge(edge) => rim_and_line(self.at, side, rim, edge).to_vec(),
                    _ => (0..4).map(|quarter| f64::from(quarter) * FRAC_PI_2).collect(),
                };
                let starts: Vec<_> = angles.into_iter().map(|angle| feature.seeded(side, angle).seeds).collect();
                self.add_roots(feature, &starts);
            }
            _ => self.found.push((feature, Role::Contact)),
        }
    }

    fn add_edges(&mut self, feature: Feature, edges: [usize; 2]) {
        let at = self.at;
        let touch = at.solve(&Feature { sign: 1, ..feature });
        // Nearly parallel ones sag between their ends by less than the slack, so the ends will do.
        if touch.regularity * self.search.lever().powi(2) < self.search.slack * self.radius(&feature) / 16.0 {
            return;
        }
        let facing = (0..2).find_map(|side| {
            let core = &at.pieces[side].core;
            let [one, two] = core.edges[edges[side]].faces?.map(|face| core.faces[face].normal);
            Some(at.outward(side, touch.touch.normal).dot(one + two))
        });
        let is_outward = facing.unwrap_or(touch.touch.gap + self.radius(&feature)) >= 0.0;
        self.found.push((Feature { sign: if is_outward { 1 } else { -1 }, ..feature }, Role::Contact));
    }

    /// The distinct points of a rim that Newton's method reaches from some starts.
    fn add_roots(&mut self, mut feature: Feature, starts: &[[f64; 2]]) {
        let (at, mut roots) = (self.at, SmallVec::<[[f64; 2]; 4]>::new());
        let Some(side) = feature.elements.iter().position(|it| matches!(it, Element::Rim(..))) else { return };
        let Element::Rim(rim, _) = feature.elements[side] else { return };
        for &seeds in starts {
            let solution = at.solve(&Feature { seeds, sign: 0, ..feature });
            let is_known = |root: &[f64; 2]| ((root[side] - solution.seeds[side]) / 2.0).sin().abs() < 1e-7;
            if solution.regularity <= 0.0 || roots.iter().any(is_known) {
                continue;
            }
            feature.elements[side] = Element::Rim(rim, roots.len() as u8);
            feature.seeds = solution.seeds;
            roots.push(solution.seeds);
            if feature.elements.contains(&Element::Ellipsoid) {
                self.found.push((feature, Role::Contact));
                continue;
            }
            // The normal lies along the offset if one is rounded, and otherwise across both tangents.
            let is_rounded = self.radius(&feature) > 0.0;
            self.found.push((feature, if is_rounded { Role::Contact } else { Role::Apart }));
            let crossed = at.solve(&Feature { sign: 1, ..feature });
            if crossed.regularity * self.search.size > 4.0 * self.search.slack {
                let piece = at.pieces[side];
                let corner = piece.core.faces[rim].normal + piece.axis().around(feature.seeds[side]);
                let sign = if at.outward(side, crossed.touch.normal).dot(corner) > 0.0 { 1 } else { -1 };
                self.found.push((Feature { sign, ..feature }, if is_rounded { Role::Spare } else { Role::Contact }));
            }
        }
    }
}

/// Angles near which a rim may be nearest to a line. Seen along the line, the rim is an ellipse: its nearest point is
/// in the line's quadrant, and any other lies across its major axis from that.
fn rim_and_line(at: &Placement, side: usize, rim: usize, edge: usize) -> [f64; 2] {
    let (piece, edge) = (at.pieces[side], &at.pieces[1 - side].core.edges[edge]);
    let (axis, along) = (piece.axis(), at.direction(1 - side, edge.direction));
    let offset = (at.vertex(1 - side, edge.ends[0]) - piece.core.at(rim)) * (1.0 / piece.radius);
    let major = if axis.cross(along).length() > 1e-9 { axis.cross(along).unit() } else { axis.perpendicular() };
    let major = major * offset.dot(major).signum();
    let (minor, seen) = (axis.cross(major), along.cross(major));
    let (x, y, squash) = (offset.dot(major), offset.dot(seen), minor.dot(seen));
    let (mut low, mut high) = (0.0, FRAC_PI_2);
    for _ in 0..20 {
        let middle: f64 = (low + high) / 2.0;
        let (sine, cosine) = middle.sin_cos();
        let is_past = squash * squash - 1.0 + x / cosine - (y * squash).abs() / sine > 0.0;
        *(if is_past { &mut high } else { &mut low }) = middle;
    }
    [1.0, -1.0].map(|way| axis.bearing(major * high.cos() + minor * (way * high.sin())))
}

/// Pairs of angles near which two rims may be nearest.
fn rim_and_rim(at: &Placement, rims: [usize; 2], within: f64) -> Vec<[f64; 2]> {
    const STEPS: u8 = 24;
    let [one, two]: [&Piece; 2] = at.pieces;
    let seen =
        |angle: f64| at.point(0, one.core.at(rims[0]) + one.axis().around(angle) * one.radius) - two.core.at(rims[1]);
    let distance = |angle: f64| {
        let point: Vector = seen(angle);
        point.dot(two.axis()).hypot(point.across(two.axis()).length() - two.radius)
    };
    let step = TAU / f64::from(STEPS);
    let distances: Vec<_> = (0..STEPS + 2).map(|index| distance(f64::from(index) * step)).collect();
    let dips = distances.windows(3).zip(1_u8..).filter(|(three, _)| three[1] < three[0] && three[1] <= three[2]);
    let mut angles: Vec<_> = dips.map(|(_, index)| least(&distance, f64::from(index) * step, step)).collect();

    // Caps that lie flat on each other cross at two points, which may be closer than a step.
    let offset = (at.vertex(1, rims[1]) - one.core.at(rims[0])).across(one.axis());
    let cosine = (offset.dot(offset) + one.radius.powi(2) - two.radius.powi(2)) / (2.0 * offset.length() * one.radius);
    if cosine.abs() < 1.0 {
        let crossings = [1.0, -1.0].map(|way| one.axis().bearing(offset) + way * cosine.acos());
        let nearest = distances.iter().copied().fold(f64::INFINITY, f64::min);
        angles.splice(
            ..0,
            crossings.into_iter().filter(|&angle| distance(angle) <= nearest + step * one.radius + within),
        );
    }
    angles.into_iter().map(|angle| [angle, two.axis().bearing(seen(angle))]).collect()
}

/// Where a function is least, within a step of a place at which it is lower than at both ends.
fn least(function: &impl Fn(f64) -> f64, mut place: f64, mut step: f64) -> f64 {
    for _ in 0..14 {
        step /= 2.0;
        let trials = [place, place - step, place + step].map(|trial| (trial, function(trial)));
        place = trials.into_iter().min_by(|a, b| a.1.total_cmp(&b.1)).map_or(place, |trial| trial.0);
    }
    place
}
