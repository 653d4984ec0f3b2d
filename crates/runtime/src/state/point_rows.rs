//! The rows of a contact point, as combinations of the twist rows of its two colliders.
//!
//! Along a direction d, a collider's material at the lever r from its origin moves at d·v + (r × d)·ω. The bias of that
//! speed needs the rates of d and r, which come from evaluating the geometry on poses that carry their own rates.

use dalembert_collision::{Dual, Pose, Scalar, Vector, World};

use super::State;
use super::number::{Number, Varied};
use super::points::Point;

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
                let [pole, first, second] = point.triad.map(|axis| Vector::<T>::of(axis.0));
                let halfway = normal + pole;
                let halfway = halfway * (T::of(2.0) / halfway.dot(halfway));
                [normal, first - halfway * first.dot(normal), second - halfway * second.dot(normal)]
            }
        };
        Self { gap: touch.gap, directions, levers: origins.map(|origin| touch.point - origin) }
    }

    /// The wrench about a collider's origin of a force at the point; or the share of each twist row in a speed along it.
    #[inline]
    pub(super) fn wrench(&self, side: usize, force: Vector<T>) -> [T; 6] {
        let (force, moment) = (force.0, self.levers[side].cross(force).0);
        [force[0], force[1], force[2], moment[0], moment[1], moment[2]]
    }
}

/// Writes `[value, offset, bias, gradient…]` for each of a point's rows. `twist_row` gives the same of a derived row.
pub(super) fn write<'a, T: Number>(
    state: &State,
    point: &Point,
    (poses, inputs): (Varied, Varied),
    twist_row: impl Fn(usize) -> Varied<'a>,
    outputs: &mut [f64],
) {
    outputs.fill(0.0);
    let Some(world) = state.world().filter(|_| !point.is_vacant) else { return };
    let (description, first_rate) = (&state.system().description, state.layout().rate_range().start);
    let rows = point.colliders.map(|collider| &description.collisions.colliders[collider].twist);
    let speed = |row: usize| {
        let (own, rates) = (twist_row(row), description.rows[row].rates.iter().zip(3..));
        rates.fold(own.get(1), |sum: T, (rate, at)| sum + own.get::<T>(at) * inputs.get(first_rate + rate))
    };
    let twists = rows.map(|rows| rows.map(|row| row.map_or(T::of(0.0), speed)));
    let axes = Axes::new(world, point, [0, 1].map(|side| moving(poses.pose(point.colliders[side]), twists[side])));

    let (columns, width) = (state.points().columns(point), outputs.len() / (1 + point.tangents));
    for (outputs, &direction) in outputs.chunks_exact_mut(width).zip(&axes.directions) {
        let mut columns = columns.iter();
        for (side, sign) in SIDES.into_iter().enumerate() {
            for ((row, share), speed) in rows[side].iter().zip(axes.wrench(side, direction)).zip(twists[side]) {
                let Some(own) = row.map(&twist_row) else { continue };
                outputs[1] += sign * (share.value * own.get(1)).result();
                outputs[2] += sign * (share.value * own.get(2) + share.slope * speed).result();
                for (at, column) in (3..own.values.len()).zip(&mut columns) {
                    outputs[3 + column] += sign * (share.value * own.get(at)).result();
                }
            }
        }
    }
    outputs[0] = axes.gap.value.result();
}

/// A pose with its rate: ṗ = v and Ṙ = ω × R.
#[inline]
fn moving<T: Scalar>(Pose { origin, rows: [a, b, c] }: Pose<T>, [vx, vy, vz, x, y, z]: [T; 6]) -> Pose<Dual<T>> {
    let with = |values: Vector<T>, rates: Vector<T>| {
        Vector(std::array::from_fn(|axis| Dual { value: values.0[axis], slope: rates.0[axis] }))
    };
    Pose {
        origin: with(origin, Vector([vx, vy, vz])),
        rows: [with(a, c * y - b * z), with(b, a * z - c * x), with(c, b * x - a * y)],
    }
}
