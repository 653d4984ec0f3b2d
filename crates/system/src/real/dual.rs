//! Forward differentiation by dual numbers.

use std::ops::{Add, Div, Mul, Neg, Sub};

use crate::{Real, Table};

/// A value, and its derivative along some direction.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Dual<T = f64> {
    /// The value.
    pub value: T,
    /// Its derivative.
    pub slope: T,
}

/// `product`, but 0 where `factor` is 0. What does not move has no slope, even where a partial derivative is infinite,
/// as that of a square root is at 0.
#[inline]
fn unless_zero<T: Real>(factor: T, product: T) -> T {
    T::select(T::select(factor, -factor, factor), T::of(0.0), product)
}

impl<T: Real> Dual<T> {
    /// A function's `value`, with the slope that its `derivative` gives.
    #[inline]
    fn chain(self, value: T, derivative: T) -> Self {
        Self { value, slope: derivative * self.slope }
    }

    /// A function's `value`, whose derivative is 1 / `divisor`, and may be infinite.
    #[inline]
    fn chain_over(self, value: T, divisor: T) -> Self {
        Self { value, slope: unless_zero(self.slope, self.slope / divisor) }
    }
}

impl<T: Real> Add for Dual<T> {
    type Output = Self;
    #[inline]
    fn add(self, other: Self) -> Self {
        Self { value: self.value + other.value, slope: self.slope + other.slope }
    }
}

impl<T: Real> Sub for Dual<T> {
    type Output = Self;
    #[inline]
    fn sub(self, other: Self) -> Self {
        Self { value: self.value - other.value, slope: self.slope - other.slope }
    }
}

impl<T: Real> Mul for Dual<T> {
    type Output = Self;
    #[inline]
    fn mul(self, other: Self) -> Self {
        Self { value: self.value * other.value, slope: T::fma(self.value, other.slope, self.slope * other.value) }
    }
}

impl<T: Real> Div for Dual<T> {
    type Output = Self;
    #[inline]
    fn div(self, other: Self) -> Self {
        let value = self.value / other.value;
        Self { value, slope: T::fma(-value, other.slope, self.slope) / other.value }
    }
}

impl<T: Real> Neg for Dual<T> {
    type Output = Self;
    #[inline]
    fn neg(self) -> Self {
        Self { value: -self.value, slope: -self.slope }
    }
}

impl<T: Real> Real for Dual<T> {
    #[inline]
    fn of(value: f64) -> Self {
        Self { value: T::of(value), slope: T::of(0.0) }
    }

    #[inline]
    fn fma(a: Self, b: Self, c: Self) -> Self {
        let slope = T::fma(a.value, b.slope, T::fma(a.slope, b.value, c.slope));
        Self { value: T::fma(a.value, b.value, c.value), slope }
    }

    #[inline]
    fn select(condition: Self, a: Self, b: Self) -> Self {
        Self {
            value: T::select(condition.value, a.value, b.value),
            slope: T::select(condition.value, a.slope, b.slope),
        }
    }

    fn sin_cos<const N: usize>(angles: [Self; N]) -> ([Self; N], [Self; N]) {
        let (sines, cosines) = T::sin_cos(angles.map(|angle| angle.value));
        (
            std::array::from_fn(|i| angles[i].chain(sines[i], cosines[i])),
            std::array::from_fn(|i| angles[i].chain(cosines[i], -sines[i])),
        )
    }

    fn table(tables: &[Table], id: usize, order: u8, x: Self, at: Self) -> Self {
        let lookup = |order| T::table(tables, id, order, x.value, at.value);
        x.chain(lookup(order), lookup(order.saturating_add(1)))
    }

    fn atan2(self, x: Self) -> Self {
        let turn = x.value * self.slope - self.value * x.slope;
        let slope = unless_zero(turn, turn / (x.value * x.value + self.value * self.value));
        Self { value: self.value.atan2(x.value), slope }
    }

    fn pow(self, exponent: Self) -> Self {
        let value = self.value.pow(exponent.value);
        let (by_base, by_exponent) = (exponent.value * self.slope, value * exponent.slope);
        let slope = unless_zero(by_base, by_base * self.value.pow(exponent.value - T::of(1.0)))
            + unless_zero(by_exponent, by_exponent * self.value.log());
        Self { value, slope }
    }

    fn tan(self) -> Self {
        let value = self.value.tan();
        self.chain(value, T::of(1.0) + value * value)
    }

    fn asin(self) -> Self {
        self.chain_over(self.value.asin(), (T::of(1.0) - self.value * self.value).sqrt())
    }

    fn acos(self) -> Self {
        self.chain_over(self.value.acos(), -(T::of(1.0) - self.value * self.value).sqrt())
    }

    fn atan(self) -> Self {
        self.chain(self.value.atan(), T::of(1.0) / (T::of(1.0) + self.value * self.value))
    }

    fn sinh(self) -> Self {
        self.chain(self.value.sinh(), self.value.cosh())
    }

    fn cosh(self) -> Self {
        self.chain(self.value.cosh(), self.value.sinh())
    }

    fn tanh(self) -> Self {
        let value = self.value.tanh();
        self.chain(value, T::of(1.0) - value * value)
    }

    fn exp(self) -> Self {
        let value = self.value.exp();
        self.chain(value, value)
    }

    fn log(self) -> Self {
        self.chain_over(self.value.log(), self.value)
    }

    fn sqrt(self) -> Self {
        let value = self.value.sqrt();
        self.chain_over(value, value + value)
    }
}
