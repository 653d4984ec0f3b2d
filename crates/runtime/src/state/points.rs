//! The contact points that have been found at run time.
//!
//! Each is a contact of the state's description like any other, with its rows and its friction. A point belongs to its
//! pair for good, so its name, its law and the rates of its rows never change. It stands for one feature after another,
//! and is vacant between them. The table therefore only grows, and no index into it goes stale.

use std::collections::BTreeMap;
use std::sync::Arc;

use dalembert_collision::{Feature, Manifold, Pieces, Pose, Touch, Vector, World};
use dalembert_system::{Bound, Contact, Friction, Gap, Pair, Row};

use super::State;
use super::activity::{self, Status};

/// A new feature takes over the point of one that has ended if they are within this share of the size of each other,
/// and their normals within this angle.
const SUCCESSOR: f64 = 1e-3;

/// A normal that leans out of the plane of motion by less than this lies in it.
const IN_PLANE: f64 = 1e-12;

#[derive(Clone, Default)]
pub(crate) struct ContactPoints {
    points: Vec<Point>,
    pairs: Vec<PairRows>,
    index_of: BTreeMap<Pair, usize>,
    /// Ascending by their pieces.
    near: Vec<Near>,
    /// Counts the changes of `near`.
    generation: u64,
}

#[derive(Clone)]
pub(crate) struct Point {
    pub(crate) contact: usize,
    pub(crate) pieces: Pieces,
    pub(crate) feature: Feature,
    pub(crate) colliders: [usize; 2],
    /// Of its pieces.
    pub(crate) size: f64,
    pub(crate) reach: f64,
    /// How many rows of slip it has.
    pub(super) tangents: usize,
    /// A normal that it has lately had, and the tangents that go with that.
    pub(super) triad: [Vector<f64>; 3],
    pub(super) is_vacant: bool,
    pair: usize,
}

/// What the points of one pair share.
#[derive(Clone)]
struct PairRows {
    rates: Vec<usize>,
    /// Where each entry of the colliders' twist rows goes among those rates.
    columns: Vec<usize>,
    points: Vec<usize>,
}

/// Two pieces that are near each other.
#[derive(Clone)]
pub(crate) struct Near {
    pub(crate) pieces: Pieces,
    /// None in the search for a rest pose, which has no motion to follow.
    pub(crate) manifold: Option<Manifold>,
    pub(crate) contacts: Vec<usize>,
    /// When its features were chosen.
    pub(crate) since: f64,
}

/// The features that two pieces are to have.
pub(crate) struct Found {
    pub(crate) pieces: Pieces,
    pub(crate) manifold: Option<Manifold>,
    pub(crate) features: Vec<Feature>,
}

impl ContactPoints {
    pub(crate) fn near(&self) -> &[Near] {
        &self.near
    }

    pub(crate) fn find(&self, pieces: Pieces) -> Option<&Near> {
        self.near.binary_search_by_key(&pieces, |near| near.pieces).ok().map(|index| &self.near[index])
    }

    pub(crate) fn generation(&self) -> u64 {
        self.generation
    }

    #[inline]
    pub(crate) fn point(&self, index: usize) -> &Point {
        &self.points[index]
    }

    /// The contacts that stand for a feature at present.
    pub(crate) fn contacts(&self) -> impl Iterator<Item = usize> {
        self.near.iter().flat_map(|near| &near.contacts).copied()
    }

    /// The near pieces whose features were chosen by this time. The scan of a step has chosen others for later in it.
    pub(crate) fn near_at(&self, t: f64) -> impl Iterator<Item = &Near> {
        self.near.iter().filter(move |near| near.since <= t)
    }

    /// Vacant ones too.
    pub(super) fn of_pair(&self, pair: Pair) -> impl Iterator<Item = &Point> {
        self.index_of.get(&pair).into_iter().flat_map(|&index| &self.pairs[index].points).map(|&it| &self.points[it])
    }

    pub(super) fn columns(&self, point: &Point) -> &[usize] {
        &self.pairs[point.pair].columns
    }
}

impl Point {
    #[inline]
    pub(crate) fn touch(&self, world: &World, poses: &[f64]) -> Touch<f64> {
        world.touch(
            self.pieces,
            &self.feature,
            [Pose::of(poses, self.colliders[0]), Pose::of(poses, self.colliders[1])],
        )
    }

