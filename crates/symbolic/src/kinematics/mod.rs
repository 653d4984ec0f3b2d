//! The tree of frames, as a tree of elementary links, each of which translates or turns.
//!
//! Names carry their frames: `p_AB` is the origin of B in A, `R_AB` takes B's axes to A's, and `w_AB_B` is the angular
//! velocity of B in A, in B's axes. W is the world. In a product the inner letters meet: `R_AB * p_BC`.
#![allow(non_snake_case)]

mod joint;
mod pose;

use dalembert_expr::{Expr, Graph, Map};

pub(crate) use self::joint::Joint;
use self::pose::Pose;
use crate::variables::{Along, Variables};
use crate::vector::{Mat3, Vec3};

/// The index of a link. A frame is the last of its links, or its parent's link if it has none.
pub(crate) type LinkId = usize;

pub(crate) const WORLD: LinkId = 0;

/// Of the poses on the way to one that is asked for, one in this many is kept. The others take little work from there.
const KEPT_ONE_IN: usize = 16;

pub(crate) struct Link {
    pub(crate) parent: LinkId,
    pub(crate) joint: Joint,
    /// `R_PL`, for this link L and its parent P.
    pub(crate) rotation: Mat3,
    /// The velocity or angular velocity that the joint adds, in the link's axes.
    pub(crate) velocity: Vec3,
    /// `w_WL_L`.
    pub(crate) spin: Vec3,
    /// The first link of the rigid piece to which this one belongs.
    pub(crate) piece: LinkId,
    /// How many links lie between the world and this one, itself included.
    pub(crate) depth: usize,
}

pub(crate) struct Tree {
    /// Parents come first.
    pub(crate) links: Vec<Link>,
    /// By (ancestor, link).
    poses: Map<(LinkId, LinkId), Pose>,
    /// `p_GF` by (G, F), where G is no ancestor of F.
    positions: Map<(LinkId, LinkId), Vec3>,
}

impl Tree {
    pub(crate) fn new() -> Self {
        let (rotation, velocity, spin) = (Mat3::identity(), Vec3::ZERO, Vec3::ZERO);
        let joint = Joint::Translate(Vec3::ZERO);
        let world = Link { parent: WORLD, joint, rotation, velocity, spin, piece: WORLD, depth: 0 };
        Self { links: vec![world], poses: Map::default(), positions: Map::default() }
    }

    /// The link that this joint makes on `parent`.
    pub(crate) fn attach(&mut self, parent: LinkId, joint: Joint, variables: &mut Variables) -> LinkId {
        if joint.is_identity() {
            return parent;
        }
        let (id, above) = (self.links.len(), &self.links[parent]);
        let (rotation, velocity) = (joint.rotation(), joint.velocity(variables));
        let spin = if joint.turns() { rotation.transposed() * above.spin + velocity } else { above.spin };
        let piece = if joint.real(variables).is_fixed() { above.piece } else { id };
        self.links.push(Link { parent, joint, rotation, velocity, spin, piece, depth: above.depth + 1 });
        id
    }

    /// The link before a last fixed translation, and that translation. Adding it to the next one saves a link.
    pub(crate) fn unshifted(&self, link: LinkId) -> (LinkId, Vec3) {
        match self.links[link].joint {
            Joint::Translate(offset) if offset.is_fixed() => (self.links[link].parent, offset),
            _ => (link, Vec3::ZERO),
        }
    }

    /// Every entry of every joint's translation and rotation.
    pub(crate) fn joints(&self) -> impl Iterator<Item = Expr> {
        self.links.iter().flat_map(|link| link.joint.offset().0.into_iter().chain(link.rotation.entries()))
    }

    pub(crate) fn common_ancestor(&self, mut a: LinkId, mut b: LinkId) -> LinkId {
        if a == WORLD || b == WORLD {
            return WORLD;
        }
        while a != b {
            let deeper = if self.links[a].depth >= self.links[b].depth { &mut a } else { &mut b };
            *deeper = self.links[*deeper].parent;
        }
        a
    }

    /// The links from below `ancestor` down to `link`, but for those down to the last that is `known`; and that one.
    fn unknown_path(
        &self,
        ancestor: LinkId,
        mut link: LinkId,
        known: impl Fn(LinkId) -> bool,
    ) -> (LinkId, Vec<LinkId>) {
        let mut path = Vec::new();
        while link != ancestor && !known(link) && !Graph::is_full() {
            path.push(link);
            link = self.links[link].parent;
        }
        path.reverse();
        (link, path)
    }

