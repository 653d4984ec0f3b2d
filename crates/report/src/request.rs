//! What a run is asked to do, and the files that that names.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf, absolute};

use dalembert_runtime::{SavedState, Setup};
use dalembert_system::Diagnostic;
use serde::{Deserialize, Serialize};

use super::{Seconds, check_ending, protect};

pub(crate) const TRAJECTORY: &str = "trajectory.csv";
pub(crate) const EVENTS: &str = "events.csv";
pub(crate) const SUMMARY: &str = "summary.json";

/// All that a run needs besides its system, in numbers and paths.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct RunRequest {
    /// What differs from the model.
    pub setup: Setup,
    /// The folder for the results.
    pub out: PathBuf,
    /// Whether to draw the PNG pictures.
    pub plots: bool,
    /// Whether to draw the animation.
    pub animate: bool,
    /// Where to save the last state.
    pub save_state: Option<PathBuf>,
    /// The saved state to go on from.
    pub resume: Option<PathBuf>,
    /// That state, if it has been read already: a pipe can be read only once.
    #[serde(skip)]
    pub saved: Option<SavedState>,
    /// Whether to print the summary as JSON.
    pub json: bool,
    /// What deriving and compiling took.
    pub seconds: Seconds,
}

impl RunRequest {
    /// The argument that [`main`](super::main) takes.
    pub fn to_argument(&self) -> Result<String, Diagnostic> {
        serde_json::to_string(self).map_err(|error| Diagnostic::error(format!("cannot pass on the flags: {error}")))
    }

    /// The state to go on from, if there is one.
    pub fn state(&self) -> Result<Option<SavedState>, Diagnostic> {
        self.saved.clone().map(Ok).or_else(|| self.resume.as_deref().map(read_state)).transpose()
    }

    /// Refuses a run that would write over one of the model's files, or write two things to one file.
    pub fn spare<'a>(&self, inputs: impl IntoIterator<Item = &'a PathBuf> + Clone) -> Result<(), Diagnostic> {
        let results = [TRAJECTORY, EVENTS, SUMMARY].map(|name| self.out.join(name));
        results.iter().chain(&self.save_state).try_for_each(|file| protect(file, inputs.clone()))?;
        let Some(state) = &self.save_state else { return Ok(()) };
        if absolute(state).ok() == absolute(self.out.join(SUMMARY)).ok() {
            let error = Diagnostic::error(format!("`{}` is where the summary goes", state.display()));
            return Err(error.remedy("give --save-state another name"));
        }
        check_ending(state, "a saved state")
    }
}

/// Reads a file that `--save-state` wrote.
pub fn read_state(path: &Path) -> Result<SavedState, Diagnostic> {
    const MOST_BYTES: u64 = 64 << 20;
    let refusal = |cause: String| Diagnostic::error(format!("cannot resume from `{}`: {cause}", path.display()));
    let unreadable = |cause: String| refusal(cause).remedy("give --resume a file that --save-state wrote");
    let mut text = String::new();
    let read = File::open(path).and_then(|file| file.take(MOST_BYTES + 1).read_to_string(&mut text));
    if read.map_err(|error| unreadable(error.to_string()))? as u64 > MOST_BYTES {
        return Err(unreadable(format!("it is larger than the limit of {} MiB", MOST_BYTES >> 20)));
    }
    SavedState::from_json(&text).map_err(|mut error| {
        error.place.iter_mut().for_each(|place| place.file = path.display().to_string());
        Diagnostic { message: refusal(error.message).message, ..error }
    })
}
