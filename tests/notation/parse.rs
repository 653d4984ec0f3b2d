//! The text of a check, as a tree.

use std::rc::Rc;

use super::Outcome;

#[derive(Debug)]
pub(crate) enum Expr {
    Number(f64),
    Text(String),
    Name(String),
    List(Vec<Expr>),
    /// An operator, or `if`, `index` or `slice`, and its operands.
    Apply(&'static str, Vec<Expr>),
    Call(Box<Expr>, Vec<Expr>),
    Lambda(Vec<String>, Rc<Expr>),
    /// A list of `item` for each value of `names` in `source` that meets `condition`.
    Each {
        item: Box<Expr>,
        names: Vec<String>,
        source: Box<Expr>,
        condition: Box<Expr>,
    },
}

/// Parses an expression, or several with commas between them.
pub(super) fn parse(text: &str) -> Outcome<Expr> {
    let mut parser = Parser { rest: text.trim() };
    let items = parser.items("")?;
    Ok(one_or_list(items))
}

fn one_or_list(mut items: Vec<Expr>) -> Expr {
    if items.len() == 1 { items.remove(0) } else { Expr::List(items) }
}

fn in_name(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_'
}

struct Parser<'a> {
    rest: &'a str,
}

impl<'a> Parser<'a> {
    fn advance(&mut self, bytes: usize) -> &'a str {
        let (taken, rest) = self.rest.split_at(bytes);
        self.rest = rest.trim_start();
        taken
    }

    /// Takes the token if it comes next. The empty token is the end of the text.
    fn eat(&mut self, token: &str) -> bool {
        let whole = |rest: &str| {
            if token.is_empty() { rest.is_empty() } else { !token.ends_with(in_name) || !rest.starts_with(in_name) }
        };
        let found = self.rest.strip_prefix(token).is_some_and(whole);
        self.advance(if found { token.len() } else { 0 });
        found
    }

    fn eat_any(&mut self, tokens: &[&'static str]) -> Option<&'static str> {
        tokens.iter().copied().find(|token| self.eat(token))
    }

    fn expect(&mut self, token: &str) -> Outcome<()> {
        if self.eat(token) { Ok(()) } else { Err(format!("expected `{token}` before `{}`", self.rest)) }
    }

    fn name(&mut self) -> Outcome<String> {
        match self.rest.find(|letter| !in_name(letter)).unwrap_or(self.rest.len()) {
            0 => Err(format!("expected a name before `{}`", self.rest)),
            length => Ok(self.advance(length).into()),
        }
    }

    fn names(&mut self, end: &str) -> Outcome<Vec<String>> {
        let mut names = Vec::new();
        while !self.eat(end) {
            names.push(self.name()?);
            self.eat(",");
        }
        Ok(names)
    }

    /// Expressions up to a closing token; a comprehension counts as one.
    fn items(&mut self, end: &str) -> Outcome<Vec<Expr>> {
        let mut items = Vec::new();
        while !self.eat(end) {
            let item = self.expression()?;
            items.push(if self.eat("for") { self.comprehension(item)? } else { item });
            if !self.eat(",") {
                return self.expect(end).map(|()| items);
            }
        }
        Ok(items)
    }

    fn comprehension(&mut self, item: Expr) -> Outcome<Expr> {
        let (names, source) = (self.names("in")?, self.binary(0)?);
        let condition = if self.eat("if") { self.binary(0)? } else { Expr::Number(1.0) };
        Ok(Expr::Each { item: item.into(), names, source: source.into(), condition: condition.into() })
    }

    fn expression(&mut self) -> Outcome<Expr> {
        if self.eat("lambda") {
            return Ok(Expr::Lambda(self.names(":")?, self.expression()?.into()));
        }
        let value = self.binary(0)?;
        if !self.eat("if") {
            return Ok(value);
        }
        let condition = self.binary(0)?;
        self.expect("else")?;
        Ok(Expr::Apply("if", vec![condition, value, self.expression()?]))
    }

    fn binary(&mut self, level: usize) -> Outcome<Expr> {
        const COMPARISON: usize = 2;
        const LEVELS: [&[&str]; 5] = [
            &["or"],
            &["and"],
            &["==", "!=", "<=", ">=", "<", ">", "in", "not in", "is not", "is"],
            &["+", "-"],
            &["*", "/", "%"],
        ];
        let Some(operators) = LEVELS.get(level) else { return self.power() };
        if level == COMPARISON && self.eat("not") {
            return Ok(Expr::Apply("not", vec![self.binary(level)?]));
        }
        let mut left = self.binary(level + 1)?;
        while let Some(operator) = self.eat_any(operators) {
            let before = self.rest;
            left = Expr::Apply(operator, vec![left, self.binary(level + 1)?]);
            // `a < b < c` is `a < b and b < c`, so `b` is read again.
            if level == COMPARISON && self.eat_any(operators).is_some() {
                self.rest = before;
                return Ok(Expr::Apply("and", vec![left, self.binary(level)?]));
            }
        }
        Ok(left)
    }

    fn power(&mut self) -> Outcome<Expr> {
        if self.eat("-") {
            return Ok(Expr::Apply("-", vec![Expr::Number(0.0), self.power()?]));
        }
        let mut base = self.atom()?;
        while let Some(opener) = self.eat_any(&["(", "[", "."]) {
            base = match opener {
                "(" => Expr::Call(base.into(), self.items(")")?),
                "." => Expr::Apply("index", vec![base, Expr::Text(self.name()?)]),
                _ => self.subscript(base)?,
            };
        }
        Ok(if self.eat("**") { Expr::Apply("**", vec![base, self.power()?]) } else { base })
    }

    fn subscript(&mut self, base: Expr) -> Outcome<Expr> {
        let first = if self.rest.starts_with(':') { Expr::Number(0.0) } else { self.expression()? };
        let subscript = if self.eat(":") {
            let last = if self.rest.starts_with(']') { Expr::Number(f64::INFINITY) } else { self.expression()? };
            Expr::Apply("slice", vec![base, first, last])
        } else {
            Expr::Apply("index", vec![base, first])
        };
        self.expect("]").map(|()| subscript)
    }

    fn atom(&mut self) -> Outcome<Expr> {
        match self.rest.chars().next() {
            _ if self.eat("(") => self.items(")").map(one_or_list),
            _ if self.eat("[") => match self.items("]")? {
                items if matches!(items[..], [Expr::Each { .. }]) => Ok(one_or_list(items)),
                items => Ok(Expr::List(items)),
            },
            Some(quote @ ('"' | '\'')) => self.text(quote),
            Some('0'..='9' | '.') => {
                let numbers = (1..=self.rest.len().min(40)).rev();
                let mut numbers =
                    numbers.filter_map(|end| Some((end, self.rest.get(..end)?.replace('_', "").parse().ok()?)));
                let (length, number) = numbers.next().ok_or_else(|| format!("expected a number at `{}`", self.rest))?;
                self.advance(length);
                Ok(Expr::Number(number))
            }
            _ => self.name().map(Expr::Name),
        }
    }

    fn text(&mut self, quote: char) -> Outcome<Expr> {
        let (mut text, mut letters) = (String::new(), self.rest[1..].chars());
        loop {
            match letters.next().ok_or("a string does not end")? {
                '\\' => text.extend(letters.next().map(|letter| if letter == 'n' { '\n' } else { letter })),
                letter if letter == quote => break,
                letter => text.push(letter),
            }
        }
        self.rest = letters.as_str().trim_start();
        Ok(Expr::Text(text))
    }
}
