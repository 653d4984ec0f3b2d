//! Two polytopes, or two convex polygons, with no rounding.
//!
//! A separating plane keeps them apart. Their features are the corners of the overlap, seen along its normal, of the
//! parts of them that lie nearly flat on that plane.

use smallvec::SmallVec;

use super::{
    axis::{self, Axis, FAR, Source},
    region::{self, Margins},
    search::{Candidate, Search, TIE},
    wall::{self, FLAT},
};
use crate::{
    feature::{Element, Feature},
    margin::Measure,
    shape::Polytope,
    vector::Vector,
};

/// Where edges cross at less than this angle, their common normal is ill-conditioned, and the corner hardly one.
const PARALLEL: f64 = 1e-4;

/// A region is widened by this share of its gap, until the gap is down to the second share.
const WIDER: (f64, f64) = (0.02, 0.1);

pub(super) fn find(search: &mut Search) {
    let axes = axis::all(search);
    if search.is_distance() {
        return nearest(search, &axes);
    }
    if search.motion().is_none() && axes[0].merit > search.within() {
        return;
    }
    let (axis, may_touch) = axis::choose(search, &axes);
    let is_near = search.motion().is_none() || axis.separation < FAR * search.size;
    if may_touch && is_near {
        let candidates = overlap(search, &axis);
        search.adopt(&candidates);
    }
    if search.motion().is_none() {
        return;
    }
    search.memory.axis = Some((search.at.outward(1, axis.normal), !search.features.is_empty()));

    let features = search.features.clone();
    let has = |feature: Feature| features.iter().any(|other| other.elements == feature.elements);
    match axis.source {
        Source::Face(side, face) => {
            let is_featured = |vertex| has(Feature::new(side, Element::Face(face), Element::Vertex(vertex)));
            wall::guard(search, 1 - side, axis.normal, is_featured);
        }
        Source::Edges(feature) if is_near => {
            search.guard(region::support(search, &feature));
            search.guard((!has(feature)).then(|| Measure::Gap(feature).above(0.0)));
            search.watch([region::regularity(search, &search.at, &feature)]);
        }
        Source::Edges(_) => {
            let smaller = usize::from(search.at.pieces[1].body.size < search.at.pieces[0].body.size);
            wall::guard(search, smaller, axis.normal, |_| false);
        }
        Source::Ghost(side, _) => wall::guard(search, 1 - side, axis.normal, |_| false),
    }
}

/// The part of one piece that lies nearly flat on the separating plane.
struct Patch {
    outward: Vector,
    vertices: SmallVec<[usize; 8]>,
    edges: SmallVec<[usize; 8]>,
    faces: SmallVec<[usize; 4]>,
}

impl Patch {
    fn new(core: &Polytope, outward: Vector, depth: f64) -> Self {
        let vertices = core.patch(outward, depth, FLAT);
        let (mut edges, mut faces) = (SmallVec::new(), SmallVec::new());
        for &index in &vertices {
            let vertex = &core.vertices[index];
            let joined = vertex.neighbours.iter().zip(&vertex.edges);
            edges.extend(joined.filter(|&(&to, _)| to > index && vertices.contains(&to)).map(|(_, &edge)| edge));
            for &face in &vertex.faces {
                if core.faces[face].normal.dot(outward) > 1.0 - 2.0 * FLAT * FLAT && !faces.contains(&face) {
                    faces.push(face);
                }
            }
        }
        Self { outward, vertices, edges, faces }
    }
}

