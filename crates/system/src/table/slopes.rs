//! The slopes at a table's points, written once for numbers and for the symbols of points that may move.

use std::ops::{Add, Div, Mul, Sub};

use super::{Beyond, Interpolation, spline};

/// What [`slopes`] can be worked out in.
pub trait Number:
    Copy + From<f64> + Add<Output = Self> + Sub<Output = Self> + Mul<Output = Self> + Div<Output = Self>
{
    /// Its size.
    #[must_use]
    fn abs(self) -> Self;

    /// `then` if it is above `level`. The one that is not chosen may be NaN.
    #[must_use]
    fn if_above(self, level: Self, then: Self, otherwise: Self) -> Self;
}

impl Number for f64 {
    fn abs(self) -> Self {
        Self::abs(self)
    }

    fn if_above(self, level: Self, then: Self, otherwise: Self) -> Self {
        if self > level { then } else { otherwise }
    }
}

/// The slope at each point, from the width and the chord's slope of each piece. None if the pieces are straight.
pub fn slopes<N: Number>(widths: &[N], chords: &[N], interpolation: Interpolation, beyond: Beyond) -> Option<Vec<N>> {
    match (interpolation, beyond) {
        _ if widths.len() < 2 => None,
        (Interpolation::Linear, _) => None,
        (Interpolation::Akima, _) => Some(akima(chords)),
        (Interpolation::Spline, Beyond::Periodic) => Some(spline::periodic_slopes(widths, chords)),
        (Interpolation::Spline, _) => Some(spline::not_a_knot_slopes(widths, chords)),
    }
}

/// Akima's slope at each point: a mean of the chords beside it that leans to the side on which the data is straighter.
fn akima<N: Number>(chords: &[N]) -> Vec<N> {
    let n = N::from;
    // Two more chords at each end continue the trend of the last two.
    let onward = |near: N, far: N| [n(2.0) * near - far, n(3.0) * near - n(2.0) * far];
    let [before, first] = onward(chords[0], chords[1]);
    let after = onward(chords[chords.len() - 1], chords[chords.len() - 2]);
    let slope = |m: &[N]| {
        let (left_bend, right_bend) = ((m[1] - m[0]).abs(), (m[3] - m[2]).abs());
        // At a corner between two straight stretches both bends are rounding. Only nearby data sets that scale.
        let rounding = n(1e-9) * (m[2] - m[1]).abs() + n(1e-14) * (m[1].abs() + m[2].abs());
        let bend = left_bend + right_bend;
        bend.if_above(rounding, m[1] + left_bend / bend * (m[2] - m[1]), n(0.5) * (m[1] + m[2]))
    };
    [&[first, before], chords, &after].concat().windows(4).map(slope).collect()
}
