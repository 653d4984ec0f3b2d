//! Plane shapes collide only while they share a plane.

use dalembert_system::Diagnostic;

use super::search::Search;
use crate::{margin::Measure, shape::Kind};

/// The most that they may tilt, in radians. What that does to a gap is of the order of its square.
const TILT: f64 = 1e-5;

#[inline]
pub(super) fn check(search: &mut Search) -> Result<(), Diagnostic> {
    let at = &search.at;
    let Some((side, normal)) = (0..2).find_map(|side| Some((side, at.pieces[side].body.plane?))) else { return Ok(()) };
    let (own, other) = (at.pieces[side], at.pieces[1 - side]);
    // The directions of the other that must stay in its plane.
    let (directions, cause, remedy) = match (other.body.plane, &other.kind) {
        _ if search.is_distance() => return Ok(()),
        (Some(plane), _) => (
            [Some(plane.perpendicular()), Some(plane.cross(plane.perpendicular()))],
            "are plane shapes, but their planes are not parallel",
            "keep them in one plane, or give them shapes in space",
        ),
        (None, Kind::HalfSpace) if !own.is_sharp() => (
            [Some(other.core.faces[0].normal), None],
            "cannot touch, because the first is a plane shape and is not square to the second",
            "keep the plane's normal in the shape's plane, or use a shape in space, such as a thin cylinder",
        ),
        _ => return Ok(()),
    };
    let in_world = at.poses[side].direction(normal).0;
    let tilts = |spins: [bool; 3]| (0..3).any(|axis| spins[axis] && in_world[axis].abs() < 1.0 - 1e-14);
    let can_tilt = search.motion().is_some_and(|motion| tilts(motion.spins));
    for direction in directions.into_iter().flatten() {
        if search.at.direction(1 - side, direction).dot(normal).abs() > TILT {
            return Err(own.refuse(other, cause, remedy));
        }
        if can_tilt {
            let (lean, size) = (Measure::Lean { side: 1 - side, direction, normal }, search.size);
            search.watch([lean.above(-2.0 * TILT).scaled(size), lean.below(2.0 * TILT).scaled(size)]);
        }
    }
    Ok(())
}
