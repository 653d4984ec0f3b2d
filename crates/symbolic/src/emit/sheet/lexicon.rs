//! The letters by which textbooks write the quantities that a model names in words: `box_mass` is m with the subscript box.

use dalembert_expr::Map;

use super::Name;
use crate::emit::alphabet::{ascii, is_greek};

const LETTERS: [(&str, &str); 22] = [
    ("mass", "m"),
    ("inertia", "J"),
    ("density", "rho"),
    ("length", "l"),
    ("radius", "r"),
    ("width", "w"),
    ("height", "h"),
    ("distance", "d"),
    ("area", "A"),
    ("angle", "theta"),
    ("speed", "v"),
    ("velocity", "v"),
    ("frequency", "f"),
    ("gravity", "g"),
    ("force", "F"),
    ("torque", "tau"),
    ("pressure", "P"),
    ("stiffness", "k"),
    ("damping", "c"),
    ("friction", "mu"),
    ("restitution", "e"),
    ("gain", "K"),
];

/// Letters that the derivation itself needs.
const OURS: [&str; 6] = ["t", "T", "V", "L", "H", "\\pi"];

/// How often each form is wanted by one of the model's names.
pub(super) struct Lexicon(Map<String, usize>);

impl Lexicon {
    pub(super) fn new<'a>(names: impl Iterator<Item = &'a str>) -> Self {
        let mut counts: Map<String, usize> = OURS.map(|form| (form.to_owned(), 1)).into_iter().collect();
        for name in names.flat_map(|name| [Some(Name::of(name)), lettered(name)]).flatten() {
            *counts.entry(name.latex()).or_default() += 1;
        }
        Self(counts)
    }

    /// One of the model's names, with its letter if that is like no other.
    pub(super) fn name(&self, written: &str) -> Name {
        lettered(written).filter(|name| self.0.get(&name.latex()) == Some(&1)).unwrap_or_else(|| Name::of(written))
    }
}

/// None if the name begins with its letter already, or has no word that stands for one.
fn lettered(written: &str) -> Option<Name> {
    let (owner, own) = written.rsplit_once('.').unwrap_or(("", written));
    let own = ascii(own);
    let mut words = Vec::from_iter(own.split('_'));
    let split = |word: &'_ str| word.len() - word.bytes().rev().take_while(u8::is_ascii_digit).count();
    let is_letter = |word: &str| word.len() == 1 || is_greek(word);
    if words.contains(&"") || is_letter(&words[0][..split(words[0])]) {
        return None;
    }
    let (place, letter, digits) = words.iter().enumerate().rev().find_map(|(place, word)| {
        let (stem, digits) = word.split_at(split(word));
        let letter = LETTERS.iter().find(|entry| entry.0 == stem).map(|entry| entry.1);
        Some((place, letter.or(Some(stem).filter(|stem| is_letter(stem)))?, digits))
    })?;
    words.remove(place);
    let subscripts = words.into_iter().chain([digits, owner]).filter(|word| !word.is_empty());
    let name = subscripts.fold(Name::label(letter), |name, word| name.sub(&Name::label(word)));
    Some(name.standing_for(&Name::of(written)))
}

/// Where a parameter stands in a product, as in μ m g l.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Rank {
    Coefficient,
    Mass,
    /// An inertia, a stiffness or a damping.
    Modulus,
    Gravity,
    Other,
}

impl Rank {
    /// As its letter suggests.
    pub(super) fn of(name: &Name) -> Self {
        match name.base() {
            "\\mu" | "e" => Self::Coefficient,
            "m" | "M" | "\\rho" => Self::Mass,
            "I" | "J" | "k" | "K" | "c" | "E" => Self::Modulus,
            "g" => Self::Gravity,
            _ => Self::Other,
        }
    }
}
