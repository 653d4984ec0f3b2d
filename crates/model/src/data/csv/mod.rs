//! Columns of numbers from CSV files, as people, spreadsheets and loggers save them.

mod layout;

use std::{path::Path, sync::OnceLock};

use dalembert_diagnostic::{Diagnostic, Place};

use self::layout::{Layout, Rows, looks_numeric};
use super::number::{self, Written};
use crate::{
    Span, limits,
    text::{self, Source, one_of, quoted, suggest},
};

/// What programs write for a value that is missing.
const BLANKS: [&str; 8] = ["", "-", "na", "n/a", "#n/a", "nan", "null", "none"];

/// A file of named columns. Only those that are asked for need hold numbers.
#[derive(Debug)]
pub struct Csv {
    source: Source,
    layout: Layout,
    /// Where each row of data starts.
    rows: Vec<u32>,
    warnings: Vec<Diagnostic>,
    /// The decimal mark, if the numbers that can be read in only one way agree on it.
    mark: OnceLock<Option<char>>,
}

impl Csv {
    /// Reads a file of samples in time, whose header most likely has `t`.
    pub fn read(path: &Path) -> Result<Self, Diagnostic> {
        Self::parse(&text::read(path, limits::CSV_BYTES)?, &path.display().to_string(), &["t"])
    }

    /// Reads a file whose names are not known beforehand, and which may have only one column.
    pub fn read_list(path: &Path) -> Result<Self, Diagnostic> {
        let find = |text: &str| layout::find(text, &[]).or_else(|| layout::single(text));
        let remedy = "put the name of each column above its numbers, as in `m,k`";
        Self::laid_out(&text::read(path, limits::CSV_BYTES)?, &path.display().to_string(), find, remedy)
    }

    /// Reads a file's bytes. The names that are `expected` help to tell the header from a title.
    pub fn parse(bytes: &[u8], file: &str, expected: &[&str]) -> Result<Self, Diagnostic> {
        let remedy = "put the names of two or more columns above the data, as in `t,x`";
        Self::laid_out(bytes, file, |text| layout::find(text, expected), remedy)
    }

    /// `remedy` is for a file in which `find` sees no header.
    fn laid_out(
        bytes: &[u8],
        file: &str,
        find: impl Fn(&str) -> Option<Layout>,
        remedy: &str,
    ) -> Result<Self, Diagnostic> {
        let source = Source::new(file, text::decode(file, bytes)?);
        let Some(layout) = find(source.text()) else {
            let error = Diagnostic::error("this file has no line of column names with numbers under it");
            return Err(error.at(&source.place(Span::START)).remedy(remedy));
        };
        let mut csv = Self { source, layout, rows: Vec::new(), warnings: Vec::new(), mark: OnceLock::new() };
        (csv.rows, csv.warnings) = csv.find_rows()?;
        Ok(csv)
    }

    /// The names in the header. Some may be empty.
    pub fn names(&self) -> &[String] {
        &self.layout.names
    }

    /// What was skipped that the user may care about.
    pub fn warnings(&self) -> &[Diagnostic] {
        &self.warnings
    }

    /// The column of this name, in any letter case; `None` for an empty cell. All columns are equally long.
    pub fn column(&self, name: &str) -> Result<Vec<Option<f64>>, Diagnostic> {
        self.numbers(self.find(name)?)
    }

    /// The cells of the column of this name, as they are written.
    pub(crate) fn texts(&self, name: &str) -> Result<Vec<String>, Diagnostic> {
        let (column, mut texts) = (self.find(name)?, Vec::new());
        self.each_row(|_, row| {
            texts.push(row.cells().nth(column).unwrap_or_default().to_owned());
            Ok(())
        })?;
        Ok(texts)
    }

    /// The line of a row of the columns, counted from 0.
    pub fn place(&self, row: usize) -> Place {
        let line = self.rows.get(row).and_then(|&start| self.source.text()[start as usize..].lines().next());
        line.map(|line| self.place_of(line)).unwrap_or_default()
    }

    pub(crate) fn row_count(&self) -> usize {
        self.rows.len()
    }

