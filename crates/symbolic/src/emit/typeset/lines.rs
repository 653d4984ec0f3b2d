//! The widths of formulas, and where they break. Widths are in ems.

/// Marks a place at which a formula may break. The digit after it says how reluctantly.
pub(super) const BREAK: char = '\u{1}';

/// A step of reluctance is worth this share of a line.
const RELUCTANCE: f64 = 0.3;

/// What a line that goes on from the last begins with, and its width.
const INDENT: (&str, f64) = ("\\qquad{}", 2.0);

/// Scripts and small fractions are set at this size.
const SMALLER: f64 = 0.74;

/// The lines of a formula with marks, each at most `room` wide if the marks allow that.
pub(super) fn broken(source: &str, room: f64) -> Vec<String> {
    let pieces = Vec::from_iter(source.split(BREAK).enumerate().map(|(index, piece)| {
        let (digit, text) = piece.split_at(usize::from(index > 0));
        (digit.parse().unwrap_or(0.0), text, width(text))
    }));
    let (mut lines, mut first) = (Vec::new(), 0);
    while first < pieces.len() {
        let (indent, mut filled) = if first > 0 { INDENT } else { ("", 0.0) };
        let mut best = (f64::NEG_INFINITY, first + 1);
        for end in first + 1..=pieces.len() {
            filled += pieces[end - 1].2;
            if filled > room && end > first + 1 {
                break;
            }
            let merit = pieces.get(end).map_or(f64::INFINITY, |next| filled - RELUCTANCE * room * next.0);
            best = if merit > best.0 { (merit, end) } else { best };
        }
        lines.push(
            pieces[first..best.1].iter().fold(indent.to_owned(), |line, piece| line + piece.1).trim_end().to_owned(),
        );
        first = best.1;
    }
    lines
}

/// Without its marks.
pub(super) fn unbroken(source: &str) -> String {
    source.split(BREAK).enumerate().map(|(index, piece)| &piece[usize::from(index > 0)..]).collect()
}

pub(super) fn width(mut source: &str) -> f64 {
    let mut total = 0.0;
    while !source.is_empty() {
        total += atom(&mut source);
    }
    total
}

/// Takes one character, group or command from the front, and gives its width.
fn atom(rest: &mut &str) -> f64 {
    let mut characters = rest.chars();
    let Some(first) = characters.next() else { return 0.0 };
    *rest = characters.as_str();
    match first {
        '{' => {
            let mut total = 0.0;
            while !(rest.is_empty() || rest.starts_with('}')) {
                total += atom(rest);
            }
            *rest = rest.get(1..).unwrap_or("");
            total
        }
        '_' => SMALLER * atom(rest),
        '^' => SMALLER * atom(rest),
        '\\' => command(rest),
        BREAK => atom(rest) * 0.0,
        ' ' => 0.0,
        '+' | '-' | '=' => 1.3,
        'm' | 'w' | 'A'..='Z' => 0.85,
        'i' | 'j' | 'l' | 't' | '.' => 0.34,
        '(' | ')' | ',' | 'r' | 's' | 'c' | 'e' => 0.46,
        _ => 0.54,
    }
}

fn command(rest: &mut &str) -> f64 {
    let length = rest.bytes().take_while(u8::is_ascii_alphabetic).count().max(1).min(rest.len());
    let name = &rest[..length];
    *rest = &rest[length..];
    match name {
        "frac" => atom(rest).max(atom(rest)) + 0.3,
        "tfrac" => SMALLER * atom(rest).max(atom(rest)) + 0.3,
        "sqrt" => atom(rest) + 0.9,
        "mathrm" | "mathbf" | "mathcal" | "text" | "dot" | "ddot" | "bar" | "tilde" | "overline" => atom(rest),
        "bigl" | "bigr" | "Bigl" | "Bigr" | "," => 0.17,
        "qquad" => 2.0,
        "quad" => 1.0,
        "sin" | "cos" | "tan" | "sinh" | "cosh" | "tanh" | "exp" | "ln" | "min" | "max" | "arcsin" | "arccos"
        | "arctan" => 0.5 * name.len() as f64 + 0.2,
        _ => 0.65,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_sum_breaks_between_its_outermost_terms_and_loses_nothing() {
        let term = format!("m (a {BREAK}1+ b {BREAK}1+ c)");
        let source = [&term[..]; 6].join(&format!(" {BREAK}0+ "));
        let lines = broken(&source, 22.0);
        assert!(lines.len() > 1 && lines.iter().all(|line| line.ends_with(')') && width(line) <= 22.0), "{lines:?}");
        assert_eq!(lines.join(" ").replace(INDENT.0, ""), unbroken(&source));
    }
}
