//! From the bytes that editors, Windows and spreadsheets save, to plain text.

use dalembert_diagnostic::Diagnostic;

use super::{Source, Span};

/// The [tidy](tidy) text of a file in UTF-8, UTF-16, UTF-32 or Windows-1252.
pub(crate) fn decode(name: &str, bytes: &[u8]) -> Result<String, Diagnostic> {
    let text = match bytes {
        [b'P', b'K', 3, 4, ..] | [0xd0, 0xcf, 0x11, 0xe0, ..] => {
            let error = Diagnostic::error(format!("`{name}` is a workbook or an archive, not text"));
            return Err(error.remedy("save it as CSV or plain text"));
        }
        [0xff, 0xfe, 0, 0, ..] | [1..=255, 0, 0, 0, ..] => tidy(&utf32(bytes, u32::from_le_bytes)),
        [0, 0, 0xfe, 0xff, ..] | [0, 0, 0, 1..=255, ..] => tidy(&utf32(bytes, u32::from_be_bytes)),
        [0xff, 0xfe, ..] | [1..=255, 0, ..] => tidy(&utf16(bytes, u16::from_le_bytes)),
        [0xfe, 0xff, ..] | [0, 1..=255, ..] => tidy(&utf16(bytes, u16::from_be_bytes)),
        _ => str::from_utf8(bytes).map_or_else(|_| tidy(&mixed(bytes)), tidy),
    };
    if let Some(at) = text.find('\0') {
        let place = Source::new(name, text[..=at].to_owned()).place(Span::new(at, at + 1));
        let error = Diagnostic::error("this is a zero byte, which text never has").at(&place);
        return Err(error.remedy("is it the right file? Save it as plain text, in UTF-8"));
    }
    Ok(text)
}

fn utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> String {
    let units = bytes.as_chunks().0.iter().map(|&pair| unit(pair));
    char::decode_utf16(units).map(|c| c.unwrap_or(char::REPLACEMENT_CHARACTER)).collect()
}

fn utf32(bytes: &[u8], unit: fn([u8; 4]) -> u32) -> String {
    bytes.as_chunks().0.iter().map(|&four| char::from_u32(unit(four)).unwrap_or(char::REPLACEMENT_CHARACTER)).collect()
}

/// UTF-8 where that is valid, and Windows-1252, which includes Latin-1, elsewhere.
fn mixed(bytes: &[u8]) -> String {
    const FROM_0X80: &str = "€\u{fffd}‚ƒ„…†‡ˆ‰Š‹Œ\u{fffd}Ž\u{fffd}\u{fffd}‘’“”•–—˜™š›œ\u{fffd}žŸ";
    let from_0x80: Vec<char> = FROM_0X80.chars().chain('\u{a0}'..='ÿ').collect();
    let western = |&byte: &u8| from_0x80[usize::from(byte & 0x7f)];
    let mut text = String::with_capacity(bytes.len());
    for chunk in bytes.utf8_chunks() {
        text.push_str(chunk.valid());
        text.extend(chunk.invalid().iter().map(western));
    }
    text
}

/// Lines end in `\n`, every kind of space is a plain one, and invisible marks are gone.
pub(crate) fn tidy(text: &str) -> String {
    let mut tidy = String::with_capacity(text.len());
    // DOS ends a file with Ctrl-Z, and some loggers pad it with zeros.
    let mut characters = text.trim_end_matches(['\u{1a}', '\0']).chars().peekable();
    while let Some(c) = characters.next() {
        match c {
            '\r' => {
                // Text mode on Windows makes `\r\r\n` of `\r\n`.
                if characters.peek() == Some(&'\r') && characters.clone().nth(1) == Some('\n') {
                    characters.next();
                }
                characters.next_if_eq(&'\n');
                tidy.push('\n');
            }
            '\u{85}' | '\u{2028}' | '\u{2029}' => tidy.push('\n'),
            '\u{feff}' | '\u{200b}' | '\u{200e}' | '\u{200f}' | '\u{2060}' | '\u{ad}' => {}
            '\t' | '\n' => tidy.push(c),
            _ if c.is_whitespace() => tidy.push(' '),
            _ => tidy.push(c),
        }
    }
    tidy
}

/// The hyphen, and what word processors and web pages put in its place.
pub(crate) fn is_minus(c: char) -> bool {
    matches!(c, '-' | '−' | '‐' | '‑' | '‒' | '–' | '—' | '﹣' | '－')
}
