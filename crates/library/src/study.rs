//! A plan, as the questions that take derivatives of runs need it.

use std::ops::ControlFlow;

use dalembert_runtime::analysis::Family;
use dalembert_runtime::system::Diagnostic;
use dalembert_runtime::{Observer, Setup, Simulation};

use crate::plan::Plan;
use crate::{Error, Monitor};

pub(crate) struct Study<'a> {
    pub(crate) plan: Plan<'a>,
    /// These take the place of the model's, unless the options have their own.
    pub(crate) tolerance: Option<f64>,
    pub(crate) max_steps: Option<u64>,
    /// See [`Family::reaches`].
    pub(crate) reaches: Vec<f64>,
}

impl<'a> Study<'a> {
    pub(crate) fn new(plan: Plan<'a>) -> Self {
        Self { plan, tolerance: None, max_steps: None, reaches: Vec::new() }
    }

    /// With a value for each of the varied names, or with none.
    pub(crate) fn start(&self, values: &[f64]) -> Result<Simulation, Error> {
        self.plan.start_from(&self.setup(values).map_err(Error::input)?).map_err(Error::inputs)
    }

    /// Makes all runs at least this accurate, and gives the start with these values.
    pub(crate) fn tightened(&mut self, tolerance: f64, values: &[f64]) -> Result<Simulation, Error> {
        self.tolerance = Some(self.start(values)?.tolerance().min(tolerance));
        self.start(values)
    }

    fn setup(&self, values: &[f64]) -> Result<Setup, Diagnostic> {
        let setup = self.plan.setup(values)?;
        Ok(Setup {
            tolerance: setup.tolerance.or(self.tolerance),
            max_steps: setup.max_steps.or(self.max_steps),
            ..setup
        })
    }

    pub(crate) fn with_family<T>(&self, work: impl FnOnce(&Family) -> T) -> T {
        work(&Family {
            names: &self.plan.varied,
            reaches: &self.reaches,
            setup: &|values| self.setup(values),
            has_expressions: self.plan.options.has_expressions(),
            start: &|setup| self.plan.start_from(setup),
            cancelled: &|| self.plan.monitor().is_interrupted(),
        })
    }
}

/// Lets a monitor interrupt a run, and tells it how far that has come if the run is all the work.
pub(crate) struct Watch<'a> {
    monitor: &'a dyn Monitor,
    span: Option<[f64; 2]>,
    told: f64,
}

impl<'a> Watch<'a> {
    pub(crate) fn new(monitor: &'a dyn Monitor, whole: Option<&Simulation>) -> Self {
        whole.into_iter().for_each(|_| monitor.progress(0.0));
        Self { monitor, span: whole.map(|run| [run.time(), run.duration()]), told: 0.0 }
    }
}

impl Observer for Watch<'_> {
    fn step(&mut self, t: f64) -> ControlFlow<()> {
        if let Some(done) = self.span.map(|[from, to]| (t - from) / (to - from)).filter(|done| *done > self.told + 1e-3)
        {
            self.told = done;
            self.monitor.progress(done);
        }
        if self.monitor.is_interrupted() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }
}

/// Tells a monitor how much is done, and says whether to give up.
pub(crate) fn report_to(monitor: &dyn Monitor) -> impl Fn(f64) -> bool {
    monitor.progress(0.0);
    |done| {
        (done > 0.0).then(|| monitor.progress(done.min(1.0)));
        monitor.is_interrupted()
    }
}
