//! The least, the greatest and the root mean square of a column's rows.

/// The largest that a value may be once it is scaled.
const HEADROOM: f64 = 1e100;

/// Gathers a column's values one at a time.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Spread {
    /// The least so far.
    pub min: f64,
    /// The greatest so far.
    pub max: f64,
    count: u64,
    /// Values are multiplied by this before they are squared, so that neither huge nor tiny ones are lost.
    factor: f64,
    squares: f64,
}

impl Default for Spread {
    fn default() -> Self {
        Self { min: f64::INFINITY, max: f64::NEG_INFINITY, count: 0, factor: f64::MIN_POSITIVE.recip(), squares: 0.0 }
    }
}

impl Spread {
    /// Takes in a finite value.
    #[inline]
    pub(crate) fn add(&mut self, value: f64) {
        self.min = if value < self.min { value } else { self.min };
        self.max = if value > self.max { value } else { self.max };
        // A value that grows steadily would otherwise change the factor in every row.
        if (value * self.factor).abs() > HEADROOM {
            let factor = 2_f64.powi(-(value.abs().log2().min(1000.0) as i32));
            (self.squares, self.factor) = (self.squares * (factor / self.factor).powi(2), factor);
        }
        (self.squares, self.count) = (self.squares + (value * self.factor).powi(2), self.count + 1);
    }

    /// The root mean square; not a number if there were no values.
    pub(crate) fn rms(&self) -> f64 {
        (self.squares / self.count as f64).sqrt() / self.factor
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_root_mean_square_holds_at_any_size() {
        for size in [1e-300, 1e-200, 1.0, 1e200, 1e307] {
            let mut spread = super::Spread::default();
            [0.0, 3.0, 0.0, -4.0].into_iter().for_each(|value| spread.add(value * size));
            assert!((spread.rms() / size - 2.5).abs() < 1e-15);
            assert_eq!((spread.min, spread.max), (-4.0 * size, 3.0 * size));
        }
    }
}
