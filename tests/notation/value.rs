//! What a check computes with.

use std::collections::BTreeMap;
use std::fmt;
use std::rc::Rc;

use super::{Outcome, Scope};

type Function = dyn Fn(&[Value], &Scope) -> Outcome<Value>;

/// True and false are the numbers 1 and 0.
#[derive(Clone)]
pub(crate) enum Value {
    None,
    Number(f64),
    Text(String),
    List(Rc<[Value]>),
    Record(Rc<BTreeMap<String, Value>>),
    Function(Rc<Function>),
}

impl Value {
    pub(crate) fn function(function: impl Fn(&[Value], &Scope) -> Outcome<Value> + 'static) -> Self {
        Self::Function(Rc::new(function))
    }

    pub(crate) fn number(&self) -> Outcome<f64> {
        match self {
            Self::Number(number) => Ok(*number),
            _ => Err(format!("{self:?} is not a number")),
        }
    }

    pub(crate) fn text(&self) -> Outcome<&str> {
        match self {
            Self::Text(text) => Ok(text),
            _ => Err(format!("{self:?} is not a string")),
        }
    }

    /// The items of a list, the letters of a string or the keys of a record.
    pub(crate) fn items(&self) -> Outcome<Rc<[Value]>> {
        match self {
            Self::List(items) => Ok(items.clone()),
            Self::Text(text) => Ok(text.chars().map(|letter| Self::Text(letter.into())).collect()),
            Self::Record(fields) => Ok(fields.keys().cloned().map(Self::Text).collect()),
            _ => Err(format!("{self:?} is not a list")),
        }
    }

    pub(super) fn is_true(&self) -> bool {
        match self {
            Self::Number(number) => number.abs() > 0.0,
            _ => self.items().is_ok_and(|items| !items.is_empty()),
        }
    }

    pub(super) fn call(&self, arguments: &[Value], scope: &Scope) -> Outcome<Value> {
        match self {
            Self::Function(function) => function(arguments, scope),
            _ => Err(format!("{self:?} is not a function")),
        }
    }

    /// A record's field, or all those whose names begin with `name` and a dot; or a string's `count`.
    pub(crate) fn field(&self, name: &str) -> Outcome<Value> {
        match self.clone() {
            Self::Text(text) if name == "count" => {
                Ok(Self::function(move |part, _| Ok(Self::Number(text.matches(part[0].text()?).count() as f64))))
            }
            Self::Record(fields) if fields.contains_key(name) => Ok(fields[name].clone()),
            Self::Record(fields) => {
                let inner = |key: &str| Some(key.strip_prefix(name)?.strip_prefix('.')?.to_owned());
                let inner: Value =
                    fields.iter().filter_map(|(key, value)| Some((inner(key)?, value.clone()))).collect();
                if inner.is_true() { Ok(inner) } else { Err(format!("no `{name}` among {:?}", fields.keys())) }
            }
            _ => Err(format!("{self:?} has no `{name}`")),
        }
    }
}

impl PartialEq for Value {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::None, Self::None) => true,
            (Self::Number(a), Self::Number(b)) => a == b,
            (Self::Text(a), Self::Text(b)) => a == b,
            (Self::List(a), Self::List(b)) => a == b,
            (Self::Record(a), Self::Record(b)) => a == b,
            _ => false,
        }
    }
}

impl fmt::Debug for Value {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::None => f.write_str("None"),
            Self::Number(number) => number.fmt(f),
            Self::Text(text) => text.fmt(f),
            Self::List(items) => items.fmt(f),
            Self::Record(fields) => fields.fmt(f),
            Self::Function(_) => f.write_str("a function"),
        }
    }
}

impl From<bool> for Value {
    fn from(truth: bool) -> Self {
        Self::Number(truth.into())
    }
}

impl From<serde_json::Value> for Value {
    fn from(json: serde_json::Value) -> Self {
        use serde_json::Value as Json;
        match json {
            Json::Null => Self::None,
            Json::Bool(truth) => truth.into(),
            Json::Number(number) => number.as_f64().map_or(Self::None, Self::Number),
            Json::String(text) => Self::Text(text),
            Json::Array(items) => items.into_iter().map(Self::from).collect(),
            Json::Object(fields) => fields.into_iter().map(|(name, value)| (name, value.into())).collect(),
        }
    }
}

impl FromIterator<Value> for Value {
    fn from_iter<I: IntoIterator<Item = Value>>(items: I) -> Self {
        Self::List(items.into_iter().collect())
    }
}

impl FromIterator<(String, Value)> for Value {
    fn from_iter<I: IntoIterator<Item = (String, Value)>>(fields: I) -> Self {
        Self::Record(Rc::new(fields.into_iter().collect()))
    }
}
