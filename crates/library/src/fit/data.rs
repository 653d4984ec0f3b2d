//! The measured cells of a CSV file.

use std::path::Path;

use dalembert_model::Csv;
use dalembert_runtime::analysis::unknown_name;
use dalembert_runtime::system::{Description, Diagnostic, Role};

use super::Measurements;

/// Every filled cell in the file's columns that the model has too.
pub(super) fn read(
    path: &Path,
    description: &Description,
    weights: &[(&str, f64)],
) -> Result<Measurements, Diagnostic> {
    let (csv, mut data) = (Csv::read(path)?, Measurements::new());
    data.warnings.extend_from_slice(csv.warnings());
    let has = |name: &str| csv.names().iter().find(|heading| heading.eq_ignore_ascii_case(name));
    let clock = if csv.names().iter().any(|name| name == "t") { None } else { has("time").or(has("t")) };
    let clock = clock.map_or("t", String::as_str);
    let times = csv.column(clock)?;

    let headings = csv.names().iter().filter(|name| !name.is_empty() && *name != clock);
    // Beside a column `x`, an `X` is something else.
    let column = |name: &str| {
        let own = |index: &usize| &description.columns[*index].name;
        column(description, name).filter(|index| own(index) == name || !csv.names().contains(own(index)))
    };
    let (known, unknown): (Vec<_>, Vec<_>) = headings.partition(|name| column(name).is_some());
    let remedy = "name it as in trajectory.csv; to measure anything else, add that to the model's `outputs`";
    let unknown = unknown.iter().map(|name| format!("`{name}`")).collect::<Vec<_>>().join(", ");
    if known.is_empty() {
        let cause = format!("no column of `{}` is a column of the model: it has {unknown}", path.display());
        return Err(Diagnostic::error(cause).remedy(remedy));
    } else if !unknown.is_empty() {
        let cause = format!("the model has no column {unknown}, so the fit leaves that out of `{}`", path.display());
        data.warnings.push(Diagnostic::warning(cause).remedy(remedy));
    }

    if let Some((name, _)) = weights.iter().find(|(name, _)| !known.iter().any(|known| known == name)) {
        return Err(unknown_name(name, "a measured column", &known));
    }
    for (name, column) in known.iter().filter_map(|&name| Some((name, column(name)?))) {
        let weight = weights.iter().rfind(|entry| entry.0 == name).map_or(1.0, |entry| entry.1);
        let (cells, mut samples) = (if weight == 0.0 { continue } else { csv.column(name)? }, Vec::new());
        for (row, value) in cells.into_iter().enumerate().filter_map(|(row, cell)| Some((row, cell?))) {
            let refuse = |cause: String, remedy: &str| Diagnostic::error(cause).at(&csv.place(row)).remedy(remedy);
            match times[row] {
                Some(t) if t >= 0.0 => samples.push((t, value)),
                Some(t) => Err(refuse(
                    format!("this row is at t = {t}, before the model starts"),
                    "count time from the start, and remove earlier rows",
                ))?,
                None => Err(refuse(format!("this row has `{name}` but no time"), "fill it in, or remove the row"))?,
            }
        }
        data = data.column(&description.columns[column].name, weight, samples);
    }
    Ok(data)
}

/// The model's column with this name or, if only one has it so, with this name in another letter case.
fn column(description: &Description, name: &str) -> Option<usize> {
    let columns =
        || description.columns.iter().enumerate().filter(|(_, c)| ![Role::Time, Role::Hidden].contains(&c.role));
    let mut alike = columns().filter(|(_, column)| column.name.to_lowercase() == name.to_lowercase());
    let only = alike.next().filter(|_| alike.next().is_none());
    columns().find(|(_, column)| column.name == name).or(only).map(|(index, _)| index)
}
