//! The tree, from the kinds of its nodes and the texts of its scalars.

use std::{borrow::Cow, vec::IntoIter};

use super::{Pair, Value, Yaml, scalars::Scalars, survey::Kind};
use crate::{Span, text::Report};

/// `None` if there are no nodes.
pub(super) fn tree<'a>(kinds: Vec<Kind>, scalars: Scalars, report: &mut Report<'a>) -> Option<Yaml<'a>> {
    let (kinds, spans, others) = (kinds.into_iter(), scalars.spans.into_iter(), scalars.others.into_iter());
    Builder { report, kinds, spans, others, last: Span::START, cursor: 0 }.node()
}

struct Builder<'b, 'a> {
    report: &'b mut Report<'a>,
    kinds: IntoIter<Kind>,
    spans: IntoIter<Span>,
    others: IntoIter<Box<str>>,
    /// The latest scalar, and where the search for the next begins.
    last: Span,
    cursor: usize,
}

impl<'a> Builder<'_, 'a> {
    /// `None` at the end of a list or a mapping.
    fn node(&mut self) -> Option<Yaml<'a>> {
        match self.kinds.next()? {
            Kind::End => None,
            Kind::List => Some(self.list()),
            Kind::Map => Some(self.map()),
            Kind::Null | Kind::Scalar => self.scalar(),
        }
    }

    fn list(&mut self) -> Yaml<'a> {
        let mut items: Vec<Yaml> = std::iter::from_fn(|| self.node()).collect();
        items.shrink_to_fit();
        let span = items.first().map_or(self.last, |first| first.span.to(self.last));
        Yaml { span, value: Value::List(items) }
    }

    fn map(&mut self) -> Yaml<'a> {
        let mut pairs = Vec::new();
        while let Some(Yaml { span, value: key }) = self.node() {
            match (key, self.node()) {
                (Value::Scalar { text, .. }, Some(value)) => pairs.push(Pair { key: text, span, value }),
                _ => self.report.error(span, "a key must be a name", "write `name: value`"),
            }
        }
        pairs.shrink_to_fit();
        let span = pairs.first().map_or(self.last, |first| first.span.to(self.last));
        Yaml { span, value: Value::Map(pairs) }
    }

    fn scalar(&mut self) -> Option<Yaml<'a>> {
        let source = self.report.source;
        let (text, span) = match self.spans.next()? {
            Span::NONE => {
                let text = String::from(self.others.next()?);
                let span = self.locate(&text);
                (Cow::Owned(text), span)
            }
            written => {
                let text = source.slice(written).trim();
                (Cow::Borrowed(text), Some(source.span_of(text)))
            }
        };
        if text.is_empty() || text == "~" {
            return Some(Yaml { span: self.last, value: Value::Empty });
        }
        if let Some(span) = span {
            (self.last, self.cursor) = (span, span.end as usize);
        }
        Some(Yaml { span: self.last, value: Value::Scalar { text, verbatim: span.is_some() } })
    }

    /// Finds a folded scalar, which the parser cannot lend: it follows the latest, past punctuation and comments.
    fn locate(&self, value: &str) -> Option<Span> {
        const MOST_STEPS: usize = 200;
        let text = self.report.source.text();
        let mut rest = text.get(self.cursor..)?;
        for _ in 0..MOST_STEPS {
            rest = rest.trim_start();
            let mut written = rest.char_indices().filter(|(_, c)| !c.is_whitespace());
            let mut wanted = value.chars().filter(|c| !c.is_whitespace());
            let end =
                wanted.try_fold(0, |_, c| written.next().filter(|&(_, w)| w == c).map(|(at, _)| at + c.len_utf8()));
            if let Some(end) = end {
                return Some(self.report.source.span_of(&rest[..end]));
            }
            rest = match rest.chars().next()? {
                '#' => &rest[rest.find('\n')?..],
                '&' | '!' | '|' | '>' => &rest[rest.find(char::is_whitespace)?..],
                ':' | '-' | ',' | '[' | ']' | '{' | '}' | '"' | '\'' => &rest[1..],
                _ => return None,
            };
        }
        None
    }
}
