//! Two convex pieces of which one is round: a ball, a capsule, a cylinder or an ellipsoid.
//!
//! The leading feature is the one whose normal separates them most, and the plane through it keeps them apart. Where
//! they lie flat on each other, the other features with that normal are added.

use dalembert_system::Diagnostic;
use smallvec::SmallVec;

use super::{
    candidates::{Candidates, Role},
    region::{self, Margins},
    rims,
    search::{Candidate, Search},
    wall,
};
use crate::{
    feature::{Element, Feature},
    margin::{Margin, Measure},
    placement::Placement,
    shape::Kind,
    touch::Touch,
    vector::Vector,
};

/// A feature, judged.
struct Trial {
    candidate: Candidate,
    role: Role,
    /// Along its normal.
    separation: f64,
    /// The separation, less for those that are not the lowest point along their normal, or are worse in a tie.
    merit: f64,
    /// If it is outside its region, a margin that ends when it comes to that border.
    outside: Option<Margin>,
}

/// The face of one side that the other is highest over.
struct Facing {
    normal: Vector,
    /// Those of the choice of a cylinder's points over it.
    margins: Margins,
}

pub(super) fn find(search: &mut Search) -> Result<(), Diagnostic> {
    let at = search.ahead();
    let mut found = Candidates::new(search, &at).found;
    if at.pieces.iter().any(|piece| piece.is_ball()) && found[0].1 == Role::Contact {
        ball(search, &at, &found[0].0);
        return Ok(());
    }
    let facings: SmallVec<[_; 2]> = (0..2).filter_map(|side| facing(search, &at, side, &mut found)).collect();
    if found.iter().any(|it| is_spoke(&it.0)) && search.advanced(search.slack).is_some() {
        found.retain(|it| !is_sliver(search, &at, &it.0));
    }
    let trials: Vec<_> = found.iter().map(|&(feature, role)| judge(search, &at, feature, role)).collect();
    let by_merit = |a: &&Trial, b: &&Trial| a.merit.total_cmp(&b.merit);
    let Some(best) = trials.iter().max_by(|a, b| a.separation.total_cmp(&b.separation)) else { return Ok(()) };
    let inside = trials.iter().filter(|trial| trial.outside.is_none()).max_by(by_merit);
    if search.is_distance() {
        search.add(
            inside.filter(|it| it.separation > best.separation - 1e-9 * search.size).unwrap_or(best).candidate.feature,
        );
        return Ok(());
    }

    // How nearly a feature must face as the leading one does, as a length at the end of the lever.
    let sunk = if search.is_rigid() { 0.0 } else { (-best.separation).max(0.0) };
    let flat = (1e-6 * search.size).max(64.0 * search.slack).max(4.0 * sunk).max(2.0 * search.within());
    let error = 8.0 * search.slack + if search.is_rigid() { 0.0 } else { 32.0 * sunk + 1e-4 * search.size };
    let leader = inside.filter(|it| it.role != Role::Apart && it.candidate.touch.gap - error <= it.separation);
    let leader = leader.filter(|it| it.separation >= best.separation - error);
    let lead = Touch { gap: best.separation, ..best.candidate.touch };
    let lead = leader.map_or(lead, |leader| leader.candidate.touch);
    if search.graze().is_some_and(|graze| is_grazing(&at, lead.gap, lead.normal, graze)) {
        return Ok(());
    }
    let spread = (flat / search.lever()).min(2.0 * wall::FLAT);
    let faces_alike = |normal: Vector| (normal - lead.normal).length() <= spread;
    // No true point is deeper than the pieces overlap. A spring at one that is, on an edge nearby, would push sideways.
    let deepest = if search.is_compliant() { best.separation - 8.0 * search.slack } else { f64::NEG_INFINITY };
    // An ellipsoid lies flat on nothing.
    let is_single = search.is_compliant() && at.pieces.iter().any(|piece| matches!(piece.kind, Kind::Ellipsoid(_)));
    let is_beside = |trial: &Trial| {
        let touch = trial.candidate.touch;
        let distance = (touch.point - lead.point).across(lead.normal).length();
        trial.role == Role::Contact
            && faces_alike(touch.normal)
            && (touch.gap - lead.gap).abs() <= flat + distance / 2.0
            && touch.gap >= deepest
            && !(is_single && leader.is_some())
    };
    let is_leader = |trial: &Trial| leader.is_some_and(|leader| std::ptr::eq(leader, trial));
    let mut chosen: Vec<_> =
        trials.iter().filter(|it| is_leader(it) || it.outside.is_none() && is_beside(it)).collect();
    chosen
        .sort_by_key(|trial| (!trial.candidate.is_own, !is_leader(trial), rank(&trial.candidate.feature, trial.role)));
    search.adopt(chosen.iter().map(|trial| &trial.candidate));
    if chosen.is_empty() && best.separation < -if search.is_rigid() { 32.0 * search.slack } else { search.size / 100.0 }
    {
        let cause = "overlap where no one point of contact can be found";
        return Err(at.pieces[0].refuse(at.pieces[1], cause, "start them apart, or write the round one as a `hull`"));
    }
    if search.motion().is_none() {
        return Ok(());
    }

    for trial in &chosen {
        let feature = &trial.candidate.feature;
        let support = region::support(search, feature);
        watch_tracking(search, &at, feature);
        if is_leader(trial) {
            search.guard(support);
            search.watch(trial.candidate.region.iter().copied().filter(|_| !trial.candidate.is_own));
        } else {
            let holding: Margins =
                support.into_iter().filter(|&margin| search.broken(&at, &[margin]).is_none()).collect();
            search.watch(holding);
        }
    }
    for facing in facings.into_iter().filter(|facing| faces_alike(facing.normal)) {
        search.watch(facing.margins);
    }
    for trial in trials.iter().filter(|trial| is_on_face(&trial.candidate.feature) && is_beside(trial)) {
        search.watch(trial.outside);
    }
    match leader {
        // A cap that leads by a spoke is held up by all of them, though some overhang.
        Some(leader) if is_spoke(&leader.candidate.feature) => {
            let overhanging =
                trials.iter().filter(|it| it.outside.is_some() && is_spoke(&it.candidate.feature) && is_beside(it));
            search.guard(overhanging.map(|trial| Measure::Gap(trial.candidate.feature).above(0.0)));
        }
        Some(_) => {}
        None => {
            let moves = |side: usize| match at.pieces[side].kind {
                Kind::Ellipsoid(_) => 0,
                Kind::Cylinder => 2,
                _ => 1 + 2 * u8::from(at.pieces[side].is_ball()),
            };
            wall::guard(search, usize::from(moves(1) > moves(0)), lead.normal, |_| false);
        }
    }
    Ok(())
}

