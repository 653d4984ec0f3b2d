//! The description, as the text of a constant.

use dalembert_system::Description;
use serde_json::Value;

use super::is_deceptive;

/// Short entries share a line up to this length.
const WIDTH: usize = 100;

/// JSON that can stand in `r#"…"#`. A long list is broken between its entries.
pub(super) fn json(description: &Description) -> String {
    let fields = description.pack().into_iter().map(|(key, value)| match value {
        Value::Array(entries) => {
            let lines = fill(entries.iter().map(Value::to_string));
            match &lines[..] {
                [] | [_] => format!("  \"{key}\": [{}]", lines.concat()),
                _ => format!("  \"{key}\": [\n    {}]", lines.join(",\n    ")),
            }
        }
        _ => format!("  \"{key}\": {value}"),
    });
    let text = format!("{{\n{}\n}}", Vec::from_iter(fields).join(",\n"));
    let mut escaped = String::with_capacity(text.len());
    for character in text.chars() {
        if character != '\n' && is_deceptive(character) || character == '#' && escaped.ends_with('"') {
            escaped += &format!("\\u{:04x}", u32::from(character));
        } else {
            escaped.push(character);
        }
    }
    escaped
}

fn fill(entries: impl Iterator<Item = String>) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for entry in entries {
        match lines.last_mut().filter(|line| line.len() + entry.len() <= WIDTH) {
            Some(line) => *line += &format!(", {entry}"),
            None => lines.push(entry),
        }
    }
    lines
}
