//! How much a camera shows that moves with a point.

use super::camera::{Bounds, Survey};
use super::{Item, Point};

/// At most so many frames are looked at.
const MOST_FRAMES: usize = 40;

/// The bounds, from the followed point, of all that travels with it; none if nothing moves.
///
/// What stands still does not count, nor does what is left far behind or stretches back to where it began.
pub(super) fn window(followed: &[Point], items: &dyn Fn(usize) -> Vec<Item>) -> Option<Bounds> {
    let boxes = |frame: usize| {
        let items = items(frame)
            .into_iter()
            .filter(|it| !matches!(it, Item::Path { .. } | Item::Wall { .. } | Item::Rail { .. }));
        (followed[frame], Vec::from_iter(items.map(|item| Survey::new([item].into_iter()).bounds)))
    };
    let frames = (0..followed.len()).step_by(followed.len().div_ceil(MOST_FRAMES).max(1)).map(boxes);
    let frames = Vec::from_iter(frames);
    let first = &frames.first()?.1;
    let moves = |index: usize| frames.iter().any(|(_, boxes)| boxes.get(index) != first.get(index));
    let moving = Vec::from_iter((0..first.len()).filter(|&index| moves(index)));
    let relative = |frame: usize| {
        let (at, boxes) = &frames[frame];
        moving.iter().filter_map(|&index| boxes.get(index)).map(|bounds| bounds.shifted(at.map(|part| -part)))
    };
    let start = relative(0).fold(Bounds { low: [0.0; 3], high: [0.0; 3] }, Bounds::union);
    let reach = start.padded(0.5, 0.0);
    let near = (0..frames.len()).flat_map(relative).filter(|&bounds| bounds.union(reach) == reach);
    (!moving.is_empty()).then(|| near.fold(start, Bounds::union))
}
