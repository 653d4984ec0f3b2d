//! A piece inside a hollow one. Against a convex container, only its extreme points matter.

use dalembert_system::Diagnostic;

use super::{
    profile, profiles,
    search::{Purpose, Search, TIE},
    wall,
};
use crate::{
    feature::{Element, Feature},
    margin::Measure,
    shape::Kind,
};

/// A container with more faces than this has features only on about this many.
const FACES: usize = 12;

/// The side that is hollow and holds the other, if either does.
#[inline]
pub(super) fn which(search: &mut Search) -> Result<Option<usize>, Diagnostic> {
    for side in 0..2 {
        let (outer, inner) = (search.at.pieces[side], search.at.pieces[1 - side]);
        if inner.is_bare_point() && outer.body.hollow && matches!(search.purpose, Purpose::Step(_)) {
            let cause = "cannot collide by time-stepping, which may carry a bare point through a thin shell";
            return Err(outer.refuse(inner, cause, "give the point a radius"));
        }
        if !outer.can_hold(inner) {
            continue;
        }
        let height = outer.height(search.at.point(1 - side, inner.body.anchor));
        let is_inside = if inner.is_bare_point() {
            let as_before = search.previous.is_inside.filter(|_| height.abs() < outer.shell());
            as_before.unwrap_or(height <= TIE * search.slack)
        } else {
            height < 0.0
        };
        search.memory.is_inside = Some(is_inside);
        if is_inside {
            return Ok(Some(side));
        }
    }
    Ok(None)
}

pub(super) fn find(search: &mut Search, side: usize) -> Result<(), Diagnostic> {
    let (outer, inner) = (search.at.pieces[side], search.at.pieces[1 - side]);
    match (&outer.kind, &inner.kind) {
        (Kind::Convex, _) if outer.radius == 0.0 => faces(search, side),
        (_, Kind::Profile) => profiles::find(search, Some(side)),
        (Kind::Profile, _) => profile::find(search, side, true),
        (_, Kind::Cylinder | Kind::Ellipsoid(_)) => {
            let cause = "cannot collide from within: only a hollow box or hull can hold a cylinder or an ellipsoid";
            return Err(outer.refuse(
                inner,
                cause,
                "write one of the two as a `hull`, or the inner one as a `capsule`",
            ));
        }
        _ => {
            if outer.is_cylinder() {
                (0..2).for_each(|cap| wall::find(search, side, cap, Some(side)));
            }
            for vertex in (0..inner.core.vertices.len()).filter(|&vertex| inner.owns(Element::Vertex(vertex))) {
                match outer.kind {
                    Kind::Ellipsoid(_) => in_ellipsoid(search, side, vertex)?,
                    _ => in_round(search, side, vertex)?,
                }
            }
        }
    }
    Ok(())
}

fn faces(search: &mut Search, side: usize) {
    let (faces, inner) = (&search.at.pieces[side].core.faces, &search.at.pieces[1 - side].bounds);
    let centre = search.at.point(1 - side, inner.centre);
    let clearance = |face: usize| -faces[face].height(centre) - inner.extent();
    let mut horizon = if matches!(search.purpose, Purpose::Step(_)) { search.within() } else { f64::INFINITY };
    if faces.len() > FACES && search.motion().is_some() {
        let mut clearances: Vec<_> = (0..faces.len()).map(clearance).collect();
        horizon = clearances.select_nth_unstable_by(FACES, f64::total_cmp).1.max(search.size / 4.0);
        let moved = Measure::Squared { side: 1 - side, point: inner.centre, centre, axis: search.at.plane(side) };
        search.watch([moved.within(horizon)]);
    }
    (0..faces.len())
        .filter(|&face| clearance(face) < horizon)
        .for_each(|face| wall::find(search, side, face, Some(side)));
}

/// One vertex of the inner piece, in a ball, a capsule or a tube.
fn in_round(search: &mut Search, side: usize, vertex: usize) -> Result<(), Diagnostic> {
    let (at, other) = (search.at, 1 - side);
    let (outer, inner) = (at.pieces[side], at.pieces[other]);
    let (core, point) = (&outer.core, inner.core.at(vertex));
    let feature = |element: Element| Feature::new(side, element, Element::Vertex(vertex)).within(Some(side));
    let (mut element, mut centre, mut axis) = (Element::Vertex(0), core.at(0), at.plane(side));
    if outer.is_cylinder() {
        (element, axis) = (Element::Edge(0), outer.axis());
    } else if core.vertices.len() == 2 {
        let (ahead, along) = (search.ahead(), (core.at(1) - core.at(0)).unit());
        let height = Measure::Height { side: other, point, normal: along };
        let ends = [height.above(along.dot(core.at(0))), height.below(along.dot(core.at(1)))];
        if let Some(end) = ends.iter().position(|margin| margin.value(&ahead) < 0.0) {
            (element, centre) = (Element::Vertex(end), core.at(end));
            search.watch([ends[end].reversed()]);
        } else {
            search.watch(ends);
            if !core.faces.is_empty() {
                search.features.extend([0, 1].map(|face| feature(Element::Face(face))));
                return Ok(());
            }
            (element, axis) = (Element::Edge(0), along);
        }
    }

    let room = outer.radius - inner.radius;
    if room < 64.0 * search.slack && !search.is_distance() {
        let cause = "have no clearance where the first is round, so they would touch all the way round";
        return Err(outer.refuse(inner, cause, "make the inner one a little smaller, or join them by a joint"));
    }
    // At the centre the gap has a peak, and no normal.
    let squared = Measure::Squared { side: other, point, centre, axis };
    if search.motion().is_some() && squared.within(room / 4.0).value(&at) > 0.0 {
        search.watch([squared.within(room / 2.0)]);
    } else {
        search.add(feature(element));
        search.watch([squared.within(room / 8.0).reversed()]);
    }
    Ok(())
}

fn in_ellipsoid(search: &mut Search, side: usize, vertex: usize) -> Result<(), Diagnostic> {
    let (at, other) = (search.at, 1 - side);
    let (outer, inner) = (at.pieces[side], at.pieces[other]);
    let feature = Feature::new(side, Element::Ellipsoid, Element::Vertex(vertex)).within(Some(side));
    // Within its least radius of curvature, only one point of it is nearest.
    let tightest = outer.body.thickness.powi(2) / outer.body.size;
    if inner.radius > 0.9 * tightest && !search.is_distance() {
        let cause = "cannot collide from within, because the second is too wide for the first's tightest curve";
        return Err(outer.refuse(inner, cause, "make the inner one smaller, or write the hollow one as a `hull`"));
    }
    let (room, gap) = (tightest - inner.radius, at.touch(&feature).gap);
    if gap < room / 2.0 || search.motion().is_none() {
        search.add(feature);
        search.watch([Measure::Gap(feature).below(0.8 * room)]);
    } else {
        let (point, centre) = (inner.core.at(vertex), at.vertex(other, vertex));
        let clearance = gap.min(room).max(-outer.height(centre) - inner.radius);
        search.watch([Measure::Squared { side: other, point, centre, axis: at.plane(side) }.within(0.9 * clearance)]);
    }
    Ok(())
}
