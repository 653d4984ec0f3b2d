//! The shapes that YAML nodes must have: mappings with known keys, lists, words.
//!
//! After an error each of these gives a stand-in, so that reading goes on and finds the file's other errors.

use super::Reader;
use crate::{
    Span,
    grammar::{ANY, Form, Key},
    syntax::digits_around_comma,
    text::{closest, is_minus, one_of, quoted, suggest},
    yaml::{Pair, Value, Yaml},
};

/// A mapping whose keys were checked.
#[derive(Clone, Copy)]
pub(super) struct Fields<'y> {
    pairs: &'y [Pair<'y>],
    form: Form,
}

impl<'y> Fields<'y> {
    /// The first key of the form that applies.
    pub(super) fn form(&self) -> &'static str {
        self.form[0].name
    }

    pub(super) fn get(&self, key: &str) -> Option<&'y Yaml<'y>> {
        self.pair(key).map(|pair| &pair.value)
    }

    /// Each value of a key that repetitions add to.
    pub(super) fn all(&self, key: &'static str) -> impl Iterator<Item = &'y Yaml<'y>> + use<'y> {
        self.pairs.iter().filter(move |pair| pair.key == key).map(|pair| &pair.value)
    }

    pub(super) fn pair(&self, key: &str) -> Option<&'y Pair<'y>> {
        debug_assert!(self.form.iter().any(|known| known.name == key), "`{key}` is not in the grammar");
        self.pairs.iter().find(|pair| pair.key == key)
    }
}

