//! The JSON Schema of the model format, made from the tables that the reader checks files against.
//!
//! An editor's YAML parser cuts an unquoted `max(0, f)` in two inside `[]` and `{}`, so the schema lets such pieces by.

use serde_json::{Map, Value, json};

use super::{ANY, Form, JOINED_SECTIONS, Kind, MODEL, PIECE};

/// The schema, in draft 7, which is the one that editors know best.
pub fn schema() -> Value {
    let mut schema = json!({
        "$schema": "http://json-schema.org/draft-07/schema#",
        "title": "dalembert model",
        "description": "A mechanism, in SI units and radians. Wherever a number can stand, an expression can.",
        "definitions": { "piece": record(PIECE[0]) },
    });
    if let (Value::Object(head), Value::Object(body)) = (&mut schema, record(MODEL[0])) {
        head.extend(body);
    }
    schema
}

fn of(kind: Kind) -> Value {
    match kind {
        // To a YAML parser a name such as `true` or `null` is no string.
        Kind::Expression | Kind::Text => json!({ "type": ["string", "number", "boolean", "null"] }),
        Kind::Flag => choice(&["true", "false", "yes", "no", "on", "off"], [true, false].map(Value::from)),
        Kind::Choice(words) => choice(words, words.iter().filter_map(|word| word.parse::<u8>().ok()).map(Value::from)),
        Kind::List(item, least, most) => {
            let mut list = json!({ "type": "array", "items": of(*item), "minItems": least });
            if most != ANY {
                list["anyOf"] = json!([{ "maxItems": most }, { "contains": { "type": "string", "pattern": "\\(" } }]);
            }
            list
        }
        Kind::Named(entry) => {
            json!({ "type": ["object", "null", "array"], "maxItems": 0, "additionalProperties": of(*entry) })
        }
        Kind::Record([form]) => record(form),
        Kind::Record(forms) => json!({ "anyOf": forms.iter().map(|form| record(form)).collect::<Vec<_>>() }),
        Kind::Model => json!({ "anyOf": [{ "$ref": "#" }] }),
        Kind::Pieces => {
            let piece = json!({ "$ref": "#/definitions/piece" });
            json!({ "anyOf": [{ "type": ["array", "null"], "items": piece }, piece] })
        }
        Kind::AnyOf(kinds) => json!({ "anyOf": kinds.iter().map(|&kind| of(kind)).collect::<Vec<_>>() }),
    }
}

/// Editors offer the list. The pattern lets the same words by in any letter case, and a repetition's index.
fn choice(words: &[&str], others: impl IntoIterator<Item = Value>) -> Value {
    let listed = Vec::from_iter(words.iter().map(|&word| Value::from(word)).chain(others));
    let either_case = |letter: char| format!("[{}{}]", letter, letter.to_ascii_uppercase());
    let patterns = Vec::from_iter(words.iter().map(|word| String::from_iter(word.chars().map(either_case))));
    json!({ "anyOf": [{ "enum": listed }, { "type": "string", "pattern": format!(r"^({})$|\$", patterns.join("|")) }] })
}

/// For an entry that the copies of a repetition may complete.
fn require_nothing(entry: &mut Value) {
    entry.get_mut("required").into_iter().for_each(|keys| *keys = json!([]));
    entry.get_mut("anyOf").and_then(Value::as_array_mut).into_iter().flatten().for_each(require_nothing);
}

fn record(form: Form) -> Value {
    let described = form.iter().map(|key| {
        let mut value = of(key.kind);
        if matches!(key.kind, Kind::Named(_)) && JOINED_SECTIONS.contains(&key.name) {
            require_nothing(&mut value["additionalProperties"]);
        }
        value["description"] = key.meaning.into();
        (key.name.to_owned(), value)
    });
    let required: Vec<&str> = form.iter().filter(|key| key.required).map(|key| key.name).collect();
    json!({
        "type": if required.is_empty() { json!(["object", "null"]) } else { json!("object") },
        "properties": described.collect::<Map<_, _>>(),
        "required": required,
        "patternProperties": { "^<<$": {}, "[()]|^[-+.0-9]": { "type": "null" } },
        "additionalProperties": false,
    })
}
