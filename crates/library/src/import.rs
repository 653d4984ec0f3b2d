//! Robots from URDF files.

use std::path::{Path, PathBuf};

use dalembert_model::{UrdfOptions, import_urdf};

use crate::{Error, Message};

/// A URDF file, and what to make of it.
#[derive(Clone, Debug)]
#[must_use]
pub struct Urdf {
    path: PathBuf,
    options: UrdfOptions<'static>,
}

/// A robot as the text of a model.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Imported {
    /// The text.
    pub yaml: String,
    /// What was left out or renamed. They also head the text, as comments.
    pub notes: Vec<String>,
    /// What is doubtful in the file.
    pub warnings: Vec<Message>,
}

impl Urdf {
    /// The robot in this file, with a fixed root, and no limits or shapes. Expand xacro first.
    pub fn new(path: impl Into<PathBuf>) -> Self {
        Self { path: path.into(), options: UrdfOptions::default() }
    }

    /// Whether the joints' position limits become contacts.
    pub fn limits(mut self, limits: bool) -> Self {
        self.options.limits = limits;
        self
    }

    /// Whether the root link moves freely.
    pub fn floating(mut self, floating: bool) -> Self {
        self.options.floating = floating;
        self
    }

    /// Whether the links keep their collision shapes.
    pub fn collisions(mut self, collisions: bool) -> Self {
        self.options.collisions = collisions;
        self
    }

    /// Whether there is a rough floor at z = 0, which those shapes meet.
    pub fn floor(mut self, floor: bool) -> Self {
        self.options.floor = floor;
        self
    }

    /// The text of a model that finds its meshes from the current folder.
    pub fn import(&self) -> Result<Imported, Error> {
        self.import_for(None)
    }

    /// Writes the model to a file, whole or not at all. A different file of that name is kept as `NAME.old.yaml`, with a
    /// warning. A name for another kind of file, such as `.csv` or `.urdf`, is refused.
    #[cfg(feature = "report")]
    pub fn import_to(&self, path: impl AsRef<Path>) -> Result<Imported, Error> {
        const OTHER_KINDS: [&str; 9] = ["csv", "bus", "urdf", "xacro", "sdf", "mjcf", "xml", "stl", "obj"];
        let (path, mut imported) = (path.as_ref(), self.import_for(path.as_ref().parent())?);
        let refuse = |cause: String| {
            Err(Message::error(cause).with_remedy("give the model a name of its own, ending in .yaml").into())
        };
        if path.canonicalize().is_ok_and(|out| self.path.canonicalize().is_ok_and(|robot| robot == out)) {
            return refuse("`--out` names the URDF file itself".into());
        } else if OTHER_KINDS.iter().any(|ending| path.extension().is_some_and(|it| it.eq_ignore_ascii_case(ending))) {
            return refuse(format!("`{}` is a name for a robot or for data, not for a model", path.display()));
        }
        if let Some(copy) = dalembert_report::back_up(path, imported.yaml.as_bytes()).map_err(Error::input)? {
            let warning = Message::warning(format!("the earlier `{}` is kept as `{}`", path.display(), copy.display()));
            imported.warnings.push(warning.with_remedy("copy any changes of yours from there"));
        }
        crate::output::write(path, imported.yaml.as_bytes()).map(|()| imported)
    }

    fn import_for(&self, folder: Option<&Path>) -> Result<Imported, Error> {
        if self.options.floor && !self.options.collisions {
            return Err(Message::error("a floor needs shapes that meet it")
                .with_remedy("ask for the collisions too")
                .into());
        }
        let imported = import_urdf(&self.path, UrdfOptions { folder, ..self.options }).map_err(Error::inputs)?;
        Ok(Imported { yaml: imported.yaml, notes: imported.notes, warnings: Message::list(&imported.warnings) })
    }
}
