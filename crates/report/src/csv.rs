//! The cells of a CSV file. The caller writes the commas between them.

/// Appends a number with the fewest digits that read back exactly; nothing if it is not finite.
pub(crate) fn number(row: &mut Vec<u8>, value: f64) {
    if value.is_finite() {
        // Adding zero turns −0 into 0.
        let mut buffer = zmij::Buffer::new();
        let digits = buffer.format_finite(value + 0.0);
        row.extend_from_slice(digits.strip_suffix(".0").unwrap_or(digits).as_bytes());
    }
}

/// A row of text, with no line ending.
pub(crate) fn line(cells: impl IntoIterator<Item = impl AsRef<str>>) -> Vec<u8> {
    let mut line = Vec::new();
    for cell in cells {
        text(&mut line, cell.as_ref());
        line.push(b',');
    }
    line.pop();
    line
}

/// A whole file of columns of one length, each with its heading.
pub fn table_of(columns: &[(&str, &[f64])]) -> Vec<u8> {
    let mut bytes = Vec::new();
    for row in 0..=columns.first().map_or(0, |column| column.1.len()) {
        for (index, (heading, values)) in columns.iter().enumerate() {
            if row == 0 {
                text(&mut bytes, heading)
            } else {
                number(&mut bytes, values[row - 1])
            }
            bytes.push(if index + 1 == columns.len() { b'\n' } else { b',' });
        }
    }
    bytes
}

/// Appends text, quoted where CSV needs it, and after an apostrophe if a spreadsheet would take it for a formula.
pub(crate) fn text(row: &mut Vec<u8>, text: &str) {
    let is_formula = |part: &str| part.trim_start().starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']);
    // Where the decimal sign is a comma, spreadsheets split at semicolons, so what follows one starts a cell too.
    let parts = text.split_inclusive([';', '\t', '\r', '\n']);
    let safe: String = parts.flat_map(|part| [if is_formula(part) { "'" } else { "" }, part]).collect();
    if safe.contains([',', '"', ';', '\t', '\r', '\n']) {
        row.extend_from_slice(format!("\"{}\"", safe.replace('"', "\"\"")).as_bytes());
    } else {
        row.extend_from_slice(safe.as_bytes());
    }
}

#[cfg(test)]
mod tests {
    fn cell(write: impl Fn(&mut Vec<u8>)) -> String {
        let mut row = Vec::new();
        write(&mut row);
        String::from_utf8(row).unwrap()
    }

    #[test]
    fn numbers_read_back_exactly() {
        let mut random = fastrand::Rng::with_seed(2);
        for value in (0..20_000).map(|_| f64::from_bits(random.u64(..))).filter(|value| value.is_finite()) {
            assert_eq!(cell(|row| super::number(row, value)).parse(), Ok(value));
        }
    }

    #[test]
    fn text_is_never_a_formula() {
        let cases =
            [("der(x)", "der(x)"), ("=1+1", "'=1+1"), (" @a", "' @a"), ("a;-b", "\"a;'-b\""), ("\"", "\"\"\"\"")];
        for (text, expected) in cases {
            assert_eq!(cell(|row| super::text(row, text)), expected);
        }
    }
}
