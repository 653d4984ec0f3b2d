//! Finds the separator and the header of a CSV file, whatever stands above it.

use crate::number;

/// In order of preference: a comma may be a decimal mark, and a space part of a name.
const SEPARATORS: [u8; 5] = *b"\t;|, ";

/// The header is looked for in this many lines.
const LINES_SEARCHED: usize = 300;

#[derive(Debug)]
pub(super) struct Layout {
    pub(super) separator: u8,
    pub(super) names: Vec<String>,
    /// The byte range of the header's line.
    pub(super) header: (usize, usize),
}

/// Splits text into rows of cells.
pub(super) struct Rows<'a> {
    text: &'a str,
    reader: ::csv::Reader<&'a [u8]>,
    record: ::csv::StringRecord,
    separator: u8,
}

impl<'a> Rows<'a> {
    pub(super) fn new(text: &'a str, separator: u8) -> Self {
        let reader = ::csv::ReaderBuilder::new()
            .has_headers(false)
            .flexible(true)
            .delimiter(separator)
            .from_reader(text.as_bytes());
        Self { text, reader, record: ::csv::StringRecord::new(), separator }
    }

    /// Moves to the next row, and gives its text.
    pub(super) fn advance(&mut self) -> Option<&'a str> {
        let start = self.reader.position().byte() as usize;
        self.reader.read_record(&mut self.record).ok().filter(|&more| more)?;
        Some(self.text.get(start..self.reader.position().byte() as usize)?.trim_matches('\n'))
    }

    /// Spaces that align columns make no empty cells.
    pub(super) fn cells(&self) -> impl Iterator<Item = &str> + Clone {
        let cells = self.record.iter().filter(|cell| self.separator != b' ' || !cell.is_empty());
        cells.map(|cell| {
            cell.trim_matches([' ', '\t', '\n']).trim_start_matches("=\"").trim_matches(['"', '\'', '“', '”']).trim()
        })
    }
}

fn cells(line: &str, separator: u8) -> Vec<String> {
    let mut rows = Rows::new(line, separator);
    rows.advance();
    rows.cells().map(str::to_owned).collect()
}

/// NumPy and gnuplot write the header as a comment.
fn names(line: &str, separator: u8) -> Vec<String> {
    cells(
        line.strip_prefix(['#', '%'])
            .filter(|rest| !rest.starts_with(char::from(separator)) || separator == b' ')
            .unwrap_or(line),
        separator,
    )
}

fn count_numbers(cells: &[String]) -> usize {
    cells.iter().filter(|cell| number::read(cell).is_some()).count()
}

/// The header is the line of names that has most of `wanted`, and then the most rows of numbers under it.
pub(super) fn find(text: &str, wanted: &[&str]) -> Option<Layout> {
    let lines: Vec<&str> = text.lines().filter(|line| !line.trim().is_empty()).take(LINES_SEARCHED).collect();
    let declared =
        lines.first().and_then(|line| line.trim_matches('"').strip_prefix("sep=")).and_then(|rest| rest.bytes().next());
    let mut best = None;
    for separator in declared.filter(u8::is_ascii).map_or(SEPARATORS.to_vec(), |separator| vec![separator]) {
        // From the bottom up: how many rows of numbers follow, and whether a line of text, such as units, comes first.
        let (mut rows, mut has_units) = (0, false);
        for line in lines.iter().rev().filter(|line| line.len() < 1 << 20) {
            let names = names(line, separator);
            let filled = names.iter().filter(|name| !name.is_empty()).count();
            let matches = wanted
                .iter()
                .filter(|wanted| names.iter().any(|name| name.to_lowercase() == wanted.to_lowercase()))
                .count();
            if matches == 0 && count_numbers(&names) > 0 {
                (rows, has_units) = (if has_units { 0 } else { rows } + usize::from(names.len() > 1), false);
            } else if filled > 1 {
                let score = (
                    rows > 0,
                    matches,
                    rows,
                    count_numbers(&names) == 0,
                    !line.starts_with('#'),
                    separator != b' ',
                    std::cmp::Reverse(!has_units && are_units(&names)),
                );
                if best.as_ref().is_none_or(|(best, _)| score > *best) {
                    let start = line.as_ptr().addr() - text.as_ptr().addr();
                    best = Some((score, Layout { separator, names, header: (start, start + line.len()) }));
                }
                has_units = true;
            }
        }
    }
    best.filter(|((has_rows, matches, ..), _)| *has_rows || *matches > 0).map(|(_, layout)| layout)
}

fn are_units(names: &[String]) -> bool {
    const COMMON: [&str; 12] = ["", "-", "s", "ms", "m", "mm", "N", "kN", "Nm", "rad", "deg", "kg"];
    names.iter().all(|name| name.starts_with(['(', '[']) || name.contains('/') || COMMON.contains(&name.as_str()))
}
