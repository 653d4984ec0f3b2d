//! The ways in: from a path, from a text, and from a text whose data files are at hand.

use std::{
    cell::RefCell,
    collections::BTreeMap,
    io,
    path::{Component, Path, PathBuf},
    sync::Arc,
};

use dalembert_diagnostic::Diagnostic;

use crate::{
    Model,
    limits::{self, Limit},
    text::{self, Source},
    urdf,
};

/// Reads a model file and the data files that it names. It gives all of their errors at once.
pub fn load(path: &Path) -> Result<Model, Vec<Diagnostic>> {
    Bundle::open(path).map_err(|error| vec![error])?.read(&[])
}

/// Reads a model's text. The model is named after the stem of `file`, and its data files are looked for in `folder`.
pub fn parse(text: &str, file: &str, folder: &Path) -> Result<Model, Vec<Diagnostic>> {
    Bundle::new(file, text, folder).read(&[])
}

/// A model's text, with the files that it has named. Once read it needs no disk, so it can be read again, or sent away.
#[derive(Clone, Debug, Default)]
pub struct Bundle {
    /// The name of its file, as messages give it.
    pub file: String,
    /// Its text.
    pub text: Arc<str>,
    /// Where the files that it names are looked for.
    pub folder: PathBuf,
    /// Those that have been read, by their paths.
    pub files: BTreeMap<PathBuf, Arc<Vec<u8>>>,
}

impl Bundle {
    /// With no file read yet.
    pub fn new(file: &str, text: &str, folder: &Path) -> Self {
        Self { file: file.into(), text: text.into(), folder: folder.into(), files: BTreeMap::new() }
    }

    /// Takes the text from a file.
    pub fn open(path: &Path) -> Result<Self, Diagnostic> {
        let name = path.display().to_string();
        let text = text::decode(&name, &text::read(path, limits::FILE_BYTES)?)?;
        Ok(Self::new(&name, &text, path.parent().unwrap_or(Path::new(""))))
    }

    /// Reads the model, with the ranges of repetitions as these `NAME=EXPRESSION`s leave them. The settings change
    /// nothing else, and their errors are left to [`Model::settings`]. A URDF robot is imported.
    pub fn read(&mut self, settings: &[&str]) -> Result<Model, Vec<Diagnostic>> {
        let folder = Folder { path: &self.folder, kept: RefCell::new(&mut self.files) };
        if !urdf::is_xml(&self.text) {
            return super::model(&source(&self.text, &self.file)?, &folder, settings);
        }
        let (yaml, warnings) = urdf::as_model(&self.text, &self.file)?;
        // Its lines are not those of the file.
        let mut model = super::model(&source(&yaml, &format!("{} (as imported)", self.file))?, &folder, settings)?;
        model.warnings.splice(..0, warnings);
        Ok(model)
    }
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

    fn read(&self, path: &Path, limit: Limit) -> Result<Arc<Vec<u8>>, Diagnostic>;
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

    fn read(&self, path: &Path, limit: Limit) -> Result<Arc<Vec<u8>>, Diagnostic> {
        self.outer.read(path, limit)
    }
}

struct Folder<'a> {
    path: &'a Path,
    kept: RefCell<&'a mut BTreeMap<PathBuf, Arc<Vec<u8>>>>,
}

impl Files for Folder<'_> {
    /// A model written on Windows may have `\` in its paths.
    fn locate(&self, name: &str) -> PathBuf {
        self.path.join(name.replace('\\', "/")).components().filter(|&part| part != Component::CurDir).collect()
    }

    fn read(&self, path: &Path, limit: Limit) -> Result<Arc<Vec<u8>>, Diagnostic> {
        if let Some(bytes) = self.kept.borrow().get(path) {
            return limit.check(bytes.len()).map(|()| bytes.clone());
        }
        // A pipe or a terminal would be waited on for ever.
        if path.metadata().is_ok_and(|found| !found.is_file() && !found.is_dir()) {
            return Err(Diagnostic::error(format!("`{}` is not an ordinary file", path.display()))
                .remedy("save the data in one"));
        }
        let bytes = text::read(path, limit).map_err(|error| match similar_file(path) {
            Some(near) => error.remedy(format!("did you mean `{near}`?")),
            None if !path.exists() => error.remedy("paths are relative to the model file"),
            None => error,
        })?;
        Ok(self.kept.borrow_mut().entry(path.into()).or_insert(Arc::new(bytes)).clone())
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

    fn read(&self, path: &Path, limit: Limit) -> Result<Arc<Vec<u8>>, Diagnostic> {
        let name = path.to_string_lossy();
        let bytes = self.0(&name).map_err(|error| text::unreadable(&name, &error))?;
        limit.check(bytes.len()).map(|()| Arc::new(bytes))
    }
}
