//! The three sweeps of the articulated-body algorithm.
//!
//! Each segment's quantities are in its own axes. Accelerations are those of material points, not spatial ones, so no
//! linear velocity is needed:
//!
//! ```text
//! α_child = α_parent + ω × θ̇ + θ̈          a(r) = a(0) + α × r + ω × (ω × r)
//! ```
//!
//! The terms in the velocities alone are the drift. Gravity is an upward acceleration of the world.

use std::array::from_fn;

use dalembert_expr::Expr;

use super::segment::Segment;
use super::spatial::{
    IDENTITY, Matrix, Resistance, Spatial, Vector, ZERO, add, after, double_cross, join, motion_at, plus_cross,
    plus_dot, plus_product, scale, split, sub, symmetric,
};

/// What the velocities give for one segment.
#[derive(Clone, Copy, Default)]
struct Movement {
    spin: Vector,
    /// Takes a point to its centripetal acceleration.
    centripetal: Matrix,
    /// The drift across its joint that is not carried.
    drift: Spatial,
    /// Whether linear drift is carried outward, and left out of the accelerations that are solved for. That costs a
    /// turn and a sum for each segment, and saves a product with the articulated inertia, which is dense in space.
    carries: bool,
    /// The carried drift at its origin.
    carried: Vector,
}

impl Movement {
    /// The drift of a point that is `offset` further on, as far as it is not carried.
    fn drift_over(&self, offset: Vector) -> Vector {
        if self.carries { ZERO } else { plus_product(ZERO, &self.centripetal, offset) }
    }
}

/// How one joint variable responds to the acceleration a that it is handed: it gives `free` − `gains`·a.
struct Response {
    variable: usize,
    direction: Spatial,
    free: Expr,
    gains: Spatial,
    /// If the load feels just one entry of the direction, its index. The response is then that entry of the new
    /// acceleration; otherwise it is the variable's acceleration.
    entry: Option<usize>,
}

/// What the inward sweep leaves of a segment for the last one.
#[derive(Default)]
struct Reduced {
    /// The point at which its accelerations are taken.
    point: Vector,
    drift: Spatial,
    /// Outermost first.
    responses: Vec<Response>,
}

/// The acceleration of each variable, under the generalised force on each. None if one plainly has no inertia.
pub(super) fn solve(segments: &[Segment], gravity: Vector, forces: &[Expr]) -> Option<Vec<Expr>> {
    let movements = velocities(segments);
    let reduced = inertias(segments, &movements, forces)?;
    let mut results = vec![Expr::ZERO; forces.len()];
    let mut accelerations = vec![join(ZERO, gravity.map(|entry| -entry))];
    for (segment, Reduced { point, drift, responses }) in segments.iter().zip(&reduced).skip(1) {
        let offset = sub(segment.origin, reduced[segment.parent].point);
        let handed = add(accelerations[segment.parent], join(ZERO, movements[segment.parent].drift_over(offset)));
        let (angular, linear) = split(motion_at(handed, offset));
        let handed = join(to_child(segment, angular), to_child(segment, linear));
        let mut acceleration = add(motion_at(handed, *point), *drift);
        for response in responses.iter().rev() {
            (results[response.variable], acceleration) = response.to(acceleration);
        }
        accelerations.push(acceleration);
    }
    Some(results)
}

fn to_child(segment: &Segment, vector: Vector) -> Vector {
    segment.turns.iter().fold(vector, |vector, turn| turn.to_child(vector))
}

/// The outward sweep of the velocities.
fn velocities(segments: &[Segment]) -> Vec<Movement> {
    let mut movements = vec![Movement::default()];
    for segment in &segments[1..] {
        let (parent, (turning, sliding)) = (movements[segment.parent], split(segment.velocity));
        let handed = to_child(segment, parent.spin);
        let spin = add(handed, turning);
        let (angular, linear) = split(segment.driven);
        let angular = plus_cross(angular, handed, turning);
        let linear = plus_cross(linear, scale(Expr::from(2.0), handed), sliding);
        let (linear, carried) = if parent.carries {
            (ZERO, add(to_child(segment, plus_product(parent.carried, &parent.centripetal, segment.origin)), linear))
        } else {
            (linear, ZERO)
        };
        let carries = parent.carries || spin.iter().filter(|entry| !entry.is_zero()).count() > 1;
        movements.push(Movement {
            spin,
            centripetal: double_cross(spin),
            drift: join(angular, linear),
            carries,
            carried,
        });
    }
    movements
}

/// The inward sweep, which frees each joint and hands the resistance that is left to its parent.
fn inertias(segments: &[Segment], movements: &[Movement], forces: &[Expr]) -> Option<Vec<Reduced>> {
    let mut handed: Vec<Vec<(Vector, Resistance)>> = vec![Vec::new(); segments.len()];
    let mut reduced: Vec<Reduced> = segments.iter().map(|_| Reduced::default()).collect();
    for (index, segment) in segments.iter().enumerate().skip(1).rev() {
        let (movement, children) = (&movements[index], std::mem::take(&mut handed[index]));
        let point = if is_point_mass(segment, &children) { segment.mass.point } else { ZERO };
        let mut resistance = rigid(segment, movement, point);
        for (origin, child) in children {
            let offset = sub(origin, point);
            resistance = resistance.plus(&child.after_drift(join(ZERO, movement.drift_over(offset))), offset);
        }
        let free = |&(direction, variable): &(Spatial, usize)| {
            Response::of(&mut resistance, motion_at(direction, point), variable, forces[variable])
        };
        let responses = segment.freedoms.iter().rev().map(free).collect::<Option<_>>()?;
        let drift = add(motion_at(movement.drift, point), join(ZERO, movement.drift_over(point)));
        if segment.parent != 0 {
            let at_origin = Resistance::default().plus(&resistance.after_drift(drift), point);
            let turned = segment.turns.iter().rev().fold(at_origin, |resistance, &turn| resistance.to_parent(turn));
            handed[segment.parent].push((segment.origin, turned));
        }
        reduced[index] = Reduced { point, drift, responses };
    }
    Some(reduced)
}

