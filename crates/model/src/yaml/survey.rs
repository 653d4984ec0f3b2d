//! The first pass of `serde_yaml`: the kind of each node in order, within the limits.

use std::fmt;

use dalembert_diagnostic::Diagnostic;
use serde::de::{self, DeserializeSeed, Deserializer, MapAccess, SeqAccess, Visitor};

use super::errors;
use crate::{limits, text::Report};

/// The position of the text's one document, and the kinds of its nodes. A text with no document has no nodes.
pub(super) fn document(text: &str, report: &mut Report) -> Option<(usize, Vec<Kind>)> {
    let mut chosen = None;
    for (index, document) in serde_yaml::Deserializer::from_str(text).enumerate() {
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
    Some(chosen.unwrap_or_default())
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    Null,
    Scalar,
    List,
    Map,
    /// Of a list or a mapping.
    End,
}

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
