//! The planes near which shapes are drawn, so that a run can warn of what rests beyond their edges.

use dalembert_expr::{Map, Set};
use dalembert_model::{ContactGeometry, Frame, FrameKind, Id, Planes};
use dalembert_system::Support;

use crate::scope::Scope;

/// Where the pairs of an entry have gone.
#[derive(Clone, Copy)]
pub(super) enum Pairs {
    /// To the derived contacts, from this one on.
    Derived(usize),
    Set(usize),
}

pub(super) fn find(scope: &mut Scope, entries: &[(&ContactGeometry, Pairs)]) -> Vec<Support> {
    let model = scope.model();
    // A shape that collides stands for itself.
    let colliding: Set<Id<Frame>> = entries.iter().flat_map(|entry| entry.0.shaped_frames()).collect();
    let is_drawn = |frame: Id<Frame>| !model.frames[frame].shapes.is_empty() && !colliding.contains(&frame);
    let mut children: Map<Id<Frame>, Vec<usize>> = Map::default();
    for (child, _) in model.frames.iter().filter(|&(frame, _)| !entries.is_empty() && is_drawn(frame)) {
        fixed_parent(scope, child)
            .into_iter()
            .for_each(|parent| children.entry(parent).or_default().push(child.index()));
    }
    let (mut supports, mut numbers) = (Vec::new(), Map::default());
    for &(geometry, pairs) in entries {
        let (ContactGeometry::Planes { planes, .. } | ContactGeometry::Shapes { planes, .. }) = geometry else {
            continue;
        };
        let (points, Planes { frames, normal, flipped }) = (geometry.members().first, planes);
        for (place, &plane) in frames.iter().enumerate() {
            let number = *numbers.entry((plane, *normal, *flipped)).or_insert_with(|| {
                let parent = fixed_parent(scope, plane).filter(|&parent| is_drawn(parent)).map(Id::index);
                let children = children.get(&plane).cloned().unwrap_or_default();
                if parent.is_none() && children.is_empty() && model.frames[plane].shapes.is_empty() {
                    return None;
                }
                let (frame, normal) = (plane.index(), super::normal_numbers(planes));
                supports.push(Support { frame, normal, parent, children, contacts: Vec::new(), members: Vec::new() });
                Some(supports.len() - 1)
            });
            let Some(support) = number.map(|number| &mut supports[number]) else { continue };
            match pairs {
                Pairs::Set(set) => support.members.push([set, points.len() + place]),
                Pairs::Derived(first) => {
                    let contacts = (first + place..).step_by(frames.len());
                    support.contacts.extend(contacts.zip(points).map(|(contact, point)| [contact, point.index()]));
                }
            }
        }
    }
    supports
}

/// The nearest frame above that the user has written, if the two are fixed to each other.
fn fixed_parent(scope: &mut Scope, frame: Id<Frame>) -> Option<Id<Frame>> {
    let frames = &scope.model().frames;
    let mut above = std::iter::successors(Some(frames[frame].parent), |&it| Some(frames[it].parent));
    let parent = above.find(|&it| frames[it].kind != FrameKind::Hidden).filter(|&parent| parent != frame)?;
    let [a, b] = [frame, parent].map(|it| scope.link(it));
    (scope.tree().links[a].piece == scope.tree().links[b].piece).then_some(parent)
}
