//! What the standard calls an FMU state, and its bytes.
//!
//! A snapshot is a copy, so a step from it is repeated exactly. Its bytes hold a saved state, from which the integrator
//! starts afresh, and so takes other steps.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::contents::Contents;
use crate::failure::{Failure, Outcome};
use crate::progress::Progress;

const VERSION: u32 = 1;

pub(crate) struct Snapshot {
    pub progress: Progress,
    /// That of its unit.
    pub token: String,
    /// An instance holds this too for as long as it stands where the snapshot does.
    pub mark: Arc<()>,
    pub bytes: Option<Vec<u8>>,
}

#[derive(Serialize, Deserialize)]
struct Serialized {
    version: u32,
    token: String,
    progress: Progress,
    saved: Option<String>,
}

impl Snapshot {
    pub(crate) fn new(contents: &Contents, progress: Progress) -> Self {
        Self { progress, token: contents.interface.token.clone(), mark: Arc::default(), bytes: None }
    }

    pub(crate) fn to_bytes(&self) -> Outcome<Vec<u8>> {
        let mut progress = self.progress.clone();
        let whole = Serialized { version: VERSION, token: self.token.clone(), saved: progress.save(), progress };
        serde_json::to_vec(&whole).map_err(Failure::error)
    }

    pub(crate) fn from_bytes(contents: &Contents, bytes: &[u8]) -> Outcome<Self> {
        let Serialized { version, token, mut progress, saved } = serde_json::from_slice(bytes)
            .map_err(|error| Failure::error(format!("these bytes are not a state of this unit: {error}")))?;
        if version != VERSION || token != contents.interface.token {
            return Err(Failure::error("these bytes are the state of another unit"));
        }
        saved.iter().try_for_each(|saved| progress.resume(contents, saved))?;
        Ok(Self { bytes: Some(bytes.into()), ..Self::new(contents, progress) })
    }
}