    /// Whether its tangents turn with its normal, from a triad that must be chosen anew from time to time.
    pub(crate) fn has_triad(&self) -> bool {
        self.tangents == 2
    }

    /// Negative once that is due, and −1 where the tangents fail.
    pub(crate) fn triad_margin(&self, world: &World, poses: &[f64]) -> f64 {
        self.touch(world, poses).normal.dot(self.triad[0])
    }
}

/// Forgets the near pieces that `is_kept` rejects.
pub(crate) fn retain(state: &mut State, mut is_kept: impl FnMut(&State, &Near) -> bool) {
    for index in (0..state.points.near.len()).rev() {
        if !is_kept(state, &state.points.near[index]) {
            state.points.generation += 1;
            state.points.near.remove(index).contacts.into_iter().for_each(|contact| vacate(state, contact));
        }
    }
}

/// Forgets the features that were chosen for after a time, in a step that did not get so far.
pub(crate) fn rewind(state: &mut State, t: f64) {
    retain(state, |_, near| near.since <= t);
}

/// Takes all the features to have been chosen by this time, to which the state is about to be moved.
pub(crate) fn date(state: &mut State, t: f64) {
    state.points.near.iter_mut().for_each(|near| near.since = near.since.min(t));
}

/// Gives these pieces their features, in place of any that they had.
pub(crate) fn assign(state: &mut State, world: &World, poses: &[f64], found: Vec<Found>) {
    let first = state.system.description.contacts.len();
    let earlier = found.iter().filter_map(|found| state.points.find(found.pieces));
    let mut unclaimed: Vec<usize> = earlier.flat_map(|near| &near.contacts).map(|contact| contact - first).collect();
    // Features that go on keep their points, before any successor may have one.
    let mut claim = |pieces: Pieces, feature: &Feature| {
        let is_same = |&index: &usize| {
            let point = &state.points.points[index];
            point.pieces == pieces && point.feature.key() == feature.key()
        };
        unclaimed.iter().position(is_same).map(|at| unclaimed.swap_remove(at))
    };
    let kept: Vec<Vec<Option<usize>>> =
        found.iter().map(|found| found.features.iter().map(|it| claim(found.pieces, it)).collect()).collect();
    for (Found { pieces, manifold, features }, kept) in found.into_iter().zip(kept) {
        let seat = |(feature, kept)| first + seat(state, (world, poses), (pieces, feature), kept, &mut unclaimed);
        let contacts = features.into_iter().zip(kept).map(seat).collect();
        let (near, all) = (Near { pieces, manifold, contacts, since: state.time() }, &mut state.points.near);
        match all.binary_search_by_key(&pieces, |near| near.pieces) {
            Ok(index) => all[index] = near,
            Err(index) => all.insert(index, near),
        }
    }
    unclaimed.into_iter().for_each(|index| vacate(state, first + index));
    state.points.generation += 1;
}

/// Gives a feature its point: the one that it has `kept`, that of the feature which it succeeds, or a vacant one.
fn seat(
    state: &mut State,
    (world, poses): (&World, &[f64]),
    (pieces, feature): (Pieces, Feature),
    kept: Option<usize>,
    unclaimed: &mut Vec<usize>,
) -> usize {
    let (colliders, size, reach) = (world.colliders(pieces), world.size(pieces), world.reach(pieces));
    let touch = world.touch(pieces, &feature, colliders.map(|collider| Pose::of(poses, collider)));
    let pair = pair_rows(state, world.pair(pieces), colliders);
    let tangents = tangent_count(state, world.pair(pieces), colliders, touch.normal);
    let points = &state.points.points;
    let succeeds = |&index: &usize| {
        (points[index].pair, points[index].tangents) == (pair, tangents) && {
            let old = points[index].touch(world, poses);
            // A point may lie on one piece alone, and then be shared by a feature that is far behind it.
            let distance = (old.point - touch.point).length().max((old.gap - touch.gap).abs());
            distance <= SUCCESSOR * size && (old.normal - touch.normal).length() <= SUCCESSOR
        }
    };
    let inherited = match kept {
        Some(index) if points[index].tangents >= tangents => Some(index),
        Some(index) => {
            unclaimed.push(index);
            None
        }
        None => unclaimed.iter().position(succeeds).map(|at| unclaimed.swap_remove(at)),
    };
    if let Some(index) = inherited {
        let point = &mut state.points.points[index];
        (point.pieces, point.feature, point.size, point.reach) = (pieces, feature, size, reach);
        if touch.normal.dot(point.triad[0]) < 0.0 {
            point.triad = triad(touch.normal);
        }
        return index;
    }
    let mut own = state.points.pairs[pair].points.iter().copied();
    let vacant = own.find(|&index| points[index].is_vacant && points[index].tangents == tangents);
    let index = vacant.unwrap_or(points.len());
    let (contact, triad) = (state.system.description.contacts.len() + index, triad(touch.normal));
    let point = Point { contact, pieces, feature, colliders, size, reach, tangents, triad, is_vacant: false, pair };
    match vacant {
        Some(index) => state.points.points[index] = point,
        None => add_point(state, world.pair(pieces), point),
    }
    let is_compliant = state.description().contacts[contact].law.compliance.is_some();
    activity::set(state, contact, if is_compliant { Status::Apart } else { Status::Rigid });
    index
}

