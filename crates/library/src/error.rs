//! What can go wrong, and what is only worth a warning.

use std::fmt;
use std::panic::AssertUnwindSafe;
use std::sync::Arc;

use dalembert_runtime::system::{Diagnostic, Severity};
use serde::{Serialize, Serializer};
use serde_json::json;

use crate::Results;

/// An error or a warning. It displays as the command line shows it, with the line of the file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Message(pub(crate) Diagnostic);

impl Message {
    /// An error of your own, which displays as ours do.
    pub fn error(cause: impl Into<String>) -> Self {
        Self(Diagnostic::error(cause))
    }

    /// A warning of your own.
    pub fn warning(cause: impl Into<String>) -> Self {
        Self(Diagnostic::warning(cause))
    }

    /// Says what to do about it.
    #[must_use]
    pub fn with_remedy(self, remedy: impl Into<String>) -> Self {
        Self(self.0.remedy(remedy))
    }

    pub(crate) fn list(diagnostics: &[Diagnostic]) -> Vec<Self> {
        diagnostics.iter().cloned().map(Self).collect()
    }

    /// What is wrong.
    pub fn cause(&self) -> &str {
        &self.0.message
    }

    /// What to do about it.
    pub fn remedy(&self) -> Option<&str> {
        self.0.remedy.as_deref()
    }

    /// The file, the line and the column that it points at, both counted from 1.
    pub fn place(&self) -> Option<(&str, usize, usize)> {
        self.0.place.as_ref().map(|place| (place.file.as_str(), place.line, place.column))
    }

    /// Whether the work could go on. An [`Error`] may list warnings beside its errors.
    pub fn is_warning(&self) -> bool {
        self.0.severity == Severity::Warning
    }

    /// The place and the cause, on one line.
    pub fn brief(&self) -> String {
        self.place().map(|(file, line, column)| format!("{file}:{line}:{column}: ")).unwrap_or_default() + self.cause()
    }
}

/// As an entry of `errors` in the JSON of a command.
impl Serialize for Message {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let place = self.place();
        let (file, line, column) = (place.map(|it| it.0), place.map(|it| it.1), place.map(|it| it.2));
        json!({"message": self.cause(), "file": file, "line": line, "column": column, "remedy": self.remedy()})
            .serialize(serializer)
    }
}

/// For `cargo xtask`, which also uses the inner crates.
#[doc(hidden)]
impl From<Diagnostic> for Message {
    fn from(diagnostic: Diagnostic) -> Self {
        Self(diagnostic)
    }
}

impl fmt::Display for Message {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// Which side an [`Error`] lies on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// A file, a name or a value was refused, and nothing has changed.
    Input,
    /// The motion could not be continued, or its results not written.
    Simulation,
}

/// Why a call failed.
#[derive(Clone)]
pub struct Error {
    kind: ErrorKind,
    messages: Vec<Message>,
    results: Option<Arc<AssertUnwindSafe<Results>>>,
}

impl Error {
    /// An error of your own, with at least one message.
    pub fn new(kind: ErrorKind, first: Message, others: impl IntoIterator<Item = Message>) -> Self {
        Self { kind, messages: [first].into_iter().chain(others).collect(), results: None }
    }

    /// The errors of a run that had begun, with what it gave until then.
    pub(crate) fn of_run(results: Results) -> Self {
        let messages = results.summary().errors.clone();
        Self { kind: ErrorKind::Simulation, messages, results: Some(Arc::new(AssertUnwindSafe(results))) }
    }

    pub(crate) fn inputs(diagnostics: Vec<Diagnostic>) -> Self {
        Self { kind: ErrorKind::Input, messages: diagnostics.into_iter().map(Message).collect(), results: None }
    }

    pub(crate) fn input(diagnostic: Diagnostic) -> Self {
        Self::inputs(vec![diagnostic])
    }

    pub(crate) fn simulation(diagnostic: Diagnostic) -> Self {
        Self { kind: ErrorKind::Simulation, ..Self::input(diagnostic) }
    }

    /// Whether the input or the simulation is at fault.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    /// All that was found wrong: at least one thing.
    pub fn messages(&self) -> &[Message] {
        &self.messages
    }

    /// What a run gave before it failed or was interrupted.
    pub fn results(&self) -> Option<&Results> {
        self.results.as_deref().map(|results| &results.0)
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.messages.iter().map(Message::to_string).collect::<Vec<_>>().join("\n"))
    }
}

/// The same as `Display`, since this is what `unwrap` and a failing `main` print.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for Error {}

/// A refusal of the input.
impl From<Message> for Error {
    fn from(message: Message) -> Self {
        Self::new(ErrorKind::Input, message, [])
    }
}
