//! Reads back the lines of a table that we wrote. Each is one row.

use std::fs::File;
use std::io::{self, BufRead, BufReader};
use std::path::Path;

use dalembert_runtime::analysis::{Sweep, SweepRow};
use dalembert_system::Diagnostic;

use crate::csv;

pub(super) fn open(path: &Path) -> io::Result<BufReader<File>> {
    File::open(path).map(BufReader::new)
}

/// Hands over each line that is not empty, without what an editor or a transfer from Windows adds to it.
pub(super) fn each_line(reader: impl BufRead, mut each: impl FnMut(&[u8])) -> io::Result<()> {
    for line in reader.split(b'\n') {
        match bare(&line?) {
            [] => {}
            line => each(line),
        }
    }
    Ok(())
}

fn bare(line: &[u8]) -> &[u8] {
    line.strip_prefix("\u{feff}".as_bytes()).unwrap_or(line).trim_ascii_end()
}

/// The CRC-32 of the lines.
pub(super) fn checksum(reader: impl BufRead) -> io::Result<u32> {
    let mut hasher = crc32fast::Hasher::new();
    each_line(reader, |line| [line, b"\n"].into_iter().for_each(|bytes| hasher.update(bytes)))?;
    Ok(hasher.finalize())
}

/// Hands over the rows up to the first that is cut short or out of place, and gives their length with the headings'.
pub(super) fn whole_rows(mut reader: impl BufRead, sweep: &Sweep, mut each: impl FnMut(SweepRow)) -> io::Result<u64> {
    let mut line = Vec::new();
    let mut length = reader.read_until(b'\n', &mut line)?;
    if !line.ends_with(b"\n") || bare(&line) != csv::line(sweep.headings()) {
        return Ok(0);
    }
    for index in sweep.runs() {
        line.clear();
        reader.read_until(b'\n', &mut line)?;
        let Some(row) = line.ends_with(b"\n").then(|| row(bare(&line), sweep, index)).flatten() else { break };
        length += line.len();
        each(row);
    }
    Ok(length as u64)
}

fn row(line: &[u8], sweep: &Sweep, index: usize) -> Option<SweepRow> {
    let values = sweep.values(index);
    // Only the last cell, the cause of a failure, can hold a comma.
    let cells = Vec::from_iter(str::from_utf8(line).ok()?.splitn(values.len() + sweep.results.len() + 3, ','));
    let (varied, [status, results @ .., fallbacks, cause]) = cells.split_at_checked(values.len())? else { return None };
    if results.len() != sweep.results.len()
        || varied.iter().zip(&values).any(|(cell, value)| cell.parse() != Ok(*value))
    {
        return None;
    }
    let number = |cell: &&str| if cell.is_empty() { Some(f64::NAN) } else { cell.parse().ok() };
    let (results, fallbacks) = match *status {
        "ok" => (Ok(results.iter().map(number).collect::<Option<_>>()?), fallbacks.parse().ok()?),
        "failed" => (Err(Diagnostic::error(cause.trim_matches('"').replace("\"\"", "\""))), 0),
        _ => return None,
    };
    Some(SweepRow { index, values, results, warnings: Vec::new(), fallbacks })
}
