//! Writes out the entries of `repeat`, and adds them to the sections of the model's tree.

use std::{borrow::Cow, collections::HashMap};

use super::{Budget, Constants};
use crate::{
    Span,
    grammar::JOINED_SECTIONS,
    syntax::{continues_name, is_name},
    text::{Report, quoted},
    yaml::{Pair, Value, Yaml},
};

/// The keys that each piece adds to. They come once for each piece in the tree that results.
const SUMMED: [&str; 4] = ["kinetic_energy", "potential_energy", "lagrangian", "targets"];

/// The keys whose lists join, where an entry is written in pieces.
const JOINED_LISTS: [&str; 7] = ["points", "planes", "spheres", "shapes", "against", "path", "y"];

/// No entry that is written in pieces has more.
const MOST_KEYS: usize = 16;

/// The tree with no `repeat`; `None` after an error. The keys of its entries have been checked.
pub(crate) fn repeat<'y>(
    root: &Yaml<'y>,
    constants: &mut Constants,
    budget: &mut Budget,
    report: &mut Report,
) -> Option<Yaml<'y>> {
    let mut repeater = Repeater { constants, budget, report, indices: Vec::new(), sum: Sum::default() };
    for pair in root.pairs() {
        match &*pair.key {
            "repeat" => repeater.entries(&pair.value)?,
            _ => repeater.sum.add(pair.clone(), repeater.report)?,
        }
    }
    Some(Yaml { span: root.span, value: Value::Map(repeater.sum.sections) })
}

struct Repeater<'r, 'a, 'y> {
    constants: &'r mut Constants,
    budget: &'r mut Budget,
    report: &'r mut Report<'a>,
    indices: Vec<(String, f64)>,
    sum: Sum<'y>,
}

impl<'y> Repeater<'_, '_, 'y> {
    fn entries(&mut self, node: &Yaml<'y>) -> Option<()> {
        node.items().iter().try_for_each(|entry| self.entry(entry))
    }

    fn entry(&mut self, entry: &Yaml<'y>) -> Option<()> {
        let range = entry.get("for")?;
        let (index, first, last) = self.range(range)?;
        for value in first..=last {
            self.indices.push((index.clone(), value as f64));
            self.budget.spend(1, 0).map_err(|refusal| self.report.add(range.span, refusal)).ok()?;
            for pair in entry.pairs().iter().filter(|pair| pair.key != "for") {
                if pair.key == "repeat" {
                    self.entries(&pair.value)?;
                    continue;
                }
                let piece = self.pair(pair)?;
                self.budget.spend_on(&piece.value).map_err(|refusal| self.report.add(range.span, refusal)).ok()?;
                self.sum.add(piece, self.report)?;
            }
            self.indices.pop();
        }
        Some(())
    }

    /// `i = 1..n`.
    fn range(&mut self, node: &Yaml) -> Option<(String, i64, i64)> {
        let (text, span) = (self.text(node.text().unwrap_or_default(), node.span)?, node.span);
        self.budget.spend(1, text.len()).map_err(|refusal| self.report.add(span, refusal)).ok()?;
        let parts = text.split_once('=').and_then(|(index, range)| Some((index.trim(), range.split_once("..")?)));
        let Some((index, (first, last))) = parts.filter(|&(index, (_, last))| is_name(index) && !last.starts_with('.'))
        else {
            self.report.error(span, format!("{} is not a range", quoted(&text)), "write `for: i = 1..n`");
            return None;
        };
        if self.indices.iter().any(|outer| outer.0 == index) {
            self.report.error(
                span,
                format!("`{index}` is already the index of an outer `repeat` entry"),
                "choose another name",
            );
            return None;
        }
        let mut end = |text: &str| {
            let value = self.constants.value(text, span, &self.indices, self.report)?;
            whole(value).or_else(|| {
                let cause =
                    format!("the ends of a range must be whole numbers, but {} is {value}", quoted(text.trim()));
                self.report.error(span, cause, "make it a whole number");
                None
            })
        };
        Some((index.to_owned(), end(first)? as i64, end(last)? as i64))
    }

