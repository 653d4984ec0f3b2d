//! A model's colliding shapes, and the questions that can be asked of them.

use std::{cell::Cell, sync::Arc};

use dalembert_system::{Diagnostic, Pair, System};

use crate::{
    bounds::{Bounds, descend},
    feature::Feature,
    find::{Purpose, Search, admit, find},
    members::{self, Entry, Member},
    placement::{Placement, lesser},
    scalar::Scalar,
    shape::{Kind, Piece},
    sinking,
    spokes::Spokes,
    touch::{self, Touch},
    vector::{Pose, Vector},
};

/// Two pieces that a set pairs, in the order of their members.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Pieces([u32; 2]);

/// The shapes of a model's run-time contacts, cut into pieces, for given values of its constants.
pub struct World {
    system: Arc<System>,
    sets: Vec<Vec<Member>>,
    entries: Vec<Entry>,
}

impl World {
    /// Refuses, by name, any pair whose kinds are not supported, and shapes that are degenerate or too large.
    pub fn new(system: &Arc<System>, constants: &[f64]) -> Result<Self, Vec<Diagnostic>> {
        let (sets, entries) = members::cut(system, constants)?;
        Ok(Self { system: system.clone(), sets, entries })
    }

    /// Whether another world, of slightly other sizes, is cut into the same pieces, so that its features are these.
    pub fn has_the_pieces_of(&self, other: &Self) -> bool {
        let is_like = |(one, two): (&Entry, &Entry)| {
            let (one, two) = (&one.piece.core, &two.piece.core);
            let joins = one.vertices.iter().map(|it| (&it.neighbours, &it.faces));
            joins.eq(two.vertices.iter().map(|it| (&it.neighbours, &it.faces)))
        };
        self.entries.len() == other.entries.len() && self.entries.iter().zip(&other.entries).all(is_like)
    }

    /// The members of each set.
    pub(crate) fn sets(&self) -> &[Vec<Member>] {
        &self.sets
    }

    #[inline]
    pub(crate) fn are_paired(&self, set: usize, members: [usize; 2]) -> bool {
        members::are_paired(&self.system.description.collisions, set, members)
    }

    /// None if there is nothing to ask of the two. A polygon's interior needs only one piece of each other shape.
    #[inline]
    pub(crate) fn pieces(&self, a: usize, b: usize) -> Option<Pieces> {
        let is_needless = |own: &Entry, other: &Entry| {
            matches!(own.piece.kind, Kind::Interior) && (!other.is_first || matches!(other.piece.kind, Kind::HalfSpace))
        };
        let (one, two) = (&self.entries[a], &self.entries[b]);
        (!is_needless(one, two) && !is_needless(two, one)).then_some(Pieces([a.min(b) as u32, a.max(b) as u32]))
    }

    #[inline]
    fn entries(&self, Pieces([a, b]): Pieces) -> [&Entry; 2] {
        [&self.entries[a as usize], &self.entries[b as usize]]
    }

    #[inline]
    fn both(&self, pieces: Pieces) -> [&Piece; 2] {
        let [one, two] = self.entries(pieces);
        [&one.piece, &two.piece]
    }