fn overlap(search: &mut Search, axis: &Axis) -> Vec<Candidate> {
    let at = search.at;
    let depth = (search.within() - axis.separation).max(0.0) + 8.0 * search.slack;
    let patches = [0, 1].map(|side| Patch::new(&at.pieces[side].core, at.outward(side, axis.normal), depth));
    let mut candidates = Vec::new();
    for side in 0..2 {
        let (own, other) = (at.pieces[side], at.pieces[1 - side]);
        for &face in &patches[1 - side].faces {
            let walls: SmallVec<[_; 4]> = other.core.faces[face].prism(patches[1 - side].outward).collect();
            for &vertex in &patches[side].vertices {
                let (point, seen) = (own.core.at(vertex), at.vertex(side, vertex));
                if walls.iter().all(|&(inward, level)| inward.dot(seen) - level >= -TIE * search.slack) {
                    let (vertex, face) = (Element::Vertex(vertex), Element::Face(face));
                    let feature = Feature::new(side, vertex, face);
                    let region = within_walls(search, side, point, &walls, patches[1 - side].outward);
                    let is_own = own.owns(vertex) && other.owns(face);
                    candidates.push(Candidate { feature, touch: at.touch(&feature), region, is_own });
                }
            }
        }
    }
    for &one in &patches[0].edges {
        for &two in &patches[1].edges {
            candidates.extend(crossing(search, axis, &patches, [one, two]));
        }
    }
    if search.motion().is_some() {
        candidates.iter_mut().for_each(|candidate| widen(search, axis, candidate));
    }
    // Of those that coincide, the first is kept.
    candidates.sort_by_key(|it| (!it.is_own, it.touch.normal.dot(axis.normal) < 1.0 - 1e-6));
    candidates
}

/// The walls of a tilted feature's region follow the axis only as it is now. A point that something else holds on such a
/// wall would leave it again as soon as it was drawn anew. So the region is widened for as long as the gap stays wide.
fn widen(search: &Search, axis: &Axis, Candidate { feature, touch, region, .. }: &mut Candidate) {
    let room = WIDER.0 * touch.gap;
    let is_tilted = touch.normal.cross(axis.normal).length() * touch.gap > search.slack;
    if is_tilted && region.iter().any(|margin| margin.value(&search.at) < room / 2.0) {
        region.iter_mut().for_each(|margin| *margin = margin.plus(room));
        region.push(Measure::Gap(*feature).above(WIDER.1 * touch.gap));
    }
}

/// A point of `side` stays within the walls of a prism along an axis. Of many walls, only the nearest are watched, for as
/// long as it has not moved as far as the rest.
fn within_walls(search: &Search, side: usize, point: Vector, walls: &[(Vector, f64)], axis: Vector) -> Margins {
    const MOST: usize = 8;
    let inside = |&(normal, level): &(Vector, f64)| Measure::Height { side, point, normal }.above(level);
    if walls.len() <= MOST {
        return walls.iter().map(inside).collect();
    }
    let centre = search.at.point(side, point);
    let distance = |wall: &(Vector, f64)| wall.0.dot(centre) - wall.1;
    let mut distances: Vec<_> = walls.iter().map(distance).collect();
    let horizon = distances.select_nth_unstable_by(MOST, f64::total_cmp).1.max(search.size / 100.0);
    let moved = Measure::Squared { side, point, centre, axis }.within(horizon);
    walls.iter().filter(|wall| distance(wall) < horizon).map(inside).chain([moved]).collect()
}

/// Two edges, if they cross when seen along the axis.
fn crossing(search: &mut Search, axis: &Axis, patches: &[Patch; 2], indices: [usize; 2]) -> Option<Candidate> {
    let (at, tie) = (search.at, TIE * search.slack);
    let cores = at.pieces.map(|piece| &piece.core);
    let edges = [0, 1].map(|side| &cores[side].edges[indices[side]]);
    let elements = indices.map(Element::Edge);
    let is_axis = matches!(axis.source, Source::Edges(feature) if feature.elements == elements);
    let (mut region, mut sign) = (Margins::new(), 0);
    for side in 0..2 {
        // The ends of this edge must lie on either side of the wall that stands on the other.
        let (own, other) = (edges[side], edges[1 - side]);
        let normal = other.direction.cross(patches[1 - side].outward).unit();
        let level = normal.dot(cores[1 - side].at(other.ends[0]));
        let sine = at.direction(side, own.direction).dot(normal);
        let [from, to] = own.ends.map(|end| at.vertex(side, end).dot(normal) - level);
        let lean = Measure::Lean { side, direction: own.direction, normal };
        if sine.abs() < PARALLEL && !is_axis {
            if from.min(to) <= tie && from.max(to) >= -tie {
                let size = search.size;
                search.watch([lean.above(-2.0 * PARALLEL).scaled(size), lean.below(2.0 * PARALLEL).scaled(size)]);
            }
            return None;
        }
        if !(-from / sine >= -tie && to / sine >= -tie) {
            return None;
        }
        let height = |end: usize| Measure::Height { side, point: cores[side].at(own.ends[end]), normal }.above(level);
        region.extend([height(0).scaled(-1.0 / sine), height(1).scaled(1.0 / sine)]);
        if side == 0 {
            sign = if sine > 0.0 { 1 } else { -1 };
            region.push(lean.above(sine / 16.0).scaled(search.size / sine));
        }
    }
    let feature = Feature { sign, ..Feature::new(0, elements[0], elements[1]) };
    let touch = at.touch(&feature);
    (is_axis || touch.normal.dot(axis.normal) > 0.7).then_some(Candidate { feature, touch, region, is_own: true })
}