impl Reader<'_> {
    /// Reports that a node is not of the shape wanted.
    pub(super) fn mismatch(&mut self, node: &Yaml, wanted: &str, example: &str) {
        let cause = match &node.value {
            Value::Empty => format!("expected {wanted}, but the value is missing"),
            Value::Scalar { text, .. } => format!("expected {wanted}, but found {}", quoted(text)),
            Value::List(_) => format!("expected {wanted}, but found a list"),
            Value::Map(_) => format!("expected {wanted}, but found a mapping"),
        };
        let lacks_space = wanted.contains("mapping") && node.text().is_some_and(|text| text.contains([':', '=']));
        let remedy = if lacks_space {
            "write `key: value`, with a colon and a space".to_owned()
        } else {
            format!("write {example}")
        };
        self.report.error(node.span, cause, remedy);
    }

    /// The entries of a mapping from the user's names. An empty node has none.
    pub(super) fn named<'y>(&mut self, node: Option<&'y Yaml<'y>>) -> &'y [Pair<'y>] {
        let Some(node) = node else { return &[] };
        let is_empty_list = matches!(&node.value, Value::List(items) if items.is_empty());
        if !matches!(node.value, Value::Map(_)) && !node.is_null() && !is_empty_list {
            self.mismatch(node, "a mapping of names", "`name: value` for each, with no `-`");
        }
        node.pairs()
    }

    /// Reports a key that is really a piece of something else, and says whether it was.
    pub(super) fn stray_key(&mut self, pair: &Pair) -> bool {
        let (key, is_bare) = (quoted(&pair.key), matches!(pair.value.value, Value::Empty));
        let follows_comma = self.report.source.text()[..pair.span.start as usize].strip_suffix(',');
        let follows_digit = follows_comma.is_some_and(|before| before.ends_with(|c: char| c.is_ascii_digit()));
        if is_bare && follows_digit && pair.key.starts_with(|c: char| c.is_ascii_digit()) {
            let span = Span::new(pair.span.start as usize - 2, pair.span.end as usize);
            self.report.error(
                span,
                format!("a comma in a number makes {key} a key of its own"),
                "write decimals with a point",
            );
        } else if is_bare && pair.key.contains([':', '=']) {
            self.report.error(
                pair.span,
                format!("{key} is read as a key with no value"),
                "write `key: value`, with a colon and a space",
            );
        } else {
            return false;
        }
        true
    }

    /// Checks a mapping against the one of `forms` that it takes. `owner` is where to say that a key is missing.
    pub(super) fn fields<'y>(&mut self, node: &'y Yaml<'y>, owner: Span, forms: &[Form]) -> Fields<'y> {
        let has = |key: &Key| node.get(key.name).is_some();
        let fallback = || forms.iter().find(|form| forms.len() == 1 || !form[0].required);
        let form = forms.iter().find(|form| has(&form[0])).or_else(fallback).copied();
        let fields = Fields { pairs: if form.is_some() { node.pairs() } else { &[] }, form: form.unwrap_or(forms[0]) };
        if !matches!(node.value, Value::Map(_)) && !node.is_null() {
            self.mismatch(node, "a mapping", &format!("`{{{}: …}}`", forms[0][0].name));
            return fields;
        }

        let errors = self.report.errors();
        let mut known: Vec<&str> = Vec::new();
        for key in
            forms.iter().filter(|&&other| form.is_none_or(|form| form[0].name == other[0].name)).flat_map(|form| *form)
        {
            if !known.contains(&key.name) {
                known.push(key.name);
            }
        }
        let unknown: Vec<&Pair> = node.pairs().iter().filter(|pair| !known.contains(&&*pair.key)).collect();
        for pair in &unknown {
            self.unknown_key(pair, &known, forms);
        }
        let misspelt = |key: &Key| {
            unknown.iter().any(|pair| closest(&pair.key, [key.name]).is_some() || pair.key.starts_with(key.name))
        };
        match form {
            Some(form) => {
                for key in form.iter().filter(|key| key.required && !has(key) && !misspelt(key)) {
                    let meaning = key.meaning[..1].to_lowercase() + &key.meaning[1..];
                    self.report.error(owner, format!("`{}` is missing", key.name), format!("add it: {meaning}"));
                }
            }
            None if errors == self.report.errors() => {
                let keys = one_of(forms.iter().map(|form| form[0].name));
                self.report.error(owner, format!("{keys} is missing"), "add one of them");
            }
            None => {}
        }
        fields
    }

    fn unknown_key(&mut self, pair: &Pair, known: &[&str], forms: &[Form]) {
        let key = quoted(&pair.key);
        if self.report.is_full() || self.stray_key(pair) {
        } else if forms.iter().any(|form| form.iter().any(|other| other.name == pair.key)) {
            let remedy = if forms[0][0].name == "axis" {
                "list the turns in order: `[{x: a}, {y: b}]`"
            } else {
                "remove one of them"
            };
            self.report.error(pair.span, format!("{key} does not go with `{}`", known[0]), remedy);
        } else {
            let remedy = suggest(&pair.key, "check its indentation, or use", known.iter().copied());
            self.report.error(pair.span, format!("unknown key {key}"), remedy);
        }
    }

    /// The items of a list of `least` to `most`; none, if it is not one.
    pub(super) fn list<'y>(&mut self, node: &'y Yaml<'y>, least: usize, most: usize) -> &'y [Yaml<'y>] {
        let count = match most {
            ANY => format!("{least} or more"),
            _ if most == least => least.to_string(),
            _ => format!("{least} or {most}"),
        };
        let Value::List(items) = &node.value else {
            self.mismatch(node, &format!("a list of {count}"), "`[a, b]`, in square brackets");
            return &[];
        };
        if items.len() > least && self.decimal_comma(items) {
            return &[];
        }
        if (least..=most).contains(&items.len()) {
            return items;
        }
        let spaced = items.iter().filter_map(Yaml::text).any(|text| text.contains([' ', ';']));
        let remedy = match items.len() < least {
            true if spaced => "separate the entries with commas",
            true => "add what is missing",
            false => "remove the others; decimals take a point, not a comma",
        };
        self.report.error(node.span, format!("expected a list of {count}, but this has {}", items.len()), remedy);
        &[]
    }

    /// A list's items, or a lone value as a list of one.
    pub(super) fn one_or_more<'y>(&mut self, node: &'y Yaml<'y>, most: usize) -> &'y [Yaml<'y>] {
        if matches!(node.value, Value::List(_)) { self.list(node, 1, most) } else { std::slice::from_ref(node) }
    }

    /// Reports a comma between digits that may be a decimal mark, as in `[0, -9,81]`, and says whether that is an error.
    fn decimal_comma(&mut self, items: &[Yaml]) -> bool {
        let source = self.report.source;
        let between = |pair: &[Yaml]| source.slice(Span { start: pair[0].span.end, end: pair[1].span.start });
        let others_are_spaced = items.windows(2).any(|pair| between(pair).starts_with(", "));
        let has_point = items.iter().filter_map(Yaml::text).any(|text| text.contains('.'));
        for pair in items.windows(2).filter(|pair| between(pair) == ",") {
            let Some((whole, fraction)) =
                pair[0].text().zip(pair[1].text()).and_then(|(a, b)| digits_around_comma(a, b))
            else {
                continue;
            };
            let is_telling =
                fraction.len() > 1 && (fraction.starts_with('0') || whole == "9" && fraction.starts_with('8'));
            let is_likely = is_telling || others_are_spaced && !has_point && fraction != "0";
            let is_possible = others_are_spaced && !(has_point && fraction == "0");
            let span = pair[0].span.to(pair[1].span);
            let cause =
                format!("{} could be two entries, or one number with a decimal comma", quoted(source.slice(span)));
            let remedy = "write decimals with a point, and put a space after each comma between entries";
            if is_likely {
                self.report.error(span, cause, remedy);
                return true;
            } else if is_possible {
                self.report.warning(span, format!("{cause}; it is read as two"), remedy);
            }
        }
        false
    }

    pub(super) fn word<'y>(&mut self, node: &'y Yaml<'y>, wanted: &str) -> Option<&'y str> {
        if node.text().is_none() {
            self.mismatch(node, wanted, "one, with no brackets; quote text that has `: ` in it");
        }
        node.text()
    }

    /// The position in `choices` of the word at `node`, in any letter case.
    pub(super) fn choice(&mut self, node: Option<&Yaml>, choices: &[&str]) -> Option<usize> {
        let node = node?;
        let word = self.word(node, &one_of(choices.iter().copied()))?.replace(is_minus, "-");
        let found = choices.iter().position(|choice| choice.eq_ignore_ascii_case(&word));
        if found.is_none() {
            let remedy = format!("use {}", one_of(choices.iter().copied()));
            self.report.error(node.span, format!("{} is not one of the choices", quoted(&word)), remedy);
        }
        found
    }

    /// False unless it is given as true.
    pub(super) fn flag(&mut self, node: Option<&Yaml>) -> bool {
        match node.and_then(Yaml::text).map(str::to_ascii_lowercase).as_deref() {
            Some("yes" | "on") => true,
            Some("no" | "off") => false,
            _ => self.choice(node, &["true", "false"]) == Some(0),
        }
    }
}