/// Whether all that a hinge moves acts as a mass at one point, which it moves along one axis. Freeing the hinge at that
/// point then clears a row of the inertia exactly, which would otherwise cancel only in the arithmetic.
fn is_point_mass(segment: &Segment, children: &[(Vector, Resistance)]) -> bool {
    let ([(direction, _)], mass) = (&segment.freedoms[..], &segment.mass) else { return false };
    let Some(axis) = direction[..3].iter().position(|entry| !entry.is_zero()) else { return false };
    mass.moment == ZERO
        && mass.inertia[axis] == ZERO
        && mass.point[after(axis).0].is_zero() != mass.point[after(axis).1].is_zero()
        && children.iter().all(|(origin, child)| {
            *origin == mass.point && child.inertia[axis] == [Expr::ZERO; 6] && child.bias[axis].is_zero()
        })
}

/// The resistance of a segment's own bodies at `point`.
fn rigid(segment: &Segment, movement: &Movement, point: Vector) -> Resistance {
    let (mass, Movement { spin, centripetal, carried, carries, .. }) = (&segment.mass, movement);
    let arm = sub(mass.point, point);
    let drift = plus_product(*carried, centripetal, if *carries { mass.point } else { arm });
    let force = plus_product(scale(mass.total, drift), centripetal, mass.moment);
    // ω × I·ω, from the products of spins that the centripetal matrix already holds.
    let gyroscopic = from_fn(|i| {
        let ((j, k), inertia) = (after(i), &mass.inertia);
        (inertia[k][k] - inertia[j][j]) * centripetal[j][k]
            + inertia[j][k] * (spin[j].square() - spin[k].square())
            + inertia[i][k] * centripetal[i][j]
            - inertia[i][j] * centripetal[i][k]
    });
    let coupling = IDENTITY.map(|axis| plus_cross(ZERO, axis, mass.moment));
    let blocks = [mass.inertia, coupling, IDENTITY.map(|row| scale(mass.total, row))];
    let bias = join(plus_cross(gyroscopic, mass.moment, drift), force);
    Resistance::default().plus(&Resistance::from_blocks(blocks, bias), arm)
}

impl Response {
    /// Frees a joint that moves in `direction` under `force`, and leaves in `resistance` what is felt through it.
    fn of(resistance: &mut Resistance, direction: Spatial, variable: usize, force: Expr) -> Option<Self> {
        let Resistance { inertia, bias } = *resistance;
        let is_felt = |&i: &usize| !direction[i].is_zero() && (inertia[i] != [Expr::ZERO; 6] || !bias[i].is_zero());
        let entry = Some((0..6).filter(is_felt).collect::<Vec<_>>()).filter(|felt| felt.len() == 1).map(|felt| felt[0]);
        let (column, pivot, load) = match entry {
            Some(i) => (inertia[i], inertia[i][i], force / direction[i] - bias[i]),
            None => {
                let column = plus_product([Expr::ZERO; 6], &inertia, direction);
                (column, plus_dot(Expr::ZERO, direction, column), force - plus_dot(Expr::ZERO, direction, bias))
            }
        };
        if pivot.is_zero() {
            return None;
        }
        let is_cleared = |i: usize| entry == Some(i);
        let column: Spatial = from_fn(|i| if is_cleared(i) { Expr::ZERO } else { column[i] });
        // A reciprocal pays from the third quotient on.
        let quotients = column.iter().chain([&load]).filter(|entry| !entry.is_zero()).count();
        let divide = |entry: Expr| if quotients > 2 { entry * pivot.recip() } else { entry / pivot };
        let (gains, free) = (column.map(divide), divide(load));
        resistance.inertia =
            symmetric(
                |i, j| if is_cleared(i) || is_cleared(j) { Expr::ZERO } else { inertia[i][j] - column[i] * gains[j] },
            );
        resistance.bias = from_fn(|i| if is_cleared(i) { force / direction[i] } else { bias[i] + gains[i] * load });
        Some(Self { variable, direction, free, gains, entry })
    }

    /// The variable's acceleration, and the acceleration beyond the joint.
    fn to(&self, handed: Spatial) -> (Expr, Spatial) {
        // Two short sums side by side, for this is on the critical path.
        let ((angular_gains, linear_gains), (angular, linear)) = (split(self.gains), split(handed));
        let response = -(plus_dot(-self.free, angular_gains, angular) + plus_dot(Expr::ZERO, linear_gains, linear));
        let result = self.entry.map_or(response, |i| (response - handed[i]) / self.direction[i]);
        (result, from_fn(|i| if self.entry == Some(i) { response } else { handed[i] + self.direction[i] * result }))
    }
}
