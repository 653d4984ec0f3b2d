//! The words of an expression.

use crate::text::is_minus;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Token<'a> {
    Number(f64),
    /// With its dots and its `@`: `a`, `F.x@G`, `.rate`.
    Name(&'a str),
    /// A character, with look-alikes made plain. `**` is `^`; `<=` and `>=` are `≤` and `≥`.
    Symbol(char),
    End,
}

fn starts_name(c: char) -> bool {
    c == '_' || c.is_alphabetic()
}

pub(crate) fn continues_name(c: char) -> bool {
    c.is_alphanumeric() || unicode_ident::is_xid_continue(c) && c != '·'
}

/// Whether an expression can refer to something called this.
pub(crate) fn is_name(text: &str) -> bool {
    text.starts_with(starts_name) && text.chars().all(continues_name)
}

/// Whether this is one name, with any dots and `@`.
pub(crate) fn is_path(text: &str) -> bool {
    text.starts_with(starts_name) && path_length(text) == text.len()
}

pub(super) fn tokens(mut text: &str) -> impl Iterator<Item = Token<'_>> {
    std::iter::from_fn(move || {
        text = text.trim_start();
        let (token, length) = token(text);
        text = &text[length..];
        (token != Token::End).then_some(token)
    })
}

/// The token at the start of `text`, which has no leading space, and its length.
pub(super) fn token(text: &str) -> (Token<'_>, usize) {
    let Some(first) = text.chars().next() else { return (Token::End, 0) };
    let after_dot = text.strip_prefix('.').unwrap_or(text);
    if after_dot.starts_with(|c: char| c.is_ascii_digit()) {
        return number(text);
    }
    if after_dot.starts_with(starts_name) {
        let length = path_length(text);
        return (Token::Name(&text[..length]), length);
    }
    let pairs = [("**", '^'), ("<=", '≤'), (">=", '≥'), ("==", '=')];
    if let Some(&(_, symbol)) = pairs.iter().find(|(pair, _)| text.starts_with(pair)) {
        return (Token::Symbol(symbol), 2);
    }
    let symbol = match first {
        '×' | '·' | '⋅' | '∗' => '*',
        '÷' | '∕' => '/',
        _ if is_minus(first) => '-',
        _ => first,
    };
    (Token::Symbol(symbol), first.len_utf8())
}

fn path_length(text: &str) -> usize {
    let mut rest = text;
    loop {
        rest = rest.trim_start_matches(continues_name);
        match rest.strip_prefix(['.', '@']).filter(|next| next.starts_with(starts_name)) {
            Some(next) => rest = next,
            None => return text.len() - rest.len(),
        }
    }
}

fn number(text: &str) -> (Token<'_>, usize) {
    fn after_digits(text: &str) -> &str {
        text.trim_start_matches(|c: char| c.is_ascii_digit())
    }
    let mut rest = after_digits(text);
    rest = rest.strip_prefix('.').map_or(rest, after_digits);
    if let Some(exponent) = rest.strip_prefix(['e', 'E']) {
        let digits = exponent.strip_prefix(|c| c == '+' || is_minus(c)).unwrap_or(exponent);
        if after_digits(digits).len() < digits.len() {
            rest = after_digits(digits);
        }
    }
    let written = &text[..text.len() - rest.len()];
    let value: f64 = written.parse().or_else(|_| written.replace(is_minus, "-").parse()).unwrap_or(f64::NAN);

    // The two look-alikes of the degree sign are on many keyboards that lack it.
    let unit = rest.trim_start();
    let after_unit = unit.strip_prefix(['°', 'º', '˚']).or_else(|| unit.strip_prefix("deg"));
    match after_unit.filter(|after| !after.starts_with(continues_name)) {
        Some(after) => (Token::Number(value.to_radians()), text.len() - after.len()),
        None => (Token::Number(value), written.len()),
    }
}

/// The whole numbers that end `before` and start `after`, which the comma between them may join into one.
pub(crate) fn digits_around_comma<'a>(before: &'a str, after: &'a str) -> Option<(&'a str, &'a str)> {
    let is_digit = |c: char| c.is_ascii_digit();
    let (head, tail) = (before.trim_end_matches(is_digit), after.trim_start_matches(is_digit));
    let (whole, fraction) = (&before[head.len()..], &after[..after.len() - tail.len()]);
    let are_whole = !head.ends_with(|c| c == '.' || continues_name(c)) && !tail.starts_with('.');
    (are_whole && !whole.is_empty() && !fraction.is_empty()).then_some((whole, fraction))
}