/// A ball has one feature, which its Voronoi region bounds.
fn ball(search: &mut Search, at: &Placement, feature: &Feature) {
    if let Some(graze) = search.graze() {
        let touch = at.touch(feature);
        if touch.gap > search.within() || !is_on_face(feature) && is_grazing(at, touch.gap, touch.normal, graze) {
            return;
        }
    }
    let (is_own, ghost) = ownership(search, at, feature);
    if is_own || search.is_distance() {
        search.add(*feature);
    }
    if search.motion().is_some() {
        search.watch(region::bounds(at, feature).into_iter().chain(region::support(search, feature)).chain(ghost));
    }
}

/// Whether a feature is these pieces' own, and not a neighbouring link's; and the margins of that.
fn ownership(search: &Search, at: &Placement, feature: &Feature) -> (bool, Margins) {
    if !(0..2).all(|side| at.pieces[side].owns(feature.elements[side])) {
        return (false, Margins::new());
    }
    // A face may lie flat on the next link, and still rest on the corner.
    let margins = match is_on_face(feature) {
        true => region::mitres(at, feature),
        false => region::ghost(search, feature).into_iter().collect(),
    };
    search.broken(at, &margins).map_or((true, margins), |entering| (false, Margins::from_slice(&[entering])))
}

/// Adds the points of the other piece that are lowest over the best face of `side`.
fn facing(
    search: &mut Search,
    at: &Placement,
    side: usize,
    found: &mut SmallVec<[(Feature, Role); 4]>,
) -> Option<Facing> {
    let (own, other) = (at.pieces[side], at.pieces[1 - side]);
    let faces = own.core.faces.iter().enumerate().map(|(index, face)| {
        let down = -at.direction(side, face.normal);
        (index, face.height(at.point(1 - side, Vector::ZERO)) - other.reach(down), down)
    });
    let (face, _, down) = faces.max_by(|a, b| a.1.total_cmp(&b.1))?;
    let mut facing = Facing { normal: at.normal(side, own.core.faces[face].normal), margins: Margins::new() };
    let lowest = match other.kind {
        Kind::Cylinder => {
            let features;
            (features, facing.margins) = rims::over_face(search, at, side, face, None);
            found.extend(features.into_iter().map(|feature| (feature, Role::Contact)));
            return Some(facing);
        }
        Kind::Ellipsoid(_) => Element::Ellipsoid,
        _ => Element::Vertex(other.core.support(down, 0)),
    };
    let feature = Feature::new(side, Element::Face(face), lowest);
    if found.iter().all(|other| other.0.elements != feature.elements) {
        found.push((feature, Role::Contact));
    }
    Some(facing)
}

