//! The separating axis of two sharp pieces: the normal of a face, or the common normal of two edges.

use smallvec::SmallVec;

use super::{
    search::{Search, TIE},
    wall::FLAT,
};
use crate::{
    feature::{Element, Feature},
    placement::{Placement, lesser},
    vector::Vector,
};

/// Axes whose separations differ by fewer slacks than this are equally good.
const AS_GOOD: f64 = 6.0;
/// Beyond this share of the size, pieces have no features, and any plane between them will do.
pub(super) const FAR: f64 = 0.1;

#[derive(Clone, Copy, Debug)]
pub(super) struct Axis {
    pub source: Source,
    pub normal: Vector,
    pub separation: f64,
    /// The separation, less a little for those that make a worse choice in a tie.
    pub merit: f64,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Source {
    /// A side, and its face.
    Face(usize, usize),
    /// A side that is a link, and the normal of the edge next to it.
    Ghost(usize, Vector),
    Edges(Feature),
}

pub(super) type Axes = SmallVec<[Axis; 24]>;

impl Source {
    fn normal(&self, at: &Placement) -> Vector {
        match *self {
            Self::Face(side, face) => at.normal(side, at.pieces[side].core.faces[face].normal),
            Self::Ghost(side, normal) => at.normal(side, normal),
            Self::Edges(ref feature) => at.touch(feature).normal,
        }
    }
}

/// The normals of all faces, and of the pairs of edges that can matter. The best comes first.
pub(super) fn all(search: &Search) -> Axes {
    let (at, slack) = (&search.at, search.slack);
    let mut axes = Axes::new();
    for side in 0..2 {
        let (own, other) = (at.pieces[side], &at.pieces[1 - side].core);
        let is_smaller = own.body.size < at.pieces[1 - side].body.size;
        let mut lowest = 0;
        let mut add = |source: Source, outward: Vector, level: f64, handicap: f64| {
            lowest = other.support(-at.direction(side, outward), lowest);
            let separation = at.vertex(1 - side, lowest).dot(outward) - level;
            axes.push(Axis { source, normal: at.normal(side, outward), separation, merit: separation - handicap });
        };
        for (index, face) in own.core.faces.iter().enumerate() {
            add(Source::Face(side, index), face.normal, face.level, if is_smaller { slack / 4.0 } else { 0.0 });
        }
        for (end, outward) in (0..2).filter_map(|end| Some((end, own.ghost_normal(end)?))) {
            add(Source::Ghost(side, outward), outward, outward.dot(own.core.at(end)), slack / 2.0);
        }
    }
    // What has sunk into a link, or through it, is still to be pushed out at its front. So to an axis that
    // leaves by its back, a link is as thick as the solid there surely is.
    for axis in axes.iter_mut().filter(|_| !search.is_rigid() && !search.is_distance()) {
        let mut handicap = 0.0;
        for side in (0..2).filter(|&side| !admits(at, side, axis.normal)) {
            let (piece, outward) = (at.pieces[side], at.outward(side, axis.normal));
            let behind = piece.link().map_or(0.0, |link| 2.0 * link.depth);
            handicap += behind * (-outward.dot(piece.core.faces[0].normal)).max(0.0);
        }
        if axis.separation <= search.graze().unwrap_or(TIE * slack) && !is_admissible(at, axis.normal) {
            handicap = handicap.max(lesser(at.pieces.map(|piece| piece.body.thickness)) / 8.0);
        }
        axis.merit -= handicap;
    }
    let enough = search.graze().map_or(FAR * search.size, |_| search.within());
    if search.is_distance() || axes.iter().all(|axis| axis.merit <= enough) {
        add_edges(search, &mut axes);
    }
    let best = (0..axes.len()).rev().max_by(|&a, &b| axes[a].merit.total_cmp(&axes[b].merit));
    axes.swap(0, best.unwrap_or(0));
    axes
}

/// Two edges give an axis where their arcs on the Gauss map cross. As a normal turns over an edge of one piece, from
/// face to face, the other's support vertex walks along just those edges.
fn add_edges(search: &Search, axes: &mut Axes) {
    let at = &search.at;
    let [own, other] = at.pieces.map(|piece| &piece.core);
    let mut vertex = 0;
    for (index, edge) in own.edges.iter().enumerate().filter(|_| !other.edges.is_empty()) {
        let Some(faces) = edge.faces else { continue };
        let [from, to] = faces.map(|face| -at.direction(0, own.faces[face].normal));
        vertex = other.support(from, vertex);
        loop {
            let here = &other.vertices[vertex];
            let steps = here.neighbours.iter().zip(&here.edges).filter_map(|(&next, &along)| {
                let step = other.at(next) - here.at;
                let (before, after) = (step.dot(from).min(0.0), other.at(next).dot(to) - here.at.dot(to));
                (after > 0.0).then(|| (before / (before - after), next, along))
            });
            let Some((share, next, along)) = steps.min_by(|a, b| a.0.total_cmp(&b.0)) else { break };
            let outward = (from * (1.0 - share) + to * share).unit();
            let across = at.direction(0, edge.direction).cross(other.edges[along].direction);
            if across.length() * search.lever() > search.slack {
                let separation =
                    at.vertex(0, edge.ends[0]).dot(outward) - other.at(other.support(outward, next)).dot(outward);
                let sign = if across.dot(outward) > 0.0 { 1 } else { -1 };
                let source =
                    Source::Edges(Feature { sign, ..Feature::new(0, Element::Edge(index), Element::Edge(along)) });
                axes.push(Axis { source, normal: at.normal(1, outward), separation, merit: separation - search.slack });
            }
            vertex = next;
        }
    }
}

fn is_admissible(at: &Placement, normal: Vector) -> bool {
    (0..2).all(|side| admits(at, side, normal))
}

/// Whether a piece can be touched along a normal. A link can be only from about where its polygon can.
fn admits(at: &Placement, side: usize, normal: Vector) -> bool {
    let piece = at.pieces[side];
    let Some(link) = piece.link() else { return true };
    let outward = at.outward(side, normal);
    let (front, end) = (piece.core.faces[0].normal, piece.core.support(outward, 0));
    let facing = if link.two_sided { outward.dot(front).abs() } else { outward.dot(front) };
    let round_corner = link.ghosts[end].zip(piece.ghost_normal(end)).is_some_and(|(ghost, beyond)| {
        outward.dot(ghost) <= FLAT && (link.two_sided || outward.dot(front + beyond) > 0.0)
    });
    facing > 1.0 - FLAT * FLAT / 2.0 || round_corner
}

/// The axis to use, and whether to look for features along it.
pub(super) fn choose(search: &Search, axes: &Axes) -> (Axis, bool) {
    let (at, slack, best) = (&search.at, search.slack, axes[0]);
    if let Some(graze) = search.graze() {
        let is_grazing = |axis: &Axis| {
            axis.merit.abs() <= graze && axis.normal.dot(best.normal).abs() < 0.9 && is_admissible(at, axis.normal)
        };
        if axes.iter().any(is_grazing) {
            return (best, false);
        }
    }
    if best.merit > TIE * slack {
        return (best, is_admissible(at, best.normal));
    }

    let mut tied: SmallVec<[(Axis, f64); 8]> =
        axes.iter().filter(|axis| axis.merit >= best.merit - AS_GOOD * slack).map(|&axis| (axis, 0.0)).collect();
    let narrow = |tied: &mut SmallVec<[(Axis, f64); 8]>, test: &dyn Fn(&(Axis, f64)) -> bool| {
        let any = tied.iter().any(test);
        tied.retain(|entry| !any || test(entry));
        any
    };
    let is_admissible = narrow(&mut tied, &|(axis, _)| is_admissible(at, axis.normal));
    let previous = search.previous.axis.map(|(outward, had_features)| (at.normal(1, outward), had_features));
    let likeness = |axis: &Axis| previous.map_or(0.0, |(normal, _)| normal.dot(axis.normal));
    // What lies against a thin shell stays on its side.
    narrow(&mut tied, &|(axis, _)| likeness(axis) > -0.9);

    // The axis that opens quickest is the one that will be left. So a box slides over a seam, and does not strike it.
    let distance = (1e3 * slack).min((slack * search.size).sqrt() / 8.0);
    if let Some(ahead) = search.advanced(distance).filter(|_| tied.len() > 1) {
        for (axis, gain) in &mut tied {
            *gain = ahead.separation(axis.source.normal(&ahead)) - at.separation(axis.source.normal(at));
        }
        let most = tied.iter().map(|entry| entry.1).fold(f64::NEG_INFINITY, f64::max);
        narrow(&mut tied, &|(_, gain)| *gain >= most - slack / 16.0);
    }
    if previous.is_some_and(|(_, had_features)| had_features) {
        narrow(&mut tied, &|(axis, _)| likeness(axis) > 0.9);
    }
    let (axis, gain) = tied.iter().copied().max_by(|a, b| a.0.merit.total_cmp(&b.0.merit)).unwrap_or((best, 0.0));

    // Corner to corner and at rest, they have no normal yet. The first motion will tell.
    let is_undecided = tied.iter().any(|(other, _)| other.normal.dot(axis.normal).abs() < 0.7)
        && gain > -slack / 16.0
        && best.separation > -TIE * slack;
    (axis, is_admissible && !is_undecided)
}
