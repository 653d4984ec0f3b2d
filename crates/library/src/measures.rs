//! Measures by their names: a column for its last value, or `max`, `min`, `rms` or `integral` of one.

use dalembert_runtime::analysis::{Functional, Statistic, unknown_name};
use dalembert_runtime::system::{Description, Diagnostic};

pub(crate) const STATISTICS: [(&str, Statistic); 4] =
    [("max", Statistic::Max), ("min", Statistic::Min), ("rms", Statistic::Rms), ("integral", Statistic::Integral)];

pub(crate) fn find(description: &Description, text: &str) -> Result<Functional, Diagnostic> {
    let (text, columns) = (text.replace(char::is_whitespace, ""), description.shown_columns());
    let inside = |&(name, statistic): &(&str, Statistic)| {
        Some((text.strip_prefix(name)?.strip_prefix('(')?.strip_suffix(')')?, statistic))
    };
    let (name, statistic) = STATISTICS.iter().find_map(inside).unwrap_or((&text, Statistic::Last));
    let column = columns.iter().position(|column| column.name == name).ok_or_else(|| {
        let error =
            unknown_name(name, "a column, as a measure needs", &Vec::from_iter(columns.iter().map(|it| &it.name)));
        let remedy = format!(
            "{}; to measure anything else, add it to the model's `outputs`",
            error.remedy.as_deref().unwrap_or("")
        );
        error.remedy(remedy)
    });
    Ok(Functional { column: column?, statistic })
}
