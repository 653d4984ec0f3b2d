//! What people mean when an expression does not parse.

use dalembert_diagnostic::Diagnostic;

use super::{Fault, Parser, Token, functions::FUNCTIONS};
use crate::{
    Span,
    text::{quoted, suggest},
};

/// What other languages call our functions.
const OTHER_NAMES: [(&str, &str); 10] = [
    ("ln", "write `log`, which is the natural logarithm"),
    ("log10", "write `log(x) / log(10)`"),
    ("pow", "write `x^y`"),
    ("arcsin", "write `asin`"),
    ("arccos", "write `acos`"),
    ("arctan", "write `atan`"),
    ("arctan2", "write `atan2`"),
    ("sgn", "write `sign`"),
    ("heaviside", "write `step`"),
    ("radians", "write `30 deg`, or `x * deg`"),
];

fn fault(span: Span, cause: impl Into<String>, remedy: impl Into<String>) -> Fault {
    (span, Diagnostic::error(cause).remedy(remedy))
}

impl Parser<'_, '_> {
    /// The token ahead cannot follow a value.
    pub(super) fn unexpected(&self) -> Fault {
        let (previous, start, end) = self.previous;
        let (before, ahead) = (&self.text[start..end], &self.text[self.start..self.end]);
        let (both, both_span) = (quoted(&self.text[start..self.end]), self.span_of(start, self.end));
        let digits = self.text[self.end..].bytes().take_while(u8::is_ascii_digit).count();
        match (previous, self.token) {
            (Token::Number(_), Token::Symbol(',')) if digits > 0 => {
                let written = quoted(&self.text[start..self.end + digits]);
                let remedy = "write decimals with a point, and no separator for thousands";
                fault(self.span_of(start, self.end + digits), format!("{written} has a comma in a number"), remedy)
            }
            (_, Token::Name("deg") | Token::Symbol('°')) => {
                fault(self.here(), "a unit must follow a number", "multiply instead: `x * deg`")
            }
            (_, Token::Name("or")) => fault(
                self.here(),
                "conditions are joined by `and` only",
                "for `or`, write an event for each condition, or combine them as in `max(a, b) > 0`",
            ),
            (Token::Number(_), Token::Name(name)) if name.starts_with('_') => {
                fault(both_span, format!("{both} has a separator in a number"), "write the digits alone")
            }
            (Token::Number(_), Token::Number(_)) if end == self.start => {
                fault(both_span, format!("{both} has two points"), "write one, and no separator for thousands")
            }
            (_, Token::Symbol(',' | ';')) if self.end == self.text.len() => {
                fault(self.here(), format!("{} follows the value", quoted(ahead)), "remove it")
            }
            (_, Token::Number(_) | Token::Name(_)) if end < self.start => fault(
                both_span,
                format!("{both} is two values with only a space between"),
                "put an operator such as `*` between factors, and a comma between the entries of a list",
            ),
            (_, Token::Number(_) | Token::Name(_) | Token::Symbol('(')) => fault(
                both_span,
                format!("{both} has no operator between its two values"),
                format!("for a product, write `{before}*{ahead}`"),
            ),
            (_, Token::Symbol(symbol)) => {
                fault(self.here(), format!("unexpected {}", quoted(ahead)), remedy_for(symbol))
            }
            (_, Token::End) => fault(self.span, "the expression is not finished", "complete it"),
        }
    }

    /// The token ahead cannot start a value.
    pub(super) fn missing_value(&self) -> Fault {
        let (_, start, end) = self.previous;
        let ahead = quoted(&self.text[self.start..self.end]);
        match self.token {
            Token::Number(_) => {
                fault(self.here(), format!("{ahead} is too large for a number"), "the largest is about 1e308")
            }
            Token::Symbol(symbol) => {
                fault(self.here(), format!("expected a value, but found {ahead}"), remedy_for(symbol))
            }
            _ if end == 0 => fault(self.span, "the expression is empty", "write a number or an expression"),
            _ => fault(
                self.span_of(start, end),
                format!("nothing follows {}", quoted(&self.text[start..end])),
                "complete the expression",
            ),
        }
    }

    pub(super) fn missing_relation(&self, cause: &str, remedy: &str) -> Fault {
        match self.token {
            Token::End => fault(self.span, cause, remedy),
            Token::Symbol('=' | '<' | '>' | '≤' | '≥' | '!') => fault(self.here(), cause, remedy),
            _ => self.unexpected(),
        }
    }

    pub(super) fn unknown_function(&mut self, name: &str, span: Span) {
        let remedy = if self.report.is_full() {
            String::new()
        } else if self.names.values.contains_key(name) || name == "t" || name == "pi" {
            format!("for a product, write `{name}*(…)`")
        } else if let Some((_, remedy)) = OTHER_NAMES.iter().find(|(other, _)| other.eq_ignore_ascii_case(name)) {
            (*remedy).to_owned()
        } else {
            let tables = self.names.tables.keys().map(String::as_str);
            suggest(
                name.rsplit('.').next().unwrap_or(name),
                "use",
                FUNCTIONS.iter().map(|&(known, _)| known).chain(tables),
            )
        };
        self.report.error(span, format!("unknown function {}", quoted(name)), remedy);
    }
}

fn remedy_for(symbol: char) -> &'static str {
    match symbol {
        ')' => "match the brackets, and leave none empty",
        ',' | ';' => "one value goes here; a list is written `[a, b]`",
        '[' | ']' | '{' | '}' => "group with round brackets; a vector's component is `P.x`",
        '$' => "`$` stands for an index, within an entry of `repeat`",
        '=' => "only constraints and targets are equations; write the expression alone",
        '<' | '>' | '≤' | '≥' => "use `step(a - b)` for a switch; in an `if`, join single comparisons with `and`",
        '\'' | '′' | '’' => "the rate of x is `der(x)`; quotes must be straight, and enclose the whole value",
        '“' | '”' | '‘' | '„' | '"' => "quotes must be straight, and enclose the whole value; none are needed",
        '#' => "put a space before a comment",
        '%' => "write a fraction, such as 0.5; a comment starts with `#`",
        ':' => "put a space after a key's colon",
        '&' | '|' => "use `abs(x)` for an absolute value, and `and` between conditions",
        '@' => "write `F.x@G`, with no spaces",
        '√' => "write `sqrt(x)`",
        _ => "the operators are + - * / and ^; a comment starts with `#`",
    }
}
