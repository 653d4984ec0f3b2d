//! Regroups a tree into segments: one for each joint that moves, with every fixed transform and body folded in.

use std::array::from_fn;

use dalembert_expr::{Expr, Kind, Substitution, sparse_gradient};

use super::joints::{Joints, Movement};
use super::spatial::{
    IDENTITY, Matrix, Spatial, Turn, Vector, ZERO, add, after, double_cross, join, plus_product, product, scale, sub,
    symmetric, transpose,
};
use super::tree::{Body, Joint, Tree};

/// A rigid part, and the joint by which it hangs on its parent. Segment 0 is the world.
#[derive(Default)]
pub(super) struct Segment {
    pub(super) parent: usize,
    /// In the parent's axes.
    pub(super) origin: Vector,
    /// From the parent's axes outward.
    pub(super) turns: Vec<Turn>,
    /// Its angular and linear velocity relative to the parent. A joint that slides does not turn.
    pub(super) velocity: Spatial,
    /// The part of that velocity's derivative that is prescribed.
    pub(super) driven: Spatial,
    /// The directions in which it is free, each with its variable.
    pub(super) freedoms: Vec<(Spatial, usize)>,
    pub(super) mass: Mass,
}

/// The bodies of a segment, about one point.
#[derive(Default)]
pub(super) struct Mass {
    /// The centre of the first body.
    pub(super) point: Vector,
    pub(super) total: Expr,
    /// The first moment.
    pub(super) moment: Vector,
    pub(super) inertia: Matrix,
}

/// Where a link lies on its segment. All of it is fixed.
#[derive(Clone, Copy)]
struct Mount {
    segment: usize,
    origin: Vector,
    axes: Matrix,
}

struct Builder {
    segments: Vec<Segment>,
    joints: Joints,
}

/// None if the joints cannot stand in for the coordinates.
pub(super) fn segments(tree: &Tree) -> Option<(Vec<Segment>, Joints)> {
    let mut builder = Builder { segments: vec![Segment::default()], joints: Joints::new(tree) };
    let world = Mount { segment: 0, origin: ZERO, axes: IDENTITY };
    let mut mounts = Vec::with_capacity(tree.links.len());
    for (link, carries_mass) in tree.links.iter().zip(which_carry_mass(tree)) {
        let parent = link.parent.map_or(world, |parent| mounts[parent]);
        let mount = match link.joint {
            _ if !carries_mass => parent,
            Joint::Translate(offset) => builder.translate(parent, offset)?,
            Joint::Rotate { axis, angle } => builder.rotate(parent, axis, angle)?,
            Joint::Orientation { matrix, first_rate } => builder.orient(parent, matrix, IDENTITY, first_rate)?,
            // These axes move in the link, but ω × ω = 0 leaves no drift of that.
            Joint::Inverse { matrix, first_rate } => {
                builder.orient(parent, matrix, matrix.map(|row| scale(-Expr::ONE, row)), first_rate)?
            }
        };
        for body in &link.bodies {
            builder.segments[mount.segment].mass.add(body, &mount)?;
        }
        mounts.push(mount);
    }
    builder.joints.are_complete().then_some((builder.segments, builder.joints))
}

fn which_carry_mass(tree: &Tree) -> Vec<bool> {
    let mut carries: Vec<bool> = tree.links.iter().map(|link| !link.bodies.is_empty()).collect();
    for (index, link) in tree.links.iter().enumerate().rev() {
        if let Some(parent) = link.parent {
            carries[parent] |= carries[index];
        }
    }
    carries
}

fn are_fixed(entries: &[Expr]) -> bool {
    entries.iter().all(|entry| entry.is_fixed())
}

impl Builder {
    /// Adds a segment that moves along or about each direction at its speed.
    fn push(&mut self, mut segment: Segment, movements: &[(Spatial, Expr)], axes: Matrix) -> Option<Mount> {
        for &(direction, speed) in movements {
            segment.velocity = add(segment.velocity, scale(speed, direction));
            match self.joints.add(speed)? {
                Movement::Free(variable) => segment.freedoms.push((direction, variable)),
                Movement::Driven(acceleration) => segment.driven = add(segment.driven, scale(acceleration, direction)),
            }
        }
        self.segments.push(segment);
        Some(Mount { segment: self.segments.len() - 1, origin: ZERO, axes })
    }