/// In overlap, the feature of the least depth. Apart, the nearest pair, which is on the axis or has a vertex.
fn nearest(search: &mut Search, axes: &[Axis]) {
    let (at, best) = (search.at, axes[0]);
    let feature = |axis: &Axis| match axis.source {
        Source::Face(side, face) => {
            let vertex = at.pieces[1 - side].core.support(at.outward(1 - side, axis.normal), 0);
            Some(Feature::new(side, Element::Face(face), Element::Vertex(vertex)))
        }
        Source::Edges(feature) => Some(feature),
        Source::Ghost(..) => None,
    };
    let is_on_both = |feature: &Feature| search.broken(&at, &region::bounds(&at, feature)).is_none();
    if best.separation <= 0.0 {
        // Of faces that lie flat on each other, either gives the depth. Only a corner that touches gives its slopes.
        let features = || axes.iter().filter_map(|axis| Some((feature(axis)?, axis.separation)));
        let Some((least, separation)) = features().max_by(|a, b| a.1.total_cmp(&b.1)) else { return };
        let touching = features().find(|it| it.1 >= separation - TIE * search.slack && is_on_both(&it.0));
        return search.add(touching.map_or(least, |it| it.0));
    }
    if let Some(feature) = feature(&best).filter(is_on_both) {
        return search.add(feature);
    }
    let mut nearest = (f64::INFINITY, None);
    for side in 0..2 {
        let (own, other) = (&at.pieces[side].core, &at.pieces[1 - side].core);
        let outward = at.outward(side, best.normal);
        let top = own.support(outward, 0);
        for vertex in std::iter::once(top).chain(0..own.vertices.len()) {
            if best.separation + (own.at(top) - own.at(vertex)).dot(outward) < nearest.0 {
                let feature = Feature::new(side, Element::Vertex(vertex), other.nearest(at.vertex(side, vertex), 0.0));
                let gap = at.touch(&feature).gap;
                nearest = if gap < nearest.0 { (gap, Some(feature)) } else { nearest };
            }
        }
    }
    // Parallel faces may cross with no vertex of either over the other.
    let [one, two] = [0, 1].map(|side| Patch::new(&at.pieces[side].core, at.outward(side, best.normal), search.slack));
    for (&one, &two) in one.edges.iter().flat_map(|one| two.edges.iter().map(move |two| (one, two))) {
        let across = at.poses[0].direction(at.pieces[0].core.edges[one].direction);
        let across = across.cross(at.poses[1].direction(at.pieces[1].core.edges[two].direction));
        let sign = if across.dot(best.normal) > 0.0 { 1 } else { -1 };
        let feature = Feature { sign, ..Feature::new(0, Element::Edge(one), Element::Edge(two)) };
        let gap = at.touch(&feature).gap;
        if across.length() > PARALLEL && gap > 0.0 && gap < nearest.0 && is_on_both(&feature) {
            nearest = (gap, Some(feature));
        }
    }
    search.features.extend(nearest.1);
}
