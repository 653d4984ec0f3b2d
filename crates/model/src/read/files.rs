//! The ways in: from a path, from a text, and from a text whose data files are at hand.

use std::{
    io,
    path::{Component, Path, PathBuf},
};

use dalembert_diagnostic::Diagnostic;

use crate::{
    Model,
    limits::{self, Limit},
    text::{self, Source},
};

/// Reads a model file and the data files that it names. It gives all of their errors at once.
pub fn load(path: &Path) -> Result<Model, Vec<Diagnostic>> {
    load_with(path, &[])
}

/// The same, with the ranges of repetitions as these `NAME=EXPRESSION`s leave them. The settings change nothing else,
/// and their errors are left to [`Model::settings`].
pub fn load_with(path: &Path, settings: &[&str]) -> Result<Model, Vec<Diagnostic>> {
    let name = path.display().to_string();
    let text = text::read(path, limits::FILE_BYTES)
        .and_then(|bytes| text::decode(&name, &bytes))
        .map_err(|error| vec![error])?;
    super::model(&Source::new(&name, text), &Folder(path.parent().unwrap_or(Path::new(""))), settings)
}

/// Reads a model's text. The model is named after the stem of `file`, and its data files are looked for in `folder`.
pub fn parse(text: &str, file: &str, folder: &Path) -> Result<Model, Vec<Diagnostic>> {
    super::model(&source(text, file)?, &Folder(folder), &[])
}

/// Reads a model's text, and asks `data` for each file that it names.
pub fn parse_with(
    text: &str,
    file: &str,
    data: &dyn Fn(&str) -> io::Result<Vec<u8>>,
) -> Result<Model, Vec<Diagnostic>> {
    super::model(&source(text, file)?, &Given(data), &[])
}

fn source(text: &str, file: &str) -> Result<Source, Vec<Diagnostic>> {
    limits::FILE_BYTES.check(text.len()).map_err(|refusal| vec![refusal])?;
    Ok(Source::new(file, text::tidy(text)))
}

/// Where the files that a model names come from.
pub(super) trait Files {
    /// The one path of the file that a model calls `name`.
    fn locate(&self, name: &str) -> PathBuf;

    fn read(&self, path: &Path, limit: Limit) -> Result<Vec<u8>, Diagnostic>;
}

/// The files of a part, whose own file is in `folder` as the outer model sees it.
pub(super) struct Within<'a> {
    pub(super) outer: &'a dyn Files,
    pub(super) folder: &'a str,
}

impl Files for Within<'_> {
    fn locate(&self, name: &str) -> PathBuf {
        self.outer.locate(&Path::new(self.folder).join(name).to_string_lossy())
    }

    fn read(&self, path: &Path, limit: Limit) -> Result<Vec<u8>, Diagnostic> {
        self.outer.read(path, limit)
    }
}

struct Folder<'a>(&'a Path);

impl Files for Folder<'_> {
    /// A model written on Windows may have `\` in its paths.
    fn locate(&self, name: &str) -> PathBuf {
        self.0.join(name.replace('\\', "/")).components().filter(|&part| part != Component::CurDir).collect()
    }

    fn read(&self, path: &Path, limit: Limit) -> Result<Vec<u8>, Diagnostic> {
        // A pipe or a terminal would be waited on for ever.
        if path.metadata().is_ok_and(|found| !found.is_file() && !found.is_dir()) {
            return Err(Diagnostic::error(format!("`{}` is not an ordinary file", path.display()))
                .remedy("save the data in one"));
        }
        text::read(path, limit).map_err(|error| match similar_file(path) {
            Some(near) => error.remedy(format!("did you mean `{near}`?")),
            None if !path.exists() => error.remedy("paths are relative to the model file"),
            None => error,
        })
    }
}

fn similar_file(path: &Path) -> Option<String> {
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    let entries = folder.read_dir().ok().filter(|_| !path.exists())?.take(10_000);
    let names: Vec<String> = entries.filter_map(|entry| entry.ok()?.file_name().into_string().ok()).collect();
    text::closest(path.file_name()?.to_str()?, names.iter().map(String::as_str)).map(str::to_owned)
}

struct Given<'a>(&'a dyn Fn(&str) -> io::Result<Vec<u8>>);

impl Files for Given<'_> {
    fn locate(&self, name: &str) -> PathBuf {
        name.into()
    }

    fn read(&self, path: &Path, limit: Limit) -> Result<Vec<u8>, Diagnostic> {
        let name = path.to_string_lossy();
        let bytes = self.0(&name).map_err(|error| text::unreadable(&name, &error))?;
        limit.check(bytes.len()).map(|()| bytes)
    }
}
