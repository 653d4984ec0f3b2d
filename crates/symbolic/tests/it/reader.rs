//! Evaluates printed equations, knowing only the grammar in the manual.

use std::collections::HashMap;

use dalembert_system::Table;

pub(crate) struct Printed {
    pub(crate) text: String,
    pub(crate) values: HashMap<String, f64>,
    pub(crate) tables: HashMap<String, Table>,
}

impl Printed {
    pub(crate) fn new(text: String) -> Self {
        Self { text, values: HashMap::new(), tables: HashMap::new() }
    }

    /// The symbols in a comment such as `# Rates: a, b`.
    pub(crate) fn list(&self, what: &str) -> Vec<String> {
        let line = self.text.lines().find_map(|line| line.strip_prefix(&format!("# {what}: ")));
        line.map_or(Vec::new(), |line| line.split(", ").map(str::to_owned).collect())
    }

    /// The name and the expression of each line under a heading.
    pub(crate) fn section(&self, title: &str) -> Vec<(&str, &str)> {
        let lines = self.text.lines().skip_while(|line| *line != format!("# == {title} =="));
        equations(lines.take_while(|line| !line.is_empty()))
    }

    pub(crate) fn lines(&self) -> Vec<(&str, &str)> {
        equations(self.text.lines())
    }

    pub(crate) fn line(&self, name: &str) -> &str {
        self.lines().into_iter().find(|line| line.0 == name).unwrap_or_else(|| panic!("no {name} in\n{}", self.text)).1
    }

    /// Works out the lines in order, but for those whose names have values already.
    pub(crate) fn evaluate(&mut self) {
        for (name, expression) in equations(self.text.lines()) {
            if !self.values.contains_key(name) {
                let value = self.value(expression);
                self.values.insert(name.to_owned(), value);
            }
        }
    }

    /// The same, with what is remembered as at a start from this state, which the lines give without using it.
    pub(crate) fn evaluate_from_start(&mut self) {
        let (given, remembered) = (self.values.clone(), self.list("Remembered"));
        self.values.extend(remembered.iter().map(|name| (name.clone(), f64::NAN)));
        self.evaluate();
        let first: Vec<f64> = remembered.iter().map(|name| self.values[&format!("{name}_start")]).collect();
        self.values = given.into_iter().chain(remembered.into_iter().zip(first)).collect();
        self.evaluate();
    }

    pub(crate) fn value(&self, expression: &str) -> f64 {
        let mut parser = Parser { rest: expression, printed: self };
        let value = parser.sum();
        assert!(parser.rest.is_empty(), "`{}` is left of `{expression}`", parser.rest);
        value
    }
}

fn equations<'a>(lines: impl Iterator<Item = &'a str>) -> Vec<(&'a str, &'a str)> {
    let lines = lines.filter(|line| !line.is_empty() && !line.starts_with('#'));
    lines.map(|line| line.split_once(" = ").unwrap_or_else(|| panic!("`{line}` is no equation"))).collect()
}

struct Parser<'a> {
    rest: &'a str,
    printed: &'a Printed,
}

impl Parser<'_> {
    fn eat(&mut self, token: &str) -> bool {
        self.rest.trim_start().strip_prefix(token).map(|rest| self.rest = rest).is_some()
    }

    fn sum(&mut self) -> f64 {
        let mut value = if self.eat("-") { -self.product() } else { self.product() };
        loop {
            match () {
                () if self.eat("+") => value += self.product(),
                () if self.eat("-") => value -= self.product(),
                () => return value,
            }
        }
    }

    fn product(&mut self) -> f64 {
        let mut value = self.power();
        loop {
            match () {
                () if self.eat("*") => value *= self.power(),
                () if self.eat("/") => value /= self.power(),
                () => return value,
            }
        }
    }

    fn power(&mut self) -> f64 {
        let base = self.atom();
        if self.eat("**") { base.powf(self.power()) } else { base }
    }

    fn word(&mut self) -> String {
        let rest = self.rest.trim_start();
        let end = rest.find(|c: char| !(c.is_ascii_alphanumeric() || "_.".contains(c))).unwrap_or(rest.len());
        self.rest = &rest[end..];
        rest[..end].to_owned()
    }

    fn arguments(&mut self) -> Vec<f64> {
        let mut values = vec![self.sum()];
        while self.eat(",") {
            values.push(self.sum());
        }
        assert!(self.eat(")"), "no `)` before `{}`", self.rest);
        values
    }

    fn atom(&mut self) -> f64 {
        if self.eat("(") {
            return self.arguments()[0];
        }
        let mut word = self.word();
        if word.starts_with(|c: char| c.is_ascii_digit()) {
            if word.ends_with('e') && self.eat("-") {
                word = format!("{word}-{}", self.word());
            }
            return word.parse().unwrap();
        }
        if self.eat("(") {
            let arguments = self.arguments();
            return self.call(&word, &arguments);
        }
        let known = if word == "pi" { Some(&std::f64::consts::PI) } else { self.printed.values.get(&word) };
        *known.unwrap_or_else(|| panic!("`{word}` is used before it is known, in\n{}", self.printed.text))
    }

    fn call(&self, name: &str, arguments: &[f64]) -> f64 {
        let x = arguments[0];
        match name {
            "sin" => x.sin(),
            "cos" => x.cos(),
            "tan" => x.tan(),
            "asin" => x.asin(),
            "acos" => x.acos(),
            "atan" => x.atan(),
            "sinh" => x.sinh(),
            "cosh" => x.cosh(),
            "tanh" => x.tanh(),
            "exp" => x.exp(),
            "log" => x.ln(),
            "sqrt" => x.sqrt(),
            "abs" => x.abs(),
            "sign" => f64::from(i8::from(x > 0.0) - i8::from(x < 0.0)),
            "step" => f64::from(u8::from(x >= 0.0)),
            "atan2" => (x + 0.0).atan2(arguments[1] + 0.0),
            "min" => x.min(arguments[1]),
            "max" => x.max(arguments[1]),
            "select" => arguments[if x >= 0.0 { 1 } else { 2 }],
            _ => {
                let derivative = name.rsplit_once("_d").and_then(|(table, order)| Some((table, order.parse().ok()?)));
                let (table, order) = derivative.unwrap_or((name, 0));
                self.printed.tables[table].evaluate(order, x, x)
            }
        }
    }
}
