//! The pose of a link in one of its ancestors.

use dalembert_expr::Expr;

use super::{Joint, Link};
use crate::vector::{Mat3, Vec3};

/// The rotation is kept as `base` and then a turn, so that moving angles about a shared axis add. A fixed angle goes
/// into `base`, where right angles are exact and no further sine is needed.
#[derive(Clone, Copy)]
pub(super) struct Pose {
    pub(super) origin: Vec3,
    rotation: Mat3,
    base: Mat3,
    axis: usize,
    angle: Expr,
}

impl Pose {
    pub(super) fn identity() -> Self {
        Self::plain(Vec3::ZERO, Mat3::identity())
    }

    fn plain(origin: Vec3, rotation: Mat3) -> Self {
        Self { origin, rotation, base: rotation, axis: 0, angle: Expr::ZERO }
    }

    fn turned(self, base: Mat3, axis: usize, angle: Expr) -> Self {
        Self { rotation: base * Mat3::about_axis(axis, angle), base, axis, angle, ..self }
    }

    /// The pose of a child.
    pub(super) fn then(self, child: &Link) -> Self {
        match child.joint {
            Joint::Translate(offset) => Self { origin: self.origin + self.rotation * offset, ..self },
            Joint::Turn { axis, angle } if axis == self.axis && angle.is_fixed() => {
                self.turned(self.base * child.rotation, axis, self.angle)
            }
            Joint::Turn { axis, angle } if axis == self.axis => self.turned(self.base, axis, self.angle + angle),
            Joint::Turn { axis, angle } if !angle.is_fixed() => self.turned(self.rotation, axis, angle),
            _ => Self::plain(self.origin, self.rotation * child.rotation),
        }
    }

    /// `R_GF`, where this is the pose of G and the other that of F.
    pub(super) fn rotation_to(&self, other: &Self) -> Mat3 {
        if self.axis == other.axis && !self.angle.is_zero() {
            let between = if self.base == other.base { Mat3::identity() } else { self.base.transposed() * other.base };
            if between[self.axis] == Vec3::unit(self.axis) {
                return between * Mat3::about_axis(self.axis, other.angle - self.angle);
            }
        }
        if self.rotation == other.rotation { Mat3::identity() } else { self.rotation.transposed() * other.rotation }
    }
}
