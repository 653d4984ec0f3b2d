//! Mass, and its first and second moments about a link's origin.

use std::ops::AddAssign;

use dalembert_expr::Expr;

use crate::kinematics::{Joint, Link};
use crate::vector::{Mat3, Vec3};

#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) struct Inertia {
    /// m
    pub(crate) mass: Expr,
    /// h, the mass times its centre.
    pub(crate) moment: Vec3,
    /// I, about the origin.
    pub(crate) tensor: Mat3,
}

/// A force, and its torque about a link's origin.
#[derive(Clone, Copy, Default)]
pub(super) struct Wrench {
    pub(super) force: Vec3,
    pub(super) torque: Vec3,
}

impl Inertia {
    /// Of a body whose `tensor` is about its centre.
    pub(crate) fn of_body(mass: Expr, center: Vec3, tensor: Mat3) -> Self {
        Self { mass, moment: Vec3::ZERO, tensor }.shifted(center)
    }

    /// With the mass moved by p: I + (2·p·h + m·p²)·1 − (p·hᵀ + h·pᵀ + m·p·pᵀ).
    fn shifted(self, p: Vec3) -> Self {
        let moment = self.moment + p * self.mass;
        let product = |i: usize, j: usize| p[i] * moment[j] + self.moment[i] * p[j];
        let square = |k: usize| p[k] * (moment[k] + self.moment[k]);
        let change = |i, j| if i == j { square((i + 1) % 3) + square((i + 2) % 3) } else { -product(i, j) };
        Self { mass: self.mass, moment, tensor: Mat3::symmetric(|i, j| self.tensor[i][j] + change(i, j)) }
    }

    /// In the frame of the link's parent.
    pub(super) fn in_parent(self, link: &Link) -> Self {
        if let Joint::Translate(offset) = link.joint {
            return self.shifted(offset);
        }
        // No rotation changes a multiple of the identity, so one is taken out first: the tensor gets a zero.
        let even = self.tensor[0][0];
        let diagonal = |i, j| if i == j { even } else { Expr::ZERO };
        let keeps_z = link.rotation[2] == Vec3::unit(2);
        let half = link.rotation * Mat3::symmetric(|i, j| self.tensor[i][j] - diagonal(i, j));
        let entry = |i: usize, j: usize| match (i, j) {
            (2, 2) if keeps_z => self.tensor[2][2],
            _ => half[i].dot(link.rotation[j]) + diagonal(i, j),
        };
        Self { mass: self.mass, moment: link.rotation * self.moment, tensor: Mat3::symmetric(entry) }
    }

    /// What it takes to give this acceleration to the origin, with no turning.
    pub(super) fn pushed(self, acceleration: Vec3) -> Wrench {
        Wrench { force: acceleration * self.mass, torque: self.moment.cross(acceleration) }
    }

    /// What it takes to give this angular acceleration about the origin, from rest.
    pub(super) fn twisted(self, acceleration: Vec3) -> Wrench {
        Wrench { force: acceleration.cross(self.moment), torque: self.tensor * acceleration }
    }

    /// What it takes to keep this angular velocity about the origin.
    pub(super) fn whirled(self, spin: Vec3) -> Wrench {
        let uneven = Mat3::symmetric(|i, j| self.tensor[i][j] - if i == j { self.tensor[0][0] } else { Expr::ZERO });
        Wrench { force: spin.cross(spin.cross(self.moment)), torque: spin.cross(uneven * spin) }
    }
}

impl AddAssign for Inertia {
    fn add_assign(&mut self, other: Self) {
        self.mass += other.mass;
        self.moment += other.moment;
        self.tensor = Mat3::symmetric(|i, j| self.tensor[i][j] + other.tensor[i][j]);
    }
}

impl Wrench {
    /// In the frame of the link's parent.
    pub(super) fn in_parent(self, link: &Link) -> Self {
        match link.joint {
            Joint::Translate(offset) => Self { force: self.force, torque: self.torque + offset.cross(self.force) },
            _ => Self { force: link.rotation * self.force, torque: link.rotation * self.torque },
        }
    }

    /// The part that does work on the link's joint.
    pub(super) fn on_joint(self, link: &Link) -> Vec3 {
        if link.joint.turns() { self.torque } else { self.force }
    }
}

impl AddAssign for Wrench {
    fn add_assign(&mut self, other: Self) {
        self.force += other.force;
        self.torque += other.torque;
    }
}
