//! What can go wrong, and what is only worth a warning.

use std::fmt;

use dalembert_runtime::system::Diagnostic;

/// An error or a warning. It displays as the command line shows it, with the line of the file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Message(Diagnostic);

impl Message {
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
}

impl Error {
    pub(crate) fn inputs(diagnostics: Vec<Diagnostic>) -> Self {
        Self { kind: ErrorKind::Input, messages: diagnostics.into_iter().map(Message).collect() }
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
