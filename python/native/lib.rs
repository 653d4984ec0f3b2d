//! The library's calls, as the Python modules beside this one need them. `_native.pyi` has their types.

mod arguments;
mod array;
mod dynamics;
mod failure;
mod grid;
mod model;
mod questions;
mod results;
mod simulation;
mod viewer;
mod work;

#[pyo3::pymodule(name = "_native")]
mod native {
    use std::collections::BTreeMap;
    use std::ffi::OsString;
    use std::path::PathBuf;

    use dalembert::{Example, Linearization, Message, Options, SavedState, Urdf};
    use pyo3::prelude::*;

    use crate::failure::{guarded, warn};
    use crate::work::Work;
    #[pymodule_export]
    use crate::{
        model::Model, questions::Figures, questions::ask, results::Results, simulation::Simulation, viewer::Viewer,
    };

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");

    #[pymodule_init]
    fn initialise(_module: &Bound<PyModule>) -> PyResult<()> {
        crate::failure::quieten_panics();
        Ok(())
    }

    #[pyfunction]
    fn command(py: Python, arguments: Vec<OsString>) -> PyResult<u8> {
        guarded(py, || py.detach(|| Ok(dalembert_cli::main(&arguments))))
    }

    #[pyfunction]
    fn schema() -> String {
        dalembert::schema()
    }

    #[pyfunction]
    fn gallery(py: Python) -> PyResult<BTreeMap<&'static str, String>> {
        let models = Example::all().into_iter().filter(|example| !example.is_part());
        guarded(py, || models.map(|model| Ok((model.name(), model.description()?))).collect())
    }

    #[pyfunction]
    fn read_state(py: Python, path: PathBuf) -> PyResult<String> {
        guarded(py, || SavedState::read(path).map(|state| state.to_json()))
    }

    /// `linear` is the JSON of a linear model. Gives that of its response.
    #[pyfunction]
    fn frequency_response(py: Python, linear: String, frequencies_hz: Vec<f64>) -> PyResult<String> {
        let respond = move |_: &Options| {
            let linear: Linearization = serde_json::from_str(&linear).map_err(|error| {
                Message::error(format!("this is not a linear model: {error}")).with_remedy("linearize again")
            })?;
            linear.frequency_response(&frequencies_hz)
        };
        let response = Work::new(Options::new()).finish(py, respond)?;
        response.warnings.iter().try_for_each(|warning| warn(py, warning))?;
        Ok(serde_json::json!(response).to_string())
    }

    /// Gives the path of the table.
    #[pyfunction]
    fn join_shards(py: Python, folders: Vec<PathBuf>, out: PathBuf) -> PyResult<PathBuf> {
        Ok(Work::new(Options::new()).finish(py, move |_: &Options| dalembert::join_shards(&folders, out))?.file)
    }

    /// The flags are those of limits, floating, collisions and floor.
    #[pyfunction]
    fn import_urdf(py: Python, path: PathBuf, flags: [bool; 4], out: Option<PathBuf>) -> PyResult<String> {
        let urdf = Urdf::new(path).limits(flags[0]).floating(flags[1]).collisions(flags[2]).floor(flags[3]);
        let import = move |_: &Options| out.map_or_else(|| urdf.import(), |out| urdf.import_to(out));
        let imported = Work::new(Options::new()).finish(py, import)?;
        imported.warnings.iter().try_for_each(|warning| warn(py, warning))?;
        imported.notes.iter().try_for_each(|note| warn(py, &Message::warning(note)))?;
        Ok(imported.yaml)
    }
}
