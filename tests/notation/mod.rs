//! Evaluates the checks of a case. `tests/README.md` describes the notation.

mod functions;
mod parse;
mod value;

use std::collections::HashMap;

pub(crate) use functions::LARGEST_ERROR;
use parse::{Expr, parse};
pub(crate) use value::Value;

pub(crate) type Outcome<T> = Result<T, String>;

/// Names and their values.
#[derive(Default)]
pub(crate) struct Scope<'a> {
    names: HashMap<String, Value>,
    outer: Option<&'a Scope<'a>>,
}

impl Scope<'_> {
    pub(crate) fn set(&mut self, name: &str, value: Value) {
        self.names.insert(name.into(), value);
    }

    pub(crate) fn get(&self, name: &str) -> Outcome<Value> {
        match (self.names.get(name), self.outer) {
            (Some(value), _) => Ok(value.clone()),
            (None, Some(outer)) => outer.get(name),
            (None, None) => functions::built_in(name).ok_or_else(|| format!("unknown name `{name}`")),
        }
    }

    /// Carries out `a = …` or `a, b = …`.
    pub(crate) fn assign(&mut self, line: &str) -> Outcome<()> {
        let (names, value) = line.split_once('=').ok_or("expected `name = value`")?;
        let names: Vec<String> = names.split(',').map(|name| name.trim().into()).collect();
        let values = unpack(&names, self.evaluate(&parse(value)?)?)?;
        self.names.extend(values);
        Ok(())
    }

    /// Fails unless the expression is true.
    pub(crate) fn check(&self, line: &str) -> Outcome<()> {
        match self.evaluate(&parse(line)?)? {
            Value::List(_) => Err("a list is neither true nor false; use `all` or `len`".into()),
            value if value.is_true() => Ok(()),
            _ => Err("not true".into()),
        }
    }

    fn evaluate(&self, expr: &Expr) -> Outcome<Value> {
        match expr {
            Expr::Number(number) => Ok(Value::Number(*number)),
            Expr::Text(text) => Ok(Value::Text(text.clone())),
            Expr::Name(name) => self.get(name),
            Expr::List(items) => Ok(self.evaluate_all(items)?.into_iter().collect()),
            Expr::Call(function, arguments) => self.evaluate(function)?.call(&self.evaluate_all(arguments)?, self),
            Expr::Apply(operator @ ("if" | "and" | "or"), operands) => {
                let first = self.evaluate(&operands[0])?;
                match (*operator, first.is_true()) {
                    ("if", false) => self.evaluate(&operands[2]),
                    ("and", false) | ("or", true) => Ok(first),
                    _ => self.evaluate(&operands[1]),
                }
            }
            Expr::Apply(operator, operands) => apply(operator, &self.evaluate_all(operands)?),
            Expr::Lambda(names, body) => {
                let (names, body) = (names.clone(), body.clone());
                Ok(Value::function(move |arguments, scope| {
                    Scope { names: names.iter().cloned().zip(arguments.to_vec()).collect(), outer: Some(scope) }
                        .evaluate(&body)
                }))
            }
            Expr::Each { item, names, source, condition } => {
                let mut items = Vec::new();
                for value in self.evaluate(source)?.items()?.iter() {
                    let inner = Scope { names: unpack(names, value.clone())?, outer: Some(self) };
                    if inner.evaluate(condition)?.is_true() {
                        items.push(inner.evaluate(item)?);
                    }
                }
                Ok(items.into_iter().collect())
            }
        }
    }

    fn evaluate_all(&self, exprs: &[Expr]) -> Outcome<Vec<Value>> {
        exprs.iter().map(|expr| self.evaluate(expr)).collect()
    }
}

fn unpack(names: &[String], value: Value) -> Outcome<HashMap<String, Value>> {
    let values = if names.len() == 1 { vec![value] } else { value.items()?.to_vec() };
    if values.len() != names.len() {
        return Err(format!("{values:?} does not fit {names:?}"));
    }
    Ok(names.iter().cloned().zip(values).collect())
}

fn apply(operator: &str, operands: &[Value]) -> Outcome<Value> {
    use Value::{List, Number, Text};
    let position = |index: f64, items: &[Value]| if index < 0.0 { index + items.len() as f64 } else { index };
    Ok(match (operator, operands) {
        ("not", [value]) => (!value.is_true()).into(),
        ("==" | "is", [a, b]) => (a == b).into(),
        ("!=" | "is not", [a, b]) => (a != b).into(),
        ("not in", _) => (!apply("in", operands)?.is_true()).into(),
        ("in", [Text(part), Text(whole)]) => whole.contains(part).into(),
        ("in", [item, list]) => list.items()?.contains(item).into(),
        ("index", [record, Text(name)]) => record.field(name)?,
        ("index", [List(items), Number(index)]) => {
            let item = items.get(position(*index, items) as usize).filter(|_| position(*index, items) >= 0.0);
            item.cloned().ok_or_else(|| format!("no item {index} in a list of {}", items.len()))?
        }
        ("slice", [List(items), Number(from), Number(to)]) => {
            items.iter().take(position(*to, items) as usize).skip(position(*from, items) as usize).cloned().collect()
        }
        ("+", [Text(a), Text(b)]) => Text(format!("{a}{b}")),
        ("+", [List(a), List(b)]) => a.iter().chain(&**b).cloned().collect(),
        ("*", [List(items), Number(times)]) => {
            items.iter().cycle().take(items.len() * *times as usize).cloned().collect()
        }
        (_, &[Number(a), Number(b)]) => match operator {
            "<" => (a < b).into(),
            "<=" => (a <= b).into(),
            ">" => (a > b).into(),
            ">=" => (a >= b).into(),
            "+" => Number(a + b),
            "-" => Number(a - b),
            "*" => Number(a * b),
            "/" => Number(a / b),
            "%" => Number(a.rem_euclid(b)),
            "**" => Number(a.powf(b)),
            _ => return Err(format!("`{operator}` cannot take numbers")),
        },
        _ => return Err(format!("`{operator}` cannot take {operands:?}")),
    })
}

/// The cases are worth nothing unless false checks fail.
pub(crate) fn tells_true_from_false() -> Outcome<()> {
    let scope = Scope::default();
    let truths = [
        "-2**2 == -4 and 2**3**2 == 512 and 7 - 2 - 1 == 4",
        "[x * y for x, y in zip([1, 2], [3, 4]) if x > 1] == [8]",
    ];
    let falsehoods = [
        "near(1, 1.00001)",
        "near([1], [1, 1])",
        "near(sqrt(-1), 0)",
        "near(1, 1 / 0)",
        "0 < 5 < 3",
        "1 and 0",
        "all(x < 2 for x in range(3))",
        "[1, 2][2]",
        "\"a\" not in \"cat\"",
        "None < 1",
        "unknown",
        "1 1",
        "0, 0",
    ];
    truths.iter().try_for_each(|line| scope.check(line))?;
    falsehoods.iter().find(|line| scope.check(line).is_ok()).map_or(Ok(()), |line| Err(format!("`{line}` passed")))
}
