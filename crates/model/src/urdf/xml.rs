//! XML to a shallow tree of elements that know their places.
//!
//! `quick-xml` reads it, since it leaves prefixes alone (real files do not declare theirs) and gives positions.
//! `urdf-rs` does neither.

use dalembert_diagnostic::Diagnostic;
use quick_xml::events::{BytesStart, Event};

use crate::{Span, limits, text::Report};

/// Nothing that a model needs lies deeper than `<robot><link><collision><geometry><box>`.
const DEPTH_KEPT: usize = 5;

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

    pub(super) fn attribute_names(&self) -> impl Iterator<Item = &str> {
        self.attributes.iter().map(|(name, _)| name.as_str())
    }

    pub(super) fn all<'e>(&'e self, name: &'e str) -> impl Iterator<Item = &'e Self> {
        self.children.iter().filter(move |child| child.name == name)
    }

    /// All the elements within it, in the order of the file.
    pub(super) fn descendants(&self) -> Vec<&Self> {
        self.children.iter().flat_map(|child| std::iter::once(child).chain(child.descendants())).collect()
    }

    pub(super) fn child(&self, name: &str) -> Option<&Self> {
        self.children.iter().find(|child| child.name == name)
    }
}

/// The outermost element of the report's source.
pub(super) fn parse(report: &mut Report) -> Option<Element> {
    let text = report.source.text();
    check_size(text).map_err(|(span, refusal)| report.add(span, refusal)).ok()?;
    let mut reader = reader(text);
    let (mut open, mut depth) = (Vec::<Element>::new(), 0_usize);
    let (span, cause) = loop {
        let start = reader.buffer_position() as usize;
        let event = reader.read_event();
        let span = Span::new(start, reader.buffer_position() as usize);
        if let Ok(Event::Start(tag) | Event::Empty(tag)) = &event {
            depth += 1;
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
                None => break (Span::START, "there is no element".to_owned()),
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

/// ROS accepts a bare `&`, so real files have them in the text of simulators' settings.
fn reader(text: &str) -> quick_xml::Reader<&[u8]> {
    let mut reader = quick_xml::Reader::from_str(text);
    reader.config_mut().allow_dangling_amp = true;
    reader
}

/// Holds a text to the limits before its tree is built, as far as it is valid.
fn check_size(text: &str) -> Result<(), (Span, Diagnostic)> {
    let mut reader = reader(text);
    let (mut depth, mut nodes) = (0_usize, 0);
    // Each link is a frame, and each joint has a link of its own.
    let mut parts = [("link", 0), ("joint", 0)];
    loop {
        let start = reader.buffer_position() as usize;
        let event = reader.read_event().unwrap_or(Event::Eof);
        let span = Span::new(start, reader.buffer_position() as usize);
        match &event {
            Event::Start(tag) | Event::Empty(tag) => {
                nodes += 1 + tag.iter().filter(|&&byte| byte == b'=').count();
                for (name, count) in &mut parts {
                    *count += usize::from(depth == 1 && tag.name().as_ref() == name.as_bytes());
                }
                let within = limits::NESTING.check(depth + 1).and(limits::XML_NODES.check(nodes));
                within.and(limits::XML_TAG_BYTES.check(tag.len())).map_err(|refusal| (span, refusal))?;
                depth += usize::from(matches!(event, Event::Start(_)));
            }
            Event::End(_) => depth = depth.saturating_sub(1),
            Event::Eof => {
                return limits::FRAMES.check(parts[0].1.max(parts[1].1)).map_err(|refusal| (Span::START, refusal));
            }
            _ => {}
        }
    }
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