    fn pose(&mut self, ancestor: LinkId, link: LinkId) -> Pose {
        let (start, path) = self.unknown_path(ancestor, link, |link| self.poses.contains_key(&(ancestor, link)));
        let mut pose = self.poses.get(&(ancestor, start)).copied().unwrap_or_else(Pose::identity);
        for next in path {
            pose = pose.then(&self.links[next]);
            if next == link || self.links[next].depth.is_multiple_of(KEPT_ONE_IN) {
                self.poses.insert((ancestor, next), pose);
            }
        }
        pose
    }

    /// `p_GF`.
    pub(crate) fn position(&mut self, G: LinkId, F: LinkId) -> Vec3 {
        let A = self.common_ancestor(G, F);
        // Going down to G a link at a time lets all that is fixed in G's parent share the work.
        let (start, path) = self.unknown_path(A, G, |link| self.positions.contains_key(&(link, F)));
        let mut position = self.positions.get(&(start, F)).copied().unwrap_or_else(|| self.pose(A, F).origin);
        for link in path {
            position = match self.links[link].joint {
                Joint::Translate(offset) => position - offset,
                _ => self.links[link].rotation.transposed() * position,
            };
            self.positions.insert((link, F), position);
        }
        position
    }

    /// `R_GF`.
    pub(crate) fn rotation(&mut self, G: LinkId, F: LinkId) -> Mat3 {
        let A = self.common_ancestor(G, F);
        let (from, to) = (self.pose(A, G), self.pose(A, F));
        from.rotation_to(&to)
    }

    /// The vector from G's origin to F's in the axes of their common ancestor, and that ancestor.
    pub(crate) fn separation(&mut self, G: LinkId, F: LinkId) -> (Vec3, LinkId) {
        let A = self.common_ancestor(G, F);
        (self.position(A, F) - self.position(A, G), A)
    }

    /// `w_GF_E`.
    pub(crate) fn relative_spin(&mut self, G: LinkId, F: LinkId, E: LinkId) -> Vec3 {
        let A = self.common_ancestor(G, F);
        let (w_AF_F, w_AG_G) = (self.spin_in(A, F), self.spin_in(A, G));
        self.rotation(E, F) * w_AF_F - self.rotation(E, G) * w_AG_G
    }

    /// `w_GF_A`, for their common ancestor A. It is summed joint by joint, so that its gradient is the joints' axes.
    pub(crate) fn spin_between(&mut self, G: LinkId, F: LinkId) -> Vec3 {
        let A = self.common_ancestor(G, F);
        let [w_AF_A, w_AG_A] = [F, G].map(|end| {
            let mut spin = Vec3::ZERO;
            for link in self.unknown_path(A, end, |_| false).1 {
                let Link { joint, parent, velocity, .. } = self.links[link];
                spin += match joint {
                    Joint::Translate(_) => Vec3::ZERO,
                    Joint::Inverse(indices) => -(self.rotation(A, parent) * indices.spin()),
                    // A turn about a fixed axis leaves that axis as it is in the parent.
                    Joint::Turn { .. } => self.rotation(A, parent) * velocity,
                    Joint::Rotate { axis, .. } if axis.is_fixed() => self.rotation(A, parent) * velocity,
                    _ => self.rotation(A, link) * velocity,
                };
            }
            spin
        });
        w_AF_A - w_AG_A
    }

    /// `w_AF_F`, for an ancestor A.
    fn spin_in(&self, A: LinkId, F: LinkId) -> Vec3 {
        if self.links[A].spin.is_zero() {
            return self.links[F].spin;
        }
        let turning = self.unknown_path(A, F, |_| false).1.into_iter().map(|link| &self.links[link]);
        let add = |spin, link: &Link| link.rotation.transposed() * spin + link.velocity;
        turning.filter(|link| link.joint.turns()).fold(Vec3::ZERO, add)
    }

    /// `v_GF_G`, the rate of `p_GF`.
    pub(crate) fn velocity(&mut self, G: LinkId, F: LinkId, variables: &mut Variables) -> Vec3 {
        variables.differentiate_vector(Along::Motion, self.position(G, F))
    }
}
