use std::{
    path::{Path, PathBuf},
    sync::LazyLock,
};

use regex_lite::Regex;
use serde_json::Value;

use crate::EVERYTHING;

static SCHEMA: LazyLock<Value> = LazyLock::new(dalembert_model::schema);

/// Validates by the keywords that the schema uses, and knows no others.
fn is_valid(value: &Value, schema: &Value) -> bool {
    let listed = |rule: &Value| rule.as_array().cloned().unwrap_or_else(|| vec![rule.clone()]);
    let (items, entries) = (value.as_array(), || value.as_object().into_iter().flatten());
    let is_piece =
        |key: &str| key.contains(['(', ')']) || key.starts_with(|c: char| c.is_ascii_digit() || "-+.".contains(c));
    let kind = match value {
        Value::Null => "null",
        Value::Bool(_) => "boolean",
        Value::Number(_) => "number",
        Value::String(_) => "string",
        Value::Array(_) => "array",
        Value::Object(_) => "object",
    };
    let Some(rules) = schema.as_object() else { return schema == true };
    rules.iter().all(|(keyword, rule)| match keyword.as_str() {
        "$schema" | "title" | "description" | "definitions" => true,
        "$ref" => is_valid(value, SCHEMA.pointer(&rule.as_str().unwrap()[1..]).unwrap()),
        "type" => listed(rule).contains(&kind.into()),
        "enum" => listed(rule).contains(value),
        "anyOf" => listed(rule).iter().any(|option| is_valid(value, option)),
        "items" => items.into_iter().flatten().all(|item| is_valid(item, rule)),
        "contains" => items.is_none_or(|items| items.iter().any(|item| is_valid(item, rule))),
        "minItems" => items.is_none_or(|items| Some(items.len() as u64) >= rule.as_u64()),
        "maxItems" => items.is_none_or(|items| Some(items.len() as u64) <= rule.as_u64()),
        "pattern" => value.as_str().is_none_or(|text| Regex::new(rule.as_str().unwrap()).unwrap().is_match(text)),
        "required" => !value.is_object() || listed(rule).iter().all(|key| value.get(key.as_str().unwrap()).is_some()),
        "properties" => entries().all(|(key, entry)| rule.get(key).is_none_or(|rule| is_valid(entry, rule))),
        "patternProperties" => entries().all(|(key, entry)| !is_piece(key) || is_valid(entry, &rule["[()]|^[-+.0-9]"])),
        "additionalProperties" => {
            let is_matched = |key: &str| {
                schema["properties"].get(key).is_some() || rules.contains_key("patternProperties") && is_piece(key)
            };
            entries().all(|(key, entry)| is_matched(key) || is_valid(entry, rule))
        }
        other => panic!("unknown keyword {other}"),
    })
}

/// As an editor's parser sees it.
fn plain(text: &str) -> Option<Value> {
    let mut yaml: serde_yaml::Value = serde_yaml::from_str(text).ok()?;
    yaml.apply_merge().ok()?;
    serde_json::to_value(yaml).ok()
}

fn models_under(folder: &Path) -> Vec<PathBuf> {
    let paths = folder.read_dir().into_iter().flatten().map(|entry| entry.unwrap().path());
    let models = paths.flat_map(|path| if path.is_dir() { models_under(&path) } else { vec![path] });
    models.filter(|path| path.extension().is_some_and(|extension| extension == "yaml")).collect()
}

#[test]
fn every_model_that_reads_is_valid() {
    let (schema, root) = (dalembert_model::schema(), Path::new(env!("CARGO_MANIFEST_DIR")).join("../.."));
    assert!(is_valid(&plain(EVERYTHING).unwrap(), &schema));
    assert!(is_valid(&plain("coordinates: {x: 0}\nsprings: {s: {force: max(0, x), extension: x}}").unwrap(), &schema));
    for path in [root.join("models"), root.join("tests")].iter().flat_map(|folder| models_under(folder)) {
        let text = std::fs::read_to_string(&path).ok().filter(|_| dalembert_model::load(&path).is_ok());
        assert!(text.and_then(|text| plain(&text)).is_none_or(|model| is_valid(&model, &schema)), "{}", path.display());
    }
}

