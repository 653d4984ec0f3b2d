//! What a command prints, and the status that it ends with.

use std::cell::{Cell, RefCell};
use std::fmt::Display;
use std::io::{self, ErrorKind, Write};
use std::process::ExitCode;

use dalembert_system::{Diagnostic, Severity};
use serde::Serialize;
use serde_json::{Value, json};

/// Why a command did not finish.
#[derive(Clone, Debug)]
pub enum Failure {
    /// The model, a file or a flag is at fault: status 2.
    Input(Vec<Diagnostic>),
    /// The work was begun and could not be finished: status 1.
    Simulation(Diagnostic),
}

impl Failure {
    /// What to tell the user.
    pub fn diagnostics(&self) -> &[Diagnostic] {
        match self {
            Self::Input(diagnostics) => diagnostics,
            Self::Simulation(diagnostic) => std::slice::from_ref(diagnostic),
        }
    }
}

impl From<Vec<Diagnostic>> for Failure {
    fn from(diagnostics: Vec<Diagnostic>) -> Self {
        Self::Input(diagnostics)
    }
}

impl From<Diagnostic> for Failure {
    fn from(diagnostic: Diagnostic) -> Self {
        Self::Input(vec![diagnostic])
    }
}

/// Standard output and standard error. With `--json`, the first gets one document and nothing else.
pub struct Console {
    json: bool,
    answered: Cell<bool>,
    warned: RefCell<Vec<Diagnostic>>,
    broken: RefCell<Option<io::Error>>,
}

impl Console {
    /// A console that answers in JSON, or in text. For binaries only: it handles a signal.
    pub fn new(json: bool) -> Self {
        super::interrupt::survive_size_limits();
        Self { json, answered: Cell::new(false), warned: RefCell::default(), broken: RefCell::default() }
    }

    /// Prints the command's result: the document, or the text and a new line.
    pub fn answer<T: Display>(&self, document: &impl Serialize, text: impl FnOnce() -> T) {
        self.answered.set(true);
        let text = if self.json { pretty(document) } else { text().to_string() };
        let mut out = io::stdout().lock();
        let written = writeln!(out, "{}", text.trim_end()).and_then(|()| out.flush());
        // A reader that has closed its pipe has all that it wants.
        *self.broken.borrow_mut() = written.err().filter(|error| error.kind() != ErrorKind::BrokenPipe);
    }

    /// Prints on standard error those of the warnings that it has not printed before.
    pub fn warn(&self, warnings: &[Diagnostic]) {
        let mut warned = self.warned.borrow_mut();
        for warning in warnings {
            if !warned.contains(warning) {
                complain(warning);
                warned.push(warning.clone());
            }
        }
    }

    /// The warnings printed so far, a line each, for a document.
    pub fn warnings(&self) -> Vec<String> {
        self.warned.borrow().iter().map(one_line).collect()
    }

    /// Reports the failure, if any, and gives the exit status.
    pub fn finish(&self, result: Result<(), Failure>) -> ExitCode {
        let unprinted = |error| Failure::Simulation(Diagnostic::error(format!("cannot print the result: {error}")));
        let Err(failure) = result.and_then(|()| self.broken.take().map(unprinted).map_or(Ok(()), Err)) else {
            return ExitCode::SUCCESS;
        };
        failure.diagnostics().iter().for_each(complain);
        if self.json && !self.answered.get() {
            let errors = failure.diagnostics().iter().filter(|diagnostic| diagnostic.severity == Severity::Error);
            self.answer(&json!({"status": "failed", "errors": errors.map(as_json).collect::<Value>()}), String::new);
        }
        ExitCode::from(if matches!(failure, Failure::Input(_)) { 2 } else { 1 })
    }
}

fn complain(diagnostic: &Diagnostic) {
    // If standard error is closed, there is nowhere left to say so.
    let _ = writeln!(io::stderr(), "{diagnostic}");
}

pub(crate) fn pretty(document: &impl Serialize) -> String {
    serde_json::to_string_pretty(document).expect("documents have only text for keys")
}

pub(crate) fn as_json(diagnostic: &Diagnostic) -> Value {
    let place = diagnostic.place.as_deref();
    json!({
        "message": diagnostic.message,
        "file": place.map(|place| &place.file),
        "line": place.map(|place| place.line),
        "column": place.map(|place| place.column),
        "remedy": diagnostic.remedy,
    })
}

pub(crate) fn one_line(diagnostic: &Diagnostic) -> String {
    let place = diagnostic.place.as_ref().map(|place| format!("{}:{}:{}: ", place.file, place.line, place.column));
    place.unwrap_or_default() + &diagnostic.message
}
