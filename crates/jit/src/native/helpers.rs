//! The Rust functions that machine code calls for what is no instruction.

use std::mem::MaybeUninit;

use dalembert_expr::Function;
use dalembert_system::{Real, Table, sine};

use super::isa::foreign;
use super::operand::Width;

/// What the [`general`] helper is asked for.
#[derive(Clone, Copy)]
pub(super) enum Request {
    Function(Function),
    Pow,
    Atan2,
    Table { id: u32, order: u8 },
}

impl Request {
    /// As one register's worth.
    pub(super) fn encode(self) -> u64 {
        match self {
            Self::Function(function) => (function as u64) << 8,
            Self::Pow => 1,
            Self::Atan2 => 2,
            Self::Table { id, order } => 3 | u64::from(order) << 8 | u64::from(id) << 32,
        }
    }

    fn decode(code: u64) -> Self {
        match (code as u8, (code >> 8) as u8) {
            (0, function) => Self::Function(Function::ALL[usize::from(function)]),
            (1, _) => Self::Pow,
            (2, _) => Self::Atan2,
            (_, order) => Self::Table { id: (code >> 32) as u32, order },
        }
    }
}

/// A function of where to write, where two operands are, an encoded [`Request`], and the tables.
pub(super) fn general(width: Width) -> *const () {
    match width {
        Width::One => answer::<1> as *const (),
        Width::Two => answer::<2> as *const (),
        Width::Four => answer::<4> as *const (),
        Width::Eight => answer::<8> as *const (),
    }
}

foreign! {
    fn answer<const N: usize>(
        out: &mut MaybeUninit<[f64; N]>,
        a: &[f64; N],
        b: &[f64; N],
        request: u64,
        tables: &&[Table],
    ) {
        out.write(std::array::from_fn(|lane| match Request::decode(request) {
            Request::Function(function) => function.apply(a[lane]),
            Request::Pow => Real::pow(a[lane], b[lane]),
            Request::Atan2 => Real::atan2(a[lane], b[lane]),
            Request::Table { id, order } => tables[id as usize].evaluate(order, a[lane], b[lane]),
        }));
    }
}

/// A function of a block of sines, cosines and their angles, which puts right the results for large angles.
pub(super) fn large_angles(width: Width) -> *const () {
    match width {
        Width::One | Width::Two => mend::<2> as *const (),
        Width::Four => mend::<4> as *const (),
        Width::Eight => mend::<8> as *const (),
    }
}

foreign! {
    fn mend<const N: usize>([sines, cosines, angles]: &mut [[f64; N]; 3]) {
        for lane in 0..N {
            (sines[lane], cosines[lane]) = sine::mended(angles[lane], sines[lane], cosines[lane]);
        }
    }
}
