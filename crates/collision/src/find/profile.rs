//! A profile against a polygon, a circle, a capsule or a link.
//!
//! Each vertex has a feature on each arc between whose end normals it lies, and each face on each convex arc that has
//! its normal. So points pass from arc to arc at located events, and are exact where the curvature jumps.

use std::cell::LazyCell;

use super::{
    region,
    search::{Candidate, Search},
    tangents,
};
use crate::{
    feature::{Element, Feature},
    margin::{Margin, Measure},
    placement::Placement,
    shape::{Arc, Bend, Curve, Sample},
    vector::Vector,
};

/// A curve with more arcs than this has margins on only about this many.
const ARCS: usize = 16;

/// A part of an arc on which the other piece's rounding fits, so that it has only one nearest point.
struct Stretch {
    samples: [usize; 2],
    ends: [Sample; 2],
    bend: Bend,
    /// Whether, beyond each end, the curve is too tight a hollow.
    is_open: [bool; 2],
}

struct Finder<'a> {
    at: Placement<'a>,
    curve: &'a Curve,
    /// The curve's.
    side: usize,
    container: Option<usize>,
    candidates: Vec<Candidate>,
    margins: Vec<Margin>,
}

/// `side` is the profile's, and `is_inside` says whether it holds the other.
pub(super) fn find(search: &mut Search, side: usize, is_inside: bool) {
    let at = search.ahead();
    let Some(curve) = at.pieces[side].curve.as_deref() else { return };
    let container = is_inside.then_some(side);
    let mut finder = Finder { at, curve, side, container, candidates: Vec::new(), margins: Vec::new() };
    if search.is_distance() {
        return finder.nearest(search);
    }
    if !is_inside && finder.separating_face(search) {
        return;
    }
    let core = &at.pieces[1 - side].core;
    let is_convex = !is_inside && curve.is_convex();
    let horizon = if is_convex { f64::INFINITY } else { finder.horizon(search) };
    let clearances = Finder { candidates: Vec::new(), margins: Vec::new(), ..finder };
    let is_near = |arc: &Arc| clearances.clearance(arc) < horizon;
    for face in 0..core.faces.len() {
        let found = tangents::find(search, &at, 1 - side, face, container, &is_near);
        finder.margins.extend(found.margins);
        for candidate in found.candidates {
            let span = region::bounds(&at, &candidate.feature);
            finder.offer(search, candidate, &span);
        }
    }
    let stretches = finder.stretches(&is_near);
    for vertex in 0..core.vertices.len() {
        stretches.iter().for_each(|stretch| finder.vertex(search, vertex, stretch, is_convex));
    }
    // Two convex shapes have one nearest pair, whose own margins keep them apart.
    let best = finder.candidates.iter().max_by(|a, b| a.touch.gap.total_cmp(&b.touch.gap));
    if let Some(best) = best.filter(|_| !is_inside && curve.arcs.iter().all(|arc| arc.bend(1.0) == Bend::Convex)) {
        return search.adopt([best]);
    }
    finder.candidates.sort_by_key(|candidate| !candidate.is_own);
    search.adopt(&finder.candidates);
    search.watch(finder.margins);
}

