//! The functions of expressions, and calls of them.

use dalembert_diagnostic::Diagnostic;

use super::{Fault, Parser, Term, Token, digits_around_comma};
use crate::{Binary, Node, Op, Operand, Span, Unary, text::quoted};

#[derive(Clone, Copy)]
pub(super) enum Function {
    Unary(Unary),
    Binary(Binary),
    Der,
    Distance,
    Dot,
    Cross,
    Norm,
    Diff,
    Momentum,
    Wrap,
}

pub(super) const FUNCTIONS: [(&str, Function); 26] = [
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
    ("dot", Function::Dot),
    ("cross", Function::Cross),
    ("norm", Function::Norm),
    ("diff", Function::Diff),
    ("momentum", Function::Momentum),
    ("wrap", Function::Wrap),
];

pub(crate) fn is_function(name: &str) -> bool {
    FUNCTIONS.iter().any(|&(known, _)| known == name)
}

impl Parser<'_, '_> {
    pub(super) fn call(&mut self, name: &str, span: Span) -> Result<Term, Fault> {
        let opening = self.here();
        self.advance();
        let table = self.names.tables.get(name).copied();
        let function = FUNCTIONS.iter().find(|&&(known, _)| known == name).map(|&(_, function)| function);
        match (table, function, self.token) {
            (None, Some(Function::Distance), _) => return self.distance(span).map(Term::Number),
            (None, Some(Function::Diff), Token::Name("energy.potential"))
                if self.text[self.end..].trim_start().starts_with(',') =>
            {
                return self.potential_slope(span, opening);
            }
            _ => {}
        }
        let arguments = self.arguments()?;
        self.close(opening, ')')?;
        if let Some(value) = function.filter(|_| table.is_none()).and_then(|it| self.apply(it, &arguments, span)) {
            return Ok(value);
        }
        let (wanted, remedy) = match (table, function, &arguments[..]) {
            (Some(table), _, &[x]) => {
                let x = self.number_of(x, span);
                return Ok(Term::Number(self.push(Op::Table(table, x), span)));
            }
            (None, None, _) => {
                self.unknown_function(name, span);
                return Ok(self.faulty(span));
            }
            (None, Some(Function::Dot | Function::Diff), [_]) => ("two arguments", "the time derivative is `der`"),
            (None, Some(Function::Binary(_) | Function::Dot | Function::Cross | Function::Diff), _) => {
                ("two arguments", "commas separate arguments; decimals take a point")
            }
            _ => ("one argument", "commas separate arguments; decimals take a point"),
        };
        self.report.error(span, format!("{} takes {wanted}, but has {}", quoted(name), arguments.len()), remedy);
        Ok(self.faulty(span))
    }

    /// `None` if the number of arguments is wrong.
    fn apply(&mut self, function: Function, arguments: &[Term], span: Span) -> Option<Term> {
        let value = match (function, arguments) {
            (Function::Der, &[x]) => return Some(self.each(x, span, Op::Der)),
            (Function::Diff, &[x, by]) => return Some(self.partial(x, by, span)),
            (Function::Momentum, &[x]) => return Some(self.momentum(x, span)),
            (Function::Cross, &[a, b]) => {
                let [a, b] = [a, b].map(|it| self.vector_of(it, span));
                return Some(Term::Vector(Node::cross(&mut self.nodes, a, b, span)));
            }
            (Function::Dot, &[a, b]) => {
                let [a, b] = [a, b].map(|it| self.vector_of(it, span));
                Node::dot(&mut self.nodes, a, b, span)
            }
            (Function::Norm, &[a]) => {
                let a = self.vector_of(a, span);
                Node::norm(&mut self.nodes, a, span)
            }
            (Function::Unary(unary), &[x]) => {
                let x = self.number_of(x, span);
                self.push(Op::Unary(unary, x), span)
            }
            (Function::Wrap, &[angle]) => {
                let angle = self.number_of(angle, span);
                let [sine, cosine] = [Unary::Sin, Unary::Cos].map(|it| self.push(Op::Unary(it, angle), span));
                self.push(Op::Binary(Binary::Atan2, sine, cosine), span)
            }
            (Function::Binary(binary @ Binary::Atan2), [_, _])
            | (Function::Binary(binary @ (Binary::Min | Binary::Max)), [_, _, ..]) => {
                let numbers: Vec<Operand> = arguments.iter().map(|&it| self.number_of(it, span)).collect();
                numbers.into_iter().reduce(|left, right| self.push(Op::Binary(binary, left, right), span))?
            }
            _ => return None,
        };
        Some(Term::Number(value))
    }

    fn partial(&mut self, value: Term, by: Term, span: Span) -> Term {
        let op = |operand: Operand| self.nodes[operand.index()].op;
        let is_variable = |operand| match op(operand) {
            Op::Der(inner) => matches!(op(inner), Op::Coordinate(_)),
            other => matches!(other, Op::Parameter(_) | Op::Coordinate(_) | Op::OrientationRate(..)),
        };
        match by {
            Term::Number(by) if is_variable(by) => self.each(value, span, |value| Op::Diff(value, by)),
            Term::Faulty(_) => by,
            _ => {
                let cause = "the second argument of `diff` is not a coordinate, a rate or a parameter";
                self.report.error(span, cause, "name one of those; the time derivative is `der`");
                self.faulty(span)
            }
        }
    }

    /// By a coordinate, this is known before any force is, unlike the energy itself.
    fn potential_slope(&mut self, span: Span, opening: Span) -> Result<Term, Fault> {
        let energy = self.here();
        self.advance();
        self.advance();
        let by = self.sum()?;
        self.close(opening, ')')?;
        if let Term::Number(operand) = by
            && let Op::Coordinate(id) = self.nodes[operand.index()].op
        {
            return Ok(Term::Number(self.push(Op::PotentialSlope(id), span)));
        }
        let energy = self.name("energy.potential", energy)?;
        Ok(self.partial(energy, by, span))
    }

    fn momentum(&mut self, of: Term, span: Span) -> Term {
        if let Term::Number(operand) = of
            && let Op::Coordinate(id) = self.nodes[operand.index()].op
        {
            return Term::Number(self.push(Op::Momentum(id), span));
        }
        if !matches!(of, Term::Faulty(_)) {
            self.report.error(span, "`momentum` takes the name of a scalar coordinate", "write `momentum(x)`");
        }
        self.faulty(span)
    }

    /// `max(0, 9,81)` would be valid, and wrong, so a comma between digits is refused where others have a space.
    pub(super) fn arguments(&mut self) -> Result<Vec<Term>, Fault> {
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
