//! What a sweep varies.

use dalembert::{Cases, Sweep};
use numpy::PyReadonlyArray1;
use pyo3::prelude::*;

pub(crate) type Columns = Vec<(String, Vec<f64>)>;

/// The fields of `_sweep.Grid`.
#[derive(FromPyObject)]
pub(crate) struct Grid<'py> {
    cases: Vec<(String, PyReadonlyArray1<'py, f64>)>,
    axes: Vec<(String, Values<'py>)>,
    runs: Option<usize>,
    seed: Option<u64>,
    at_equilibrium: bool,
}

#[derive(FromPyObject)]
enum Values<'py> {
    Random(String),
    Listed(PyReadonlyArray1<'py, f64>),
}

impl Grid<'_> {
    pub(crate) fn sweep(&self) -> Sweep {
        let sweep = self.axes.iter().fold(Sweep::new(), |sweep, (name, values)| match values {
            Values::Random(distribution) => sweep.vary_as(&format!("{name}={distribution}")),
            Values::Listed(values) => sweep.vary_over(name, &values.as_array().to_vec()),
        });
        let cases = self.cases.iter().fold(Cases::new(), |all, (name, it)| all.column(name, &it.as_array().to_vec()));
        let sweep = if self.cases.is_empty() { sweep } else { sweep.cases(cases) };
        let sweep = self.seed.into_iter().fold(self.runs.into_iter().fold(sweep, Sweep::runs), Sweep::seed);
        if self.at_equilibrium { sweep.at_equilibrium() } else { sweep }
    }
}
