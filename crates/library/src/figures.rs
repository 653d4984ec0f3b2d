//! What an answer draws and writes.

use std::fmt;
use std::path::PathBuf;
use std::sync::Arc;

use dalembert_report::{Folder, Picture, protect, write_atomically};

use crate::{Error, Model, Output};

type Drawing = Arc<dyn Fn() -> Picture + Send + Sync>;

/// The pictures of an answer, and any table that goes with them.
#[derive(Clone)]
pub struct Figures {
    command: &'static str,
    /// The model's files, which none may replace.
    protected: Arc<[PathBuf]>,
    /// Each is drawn when it is wanted.
    pictures: Vec<(&'static str, Drawing)>,
    table: Option<(&'static str, Vec<u8>)>,
}

impl Figures {
    pub(crate) fn new(command: &'static str, model: &Model) -> Self {
        Self { command, protected: model.files.clone(), pictures: Vec::new(), table: None }
    }

    pub(crate) fn with(mut self, name: &'static str, draw: impl Fn() -> Picture + Send + Sync + 'static) -> Self {
        self.pictures.push((name, Arc::new(draw)));
        self
    }

    pub(crate) fn with_table(self, table: Option<(&'static str, Vec<u8>)>) -> Self {
        Self { table, ..self }
    }

    /// Each picture's name, and the bytes of its PNG file.
    pub fn charts(&self) -> Vec<(String, Vec<u8>)> {
        self.pictures.iter().map(|(name, draw)| ((*name).into(), draw().png("dalembert"))).collect()
    }

    /// Writes them in place of those that the same question drew there before, and gives the names of the files.
    pub fn write(&self, output: &Output) -> Result<Vec<String>, Error> {
        if !(output.wanted.plots || self.table.is_some() || output.folder.is_dir()) {
            return Ok(Vec::new());
        }
        let folder = Folder::open(&output.folder, self.command).map_err(Error::simulation)?;
        if let Some((name, bytes)) = &self.table {
            protect(&folder.file(name), &self.protected[..]).map_err(Error::simulation)?;
            write_atomically(&folder.file(name), bytes).map_err(|unwritten| Error::simulation(unwritten.error))?;
        }
        let wanted = self.pictures.iter().filter(|_| output.wanted.plots);
        let pictures = Vec::from_iter(wanted.map(|(name, draw)| (format!("{name}.png"), draw())));
        folder.replace_pictures(&pictures).map_err(Error::simulation)?;
        Ok(self.table.iter().map(|table| table.0.to_owned()).chain(pictures.into_iter().map(|it| it.0)).collect())
    }
}

impl fmt::Debug for Figures {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_list().entries(self.pictures.iter().map(|picture| picture.0)).finish()
    }
}
