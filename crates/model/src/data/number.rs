//! Numbers as data files write them.

use crate::text::is_minus;

/// A finite number, and what its spelling says of the file's decimal mark.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Written {
    /// It says nothing.
    Plain(f64),
    /// The mark is this one, `.` or `,`.
    Decimal(f64, char),
    /// As in `1,234`: `mark` may set off decimals, or thousands.
    Either { decimal: f64, thousands: f64, mark: char },
}

/// Reads `-1.5e3`, `1.0D+03`, `1,5`, `1.234,5`, `1 234.5` and the like.
pub(crate) fn read(text: &str) -> Option<Written> {
    let (sign, unsigned) =
        text.strip_prefix(is_minus).map_or((1.0, text.strip_prefix('+').unwrap_or(text)), |rest| (-1.0, rest));
    if !unsigned.starts_with(|c: char| c.is_ascii_digit() || c == '.' || c == ',') {
        return None;
    }
    let (mantissa, exponent) = unsigned
        .split_once(['e', 'E', 'd', 'D'])
        .map_or((unsigned, None), |(mantissa, exponent)| (mantissa, Some(exponent)));
    let value = |whole: &str, fraction: &str| {
        let spelt =
            || format!("{}.{fraction}e{}", digits(whole)?, exponent.unwrap_or("0").replace(is_minus, "-")).parse().ok();
        let is_usual = whole.len() + fraction.len() < mantissa.len() || !mantissa.contains('.');
        let value: f64 = unsigned.parse().ok().filter(|_| is_usual).or_else(spelt)?;
        Some(sign * value).filter(|value| value.is_finite())
    };
    let Some(at) = mantissa.rfind(['.', ',']) else { return value(mantissa, "").map(Written::Plain) };
    let (whole, mark, fraction) = (&mantissa[..at], char::from(mantissa.as_bytes()[at]), &mantissa[at + 1..]);
    if !fraction.bytes().all(|byte| byte.is_ascii_digit()) {
        return None;
    }
    if whole.contains(mark) {
        return Some(Written::Decimal(value(mantissa, "")?, if mark == '.' { ',' } else { '.' }));
    }
    let decimal = value(whole, fraction)?;
    let could_be_thousands =
        exponent.is_none() && fraction.len() == 3 && (1..=3).contains(&whole.len()) && !whole.starts_with('0');
    Some(if could_be_thousands {
        Written::Either { decimal, thousands: (decimal * 1e3).round(), mark }
    } else {
        Written::Decimal(decimal, mark)
    })
}

/// The digits of a whole number, which may be set off in threes by one kind of separator.
fn digits(whole: &str) -> Option<String> {
    let Some(separator) = whole.chars().find(|c| !c.is_ascii_digit()) else { return Some(whole.to_owned()) };
    let fits = |(index, group): (usize, &str)| {
        let has_length =
            if index == 0 { (1..=3).contains(&group.len()) && !group.starts_with('0') } else { group.len() == 3 };
        has_length && group.bytes().all(|byte| byte.is_ascii_digit())
    };
    (".,'’ ".contains(separator) && whole.split(separator).enumerate().all(fits)).then(|| whole.replace(separator, ""))
}
