//! Keeps the contact points in step with the motion: which pieces are near each other, and by which features.

use std::cell::LazyCell;

use dalembert_collision::{BroadPhase, Manifold, Pieces, Pose, Spokes, World};
use dalembert_system::{Description, Diagnostic, Kernel, Layout, POSE, Pair};

use crate::linear::largest;
use crate::scales::Scales;
use crate::spring_jumps::SpringJumps;
use crate::state::points::{self, Found, Near};
use crate::state::{State, activity};

/// Pieces are near within this share of their size, which is far more than any error of a gap.
pub(crate) const MARGIN: f64 = 1e-3;

/// Chooses the features of these pieces for the present state.
pub(crate) fn renew(state: &mut State, scales: &Scales, pieces: &[Pieces]) -> Result<(), Diagnostic> {
    renew_with(state, scales, &Vec::from_iter(pieces.iter().map(|&pieces| (pieces, None))))
}

/// The same, with the spokes that any of them are to have.
pub(crate) fn renew_with(
    state: &mut State,
    scales: &Scales,
    pieces: &[(Pieces, Option<Spokes>)],
) -> Result<(), Diagnostic> {
    let Some(world) = state.world().filter(|_| !pieces.is_empty()).cloned() else { return Ok(()) };
    let (poses, rates, time) = (state.evaluate(Kernel::Poses), pose_rates(state), scales.sizes().contact_time());
    let find = |&(pieces, spokes): &(Pieces, Option<Spokes>)| {
        let previous = state.points().find(pieces).and_then(|near| near.manifold.as_ref());
        let turned = previous.zip(spokes).map(|(previous, spokes)| previous.with_spokes(spokes));
        let slack = scales.slack(&world, pieces, time);
        let manifold = Manifold::new(&world, pieces, &poses, &rates, slack, turned.as_ref().or(previous))?;
        Ok(Found { pieces, features: manifold.features().to_vec(), manifold: Some(manifold) })
    };
    let found = pieces.iter().map(find).collect::<Result<_, Diagnostic>>()?;
    points::assign(state, &world, &poses, found);
    Ok(())
}

fn spokes(state: &State, near: &Near) -> Spokes {
    Spokes::of(near.contacts.iter().filter_map(|&contact| Some(&state.point(contact)?.feature)))
}

/// The pieces of which a cap would tip over a chord between its spokes, with better ones. `force` is a contact's.
pub(crate) fn turned_spokes(state: &State, force: impl Fn(usize) -> f64) -> Vec<(Pieces, Option<Spokes>)> {
    let Some(world) = state.world() else { return Vec::new() };
    let poses = LazyCell::new(|| state.evaluate(Kernel::Poses));
    let turned = |near: &Near| {
        let spokes = Some(spokes(state, near)).filter(Spokes::are_any)?;
        let points = near.contacts.iter().filter_map(|&contact| state.point(contact));
        let loads = points.map(|point| (point.touch(world, &poses).point, force(point.contact)));
        Some((near.pieces, Some(world.turn_spokes(near.pieces, &poses, spokes, loads)?)))
    };
    state.points().near().iter().filter_map(turned).collect()
}

/// The same as [`renew`], where the motion has used up their features. Fails if compliant ones have sunk too deep.
pub(crate) fn pass_on(
    state: &mut State,
    scales: &Scales,
    spring_jumps: &mut SpringJumps,
    pieces: &[Pieces],
) -> Result<(), Diagnostic> {
    let Some(world) = state.world().filter(|_| state.topology().has_compliance()).cloned() else {
        return renew(state, scales, pieces);
    };
    let features = |state: &State, pieces: Pieces| {
        let manifold = state.points().find(pieces).and_then(|near| near.manifold.as_ref());
        manifold.map_or(Vec::new(), |manifold| manifold.features().to_vec())
    };
    let (poses, before) = (state.evaluate(Kernel::Poses), Vec::from_iter(pieces.iter().map(|&it| features(state, it))));
    let pressed = state.activity().pressed().iter().filter_map(|&contact| state.point(contact));
    for point in pressed.filter(|point| pieces.contains(&point.pieces)) {
        world.check_depth(point.pieces, -point.touch(&world, &poses).gap)?;
    }
    renew(state, scales, pieces)?;
    for (&pieces, old) in pieces.iter().zip(&before) {
        spring_jumps.note(state, &poses, pieces, [old, &features(state, pieces)]);
    }
    Ok(())
}

