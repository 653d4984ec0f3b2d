//! Vectors and poses in space.

use std::ops::{Add, Mul, Neg, Sub};

use dalembert_system::POSE;

use crate::scalar::Scalar;

/// Three components.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Vector<T = f64>(pub [T; 3]);

impl<T: Scalar> Vector<T> {
    /// A constant.
    #[inline(always)]
    pub fn of([x, y, z]: [f64; 3]) -> Self {
        Self([T::of(x), T::of(y), T::of(z)])
    }

    /// Without its derivatives.
    #[inline(always)]
    pub fn value(self) -> Vector {
        let [x, y, z] = self.0;
        Vector([x.value(), y.value(), z.value()])
    }

    /// The scalar product.
    #[inline(always)]
    pub fn dot(self, other: Self) -> T {
        self.0[0] * other.0[0] + self.0[1] * other.0[1] + self.0[2] * other.0[2]
    }

    /// The vector product.
    #[inline(always)]
    pub fn cross(self, other: Self) -> Self {
        let ([a, b, c], [x, y, z]) = (self.0, other.0);
        Self([b * z - c * y, c * x - a * z, a * y - b * x])
    }

    /// The Euclidean length.
    #[inline(always)]
    pub fn length(self) -> T {
        self.dot(self).sqrt()
    }

    #[inline(always)]
    pub(crate) fn unit(self) -> Self {
        self * (T::of(1.0) / self.length())
    }

    /// The part at right angles to a unit vector.
    #[inline(always)]
    pub(crate) fn across(self, axis: Self) -> Self {
        self - axis * self.dot(axis)
    }
}

impl Vector {
    pub(crate) const ZERO: Self = Self([0.0; 3]);

    /// Some unit vector at right angles to this one.
    pub(crate) fn perpendicular(self) -> Self {
        let [x, y, z] = self.0;
        if x.abs() > z.abs() { Self([-y, x, 0.0]) } else { Self([0.0, -z, y]) }.unit()
    }

    /// The unit vector at right angles to this one, at an angle from [`perpendicular`](Self::perpendicular).
    pub(crate) fn around(self, angle: f64) -> Self {
        let (first, (sine, cosine)) = (self.perpendicular(), angle.sin_cos());
        first * cosine + self.cross(first) * sine
    }

    /// The angle [`around`](Self::around) this unit vector at which another lies.
    pub(crate) fn bearing(self, other: Self) -> f64 {
        let first = self.perpendicular();
        self.cross(first).dot(other).atan2(first.dot(other))
    }

    #[inline(always)]
    pub(crate) fn abs(self) -> Self {
        let [x, y, z] = self.0;
        Self([x.abs(), y.abs(), z.abs()])
    }

    #[inline(always)]
    pub(crate) fn max(self, other: Self) -> Self {
        let ([a, b, c], [x, y, z]) = (self.0, other.0);
        Self([a.max(x), b.max(y), c.max(z)])
    }

    #[inline(always)]
    pub(crate) fn min(self, other: Self) -> Self {
        -(-self).max(-other)
    }
}

impl<T: Scalar> Add for Vector<T> {
    type Output = Self;
    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self([self.0[0] + other.0[0], self.0[1] + other.0[1], self.0[2] + other.0[2]])
    }
}

impl<T: Scalar> Sub for Vector<T> {
    type Output = Self;
    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self([self.0[0] - other.0[0], self.0[1] - other.0[1], self.0[2] - other.0[2]])
    }
}

impl<T: Scalar> Neg for Vector<T> {
    type Output = Self;
    #[inline(always)]
    fn neg(self) -> Self {
        Self([-self.0[0], -self.0[1], -self.0[2]])
    }
}

impl<T: Scalar> Mul<T> for Vector<T> {
    type Output = Self;
    #[inline(always)]
    fn mul(self, factor: T) -> Self {
        Self([self.0[0] * factor, self.0[1] * factor, self.0[2] * factor])
    }
}

/// Where a collider is.
#[derive(Clone, Copy, Debug)]
pub struct Pose<T = f64> {
    /// In the world.
    pub origin: Vector<T>,
    /// The rows of its rotation to the world.
    pub rows: [Vector<T>; 3],
}

impl<T: Scalar> Pose<T> {
    /// From its twelve numbers, in the order of `Kernel::Poses`.
    #[inline(always)]
    pub fn from_fn(mut number: impl FnMut(usize) -> T) -> Self {
        let mut vector = |at: usize| Vector([number(at), number(at + 1), number(at + 2)]);
        Self { origin: vector(0), rows: [vector(3), vector(6), vector(9)] }
    }

    #[inline(always)]
    pub(crate) fn value(&self) -> Pose {
        let [x, y, z] = self.rows;
        Pose { origin: self.origin.value(), rows: [x.value(), y.value(), z.value()] }
    }

    /// A direction that is fixed in the collider, in the world.
    #[inline(always)]
    pub(crate) fn direction(&self, local: Vector) -> Vector<T> {
        self.rotate(Vector::of(local.0))
    }

    /// A point that is fixed in the collider, in the world.
    #[inline(always)]
    pub(crate) fn point(&self, local: Vector) -> Vector<T> {
        self.origin + self.direction(local)
    }

    #[inline(always)]
    pub(crate) fn rotate(&self, local: Vector<T>) -> Vector<T> {
        Vector([self.rows[0].dot(local), self.rows[1].dot(local), self.rows[2].dot(local)])
    }

    #[inline(always)]
    pub(crate) fn local_direction(&self, world: Vector<T>) -> Vector<T> {
        self.rows[0] * world.0[0] + self.rows[1] * world.0[1] + self.rows[2] * world.0[2]
    }

    #[inline(always)]
    pub(crate) fn local_point(&self, world: Vector<T>) -> Vector<T> {
        self.local_direction(world - self.origin)
    }
}

impl Pose {
    /// One collider's part of `poses`.
    #[inline(always)]
    pub fn of(poses: &[f64], collider: usize) -> Self {
        let numbers = &poses[POSE * collider..][..POSE];
        Self::from_fn(|index| numbers[index])
    }
}
