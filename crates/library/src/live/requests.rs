//! What the page may ask of its server, and the answers.

use std::sync::{Arc, Mutex, PoisonError};

use serde::Deserialize;
use serde_json::{Value, json};

use super::watched::Watched;
use crate::options::Assignment;
use crate::{Error, Message, Model, Monitor, Options, Source};

/// The name and the expression of each field that is set. `--duration` is the duration, and any other is for `--set`.
#[derive(Deserialize)]
pub(super) struct Settings(Vec<(String, String)>);

pub(super) struct Site {
    watched: Mutex<Watched>,
    /// Without values, which the page holds.
    options: Options,
    /// The settings that the page begins with.
    first: Vec<(String, String)>,
}

impl Site {
    pub(super) fn new(source: Source, options: &Options) -> Self {
        let setting = |assignment: &Assignment| match assignment {
            Assignment::Number(name, value) => (name.clone(), format!("{value:?}")),
            Assignment::Text(text) => {
                let (name, value) = text.split_once('=').unwrap_or((text, ""));
                (name.split_whitespace().collect(), value.trim().into())
            }
        };
        let first = options.values.iter().map(setting).collect();
        Self { watched: Mutex::new(Watched::new(source)), options: options.clone().with_values(Vec::new()), first }
    }

    fn current(&self) -> (Result<Model, Error>, u64) {
        self.watched.lock().unwrap_or_else(PoisonError::into_inner).current()
    }

    fn options(&self, Settings(settings): &Settings) -> Options {
        settings.iter().fold(self.options.clone(), |options, (name, value)| match name.as_str() {
            "--duration" => options.duration_from(value),
            _ => options.assign(&format!("{name}={value}")),
        })
    }

    /// The page asks this again and again, to hear of saved files.
    pub(super) fn state(&self) -> Value {
        json!({"revision": self.current().1, "settings": self.first})
    }

    pub(super) fn run(&self, settings: &Settings, monitor: Arc<dyn Monitor>) -> Value {
        let ((model, revision), options) = (self.current(), self.options(settings).monitor(monitor));
        match model.and_then(|model| model.with(&options)?.run_data(&options)) {
            Ok(run) => Value::from_iter([("revision", revision.into()), ("run", run)]),
            Err(error) => {
                json!({"revision": revision, "errors": Value::from_iter(error.messages().iter().map(Message::to_string))})
            }
        }
    }

    /// Null while the model is bad.
    pub(super) fn equations(&self, settings: &Settings) -> Value {
        self.current().0.ok().map(|model| model.typeset(&self.options(settings))).into()
    }
}