    fn pair(&mut self, pair: &Pair<'y>) -> Option<Pair<'y>> {
        let key = if pair.key.contains('$') { self.text(&pair.key, pair.span)?.into() } else { pair.key.clone() };
        Some(Pair { key, span: pair.span, value: self.node(&pair.value)? })
    }

    fn node(&mut self, node: &Yaml<'y>) -> Option<Yaml<'y>> {
        let value = match &node.value {
            Value::Scalar { text, .. } if text.contains('$') => {
                Value::Scalar { text: Cow::Owned(self.text(text, node.span)?), verbatim: false }
            }
            Value::List(items) => Value::List(items.iter().map(|item| self.node(item)).collect::<Option<_>>()?),
            Value::Map(pairs) => Value::Map(pairs.iter().map(|pair| self.pair(pair)).collect::<Option<_>>()?),
            other => other.clone(),
        };
        Some(Yaml { span: node.span, value })
    }

    /// The text with the value of each `$i` and `$(…)`.
    fn text(&mut self, mut rest: &str, span: Span) -> Option<String> {
        let mut written = String::new();
        while let Some((before, after)) = rest.split_once('$') {
            written.push_str(before);
            let (formula, after) = after.split_at(formula_length(after));
            rest = after;
            if formula.is_empty() {
                written.push('$');
                continue;
            }
            self.check_index(formula, span)?;
            let value = self.constants.value(formula, span, &self.indices, self.report)?;
            let count = whole(value);
            // `x$(i-1)` must not become the difference `x-1`.
            if (written.ends_with(continues_name) || rest.starts_with(continues_name))
                && count.is_none_or(|it| it < 0.0)
            {
                let cause = format!("{} is {value} here, which cannot be part of a name", quoted(formula));
                self.report.error(span, cause, "choose the range so that it is a whole number, and 0 or more");
                return None;
            }
            let (value, has_unit) =
                (count.unwrap_or(value), rest.trim_start().starts_with(|c: char| c.is_alphabetic() || c == '°'));
            written += &if value < 0.0 && !has_unit { format!("({value})") } else { value.to_string() };
        }
        Some(written + rest)
    }

    /// `$` takes the longest name, which in `x$i_$j` is `i_`.
    fn check_index(&mut self, formula: &str, span: Span) -> Option<()> {
        let is_exact = self.indices.iter().any(|index| index.0 == formula) || self.constants.has(formula);
        match self.indices.iter().find(|index| !is_exact && formula.starts_with(&index.0)) {
            Some((index, _)) => {
                let remedy = format!("`$` takes the longest name: write `$({index}){}`", &formula[index.len()..]);
                self.report.error(span, format!("{} is not an index", quoted(formula)), remedy);
                None
            }
            None => Some(()),
        }
    }
}

/// Of the name or the bracket that starts `text`.
fn formula_length(text: &str) -> usize {
    if !text.starts_with('(') {
        let length = text.len() - text.trim_start_matches(continues_name).len();
        return if is_name(&text[..length]) { length } else { 0 };
    }
    let mut depth = 0;
    let closing = text.bytes().position(|byte| {
        depth += i32::from(byte == b'(') - i32::from(byte == b')');
        depth == 0
    });
    closing.map_or(text.len(), |at| at + 1)
}

/// The whole number that a value is, but for rounding.
fn whole(value: f64) -> Option<f64> {
    // Adding 0 makes −0 into 0.
    ((value - value.round()).abs() <= 8.0 * f64::EPSILON * value.abs()).then(|| value.round() + 0.0)
}

/// The sections of a model, as pieces are added to them.
#[derive(Default)]
struct Sum<'y> {
    sections: Vec<Pair<'y>>,
    /// The position of each section, and of each of its entries.
    places: HashMap<Cow<'y, str>, (usize, Places<'y>)>,
}

type Places<'y> = HashMap<Cow<'y, str>, usize>;

impl<'y> Sum<'y> {
    fn add(&mut self, mut piece: Pair<'y>, report: &mut Report) -> Option<()> {
        let entries = match &mut piece.value.value {
            Value::Map(entries) if !SUMMED.contains(&&*piece.key) => std::mem::take(entries),
            _ => {
                self.add_whole(piece);
                return Some(());
            }
        };
        let joins = JOINED_SECTIONS.contains(&&*piece.key);
        let (section, places) = self.places.entry(piece.key.clone()).or_insert_with(|| {
            self.sections.push(piece);
            (self.sections.len() - 1, HashMap::new())
        });
        let Value::Map(known) = &mut self.sections[*section].value.value else { return None };
        for entry in entries {
            let place = *places.entry(entry.key.clone()).or_insert(known.len());
            if place == known.len() {
                known.push(entry);
            } else if !(joins && join(&mut known[place].value, entry.value, true) == Some(true)) {
                let line = report.source.place(known[place].span).line;
                let remedy = format!("the first is from line {line}; put the index in its name, as in `x$i`");
                report.error(entry.span, format!("the name {} is repeated", quoted(&entry.key)), remedy);
                return None;
            }
        }
        Some(())
    }

    /// An empty section adds nothing.
    fn add_whole(&mut self, piece: Pair<'y>) {
        if !piece.value.is_null() || SUMMED[..3].contains(&&*piece.key) {
            self.sections.push(piece);
        }
    }
}

/// Adds a later piece of an entry to it. Gives whether anything was new, or `None` if the two disagree.
fn join<'y>(known: &mut Yaml<'y>, piece: Yaml<'y>, is_joined: bool) -> Option<bool> {
    if is_same(known, &piece) {
        return Some(false);
    }
    match (&mut known.value, piece.value) {
        (Value::List(items), Value::List(more)) if is_joined => items.extend(more),
        (Value::Map(pairs), Value::Map(more)) if pairs.len() <= MOST_KEYS => {
            let mut is_new = false;
            for pair in more {
                is_new |= match pairs.iter_mut().find(|known| known.key == pair.key) {
                    Some(known) => join(&mut known.value, pair.value, JOINED_LISTS.contains(&&*pair.key))?,
                    None => {
                        pairs.push(pair);
                        true
                    }
                };
            }
            return Some(is_new);
        }
        _ => return None,
    }
    Some(true)
}

fn is_same(a: &Yaml, b: &Yaml) -> bool {
    match (&a.value, &b.value) {
        (Value::List(a), Value::List(b)) => a.len() == b.len() && a.iter().zip(b).all(|(a, b)| is_same(a, b)),
        (Value::Map(a), Value::Map(b)) => {
            a.len() == b.len() && a.iter().zip(b).all(|(a, b)| a.key == b.key && is_same(&a.value, &b.value))
        }
        (Value::List(_) | Value::Map(_), _) | (_, Value::List(_) | Value::Map(_)) => false,
        _ => a.text() == b.text(),
    }
}
