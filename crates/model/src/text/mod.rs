//! What all readers share: from a file to plain text, places in that text, and what there is to say about them.

mod file;
mod phrases;
mod report;
mod source;

pub(crate) use dalembert_text::tidy;

pub use self::source::Span;
pub(crate) use self::{
    file::{decode, read, unreadable},
    phrases::{closest, one_of, quoted, suggest},
    report::Report,
    source::{Shift, Source},
};

/// The hyphen, and what word processors and web pages put in its place.
pub(crate) fn is_minus(c: char) -> bool {
    matches!(c, '-' | '−' | '‐' | '‑' | '‒' | '–' | '—' | '﹣' | '－')
}
