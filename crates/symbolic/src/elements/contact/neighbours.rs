//! Which frames are fixed to each other, and which one joint joins.

use std::collections::BTreeSet;

use dalembert_expr::Map;
use dalembert_model::{Frame, FrameKind, Id, Item, JointKind};

use crate::kinematics::WORLD;
use crate::scope::Scope;

/// A rigid body, and within the world's the base. What is fixed in the world is not all one machine: a door that is
/// hinged to its post must still strike the wall.
type Side = (usize, Option<Id<Frame>>);

pub(super) struct Neighbours {
    /// For each frame.
    sides: Vec<Side>,
    joined: Map<Side, BTreeSet<usize>>,
}

impl Neighbours {
    pub(super) fn new(scope: &mut Scope) -> Self {
        let model = scope.model();
        let links: Vec<usize> = model.frames.iter().map(|(id, _)| scope.link(id)).collect();
        // Each link leads to an earlier one of its rigid body. A fixed joint that closes a loop makes two into one.
        let mut earlier: Vec<usize> = scope.tree().links.iter().map(|link| link.piece).collect();
        for joint in model.joints.entries().iter().filter(|joint| joint.kind == JointKind::Fixed) {
            let [a, b] = joint.frames.map(|frame| first(&mut earlier, links[frame.index()]));
            earlier[a.max(b)] = a.min(b);
        }
        let mut sides: Vec<Side> = vec![(WORLD, None); links.len()];
        for &item in &model.order {
            let Item::Frame(id) = item else { continue };
            let (frame, body) = (&model.frames[id], first(&mut earlier, links[id.index()]));
            let own = Some(id).filter(|_| id != Frame::WORLD && frame.kind != FrameKind::Hidden);
            sides[id.index()] = (body, sides[frame.parent.index()].1.or(own).filter(|_| body == WORLD));
        }
        let mut joined: Map<Side, BTreeSet<usize>> = Map::default();
        let holds = |kind| !matches!(kind, JointKind::Free | JointKind::Planar | JointKind::Rod);
        for joint in model.joints.entries().iter().filter(|joint| holds(joint.kind)) {
            let [a, b] = joint.frames.map(|frame| sides[frame.index()]);
            if a.0 != b.0 && ![a, b].contains(&(WORLD, None)) {
                joined.entry(a).or_default().insert(b.0);
                joined.entry(b).or_default().insert(a.0);
            }
        }
        Self { sides, joined }
    }

    /// A frame's rigid body, and those that are joined to it.
    pub(super) fn of(&self, frame: Id<Frame>) -> (usize, Vec<usize>) {
        let side = self.sides[frame.index()];
        (side.0, self.joined.get(&side).into_iter().flatten().copied().collect())
    }
}

/// The first link of the rigid body. It shortens the way there.
fn first(earlier: &mut [usize], mut link: usize) -> usize {
    while earlier[link] != link {
        earlier[link] = earlier[earlier[link]];
        link = earlier[link];
    }
    link
}
