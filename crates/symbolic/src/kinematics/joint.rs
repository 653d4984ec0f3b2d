//! The elementary motions of which frames are made.

use dalembert_expr::Expr;

use crate::variables::{Along, Indices, Variables};
use crate::vector::{Mat3, Vec3};

#[derive(Clone, Copy)]
pub(crate) enum Joint {
    /// By a vector in the parent's axes.
    Translate(Vec3),
    /// About a coordinate axis.
    Turn { axis: usize, angle: Expr },
    /// About any other unit vector, which may itself move.
    Rotate { axis: Vec3, angle: Expr },
    /// By an orientation coordinate.
    Orientation(Indices),
    /// By the inverse of one.
    Inverse(Indices),
}

impl Joint {
    /// The rotation about a direction of any length.
    pub(crate) fn about(direction: Vec3, angle: Expr) -> Self {
        let axis = direction / direction.squared().sqrt();
        match (0..3).find(|&i| axis == Vec3::unit(i) || axis == -Vec3::unit(i)) {
            Some(i) => Self::Turn { axis: i, angle: angle * axis[i] },
            None => Self::Rotate { axis, angle },
        }
    }

    pub(crate) fn turns(self) -> bool {
        !matches!(self, Self::Translate(_))
    }

    pub(crate) fn is_identity(self) -> bool {
        match self {
            Self::Translate(offset) => offset.is_zero(),
            Self::Turn { angle, .. } | Self::Rotate { angle, .. } => angle.is_zero(),
            Self::Orientation(_) | Self::Inverse(_) => false,
        }
    }

    pub(crate) fn is_fixed(self) -> bool {
        match self {
            Self::Translate(offset) => offset.is_fixed(),
            Self::Turn { angle, .. } => angle.is_fixed(),
            Self::Rotate { axis, angle } => angle.is_fixed() && axis.is_fixed(),
            Self::Orientation(_) | Self::Inverse(_) => false,
        }
    }

    /// With every virtual coordinate at zero.
    pub(crate) fn real(self, variables: &mut Variables) -> Self {
        match self {
            Self::Translate(offset) => Self::Translate(variables.real_vector(offset)),
            Self::Turn { axis, angle } => Self::Turn { axis, angle: variables.real(angle) },
            Self::Rotate { axis, angle } => {
                Self::Rotate { axis: variables.real_vector(axis), angle: variables.real(angle) }
            }
            Self::Orientation(_) | Self::Inverse(_) => self,
        }
    }

    /// The translation, in the parent's axes.
    pub(crate) fn offset(self) -> Vec3 {
        if let Self::Translate(offset) = self { offset } else { Vec3::ZERO }
    }

    /// From the child's axes to the parent's.
    pub(super) fn rotation(self) -> Mat3 {
        match self {
            Self::Translate(_) => Mat3::identity(),
            Self::Turn { axis, angle } => Mat3::about_axis(axis, angle),
            Self::Rotate { axis, angle } => Mat3::about(axis, angle),
            Self::Orientation(indices) => Mat3::of_quaternion(indices.quaternion()),
            Self::Inverse(indices) => Mat3::of_quaternion(indices.quaternion()).transposed(),
        }
    }

    /// The velocity of a translation, or the angular velocity of a rotation, in the child's axes.
    pub(super) fn velocity(self, variables: &mut Variables) -> Vec3 {
        match self {
            Self::Translate(offset) => variables.differentiate_vector(Along::Motion, offset),
            Self::Turn { axis, angle } => Vec3::unit(axis) * variables.der(angle),
            Self::Rotate { axis, angle } => {
                // ω = θ̇·u + sin θ·u̇ − (1 − cos θ)·u × u̇
                let drift = variables.differentiate_vector(Along::Motion, axis);
                axis * variables.der(angle) + drift * angle.sin() - axis.cross(drift) * (1.0 - angle.cos())
            }
            Self::Orientation(indices) => indices.spin(),
            Self::Inverse(indices) => -(Mat3::of_quaternion(indices.quaternion()) * indices.spin()),
        }
    }
}
