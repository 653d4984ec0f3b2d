//! Instants, and their rounding.

/// Times this near `t` are the same instant, differently rounded.
pub(crate) fn slack(t: f64) -> f64 {
    8.0 * f64::EPSILON * t.abs()
}

/// A period as the fraction that its author meant, so that three times 0.3 is the 0.9 that they would write.
#[derive(Clone, Copy)]
pub(crate) struct Period {
    numerator: f64,
    denominator: f64,
}

impl Period {
    pub(crate) const WHOLE: Self = Self { numerator: 1.0, denominator: 1.0 };

    pub(crate) fn new(length: f64) -> Self {
        let decimals = (0..=9).map(|digits| 10_f64.powi(digits));
        let mut fractions = decimals
            .chain([length.recip().round()])
            .map(|denominator| Self { numerator: (length * denominator).round(), denominator });
        let is_meant = |period: &Self| (period.times(1.0) - length).abs() <= 2.0 * f64::EPSILON * length;
        fractions.find(is_meant).unwrap_or(Self { numerator: length, denominator: 1.0 })
    }

    pub(crate) fn times(self, count: f64) -> f64 {
        count * self.numerator / self.denominator
    }
}
