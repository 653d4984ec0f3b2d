//! Several numbers that go through a kernel side by side.

use std::array::from_fn;
use std::cell::RefCell;
use std::ops::{Add, Div, Mul, Neg, Sub};

use crate::{Real, Table};

/// The same quantity in each of [`Lanes::COUNT`] independent evaluations.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(C, align(64))]
pub struct Lanes(pub [f64; Lanes::COUNT]);

impl Lanes {
    /// How many there are: one cache line, and the widest vector register.
    pub const COUNT: usize = 8;

    /// Runs a kernel on plain numbers, for each lane in turn.
    pub(crate) fn one_at_a_time(
        inputs: &[Self],
        constants: &[Self],
        outputs: &mut [Self],
        kernel: impl Fn(&[f64], &[f64], &mut [f64]),
    ) {
        thread_local! {
            static LANE: RefCell<Vec<f64>> = const { RefCell::new(Vec::new()) };
        }
        LANE.with_borrow_mut(|values| {
            for lane in 0..Self::COUNT {
                values.clear();
                values.extend(inputs.iter().chain(constants).chain(&*outputs).map(|lanes| lanes.0[lane]));
                let (given, results) = values.split_at_mut(inputs.len() + constants.len());
                kernel(&given[..inputs.len()], &given[inputs.len()..], results);
                outputs.iter_mut().zip(results).for_each(|(output, result)| output.0[lane] = *result);
            }
        });
    }
}

macro_rules! operators {
    ($($trait:ident $method:ident),*) => {$(
        impl $trait for Lanes {
            type Output = Self;
            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self(from_fn(|lane| self.0[lane].$method(other.0[lane])))
            }
        }
    )*};
}

operators!(Add add, Sub sub, Mul mul, Div div);

impl Neg for Lanes {
    type Output = Self;
    #[inline(always)]
    fn neg(self) -> Self {
        Self(from_fn(|lane| -self.0[lane]))
    }
}

macro_rules! lane_by_lane {
    ($($name:ident($first:ident $(, $rest:ident)*);)*) => {$(
        #[inline]
        fn $name($first: Self $(, $rest: Self)*) -> Self {
            Self(from_fn(|lane| <f64 as Real>::$name($first.0[lane] $(, $rest.0[lane])*)))
        }
    )*};
}

impl Real for Lanes {
    #[inline(always)]
    fn of(value: f64) -> Self {
        Self([value; Self::COUNT])
    }

    #[inline]
    fn sin_cos<const N: usize>(angles: [Self; N]) -> ([Self; N], [Self; N]) {
        let results = angles.map(|angle| Real::sin_cos(angle.0));
        (results.map(|(sines, _)| Self(sines)), results.map(|(_, cosines)| Self(cosines)))
    }

    fn table(tables: &[Table], id: usize, order: u8, x: Self, at: Self) -> Self {
        Self(from_fn(|lane| tables[id].evaluate(order, x.0[lane], at.0[lane])))
    }

    lane_by_lane! {
        fma(a, b, c); select(condition, a, b); atan2(self, x); pow(self, exponent);
        tan(self); asin(self); acos(self); atan(self); sinh(self); cosh(self); tanh(self);
        exp(self); log(self); sqrt(self);
    }
}
