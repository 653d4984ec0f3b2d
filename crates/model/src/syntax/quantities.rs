//! Numbers with units, and telling them from products whose `*` was forgotten.

use dalembert_diagnostic::Diagnostic;

use super::{Fault, Parser, Token, continues_name, names::RESERVED};
use crate::{
    Op, Operand, Span,
    text::{is_minus, quoted},
    units::{Word, unknown_unit},
};

impl Parser<'_, '_> {
    /// The number that is ahead, with any unit.
    pub(super) fn quantity(&mut self, number: f64) -> Result<Operand, Fault> {
        let (start, after) = (self.start, &self.text[self.end..]);
        // The lexer has taken `deg` already.
        let is_angle = !self.text[..self.end].ends_with(|c: char| c.is_ascii_digit() || c == '.');
        let rest = if is_angle { after } else { after.trim_start() };
        let word = Word::read(rest, is_angle).map_err(|error| (self.here(), error))?;
        let word_start = self.text.len() - rest.len();
        let span = self.span_of(start, word_start + word.length);
        if let Some(name) = word.stopped_at.filter(|&name| self.is_misspelt_unit(name, &word, is_angle)) {
            let at = name.as_ptr().addr() - self.text.as_ptr().addr();
            return Err((self.span_of(at, at + name.len()), unknown_unit(name)));
        }

        let is_named = |name: &str| name == "deg" || self.names.values.contains_key(name);
        let are_all_named = word.names.iter().all(|&(name, _)| is_named(name));
        if word.length == 0 || is_angle && are_all_named {
            if let Some((name, _)) = word.names.iter().find(|&&(name, _)| name != "deg") {
                let cause = format!("`{name}` is read as the model's name here, and not as a unit");
                self.report.warning(span, cause, "if that is meant, put spaces round the operator; if not, rename it");
            }
            let span = self.here();
            self.advance();
            return Ok(self.push(Op::Number(number), span));
        }

        let (digits, unit) = (&self.text[start..self.end], &rest[..word.length]);
        let is_whole = self.text[..start].trim().trim_start_matches(|c| c == '+' || is_minus(c)).is_empty()
            && rest[word.length..].trim().is_empty();
        if are_all_named && !(is_whole && word.names.len() == 1 && word_start > self.end) {
            return Err(two_readings(span, digits, unit));
        }
        // Metres and seconds end many units, and no one takes them for a factor.
        let is_doubtful = |&&(name, divides): &&(&str, bool)| !divides && !["m", "s"].contains(&name) && is_named(name);
        if let Some((name, _)) = word.names[usize::from(!is_angle)..].iter().find(is_doubtful) {
            let cause = format!("`{name}` is part of the unit here, and not the model's `{name}`");
            self.report.warning(span, cause, "to multiply by the model's value, put spaces round the `*`");
        }
        let over =
            self.text[..start].strip_suffix('/').map(|before| before.trim_end_matches(|c: char| c.is_ascii_digit()));
        if over.is_some_and(|before| before.len() + 1 < start && !before.ends_with(continues_name)) {
            let cause = format!("the unit belongs to `{digits}` alone, so this divides by `{digits} {unit}`");
            self.report.warning(span, cause, "for a fraction of the unit, write a decimal; to divide, add brackets");
        }
        let value = word.unit.times(number);
        if !value.is_finite() {
            let error = Diagnostic::error("this is too large for a number");
            return Err((span, error.remedy("the largest is about 1e308, in SI units")));
        }
        (self.token, self.end) = (Token::Number(value), word_start + word.length);
        self.advance();
        Ok(self.push(Op::Quantity(value, word.unit.dimension), span))
    }

    /// Whether a name that stands where a unit could, and is none, means nothing else either.
    fn is_misspelt_unit(&self, name: &str, word: &Word, is_angle: bool) -> bool {
        let is_known = self.names.values.contains_key(name) || RESERVED.contains(&name) || self.local.has(name);
        let is_spaced = self.text[self.end..].starts_with(' ');
        !is_known && (word.length > 0 || !is_angle && is_spaced && !["and", "or"].contains(&name))
    }
}

fn two_readings(span: Span, digits: &str, unit: &str) -> Fault {
    let (written, product) = (quoted(&format!("{digits} {unit}")), quoted(&format!("{digits}*{unit}")));
    let cause = format!("{written} could be a number with a unit, or the product {product} of the model's names");
    let remedy = "for the product, write the `*`; for the unit, use a prefix, as in `2000 mm`, or change the \
         name in the model";
    (span, Diagnostic::error(cause).remedy(remedy))
}
