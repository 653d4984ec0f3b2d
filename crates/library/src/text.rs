//! Results laid out for people, and for JSON.

use dalembert_runtime::analysis::unknown_name;
use dalembert_runtime::readable;
use dalembert_runtime::system::Description;
use serde_json::{Map, Value};
use unicode_width::UnicodeWidthStr;

use crate::{Error, Message};

/// Rows of cells in columns, two spaces apart and aligned to the left.
pub(crate) fn aligned(rows: &[Vec<String>]) -> String {
    let width = |column: usize| rows.iter().filter_map(|row| row.get(column)).map(|cell| cell.width()).max();
    let widths: Vec<usize> = (0..).map_while(width).collect();
    let line = |row: &Vec<String>| {
        let cells = row.iter().zip(&widths).map(|(cell, width)| cell.clone() + &" ".repeat(width + 2 - cell.width()));
        cells.collect::<String>().trim_end().to_owned() + "\n"
    };
    rows.iter().map(line).collect()
}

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
    let shown = description.shown_columns().iter().zip(values);
    table(shown.map(|(column, &value)| vec![column.name.clone(), cell(value), column.unit.clone()]))
}

/// The columns, as `{name: value}`.
pub(crate) fn columns_json(description: &Description, values: &[f64]) -> Map<String, Value> {
    let shown = description.shown_columns().iter().zip(values);
    shown.map(|(column, value)| (column.name.clone(), (value + 0.0).into())).collect()
}

/// Warnings as a JSON document has them.
pub(crate) fn briefs(warnings: &[Message]) -> Vec<String> {
    warnings.iter().map(Message::brief).collect()
}

/// "1 step", "2 steps".
pub(crate) fn counted(count: u64, thing: &str) -> String {
    format!("{count} {thing}{}", if count == 1 { "" } else { "s" })
}

/// The value that goes with a name.
pub(crate) fn choose<T: Copy, const N: usize>(
    name: &str,
    what: &str,
    names: [&str; N],
    values: [T; N],
) -> Result<T, Error> {
    let found = names.iter().position(|known| *known == name);
    found.map(|index| values[index]).ok_or_else(|| Error::input(unknown_name(name, what, &names)))
}
