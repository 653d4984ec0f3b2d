//! The Rust functions that machine code calls for what is no instruction.

use std::mem::MaybeUninit;

use dalembert_expr::Function;
use dalembert_system::{Real, Table, sin_cos_each};

use super::assembler::Width;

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
        Width::Four => answer::<4> as *const (),
        Width::Eight => answer::<8> as *const (),
    }
}

extern "sysv64" fn answer<const N: usize>(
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

/// How many scalar angles one call of [`sines`] can take.
pub(super) fn most_angles(has_evex: bool) -> usize {
    if has_evex { 8 } else { 4 }
}

/// A function of where to write the sines and then the cosines, and of either `count` scalar angles (a power of two)
/// or a pointer to one angle's lanes. Those for eight numbers need AVX-512.
pub(super) fn sines(width: Width, count: usize) -> *const () {
    match (width, count) {
        (Width::One, 1) => one_angle as *const (),
        (Width::One, 2) => two_angles as *const (),
        (Width::One, 4) => four_angles as *const (),
        (Width::One, _) => eight_angles as *const (),
        (Width::Four, _) => four_lanes as *const (),
        (Width::Eight, _) => eight_lanes as *const (),
    }
}

macro_rules! sine_helpers {
    ($($features:literal $name:ident($($argument:ident: $type:ty),*) -> $count:literal of $angles:expr;)*) => {$(
        #[target_feature(enable = $features)]
        extern "sysv64" fn $name(out: &mut MaybeUninit<[[f64; $count]; 2]>, $($argument: $type),*) {
            out.write(sin_cos_each::<true, $count>($angles).into());
        }
    )*};
}

sine_helpers! {
    "avx2,fma" one_angle(a: f64) -> 1 of [a];
    "avx2,fma" two_angles(a: f64, b: f64) -> 2 of [a, b];
    "avx2,fma" four_angles(a: f64, b: f64, c: f64, d: f64) -> 4 of [a, b, c, d];
    "avx2,fma" four_lanes(angle: &[f64; 4]) -> 4 of *angle;
    "avx512f,avx512vl" eight_lanes(angle: &[f64; 8]) -> 8 of *angle;
    "avx512f,avx512vl" eight_angles(a: f64, b: f64, c: f64, d: f64, e: f64, f: f64, g: f64, h: f64)
        -> 8 of [a, b, c, d, e, f, g, h];
}
