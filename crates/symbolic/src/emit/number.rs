//! Finds the shortest way to write a number: 9.81, 1/6, 2π/3, √3/2.

use std::f64::consts::PI;

/// Arithmetic on a model's numbers leaves errors up to about this share.
const ROUNDING: f64 = 2e-15;
/// A decimal with more digits may well be something else.
const FEW_DIGITS: usize = 8;
/// A typeset decimal with more digits than the first is rounded to the second.
const FULL_DIGITS: usize = 12;
const READ_DIGITS: usize = 6;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Irrational {
    Pi,
    Root(u8),
}

/// above · irrational / below
#[derive(Debug, PartialEq)]
pub(super) struct Number {
    /// A decimal, perhaps with an exponent: `1.5e-9`.
    pub(super) above: String,
    pub(super) irrational: Option<Irrational>,
    pub(super) below: u32,
}

impl Number {
    /// The size of a value. Halves, quarters and so on suit a part of a formula, but not a number on its own.
    pub(super) fn new(value: f64, is_part: bool) -> Self {
        let value = value.abs();
        let fraction = |(above, below): (u32, u32), irrational| Self { above: above.to_string(), irrational, below };
        if !value.is_finite() {
            return fraction((u32::from(value.is_infinite()), 0), None);
        }
        if let Some(simple @ (1..16, 2 | 4 | 8 | 16)) = ratio(value).filter(|_| is_part) {
            return fraction(simple, None);
        }
        let short =
            [FEW_DIGITS, 14].map(|digits| rounded(value, digits)).map(|near| is_close(near, value).then_some(near));
        let irrationals = [Irrational::Pi, Irrational::Root(2), Irrational::Root(3), Irrational::Root(5)];
        let mut units = [None].into_iter().chain(irrationals.map(Some));
        let exact = units.find_map(|unit| Some(fraction(ratio(value / size(unit))?, unit)));
        exact.filter(|_| short[0].is_none()).unwrap_or_else(|| {
            let value = short[0].or(short[1]).unwrap_or(value);
            Self { above: decimal(value), irrational: None, below: 1 }
        })
    }

    /// A decimal that fills all its digits is the result of arithmetic, and a reader needs only the first.
    pub(super) fn for_reading(self) -> Self {
        match self.above.parse() {
            Ok(value) if rounded(value, FULL_DIGITS) != value => {
                Self { above: decimal(rounded(value, READ_DIGITS)), ..self }
            }
            _ => self,
        }
    }
}

fn rounded(value: f64, digits: usize) -> f64 {
    format!("{value:.*e}", digits - 1).parse().unwrap_or(value)
}

fn decimal(value: f64) -> String {
    if value == 0.0 || (1e-4..1e9).contains(&value) { value.to_string() } else { format!("{value:e}") }
}

fn size(unit: Option<Irrational>) -> f64 {
    match unit {
        None => 1.0,
        Some(Irrational::Pi) => PI,
        Some(Irrational::Root(square)) => f64::from(square).sqrt(),
    }
}

fn is_close(a: f64, b: f64) -> bool {
    (a - b).abs() <= ROUNDING * b
}

/// The value as a quotient of small whole numbers, from its continued fraction.
fn ratio(value: f64) -> Option<(u32, u32)> {
    let (mut rest, mut before, mut best) = (value, (0.0, 1.0), (1.0, 0.0));
    loop {
        let whole = rest.floor();
        (before, best) = (best, (whole * best.0 + before.0, whole * best.1 + before.1));
        if !(best.0 <= 1e4 && best.1 <= 1e3) {
            return None;
        }
        if is_close(best.0 / best.1, value) {
            return Some((best.0 as u32, best.1 as u32));
        }
        rest = (rest - whole).recip();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_take_their_usual_form() {
        let form = |value| {
            let Number { above, irrational, below } = Number::new(value, true);
            (above.parse::<f64>().unwrap(), irrational, below)
        };
        assert_eq!(form(0.1 + 0.2), (0.3, None, 1));
        assert_eq!(form(-4.0 / 6.0), (2.0, None, 3));
        assert_eq!(form(0.75), (3.0, None, 4));
        assert_eq!(form(120_f64.to_radians()), (2.0, Some(Irrational::Pi), 3));
        assert_eq!(form(30_f64.to_radians().cos()), (1.0, Some(Irrational::Root(3)), 2));
        assert_eq!(form(1.0 + 1e-12), (1.000000000001, None, 1));
    }

    #[test]
    fn any_number_reads_back_to_rounding() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..2000 {
            let ratio = f64::from(random.u32(0..500)) / f64::from(random.u32(1..500));
            for value in [ratio, ratio * PI, random.f64() * 10_f64.powi(random.i32(-300..300))] {
                let Number { above, irrational, below } = Number::new(value, random.bool());
                let read = above.parse::<f64>().unwrap() * size(irrational) / f64::from(below);
                assert!((read - value).abs() <= 3e-15 * value, "{value} became {read}");
            }
        }
    }
}
