//! The folder of a command's results, whose pictures never outlive their numbers.

use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};

use dalembert_pictures::Picture;
use dalembert_system::Diagnostic;

use super::files::{cannot_write, probe, write_whole};
use super::replacement::replace;

/// A user's name, changed as little as will make it the stem of one file on any system.
pub fn file_stem(name: &str) -> String {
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
    pub(crate) command: &'static str,
}

impl Folder {
    /// Makes the folder if need be, and checks that it can be written to.
    pub fn open(path: &Path, command: &'static str) -> Result<Self, Diagnostic> {
        probe(&path.join(command)).map_err(|error| {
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
    pub fn replace_pictures(&self, pictures: &[(String, Picture)]) -> Result<(), Diagnostic> {
        self.replace(&[], &[])?;
        self.write_pictures(pictures)
    }

    /// Writes these pictures, once the earlier ones are gone.
    pub fn write_pictures(&self, pictures: &[(String, Picture)]) -> Result<(), Diagnostic> {
        pictures.iter().try_for_each(|(name, picture)| self.write(name, &picture.png(&self.stamp(name))))
    }

    /// Removes the `stale` files and this command's pictures, and gives each draft the name that is paired with it.
    /// If any of that fails, nothing has changed.
    pub(crate) fn replace(&self, stale: &[&str], drafts: &[(&str, &str)]) -> Result<(), Diagnostic> {
        let here = Path::new(".").join(&self.path);
        let entries = fs::read_dir(&here).map_err(|error| cannot_write(&here, &error))?;
        let names = entries.flatten().filter_map(|entry| entry.file_name().into_string().ok());
        let pictures = names.filter(|name| self.is_ours(name)).map(|name| self.file(&name));
        let drafts = Vec::from_iter(drafts.iter().map(|(draft, name)| (self.file(draft), self.file(name))));
        replace(stale.iter().map(|name| self.file(name)).chain(pictures).collect(), &drafts)
    }

    pub(crate) fn write(&self, name: &str, bytes: &[u8]) -> Result<(), Diagnostic> {
        let path = self.file(name);
        write_whole(&path, bytes, false).map_err(|error| cannot_write(&path, &error))
    }

    /// The comment by which a picture is known to be ours. It holds a hash of the file's name, so that a copy which
    /// the user keeps under another name is theirs.
    pub(crate) fn stamp(&self, name: &str) -> String {
        let fnv = |hash: u32, byte: u8| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193);
        format!("dalembert {} {:08x}", self.command, name.to_lowercase().bytes().fold(0x811c_9dc5, fnv))
    }

    fn is_ours(&self, name: &str) -> bool {
        let (path, stamp, mut head) = (self.file(name), self.stamp(name), Vec::new());
        [".png", ".gif", ".svg", ".html", ".glb"].iter().any(|ending| name.ends_with(ending))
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
