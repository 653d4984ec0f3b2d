//! What a row's gradient is measured against, since a gradient can vanish by itself at a singular pose.

use super::Sizes;
use crate::equations::{RowBuffer, Rows};
use crate::linear::scatter;
use crate::state::State;

/// The cosine of a right angle, or the sine of a straight one, comes out no larger than this.
const ROUNDED_ZERO: f64 = 2.0 * f64::EPSILON;

/// A mechanism may start in a singular pose. Its gradients are then measured against this share of their change over
/// its own size, which is far above their rounding and far below any true gradient.
const OF_CURVATURE: f64 = 1e-8;

/// A peak fades by this factor in each step, unless the gradient has fallen below the second share of it: steps grow
/// short near a singular pose, and the peak must outlast them.
const FADING: (f64, f64) = (0.9, 1e-2);

#[derive(Clone)]
pub(crate) struct Gradients {
    /// For a constraint's row, how steep it has lately been.
    peaks: Vec<f64>,
    /// The longest lever that a rounded zero in an angle's entry may have been multiplied by.
    lever: f64,
}

impl Gradients {
    pub(super) fn new(start: &State, sizes: &Sizes) -> Self {
        let (description, constraints) = (start.description(), start.topology().constraint_rows());
        let mut peaks = vec![0.0; description.rows.len()];
        if !constraints.is_empty() {
            let shift: Vec<f64> = sizes.units().iter().zip(1..).map(|(unit, n)| unit * scatter(n)).collect();
            let (direction, fixed) = (start.direction_of(&shift), vec![0.0; start.constants().len()]);
            let mut buffer = RowBuffer::new(description);
            let changes = buffer.along(start, constraints, &direction, &fixed);
            for &row in constraints.iter().filter(|&&row| changes.steepness(row).is_finite()) {
                peaks[row] = OF_CURVATURE * changes.steepness(row);
            }
        }
        // A body that is far larger than the rest must not make their levers look like rounding.
        Self { peaks, lever: sizes.extent().map_or(0.0, |extent| extent.min(1e3)) }
    }

    pub(super) fn observe(&mut self, rows: &Rows) {
        for &row in rows.state().topology().constraint_rows() {
            let (now, peak) = (rows.steepness(row), self.peaks[row]);
            self.peaks[row] = now.max(if now > FADING.1 * peak { FADING.0 * peak } else { peak });
        }
    }

    /// How many times steeper than now the rows of an element have lately been; at least 1.
    #[inline]
    pub(crate) fn fading(&self, rows: &Rows, element: &[usize]) -> f64 {
        let peak = element.iter().filter_map(|&row| self.peaks.get(row).copied()).fold(0.0, f64::max);
        if peak == 0.0 {
            return 1.0;
        }
        let now = element.iter().map(|&row| rows.steepness(row)).fold(ROUNDED_ZERO * peak, f64::max);
        (peak / now).max(1.0)
    }

    /// Whether a gradient is only what rounding leaves of directions at right angles.
    #[inline]
    pub(crate) fn is_rounded_zero(&self, rows: &Rows, row: usize) -> bool {
        rows.gradient(row).all(|(rate, entry)| {
            entry.abs()
                <= ROUNDED_ZERO * if rows.state().topology().seat_of_rate(rate).is_angle { self.lever } else { 1.0 }
        })
    }
}
