//! The library's errors, warnings and panics, as Python's exceptions and warnings.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Mutex, PoisonError};

use dalembert::{Error, ErrorKind, Message};
use pyo3::prelude::*;

const MESSAGES: &str = "dalembert._messages";

/// What the latest panic said, and where.
static PANIC: Mutex<String> = Mutex::new(String::new());

/// From now on a panic prints nothing, and [`caught`] tells of it. The hook is this module's own: no other has it.
pub(crate) fn quieten_panics() {
    std::panic::set_hook(Box::new(|panic| *PANIC.lock().unwrap_or_else(PoisonError::into_inner) = panic.to_string()));
}

/// Makes an error of a panic.
pub(crate) fn caught<T>(call: impl FnOnce() -> Result<T, Error>) -> Result<T, Error> {
    catch_unwind(AssertUnwindSafe(call)).unwrap_or_else(|_| {
        let cause = PANIC.lock().unwrap_or_else(PoisonError::into_inner).replace('\n', " ");
        let message =
            Message::error(format!("dalembert has a bug: it {cause}")).with_remedy("please report it, with the model");
        Err(Error::new(ErrorKind::Simulation, message, []))
    })
}

/// Makes an exception of an error or a panic.
pub(crate) fn guarded<T>(py: Python, call: impl FnOnce() -> Result<T, Error>) -> PyResult<T> {
    caught(call).map_err(|error| exception(py, &error))
}

pub(crate) fn exception(py: Python, error: &Error) -> PyErr {
    let errors = Vec::from_iter(error.messages().iter().filter(|message| !message.is_warning()));
    let arguments = (error.kind() == ErrorKind::Input, error.to_string(), serde_json::json!(errors).to_string());
    let made = py.import(MESSAGES).and_then(|module| module.call_method1("exception", arguments));
    made.map_or_else(|failed| failed, PyErr::from_value)
}

pub(crate) fn warn(py: Python, warning: &Message) -> PyResult<()> {
    py.import(MESSAGES)?.call_method1("warn", (warning.to_string(),)).map(drop)
}

/// Issues those of the warnings that are not yet among the `told`.
pub(crate) fn warn_anew(py: Python, warnings: Vec<Message>, told: &mut Vec<Message>) -> PyResult<()> {
    for warning in warnings {
        if !told.contains(&warning) {
            warn(py, told.push_mut(warning))?;
        }
    }
    Ok(())
}
