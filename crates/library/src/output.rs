//! Where results are written.

use std::path::{Path, PathBuf, absolute};

use dalembert_report::{self as report, SUMMARY, Scribe, Wanted};
use dalembert_runtime::system::Diagnostic;

use crate::{Error, Model};

/// Which files a run, a sweep or a fit writes, and where.
#[derive(Clone, Debug)]
#[must_use]
pub struct Output {
    pub(crate) folder: PathBuf,
    pub(crate) wanted: Wanted,
    pub(crate) state: Option<PathBuf>,
    pub(crate) plotted: Vec<String>,
    pub(crate) keeps_rows: bool,
    pub(crate) resumes: bool,
}

impl Output {
    /// The tables, the summary and the PNG pictures, in this folder, which is made if need be.
    pub fn folder(path: impl Into<PathBuf>) -> Self {
        let wanted = Wanted { plots: true, ..Wanted::default() };
        Self { folder: path.into(), wanted, state: None, plotted: Vec::new(), keeps_rows: false, resumes: false }
    }

    /// The folder that the commands use unless they are given one: `out/NAME`.
    pub fn usual_folder(model: &Model) -> PathBuf {
        Path::new("out").join(report::file_stem(model.name()))
    }

    /// Whether to draw the PNG pictures.
    pub fn plots(self, plots: bool) -> Self {
        Self { wanted: Wanted { plots, ..self.wanted }, ..self }
    }

    /// Whether a run draws `animation.gif`.
    pub fn animation(self, animation: bool) -> Self {
        Self { wanted: Wanted { animation, ..self.wanted }, ..self }
    }

    /// Whether a run also writes its charts as SVG.
    pub fn svg(self, svg: bool) -> Self {
        Self { wanted: Wanted { svg, ..self.wanted }, ..self }
    }

    /// Whether a run writes `report.html`, which is its [page](Model::page).
    pub fn html(self, html: bool) -> Self {
        Self { wanted: Wanted { html, ..self.wanted }, ..self }
    }

    /// Whether a run writes `motion.glb`, which has the mechanism and its motion in glTF.
    pub fn gltf(self, gltf: bool) -> Self {
        Self { wanted: Wanted { gltf, ..self.wanted }, ..self }
    }

    /// Makes a run save its last state in this file, unless it fails.
    pub fn save_state(self, path: impl Into<PathBuf>) -> Self {
        Self { state: Some(path.into()), ..self }
    }

    /// Whether a run also keeps its rows and events in its [`Results`](crate::Results). By default it does not, so that
    /// its memory does not grow.
    pub fn keep_rows(self, keeps_rows: bool) -> Self {
        Self { keeps_rows, ..self }
    }

    /// Whether a sweep keeps the rows that the same sweep left unfinished in the folder, and runs only the rest. It then
    /// refuses unfinished rows of another sweep. By default it begins again.
    pub fn resume(self, resumes: bool) -> Self {
        Self { resumes, ..self }
    }

    /// Makes a sweep draw this column of `sweep.csv`, in place of the usual ones. Repeat it as needed.
    pub fn plot(mut self, column: &str) -> Self {
        self.plotted.push(column.into());
        self
    }

    /// Refuses a run that would write over one of the model's files, or write two things to one file.
    pub(crate) fn check_run(&self, model: &Model) -> Result<(), Error> {
        let (results, inputs) = (Scribe::NAMES.map(|name| self.folder.join(name)), &model.files[..]);
        results.iter().chain(&self.state).try_for_each(|file| report::protect(file, inputs)).map_err(Error::input)?;
        let Some(state) = &self.state else { return Ok(()) };
        if absolute(state).ok() == absolute(self.folder.join(SUMMARY)).ok() {
            let error = Diagnostic::error(format!("`{}` is where the summary goes", state.display()));
            return Err(Error::input(error.remedy("give --save-state another name")));
        }
        report::check_ending(state, "a saved state").map_err(Error::input)
    }
}

/// Writes a file whole or not at all.
#[cfg(feature = "yaml")]
pub(crate) fn write(path: &Path, bytes: &[u8]) -> Result<(), Error> {
    report::write_atomically(path, bytes).map_err(|report::Unwritten { error, lacks_room }| {
        if lacks_room { Error::simulation(error) } else { Error::input(error) }
    })
}
