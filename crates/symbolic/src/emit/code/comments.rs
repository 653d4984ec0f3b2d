//! What comments hold in any language: a user's text, and a function's own equations where they are short.

use dalembert_expr::{Expr, Program};
use dalembert_model::Model;
use dalembert_system::Description;

use super::labels::Label;
use crate::emit::page::Page;
use crate::emit::sheet::Sheet;
use crate::emit::text;
use crate::equations::Equations;

/// A model's own equations are given up to this many operations and inputs, and this many lines.
const MOST_WORK: usize = 600;
const MOST_LINES: usize = 60;
const WIDTH: usize = 106;

/// The lines that state these outputs of a program; none if they would be long. The graph must have been entered.
pub(in crate::emit) fn own_equations<'a>(
    derived: (&Model, &Description, &Equations),
    program: &Program,
    outputs: impl Iterator<Item = (&'a Label, &'a Expr)>,
) -> Vec<String> {
    let is_news =
        |value: Expr| !value.is_zero() && (value.is_fixed() || value.is_negated() || value.as_input().is_none());
    let stated = outputs.filter_map(|(label, &value)| Some((label.symbol.as_deref()?, value)));
    let stated = Vec::from_iter(stated.filter(|it| is_news(it.1)));
    if stated.is_empty() || program.operation_count().max(derived.1.layout.inputs()) > MOST_WORK {
        return Vec::new();
    }
    let own = text::lines(&Page::new(Sheet::of_values(derived, &stated)));
    let own = Vec::from_iter(own.iter().flat_map(|line| wrap(line)).map(|line| format!("  {line}")));
    if own.len() <= MOST_LINES { own } else { Vec::new() }
}

/// Breaks a line before the signs of its sums.
fn wrap(line: &str) -> Vec<String> {
    let mut lines = vec![String::new()];
    let mut words = line.split(' ');
    while let Some(word) = words.next() {
        let term =
            if matches!(word, "+" | "-") { format!("{word} {}", words.next().unwrap_or("")) } else { word.into() };
        match lines.last_mut().filter(|line| term == word || line.len() + term.len() < WIDTH) {
            Some(line) if line.is_empty() => *line = term,
            Some(line) => *line += &format!(" {term}"),
            None => lines.push(format!("    {term}")),
        }
    }
    lines
}

/// Whether a character could end a line, or make source read otherwise than it compiles.
pub(in crate::emit) fn is_deceptive(character: char) -> bool {
    character.is_control() || matches!(character, '\u{2028}'..='\u{202E}' | '\u{2066}'..='\u{2069}')
}
