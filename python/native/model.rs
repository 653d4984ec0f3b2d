//! A derived model.

use std::path::PathBuf;

use dalembert::{Error, Example, Fmi, Fmu, Language, Measurements, Operation, Options, Quantity, Source, Sweep};
use numpy::{IntoPyArray, PyArray1, PyArrayDyn};
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::types::PyBytes;

use crate::arguments::{Answer, Files, Request, answer, names, output};
use crate::array::Array;
use crate::dynamics::{Batches, Cases};
use crate::failure::guarded;
use crate::grid::{Columns, Grid};
use crate::results::Results;
use crate::simulation::Simulation;
use crate::viewer::Viewer;
use crate::work::Work;

#[pyclass(frozen, module = "dalembert._native")]
pub(crate) struct Model {
    inner: dalembert::Model,
    batches: Batches,
}

impl From<dalembert::Model> for Model {
    fn from(inner: dalembert::Model) -> Self {
        Self { inner, batches: Batches::default() }
    }
}

/// Each is a time and a value.
type Samples = Vec<(f64, f64)>;

/// A file, or the name, the weight and the samples of each column.
#[derive(FromPyObject)]
enum Data {
    Columns(Vec<(String, f64, Samples)>),
    File(PathBuf, Vec<(String, f64)>),
}

