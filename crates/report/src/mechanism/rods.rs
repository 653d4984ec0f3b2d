//! Finds the rods that a model implies and does not name, as in `translate: [l*sin(a), -l*cos(a)]`.

use dalembert_pictures::Point;
use dalembert_system::FrameKind;

use super::linkage::Mounts;
use super::piece::Anchor;
use super::pose::{Pose, between, cross, distance, dot, offset};

/// A pivot is looked for among so many earlier frames, so that the cost stays linear.
const SEARCHED: usize = 64;
/// A rod keeps its length to this share. It allows for the tolerance of a constraint.
const STEADY: f64 = 1e-6;
/// And its end moves by at least this share of its length.
const MOVED: f64 = 1e-3;

/// For each frame that swings at a fixed distance from some point, that point.
pub(super) fn pivots(start: &Pose, later: &Pose, mounts: &Mounts) -> Vec<Option<Anchor>> {
    let description = start.description();
    let is_plain = |frame: usize| description.frames[frame].kind == FrameKind::Plain;
    let moving = |frame: usize| mounts.parent(frame).filter(|&(_, rigid)| is_plain(frame) && !rigid);
    let nearby: Vec<Pose> = (0..5).map(|draw| start.nudged(draw)).collect();
    // Nudges break constraints, so what those keep at a distance shows only in the run.
    let reached = [start.clone(), later.clone()];
    let pivot = |frame: usize| {
        let (parent, _) = moving(frame)?;
        let earlier = (0..frame).rev().filter(|&other| is_plain(other)).take(SEARCHED);
        let origins = [parent].into_iter().chain(earlier).map(Anchor::origin);
        let centre = circumcentre([0, 1, 2].map(|i| nearby[i].placement(parent).local(nearby[i].origin(frame))));
        let mut candidates = origins.clone().chain([Anchor { frame: parent, at: centre }]);
        let held =
            || origins.clone().find(|&pivot| !description.constraints.is_empty() && swings(frame, pivot, &reached));
        candidates.find(|&pivot| swings(frame, pivot, &nearby)).or_else(held)
    };
    (0..description.frames.len()).map(pivot).collect()
}

fn swings(frame: usize, pivot: Anchor, poses: &[Pose]) -> bool {
    let end = |pose: &Pose| pose.placement(pivot.frame).local(pose.origin(frame));
    let (first, length) = (end(&poses[0]), distance(pivot.at, end(&poses[0])));
    poses.iter().all(|pose| (distance(pivot.at, end(pose)) - length).abs() < STEADY * length)
        && poses.iter().any(|pose| distance(first, end(pose)) > MOVED * length)
}

/// Not finite if the points are in a line.
fn circumcentre([a, b, c]: [Point; 3]) -> Point {
    let (u, v) = (between(a, b), between(a, c));
    let normal = cross(u, v);
    let towards = offset(cross(v, normal).map(|part| part * dot(u, u)), cross(normal, u), dot(v, v));
    offset(a, towards, 0.5 / dot(normal, normal))
}
