//! Chooses the joints that place the links. The others close loops.

use std::{
    cmp::Reverse,
    collections::{BinaryHeap, HashMap, HashSet},
};

use super::Connection;
use crate::{Frame, Id, JointKind, Model};

/// How a joint places a link.
#[derive(Clone, Copy)]
pub(super) struct Branch {
    pub(super) link: Id<Frame>,
    /// Whether the link carries the joint's first frame, and not its second.
    pub(super) is_reversed: bool,
}

/// A breadth-first spanning tree, which keeps chains short: for each joint, the link that it places, if any.
/// Ties go by name, so that the order of the joints changes nothing.
pub(super) fn spanning_tree(model: &Model, connections: &[Connection], links: &[Id<Frame>]) -> Vec<Option<Branch>> {
    let mut carriers = Carriers { model, known: links.iter().map(|&link| (link, link)).collect() };
    let mut leaving: HashMap<Id<Frame>, Vec<(usize, Branch)>> = HashMap::new();
    for (index, connection) in connections.iter().enumerate().filter(|(_, it)| it.joint.kind != JointKind::Rod) {
        let [a, b] = connection.joint.frames.map(|frame| carriers.of(frame));
        leaving.entry(a).or_default().push((index, Branch { link: b, is_reversed: false }));
        leaving.entry(b).or_default().push((index, Branch { link: a, is_reversed: true }));
    }

    let (mut tree, mut placed) = (vec![None; connections.len()], HashSet::from([Frame::WORLD]));
    let (mut queue, mut latest) = (BinaryHeap::new(), Some((Frame::WORLD, 0)));
    loop {
        if let Some((link, depth)) = latest.take() {
            for (index, branch) in leaving.remove(&link).unwrap_or_default() {
                let joint = &connections[index].joint;
                let is_indirect = joint.frames[usize::from(!branch.is_reversed)] != branch.link;
                queue.push(Reverse((is_indirect, depth, branch.is_reversed, &joint.name, index, branch.link.index())));
            }
        }
        let Some(Reverse((_, depth, is_reversed, _, index, link))) = queue.pop() else { return tree };
        let link = Id::new(link);
        if placed.insert(link) {
            (tree[index], latest) = (Some(Branch { link, is_reversed }), Some((link, depth + 1)));
        }
    }
}

/// The link that each frame hangs from, or else the world.
struct Carriers<'m> {
    model: &'m Model,
    known: HashMap<Id<Frame>, Id<Frame>>,
}

impl Carriers<'_> {
    /// A cycle of parents, which is reported later, ends at the world.
    fn of(&mut self, mut frame: Id<Frame>) -> Id<Frame> {
        let mut path = Vec::new();
        while !self.known.contains_key(&frame) {
            self.known.insert(frame, Frame::WORLD);
            path.push(frame);
            frame = self.model.frames[frame].parent;
        }
        let carrier = self.known[&frame];
        self.known.extend(path.into_iter().map(|frame| (frame, carrier)));
        carrier
    }
}
