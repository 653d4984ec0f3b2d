//! Differentiates a program, by interpreting it on dual numbers whose parts are symbols.

use std::ops::{Add, Div, Mul, Neg, Sub};

use dalembert_expr::{Expr, Graph, Kind, Program};
use dalembert_system::{Dual, Real, Table};

use crate::interpreter::Machine;

/// A program reads its inputs and constants, and a tangent their directions too.
pub(crate) const ARRAYS: usize = 4;

/// The program of the slopes of `program`'s outputs, which reads the direction of array i from array i + 2.
pub(crate) fn differentiate(program: &Program) -> Program {
    let symbol = |array: usize, index: usize| Symbol(Expr::input(Kind::Other, index * ARRAYS + array));
    let read = |array, index| Dual { value: symbol(array, index), slope: symbol(array + 2, index) };
    let trace = || {
        let slopes: Vec<Expr> = Machine::new(read, &[]).outputs(program).iter().map(|dual| dual.slope.0).collect();
        Program::with_places(&slopes, |input| ((input.index % ARRAYS as u32) as u8, input.index / ARRAYS as u32))
    };
    Graph::with_limit(usize::MAX).enter(trace).expect("a tangent is at most 30 times the size of its limited program")
}

#[derive(Clone, Copy)]
struct Symbol(Expr);

macro_rules! as_for_expr {
    ($($name:ident($first:ident $(, $rest:ident)*);)*) => {$(
        fn $name($first: Self $(, $rest: Self)*) -> Self {
            Self(Expr::$name($first.0 $(, $rest.0)*))
        }
    )*};
}

macro_rules! operators {
    ($($trait:ident $method:ident($($other:ident)?)),*) => {$(
        impl $trait for Symbol {
            type Output = Self;
            as_for_expr!($method(self $(, $other)?););
        }
    )*};
}

operators!(Add add(other), Sub sub(other), Mul mul(other), Div div(other), Neg neg());

impl Real for Symbol {
    fn of(value: f64) -> Self {
        Self(Expr::from(value))
    }

    fn sin_cos<const N: usize>(angles: [Self; N]) -> ([Self; N], [Self; N]) {
        (angles.map(|angle| Self(angle.0.sin())), angles.map(|angle| Self(angle.0.cos())))
    }

    fn table(_: &[Table], id: usize, order: u8, x: Self, at: Self) -> Self {
        Self(Expr::table(id, order.into(), x.0, at.0))
    }

    as_for_expr! {
        select(condition, a, b); atan2(self, x); pow(self, exponent);
        tan(self); asin(self); acos(self); atan(self); sinh(self); cosh(self); tanh(self);
        exp(self); log(self); sqrt(self);
    }
}
