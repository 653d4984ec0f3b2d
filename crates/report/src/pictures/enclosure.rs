//! The box or the cup that a mechanism moves in.

use std::collections::{BTreeMap, BTreeSet};

use dalembert_pictures::Point;
use dalembert_system::{Description, Drawing, Geometry, Shape};

use crate::mechanism::pose::{Placement, Pose};

/// Fewer sides than this enclose nothing.
const LEAST_SIDES: usize = 3;

/// The frame that carries several walls, a hollow shape, or a polygon round all the other bodies. There is none if that
/// is the world, or if another frame has any of these too.
pub(super) fn enclosure(pose: &Pose) -> Option<usize> {
    let description = pose.description();
    let centres = description.drawings.iter().filter_map(|drawing| match *drawing {
        Drawing::Body { frame, center, .. } => Some((frame, pose.place(frame, pose.vector(center)))),
        _ => None,
    });
    let centres = BTreeMap::from_iter(centres);
    let carrier = |frame: usize| carrier(description, &centres, frame);
    // For each carrier, its walls and whether it has a shape that encloses.
    let mut carriers = BTreeMap::<usize, (BTreeSet<_>, bool)>::new();
    for drawing in &description.drawings {
        match *drawing {
            Drawing::Wall { frame, normal } => {
                carriers.entry(carrier(frame)).or_default().0.insert((frame, normal.map(f64::to_bits)));
            }
            Drawing::Shape { frame, ref shape } => {
                let own = carrier(frame);
                let mut others = centres.iter().filter(|(other, _)| **other != own).peekable();
                if shape.hollow
                    || others.peek().is_some()
                        && others.all(|(_, &at)| is_in_pocket(pose, shape, pose.placement(frame).local(at)))
                {
                    carriers.entry(own).or_default().1 = true;
                }
            }
            _ => {}
        }
    }
    let (frame, (walls, has_shape)) = carriers.pop_first().filter(|_| carriers.is_empty())?;
    (frame != 0 && (has_shape || walls.len() >= LEAST_SIDES)).then_some(frame)
}

/// Whether a point of a polygon's frame is outside it, but has it on at least three of its four sides.
fn is_in_pocket(pose: &Pose, shape: &Shape, point: Point) -> bool {
    let Geometry::Polygon { corners } = &shape.geometry else { return false };
    let point =
        Placement { origin: pose.vector(shape.origin), axes: shape.axes.map(|it| pose.vector(it)) }.local(point);
    let corners = Vec::from_iter(corners.iter().map(|corner| [0, 1].map(|i| pose.constant(corner[i]) - point[i])));
    let crossings = [(0, 1.0), (0, -1.0), (1, 1.0), (1, -1.0)].map(|(along, sign)| {
        let (across, sides) = (1 - along, corners.iter().zip(corners.iter().cycle().skip(1)));
        let straddling = sides.filter(|(p, q)| (p[across] < 0.0) != (q[across] < 0.0));
        straddling
            .filter(|(p, q)| sign * (p[along] * q[across] - q[along] * p[across]) / (q[across] - p[across]) > 0.0)
            .count()
    });
    crossings[0] % 2 == 0 && crossings.iter().filter(|&&count| count > 0).count() >= LEAST_SIDES
}

/// The nearest frame, from this one up, that has a body or that travels in its parent; or else the world.
fn carrier(description: &Description, centres: &BTreeMap<usize, Point>, frame: usize) -> usize {
    let mut ancestors = std::iter::successors(Some(frame), |&frame| description.frames[frame].parent);
    ancestors.find(|frame| centres.contains_key(frame) || !description.frames[*frame].rigid).unwrap_or(0)
}
