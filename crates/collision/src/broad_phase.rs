//! Which pieces are near each other: a tree over each set's members, and under it each member's tree of pieces.

use crate::{
    bounds::{Bounds, Content, Tree, descend},
    members::Member,
    vector::{Pose, Vector},
    world::{Pieces, World},
};

/// A tree's branches serve for this many calls. Stale ones cost time, but miss nothing.
const REBUILD_EVERY: usize = 16;

/// Finds the pieces that may touch. It keeps only scratch space, so its answers do not depend on its past.
#[derive(Clone, Debug, Default)]
pub struct BroadPhase {
    trees: Vec<Tree>,
    bounds: Vec<Bounds>,
    items: Vec<usize>,
    calls: usize,
}

impl BroadPhase {
    /// Sets `near` to all the pieces that may touch while each number of the poses stays within
    /// `poses[i] ± swings[i]`, with each piece grown by `margin` times its size; ascending.
    pub fn near(&mut self, world: &World, poses: &[f64], swings: &[f64], margin: f64, near: &mut Vec<Pieces>) {
        near.clear();
        self.trees.resize_with(world.sets().len(), Tree::default);
        for (index, (members, tree)) in world.sets().iter().zip(&mut self.trees).enumerate() {
            let sweep = Sweep::new(members, poses, swings, margin);
            let solids = || (0..members.len()).filter(|&member| !members[member].tree.nodes.is_empty());
            self.bounds.resize(self.bounds.len().max(members.len()), Bounds::default());
            for member in solids() {
                self.bounds[member] = sweep.flattened(&members[member], &members[member].tree.nodes[0].bounds);
            }
            if self.calls.is_multiple_of(REBUILD_EVERY) {
                self.items.clear();
                self.items.extend(solids());
                tree.rebuild(&mut self.items, &|member| self.bounds[member]);
            } else {
                tree.refit(&|member| self.bounds[member]);
            }

            let mut add = |a: usize, b: usize| near.extend(world.pieces(a, b));
            let mut visit = |a: usize, b: usize| {
                if world.are_paired(index, [a, b]) {
                    sweep.pieces([&members[a], &members[b]], &mut add);
                }
            };
            for node in &tree.nodes {
                if let Content::Children(children) = node.content {
                    descend([tree, tree], children, &Bounds::meets, &mut visit);
                }
            }
            for (wall, member) in members.iter().enumerate() {
                let Some(normal) = member.half_space else { continue };
                let is_reached = sweep.half_space(member, normal);
                for other in solids().filter(|&other| world.are_paired(index, [wall, other])) {
                    let other = &members[other];
                    let may_meet = |bounds: &Bounds| is_reached(&sweep.bounds(other, bounds));
                    each_item(&other.tree, 0, &may_meet, &mut |piece| add(member.pieces.start, piece));
                }
            }
        }
        self.calls += 1;
        near.sort_unstable();
    }
}

fn each_item(tree: &Tree, node: usize, may_meet: &impl Fn(&Bounds) -> bool, visit: &mut impl FnMut(usize)) {
    if may_meet(&tree.nodes[node].bounds) {
        match tree.nodes[node].content {
            Content::Item(item) => visit(item),
            Content::Children(children) => children.into_iter().for_each(|it| each_item(tree, it, may_meet, visit)),
        }
    }
}

/// The room that one set's pieces may take up.
struct Sweep<'a> {
    poses: &'a [f64],
    swings: &'a [f64],
    margin: f64,
    /// If it has plane shapes: a point of their plane, its normal, and how far that normal may swing.
    plane: Option<(Vector, Vector, f64)>,
}

impl<'a> Sweep<'a> {
    fn new(members: &[Member], poses: &'a [f64], swings: &'a [f64], margin: f64) -> Self {
        let plane = members.iter().find_map(|member| {
            let (normal, pose) = (member.plane?, Pose::of(poses, member.collider));
            let swing = Pose::of(swings, member.collider).direction(normal.abs()).length();
            Some((pose.origin, pose.direction(normal), swing))
        });
        Self { poses, swings, margin, plane }
    }

    #[inline]
    fn bounds(&self, member: &Member, local: &Bounds) -> Bounds {
        let mut bounds = local.swept(&Pose::of(self.poses, member.collider), &Pose::of(self.swings, member.collider));
        bounds.radius += self.margin * member.size;
        bounds
    }

    /// Plane shapes meet whatever their offset along the normal, so they are compared in projection.
    #[inline]
    fn flattened(&self, member: &Member, local: &Bounds) -> Bounds {
        let bounds = self.bounds(member, local);
        let Some((origin, normal, swing)) = self.plane else { return bounds };
        let offset = (bounds.centre - origin).dot(normal);
        let axes = [[1.0, 0.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 1.0]];
        let half = Vector(axes.map(|axis| Vector(axis).across(normal).abs().dot(bounds.half)));
        let tilted = swing * (offset.abs() + bounds.half.length());
        Bounds { centre: bounds.centre - normal * offset, half, radius: bounds.radius + tilted }
    }

    fn pieces(&self, [a, b]: [&Member; 2], add: &mut impl FnMut(usize, usize)) {
        if a.pieces.len() == 1 && b.pieces.len() == 1 {
            return add(a.pieces.start, b.pieces.start);
        }
        let may_meet = |one: &Bounds, two: &Bounds| self.flattened(a, one).meets(&self.flattened(b, two));
        descend([&a.tree, &b.tree], [0, 0], &may_meet, add);
    }

    /// Whether bounds in the world may reach a half-space.
    fn half_space(&self, member: &Member, normal: Vector) -> impl Fn(&Bounds) -> bool {
        let (pose, swing) = (Pose::of(self.poses, member.collider), Pose::of(self.swings, member.collider));
        let (normal, turn) = (pose.direction(normal), swing.direction(normal.abs()));
        move |bounds| {
            let (offset, half) = (bounds.centre - pose.origin, bounds.half + swing.origin);
            let (height, spread) = (normal.dot(offset), normal.abs().dot(half) + turn.dot(offset.abs() + half));
            // A bare point that rests on it is off by rounding.
            let rounding = 64.0 * f64::EPSILON * normal.abs().dot(bounds.centre.abs() + pose.origin.abs());
            height - spread <= bounds.radius + rounding
        }
    }
}
