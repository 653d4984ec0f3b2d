//! What all readers share: from a file to plain text, places in that text, and what there is to say about them.

mod decode;
mod file;
mod phrases;
mod report;
mod source;

pub use self::source::Span;
pub(crate) use self::{
    decode::{decode, is_minus, tidy},
    file::{read, unreadable},
    phrases::{closest, one_of, quoted, suggest},
    report::Report,
    source::{Shift, Source},
};
