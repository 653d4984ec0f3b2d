//! Errors and warnings that point at their place in a file.
//!
//! An inner crate of dalembert: its interface is unstable. Depend on `dalembert` instead.

mod display;

use serde::{Deserialize, Serialize};

/// A stretch of one line of a file. It carries the line, so that it can be shown where the file is not at hand.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Place {
    /// The path as the user gave it.
    pub file: String,
    /// Counted from 1.
    pub line: usize,
    /// Counted from 1, in characters.
    pub column: usize,
    /// How many characters to underline.
    pub width: usize,
    /// The line itself, or an [excerpt](Self::excerpt) of a long one.
    pub text: String,
}

impl Place {
    /// How many characters an excerpt keeps on each side of the place's start.
    pub const CONTEXT: usize = 120;

    /// The `text` of a place whose line is `before` and then `after`. Every entry of a model has a place, so keeping
    /// whole lines would cost a one-line file the square of its size.
    pub fn excerpt(before: &str, after: &str) -> String {
        let from = before.char_indices().rev().take(Self::CONTEXT).last().map_or(0, |(at, _)| at);
        let to = after.char_indices().nth(Self::CONTEXT).map_or(after.len(), |(at, _)| at);
        let mark = |clipped| if clipped { "…" } else { "" };
        [mark(from > 0), &before[from..], &after[..to], mark(to < after.len())].concat()
    }
}

/// Whether the work can go on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    /// It cannot.
    Error,
    /// It can, but the result may not be what the user meant.
    Warning,
}

/// One thing to tell the user: the cause, where it is, and what to do.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Diagnostic {
    /// Error or warning.
    pub severity: Severity,
    /// The cause.
    pub message: String,
    /// Where the cause is written, if anywhere.
    pub place: Option<Box<Place>>,
    /// What to do.
    pub remedy: Option<String>,
}

impl Diagnostic {
    /// An error with this cause.
    pub fn error(message: impl Into<String>) -> Self {
        Self { severity: Severity::Error, message: message.into(), place: None, remedy: None }
    }

    /// A warning with this cause.
    pub fn warning(message: impl Into<String>) -> Self {
        Self { severity: Severity::Warning, ..Self::error(message) }
    }

    /// Points at a place. The default place, on line 0, stands for none.
    #[must_use]
    pub fn at(self, place: &Place) -> Self {
        Self { place: (place.line > 0).then(|| Box::new(place.clone())), ..self }
    }

    /// Says what to do.
    #[must_use]
    pub fn remedy(self, remedy: impl Into<String>) -> Self {
        Self { remedy: Some(remedy.into()), ..self }
    }
}
