//! A description as compact JSON, which is how generated code holds it.
//!
//! It differs from the plain JSON in three ways. What is null or empty by default is left out. A list of like objects
//! is a table: first an object with the fields that they share and, under `@`, the keys of the others, and then a row
//! for each. A place is `@line:column+width`, where `line` is an index into the table `lines`. Any other text that
//! begins with `@` has that doubled.

use std::collections::HashMap;

use serde_json::{Map, Value, json};

use crate::{Description, Place};

const MARK: &str = "@";
const LINES: &str = "lines";

impl Description {
    /// The fields of its compact JSON.
    pub fn pack(&self) -> Map<String, Value> {
        let fields = |description: &Self| match serde_json::to_value(description) {
            Ok(Value::Object(fields)) => fields,
            _ => unreachable!("a description is plain data"),
        };
        let (defaults, mut lines) = (fields(&Self::default()), Lines::default());
        let own = fields(self).into_iter().filter(|(key, value)| defaults.get(key) != Some(value));
        let mut packed: Map<_, _> = own.map(|(key, value)| (key, lines.pack(value))).collect();
        let lines = lines.all.into_iter().map(|it| json!({"file": it.file, "line": it.line, "text": it.text}));
        packed.insert(LINES.into(), Lines::default().pack(lines.collect()));
        packed
    }

    pub(crate) fn unpack(text: &str) -> serde_json::Result<Self> {
        let mut fields: Map<String, Value> = serde_json::from_str(text)?;
        let lines = unpack(fields.remove(LINES).unwrap_or_default(), &Value::Null);
        serde_json::from_value(unpack(fields.into(), &lines))
    }
}

/// The lines that places point into.
#[derive(Default)]
struct Lines {
    all: Vec<Place>,
    indices: HashMap<(String, usize, String), usize>,
}

impl Lines {
    fn pack(&mut self, value: Value) -> Value {
        match value {
            Value::String(text) if text.starts_with(MARK) => format!("{MARK}{text}").into(),
            Value::Array(entries) => tabulate(entries.into_iter().map(|entry| self.pack(entry)).collect()),
            Value::Object(fields) => match as_place(&fields) {
                Some(place) => self.refer_to(place).into(),
                None => fields.into_iter().filter(|it| !it.1.is_null()).map(|(key, it)| (key, self.pack(it))).collect(),
            },
            other => other,
        }
    }

    fn refer_to(&mut self, place: Place) -> String {
        if place == Place::default() {
            return MARK.into();
        }
        let (count, column, width) = (self.all.len(), place.column, place.width);
        let index = *self.indices.entry((place.file.clone(), place.line, place.text.clone())).or_insert(count);
        self.all.extend((index == count).then_some(place));
        format!("{MARK}{index}:{column}+{width}")
    }
}

fn as_place(fields: &Map<String, Value>) -> Option<Place> {
    fields.contains_key("width").then(|| serde_json::from_value(fields.clone().into()).ok())?
}

/// As a table, if they are all objects and that is shorter.
fn tabulate(entries: Vec<Value>) -> Value {
    let objects = Vec::from_iter(entries.iter().filter_map(Value::as_object));
    if objects.len() < entries.len().max(2) {
        return entries.into();
    }
    let mut header: Map<_, _> =
        objects.iter().flat_map(|it| it.iter()).map(|it| (it.0.clone(), it.1.clone())).collect();
    let mut keys = Vec::new();
    header.retain(|key, value| {
        let is_shared = objects.iter().all(|object| object.get(key) == Some(value));
        keys.extend((!is_shared).then(|| key.clone()));
        is_shared
    });
    let row = |object: &&Map<_, _>| keys.iter().map(|key| object.get(key).cloned().unwrap_or_default()).collect();
    let rows: Vec<Value> = objects.iter().map(row).collect();
    header.insert(MARK.into(), keys.into());
    let [table, plain]: [Value; 2] = [[header.into()].into_iter().chain(rows).collect(), entries.into()];
    if table.to_string().len() < plain.to_string().len() { table } else { plain }
}

/// Damage is left as it is, for the reader of the whole to report.
fn unpack(value: Value, lines: &Value) -> Value {
    match value {
        Value::String(text) => match text.strip_prefix(MARK) {
            Some(own) if own.starts_with(MARK) => own.into(),
            Some("") => json!(Place::default()),
            Some(reference) => place(reference, lines).unwrap_or_default(),
            None => text.into(),
        },
        Value::Array(entries) => rows(entries).into_iter().map(|entry| unpack(entry, lines)).collect(),
        Value::Object(fields) => fields.into_iter().map(|(key, value)| (key, unpack(value, lines))).collect(),
        other => other,
    }
}

fn place(reference: &str, lines: &Value) -> Option<Value> {
    let numbers: Vec<usize> = reference.split([':', '+']).map(|part| part.parse().ok()).collect::<Option<_>>()?;
    let [line, column, width] = numbers.try_into().ok()?;
    let mut place = lines.get(line)?.as_object()?.clone();
    place.extend([("column".to_owned(), column.into()), ("width".to_owned(), width.into())]);
    Some(place.into())
}

/// The objects of a table, or the entries of any other list.
fn rows(mut entries: Vec<Value>) -> Vec<Value> {
    let keys = entries.first_mut().and_then(Value::as_object_mut).and_then(|header| header.remove(MARK));
    let (Some(Value::Array(keys)), Some((Value::Object(shared), rows))) = (keys, entries.split_first()) else {
        return entries;
    };
    let object = |row: &Value| {
        let own = keys.iter().filter_map(Value::as_str).zip(row.as_array().into_iter().flatten());
        let own = own.filter(|it| !it.1.is_null()).map(|(key, value)| (key.to_owned(), value.clone()));
        shared.clone().into_iter().chain(own).collect()
    };
    rows.iter().map(object).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Coordinate, Target};

    #[test]
    fn a_description_comes_back_whatever_its_texts_look_like() {
        let place = |line, text: &str| Place { file: "@a".into(), line, column: 3, width: 2, text: text.into() };
        let target = |text: &str, place| Target { text: text.into(), place };
        let coordinate = |rate| Coordinate { rate, ..Coordinate::default() };
        let description = Description {
            name: "@".into(),
            targets: vec![target("@0:1+1", place(1, "@@")), target("", place(1, "…")), target("@@", Place::default())],
            coordinates: vec![coordinate(None), coordinate(Some(vec![1])), coordinate(None)],
            ..Description::default()
        };
        for description in [description, Description::default()] {
            assert_eq!(Description::unpack(&Value::from(description.pack()).to_string()).unwrap(), description);
        }
    }
}
