//! From the bytes that editors, Windows and spreadsheets save, to plain text.

use std::{
    fs::File,
    io::{self, Read},
    path::Path,
};

use dalembert_diagnostic::Diagnostic;

use crate::limits::Limit;

/// The bytes of a file that is within the limit.
pub(crate) fn read(path: &Path, limit: Limit) -> Result<Vec<u8>, Diagnostic> {
    let failed = |error| unreadable(&path.display().to_string(), &error);
    let too_large =
        |error: Diagnostic| Diagnostic { message: format!("`{}`: {}", path.display(), error.message), ..error };
    let file = File::open(path).map_err(failed)?;
    let metadata = file.metadata().map_err(failed)?;
    let size = usize::try_from(metadata.len()).unwrap_or(usize::MAX);
    limit.check(size).map_err(too_large)?;
    // A pipe or a device states no size, and may have no end.
    let limit = if metadata.is_file() { limit } else { crate::limits::FILE_BYTES };
    let mut bytes = Vec::with_capacity(size);
    file.take(limit.most as u64 + 1).read_to_end(&mut bytes).map_err(failed)?;
    limit.check(bytes.len()).map_err(too_large)?;
    Ok(bytes)
}

pub(crate) fn unreadable(name: &str, error: &io::Error) -> Diagnostic {
    let (cause, remedy) = match error.kind() {
        io::ErrorKind::NotFound => ("there is no such file".to_owned(), "check the name and the folder"),
        io::ErrorKind::IsADirectory => ("it is a folder".to_owned(), "name a file in it"),
        _ => (error.to_string(), "check the file's name and permissions"),
    };
    Diagnostic::error(format!("cannot read `{name}`: {cause}")).remedy(remedy)
}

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
    if text.contains('\0') {
        return Err(Diagnostic::error(format!("`{name}` is not a text file")).remedy("save it as plain text, in UTF-8"));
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
    let western = |&byte: &u8| FROM_0X80.chars().nth(usize::from(byte & 0x7f)).unwrap_or(char::from(byte));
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
    matches!(c, '-' | '−' | '‐' | '‑' | '‒' | '–' | '﹣' | '－')
}

/// The user's text in backticks, cut short if it is long.
pub(crate) fn quoted(text: &str) -> String {
    let shown: String = text.chars().take(60).map(|c| if c == '\n' { ' ' } else { c }).collect();
    format!("`{shown}{}`", if shown.len() < text.len() { "…" } else { "" })
}

/// "`a`, `b` or `c`", cut short if there are many.
pub(crate) fn one_of<'a>(words: impl IntoIterator<Item = &'a str>) -> String {
    const MOST: usize = 24;
    let mut words: Vec<String> = words.into_iter().take(MOST + 1).map(quoted).collect();
    if words.len() > MOST {
        words[MOST] = "others".to_owned();
    }
    match words.pop() {
        Some(last) if words.is_empty() => last,
        Some(last) => format!("{} or {last}", words.join(", ")),
        None => "none".to_owned(),
    }
}

/// The candidate that `word` is most likely a slip for, if any is close. Ties go to the shorter.
pub(crate) fn closest<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    const LONGEST: usize = 200;
    const MOST_CANDIDATES: usize = 30_000;
    let (lower, length) = (word.to_lowercase(), word.chars().count());
    let allowed = if length < 2 { 0 } else { (length / 3).clamp(1, 3) };
    let similar = |candidate: &&str| length < LONGEST && candidate.len().abs_diff(word.len()) <= 2 * allowed + 1;
    let candidates = candidates.into_iter().take(MOST_CANDIDATES).filter(similar);
    let scored = candidates
        .map(|candidate| (strsim::osa_distance(&lower, &candidate.to_lowercase()), candidate.len(), candidate));
    scored.min().filter(|&(distance, ..)| distance <= allowed).map(|(.., candidate)| candidate)
}

/// "did you mean …?" if a candidate is close, and otherwise `lead` and all of them.
pub(crate) fn suggest<'a>(word: &str, lead: &str, candidates: impl Iterator<Item = &'a str> + Clone) -> String {
    match closest(word, candidates.clone()) {
        Some(near) => format!("did you mean `{near}`?"),
        None => format!("{lead} {}", one_of(candidates)),
    }
}
