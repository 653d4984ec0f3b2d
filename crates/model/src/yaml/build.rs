//! The two passes of `serde_yaml` over a text.

use std::{borrow::Cow, fmt};

use dalembert_diagnostic::Diagnostic;
use serde::de::{self, DeserializeSeed, Deserializer, MapAccess, SeqAccess, Visitor};

use super::{Pair, Value, Yaml, errors, scan::Prepared};
use crate::{Span, limits, report::Report};

pub(super) fn tree<'a>(prepared: &Prepared, report: &mut Report<'a>) -> Option<Yaml<'a>> {
    let documents = || serde_yaml::Deserializer::from_str(&prepared.text);
    let mut chosen = None;
    for (index, document) in documents().enumerate() {
        let mut survey = Survey::default();
        if let Err(error) = (&mut survey).deserialize(document) {
            errors::explain(&error, survey.refusal, report);
            return None;
        }
        // A stray `---` makes an empty document, which harms nothing.
        if survey.kinds != [Kind::Null] && chosen.replace((index, survey.kinds)).is_some() {
            errors::second_document(report);
            return None;
        }
    }
    let Some((index, kinds)) = chosen else { return Some(Yaml { span: Span::new(0, 1), value: Value::Empty }) };
    let mut builder = Builder { prepared, report, kinds: kinds.into_iter(), last: Span::new(0, 1), cursor: 0 };
    let built = (&mut builder).deserialize(documents().nth(index)?);
    built.map_err(|error| errors::explain(&error, None, report)).ok()
}

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Null,
    Scalar,
    List,
    Map,
    End,
}

/// The first pass: the kind of each node in order, within the limits.
#[derive(Default)]
struct Survey {
    kinds: Vec<Kind>,
    nodes: usize,
    bytes: usize,
    depth: usize,
    refusal: Option<Diagnostic>,
}

impl Survey {
    fn note<E: de::Error>(&mut self, kind: Kind) -> Result<(), E> {
        self.kinds.push(kind);
        self.nodes += usize::from(kind != Kind::End);
        self.depth = self.depth + usize::from(matches!(kind, Kind::List | Kind::Map)) - usize::from(kind == Kind::End);
        let within = limits::ALIASED_NODES.check(self.nodes).and(limits::ALIASED_BYTES.check(self.bytes));
        within.and(limits::NESTING.check(self.depth)).map_err(|refusal| self.refuse(refusal))
    }

    fn refuse<E: de::Error>(&mut self, refusal: Diagnostic) -> E {
        self.refusal = Some(refusal);
        E::custom("refused")
    }
}

impl<'de> DeserializeSeed<'de> for &mut Survey {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        deserializer.deserialize_any(self)
    }
}

macro_rules! scalars {
    ($($method:ident($type:ty)),*) => {
        $(fn $method<E: de::Error>(self, _: $type) -> Result<(), E> {
            self.note(Kind::Scalar)
        })*
    };
}

impl<'de> Visitor<'de> for &mut Survey {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("any node")
    }

    scalars!(visit_bool(bool), visit_i64(i64), visit_u64(u64), visit_i128(i128), visit_u128(u128), visit_f64(f64));

    fn visit_str<E: de::Error>(self, text: &str) -> Result<(), E> {
        self.bytes += text.len();
        self.note(Kind::Scalar)
    }

    fn visit_unit<E: de::Error>(self) -> Result<(), E> {
        self.note(Kind::Null)
    }

    fn visit_none<E: de::Error>(self) -> Result<(), E> {
        self.note(Kind::Null)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<(), A::Error> {
        self.note(Kind::List)?;
        while list.next_element_seed(&mut *self)?.is_some() {}
        self.note(Kind::End)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<(), A::Error> {
        self.note(Kind::Map)?;
        while map.next_key_seed(&mut *self)?.is_some() {
            map.next_value_seed(&mut *self)?;
        }
        self.note(Kind::End)
    }

    fn visit_enum<A: de::EnumAccess<'de>>(self, _: A) -> Result<(), A::Error> {
        let error = Diagnostic::error("`!` starts a YAML tag, and models have none");
        Err(self.refuse(error.remedy("remove it, or quote the text; a comment starts with `#`")))
    }
}

/// The second pass.
struct Builder<'b, 'a> {
    prepared: &'b Prepared,
    report: &'b mut Report<'a>,
    kinds: std::vec::IntoIter<Kind>,
    /// The latest scalar, and where the search for the next begins.
    last: Span,
    cursor: usize,
}

impl<'a> Builder<'_, 'a> {
    fn scalar(&mut self, text: Cow<'a, str>, span: Option<Span>) -> Yaml<'a> {
        if text.trim().is_empty() || text == "~" {
            return Yaml { span: self.last, value: Value::Empty };
        }
        if let Some(span) = span {
            (self.last, self.cursor) = (span, span.end as usize);
        }
        Yaml { span: self.last, value: Value::Scalar { text, verbatim: span.is_some() } }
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

impl<'de, 'a> DeserializeSeed<'de> for &mut Builder<'_, 'a> {
    type Value = Yaml<'a>;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Yaml<'a>, D::Error> {
        match self.kinds.next() {
            Some(Kind::List) => deserializer.deserialize_seq(self),
            Some(Kind::Map) => deserializer.deserialize_map(self),
            _ => deserializer.deserialize_str(self),
        }
    }
}

impl<'de, 'a> Visitor<'de> for &mut Builder<'_, 'a> {
    type Value = Yaml<'a>;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("the node that the first pass saw")
    }

    fn visit_borrowed_str<E: de::Error>(self, lent: &'de str) -> Result<Yaml<'a>, E> {
        let start = lent.as_ptr().addr().wrapping_sub(self.prepared.text.as_ptr().addr());
        match self.report.source.text().get(start..start.saturating_add(lent.len())).map(str::trim) {
            Some(text) => Ok(self.scalar(Cow::Borrowed(text), Some(self.report.source.span_of(text)))),
            None => self.visit_str(lent),
        }
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<Yaml<'a>, E> {
        let text = text.trim();
        let text = self.prepared.mask.map_or_else(|| text.to_owned(), |mask| text.replace(mask, ","));
        let span = self.locate(&text);
        Ok(self.scalar(Cow::Owned(text), span))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<Yaml<'a>, A::Error> {
        let mut items = Vec::new();
        while let Some(item) = list.next_element_seed(&mut *self)? {
            items.push(item);
        }
        self.kinds.next();
        items.shrink_to_fit();
        let span = items.first().map_or(self.last, |first| first.span.to(self.last));
        Ok(Yaml { span, value: Value::List(items) })
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Yaml<'a>, A::Error> {
        let mut pairs = Vec::new();
        while let Some(Yaml { span, value: key }) = map.next_key_seed(&mut *self)? {
            let value = map.next_value_seed(&mut *self)?;
            match key {
                Value::Scalar { text, .. } => pairs.push(Pair { key: text, span, value }),
                _ => self.report.error(span, "a key must be a name", "write `name: value`"),
            }
        }
        self.kinds.next();
        pairs.shrink_to_fit();
        let span = pairs.first().map_or(self.last, |first| first.span.to(self.last));
        Ok(Yaml { span, value: Value::Map(pairs) })
    }
}
