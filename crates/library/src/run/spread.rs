//! The least, the greatest and the root mean square of a column's rows.

/// Gathers a column's values one at a time.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Spread {
    /// The least so far.
    pub min: f64,
    /// The greatest so far.
    pub max: f64,
    count: u64,
    /// Values are divided by this before they are squared, so that neither huge nor tiny ones are lost.
    scale: f64,
    squares: f64,
}

impl Default for Spread {
    fn default() -> Self {
        Self { min: f64::INFINITY, max: f64::NEG_INFINITY, count: 0, scale: f64::MIN_POSITIVE, squares: 0.0 }
    }
}

impl Spread {
    /// Takes in a value.
    pub(crate) fn add(&mut self, value: f64) {
        (self.min, self.max, self.count) = (self.min.min(value), self.max.max(value), self.count + 1);
        if value.abs() > self.scale {
            self.squares *= (self.scale / value).powi(2);
            self.scale = value.abs();
        }
        self.squares += (value / self.scale).powi(2);
    }

    /// The root mean square; not a number if there were no values.
    pub(crate) fn rms(&self) -> f64 {
        self.scale * (self.squares / self.count as f64).sqrt()
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_root_mean_square_holds_at_any_size() {
        for size in [1e-200, 1.0, 1e200] {
            let mut spread = super::Spread::default();
            [0.0, 3.0, 0.0, -4.0].into_iter().for_each(|value| spread.add(value * size));
            assert!((spread.rms() / size - 2.5).abs() < 1e-15);
            assert_eq!((spread.min, spread.max), (-4.0 * size, 3.0 * size));
        }
    }
}