    #[inline]
    pub(crate) fn placement(&self, pieces: Pieces, poses: &[f64]) -> Placement<'_> {
        let [one, two] = self.colliders(pieces);
        Placement { pieces: self.both(pieces), poses: [Pose::of(poses, one), Pose::of(poses, two)] }
    }

    /// Fails if compliant pieces at this depth could be pushed out on the wrong side.
    pub fn check_depth(&self, pieces: Pieces, depth: f64) -> Result<(), Diagnostic> {
        sinking::check(self.both(pieces), depth)
    }

    /// The spokes that a rigid cap needs, if the load has come to the border of those that it has. `loads` are
    /// points, and their forces along the normal.
    pub fn turn_spokes(
        &self,
        pieces: Pieces,
        poses: &[f64],
        spokes: Spokes,
        loads: impl Iterator<Item = (Vector, f64)>,
    ) -> Option<Spokes> {
        if !spokes.are_any() || self.both(pieces)[0].is_compliant {
            return None;
        }
        spokes.turned(&self.placement(pieces, poses), loads)
    }

    /// The world's axes about which either may spin.
    pub(crate) fn spins(&self, pieces: Pieces) -> [bool; 3] {
        let [one, two] = self.colliders(pieces).map(|it| &self.system.description.collisions.colliders[it].twist);
        [3, 4, 5].map(|axis| one[axis].is_some() || two[axis].is_some())
    }

    /// The members that they are parts of.
    #[inline]
    pub fn pair(&self, pieces: Pieces) -> Pair {
        let [one, two] = self.entries(pieces);
        Pair { set: one.set, members: [one.member, two.member] }
    }

    /// In the order of the pair's members.
    #[inline]
    pub fn colliders(&self, pieces: Pieces) -> [usize; 2] {
        let [one, two] = self.entries(pieces);
        [one.collider, two.collider]
    }

    /// About half the width of the smaller one's shape; 0 only for a bare point on a plane, or on another.
    #[inline]
    pub fn size(&self, pieces: Pieces) -> f64 {
        let [one, two] = self.both(pieces);
        lesser([one.body.size, two.body.size])
    }

    /// How far from their colliders' origins they extend, for rounding.
    pub fn reach(&self, pieces: Pieces) -> f64 {
        let [one, two] = self.both(pieces).map(|piece| piece.bounds.centre.length() + piece.bounds.extent());
        one.max(two)
    }

    /// Whether they may have passed through each other between two sets of poses: they have moved further than their
    /// distances at both, and their size, can account for.
    pub fn may_have_crossed(&self, pieces: Pieces, poses: [&[f64]; 2]) -> bool {
        let travel = |(piece, collider): (&Piece, usize)| {
            let [from, to] = poses.map(|poses| Pose::of(poses, collider));
            let turn = (0..3).map(|axis| (to.rows[axis] - from.rows[axis]).length()).fold(0.0, f64::max);
            let swing = if turn > 0.0 { turn * piece.bounds.half.length() } else { 0.0 };
            (to.point(piece.bounds.centre) - from.point(piece.bounds.centre)).length() + swing
        };
        let travel: f64 = self.both(pieces).into_iter().zip(self.colliders(pieces)).map(travel).sum();
        let (size, clear) = (self.size(pieces), |poses| self.separation(pieces, poses).max(0.0));
        size > 0.0 && travel > size && travel > size + clear(poses[0]) + clear(poses[1])
    }

    /// Whether they are plane shapes.
    pub fn is_plane(&self, pieces: Pieces) -> bool {
        self.both(pieces).iter().any(|piece| piece.body.plane.is_some())
    }

    /// The pair's distance, which in overlap is minus the depth; with exact derivatives wherever it has them.
    pub fn distance<T: Scalar>(&self, pair: Pair, poses: [Pose<T>; 2]) -> T {
        let members = pair.members.map(|member| &self.sets[pair.set][member]);
        let values = poses.map(|pose| pose.value());
        let (least, mut nearest) = (Cell::new(f64::INFINITY), None);
        let mut visit = |a: usize, b: usize| {
            let Some(pieces) = self.pieces(a, b) else { return };
            let found = least_gap(Placement { pieces: self.both(pieces), poses: values });
            if let Some((gap, feature)) = found.filter(|found| found.0 < least.get()) {
                least.set(gap);
                nearest = Some((pieces, feature));
            }
        };
        if members.iter().any(|member| member.tree.nodes.is_empty()) {
            members[0].pieces.clone().for_each(|a| members[1].pieces.clone().for_each(|b| visit(a, b)));
        } else {
            let plane = (0..2).find_map(|side| Some(values[side].direction(members[side].plane?))).unwrap_or_default();
            let may_be_nearer = |one: &Bounds, two: &Bounds| {
                let offset = (values[0].point(one.centre) - values[1].point(two.centre)).across(plane);
                offset.length() - one.extent() - two.extent() <= least.get().max(0.0)
            };
            descend(members.map(|member| &member.tree), [0, 0], &may_be_nearer, &mut visit);
        }
        nearest.map_or(T::of(f64::INFINITY), |(pieces, feature)| self.touch(pieces, &feature, poses).gap)
    }

    /// The same for two pieces. Both see a shape that lies wholly inside a solid one as overlapping.
    pub fn separation(&self, pieces: Pieces, poses: &[f64]) -> f64 {
        least_gap(self.placement(pieces, poses)).map_or(f64::INFINITY, |found| found.0)
    }

    /// For time-stepping: adds every contact point whose gap is below `within`. A flat contact gives the corners of
    /// its polygon. `known` are the features that compliant pieces had in the last step.
    pub fn points(
        &self,
        pieces: Pieces,
        poses: &[f64],
        within: f64,
        (spokes, known): (Spokes, &[Feature]),
        points: &mut Vec<(Feature, Touch<f64>)>,
    ) -> Result<(), Diagnostic> {
        let at = self.placement(pieces, poses);
        let mut search = Search::new(at, Purpose::Step(within));
        search.previous.spokes = spokes;
        find(&mut search)?;
        admit(&mut search, known);
        let touches = search.features.iter().map(|feature| (*feature, at.touch(feature)));
        points.extend(touches.filter(|(_, touch)| touch.gap < within));
        Ok(())
    }

    /// The gap, normal and point of two features: smooth in the poses, also somewhat past their margins and past zero
    /// gap.
    #[inline]
    pub fn touch<T: Scalar>(&self, pieces: Pieces, feature: &Feature, poses: [Pose<T>; 2]) -> Touch<T> {
        touch::solve(self.both(pieces), feature, &poses).touch
    }
}

/// None for pieces that cannot collide as they are, which the other queries refuse.
fn least_gap(at: Placement) -> Option<(f64, Feature)> {
    let mut search = Search::new(at, Purpose::Distance);
    find(&mut search).ok()?;
    search.features.iter().map(|feature| (at.touch(feature).gap, *feature)).min_by(|a, b| a.0.total_cmp(&b.0))
}
