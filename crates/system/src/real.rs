//! The numbers that kernels are generic over: `f64`, [`Dual`] for exact derivatives, and [`Lanes`] for batches.

mod dual;
mod lanes;
pub mod sine;

use std::ops::{Add, Div, Mul, Neg, Sub};

pub use dual::Dual;
pub use lanes::Lanes;

use crate::Table;

/// A real number, or something that acts as one.
///
/// Do not implement it: it gains a method whenever the model format gains a function.
#[expect(missing_docs, reason = "the elementary functions need no description")]
pub trait Real:
    Copy + Add<Output = Self> + Sub<Output = Self> + Mul<Output = Self> + Div<Output = Self> + Neg<Output = Self>
{
    /// A constant.
    fn of(value: f64) -> Self;

    /// a·b + c, rounded once if the build may use that instruction.
    #[inline(always)]
    fn fma(a: Self, b: Self, c: Self) -> Self {
        a * b + c
    }

    /// `a` where `condition` ≥ 0, otherwise `b`.
    fn select(condition: Self, a: Self, b: Self) -> Self;

    /// The sines and the cosines of several angles, which is quicker than one at a time.
    fn sin_cos<const N: usize>(angles: [Self; N]) -> ([Self; N], [Self; N]);

    /// See [`Table::evaluate`].
    fn table(tables: &[Table], id: usize, order: u8, x: Self, at: Self) -> Self;

    /// The angle of the point (`x`, `self`). A zero counts as +0, because rewriting an expression may flip its sign.
    fn atan2(self, x: Self) -> Self;

    fn pow(self, exponent: Self) -> Self;
    fn tan(self) -> Self;
    fn asin(self) -> Self;
    fn acos(self) -> Self;
    fn atan(self) -> Self;
    fn sinh(self) -> Self;
    fn cosh(self) -> Self;
    fn tanh(self) -> Self;
    fn exp(self) -> Self;
    fn log(self) -> Self;
    fn sqrt(self) -> Self;
}

/// Whether `mul_add` is one instruction in this build. Where it is not, it is a slow library call.
const FUSED: bool = cfg!(any(target_feature = "fma", target_arch = "aarch64"));

macro_rules! as_in_std {
    ($($name:ident $std:ident),*) => {$(
        #[inline(always)]
        fn $name(self) -> Self {
            f64::$std(self)
        }
    )*};
}

impl Real for f64 {
    #[inline(always)]
    fn of(value: f64) -> Self {
        value
    }

    #[inline(always)]
    fn fma(a: Self, b: Self, c: Self) -> Self {
        if FUSED { a.mul_add(b, c) } else { a * b + c }
    }

    #[inline(always)]
    fn select(condition: Self, a: Self, b: Self) -> Self {
        if condition >= 0.0 { a } else { b }
    }

    #[inline(always)]
    fn sin_cos<const N: usize>(angles: [Self; N]) -> ([Self; N], [Self; N]) {
        sine::sin_cos_each::<FUSED, N>(angles)
    }

    #[inline]
    fn table(tables: &[Table], id: usize, order: u8, x: Self, at: Self) -> Self {
        tables[id].evaluate(order, x, at)
    }

    #[inline]
    fn atan2(self, x: Self) -> Self {
        f64::atan2(self + 0.0, x + 0.0)
    }

    #[inline]
    fn pow(self, exponent: Self) -> Self {
        self.powf(exponent)
    }

    as_in_std!(tan tan, asin asin, acos acos, atan atan, sinh sinh, cosh cosh, tanh tanh, exp exp, log ln, sqrt sqrt);
}
