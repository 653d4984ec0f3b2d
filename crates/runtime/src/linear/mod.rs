//! The factorisations that run inside a step. They are ours, where all else uses nalgebra, because they must work in
//! place at sizes that change with the mode, keep their pivots from one call to the next, and skip zeros.

mod lu;
mod mass;
mod span;

pub(crate) use lu::Lu;
pub(crate) use mass::Mass;
pub(crate) use span::{INDEPENDENT, Span};

#[inline]
pub(crate) fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).fold(0.0, |sum, (a, b)| sum + a * b)
}

pub(crate) fn norm(a: &[f64]) -> f64 {
    dot(a, a).sqrt()
}

/// The largest magnitude; NaN is passed over.
#[inline]
pub(crate) fn largest(a: &[f64]) -> f64 {
    a.iter().fold(0.0, |most, a| if a.abs() > most { a.abs() } else { most })
}

/// `sum += factor · term`
#[inline]
pub(crate) fn add_scaled(sum: &mut [f64], factor: f64, term: &[f64]) {
    for (sum, term) in sum.iter_mut().zip(term) {
        *sum += factor * term;
    }
}

/// Makes `values` hold `length` zeros, keeping its allocation.
#[inline]
pub(crate) fn zero(values: &mut Vec<f64>, length: usize) {
    values.clear();
    values.resize(length, 0.0);
}

/// A number from −½ to ½ that follows no pattern in its index, for a direction that favours no symmetry.
pub(crate) fn scatter(index: usize) -> f64 {
    (index as f64).sin() / 2.0
}
