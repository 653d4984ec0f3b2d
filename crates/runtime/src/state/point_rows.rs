//! The rows of a contact point, as combinations of the twist rows of its two colliders.
//!
//! Along a direction d, a collider's material at the lever r from its origin moves at d·v + (r × d)·ω. The bias of that
//! speed needs the rates of d and r, which come from evaluating the geometry on poses that carry their own rates.

use dalembert_collision::{Dual, Pose, Scalar, Vector, World};
use dalembert_system::Kernel;

use super::State;
use super::number::{Number, Varied};
use super::points::Point;
use crate::linear::largest;

/// Below this share of its terms, the motion along a normal is their rounding.
pub(crate) const FLUSH: f64 = 1e-12;

/// The sign with which each of the two colliders' motion counts.
pub(super) const SIDES: [f64; 2] = [1.0, -1.0];

/// Where a point pushes.
pub(super) struct Axes<T> {
    gap: T,
    /// The normal, then the tangents.
    pub(super) directions: [Vector<T>; 3],
    /// From each collider's origin.
    levers: [Vector<T>; 2],
}

impl<T: Scalar> Axes<T> {
    #[inline]
    pub(super) fn new(world: &World, point: &Point, poses: [Pose<T>; 2]) -> Self {
        let origins = [poses[0].origin, poses[1].origin];
        let touch = world.touch(point.pieces, &point.feature, poses);
        let normal = touch.normal;
        let directions = match point.tangents {
            0 => [normal; 3],
            1 => [normal, Vector([-normal.0[1], normal.0[0], T::of(0.0)]), normal],
            _ => {
                // The triad is turned by the shortest way until its pole lies along the normal.
                let axis = |index: usize| Vector::<T>::of(point.triad[index].0);
                let (pole, first, second) = (axis(0), axis(1), axis(2));
                let halfway = normal + pole;
                let halfway = halfway * (T::of(2.0) / halfway.dot(halfway));
                [normal, first - halfway * first.dot(normal), second - halfway * second.dot(normal)]
            }
        };
        Self { gap: touch.gap, directions, levers: [touch.point - origins[0], touch.point - origins[1]] }
    }

    /// The wrench about a collider's origin of a force at the point; or the share of each twist row in a speed along it.
    #[inline]
    pub(super) fn wrench(&self, side: usize, force: Vector<T>) -> [T; 6] {
        let (force, moment) = (force.0, self.levers[side].cross(force).0);
        [force[0], force[1], force[2], moment[0], moment[1], moment[2]]
    }
}

/// Where each point that bears a load is, and its force on the first collider.
pub(crate) fn point_forces(state: &State) -> Vec<[[f64; 3]; 2]> {
    let Some(world) = state.world() else { return Vec::new() };
    let poses = state.evaluate(Kernel::Poses);
    let loaded = |contact: usize| {
        let (point, forces) = (state.point(contact)?, &state.forces()[state.description().contacts[contact].row..]);
        (forces[0] != 0.0).then(|| {
            let poses = point.colliders.map(|collider| Pose::of(&poses, collider));
            let (origin, axes) = (poses[0].origin, Axes::<f64>::new(world, point, poses));
            let parts = axes.directions.into_iter().zip(&forces[..=point.tangents]);
            [(origin + axes.levers[0]).0, parts.fold(Vector([0.0; 3]), |sum, (along, &size)| sum + along * size).0]
        })
    };
    state.points().contacts().filter_map(loaded).collect()
}

/// A collider's motion at one state.
#[derive(Clone, Copy)]
pub(super) struct Moving<T> {
    /// With its rate: ṗ = v and Ṙ = ω × R.
    pose: Pose<Dual<T>>,
    twist: [T; 6],
}

