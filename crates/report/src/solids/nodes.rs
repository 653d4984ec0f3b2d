//! The tree of frames, with each one's place in its parent at every key. Between keys a joint then stays together.

use dalembert_pictures::Point;

use crate::mechanism::pose::{Placement, Pose, distance};

/// A value for each key, or one for all if it never changes.
pub(crate) type Track<const N: usize> = Vec<[f64; N]>;

pub(crate) struct Node {
    pub name: String,
    /// None for the world.
    pub parent: Option<usize>,
    pub translations: Track<3>,
    /// Unit quaternions (x, y, z, w), each on the same side as the one before.
    pub rotations: Track<4>,
}

impl Node {
    /// A frame of the model. Movement that is rounding beside `size` counts as none.
    pub(super) fn of_frame(frame: usize, poses: &[Pose], size: f64) -> Self {
        let own = &poses[0].description().frames[frame];
        let local = |pose: &Pose| {
            let parent = pose.placement(own.parent.unwrap_or(frame));
            let axes = pose.axes(frame).map(|axis| parent.local_direction(axis));
            Placement { origin: parent.local(pose.origin(frame)), axes }
        };
        Self::new(own.name.clone(), own.parent, poses.iter().map(local), size)
    }

    pub(crate) fn new(name: String, parent: Option<usize>, places: impl Iterator<Item = Placement>, size: f64) -> Self {
        let (mut translations, mut rotations) = (Vec::<Point>::new(), Vec::new());
        for Placement { origin, axes } in places {
            // A frame that only pictures use may be undefined for a while. It then waits where it was.
            let (was_at, was) = (translations.last().copied().unwrap_or_default(), rotations.last().copied());
            let (was, rotation) = (was.unwrap_or([0.0, 0.0, 0.0, 1.0]), quaternion(axes));
            let side = (0..4).map(|i| rotation[i] * was[i]).sum::<f64>().signum();
            translations.push(if (distance(origin, was_at) as f32).is_finite() { origin } else { was_at });
            rotations.push(if side.is_finite() { rotation.map(|part| side * part) } else { was });
        }
        Self { name, parent, translations: settled(translations, size), rotations: settled(rotations, 1.0) }
    }
}

/// Only the first value, if the others differ from it by no more than the rounding of `size`.
pub(crate) fn settled<const N: usize>(mut track: Track<N>, size: f64) -> Track<N> {
    if track.iter().all(|value| (0..N).all(|i| (value[i] - track[0][i]).abs() <= 1e-12 * size)) {
        track.truncate(1);
    }
    track
}

/// Shepperd's method, which divides by the largest part.
pub(crate) fn quaternion([x, y, z]: [Point; 3]) -> [f64; 4] {
    let multiples = [
        [1.0 + x[0] - y[1] - z[2], x[1] + y[0], z[0] + x[2], y[2] - z[1]],
        [x[1] + y[0], 1.0 - x[0] + y[1] - z[2], y[2] + z[1], z[0] - x[2]],
        [z[0] + x[2], y[2] + z[1], 1.0 - x[0] - y[1] + z[2], x[1] - y[0]],
        [y[2] - z[1], z[0] - x[2], x[1] - y[0], 1.0 + x[0] + y[1] + z[2]],
    ];
    let best = multiples[(0..4).max_by(|&a, &b| multiples[a][a].total_cmp(&multiples[b][b])).unwrap_or(3)];
    let length = best.iter().map(|part| part * part).sum::<f64>().sqrt();
    best.map(|part| part / length)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::mechanism::pose::{cross, dot, offset, unit};
    use crate::mechanism::shapes::AXES;

    #[test]
    fn a_turn_by_rodrigues_gives_its_half_angle() {
        let mut random = fastrand::Rng::with_seed(3);
        for _ in 0..200 {
            let (n, angle) = (unit([(); 3].map(|()| random.f64() - 0.5)), 6.2 * random.f64());
            let turned = |v: Point| {
                let across = offset(v.map(|part| part * angle.cos()), cross(n, v), angle.sin());
                offset(across, n, dot(n, v) * (1.0 - angle.cos()))
            };
            let ([x, y, z, w], (sin, cos)) = (quaternion(AXES.map(turned)), (angle / 2.0).sin_cos());
            assert!(((dot([x, y, z], n) * sin + w * cos).abs() - 1.0).abs() < 1e-12);
        }
    }
}
