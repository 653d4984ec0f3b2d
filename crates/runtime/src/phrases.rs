//! Names, numbers and tables for people to read.

use dalembert_system::{Coordinate, Description, Diagnostic};

/// The remedy for an expression that has no value.
pub(crate) const UNDEFINED: &str = "look for a division by zero, or a root or logarithm of a negative number";

/// The coordinate that a rate belongs to.
pub(crate) fn coordinate_of_rate(description: &Description, rate: usize) -> &Coordinate {
    let each_rate = description.coordinates.iter().flat_map(|each| std::iter::repeat_n(each, rate_count(each)));
    each_rate.take(rate + 1).last().expect("a rate belongs to a coordinate")
}

pub(crate) fn rate_count(coordinate: &Coordinate) -> usize {
    if coordinate.is_orientation() { 3 } else { 1 }
}

/// "`a`", "`a` and `b`", or "`a`, `b` and `c`", each name once.
pub fn listed<'a>(names: impl IntoIterator<Item = &'a str>) -> String {
    const MOST: usize = 8;
    let mut seen = std::collections::HashSet::new();
    let mut quoted: Vec<String> =
        names.into_iter().filter(|&name| seen.insert(name)).map(|name| format!("`{name}`")).collect();
    if quoted.len() > MOST {
        let more = quoted.drain(MOST - 1..).count();
        quoted.push(format!("{more} more"));
    }
    match quoted.split_last() {
        Some((last, earlier)) if !earlier.is_empty() => format!("{} and {last}", earlier.join(", ")),
        _ => quoted.concat(),
    }
}

/// A number for people to read, to at most this many significant digits.
pub fn readable(value: f64, digits: usize) -> String {
    let rounded: f64 = format!("{value:.*e}", digits.max(1) - 1).parse().unwrap_or(value);
    match rounded.abs() {
        0.0 => "0".into(),
        1e-4..1e9 => rounded.to_string(),
        _ => format!("{rounded:e}"),
    }
}

/// Says when it happened.
pub(crate) fn at_time(t: f64, diagnostic: Diagnostic) -> Diagnostic {
    Diagnostic { message: format!("at t = {}, {}", number(t), diagnostic.message), ..diagnostic }
}

/// A number for a message.
pub(crate) fn number(value: f64) -> String {
    readable(value, 9)
}

/// The names of the displacements, of which an orientation has three, then of the states.
pub(crate) fn variable_names(description: &Description) -> Vec<String> {
    let coordinates = description.coordinates.iter().flat_map(|coordinate| {
        let endings: &[&str] = if coordinate.is_orientation() { &[".rx", ".ry", ".rz"] } else { &[""] };
        endings.iter().map(|ending| format!("{}{ending}", coordinate.name))
    });
    coordinates.chain(description.states.iter().map(|state| state.name.clone())).collect()
}

/// The error for a name that is not `what` it should be. Of the `known` names it offers the most alike.
pub fn unknown_name(name: &str, what: &str, known: &[impl AsRef<str>]) -> Diagnostic {
    let letters: Vec<char> = name.to_lowercase().chars().take(64).collect();
    let likeness = |other: &&str| {
        let other = other.to_lowercase();
        let shared = letters.windows(2).filter(|pair| other.contains(&String::from_iter(*pair))).count();
        (std::cmp::Reverse(shared), other.len().abs_diff(name.len()))
    };
    let mut known: Vec<&str> = known.iter().map(AsRef::as_ref).collect();
    known.sort_by_cached_key(likeness);
    let remedy = if known.is_empty() { "the model has none".into() } else { format!("choose from {}", listed(known)) };
    Diagnostic::error(format!("`{name}` is not {what}")).remedy(remedy)
}