/// The columns, the errors, the first failure, and the warnings with what tells them apart.
type Table<'py> =
    (Vec<(String, Bound<'py, PyArray1<f64>>)>, Vec<Option<String>>, Option<String>, Vec<(String, String)>);

/// The steps, the matrix, the right side, the states' rates, and the parameters that are fixed.
type Listing = (Vec<(&'static str, Py<PyAny>)>, Vec<(usize, usize, usize)>, Vec<usize>, Vec<usize>, Vec<String>);

impl Model {
    fn derive(
        py: Python,
        request: Request,
        source: impl FnOnce() -> Result<Source, Error> + Send + 'static,
    ) -> PyResult<Self> {
        Work::new(request.options(py)?).finish(py, |options| source()?.derive(options).map(Self::from))
    }

    /// Does a job on the model as the request leaves it, which may have other ranges or tables.
    pub(crate) fn ask<T: Send + 'static>(
        &self,
        py: Python,
        request: Request,
        progress: Option<Py<PyAny>>,
        job: impl FnOnce(dalembert::Model, &Options) -> Result<T, Error> + Send + 'static,
    ) -> PyResult<T> {
        let model = self.inner.clone();
        let work = Work::new(request.options(py)?).after(model.warnings()).showing(progress);
        work.finish(py, move |options| job(model.with(options)?, options))
    }

    fn work<T: Send + 'static>(
        &self,
        py: Python,
        job: impl FnOnce(dalembert::Model) -> Result<T, Error> + Send + 'static,
    ) -> PyResult<T> {
        let model = self.inner.clone();
        Work::new(Options::new()).finish(py, |_| job(model))
    }
}

#[pymethods]
impl Model {
    #[staticmethod]
    fn load(py: Python, path: PathBuf, without: Vec<String>, request: Request) -> PyResult<Self> {
        Self::derive(py, request, move || Ok(Source::read(path)?.without(&without)))
    }

    #[staticmethod]
    fn parse(
        py: Python,
        name: &str,
        text: &str,
        folder: PathBuf,
        without: Vec<String>,
        request: Request,
    ) -> PyResult<Self> {
        let source = Source::text(name, text, folder).without(&without);
        Self::derive(py, request, || Ok(source))
    }

    #[staticmethod]
    fn example(py: Python, name: String, without: Vec<String>, request: Request) -> PyResult<Self> {
        Self::derive(py, request, move || Ok(Example::named(&name)?.source()?.without(&without)))
    }

    #[staticmethod]
    fn unpack(py: Python, bytes: &[u8]) -> PyResult<Self> {
        let bytes = bytes.to_vec();
        Work::new(Options::new()).finish(py, move |_| dalembert::Model::unpack(&bytes).map(Self::from))
    }

    fn pack<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyBytes>> {
        guarded(py, || Ok(PyBytes::new(py, &self.inner.pack()?)))
    }

    fn replace(&self, py: Python, without: Vec<String>, request: Request) -> PyResult<Self> {
        let without =
            move |model: dalembert::Model| if without.is_empty() { Ok(model) } else { model.without(&names(&without)) };
        self.ask(py, request, None, move |model, _| without(model).map(Self::from))
    }

    #[getter]
    fn name(&self) -> &str {
        self.inner.name()
    }

    #[getter]
    fn is_as_written(&self) -> bool {
        self.inner.is_as_written()
    }

    #[getter]
    fn description(&self) -> &str {
        self.inner.description()
    }

    #[getter]
    fn positions(&self) -> Vec<&str> {
        self.inner.positions()
    }

    #[getter]
    fn rates(&self) -> Vec<&str> {
        self.inner.rates()
    }

    #[getter]
    fn states(&self) -> Vec<&str> {
        self.inner.states()
    }

    #[getter]
    fn units(&self) -> Vec<(&str, &str)> {
        self.inner.columns().into_iter().zip(self.inner.units()).collect()
    }

    #[getter]
    fn parameters(&self) -> Vec<&str> {
        self.inner.parameters()
    }

    fn parameter_values(&self, py: Python) -> PyResult<Vec<f64>> {
        self.work(py, |model| model.parameter_values(&Options::new()))
    }

    fn check(&self, py: Python, request: Request) -> PyResult<Answer> {
        self.ask(py, request, None, |model, options| Ok(answer(&model.check(options)?)))
    }

    fn evaluate(&self, py: Python, request: Request) -> PyResult<Answer> {
        self.ask(py, request, None, |model, options| Ok(answer(&model.evaluate(options)?)))
    }

    fn start(&self, py: Python, request: Request, at_rest: bool) -> PyResult<Simulation> {
        let start = if at_rest { dalembert::Model::start_at_rest } else { dalembert::Model::start };
        self.ask(py, request, None, move |model, options| start(&model, options).map(Simulation::from))
    }

    /// Also gives what runs away, and whether a direction is neutral.
    fn equilibrium(&self, py: Python, request: Request) -> PyResult<(Answer, Option<String>, bool, Simulation)> {
        self.ask(py, request, None, |model, options| {
            let rest = model.equilibrium(options)?;
            rest.simulation.columns()?;
            Ok((answer(&rest), rest.runaway, rest.neutral, rest.simulation.into()))
        })
    }

    /// A run that fails on the way has its results too, and they have its error.
    fn run(
        &self,
        py: Python,
        request: Request,
        files: Option<Files>,
        progress: Option<Py<PyAny>>,
    ) -> PyResult<Results> {
        self.ask(py, request, progress, |model, options| {
            Results::new(
                files.map_or_else(|| model.simulate(options), |files| model.simulate_to(options, &output(files))),
            )
        })
    }

    fn page(&self, py: Python, request: Request, progress: Option<Py<PyAny>>) -> PyResult<String> {
        self.ask(py, request, progress, |model, options| model.page(options))
    }

    fn view(&self, py: Python, request: Request, port: u16) -> PyResult<Viewer> {
        self.ask(py, request, None, move |model, options| model.view(options, port)).map(Viewer::from)
    }

    /// `lists` has the inputs and the outputs.
    fn export(
        &self,
        py: Python,
        path: PathBuf,
        is_three: bool,
        lists: [Vec<String>; 2],
        lenders: Vec<PathBuf>,
    ) -> PyResult<Answer> {
        let fmu = Fmu::new().fmi(if is_three { Fmi::Three } else { Fmi::Two });
        let fmu = lists[0].iter().fold(fmu, |fmu, name| fmu.input(name));
        let fmu = lists[1].iter().fold(fmu, |fmu, name| fmu.output(name));
        let fmu = lenders.iter().fold(fmu, Fmu::platforms_from);
        let exported = self.work(py, move |model| model.export(&fmu, path))?;
        let mut new = exported.warnings.iter().filter(|warning| !self.inner.warnings().contains(warning));
        new.try_for_each(|warning| crate::failure::warn(py, warning)).map(|()| answer(&exported))
    }

    fn sweep<'py>(
        &self,
        py: Python<'py>,
        request: Request,
        grid: Grid,
        shard: (usize, usize),
        threads: Option<usize>,
        progress: Option<Py<PyAny>>,
    ) -> PyResult<Table<'py>> {
        let sweep = threads.into_iter().fold(grid.sweep().shard(shard.0, shard.1), Sweep::threads);
        let table = self.ask(py, request, progress, move |model, options| model.tabulate(options, &sweep))?;
        Ok((
            table.columns.into_iter().map(|(heading, column)| (heading, column.into_pyarray(py))).collect(),
            table.errors.iter().map(|error| Some(error.as_ref()?.cause().to_owned())).collect(),
            table.first_failure.map(|failure| failure.to_string()),
            table.warnings.iter().map(|it| (format!("{:?}", (it.place(), it.remedy())), it.to_string())).collect(),
        ))
    }

    /// The columns of a file of cases, and the warnings of its reading.
    fn read_cases(&self, py: Python, path: PathBuf) -> PyResult<(Columns, Vec<String>)> {
        self.work(py, move |model| {
            let cases = dalembert::Cases::read(path, &model)?;
            let columns = cases.columns().map(|(name, values)| (name.to_owned(), values.to_vec())).collect();
            Ok((columns, cases.warnings().iter().map(ToString::to_string).collect()))
        })
    }

    fn fit(
        &self,
        py: Python,
        request: Request,
        data: Data,
        free: Vec<String>,
        files: Option<Files>,
        progress: Option<Py<PyAny>>,
    ) -> PyResult<Answer> {
        self.ask(py, request, progress, move |model, options| {
            let data = match data {
                Data::Columns(all) => {
                    all.into_iter().fold(Measurements::new(), |data, it| data.column(&it.0, it.1, it.2))
                }
                Data::File(path, weights) => {
                    Measurements::read(path, &model, &Vec::from_iter(weights.iter().map(|it| (it.0.as_str(), it.1))))?
                }
            };
            let fit = match files {
                Some(files) => model.fit_to(options, &data, &names(&free), &output(files))?,
                None => model.fit(options, &data, &names(&free))?,
            };
            match fit.unwritten {
                Some(message) => Err(Error::new(dalembert::ErrorKind::Simulation, message, [])),
                None => Ok(answer(&fit)),
            }
        })
    }

    fn equations(&self, py: Python, language: String, form: Option<String>) -> PyResult<String> {
        self.work(py, move |model| {
            let language = match language.as_str() {
                "rust" => return model.rust("Model.equations(\"rust\") in Python"),
                "c" => return model.c("Model.equations(\"c\") in Python"),
                "latex" => Language::Latex,
                "fragment" => Language::LatexFragment,
                "markdown" => Language::Markdown,
                _ => Language::Text,
            };
            model.equations(language, form.as_deref().map(str::parse).transpose()?)
        })
    }

    fn operations(&self, py: Python) -> PyResult<Listing> {
        let listed = self.work(py, |model| model.operations())?;
        let step = |step: Operation| match step {
            Operation::Number(value) => Ok(("number", value.into_py_any(py)?)),
            Operation::Argument(index) => Ok(("argument", index.into_py_any(py)?)),
            Operation::Call(name, operands) => Ok((name, operands.into_py_any(py)?)),
            _ => Err(pyo3::exceptions::PyNotImplementedError::new_err(format!("the operation {step:?}"))),
        };
        let steps = listed.steps.into_iter().map(step).collect::<PyResult<_>>()?;
        Ok((steps, listed.matrix, listed.right_side, listed.state_rates, listed.fixed))
    }

    /// The mass matrix; or else the accelerations, or with `a` the inverse dynamics.
    #[expect(clippy::too_many_arguments, reason = "they are those of the Python methods, handed on as they are")]
    fn dynamics<'py>(
        &self,
        is_mass: bool,
        t: Option<Array<'py>>,
        q: Array<'py>,
        v: Option<Array<'py>>,
        states: Option<Array<'py>>,
        a: Option<Array<'py>>,
        parameters: Option<Vec<(String, Array<'py>)>>,
    ) -> PyResult<Bound<'py, PyArrayDyn<f64>>> {
        let quantity = match a {
            _ if is_mass => Quantity::MassMatrix,
            Some(_) => Quantity::InverseDynamics,
            None => Quantity::Accelerations,
        };
        self.batches.evaluate(
            &self.inner,
            quantity,
            &Cases { t, q, v, states, a, parameters: parameters.unwrap_or_default() },
        )
    }
}