    pub(crate) fn find(&self, name: &str) -> Result<usize, Diagnostic> {
        let matching = |same: &dyn Fn(&str) -> bool| {
            (0..self.names().len()).filter(|&index| same(&self.names()[index])).collect::<Vec<_>>()
        };
        let exact = matching(&|other| other == name);
        let found =
            if exact.is_empty() { matching(&|other| other.to_lowercase() == name.to_lowercase()) } else { exact };
        let (file, shown, names) =
            (self.source.name(), quoted(name), self.names().iter().map(String::as_str).filter(|name| !name.is_empty()));
        let error = match found[..] {
            [index] => return Ok(index),
            [] => Diagnostic::error(format!("`{file}` has no column {shown}")).remedy(suggest(name, "use", names)),
            _ => {
                Diagnostic::error(format!("`{file}` has more than one column {shown}")).remedy("give each its own name")
            }
        };
        Err(error.at(&self.header()))
    }

    /// Two columns as the points of a table, with any warning.
    pub(crate) fn points(&self, x: usize, y: usize) -> Result<(Vec<[f64; 2]>, Option<Diagnostic>), Diagnostic> {
        let (x_name, y_name) = (quoted(&self.names()[x]), quoted(&self.names()[y]));
        let (mut points, mut warning) = (Vec::<[f64; 2]>::new(), None);
        for (row, cells) in self.numbers(x)?.into_iter().zip(self.numbers(y)?).enumerate() {
            let error = |cause: String, remedy| Err(Diagnostic::error(cause).at(&self.place(row)).remedy(remedy));
            match (cells, points.last()) {
                ((Some(x), Some(_)), Some(&[last, _])) if x <= last => {
                    return error(
                        format!("{x_name} must rise from row to row, but {x} follows {last}"),
                        "sort the rows in ascending order, and give each value once",
                    );
                }
                ((Some(x), Some(y)), _) => points.push([x, y]),
                ((None, Some(_)), _) => {
                    return error(format!("this row has {y_name} but no {x_name}"), "fill it in, or remove the row");
                }
                ((Some(_), None), _) if warning.is_none() => {
                    let skipped = Diagnostic::warning(format!(
                        "rows with no {y_name} are left out of the table; this is the first"
                    ));
                    warning = Some(skipped.at(&self.place(row)).remedy("write 0 where zero is meant"));
                }
                _ => {}
            }
        }
        if points.len() < 2 {
            return Err(Diagnostic::error(format!("fewer than two rows have both {x_name} and {y_name}"))
                .at(&self.header())
                .remedy("a table needs two or more"));
        }
        Ok((points, warning))
    }

    fn place_of(&self, part: &str) -> Place {
        self.source.place(self.source.span_of(part))
    }

    /// The line of the names.
    pub fn header(&self) -> Place {
        self.source.place(Span::new(self.layout.header.0, self.layout.header.1))
    }

