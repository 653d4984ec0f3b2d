//! A function of one variable, given by points.

use serde::{Deserialize, Serialize};

/// A piecewise cubic.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Table {
    /// The points at which the polynomial changes, ascending.
    knots: Vec<f64>,
    /// One more than the knots: `[origin, c₀, c₁, c₂, c₃]`, in powers of x − origin.
    pieces: Vec<[f64; 5]>,
}

impl Table {
    /// The derivative of this order, at `x`, of the polynomial that holds at `at`.
    pub fn evaluate(&self, order: u8, x: f64, at: f64) -> f64 {
        let [origin, c0, c1, c2, c3] = self.pieces[self.knots.partition_point(|&knot| knot <= at)];
        let d = x - origin;
        match order {
            0 => c0 + d * (c1 + d * (c2 + d * c3)),
            1 => c1 + d * (2.0 * c2 + d * 3.0 * c3),
            2 => 2.0 * c2 + d * 6.0 * c3,
            3 => 6.0 * c3,
            _ => 0.0,
        }
    }

    /// The ends of the stretch on which the polynomial that holds at `at` does; the outer ones are infinite.
    pub fn piece(&self, at: f64) -> (f64, f64) {
        let next = self.knots.partition_point(|&knot| knot <= at);
        let start = next.checked_sub(1).map_or(f64::NEG_INFINITY, |previous| self.knots[previous]);
        (start, self.knots.get(next).copied().unwrap_or(f64::INFINITY))
    }
}
