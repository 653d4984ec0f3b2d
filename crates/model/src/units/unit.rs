//! The units that a number may carry, and how they are spelt.

use std::f64::consts::{PI, TAU};

use dalembert_diagnostic::Diagnostic;

use super::Dimension;
use crate::{
    syntax::continues_name,
    text::{is_minus, quoted},
};

/// A size in SI. The power of ten is kept apart, so that `100 ms` is the number nearest to 0.1.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Unit {
    factor: f64,
    decades: i32,
    pub(crate) dimension: Dimension,
}

const fn unit(factor: f64, decades: i32, dimension: Dimension) -> Unit {
    Unit { factor, decades, dimension }
}

/// Of these powers of mass, length, time and current.
const fn electric(mass: i8, length: i8, time: i8, current: i8) -> Unit {
    unit(1.0, 0, Dimension::new([mass, length, time, current, 0, 0, 0]))
}

const PRESSURE: Dimension = Dimension::of(1, -1, -2);
const INCH: f64 = 0.0254;
const POUND: f64 = 0.453_592_37;
const POUND_FORCE: f64 = POUND * 9.806_65;

const WITH_PREFIXES: [(&str, Unit); 25] = [
    ("m", unit(1.0, 0, Dimension::LENGTH)),
    ("g", unit(1.0, -3, Dimension::MASS)),
    ("s", unit(1.0, 0, Dimension::TIME)),
    ("A", electric(0, 0, 0, 1)),
    ("K", unit(1.0, 0, Dimension::new([0, 0, 0, 0, 1, 0, 0]))),
    ("mol", unit(1.0, 0, Dimension::new([0, 0, 0, 0, 0, 1, 0]))),
    ("cd", unit(1.0, 0, Dimension::new([0, 0, 0, 0, 0, 0, 1]))),
    ("rad", Unit::ONE),
    ("sr", Unit::ONE),
    ("Hz", unit(1.0, 0, Dimension::RATE)),
    ("N", unit(1.0, 0, Dimension::FORCE)),
    ("Pa", unit(1.0, 0, PRESSURE)),
    ("bar", unit(1.0, 5, PRESSURE)),
    ("J", unit(1.0, 0, Dimension::ENERGY)),
    ("W", electric(1, 2, -3, 0)),
    ("C", electric(0, 0, 1, 1)),
    ("V", electric(1, 2, -3, -1)),
    ("F", electric(-1, -2, 4, 2)),
    ("ohm", electric(1, 2, -3, -2)),
    ("\u{3a9}", electric(1, 2, -3, -2)),
    ("\u{2126}", electric(1, 2, -3, -2)),
    ("S", electric(-1, -2, 3, 2)),
    ("Wb", electric(1, 2, -2, -1)),
    ("T", electric(1, 0, -2, -1)),
    ("H", electric(1, 2, -2, -2)),
];

const WITHOUT_PREFIXES: [(&str, Unit); 10] = [
    ("deg", unit(PI / 180.0, 0, Dimension::NONE)),
    ("°", unit(PI / 180.0, 0, Dimension::NONE)),
    ("min", unit(60.0, 0, Dimension::TIME)),
    ("h", unit(3600.0, 0, Dimension::TIME)),
    ("rpm", unit(TAU / 60.0, 0, Dimension::RATE)),
    ("in", unit(INCH, 0, Dimension::LENGTH)),
    ("ft", unit(0.3048, 0, Dimension::LENGTH)),
    ("lb", unit(POUND, 0, Dimension::MASS)),
    ("lbf", unit(POUND_FORCE, 0, Dimension::FORCE)),
    ("psi", unit(POUND_FORCE / (INCH * INCH), 0, PRESSURE)),
];

#[rustfmt::skip]
const PREFIXES: [(&str, i32); 26] = [
    ("q", -30), ("r", -27), ("y", -24), ("z", -21), ("a", -18), ("f", -15), ("p", -12), ("n", -9), ("u", -6),
    ("\u{b5}", -6), ("\u{3bc}", -6), ("m", -3), ("c", -2), ("d", -1), ("da", 1), ("h", 2), ("k", 3), ("M", 6),
    ("G", 9), ("T", 12), ("P", 15), ("E", 18), ("Z", 21), ("Y", 24), ("R", 27), ("Q", 30),
];

/// What people write for units that are spelt otherwise here.
#[rustfmt::skip]
const OTHER_SPELLINGS: [(&str, &str); 20] = [
    ("Nm", "N*m"), ("kNm", "kN*m"), ("Nmm", "N*mm"), ("Ns", "N*s"), ("Nms", "N*m*s"), ("kgm", "kg*m"), ("sec", "s"),
    ("hr", "h"), ("kg", "kg"), ("kN", "kN"), ("mm", "mm"), ("rpm", "rpm"), ("Hz", "Hz"), ("degree", "deg"),
    ("deg", "deg"), ("radian", "rad"), ("inch", "in"), ("lb", "lb"), ("kph", "km/h"), ("ohm", "ohm"),
];

impl Unit {
    pub(crate) const ONE: Self = unit(1.0, 0, Dimension::NONE);

    /// A whole name beats a prefix: `ft` is a foot, and `min` a minute.
    fn named(name: &str) -> Option<Self> {
        let among = |units: &[(&str, Self)], name| units.iter().find(|it| it.0 == name).map(|it| it.1);
        among(&WITHOUT_PREFIXES, name).or(among(&WITH_PREFIXES, name)).or_else(|| {
            PREFIXES.iter().find_map(|&(prefix, decades)| {
                let base = among(&WITH_PREFIXES, name.strip_prefix(prefix)?)?;
                Some(Self { decades: base.decades + decades, ..base })
            })
        })
    }

