//! Files that are whole or absent, and pictures that never outlive their numbers.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Read, Write};
use std::path::{Path, PathBuf};

use dalembert_pictures::Picture;

use crate::system::Diagnostic;

/// Writes a file beside `path` and then renames it, so that `path` holds the old bytes or the new, never a part.
pub fn write_atomically(path: &Path, bytes: &[u8]) -> Result<(), Diagnostic> {
    replace(path, bytes, true).map_err(|error| cannot_write(path, &error))
}

/// With `durable`, the bytes reach the disk before the name does, which takes milliseconds.
fn replace(path: &Path, bytes: &[u8], durable: bool) -> io::Result<()> {
    // A device or a pipe cannot be replaced, and a link should be followed.
    if path.metadata().is_ok_and(|found| !found.is_file()) {
        return fs::write(path, bytes);
    }
    let path = path.canonicalize().unwrap_or_else(|_| path.to_owned());
    let (draft, mut file) = create_draft(&path)?;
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
pub(super) fn check_writable(path: &Path) -> Result<(), Diagnostic> {
    let tried = match path.metadata() {
        Ok(found) if found.is_dir() => Err(ErrorKind::IsADirectory.into()),
        Ok(found) if !found.is_file() => Ok(()),
        _ => create_draft(path).map(|(draft, _)| draft).and_then(fs::remove_file),
    };
    tried.map_err(|error| cannot_write(path, &error))
}

pub(super) fn cannot_write(path: &Path, error: &io::Error) -> Diagnostic {
    let remedy = match error.kind() {
        ErrorKind::StorageFull | ErrorKind::QuotaExceeded | ErrorKind::FileTooLarge => {
            "make room, write somewhere else, or ask for fewer rows with a larger --sample"
        }
        _ => "choose a place where you may write, and close any program that holds the file open",
    };
    Diagnostic::error(format!("cannot write `{}`: {error}", path.display())).remedy(remedy)
}

/// A user's name, changed as little as will make it the stem of one file on any system.
pub(super) fn file_stem(name: &str) -> String {
    let safe = |letter: char| if letter.is_control() || r#"/\:*?"<>|"#.contains(letter) { '_' } else { letter };
    let stem: String = name[..name.floor_char_boundary(200)].chars().map(safe).collect();
    let stem = stem.trim_matches(['.', ' ']);
    let first = stem.split('.').next().unwrap_or_default().to_ascii_lowercase();
    let port = first.len() == 4 && ["com", "lpt"].contains(&first.trim_end_matches(|c: char| c.is_ascii_digit()));
    if port || ["", "con", "prn", "aux", "nul"].contains(&first.as_str()) { format!("_{stem}") } else { stem.into() }
}

/// The folder that one command writes its results to.
pub struct Folder {
    path: PathBuf,
    command: &'static str,
}

impl Folder {
    /// Makes the folder if need be, and checks that it can be written to.
    pub fn open(path: &Path, command: &'static str) -> Result<Self, Diagnostic> {
        let probe = create_draft(&path.join(command)).map(|(draft, _)| draft).and_then(fs::remove_file);
        probe.map_err(|error| {
            let cause = if path.is_file() { "it is a file".into() } else { error.to_string() };
            Diagnostic::error(format!("cannot write to the folder `{}`: {cause}", path.display()))
                .remedy("name another with --out")
        })?;
        Ok(Self { path: path.to_owned(), command })
    }

    /// The path of a file in it.
    pub fn file(&self, name: &str) -> PathBuf {
        self.path.join(name)
    }

    /// Removes the pictures that this command drew here before, and writes these, each with its file's name.
    pub fn replace_pictures(&self, pictures: Vec<(String, Picture)>) -> Result<(), Diagnostic> {
        self.remove_pictures()?;
        pictures.iter().try_for_each(|(name, picture)| self.write(name, &picture.png(&self.stamp(name))))
    }

    pub(super) fn write(&self, name: &str, bytes: &[u8]) -> Result<(), Diagnostic> {
        let path = self.file(name);
        replace(&path, bytes, false).map_err(|error| cannot_write(&path, &error))
    }

    /// The comment by which a picture is known to be ours. It holds a hash of the file's name, so that a copy which
    /// the user keeps under another name is theirs.
    pub(super) fn stamp(&self, name: &str) -> String {
        let fnv = |hash: u32, byte: u8| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193);
        format!("dalembert {} {:08x}", self.command, name.to_lowercase().bytes().fold(0x811c_9dc5, fnv))
    }

    pub(super) fn remove_pictures(&self) -> Result<(), Diagnostic> {
        let here = Path::new(".").join(&self.path);
        let entries = fs::read_dir(&here).map_err(|error| cannot_write(&here, &error))?;
        let names = entries.flatten().filter_map(|entry| entry.file_name().into_string().ok());
        for path in names.filter(|name| self.is_ours(name)).map(|name| self.file(&name)) {
            fs::remove_file(&path).map_err(|error| cannot_write(&path, &error))?;
        }
        Ok(())
    }

    fn is_ours(&self, name: &str) -> bool {
        let (path, stamp, mut head) = (self.file(name), self.stamp(name), Vec::new());
        (name.ends_with(".png") || name.ends_with(".gif"))
            && path.is_file()
            && File::open(path).and_then(|file| file.take(1024).read_to_end(&mut head)).is_ok()
            && head.windows(stamp.len()).any(|window| window == stamp.as_bytes())
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn names_become_plain_file_names() {
        let cases = [("θ motion", "θ motion"), ("../x", "_x"), ("..", "_"), ("C:\\a", "C__a"), ("NUL", "_NUL")];
        for (name, stem) in cases {
            assert_eq!(super::file_stem(name), stem);
        }
        assert_eq!(super::file_stem(&"é".repeat(500)).len(), 200);
    }
}
