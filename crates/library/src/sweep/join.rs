//! The shards of a sweep as one table.

use std::fmt;
use std::path::{Path, PathBuf};

use dalembert_report::{Folder, SweepTable, join};
use serde::{Serialize, Serializer};
use serde_json::json;

use crate::Error;
use crate::text::counted;

/// What [`join_shards`] wrote. It displays as the text of `dalembert join`, and serialises as its JSON.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Joined {
    /// The table of the whole sweep.
    pub file: PathBuf,
    /// How many shards it is made of.
    pub shards: usize,
    /// How many rows it has.
    pub runs: usize,
    /// How many of those runs failed.
    pub failed: usize,
}

/// Writes `sweep.csv` in the folder `out`, from the [shards](crate::Sweep::shard) that are in `folders` or in the folders
/// directly within them. It refuses if a shard is missing, unfinished, changed, or from another sweep.
pub fn join_shards(folders: &[impl AsRef<Path>], out: impl AsRef<Path>) -> Result<Joined, Error> {
    let shards =
        join(&Vec::from_iter(folders.iter().map(|folder| folder.as_ref().to_owned()))).map_err(Error::input)?;
    let folder = Folder::open(out.as_ref(), "sweep").map_err(Error::input)?;
    let [runs, failed] = shards.write(&folder).map_err(Error::simulation)?;
    Ok(Joined { file: folder.file(SweepTable::NAME), shards: shards.shards(), runs, failed })
}

impl Serialize for Joined {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Self { file, shards, runs, failed } = self;
        json!({"status": "ok", "shards": shards, "runs": runs, "failed": failed, "files": [file.display().to_string()]})
            .serialize(serializer)
    }
}

impl fmt::Display for Joined {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let (runs, shards) = (counted(self.runs as u64, "run"), counted(self.shards as u64, "shard"));
        write!(f, "{runs}, {} failed, from {shards}\nwrote {}", self.failed, self.file.display())
    }
}
