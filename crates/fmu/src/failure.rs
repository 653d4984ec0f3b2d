//! How a call ends.

use dalembert_runtime::system::Diagnostic;

/// Both versions of the standard number these alike.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[repr(C)]
pub(crate) enum Status {
    Ok,
    Warning,
    /// The call did not succeed, but the importer may go on: for example, with a shorter step.
    Discard,
    Error,
}

/// What a call that has not succeeded tells the importer.
#[derive(Debug)]
pub(crate) struct Failure {
    pub status: Status,
    pub message: String,
}

pub(crate) type Outcome<T = ()> = Result<T, Failure>;

impl Failure {
    pub(crate) fn error(message: impl ToString) -> Self {
        Self { status: Status::Error, message: message.to_string() }
    }

    pub(crate) fn discard(message: impl ToString) -> Self {
        Self { status: Status::Discard, message: message.to_string() }
    }
}

impl From<dalembert_library::Error> for Failure {
    fn from(error: dalembert_library::Error) -> Self {
        Self::error(error)
    }
}

impl From<Diagnostic> for Failure {
    fn from(error: Diagnostic) -> Self {
        Self::error(error)
    }
}

impl From<Vec<Diagnostic>> for Failure {
    fn from(errors: Vec<Diagnostic>) -> Self {
        Self::error(Vec::from_iter(errors.iter().map(Diagnostic::to_string)).join("\n"))
    }
}
