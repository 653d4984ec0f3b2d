//! A model that follows its files.

use std::path::PathBuf;
use std::time::SystemTime;

use crate::{Error, Model, Options, Source};

/// What tells that a file has been saved: its time and its length, if it is there.
type Stamp = Option<(SystemTime, u64)>;

pub(super) struct Watched {
    source: Source,
    /// None until it is first needed.
    loaded: Option<Result<Model, Error>>,
    stamps: Vec<(PathBuf, Stamp)>,
    /// Counts the changes of the model, or of what is wrong with it.
    revision: u64,
}

impl Watched {
    pub(super) fn new(source: Source) -> Self {
        Self { source: source.without_lost_file(), loaded: None, stamps: Vec::new(), revision: 0 }
    }

    /// The model as its files now have it, and its revision.
    pub(super) fn current(&mut self) -> (Result<Model, Error>, u64) {
        let stamps = Vec::from_iter(self.stamps.iter().map(|(path, _)| (path.clone(), stamp(path))));
        // A bad model does not tell which files it needs, so it is tried every time.
        if let Some(Ok(model)) = self.loaded.as_ref().filter(|_| stamps == self.stamps) {
            return (Ok(model.clone()), self.revision);
        }
        let began = SystemTime::now();
        let loaded = self.source.reread().and_then(|source| source.derive(&Options::new()));
        // A file that was saved while it was being read must be read once more.
        let settled = |path: &PathBuf| stamp(path).filter(|stamp| !(began..SystemTime::now()).contains(&stamp.0));
        let before =
            |path: &PathBuf| stamps.iter().find(|known| known.0 == *path).map_or_else(|| settled(path), |it| it.1);
        self.stamps =
            loaded.iter().flat_map(|model| &model.files[..]).map(|path| (path.clone(), before(path))).collect();
        let is_as_bad =
            matches!((&self.loaded, &loaded), (Some(Err(old)), Err(new)) if old.messages() == new.messages());
        self.revision += u64::from(!is_as_bad);
        (self.loaded.insert(loaded).clone(), self.revision)
    }
}

fn stamp(path: &PathBuf) -> Stamp {
    std::fs::metadata(path).and_then(|file| Ok((file.modified()?, file.len()))).ok()
}
