//! What the runtime adds to the kernels is written once, for values and for their derivatives along a direction.

use dalembert_collision::{Dual, Pose, Scalar};
use dalembert_system::POSE;

/// A value alone, or one with its derivative.
pub(super) trait Number: Scalar {
    fn read(from: Varied, index: usize) -> Self;

    /// The part that is being worked out: the derivative if it has one, and else the value.
    fn result(self) -> f64;
}

impl Number for f64 {
    #[inline(always)]
    fn read(from: Varied, index: usize) -> Self {
        from.values[index]
    }

    #[inline(always)]
    fn result(self) -> f64 {
        self
    }
}

impl Number for Dual<f64> {
    #[inline(always)]
    fn read(from: Varied, index: usize) -> Self {
        Self { value: from.values[index], slope: from.slopes.get(index).copied().unwrap_or(0.0) }
    }

    #[inline(always)]
    fn result(self) -> f64 {
        self.slope
    }
}

/// Some values and their derivatives. Those beyond the end of `slopes` are zero.
#[derive(Clone, Copy)]
pub(super) struct Varied<'a> {
    pub(super) values: &'a [f64],
    pub(super) slopes: &'a [f64],
}

impl<'a> Varied<'a> {
    #[inline(always)]
    pub(super) fn fixed(values: &'a [f64]) -> Self {
        Self { values, slopes: &[] }
    }

    #[inline(always)]
    pub(super) fn get<T: Number>(self, index: usize) -> T {
        T::read(self, index)
    }

    /// If these are the colliders' poses.
    #[inline(always)]
    pub(super) fn pose<T: Number>(self, collider: usize) -> Pose<T> {
        Pose::from_fn(|index| self.get(POSE * collider + index))
    }
}

/// A direction of the inputs, and one of the constants.
#[derive(Clone, Copy, Default)]
pub(super) struct Direction<'a> {
    pub(super) inputs: &'a [f64],
    pub(super) constants: &'a [f64],
}
