//! The functions of expressions, and calls of them.

use dalembert_diagnostic::Diagnostic;

use super::{Fault, Parser, Token, digits_around_comma};
use crate::{Binary, Op, Operand, Span, Unary, text::quoted};

#[derive(Clone, Copy)]
pub(super) enum Function {
    Unary(Unary),
    Binary(Binary),
    Der,
    Distance,
}

pub(super) const FUNCTIONS: [(&str, Function); 20] = [
    ("sin", Function::Unary(Unary::Sin)),
    ("cos", Function::Unary(Unary::Cos)),
    ("tan", Function::Unary(Unary::Tan)),
    ("asin", Function::Unary(Unary::Asin)),
    ("acos", Function::Unary(Unary::Acos)),
    ("atan", Function::Unary(Unary::Atan)),
    ("atan2", Function::Binary(Binary::Atan2)),
    ("sinh", Function::Unary(Unary::Sinh)),
    ("cosh", Function::Unary(Unary::Cosh)),
    ("tanh", Function::Unary(Unary::Tanh)),
    ("exp", Function::Unary(Unary::Exp)),
    ("log", Function::Unary(Unary::Log)),
    ("sqrt", Function::Unary(Unary::Sqrt)),
    ("abs", Function::Unary(Unary::Abs)),
    ("sign", Function::Unary(Unary::Sign)),
    ("min", Function::Binary(Binary::Min)),
    ("max", Function::Binary(Binary::Max)),
    ("step", Function::Unary(Unary::Step)),
    ("der", Function::Der),
    ("distance", Function::Distance),
];

pub(crate) fn is_function(name: &str) -> bool {
    FUNCTIONS.iter().any(|&(known, _)| known == name)
}

impl Parser<'_, '_> {
    pub(super) fn call(&mut self, name: &str, span: Span) -> Result<Operand, Fault> {
        let opening = self.here();
        self.advance();
        let table = self.names.tables.get(name).copied();
        let function = FUNCTIONS.iter().find(|&&(known, _)| known == name).map(|&(_, function)| function);
        if let (None, Some(Function::Distance)) = (table, function) {
            return self.distance(span);
        }
        let arguments = self.arguments()?;
        self.close(opening)?;
        let op = match (table, function, &arguments[..]) {
            (Some(table), _, &[x]) => Op::Table(table, x),
            (None, Some(Function::Unary(unary)), &[x]) => Op::Unary(unary, x),
            (None, Some(Function::Der), &[x]) => Op::Der(x),
            (None, Some(Function::Binary(Binary::Atan2)), &[y, x]) => Op::Binary(Binary::Atan2, y, x),
            (None, Some(Function::Binary(binary @ (Binary::Min | Binary::Max))), &[first, ref others @ ..])
                if !others.is_empty() =>
            {
                return Ok(others.iter().fold(first, |best, &next| self.push(Op::Binary(binary, best, next), span)));
            }
            (None, None, _) => {
                self.unknown_function(name, span);
                Op::Number(0.0)
            }
            _ => {
                let wanted = if let (None, Some(Function::Binary(_))) = (table, function) {
                    "two arguments"
                } else {
                    "one argument"
                };
                let cause = format!("{} takes {wanted}, but has {}", quoted(name), arguments.len());
                self.report.error(span, cause, "commas separate arguments; decimals take a point");
                Op::Number(0.0)
            }
        };
        Ok(self.push(op, span))
    }

    /// `max(0, 9,81)` would be valid, and wrong, so a comma between digits is refused where others have a space.
    fn arguments(&mut self) -> Result<Vec<Operand>, Fault> {
        let (mut arguments, mut tight, mut spaced) = (vec![self.sum()?], None, false);
        while self.token == Token::Symbol(',') {
            let (before, after) = (&self.text[..self.start], &self.text[self.end..]);
            spaced |= after.starts_with(' ');
            tight = tight.or(digits_around_comma(before, after).map(|_| self.span_of(self.start - 1, self.end + 1)));
            self.advance();
            arguments.push(self.sum()?);
        }
        let Some(span) = tight.filter(|_| spaced) else { return Ok(arguments) };
        let error = Diagnostic::error("this could be two arguments, or one number with a decimal comma");
        Err((span, error.remedy("write decimals with a point, and put a space after each comma between arguments")))
    }

    fn distance(&mut self, span: Span) -> Result<Operand, Fault> {
        let mut frame = |then| {
            let (token, here) = (self.token, self.here());
            self.advance();
            match token {
                Token::Name(name) if self.eat(then) => Ok(self.names.frame(name, here, self.report)),
                _ => Err((
                    span,
                    Diagnostic::error("`distance` takes the names of two frames").remedy("write `distance(F, G)`"),
                )),
            }
        };
        let op = frame(',')?.zip(frame(')')?).map_or(Op::Number(0.0), |(from, to)| Op::Distance(from, to));
        Ok(self.push(op, span))
    }
}
