//! The example models, and the library of parts.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use dalembert_gallery::FILES;
use dalembert_model::{Bundle, PARTS};
use dalembert_runtime::analysis::unknown_name;

use crate::{Error, Message, Source};

/// A model of the gallery, or a part that any model can use by its name.
#[derive(Clone, Copy, Debug)]
pub struct Example {
    name: &'static str,
    text: &'static [u8],
    is_part: bool,
}

impl Example {
    /// The models and then the parts, each in the order of their names.
    pub fn all() -> Vec<Self> {
        let models = FILES
            .iter()
            .filter_map(|&(file, text)| Some(Self { name: file.strip_suffix(".yaml")?, text, is_part: false }));
        let parts = PARTS.iter().map(|&(name, text)| Self { name, text: text.as_bytes(), is_part: true });
        let mut all = Vec::from_iter(models.chain(parts));
        all.sort_by_key(|example| (example.is_part, example.name));
        all
    }

    /// The one of this name.
    pub fn named(name: &str) -> Result<Self, Error> {
        let all = Self::all();
        let found = all.iter().find(|example| example.name == name).copied();
        found.ok_or_else(|| {
            Error::input(unknown_name(name, "in the gallery", &Vec::from_iter(all.iter().map(Self::name))))
        })
    }

    /// The stem of its file.
    pub fn name(&self) -> &'static str {
        self.name
    }

    /// Whether it is a part.
    pub fn is_part(&self) -> bool {
        self.is_part
    }

    /// What it is, in a line.
    pub fn description(&self) -> Result<String, Error> {
        Ok(self.read()?.0.description)
    }

    /// Its text with its data files, to derive with no file on the disk.
    pub fn source(&self) -> Result<Source, Error> {
        Ok(Source::of(self.read()?.1))
    }

    /// Writes its file and its data files into a folder, and gives their paths. It never replaces a file that differs.
    pub fn copy_to(&self, folder: impl AsRef<Path>) -> Result<Vec<PathBuf>, Error> {
        let (model, bundle) = self.read()?;
        let data = model.data_files.iter().map(|path| (path.as_path(), bundle.files[path].as_slice()));
        let files = [(Path::new(&bundle.file), self.text)].into_iter().chain(data);
        let files = Vec::from_iter(files.map(|(path, bytes)| (folder.as_ref().join(path), bytes)));
        let (there, missing): (Vec<_>, Vec<_>) = files.iter().partition(|(path, _)| path.symlink_metadata().is_ok());
        if let Some((path, _)) =
            there.iter().find(|(path, bytes)| !std::fs::read(path).is_ok_and(|found| found == *bytes))
        {
            let error = Message::error(format!("`{}` is already here, and differs from the gallery's", path.display()));
            return Err(error.with_remedy("rename it, or copy the model into another folder").into());
        }
        missing.iter().try_for_each(|(path, bytes)| crate::output::write(path, bytes))?;
        Ok(files.into_iter().map(|(path, _)| path).collect())
    }

    /// The bundle has only the files that the model names.
    fn read(&self) -> Result<(dalembert_model::Model, Bundle), Error> {
        let mut bundle = Bundle::new(&format!("{}.yaml", self.name), &String::from_utf8_lossy(self.text), "".as_ref());
        bundle.files.extend(FILES.iter().map(|&(path, bytes)| (path.into(), Arc::new(bytes.to_vec()))));
        let model = bundle.read(&[]).map_err(Error::inputs)?;
        bundle.files.retain(|path, _| model.data_files.contains(path));
        Ok((model, bundle))
    }
}
