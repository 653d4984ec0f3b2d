//! Finds the separator and the header of a CSV file, whatever stands above it.

use std::collections::BTreeSet;

/// In order of preference: a comma may be a decimal mark, and a space part of a name.
const SEPARATORS: [u8; 5] = *b"\t;|, ";

/// The header is looked for in this many lines, of those that start within this many bytes and are no longer.
const LINES_SEARCHED: usize = 300;
const BYTES_SEARCHED: usize = 1 << 20;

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

    pub(super) fn cells(&self) -> impl Iterator<Item = &str> + Clone {
        trimmed(self.record.iter(), self.separator)
    }
}

/// Spaces that align columns make no empty cells.
fn trimmed<'a>(cells: impl Iterator<Item = &'a str> + Clone, separator: u8) -> impl Iterator<Item = &'a str> + Clone {
    cells.filter(move |cell| separator != b' ' || !cell.is_empty()).map(|cell| {
        cell.trim_matches([' ', '\t', '\n']).trim_start_matches("=\"").trim_matches(['"', '\'', '“', '”']).trim()
    })
}

fn cells(line: &str, separator: u8) -> Vec<String> {
    // Making a reader takes far longer than reading a line, and only quotes need one.
    if !line.contains('"') {
        return trimmed(line.split(char::from(separator)), separator).map(str::to_owned).collect();
    }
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

/// Whether a cell is a number or, like `5 mm`, was probably meant as one, so that its row is data.
pub(super) fn looks_numeric(cell: &str) -> bool {
    let digits = cell.trim_start_matches(|c: char| !c.is_alphanumeric());
    digits.starts_with(|c: char| c.is_ascii_digit()) && !digits.starts_with("1/")
}

/// How like a header a line is: wanted names in it, no numbers in it, rows under it, and three signs of a plain one.
type Score = (usize, bool, usize, (bool, bool, bool));

fn same(names: &[String], others: &[String]) -> bool {
    names.iter().collect::<BTreeSet<_>>() == others.iter().collect()
}

/// The header is the line of names that has most of `wanted`, and then the most rows of numbers under it.
pub(super) fn find(text: &str, wanted: &[&str]) -> Option<Layout> {
    let start = |line: &str| line.as_ptr().addr() - text.as_ptr().addr();
    let lines = text.lines().take_while(|line| start(line) < BYTES_SEARCHED).filter(|line| !line.trim().is_empty());
    let lines: Vec<&str> = lines.take(LINES_SEARCHED).collect();
    let declared =
        lines.first().and_then(|line| line.trim_matches('"').strip_prefix("sep=")).and_then(|rest| rest.bytes().next());
    let mut best: Option<(Score, Layout)> = None;
    for separator in declared.filter(u8::is_ascii).map_or(SEPARATORS.to_vec(), |separator| vec![separator]) {
        // From the bottom up: how many rows of numbers follow, and whether a line of text, such as units, comes first.
        let (mut rows, mut has_units, mut row) = (0, false, "");
        for line in lines.iter().rev().filter(|line| line.len() < BYTES_SEARCHED) {
            let names = names(line, separator);
            let filled = names.iter().filter(|name| !name.is_empty()).count();
            let matches = wanted
                .iter()
                .filter(|wanted| names.iter().any(|name| name.to_lowercase() == wanted.to_lowercase()))
                .count();
            let has_numbers = names.iter().any(|name| looks_numeric(name));
            // In `t (s),x (m)` over `0,1`, the spaces are part of the names.
            let has_other =
                separator == b' ' && [';', '|', ','].iter().any(|&it| line.contains(it) && row.contains(it));
            if filled > 1 && !has_other && (matches > 0 || !has_numbers) {
                let is_plain = (!line.starts_with('#'), separator != b' ', has_units || !are_units(&names));
                let mut score = (matches, !has_numbers, rows, is_plain);
                // Loggers repeat the header, and the rows above the repeat count too.
                let repeat =
                    best.as_ref().filter(|(_, below)| below.separator == separator && same(&below.names, &names));
                if repeat.is_some() || best.as_ref().is_none_or(|(best, _)| score > *best) {
                    score = repeat.map_or(score, |(below, _)| score.max(*below));
                    let header = (start(line), start(line) + line.len());
                    best = Some((score, Layout { separator, names: names.clone(), header }));
                }
            }
            if has_numbers {
                row = line;
                rows = if has_units { 0 } else { rows } + usize::from(names.len() > 1);
            }
            has_units = !has_numbers && (has_units || filled > 1);
        }
    }
    best.filter(|&((matches, _, rows, _), _)| matches > 0 || rows > 0).map(|(_, layout)| layout)
}

/// The layout of a file with one column, whose name is its first line but for comments.
pub(super) fn single(text: &str) -> Option<Layout> {
    let line = text.lines().find(|line| !line.trim().is_empty() && !line.starts_with(['#', '%']))?;
    let (start, names) = (line.as_ptr().addr() - text.as_ptr().addr(), cells(line, b','));
    let is_header = names.iter().any(|name| !name.is_empty()) && !names.iter().any(|name| looks_numeric(name));
    is_header.then_some(Layout { separator: b',', names, header: (start, start + line.len()) })
}

fn are_units(names: &[String]) -> bool {
    const COMMON: [&str; 12] = ["", "-", "s", "ms", "m", "mm", "N", "kN", "Nm", "rad", "deg", "kg"];
    names.iter().all(|name| name.starts_with(['(', '[']) || name.contains('/') || COMMON.contains(&name.as_str()))
}