#[test]
fn what_the_reader_forgives_is_valid() {
    for (section, is_right) in [
        ("loads: []", true),
        ("loads: [1]", false),
        ("simulation: {method: Implicit}", true),
        ("simulation: {method: implicitly}", false),
        ("events: {e: {when: x, stop: YES}}", true),
        ("tables: {f: {beyond: hold}}\nrepeat: {for: i = 1..2, tables: {f: {points: [[$i, 0]]}}}", true),
    ] {
        let text = format!("coordinates: {{x: 0}}\nkinetic_energy: der(x)^2\n{section}");
        let reads = dalembert_model::parse(&text, "m.yaml", Path::new("")).is_ok();
        assert_eq!([reads, is_valid(&plain(&text).unwrap(), &SCHEMA)], [is_right; 2], "{section}");
    }
}

/// Whether a parser has cut a call such as `max(x, 0)` at its comma.
fn has_a_piece(value: &Value) -> bool {
    let is_piece = |text: &str| text.matches('(').count() != text.matches(')').count();
    match value {
        Value::String(text) => is_piece(text),
        Value::Array(items) => items.iter().any(has_a_piece),
        Value::Object(entries) => entries.iter().any(|(key, entry)| is_piece(key) || has_a_piece(entry)),
        _ => false,
    }
}

#[test]
fn any_parser_reads_the_gallery_the_parts_and_the_manual_as_we_do() {
    assert!(has_a_piece(&plain("{a: max(x, 0)}").unwrap()));
    let (root, read) =
        (Path::new(env!("CARGO_MANIFEST_DIR")).join("../.."), |path| std::fs::read_to_string(path).unwrap());
    let models = ["models", "crates/model/parts"].into_iter().flat_map(|folder| models_under(&root.join(folder)));
    let mut texts = Vec::from_iter(models.map(read));
    let pages = root.join("docs").read_dir().unwrap().map(|entry| entry.unwrap().path()).filter(|path| path.is_file());
    for page in pages.chain([root.join("README.md")]).map(read) {
        let blocks = page.split("```yaml").skip(1).filter_map(|rest| rest.split_once('\n')?.1.split("```").next());
        texts.extend(blocks.map(String::from));
    }
    assert!(texts.len() > 80);
    texts.iter().for_each(|text| assert!(plain(text).is_some_and(|model| !has_a_piece(&model)), "{text}"));
}

/// The JSON pointer of each mapping under `value`.
fn mappings(value: &Value, pointer: &str) -> Vec<String> {
    let keyed = value.as_object().into_iter().flatten().map(|(key, inner)| (key.clone(), inner));
    let indexed = value.as_array().into_iter().flatten().enumerate().map(|(index, inner)| (index.to_string(), inner));
    let below = keyed.chain(indexed).flat_map(|(step, inner)| mappings(inner, &format!("{pointer}/{step}")));
    below.chain(value.is_object().then(|| pointer.to_owned())).collect()
}

#[test]
fn the_schema_and_the_reader_both_refuse_an_unknown_key_anywhere() {
    let (schema, model) = (
        dalembert_model::schema(),
        plain(&EVERYTHING.replace("max(0, y)", "y").replace("distance(tip, arm)", "1")).unwrap(),
    );
    crate::read(&model.to_string());
    let places = mappings(&model, "");
    assert!(places.len() > 60);
    for pointer in places {
        let mut spoilt = model.clone();
        spoilt.pointer_mut(&pointer).unwrap()["strange"] = serde_json::json!({ "strange": 1 });
        assert!(!is_valid(&spoilt, &schema), "{pointer}");
        crate::errors(&spoilt.to_string());
    }
}
