//! YAML text to a tree in which every node knows its place. Nothing else uses `serde_yaml`.
//!
//! `serde_yaml` reports no positions, but it lends each scalar as a slice of its input, whose address is its position.
//! It lends only when asked for a string, so a first pass learns which nodes are scalars and a second asks for them.
//! Scalars thus stay text: `no`, `null` and `1e3` mean what their key makes of them.

mod build;
mod errors;
mod keys;
mod scalars;
mod scan;
mod survey;

use std::borrow::Cow;

use crate::{Span, text::Report};

/// A node, with aliases and merge keys expanded.
#[derive(Clone, Debug)]
pub(crate) struct Yaml<'a> {
    /// From its first scalar to its last; for an empty node, the scalar before it.
    pub(crate) span: Span,
    pub(crate) value: Value<'a>,
}

#[derive(Clone, Debug)]
pub(crate) enum Value<'a> {
    Empty,
    /// With `verbatim`, the span holds the same text but for white space.
    Scalar {
        text: Cow<'a, str>,
        verbatim: bool,
    },
    List(Vec<Yaml<'a>>),
    /// No key comes twice, but for those that repetitions add to.
    Map(Vec<Pair<'a>>),
}

#[derive(Clone, Debug)]
pub(crate) struct Pair<'a> {
    pub(crate) key: Cow<'a, str>,
    pub(crate) span: Span,
    pub(crate) value: Yaml<'a>,
}

impl<'a> Yaml<'a> {
    pub(crate) const EMPTY: Self = Self { span: Span::NONE, value: Value::Empty };

    pub(crate) fn text(&self) -> Option<&str> {
        match &self.value {
            Value::Scalar { text, .. } => Some(text),
            _ => None,
        }
    }

    /// Whether nothing is written, or `null` is.
    pub(crate) fn is_null(&self) -> bool {
        matches!(self.value, Value::Empty) || matches!(self.text(), Some("null" | "Null" | "NULL"))
    }

    /// The entries of a mapping; none of anything else.
    pub(crate) fn pairs(&self) -> &[Pair<'a>] {
        match &self.value {
            Value::Map(pairs) => pairs,
            _ => &[],
        }
    }

    /// The items of a list; or a lone value, as a list of one; or none, if nothing is written.
    pub(crate) fn items(&self) -> &[Self] {
        match &self.value {
            Value::List(items) => items,
            _ if self.is_null() => &[],
            _ => std::slice::from_ref(self),
        }
    }

    /// The stretch of the file that holds all of it, with what its aliases stand for.
    pub(crate) fn extent(&self) -> Span {
        match &self.value {
            Value::List(items) => items.iter().map(Self::extent).fold(self.span, Span::union),
            Value::Map(pairs) => {
                pairs.iter().map(|pair| pair.span.union(pair.value.extent())).fold(self.span, Span::union)
            }
            _ => self.span,
        }
    }

    pub(crate) fn get(&self, key: &str) -> Option<&Self> {
        self.pairs().iter().find(|pair| pair.key == key).map(|pair| &pair.value)
    }
}

/// The tree of the report's source. With a fault in the syntax there is none; with a repeated key there still is.
pub(crate) fn parse<'a>(report: &mut Report<'a>) -> Option<Yaml<'a>> {
    let prepared = scan::prepare(report.source).map_err(|(span, refusal)| report.add(span, refusal)).ok()?;
    let (document, kinds) = survey::document(&prepared.text, report)?;
    if kinds.is_empty() {
        return Some(Yaml { span: Span::START, value: Value::Empty });
    }
    let scalars = scalars::read(&prepared, document, &kinds).map_err(|error| errors::explain(&error, None, report));
    drop(prepared);
    let mut root = build::tree(kinds, scalars.ok()?, report)?;
    keys::settle(&mut root, report);
    Some(root)
}