    /// The unit that is all of `text`.
    pub(crate) fn parse(text: &str) -> Result<Self, Diagnostic> {
        let word = Word::read(text, false)?;
        match word.stopped_at {
            Some(name) => Err(unknown_unit(name)),
            None if word.length < text.len() || text.is_empty() => Err(unknown_unit(text)),
            None => Ok(word.unit),
        }
    }

    /// So many of it, in SI.
    pub(crate) fn times(self, number: f64) -> f64 {
        let (value, scale) = (number * self.factor, 10_f64.powi(self.decades.abs()));
        if self.decades < 0 { value / scale } else { value * scale }
    }

    fn with(self, other: Self, power: i8) -> Option<Self> {
        let dimension = self.dimension.times(other.dimension, power.into())?;
        let decades = Some(self.decades + other.decades * i32::from(power)).filter(|decades| decades.abs() < 300)?;
        Some(unit(self.factor * other.factor.powi(power.into()), decades, dimension))
    }
}

/// A unit's size in SI, its dimension, and its power of angles, which the dimension leaves out.
pub fn si_unit(text: &str) -> Option<(f64, Dimension, i8)> {
    let (unit, names) = (Unit::parse(text).ok()?, Word::read(text, false).ok()?.names);
    let angles = names.iter().filter(|(name, _)| name.ends_with("rad") || ["deg", "°", "rpm"].contains(name));
    Some((unit.times(1.0), unit.dimension, angles.take(9).map(|&(_, divides)| if divides { -1 } else { 1 }).sum()))
}

pub(crate) fn unknown_unit(name: &str) -> Diagnostic {
    let is_meant = |other: &str| [name, name.trim_end_matches('s')].iter().any(|it| it.eq_ignore_ascii_case(other));
    let remedy = OTHER_SPELLINGS.iter().find(|it| is_meant(it.0)).map_or(
        "write one word, such as `N*s/m`, of SI units and `deg`, `min`, `h`, `rpm`, `bar`, `in`, `ft`, `lb`, `lbf` or `psi`"
            .to_owned(),
        |(_, spelling)| format!("write `{spelling}`"),
    );
    Diagnostic::error(format!("unknown unit {}", quoted(name))).remedy(remedy)
}

/// The units at the start of a text, joined by `*`, `/` and `^` with no space.
pub(crate) struct Word<'t> {
    pub(crate) unit: Unit,
    /// In bytes; 0 if the text starts with no unit.
    pub(crate) length: usize,
    /// Each name, and whether it divides.
    pub(crate) names: Vec<(&'t str, bool)>,
    /// The name that comes next in the word, and is no unit.
    pub(crate) stopped_at: Option<&'t str>,
}

impl<'t> Word<'t> {
    /// With `is_continued`, the text follows a unit, and so starts with an operator.
    pub(crate) fn read(text: &'t str, is_continued: bool) -> Result<Self, Diagnostic> {
        let mut word = Self { unit: Unit::ONE, length: 0, names: Vec::new(), stopped_at: None };
        let mut rest = text.strip_prefix('1').filter(|rest| !is_continued && rest.starts_with('/')).unwrap_or(text);
        loop {
            let divides = rest.starts_with('/');
            if is_continued || rest.len() < text.len() {
                let Some(after) = rest.strip_prefix(['*', '/', '·', '⋅']) else { return Ok(word) };
                rest = after;
            }
            let after = rest.trim_start_matches(|c| continues_name(c) && !matches!(c, '²' | '³') || c == '°');
            let name = &rest[..rest.len() - after.len()];
            if name.is_empty() && word.length > 0 && divides && is_bracket_of_units(after) {
                let error = Diagnostic::error("a unit has no brackets");
                return Err(error.remedy("divide by each name in turn, as in `kg/m/s`; to divide by the model's names, put spaces round the `/`"));
            }
            // A call, or a member of something, is no unit.
            if !name.starts_with(|c: char| !c.is_ascii_digit()) || after.starts_with(['(', '.', '@']) {
                return Ok(word);
            }
            let Some(unit) = Unit::named(name) else { return Ok(Self { stopped_at: Some(name), ..word }) };
            let product = power(after)
                .and_then(|(power, after)| Some((word.unit.with(unit, if divides { -power } else { power })?, after)));
            let error = || Diagnostic::error(format!("the power of the unit `{name}` is not a small whole number"));
            (word.unit, rest) = product
                .ok_or_else(|| error().remedy("write it as in `m^2` or `s^-1`, or put the quantity in brackets"))?;
            word.names.push((name, divides));
            word.length = text.len() - rest.len();
        }
    }
}

/// As in `(m*s)`.
fn is_bracket_of_units(text: &str) -> bool {
    let inside = text.strip_prefix('(').map(|rest| &rest[..rest.find(['(', ')']).unwrap_or(0)]);
    inside.is_some_and(|inside| Unit::parse(inside).is_ok())
}

/// The power that starts `text`, which is 1 if none is written, and what follows it.
fn power(text: &str) -> Option<(i8, &str)> {
    if let Some(rest) = text.strip_prefix(['²', '³']) {
        return Some((if text.starts_with('²') { 2 } else { 3 }, rest));
    }
    let Some(signed) = text.strip_prefix('^').or(text.strip_prefix("**")) else { return Some((1, text)) };
    let (sign, digits) = signed.strip_prefix(is_minus).map_or((1, signed), |digits| (-1, digits));
    let rest = digits.trim_start_matches(|c: char| c.is_ascii_digit());
    let size: i8 = digits[..digits.len() - rest.len()].parse().ok()?;
    (!rest.starts_with('.')).then_some((sign * size, rest))
}
