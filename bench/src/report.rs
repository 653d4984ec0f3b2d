//! What a benchmark hands back.

use serde_json::Value;

#[derive(Default)]
pub(crate) struct Report {
    /// For people, in Markdown.
    pub(crate) text: String,
    /// For `--json`: one object for each measurement.
    pub(crate) results: Vec<Value>,
}

impl Report {
    pub(crate) fn needs_peers() -> Self {
        Self { text: "Skipped: this is a comparison with peers.\n".into(), results: Vec::new() }
    }

    /// Adds a table, whose first column names the rows.
    pub(crate) fn table(&mut self, caption: &str, headings: &[&str], rows: impl IntoIterator<Item = Vec<String>>) {
        self.text +=
            &format!("{caption}\n\n| {} |\n|---|{}\n", headings.join(" | "), "--:|".repeat(headings.len() - 1));
        rows.into_iter().for_each(|row| self.text += &format!("| {} |\n", row.join(" | ")));
        self.text.push('\n');
    }
}

/// About three significant digits, or a dash.
pub(crate) fn figure(value: impl Into<Option<f64>>) -> String {
    let decimals = |value: f64| (2.0 - value.abs().log10().floor()).clamp(0.0, 6.0) as usize;
    value.into().map_or_else(|| "–".into(), |value| format!("{value:.*}", decimals(value)))
}