/// Lower for the forms that are simpler and better conditioned.
fn rank(feature: &Feature, role: Role) -> u8 {
    let has = |test: fn(&Element) -> bool| feature.elements.iter().any(test);
    match feature.elements {
        _ if role != Role::Contact => 4,
        _ if has(|it| matches!(it, Element::Face(_))) => 0,
        [Element::Edge(_), Element::Edge(_)] => 2,
        _ if has(|it| matches!(it, Element::Edge(_))) => 1,
        _ => 3,
    }
}

fn judge(search: &Search, at: &Placement, feature: Feature, role: Role) -> Trial {
    let (touch, mut region) = (at.touch(&feature), region::bounds(at, &feature));
    let (outside, separation) = (search.broken(at, &region), at.separation(touch.normal));
    let (is_own, ghost) = ownership(search, at, &feature);
    region.extend(ghost);
    let merit = separation - (touch.gap - separation) / 2.0 - f64::from(rank(&feature, role)) * search.slack / 4.0;
    Trial { candidate: Candidate { feature, touch, region, is_own }, role, separation, merit, outside }
}

fn is_spoke(feature: &Feature) -> bool {
    feature.elements.iter().any(|element| matches!(element, Element::Spoke(..)))
}

/// Whether it is where a flat cap's rim barely crosses an edge, and has not sunk in. As a cap slides over an edge, such
/// points race along it, and are better left out.
fn is_sliver(search: &Search, at: &Placement, feature: &Feature) -> bool {
    let has = |test: fn(&Element) -> bool| feature.elements.iter().any(test);
    let is_crossing = feature.sign != 0 && has(|it| matches!(it, Element::Rim(..))) && !is_on_face(feature);
    is_crossing && {
        let solution = at.solve(feature);
        solution.regularity < 0.02 && solution.touch.gap.abs() < search.slack / 2.0
    }
}

fn is_on_face(feature: &Feature) -> bool {
    feature.elements.iter().any(|element| matches!(element, Element::Face(_)))
}

/// A point that has no closed form stays unique, and near its seed.
fn watch_tracking(search: &mut Search, at: &Placement, &feature: &Feature) {
    if feature.elements.iter().any(|it| matches!(it, Element::Face(_) | Element::Vertex(_))) {
        return;
    }
    if !feature.elements.contains(&Element::Ellipsoid)
        || feature.elements.iter().any(|it| matches!(it, Element::Rim(..)))
    {
        search.watch([region::regularity(search, at, &feature)]);
    }
    for (side, piece) in at.pieces.into_iter().enumerate() {
        if let Element::Rim(rim, _) = feature.elements[side] {
            let direction = piece.axis().around(feature.seeds[side]);
            let foot = Measure::Foot { feature, side, direction };
            let now = foot.above(0.0).value(at).min(direction.dot(piece.core.at(rim)) + piece.radius);
            search.watch([foot.above(now - piece.radius / 4.0)]);
        }
    }
}

/// Whether the plane of some other face just separates them, so that they slide past each other.
fn is_grazing(at: &Placement, gap: f64, normal: Vector, graze: f64) -> bool {
    (0..2).any(|side| {
        let piece = at.pieces[side];
        piece.core.faces.iter().enumerate().filter(|&(index, _)| piece.owns(Element::Face(index))).any(|(_, face)| {
            let other = at.normal(side, face.normal);
            let differs = gap > 2.0 * graze || other.dot(normal).abs() < 0.9;
            differs && at.separation(other).abs() <= graze
        })
    })
}
