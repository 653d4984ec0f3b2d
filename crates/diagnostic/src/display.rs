//! How a diagnostic reads on a terminal.

use std::fmt;

use unicode_width::UnicodeWidthChar;

use crate::{Diagnostic, Place, Severity};

/// The longest cause or remedy shown, in characters; they quote the user's text, which may be of any length.
const LONGEST_SENTENCE: usize = 2000;

/// A remedy follows the carets while the line stays within this many cells.
const LINE_WIDTH: usize = 120;

/// `FILE:LINE:COLUMN`.
impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}:{}:{}", self.file.chars().map(harmless).collect::<String>(), self.line, self.column)
    }
}

impl fmt::Display for Severity {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::Error => "error",
            Self::Warning => "warning",
        })
    }
}

/// The cause, the place, the line with carets, and the remedy. There is no last newline.
impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}: {}", self.severity, sentence(&self.message))?;
        let mut remedy = self.remedy.as_deref().map(sentence);
        let mut gutter = String::from(" ");
        if let Some(place) = &self.place {
            gutter = " ".repeat(place.line.to_string().len());
            write!(f, "\n{gutter}--> {place}")?;
            if !place.text.trim().is_empty() {
                let (line, carets) = underline(place);
                write!(f, "\n{gutter} |\n{} | {line}\n{gutter} | {carets}", place.line)?;
                if let Some(short) = remedy.take_if(|text| carets.len() + text.chars().count() < LINE_WIDTH) {
                    write!(f, " {short}")?;
                }
            }
        }
        remedy.map_or(Ok(()), |remedy| write!(f, "\n{gutter} = {remedy}"))
    }
}

impl std::error::Error for Diagnostic {}

/// The line as it is shown, and the carets that go under it.
fn underline(place: &Place) -> (String, String) {
    let column = place.column.saturating_sub(1);
    let is_excerpt = column > Place::CONTEXT && place.text.starts_with('…');
    let start = if is_excerpt { Place::CONTEXT + 1 } else { column };
    let at = place.text.char_indices().nth(start).map_or(place.text.len(), |(at, _)| at);
    let (before, after) = place.text.split_at(at);

    let line: Vec<char> = Place::excerpt(before, after).chars().map(harmless).collect();
    let (before, after) = line.split_at(before.chars().count().min(Place::CONTEXT + 1));
    let indent: usize = before.iter().filter_map(|c| c.width()).sum();
    let width: usize = after.iter().take(place.width).filter_map(|c| c.width()).sum();
    (line.iter().collect(), " ".repeat(indent) + &"^".repeat(width.max(1)))
}

fn sentence(text: &str) -> String {
    let mut characters = text.chars().map(|c| if c == '\n' { c } else { harmless(c) });
    let mut shown: String = characters.by_ref().take(LONGEST_SENTENCE).collect();
    shown.extend(characters.next().map(|_| '…'));
    shown
}

/// Replaces what would move the cursor, restyle the terminal or reorder the line.
fn harmless(c: char) -> char {
    match c {
        '\t' => ' ',
        '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => char::REPLACEMENT_CHARACTER,
        _ if c.is_control() => char::REPLACEMENT_CHARACTER,
        _ => c,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn shown(text: &str, column: usize, width: usize) -> String {
        let place = Place { file: "models/pendulum.yaml".into(), line: 7, column, width, text: text.into() };
        Diagnostic::error("unknown name `thetaa`").at(&place).remedy("did you mean the coordinate `theta`?").to_string()
    }

    #[test]
    fn an_error_shows_its_line_and_remedy() {
        let expected = "\
error: unknown name `thetaa`
 --> models/pendulum.yaml:7:17
  |
7 |   arm: {rotate: thetaa}
  |                 ^^^^^^ did you mean the coordinate `theta`?";
        assert_eq!(shown("  arm: {rotate: thetaa}", 17, 6), expected);
    }

    #[test]
    fn a_long_line_is_clipped_around_the_carets() {
        let (before, after) = ("é".repeat(5000), format!("X{}", "b".repeat(5000)));
        let whole = shown(&format!("{before}{after}"), 5001, 1);
        assert_eq!(whole, shown(&Place::excerpt(&before, &after), 5001, 1));
        let lines: Vec<&str> = whole.lines().collect();
        assert!(lines[3].chars().count() < 250);
        assert_eq!(lines[3].chars().position(|c| c == 'X'), lines[4].find('^'));
    }

    #[test]
    fn control_characters_do_not_reach_the_terminal() {
        assert!(!shown("a\u{1b}[2J\rb\u{202e}", 900, 900).contains(['\u{1b}', '\r', '\u{202e}']));
        assert_eq!(Diagnostic::warning("a\u{7}").remedy("b").to_string(), "warning: a\u{fffd}\n  = b");
    }
}
