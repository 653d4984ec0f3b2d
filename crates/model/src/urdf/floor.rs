//! How a robot stands above a floor at z = 0.

use super::{
    geometry::{self, AXES},
    robot::{Motion, Robot},
    shapes::Shape,
};

/// The start is rounded up to this many digits, so that nothing touches yet.
const DIGITS: i32 = 3;

/// For each link, the least height of its shapes at the start, with the root at the origin.
pub(super) fn bottoms(robot: &Robot, shapes: &[Vec<Shape>], starts: &[f64]) -> Vec<f64> {
    // The height of each link's origin, and the world's z in its axes.
    let mut poses = vec![(0.0, AXES[2]); robot.links.len()];
    for &index in &robot.outwards {
        let joint = &robot.joints[index];
        let (height, up) = poses[joint.parent];
        let (height, up) = (height + geometry::dot(up, joint.offset), geometry::seen_after(up, &joint.turns));
        poses[joint.child] = match joint.motion {
            Motion::Turning => (height, geometry::seen_after(up, &[(joint.axis, starts[index])])),
            Motion::Sliding => (height + starts[index] * geometry::dot(up, joint.axis), up),
            _ => (height, up),
        };
    }
    let bottom = |(shapes, (height, up)): (&Vec<Shape>, (f64, _))| {
        shapes.iter().map(|it| height + it.bottom(up)).fold(f64::MAX, f64::min)
    };
    shapes.iter().zip(poses).map(bottom).collect()
}

/// How far to lift what has this bottom.
pub(super) fn lift(bottom: f64) -> f64 {
    if bottom >= 0.0 {
        return 0.0;
    }
    let step = 10_f64.powi((-bottom).log10().floor() as i32 + 1 - DIGITS);
    (-bottom / step + 1.5).floor() * step
}
