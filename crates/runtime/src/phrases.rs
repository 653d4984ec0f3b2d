//! Names and numbers for messages.

use dalembert_system::{Coordinate, Description};

/// The coordinate that a rate belongs to.
pub(crate) fn coordinate_of_rate(description: &Description, rate: usize) -> &Coordinate {
    let each_rate = description.coordinates.iter().flat_map(|each| std::iter::repeat_n(each, rate_count(each)));
    each_rate.take(rate + 1).last().expect("a model has a coordinate")
}

pub(crate) fn rate_count(coordinate: &Coordinate) -> usize {
    if coordinate.is_orientation() { 3 } else { 1 }
}

/// A number to at most nine digits, with no trailing zeros.
pub(crate) fn number(value: f64) -> String {
    let rounded: f64 = format!("{value:.8e}").parse().unwrap_or(value);
    if rounded == 0.0 || (1e-4..1e9).contains(&rounded.abs()) {
        format!("{}", rounded + 0.0)
    } else {
        format!("{rounded:e}")
    }
}

/// "`a`", "`a` and `b`", or "`a`, `b` and `c`", each name once.
pub(crate) fn listed<'a>(names: impl IntoIterator<Item = &'a str>) -> String {
    const MOST: usize = 8;
    let mut quoted: Vec<String> = Vec::new();
    for name in names.into_iter().map(|name| format!("`{name}`")) {
        if !quoted.contains(&name) {
            quoted.push(name);
        }
    }
    if quoted.len() > MOST {
        let more = quoted.drain(MOST - 1..).count();
        quoted.push(format!("{more} more"));
    }
    match quoted.split_last() {
        Some((last, earlier)) if !earlier.is_empty() => format!("{} and {last}", earlier.join(", ")),
        _ => quoted.concat(),
    }
}