/// Finds all the points anew, at a state that no step has led to. Each origin may be `spare` from where it is.
pub(crate) fn renew_all(state: &mut State, scales: &Scales, spare: f64) -> Result<(), Diagnostic> {
    let Some(world) = state.world().filter(|_| !state.is_stepped()) else { return Ok(()) };
    let mut near = near(world, &state.evaluate(Kernel::Poses), spare + scales.pose_error());
    near.retain(|&pieces| state.activity().acts(world.pair(pieces)));
    points::retain(state, |_, known| near.binary_search(&known.pieces).is_ok());
    renew(state, scales, &near)
}

/// For a search among poses, which has no motion: makes a point of every feature whose gap is below `within`.
/// `forces` are by row, and as far as they are known.
pub(crate) fn find_within(state: &mut State, within: f64, forces: &[f64]) -> Result<(), Diagnostic> {
    let Some(world) = state.world().cloned() else { return Ok(()) };
    let poses = state.evaluate(Kernel::Poses);
    let mut near = near(&world, &poses, within);
    near.retain(|&pieces| state.activity().acts(world.pair(pieces)));
    points::retain(state, |_, known| near.binary_search(&known.pieces).is_ok());
    let turned = turned_spokes(state, |it| forces.get(state.description().contacts[it].row).map_or(0.0, |&it| it));
    let find = |pieces| {
        let mut found = Vec::new();
        let turned = turned.iter().find(|it| it.0 == pieces).and_then(|it| it.1);
        let spokes = turned.or_else(|| Some(spokes(state, state.points().find(pieces)?))).unwrap_or_default();
        world.points(pieces, &poses, within, (spokes, &[]), &mut found)?;
        Ok(Found { pieces, manifold: None, features: found.into_iter().map(|it| it.0).collect() })
    };
    let found = near.into_iter().map(find).collect::<Result<_, Diagnostic>>()?;
    points::assign(state, &world, &poses, found);
    Ok(())
}

fn near(world: &World, poses: &[f64], spare: f64) -> Vec<Pieces> {
    let swings = Vec::from_iter((0..poses.len()).map(|index| if index % POSE < 3 { spare } else { 0.0 }));
    let mut near = Vec::new();
    BroadPhase::default().near(world, poses, &swings, MARGIN, &mut near);
    near
}

/// With no state changing, which could only matter to how a tie is resolved.
pub(crate) fn pose_rates(state: &State) -> Vec<f64> {
    let mut direction = state.direction_of(state.rates());
    direction[Layout::TIME] = 1.0;
    state.tangent(Kernel::Poses, &direction)
}

/// The pieces whose features may no longer be the right ones, as one of their margins is all but used up, or the
/// normal of a point has turned too far for its tangents.
pub(crate) fn expiring(state: &State, scales: &Scales) -> Vec<Pieces> {
    let Some(world) = state.world().filter(|_| !state.points().near().is_empty()) else { return Vec::new() };
    let (poses, mut ahead, time) = (state.evaluate(Kernel::Poses), None, scales.sizes().contact_time());
    let mut expires = |near: &Near| {
        let Some(manifold) = &near.manifold else { return true };
        (0..manifold.margins()).any(|index| {
            let (margin, error) = (manifold.margin(world, index, &poses), scales.pieces_error(world, near.pieces));
            margin <= error && {
                // Where shapes are flush, some margins stay this small.
                let moment = scales.decisive().sqrt() * time;
                let ahead = ahead.get_or_insert_with(|| {
                    Vec::from_iter(poses.iter().zip(pose_rates(state)).map(|(pose, rate)| pose + moment * rate))
                });
                manifold.margin(world, index, ahead) < margin.min(0.0) - error
            }
        }) || near.contacts.iter().any(|&contact| {
            state.point(contact).is_some_and(|it| it.has_triad() && it.triad_margin(world, &poses) < 0.0)
        })
    };
    state.points().near().iter().filter(|near| expires(near)).map(|near| near.pieces).collect()
}

pub(crate) struct Overlap {
    pub(crate) pair: Pair,
    pub(crate) depth: f64,
    /// Of the pieces that overlap most.
    pub(crate) size: f64,
}