fn vacate(state: &mut State, contact: usize) {
    state.points.points[contact - state.system.description.contacts.len()].is_vacant = true;
    activity::set(state, contact, Status::Off);
}

/// Bodies that move in the xy plane slip in one direction alone, unless the normal leans out of that plane.
fn tangent_count(state: &State, pair: Pair, colliders: [usize; 2], normal: Vector<f64>) -> usize {
    let collisions = &state.system.description.collisions;
    let is_planar = |collider: usize| collisions.colliders[collider].twist[2..5].iter().all(Option::is_none);
    match collisions.sets[pair.set].friction {
        None => 0,
        Some(_) if colliders.into_iter().all(is_planar) && normal.0[2].abs() < IN_PLANE => 1,
        Some(_) => 2,
    }
}

/// One tangent is along an axis of the world if it can be, so that a symmetric motion stays exactly so.
fn triad(normal: Vector<f64>) -> [Vector<f64>; 3] {
    let least = (0..3).min_by(|&a, &b| normal.0[a].abs().total_cmp(&normal.0[b].abs())).unwrap_or(0);
    let across = Vector::of(std::array::from_fn(|axis| f64::from(axis == least))).cross(normal);
    let across = across * across.length().recip();
    [normal, across, normal.cross(across)]
}

fn pair_rows(state: &mut State, pair: Pair, colliders: [usize; 2]) -> usize {
    let (description, ContactPoints { pairs, index_of, .. }) = (&state.system.description, &mut state.points);
    *index_of.entry(pair).or_insert_with(|| {
        let twists = colliders.into_iter().flat_map(|it| description.collisions.colliders[it].twist).flatten();
        let entries: Vec<usize> = twists.flat_map(|row| &description.rows[row].rates).copied().collect();
        let mut rates = entries.clone();
        rates.sort_unstable();
        rates.dedup();
        let columns = entries.iter().map(|rate| rates.partition_point(|other| other < rate)).collect();
        pairs.push(PairRows { rates, columns, points: Vec::new() });
        pairs.len() - 1
    })
}

/// Adds it to the table, and its contact, friction and rows to the description.
fn add_point(state: &mut State, pair: Pair, point: Point) {
    let State { system, extended, topology, points, inputs, .. } = state;
    let description = Arc::make_mut(extended.get_or_insert_with(|| Arc::new(system.description.clone())));
    let (collisions, index) = (&system.description.collisions, points.points.len());
    let (set, name, row) = (&collisions.sets[pair.set], pair.name(collisions), description.rows.len());
    let (shared, end) = (&mut points.pairs[point.pair], row + 1 + point.tangents);
    description.rows.resize(end, Row { rates: shared.rates.clone() });
    description.blocks.push(row..end);
    if let Some(coefficient) = set.friction {
        let (bound, place) = (Bound::Coulomb { contact: point.contact, coefficient }, set.place.clone());
        description.frictions.push(Friction { name: name.clone(), rows: row + 1..end, bound, place });
    }
    let (gap, restitution, law, place) = (Gap::Point(index), set.restitution, set.law, set.place.clone());
    description.contacts.push(Contact { name, row, gap, restitution, cable: false, law, place });
    inputs.resize(inputs.len() + end - row, 0.0);
    shared.points.push(index);
    Arc::make_mut(topology).add_point(description, point.contact - index + shared.points[0]);
    points.points.push(point);
}