    fn below_header(&self) -> Rows<'_> {
        Rows::new(&self.source.text()[self.layout.header.1..], self.layout.separator)
    }

    /// Leaves out empty rows, comments, repeats of the header, and text before the first number or after the last.
    fn find_rows(&self) -> Result<(Vec<u32>, Vec<Diagnostic>), Diagnostic> {
        let (mut rows, mut starts, mut warnings) = (self.below_header(), Vec::new(), Vec::new());
        let mut with_numbers = 0;
        while let Some(line) = rows.advance() {
            let cells = rows.cells();
            let is_spreadsheet_error = |cell: &str| {
                cell.ends_with(['!', '?']) && !cell.contains(' ')
                    || cell.eq_ignore_ascii_case("#n/a")
                    || cell.starts_with("##")
            };
            let is_comment =
                cells.clone().next().is_some_and(|cell| cell.starts_with(['#', '%']) && !is_spreadsheet_error(cell));
            let error = |cause: String, remedy| Err(Diagnostic::error(cause).at(&self.place_of(line)).remedy(remedy));
            if line.contains('\n') && line.matches('"').count() % 2 == 1 {
                return error("a quote in this row is not closed".to_owned(), "close it, or remove it");
            }
            if is_comment || cells.clone().all(str::is_empty) || cells.clone().eq(self.names()) {
                continue;
            }
            let has_number = cells.clone().any(|cell| number::read(cell).is_some());
            let count = cells.clone().count();
            let is_short = self.layout.separator == b' ' && count < self.names().len();
            if has_number && (is_short || cells.clone().skip(self.names().len()).any(|cell| !cell.is_empty())) {
                let cause = format!("this row has {count} cells, but the header has {}", self.names().len());
                return error(cause, "name every column; with decimal commas, separate the cells with `;`");
            }
            if starts.is_empty() && !has_number && !cells.clone().any(looks_numeric) {
                let cause = format!(
                    "this row has no numbers, and is skipped; no unit such as {} is converted",
                    one_of(cells.filter(|cell| !cell.is_empty()).take(2))
                );
                warnings.extend(warnings.is_empty().then(|| {
                    Diagnostic::warning(cause)
                        .at(&self.place_of(line))
                        .remedy("values are in SI units, unless the model gives their unit")
                }));
                continue;
            }
            starts.push(self.source.span_of(line).start);
            if has_number || cells.clone().any(looks_numeric) {
                with_numbers = starts.len();
            }
        }
        starts.truncate(with_numbers);
        if starts.is_empty() {
            return Err(Diagnostic::error("this file has no rows of numbers")
                .at(&self.header())
                .remedy("put them under the names of the columns"));
        }
        Ok((starts, warnings))
    }

    /// Calls `visit` with each row of data.
    fn each_row(&self, mut visit: impl FnMut(&str, &Rows) -> Result<(), Diagnostic>) -> Result<(), Diagnostic> {
        let (mut rows, mut starts) = (self.below_header(), self.rows.iter().peekable());
        while let Some(line) = rows.advance() {
            if starts.next_if_eq(&&self.source.span_of(line).start).is_some() {
                visit(line, &rows)?;
            }
        }
        Ok(())
    }

    fn numbers(&self, column: usize) -> Result<Vec<Option<f64>>, Diagnostic> {
        let mut numbers = Vec::with_capacity(self.rows.len());
        self.each_row(|line, row| {
            let cell = row.cells().nth(column).unwrap_or_default();
            let here = || {
                let is_once = line.matches(cell).count() == 1;
                self.place_of(line.find(cell).filter(|_| is_once).map_or(line, |at| &line[at..at + cell.len()]))
            };
            numbers.push(self.number(cell, column).map_err(|error| error.at(&here()))?);
            Ok(())
        })?;
        Ok(numbers)
    }

    fn number(&self, cell: &str, column: usize) -> Result<Option<f64>, Diagnostic> {
        let error = |cause, remedy| {
            Err(Diagnostic::error(format!("{} in the column {} {cause}", quoted(cell), quoted(&self.names()[column])))
                .remedy(remedy))
        };
        match number::read(cell) {
            Some(Written::Plain(value) | Written::Decimal(value, _)) => Ok(Some(value)),
            Some(Written::Either { decimal, mark: '.', .. })
                if self.layout.separator == b',' && self.mark() != Some(',') =>
            {
                Ok(Some(decimal))
            }
            Some(Written::Either { decimal, thousands, mark }) => match self.mark() {
                Some(known) => Ok(Some(if known == mark { decimal } else { thousands })),
                None if mark == '.' && self.layout.separator != b';' => Ok(Some(decimal)),
                None => error(
                    format!("could be {decimal} or {thousands}"),
                    "save the file with decimal points, commas between cells, and no separator for thousands",
                ),
            },
            None if BLANKS.iter().any(|blank| blank.eq_ignore_ascii_case(cell)) => Ok(None),
            None => error("is not a number".to_owned(), "write a bare number, or leave the cell empty"),
        }
    }

    fn mark(&self) -> Option<char> {
        *self.mark.get_or_init(|| {
            let (mut point, mut comma) = (false, false);
            let seen = self.each_row(|_, row| {
                for written in row.cells().filter_map(number::read) {
                    point |= matches!(written, Written::Decimal(_, '.'));
                    comma |= matches!(written, Written::Decimal(_, ','));
                }
                Ok(())
            });
            (seen.is_ok() && point != comma).then_some(if point { '.' } else { ',' })
        })
    }
}