impl<T: Number> Moving<T> {
    /// `twist_row` gives `[value, offset, bias, gradient…]` of a derived row.
    pub(super) fn new<'a>(
        state: &State,
        collider: usize,
        (poses, inputs): (Varied, Varied),
        twist_row: impl Fn(usize) -> Varied<'a>,
    ) -> Self {
        let (description, first_rate) = (&state.system().description, state.layout().rate_range().start);
        let mut twist = [T::of(0.0); 6];
        for (speed, row) in twist.iter_mut().zip(description.collisions.colliders[collider].twist) {
            let Some(row) = row else { continue };
            let (own, rates) = (twist_row(row), description.rows[row].rates.iter().zip(3..));
            *speed =
                rates.fold(own.get(1), |sum: T, (rate, at)| sum + own.get::<T>(at) * inputs.get(first_rate + rate));
        }
        let (Pose { origin, rows: [a, b, c] }, [vx, vy, vz, x, y, z]) = (poses.pose(collider), twist);
        let with = |Vector(values): Vector<T>, Vector(rates): Vector<T>| {
            let part = |axis: usize| Dual { value: values[axis], slope: rates[axis] };
            Vector([part(0), part(1), part(2)])
        };
        let rows = [with(a, c * y - b * z), with(b, a * z - c * x), with(c, b * x - a * y)];
        Self { pose: Pose { origin: with(origin, Vector([vx, vy, vz])), rows }, twist }
    }
}

/// Writes `[value, offset, bias, gradient…]` for each of a point's rows. `twist_row` gives the same of a derived row.
pub(super) fn write<'a, T: Number>(
    state: &State,
    point: &Point,
    motions: [&Moving<T>; 2],
    twist_row: impl Fn(usize) -> Varied<'a>,
    outputs: &mut [f64],
) {
    outputs.fill(0.0);
    let Some(world) = state.world().filter(|_| !point.is_vacant) else { return };
    let axes = Axes::new(world, point, [motions[0].pose, motions[1].pose]);
    let (mut columns, count) = (state.points().columns(point), 1 + point.tangents);
    let width = outputs.len() / count;
    for (side, sign) in SIDES.into_iter().enumerate() {
        let mut wrenches = [[Dual::of(0.0); 6]; 3];
        for (wrench, &direction) in wrenches.iter_mut().zip(&axes.directions[..count]) {
            *wrench = axes.wrench(side, direction);
        }
        let rows = &state.system().description.collisions.colliders[point.colliders[side]].twist;
        for (part, row) in rows.iter().enumerate() {
            let Some(row) = *row else { continue };
            let (own, speed) = (twist_row(row), motions[side].twist[part]);
            let columns = columns.split_off(..own.values.len() - 3).expect("each entry has a column");
            for (index, wrench) in wrenches[..count].iter().enumerate() {
                let (outputs, share) = (&mut outputs[index * width..][..width], wrench[part]);
                outputs[1] += sign * (share.value * own.get(1)).result();
                outputs[2] += sign * (share.value * own.get(2) + share.slope * speed).result();
                for (at, column) in columns.iter().enumerate() {
                    outputs[3 + column] += sign * (share.value * own.get(3 + at)).result();
                }
            }
        }
    }
    outputs[0] = axes.gap.value.result();
}

/// Clears the rows that [`write`] has given a rigid point whose bodies cannot move along its normal, as at the flush sides of
/// a hinge. What the two sides' terms leave is then only rounding, which would pass for a row like any other.
#[inline]
pub(super) fn clear_if_flush(state: &State, point: &Point, motions: [&Moving<f64>; 2], outputs: &mut [f64]) {
    let origins = motions.map(|motion| motion.pose.origin.0.iter().map(|part| part.value.abs()).sum::<f64>());
    let (description, lever) = (state.description(), point.reach + origins[0] + origins[1]);
    let mut entries = description.rows[description.contacts[point.contact].row].rates.iter().zip(&outputs[3..]);
    let unit = |rate: usize| if state.topology().seat_of_rate(rate).is_angle { lever } else { 1.0 };
    if !entries.all(|(&rate, entry)| entry.abs() <= FLUSH * unit(rate)) || !state.activity().is_rigid(point.contact) {
        return;
    }
    let [speed, spin] = [0..3, 3..6].map(|part| largest(&motions.map(|motion| largest(&motion.twist[part.clone()]))));
    let (least, [gap, offset, bias]) = (FLUSH * (speed + spin * lever), [outputs[0], outputs[1], outputs[2]]);
    if offset.abs() <= least {
        outputs.fill(0.0);
        (outputs[0], outputs[2]) = (gap, if bias.abs() <= least * spin { 0.0 } else { bias });
    }
}
