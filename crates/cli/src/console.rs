//! What a command prints, and the status that it ends with.

use std::fmt::Display;
use std::io::{self, Write};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use dalembert::{Error, ErrorKind, Message, Monitor};
use serde::Serialize;
use serde_json::{Value, json};

use crate::interrupt::{catch_interrupts, interrupted, survive_size_limits};
use crate::progress::Progress;

/// Standard output and standard error. With `--json`, the first gets one document and nothing else.
///
/// As a monitor it prints warnings, shows progress, and turns Ctrl-C into a request to stop.
pub struct Console {
    json: bool,
    printed: Mutex<Printed>,
}

#[derive(Default)]
struct Printed {
    has_answered: bool,
    warnings: Vec<Message>,
    broken: Option<io::Error>,
    label: String,
    /// It is wiped before anything else is printed.
    progress: Option<Progress>,
}

impl Console {
    /// A console that answers in JSON, or in text. It handles a signal, so it is for a process of its own.
    pub fn new(json: bool) -> Arc<Self> {
        survive_size_limits();
        Arc::new(Self { json, printed: Mutex::default() })
    }

    fn printed(&self) -> MutexGuard<'_, Printed> {
        self.printed.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Names the work whose progress is to be shown.
    pub(crate) fn label(&self, label: &str) {
        self.printed().label = label.into();
    }

    /// Prints the command's result: the document, or the text and a new line.
    pub(crate) fn answer(&self, document: &impl Serialize, text: impl Display) {
        let pretty = || serde_json::to_string_pretty(document).expect("documents have only text for keys");
        let (text, mut printed) = (if self.json { pretty() } else { text.to_string() }, self.printed());
        (printed.has_answered, printed.progress) = (true, None);
        let mut out = io::stdout().lock();
        let written = writeln!(out, "{}", text.trim_end()).and_then(|()| out.flush());
        // A reader that has closed its pipe has all that it wants.
        printed.broken = written.err().filter(|error| error.kind() != io::ErrorKind::BrokenPipe);
    }

    /// The same, with all the warnings so far in the document.
    #[cfg(feature = "commands")]
    pub(crate) fn answer_with_warnings(&self, mut document: Value, text: impl Display) {
        document["warnings"] = self.printed().warnings.iter().map(Message::brief).collect();
        self.answer(&document, text);
    }

    pub(crate) fn warn(&self, warnings: &[Message]) {
        warnings.iter().for_each(|warning| self.warning(warning));
    }

    /// Reports the failure, if any, and gives the exit status: 2 for bad input, and 1 for work that was not finished.
    pub fn finish(&self, result: Result<(), Error>) -> u8 {
        let Printed { has_answered, broken, progress, .. } = std::mem::take(&mut *self.printed());
        drop(progress);
        let unprinted = |error| failure(Message::error(format!("cannot print the result: {error}")));
        let Some(error) = result.err().or(broken.map(unprinted)) else { return 0 };
        error.messages().iter().for_each(complain);
        if self.json && !has_answered {
            let errors: Value = error.messages().iter().filter(|it| !it.is_warning()).map(|it| json!(it)).collect();
            self.answer(&json!({"status": "failed", "errors": errors}), "");
        }
        if error.kind() == ErrorKind::Input { 2 } else { 1 }
    }
}

impl Monitor for Console {
    fn warning(&self, warning: &Message) {
        let mut printed = self.printed();
        if !printed.warnings.contains(warning) {
            printed.progress = None;
            complain(warning);
            printed.warnings.push(warning.clone());
        }
    }

    fn progress(&self, fraction: f64) {
        let Printed { label, progress, .. } = &mut *self.printed();
        catch_interrupts();
        progress.get_or_insert_with(|| Progress::new(label)).update(fraction);
    }

    fn is_interrupted(&self) -> bool {
        interrupted()
    }
}

/// The error of work that was begun and could not be finished.
pub(crate) fn failure(message: Message) -> Error {
    Error::new(ErrorKind::Simulation, message, [])
}

fn complain(message: &Message) {
    // If standard error is closed, there is nowhere left to say so.
    let _ = writeln!(io::stderr(), "{message}");
}
