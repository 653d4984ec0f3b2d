//! XML to a shallow tree of elements that know their places.
//!
//! `quick-xml` reads it, since it leaves prefixes alone (real files do not declare theirs) and gives positions.
//! `urdf-rs` does neither.

use quick_xml::events::{BytesStart, Event};

use crate::{Span, limits, report::Report};

/// Nothing that a model needs lies deeper than `<robot><link><inertial><origin>`.
const DEPTH_KEPT: usize = 4;

pub(super) struct Element {
    pub(super) name: String,
    /// Of the opening tag.
    pub(super) span: Span,
    attributes: Vec<(String, String)>,
    pub(super) children: Vec<Element>,
}

impl Element {
    pub(super) fn attribute(&self, name: &str) -> Option<&str> {
        self.attributes.iter().find(|(key, _)| key == name).map(|(_, value)| value.trim())
    }

    pub(super) fn all<'e>(&'e self, name: &'e str) -> impl Iterator<Item = &'e Self> {
        self.children.iter().filter(move |child| child.name == name)
    }

    pub(super) fn child(&self, name: &str) -> Option<&Self> {
        self.children.iter().find(|child| child.name == name)
    }
}

/// The outermost element of the report's source.
pub(super) fn parse(report: &mut Report) -> Option<Element> {
    let text = report.source.text();
    let mut reader = quick_xml::Reader::from_str(text);
    let (mut open, mut depth, mut count) = (Vec::<Element>::new(), 0, 0);
    let (span, cause) = loop {
        let start = reader.buffer_position() as usize;
        let event = reader.read_event();
        let span = Span::new(start, reader.buffer_position() as usize);
        if let Ok(Event::Start(tag) | Event::Empty(tag)) = &event {
            (depth, count) = (depth + 1, count + 1 + tag.iter().filter(|&&byte| byte == b'=').count());
            let within = limits::NESTING
                .check(depth)
                .and(limits::XML_NODES.check(count))
                .and(limits::XML_TAG_BYTES.check(tag.len()));
            within.map_err(|refusal| report.add(span, refusal)).ok()?;
            match (depth <= DEPTH_KEPT).then(|| element(tag, span)).transpose() {
                Ok(element) => open.extend(element),
                Err(cause) => break (span, cause),
            }
        }
        match event {
            Ok(Event::End(_) | Event::Empty(_)) => {
                depth = depth.saturating_sub(1);
                match (open.pop_if(|_| depth < DEPTH_KEPT), open.last_mut()) {
                    (Some(closed), Some(parent)) => parent.children.push(closed),
                    (Some(root), None) => return Some(root),
                    (None, _) => {}
                }
            }
            Ok(Event::Eof) => match open.last() {
                Some(element) => break (element.span, format!("`<{}>` is not closed", element.name)),
                None => break (Span::new(0, 1), "there is no element".to_owned()),
            },
            Ok(_) => {}
            Err(error) => {
                break (
                    Span::new(reader.error_position() as usize, reader.error_position() as usize + 1),
                    error.to_string(),
                );
            }
        }
    };
    report.error(
        span,
        format!("not valid XML: {cause}"),
        "a URDF file is one `<robot>` element, with matching tags and quoted attributes",
    );
    None
}

fn element(tag: &BytesStart, span: Span) -> Result<Element, String> {
    let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
    let mut attributes = Vec::new();
    // The crate's own check for repeats takes quadratic time.
    let mut seen = std::collections::HashSet::new();
    for attribute in tag.attributes().with_checks(false) {
        let attribute = attribute.map_err(|error| error.to_string())?;
        if !seen.insert(attribute.key) {
            return Err(format!("the attribute `{}` is repeated", text(attribute.key.as_ref())));
        }
        let raw = text(&attribute.value);
        let value = quick_xml::escape::unescape(&raw).map_or_else(|_| raw.clone(), Into::into);
        attributes.push((text(attribute.key.as_ref()), value));
    }
    Ok(Element { name: text(tag.name().as_ref()), span, attributes, children: Vec::new() })
}
