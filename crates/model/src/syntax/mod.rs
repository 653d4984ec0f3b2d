//! Parses expressions, equations and conditions, and resolves their names.

mod functions;
mod lexer;
mod mistakes;
mod names;
mod size;

use dalembert_diagnostic::Diagnostic;

use self::lexer::Token;
pub(crate) use self::{
    functions::is_function,
    lexer::{continues_name, digits_around_comma, is_name},
    names::{Names, RESERVED, Symbol},
    size::Size,
};
use crate::{Binary, Comparison, Expr, Node, Op, Operand, Span, Unary, limits, text::Report};

/// A name that has a meaning in one key only.
#[derive(Clone, Copy, Default)]
pub(crate) enum Local<'a> {
    #[default]
    None,
    /// In this spring's `force`, a channel needs no name before its dot.
    Spring(&'a str),
    /// In `simulation`, `duration` is this.
    Duration(&'a Expr),
    /// This name stands for a number, whatever else it means.
    Variable(&'a str, f64),
}

/// A fault in the syntax, which ends the parse. An unknown name does not.
type Fault = (Span, Diagnostic);

/// Reads one text. Each way to finish gives `None` after reporting a fault in the syntax.
pub(crate) struct Parser<'p, 'a> {
    text: &'p str,
    /// Where the text is written; if `verbatim`, byte for byte.
    span: Span,
    verbatim: bool,
    names: &'p Names,
    local: Local<'p>,
    report: &'p mut Report<'a>,
    /// The token ahead, and its range in the text.
    token: Token<'p>,
    start: usize,
    end: usize,
    /// The token before it.
    previous: (Token<'p>, usize, usize),
    depth: usize,
    nodes: Vec<Node>,
}

impl<'p, 'a> Parser<'p, 'a> {
    /// Reads what the report's source has at `span`, or else `text`, which is written there in some other way.
    pub(crate) fn new(span: Span, text: Option<&'p str>, names: &'p Names, report: &'p mut Report<'a>) -> Self {
        let (verbatim, text) = (text.is_none(), text.unwrap_or(report.source.slice(span)));
        let (token, previous, local) = (Token::End, (Token::End, 0, 0), Local::None);
        let mut parser = Self {
            text,
            span,
            verbatim,
            names,
            local,
            report,
            token,
            start: 0,
            end: 0,
            previous,
            depth: 0,
            nodes: Vec::new(),
        };
        parser.advance();
        parser
    }

    pub(crate) fn with(self, local: Local<'p>) -> Self {
        Self { local, ..self }
    }

    pub(crate) fn expression(self) -> Option<Expr> {
        self.whole(|parser| {
            parser.sum()?;
            Ok(parser.take(parser.span))
        })
    }

    /// `lhs = rhs`, as lhs − rhs.
    pub(crate) fn equation(self) -> Option<Expr> {
        self.whole(|parser| {
            let left = parser.sum()?;
            let span = parser.here();
            if !parser.eat('=') {
                return Err(parser.missing_relation(
                    "an equation needs `=`",
                    "write `lhs = rhs`; a one-sided limit is a contact's `gap`",
                ));
            }
            let right = parser.sum()?;
            parser.push(Op::Binary(Binary::Sub, left, right), span);
            Ok(parser.take(parser.span))
        })
    }

    /// Comparisons joined by `and`.
    pub(crate) fn condition(self) -> Option<Vec<Comparison>> {
        self.whole(|parser| {
            let mut all = vec![parser.comparison()?];
            while parser.token == Token::Name("and") {
                parser.advance();
                all.push(parser.comparison()?);
            }
            Ok(all)
        })
    }

    fn whole<T>(mut self, read: impl FnOnce(&mut Self) -> Result<T, Fault>) -> Option<T> {
        let result =
            read(&mut self).and_then(|value| if self.token == Token::End { Ok(value) } else { Err(self.unexpected()) });
        result.map_err(|(span, error)| self.report.add(span, error)).ok()
    }

    fn take(&mut self, span: Span) -> Expr {
        self.nodes.shrink_to_fit();
        Expr { nodes: std::mem::take(&mut self.nodes), span }
    }

    fn advance(&mut self) {
        self.previous = (self.token, self.start, self.end);
        let rest = self.text[self.end..].trim_start();
        let (token, length) = lexer::token(rest);
        self.start = self.text.len() - rest.len();
        (self.token, self.end) = (token, self.start + length);
    }

    fn eat(&mut self, symbol: char) -> bool {
        let found = self.token == Token::Symbol(symbol);
        if found {
            self.advance();
        }
        found
    }

    fn span_of(&self, start: usize, end: usize) -> Span {
        let offset = self.span.start as usize;
        if self.verbatim { Span::new(offset + start, offset + end.max(start + 1)) } else { self.span }
    }

    fn here(&self) -> Span {
        self.span_of(self.start, self.end)
    }

    fn push(&mut self, op: Op, span: Span) -> Operand {
        self.nodes.push(Node { op, span });
        Operand::new(self.nodes.len() - 1)
    }

    fn comparison(&mut self) -> Result<Comparison, Fault> {
        let start = self.start;
        let left = self.sum()?;
        let (Token::Symbol(relation @ ('<' | '≤' | '>' | '≥')), span) = (self.token, self.here()) else {
            return Err(self.missing_relation("a condition needs a comparison", "use `<`, `<=`, `>` or `>=`"));
        };
        self.advance();
        let right = self.sum()?;
        let (greater, smaller) = if matches!(relation, '>' | '≥') { (left, right) } else { (right, left) };
        self.push(Op::Binary(Binary::Sub, greater, smaller), span);
        Ok(Comparison {
            margin: self.take(self.span_of(start, self.previous.2)),
            strict: matches!(relation, '<' | '>'),
        })
    }

    fn sum(&mut self) -> Result<Operand, Fault> {
        self.chain([('+', Binary::Add), ('-', Binary::Sub)], Self::product)
    }

    fn product(&mut self) -> Result<Operand, Fault> {
        self.chain([('*', Binary::Mul), ('/', Binary::Div)], Self::signed)
    }

    fn chain(
        &mut self,
        operators: [(char, Binary); 2],
        operand: fn(&mut Self) -> Result<Operand, Fault>,
    ) -> Result<Operand, Fault> {
        let mut left = operand(self)?;
        while let Some(&(_, binary)) = operators.iter().find(|&&(symbol, _)| self.token == Token::Symbol(symbol)) {
            let span = self.here();
            self.advance();
            let right = operand(self)?;
            left = self.push(Op::Binary(binary, left, right), span);
        }
        Ok(left)
    }

    /// A power after any signs. Every way to nest comes through here.
    fn signed(&mut self) -> Result<Operand, Fault> {
        limits::EXPRESSION_NESTING.check(self.depth).map_err(|refusal| (self.here(), refusal))?;
        let (span, mut negative) = (self.here(), false);
        while let Token::Symbol(sign @ ('+' | '-')) = self.token {
            negative ^= sign == '-';
            self.advance();
        }
        self.depth += 1;
        let mut value = self.atom()?;
        let caret = self.here();
        if self.eat('^') {
            let exponent = self.signed()?;
            value = self.push(Op::Binary(Binary::Pow, value, exponent), caret);
        }
        self.depth -= 1;
        match &mut self.nodes[value.index()] {
            _ if !negative => {}
            Node { op: Op::Number(number), span: written } => (*number, *written) = (-*number, span.to(*written)),
            _ => value = self.push(Op::Unary(Unary::Neg, value), span),
        }
        Ok(value)
    }

    fn atom(&mut self) -> Result<Operand, Fault> {
        let (token, span) = (self.token, self.here());
        match token {
            Token::Number(value) if value.is_finite() => {
                self.advance();
                Ok(self.push(Op::Number(value), span))
            }
            Token::Name(name) => {
                self.advance();
                if self.token == Token::Symbol('(') { self.call(name, span) } else { self.name(name, span) }
            }
            Token::Symbol('(') => {
                self.advance();
                let inner = self.sum()?;
                self.close(span)?;
                Ok(inner)
            }
            _ => Err(self.missing_value()),
        }
    }

    fn close(&mut self, opening: Span) -> Result<(), Fault> {
        let token = self.token;
        match token {
            Token::End => Err((opening, Diagnostic::error("this `(` is not closed").remedy("add the `)`"))),
            _ if self.eat(')') => Ok(()),
            _ => Err(self.unexpected()),
        }
    }

    fn name(&mut self, name: &str, span: Span) -> Result<Operand, Fault> {
        let found = match self.local {
            Local::Spring(spring) if name.starts_with('.') => {
                self.names.resolve(&format!("{spring}{name}"), span, self.report)
            }
            Local::Duration(duration) if name == "duration" && !self.names.values.contains_key(name) => {
                let shift = self.nodes.len();
                limits::TERMS.check(shift + duration.nodes.len()).map_err(|refusal| (span, refusal))?;
                self.nodes.extend(duration.nodes.iter().map(|node| Node { op: node.op.shifted(shift), span }));
                return Ok(Operand::new(self.nodes.len() - 1));
            }
            Local::Variable(variable, value) if name == variable => Some(Op::Number(value)),
            _ => self.names.resolve(name, span, self.report),
        };
        Ok(self.push(found.unwrap_or(Op::Number(0.0)), span))
    }
}