impl Finder<'_> {
    fn way(&self) -> f64 {
        if self.container.is_some() { -1.0 } else { 1.0 }
    }

    /// The gap below which the other's core is not sunk in an arc, but lies beyond it.
    fn behind(&self) -> f64 {
        -self.curve.narrowest / 2.0 - self.at.pieces[1 - self.side].radius
    }

    /// If the whole curve is over a face, with its lowest point within that, nothing else of the other can touch.
    fn separating_face(&self, search: &mut Search) -> bool {
        let (at, other) = (&self.at, 1 - self.side);
        for face in (0..at.pieces[other].core.faces.len()).filter(|&face| at.pieces[other].owns(Element::Face(face))) {
            let found = tangents::find(search, at, other, face, None, &|_| true);
            let lowest = found.candidates.iter().map(|it| it.touch.gap).fold(f64::INFINITY, f64::min);
            let is_within = |it: &Candidate| search.broken(at, &region::bounds(at, &it.feature)).is_none();
            let may_sink = if search.is_rigid() { -32.0 * search.slack } else { self.behind() / 16.0 };
            let is_flat = |it: &Candidate| it.touch.gap < lowest + search.size / 100.0 + search.within();
            let is_over = lowest > may_sink && lowest.is_finite();
            if !(is_over && found.candidates.iter().filter(|it| is_flat(it)).all(is_within)) {
                continue;
            }
            let (mut within, beyond): (Vec<_>, Vec<_>) = found.candidates.into_iter().partition(is_within);
            within.iter_mut().for_each(|it| it.region.extend(region::bounds(at, &it.feature)));
            search.adopt(&within);
            search.watch(found.margins);
            for candidate in beyond {
                search.watch(candidate.region.into_iter().chain([Measure::Gap(candidate.feature).above(0.0)]));
            }
            return true;
        }
        false
    }

    /// A distance that the other piece is no nearer than to an arc.
    fn clearance(&self, arc: &Arc) -> f64 {
        let other = self.at.pieces[1 - self.side];
        let by_ball =
            self.curve.clearance(arc, self.at.point(1 - self.side, other.bounds.centre)) - other.bounds.extent();
        by_ball.max(other.core.height(self.at.point(self.side, arc.bounds.centre)) - other.radius - arc.bounds.extent())
    }

    /// The clearance beyond which arcs are left out, for as long as the other has moved by less.
    fn horizon(&self, search: &mut Search) -> f64 {
        if search.motion().is_none() {
            return search.within() + search.slack;
        }
        if self.curve.arcs.len() <= ARCS {
            return f64::INFINITY;
        }
        let mut clearances: Vec<_> = self.curve.arcs.iter().map(|arc| self.clearance(arc)).collect();
        let horizon = clearances.select_nth_unstable_by(ARCS, f64::total_cmp).1.max(search.size / 10.0);
        let (side, axis) = (1 - self.side, self.curve.normal);
        let moved = |point| Measure::Squared { side, point, centre: self.at.point(side, point), axis }.within(horizon);
        search.watch(self.at.pieces[side].core.points().map(moved));
        horizon
    }

    fn stretches(&self, is_near: &dyn Fn(&Arc) -> bool) -> Vec<Stretch> {
        let (samples, radius) = (&self.curve.samples, self.at.pieces[1 - self.side].radius);
        let fits = |sample: &Sample| 1.0 + self.way() * sample.curvature * radius > 1e-6;
        let mut stretches = Vec::new();
        for arc in self.curve.arcs.iter().filter(|arc| is_near(arc)) {
            let mut start = arc.samples.start;
            for run in samples[arc.samples.clone()].chunk_by(|a, b| fits(a) == fits(b)) {
                let own = [start, start + run.len() - 1];
                start += run.len();
                if !fits(&run[0]) {
                    continue;
                }
                let beyond = [own[0] + samples.len() - 1, own[1] + 1].map(|index| index % samples.len());
                let is_open = beyond.map(|index| !fits(&samples[index]));
                let ends = [0, 1].map(|end| match is_open[end] && arc.samples.contains(&beyond[end]) {
                    true => self.curve.last_where([samples[own[end]].s, samples[beyond[end]].s], fits),
                    false => samples[own[end]],
                });
                stretches.push(Stretch { samples: own, ends, bend: arc.bend(self.way()), is_open });
            }
        }
        stretches
    }

    fn vertex(&mut self, search: &Search, vertex: usize, stretch: &Stretch, is_convex: bool) {
        let (at, other, element) = (self.at, 1 - self.side, Element::Vertex(vertex));
        let (point, is_own) = (at.pieces[other].core.at(vertex), at.pieces[other].owns(element));
        let past =
            |end: &Sample| Measure::Height { side: other, point, normal: end.tangent }.above(end.tangent.dot(end.at));
        let bounds = [past(&stretch.ends[0]), past(&stretch.ends[1]).reversed()];
        let candidate = |feature: Feature, region: &[Margin]| Candidate {
            feature,
            touch: at.touch(&feature),
            region: region::Margins::from_slice(region),
            is_own,
        };
        if let Some(entering) = search.broken(&at, &bounds) {
            self.margins.extend((!is_convex).then_some(entering));
            // The lip of a hollow that it does not fit keeps it out.
            for end in (0..2).filter(|&end| stretch.is_open[end]) {
                let lip = Feature::new(other, element, Element::Knot(stretch.samples[end]))
                    .seeded(self.side, stretch.ends[end].s);
                match search.broken(&at, &bounds[end..=end]) {
                    Some(beyond) => self.candidates.push(candidate(lip, &[beyond])),
                    None => self.margins.push(bounds[end]),
                }
            }
            return;
        }
        let feature = Feature::new(other, element, Element::Curve(stretch.samples[0])).within(self.container);
        let feature = Feature { seeds: stretch.ends.map(|end| end.s), ..feature };
        let mut candidate = candidate(feature, &bounds);
        // On a convex arc, a vertex takes over from a face only within its own cone of normals.
        let mut cone = region::Margins::new();
        if stretch.bend == Bend::Convex {
            cone = region::support(search, &feature);
            if let Some(ghost) = region::ghost(search, &feature).filter(|_| is_own) {
                let entering = search.broken(&at, &[ghost]);
                candidate.is_own = entering.is_none();
                candidate.region.push(entering.unwrap_or(ghost));
            }
        }
        self.offer(search, candidate, &cone);
    }

    /// Keeps a candidate if these further margins hold, and if it is not on the far side of its arc.
    fn offer(&mut self, search: &Search, mut candidate: Candidate, margins: &[Margin]) {
        let beyond =
            (candidate.touch.gap < self.behind()).then(|| Measure::Gap(candidate.feature).below(0.75 * self.behind()));
        if let Some(entering) = beyond.or_else(|| search.broken(&self.at, margins)) {
            self.margins.extend(candidate.region.into_iter().chain([entering]));
        } else {
            candidate.region.extend_from_slice(margins);
            self.candidates.push(candidate);
        }
    }

    /// Each vertex's foot, the tangent points over the faces, and the anchor if it is buried.
    fn nearest(&self, search: &mut Search) {
        let (at, other) = (&self.at, 1 - self.side);
        let core = &at.pieces[other].core;
        for vertex in 0..core.vertices.len() {
            search.add(foot(at, self.side, Element::Vertex(vertex), core.at(vertex), self.container));
        }
        let points = LazyCell::new(|| Vec::from_iter(self.curve.samples.iter().map(|it| at.point(self.side, it.at))));
        let mut cuts = Vec::new();
        for (index, face) in core.faces.iter().enumerate().filter(|it| at.pieces[other].owns(Element::Face(it.0))) {
            let points = &points;
            let is_across = move |pair: &[_]| face.height(pair[0]) * face.height(pair[1]) < 0.0;
            let crosses =
                move || points.windows(2).any(|it| is_across(it) && face.covers(it[0], -2.0 * self.curve.spacing));
            for found in tangents::find(search, at, other, index, self.container, &|_| true).candidates {
                if found.touch.gap <= self.behind() {
                    cuts.push((found, crosses));
                } else if search.broken(at, &region::bounds(at, &found.feature)).is_none() {
                    search.add(found.feature);
                }
            }
        }
        // A bar may cut right through it, with no vertex inside.
        if !cuts.is_empty() && search.features.iter().all(|feature| at.touch(feature).gap > 0.0) {
            let shallowest = cuts
                .iter()
                .filter(|(_, crosses)| crosses())
                .map(|cut| &cut.0)
                .max_by(|a, b| a.touch.gap.total_cmp(&b.touch.gap));
            search.features.extend(shallowest.map(|cut| cut.feature));
        }
        let anchor = at.vertex(self.side, 0);
        if self.container.is_none() && core.vertices.len() > 2 && core.height(anchor) < 0.0 {
            search.add(Feature::new(self.side, Element::Vertex(0), core.nearest(anchor, 0.0)));
        }
    }
}

/// A point of the other piece against the nearest point of the curve of `side`.
pub(super) fn foot(at: &Placement, side: usize, element: Element, point: Vector, container: Option<usize>) -> Feature {
    let s = at.pieces[side].curve.as_ref().map_or(0.0, |curve| curve.foot(at.point(1 - side, point)).s);
    let feature = Feature::new(side, Element::Curve(0), element).within(container.filter(|&it| it == side));
    Feature { seeds: [s - 1e-3, s + 1e-3], ..feature }
}
