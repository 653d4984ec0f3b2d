//! The second pass of `serde_yaml`: the text of each scalar in order.

use std::fmt;

use serde::de::{self, DeserializeSeed, Deserializer, MapAccess, SeqAccess, Visitor};

use super::{scan::Prepared, survey::Kind};
use crate::Span;

/// These are small, since the parser holds its whole document, at some 150 bytes a node, until the pass is over.
#[derive(Default)]
pub(super) struct Scalars {
    /// Where each is written; [`Span::NONE`] for one that is empty, folded or has escapes.
    pub(super) spans: Vec<Span>,
    /// The texts of those that have no span.
    pub(super) others: Vec<Box<str>>,
}

/// The scalars of the document at this position, whose nodes are of these kinds.
pub(super) fn read(prepared: &Prepared, document: usize, kinds: &[Kind]) -> Result<Scalars, serde_yaml::Error> {
    let mut collector = Collector { prepared, kinds: kinds.iter(), found: Scalars::default() };
    if let Some(document) = serde_yaml::Deserializer::from_str(&prepared.text).nth(document) {
        (&mut collector).deserialize(document)?;
    }
    Ok(collector.found)
}

struct Collector<'a> {
    prepared: &'a Prepared<'a>,
    kinds: std::slice::Iter<'a, Kind>,
    found: Scalars,
}

impl<'de> DeserializeSeed<'de> for &mut Collector<'_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        match self.kinds.find(|&&kind| kind != Kind::End) {
            Some(Kind::List) => deserializer.deserialize_seq(self),
            Some(Kind::Map) => deserializer.deserialize_map(self),
            _ => deserializer.deserialize_str(self),
        }
    }
}

impl<'de> Visitor<'de> for &mut Collector<'_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("the node that the first pass saw")
    }

    fn visit_borrowed_str<E: de::Error>(self, lent: &'de str) -> Result<(), E> {
        let start = lent.as_ptr().addr().wrapping_sub(self.prepared.text.as_ptr().addr());
        if lent.is_empty() || start >= self.prepared.text.len() {
            return self.visit_str(lent);
        }
        self.found.spans.push(Span::new(start, start + lent.len()));
        Ok(())
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<(), E> {
        let text = text.trim();
        self.found.spans.push(Span::NONE);
        self.found.others.push(self.prepared.mask.map_or_else(|| text.into(), |mask| text.replace(mask, ",").into()));
        Ok(())
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<(), A::Error> {
        while list.next_element_seed(&mut *self)?.is_some() {}
        Ok(())
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<(), A::Error> {
        while map.next_key_seed(&mut *self)?.is_some() {
            map.next_value_seed(&mut *self)?;
        }
        Ok(())
    }
}