/// The pairs that overlap by more than `allowed(pieces)`; ascending. Only those that `count`.
pub(crate) fn overlaps(
    state: &State,
    counts: impl Fn(Pair) -> bool,
    allowed: impl Fn(&World, Pieces) -> f64,
) -> Vec<Overlap> {
    let Some(world) = state.world() else { return Vec::new() };
    let poses = state.evaluate(Kernel::Poses);
    let near = near(world, &poses, 0.0).into_iter().filter(|&pieces| counts(world.pair(pieces)));
    let depths = near.map(|pieces| (pieces, -world.separation(pieces, &poses)));
    let deep = depths.filter(|&(pieces, depth)| depth > allowed(world, pieces) || depth.is_nan());
    let mut overlaps = Vec::from_iter(deep.map(|(pieces, depth)| Overlap {
        pair: world.pair(pieces),
        depth,
        size: world.size(pieces),
    }));
    overlaps.sort_by(|a, b| a.pair.cmp(&b.pair).then(b.depth.total_cmp(&a.depth)));
    overlaps.dedup_by_key(|overlap| overlap.pair);
    overlaps
}

/// The least distance between the pieces of rigid pairs that act, if it is below `bound`.
pub(crate) fn least_distance(state: &State, poses: &[f64], bound: f64) -> Option<f64> {
    let (world, sets) = (state.world()?, &state.description().collisions.sets);
    let is_rigid = |pair: Pair| sets[pair.set].law.compliance.is_none() && state.activity().acts(pair);
    let within = |spare: f64| {
        let near = near(world, poses, spare).into_iter().filter(|&pieces| is_rigid(world.pair(pieces)));
        near.map(|pieces| world.separation(pieces, poses)).reduce(f64::min)
    };
    // With no bound yet, the search widens from the rounding of the poses, so that it never lists all the pairs.
    let first = f64::EPSILON * largest(poses);
    let bound = if bound.is_finite() { bound } else { (0..32).find_map(|count| within(first * 8_f64.powi(count)))? };
    within(bound.max(0.0) / 2.0)
}

pub(crate) fn distance(state: &State, pair: Pair, poses: &[f64]) -> f64 {
    let members = &state.description().collisions.sets[pair.set].members;
    let poses = pair.members.map(|member| Pose::of(poses, members[member].collider));
    state.world().map_or(f64::INFINITY, |world| world.distance(pair, poses))
}

/// For a search among poses: each contact acts wherever its `if` holds.
pub(crate) fn take_gates(state: &mut State) {
    activity::follow_gates(state, &[], |_, _| f64::INFINITY);
    let system = state.system().clone();
    for (set, gate) in gated_sets(&system.description) {
        let is_on = state.evaluate(Kernel::Guards)[gate] > 0.0;
        state.activity_mut().switch_set(set, is_on, []);
    }
}

/// Each set that has an `if`, with the guard of that.
fn gated_sets(description: &Description) -> impl Iterator<Item = (usize, usize)> {
    description.collisions.sets.iter().enumerate().filter_map(|(index, set)| Some((index, set.law.gate?)))
}

/// Lets every contact with an `if` follow it. `risen` and `cleared` were waiting, and were found to overlap no longer.
/// Returns whether a pair of a set has begun to act, so that its points must be found.
pub(crate) fn follow_gates(state: &mut State, scales: &Scales, risen: &[usize], cleared: &[Pair]) -> bool {
    activity::follow_gates(state, risen, |state, contact| scales.gap_error(state, contact));
    let (system, mut guards, mut has_begun) = (state.system().clone(), None, false);
    for (set, gate) in gated_sets(&system.description) {
        let is_on = guards.get_or_insert_with(|| state.evaluate(Kernel::Guards))[gate] > 0.0;
        let (was_on, waiting) = (state.activity().is_set_on(set), state.activity().waiting().to_vec());
        if !is_on {
            state.activity_mut().switch_set(set, false, []);
            points::retain(state, |state, near| state.world().is_some_and(|world| world.pair(near.pieces).set != set));
        } else if !was_on || waiting.iter().any(|pair| pair.set == set) {
            let may_wait =
                |pair: Pair| pair.set == set && (!was_on || waiting.contains(&pair)) && !cleared.contains(&pair);
            let overlaps = overlaps(state, may_wait, |world, pieces| scales.pieces_error(world, pieces));
            state.activity_mut().switch_set(set, true, overlaps.into_iter().map(|overlap| overlap.pair));
            has_begun |= !was_on || state.activity().waiting() != waiting;
        }
    }
    has_begun
}
