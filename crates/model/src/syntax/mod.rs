//! Parses expressions, equations and conditions, and resolves their names.

mod functions;
mod lexer;
mod members;
mod mistakes;
mod names;
mod pairs;
mod quantities;
mod size;
mod vectors;

use dalembert_diagnostic::Diagnostic;

pub(crate) use self::{
    functions::is_function,
    lexer::{continues_name, digits_around_comma, is_name, is_path},
    members::{Bearing, POSE_VECTORS},
    names::{Names, RESERVED, Symbol, component_names, splits},
    pairs::Pairs,
    size::Size,
    vectors::vector_sources,
};
use self::{lexer::Token, members::Meaning, vectors::Term};
use crate::{Binary, Comparison, Expr, Node, Op, Operand, Span, Unary, Vector, limits, text::Report};

/// A name that has a meaning in one key only.
#[derive(Clone, Copy, Default)]
pub(crate) enum Local<'a> {
    #[default]
    None,
    /// In this spring's `force`, a channel needs no name before its dot.
    Spring(&'a str),
    /// In `simulation`, `duration` is this.
    Duration(&'a Expr),
    /// These names stand for numbers, whatever else they mean: a curve's variable, or the indices of repetitions.
    Variables(&'a [(String, f64)]),
    /// This name is a curve's variable, and is read as `t`.
    Curve(&'a str),
}

impl Local<'_> {
    fn number(self, name: &str) -> Option<f64> {
        let Self::Variables(variables) = self else { return None };
        variables.iter().find(|variable| variable.0 == name).map(|variable| variable.1)
    }

    fn has(self, name: &str) -> bool {
        match self {
            Self::Duration(_) => name == "duration",
            Self::Curve(variable) => name == variable,
            _ => self.number(name).is_some(),
        }
    }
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
            let value = parser.number()?;
            Ok(parser.take(value, parser.span))
        })
    }

    pub(crate) fn vector(self) -> Option<Vector> {
        self.whole(|parser| {
            let term = parser.sum()?;
            Ok(parser.vector_of(term, parser.span).map(|root| Expr::of(&parser.nodes, root, parser.span)))
        })
    }

    /// One number, or the three components of a vector.
    pub(crate) fn number_or_vector(self) -> Option<Vec<Expr>> {
        self.whole(|parser| {
            Ok(match parser.sum()? {
                Term::Vector(roots) => roots.map(|root| Expr::of(&parser.nodes, root, parser.span)).into(),
                Term::Number(root) | Term::Faulty(root) => vec![parser.take(root, parser.span)],
            })
        })
    }

    /// `lhs = rhs`, as lhs − rhs.
    pub(crate) fn equation(self) -> Option<Expr> {
        self.whole(|parser| {
            let left = parser.number()?;
            let span = parser.here();
            if !parser.eat('=') {
                return Err(parser.missing_relation(
                    "an equation needs `=`",
                    "write `lhs = rhs`; a one-sided limit is a contact's `gap`",
                ));
            }
            let right = parser.number()?;
            let residual = parser.push(Op::Binary(Binary::Sub, left, right), span);
            Ok(parser.take(residual, parser.span))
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

    fn take(&mut self, root: Operand, span: Span) -> Expr {
        Expr::pruned(std::mem::take(&mut self.nodes), root, span)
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
        let left = self.number()?;
        let (Token::Symbol(relation @ ('<' | '≤' | '>' | '≥')), span) = (self.token, self.here()) else {
            return Err(self.missing_relation("a condition needs a comparison", "use `<`, `<=`, `>` or `>=`"));
        };
        self.advance();
        let right = self.number()?;
        let (greater, smaller) = if matches!(relation, '>' | '≥') { (left, right) } else { (right, left) };
        let margin = self.push(Op::Binary(Binary::Sub, greater, smaller), span);
        Ok(Comparison {
            margin: self.take(margin, self.span_of(start, self.previous.2)),
            strict: matches!(relation, '<' | '>'),
        })
    }

    /// A sum that is one number.
    fn number(&mut self) -> Result<Operand, Fault> {
        let start = self.start;
        let term = self.sum()?;
        Ok(self.number_of(term, self.span_of(start, self.previous.2)))
    }

    fn sum(&mut self) -> Result<Term, Fault> {
        self.chain([('+', Binary::Add), ('-', Binary::Sub)], Self::product)
    }

    fn product(&mut self) -> Result<Term, Fault> {
        self.chain([('*', Binary::Mul), ('/', Binary::Div)], Self::signed)
    }

    fn chain(
        &mut self,
        operators: [(char, Binary); 2],
        operand: fn(&mut Self) -> Result<Term, Fault>,
    ) -> Result<Term, Fault> {
        let mut left = operand(self)?;
        while let Some(&(_, binary)) = operators.iter().find(|&&(symbol, _)| self.token == Token::Symbol(symbol)) {
            let span = self.here();
            self.advance();
            let right = operand(self)?;
            left = self.arithmetic(binary, left, right, span);
        }
        Ok(left)
    }

    /// A power after any signs. Every way to nest comes through here.
    fn signed(&mut self) -> Result<Term, Fault> {
        limits::EXPRESSION_NESTING.check(self.depth).map_err(|refusal| (self.here(), refusal))?;
        limits::TERMS.check(self.nodes.len()).map_err(|refusal| (self.here(), refusal))?;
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
            value = self.arithmetic(Binary::Pow, value, exponent, caret);
        }
        self.depth -= 1;
        if !negative {
            return Ok(value);
        }
        if let Term::Number(operand) = value
            && let Node { op: Op::Number(number) | Op::Quantity(number, _), span: written } =
                &mut self.nodes[operand.index()]
        {
            (*number, *written) = (-*number, span.to(*written));
            return Ok(value);
        }
        Ok(self.each(value, span, |operand| Op::Unary(Unary::Neg, operand)))
    }

    fn atom(&mut self) -> Result<Term, Fault> {
        let (token, span) = (self.token, self.here());
        let bracketed = match token {
            Token::Number(value) if value.is_finite() => return self.quantity(value).map(Term::Number),
            Token::Name(name) => {
                self.advance();
                if self.token != Token::Symbol('(') {
                    return self.name(name, span);
                }
                self.call(name, span)?
            }
            Token::Symbol('(') => {
                self.advance();
                let inner = self.sum()?;
                self.close(span, ')')?;
                inner
            }
            Token::Symbol('[') => self.literal()?,
            _ => return Err(self.missing_value()),
        };
        Ok(self.component(bracketed))
    }

    fn close(&mut self, opening: Span, bracket: char) -> Result<(), Fault> {
        if self.token == Token::End {
            let error = Diagnostic::error(format!("this `{}` is not closed", if bracket == ')' { '(' } else { '[' }));
            return Err((opening, error.remedy(format!("add the `{bracket}`"))));
        }
        if self.eat(bracket) { Ok(()) } else { Err(self.unexpected()) }
    }

    fn name(&mut self, name: &str, span: Span) -> Result<Term, Fault> {
        let found = match (self.local, self.local.number(name)) {
            (_, Some(value)) => Some(Meaning::Leaf(Op::Number(value))),
            (Local::Curve(variable), _) if name == variable => Some(Meaning::Leaf(Op::Time)),
            (Local::Spring(spring), _) if name.starts_with('.') => {
                self.names.resolve(&format!("{spring}{name}"), span, self.report)
            }
            (Local::Duration(duration), _) if name == "duration" && !self.names.values.contains_key(name) => {
                limits::TERMS.check(self.nodes.len() + duration.nodes.len()).map_err(|refusal| (span, refusal))?;
                Some(Meaning::Formula(duration.clone()))
            }
            _ => self.names.resolve(name, span, self.report),
        };
        Ok(match found {
            Some(Meaning::Leaf(op)) => Term::Number(self.push(op, span)),
            Some(Meaning::Vector(ops)) => Term::Vector(ops.map(|op| self.push(op, span))),
            Some(Meaning::Formula(formula)) => {
                let shift = self.nodes.len();
                self.nodes.extend(formula.nodes.iter().map(|node| Node { op: node.op.shifted(shift), span }));
                Term::Number(Operand::new(self.nodes.len() - 1))
            }
            None => self.faulty(span),
        })
    }
}
