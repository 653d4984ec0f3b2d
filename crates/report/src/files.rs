//! Files that are whole or absent, and never take the place of an input.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use dalembert_system::Diagnostic;

/// Why a file was not written.
#[derive(Debug)]
pub struct Unwritten {
    /// What to tell the user.
    pub error: Diagnostic,
    /// Whether the disk is at fault, and not the path.
    pub lacks_room: bool,
}

/// Writes a file beside `path` and then renames it, so that `path` holds the old bytes or the new, never a part.
pub fn write_atomically(path: &Path, bytes: &[u8]) -> Result<(), Unwritten> {
    write_whole(path, bytes, true)
        .map_err(|error| Unwritten { error: cannot_write(path, &error), lacks_room: lacks_room(&error) })
}

/// With `durable`, the bytes reach the disk before the name does, which takes milliseconds.
pub(crate) fn write_whole(path: &Path, bytes: &[u8], durable: bool) -> io::Result<()> {
    // A device or a pipe cannot be replaced, and a link should be followed.
    if path.metadata().is_ok_and(|found| !found.is_file()) {
        return fs::write(path, bytes);
    }
    let path = path.canonicalize().unwrap_or_else(|_| path.to_owned());
    let (draft, mut file) = create_draft(&path)?;
    if let Ok(earlier) = path.metadata() {
        // Some file systems have no permissions to keep.
        let _ = file.set_permissions(earlier.permissions());
    }
    let written = file.write_all(bytes).and_then(|()| if durable { file.sync_all() } else { Ok(()) });
    drop(file);
    written.and_then(|()| fs::rename(&draft, &path)).inspect_err(|_| drop(fs::remove_file(&draft)))
}

fn create_draft(path: &Path) -> io::Result<(PathBuf, File)> {
    fs::create_dir_all(path.parent().unwrap_or(Path::new("")))?;
    let mut attempt = 0;
    loop {
        let draft = path.with_file_name(format!(".dalembert-{}-{attempt}.tmp", std::process::id()));
        match File::create_new(&draft) {
            Err(error) if error.kind() == ErrorKind::AlreadyExists => attempt += 1,
            created => return created.map(|file| (draft, file)),
        }
    }
}

/// If the file at `path` differs from these bytes, copies it to the first free one of `NAME.old.yaml`, `NAME.old2.yaml`
/// and so on, with its own ending. Gives the path of that copy.
pub fn back_up(path: &Path, bytes: &[u8]) -> Result<Option<PathBuf>, Diagnostic> {
    if !path.is_file() || fs::read(path).is_ok_and(|earlier| earlier == bytes) {
        return Ok(None);
    }
    let mut names = ["old".to_owned()].into_iter().chain((2_u64..).map(|number| format!("old{number}")));
    let named = |mark| path.with_extension(mark).with_added_extension(path.extension().unwrap_or_default());
    let copy = names.find_map(|mark| Some(named(mark)).filter(|copy| copy.symlink_metadata().is_err()));
    let copy = copy.expect("the names have no end");
    fs::copy(path, &copy).map_err(|error| cannot_write(&copy, &error))?;
    Ok(Some(copy))
}

/// Tries whether a file can be made beside `path`.
pub(crate) fn probe(path: &Path) -> io::Result<()> {
    create_draft(path).map(|(draft, _)| draft).and_then(fs::remove_file)
}

/// Refuses to write `what` under the name of a model or a data file, which a slip of the hand would destroy.
pub fn check_ending(output: &Path, what: &str) -> Result<(), Diagnostic> {
    let ending = output.extension().unwrap_or_default();
    if ["yaml", "yml", "csv", "bus", "urdf"].iter().any(|input| ending.eq_ignore_ascii_case(input)) {
        let message = format!("`{}` is a name for a model or for data, not for {what}", output.display());
        return Err(Diagnostic::error(message).remedy("give it another ending"));
    }
    Ok(())
}

/// Refuses to write a result over one of the files that a model is made of.
pub fn protect<'a>(output: &Path, inputs: impl IntoIterator<Item = &'a PathBuf>) -> Result<(), Diagnostic> {
    let Ok(existing) = output.canonicalize() else { return Ok(()) };
    if inputs.into_iter().any(|input| input.canonicalize().is_ok_and(|input| input == existing)) {
        let message = format!("`{}` is part of the model, and would be overwritten", output.display());
        return Err(Diagnostic::error(message).remedy("write the result somewhere else"));
    }
    Ok(())
}

/// Finds out, before a long run, whether a file could be written after it.
pub fn check_writable(path: &Path) -> Result<(), Diagnostic> {
    let tried = match path.metadata() {
        Ok(found) if found.is_dir() => Err(ErrorKind::IsADirectory.into()),
        Ok(found) if !found.is_file() => Ok(()),
        _ => probe(path),
    };
    tried.map_err(|error| cannot_write(path, &error))
}

fn lacks_room(error: &io::Error) -> bool {
    matches!(error.kind(), ErrorKind::StorageFull | ErrorKind::QuotaExceeded | ErrorKind::FileTooLarge)
}

pub(crate) fn cannot_write(path: &Path, error: &io::Error) -> Diagnostic {
    let remedy = match error.kind() {
        _ if lacks_room(error) => "make room, or write somewhere else",
        ErrorKind::IsADirectory | ErrorKind::NotADirectory => "name a file, in a folder",
        _ => "choose a place where you may write, and close any program that holds the file open",
    };
    Diagnostic::error(format!("cannot write `{}`: {error}", path.display())).remedy(remedy)
}