    fn translate(&mut self, on: Mount, offset: Vector) -> Option<Mount> {
        let origin = plus_product(on.origin, &on.axes, offset);
        if are_fixed(&offset) {
            return Some(Mount { origin, ..on });
        }
        let speeds = offset.map(|entry| self.joints.speed(entry));
        let slides =
            along_one_line(speeds).map_or_else(|| IDENTITY.into_iter().zip(speeds).collect(), |slide| vec![slide]);
        let in_segment = |(direction, speed)| (join(ZERO, plus_product(ZERO, &on.axes, direction)), speed);
        let movements: Vec<_> = slides.into_iter().map(in_segment).collect();
        self.push(Segment { parent: on.segment, origin, ..Segment::default() }, &movements, on.axes)
    }

    fn rotate(&mut self, on: Mount, axis: Vector, angle: Expr) -> Option<Mount> {
        if !are_fixed(&axis) {
            return None;
        }
        // The segment's axes are chosen so that it turns about one of them, and stay the parent's if they can.
        let axis = plus_product(ZERO, &on.axes, axis);
        let is_along =
            |&k: &usize| axis[k].unsigned() == Expr::ONE && [axis[after(k).0], axis[after(k).1]] == [Expr::ZERO; 2];
        let (basis, axis, angle) = match (0..3).find(is_along) {
            Some(k) => (IDENTITY, k, axis[k] * angle),
            None => {
                let size = |k: &usize| axis[*k].as_constant().map_or(1.0, f64::abs);
                let nearest = (0..3).max_by(|a, b| size(a).total_cmp(&size(b)))?;
                (basis_about(axis, nearest), nearest, angle)
            }
        };
        let (turn, axes) = (Turn::About { axis, angle }, product(&transpose(&basis), &on.axes));
        if angle.is_fixed() {
            let turned = transpose(&transpose(&axes).map(|column| turn.to_parent(column)));
            return Some(Mount { axes: product(&basis, &turned), ..on });
        }
        let turns = if basis == IDENTITY { vec![turn] } else { vec![Turn::General(basis), turn] };
        let segment = Segment { parent: on.segment, origin: on.origin, turns, ..Segment::default() };
        let speed = self.joints.speed(angle);
        self.push(segment, &[(join(IDENTITY[axis], ZERO), speed)], axes)
    }

    /// `spins` has the link's spin, in its own axes, for a unit of each rate.
    fn orient(&mut self, on: Mount, matrix: Matrix, spins: Matrix, first_rate: usize) -> Option<Mount> {
        let turns = vec![Turn::General(product(&on.axes, &matrix))];
        let movements: [_; 3] = from_fn(|k| (join(spins[k], ZERO), Expr::input(Kind::Rate, first_rate + k)));
        self.push(Segment { parent: on.segment, origin: on.origin, turns, ..Segment::default() }, &movements, IDENTITY)
    }
}

/// A velocity that is one rate times a fixed direction, as that direction and that rate.
fn along_one_line(velocity: Vector) -> Option<(Vector, Expr)> {
    let rate = velocity.iter().find_map(|&speed| sparse_gradient(speed, Kind::Rate).first().copied())?.0;
    let rate = Expr::input(Kind::Rate, rate);
    let mut at_unit_rate = Substitution::new([(rate, Expr::ONE)]);
    let direction = velocity.map(|speed| at_unit_rate.of(speed));
    (are_fixed(&direction) && scale(rate, direction) == velocity).then_some((direction, rate))
}

/// A rotation whose column `k` is the unit vector `axis`, whatever its direction: a reflection, mended by another.
/// It leaves alone any other axis along which `axis` has no part.
fn basis_about(axis: Vector, k: usize) -> Matrix {
    let ((i, j), side) = (after(k), Expr::select(axis[k], Expr::ONE, -Expr::ONE));
    let normal = add(axis, scale(side, IDENTITY[k]));
    let reflected = |i: usize| sub(IDENTITY[i], scale(axis[i] / (side * normal[k]), normal));
    let mut columns = [axis; 3];
    (columns[i], columns[j]) = (reflected(i), scale(side, reflected(j)));
    transpose(&columns)
}

impl Mass {
    /// None if the body changes with time.
    fn add(&mut self, body: &Body, mount: &Mount) -> Option<()> {
        if !(body.mass.is_fixed() && are_fixed(&body.center) && are_fixed(&body.inertia)) {
            return None;
        }
        let center = plus_product(mount.origin, &mount.axes, body.center);
        if self.total.is_zero() && self.moment == ZERO {
            self.point = center;
        }
        let central = symmetric(|i, j| body.inertia[if i == j { i } else { 2 + i + j }]);
        let (central, arm) = (Turn::General(mount.axes).tensor_to_parent(&central), sub(center, self.point));
        let spread = double_cross(arm);
        self.total += body.mass;
        self.moment = add(self.moment, scale(body.mass, arm));
        self.inertia = symmetric(|i, j| self.inertia[i][j] + central[i][j] - body.mass * spread[i][j]);
        Some(())
    }
}
