//! Vectors in expressions. They exist only while a text is parsed: each component becomes an expression of its own.

use super::{
    Fault, Parser,
    lexer::{self, Token},
};
use crate::{Binary, Op, Operand, Span};

/// The value of a part of an expression.
#[derive(Clone, Copy)]
pub(super) enum Term {
    Number(Operand),
    Vector([Operand; 3]),
    /// A stand-in for what has an error. It fits anywhere, so that the error is reported once.
    Faulty(Operand),
}

pub(crate) const COMPONENTS: [&str; 3] = ["x", "y", "z"];

impl Parser<'_, '_> {
    pub(super) fn faulty(&mut self, span: Span) -> Term {
        Term::Faulty(self.push(Op::Number(0.0), span))
    }

    pub(super) fn number_of(&mut self, term: Term, span: Span) -> Operand {
        match term {
            Term::Number(value) | Term::Faulty(value) => value,
            Term::Vector([x, ..]) => {
                let remedy = "take a component, as in `P.x`, or use `norm` or `dot`";
                self.report.error(span, "this takes one number, but is given a vector", remedy);
                x
            }
        }
    }

    pub(super) fn vector_of(&mut self, term: Term, span: Span) -> [Operand; 3] {
        match term {
            Term::Vector(components) => components,
            Term::Faulty(value) => [value; 3],
            Term::Number(value) => {
                let remedy = "write `[x, y]` or `[x, y, z]`, in square brackets";
                self.report.error(span, "this takes a vector, but is given one number", remedy);
                [value; 3]
            }
        }
    }

    /// A function of one number, or of each component.
    pub(super) fn each(&mut self, term: Term, span: Span, op: impl Fn(Operand) -> Op) -> Term {
        match term {
            Term::Number(value) => Term::Number(self.push(op(value), span)),
            Term::Vector(components) => Term::Vector(components.map(|value| self.push(op(value), span))),
            Term::Faulty(_) => term,
        }
    }

    pub(super) fn arithmetic(&mut self, function: Binary, left: Term, right: Term, span: Span) -> Term {
        use Term::{Faulty, Number, Vector};
        let (cause, remedy) = match (function, left, right) {
            (_, Faulty(_), _) | (_, _, Faulty(_)) => return self.faulty(span),
            (_, Number(_), Number(b)) | (Binary::Mul | Binary::Div, Vector(_), Number(b)) => {
                return self.each(left, span, |a| Op::Binary(function, a, b));
            }
            (Binary::Mul, Number(a), Vector(_)) => return self.each(right, span, |b| Op::Binary(function, a, b)),
            (Binary::Add | Binary::Sub, Vector(a), Vector(b)) => {
                return Vector([0, 1, 2].map(|i| self.push(Op::Binary(function, a[i], b[i]), span)));
            }
            (Binary::Add | Binary::Sub, ..) => {
                ("one side of this is a vector, and the other one number", "write the number in a vector: `[0, 0, h]`")
            }
            (Binary::Mul, ..) => ("`*` does not multiply two vectors", "write `dot(P, Q)` or `cross(P, Q)`"),
            _ => ("a vector cannot be a divisor, or be part of a power", "use its length, `norm(P)`"),
        };
        self.report.error(span, cause, remedy);
        self.faulty(span)
    }

    /// `[x, y]` or `[x, y, z]`.
    pub(super) fn literal(&mut self) -> Result<Term, Fault> {
        let opening = self.here();
        self.advance();
        let entries = self.arguments()?;
        let span = opening.to(self.here());
        self.close(opening, ']')?;
        let mut entries: Vec<Operand> = entries.into_iter().map(|entry| self.number_of(entry, span)).collect();
        if entries.len() == 2 {
            entries.push(self.push(Op::Number(0.0), Span::NONE));
        }
        let cause = format!("a vector has 2 or 3 entries, but this has {}", entries.len());
        Ok(entries.try_into().map(Term::Vector).unwrap_or_else(|_| {
            self.report.error(span, cause, "separate the entries with commas, and group with round brackets");
            self.faulty(span)
        }))
    }

    /// Takes any `.x` that follows a bracket.
    pub(super) fn component(&mut self, term: Term) -> Term {
        let (Some(index), span) = (component_index(self.token), self.here()) else { return term };
        self.advance();
        Term::Number(self.vector_of(term, span)[index])
    }
}

fn component_index(token: Token) -> Option<usize> {
    let Token::Name(name) = token else { return None };
    COMPONENTS.iter().position(|&component| name.strip_prefix('.') == Some(component))
}

/// What would make a text's value a vector, found before any name is known: the names that stand in no function of
/// numbers, and `None` for a vector that is written out. `is_table` tells the functions that are hidden.
pub(crate) fn vector_sources(text: &str, is_table: impl Fn(&str) -> bool) -> Vec<Option<&str>> {
    let mut tokens = lexer::tokens(text).peekable();
    // Each open bracket: how many sources came before it, and whether those within it count.
    let (mut sources, mut open) = (Vec::new(), Vec::new());
    while let Some(token) = tokens.next() {
        match token {
            Token::Name(name) if tokens.next_if_eq(&Token::Symbol('(')).is_some() => {
                open.push((sources.len(), ["der", "diff", "cross"].contains(&name) && !is_table(name)));
            }
            Token::Name(name) => sources.push(Some(name)),
            Token::Symbol(bracket @ ('(' | '[')) => {
                open.push((sources.len(), true));
                sources.extend((bracket == '[').then_some(None));
            }
            Token::Symbol(')' | ']') => {
                let is_component = tokens.next_if(|&next| component_index(next).is_some()).is_some();
                if let Some((before, _)) = open.pop().filter(|&(_, counts)| is_component || !counts) {
                    sources.truncate(before);
                }
            }
            _ => {}
        }
    }
    sources
}
