//! A state to go on from.

use std::fs::File;
use std::io::Read;
use std::path::Path;
use std::sync::Arc;

use dalembert_runtime::system::Diagnostic;
use dalembert_text::{decode, tidy};

use crate::Error;

const MOST_BYTES: u64 = 64 << 20;

/// What [`Simulation::save`](crate::Simulation::save) or `--save-state` wrote, for [`Options::resume`](crate::Options::resume).
#[derive(Clone, Debug)]
pub struct SavedState(pub(crate) Arc<dalembert_runtime::SavedState>);

impl SavedState {
    /// Reads the text of one.
    pub fn parse(json: &str) -> Result<Self, Error> {
        Self::named(&tidy(json), "saved state").map_err(Error::input)
    }

    /// Reads a file.
    pub fn read(path: impl AsRef<Path>) -> Result<Self, Error> {
        let (name, mut bytes) = (path.as_ref().display().to_string(), Vec::new());
        let refusal = |cause: String| Diagnostic::error(format!("cannot resume from `{name}`: {cause}"));
        let unreadable = |cause| Error::input(refusal(cause).remedy("give --resume a file that --save-state wrote"));
        let read = File::open(path).and_then(|file| file.take(MOST_BYTES + 1).read_to_end(&mut bytes));
        if read.map_err(|error| unreadable(error.to_string()))? as u64 > MOST_BYTES {
            return Err(unreadable(format!("it is larger than the limit of {} MiB", MOST_BYTES >> 20)));
        }
        Self::named(&decode(&bytes), &name)
            .map_err(|error| Error::input(Diagnostic { message: refusal(error.message).message, ..error }))
    }

    /// Its text, which [`parse`](Self::parse) reads.
    pub fn to_json(&self) -> String {
        self.0.to_json()
    }

    fn named(json: &str, file: &str) -> Result<Self, Diagnostic> {
        dalembert_runtime::SavedState::from_json(json).map(|state| Self(Arc::new(state))).map_err(|mut error| {
            error.place.iter_mut().for_each(|place| place.file = file.into());
            error
        })
    }
}
