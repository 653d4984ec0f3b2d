//! Puts new results in the place of earlier ones, all of them or none.

use std::fs;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use dalembert_system::Diagnostic;

use super::files::cannot_write;

/// Removes the `stale` files, and renames each draft to the path that is paired with it. If one file cannot be moved,
/// as when a spreadsheet holds it open on Windows, all are put back.
pub(crate) fn replace(stale: Vec<PathBuf>, drafts: &[(PathBuf, PathBuf)]) -> Result<(), Diagnostic> {
    let earlier = stale.into_iter().chain(drafts.iter().map(|(_, path)| path.clone()));
    let set_aside = Vec::from_iter(earlier.map(|path| (aside(&path), path)));
    let mut moved = Vec::new();
    let mut move_all = || {
        for (aside, path) in &set_aside {
            let result = if path.is_dir() { Err(ErrorKind::IsADirectory.into()) } else { fs::rename(path, aside) };
            match result {
                Ok(()) => moved.push((path, aside)),
                Err(error) if error.kind() == ErrorKind::NotFound => {}
                Err(error) => return Err(unreplaced(path, &error)),
            }
        }
        for (draft, path) in drafts {
            fs::rename(draft, path).map_err(|error| unreplaced(path, &error))?;
            moved.push((draft, path));
        }
        Ok(())
    };
    let result = move_all();
    // Each of these undoes or completes what has just succeeded, and there is nothing left to try if it fails.
    match result {
        Ok(()) => set_aside.iter().for_each(|(aside, _)| _ = fs::remove_file(aside)),
        Err(_) => moved.iter().rev().for_each(|(from, to)| _ = fs::rename(to, from)),
    }
    result
}

fn aside(path: &Path) -> PathBuf {
    path.with_file_name(format!(".{}.{}.earlier", path.file_name().unwrap_or_default().display(), std::process::id()))
}

fn unreplaced(path: &Path, error: &io::Error) -> Diagnostic {
    cannot_write(path, error).remedy("close any program that holds it open, or move it away")
}
