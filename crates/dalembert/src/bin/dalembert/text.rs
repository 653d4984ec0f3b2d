//! Results laid out for people, and for JSON.

use dalembert_runtime::report::{aligned, readable};
use dalembert_runtime::system::{Description, Role};
use serde_json::{Map, Value};

/// Rows of cells, indented, in aligned columns.
pub(crate) fn table(rows: impl IntoIterator<Item = Vec<String>>) -> String {
    aligned(&Vec::from_iter(rows)).lines().map(|line| format!("  {line}\n")).collect()
}

/// A number for a table, with room for a sign.
pub(crate) fn cell(value: f64) -> String {
    format!("{}{}", if value < 0.0 { "" } else { " " }, readable(value, 9))
}

/// A table of the columns' names, values and units.
pub(crate) fn columns(description: &Description, values: &[f64]) -> String {
    let shown = description.columns.iter().zip(values).filter(|(column, _)| column.role != Role::Hidden);
    table(shown.map(|(column, &value)| vec![column.name.clone(), cell(value), column.unit.clone()]))
}

/// The columns, as `{name: value}`.
pub(crate) fn columns_json(description: &Description, values: &[f64]) -> Map<String, Value> {
    let shown = description.columns.iter().zip(values).filter(|(column, _)| column.role != Role::Hidden);
    shown.map(|(column, value)| (column.name.clone(), (value + 0.0).into())).collect()
}
