//! Many runs over a grid of values.

mod cases;
#[cfg(feature = "report")]
mod files;
mod grid;
#[cfg(feature = "report")]
mod join;
mod table;
mod tally;

use std::fmt;
use std::ops::ControlFlow;

use dalembert_runtime::Simulation;
use dalembert_runtime::analysis::{self, Runs, SweepRow};
use dalembert_runtime::system::Diagnostic;

pub use cases::Cases;
#[cfg(feature = "report")]
pub use files::SweepSummary;
pub use grid::Sweep;
#[cfg(feature = "report")]
pub use join::{Joined, join_shards};
pub use table::SweepTable;

use crate::monitor::warn;
use crate::plan::Plan;
use crate::{Error, Message, Model, Options};

/// One run of a sweep.
#[derive(Clone)]
pub struct Run<'a> {
    row: SweepRow,
    headings: &'a [String],
    fallbacks_heading: &'a str,
}

impl Run<'_> {
    /// Its place in the whole grid, from 0.
    pub fn index(&self) -> usize {
        self.row.index
    }

    /// The varied values, in the order of the [cases](Sweep::cases) and then of [`Sweep::vary`].
    pub fn values(&self) -> &[f64] {
        &self.row.values
    }

    /// A column's final value, `min(NAME)`, `max(NAME)` or `rms(NAME)` of an output, a rest pose's `stable`, or
    /// `fallbacks`, as in `sweep.csv`. If the run failed, why.
    pub fn get(&self, name: &str) -> Result<f64, Error> {
        let results = self.row.results.as_ref().map_err(|error| Error::simulation(error.clone()))?;
        let found = self.headings.iter().position(|heading| heading == name).map(|index| results[index]);
        let found = found.or((name == self.fallbacks_heading).then_some(self.row.fallbacks as f64));
        found.ok_or_else(|| Error::input(analysis::unknown_name(name, "a result of the sweep", self.headings)))
    }

    /// See [`Audit::fallbacks`](crate::Audit::fallbacks).
    pub fn fallbacks(&self) -> u64 {
        self.row.fallbacks
    }

    /// What it warned of.
    pub fn warnings(&self) -> Vec<Message> {
        Message::list(&self.row.warnings)
    }
}

impl fmt::Debug for Run<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("Run").field("index", &self.index()).field("values", &self.values()).finish_non_exhaustive()
    }
}

impl Model {
    /// Runs each point of a grid to the model's duration, on all cores, and hands the runs to `each` in order, until
    /// it breaks. A run that fails does not end the sweep.
    pub fn sweep(
        &self,
        options: &Options,
        sweep: &Sweep,
        mut each: impl FnMut(Run) -> ControlFlow<()> + Send,
    ) -> Result<(), Error> {
        let model = sweep.prepare(self, options)?;
        let sweeping = Sweeping::new(&model, options, sweep)?;
        let (headings, fallbacks_heading) = (&sweeping.grid.results, sweeping.grid.fallbacks_heading());
        sweeping
            .run(0, |row| each(Run { row, headings, fallbacks_heading }))
            .map_or(Ok(()), |cut| Err(Error::simulation(cut)))
    }
}

/// A sweep that has been accepted.
struct Sweeping<'a> {
    plan: Plan<'a>,
    grid: analysis::Sweep,
    threads: usize,
}

impl<'a> Sweeping<'a> {
    fn new(model: &'a Model, options: &'a Options, sweep: &Sweep) -> Result<Self, Error> {
        let mut plan = Plan::new(model, options)?;
        let sweeping = Self { grid: sweep.grid(&mut plan).map_err(Error::input)?, plan, threads: sweep.thread_count() };
        if sweeping.grid.is_of_rests() {
            sweeping.plan.refuse_resuming("the search for a rest pose")?;
        }
        sweeping.grid.check(|values| sweeping.start(values).err()).map_err(Error::inputs)?;
        sweep.cases.iter().for_each(|cases| warn(sweeping.plan.monitor(), &cases.warnings));
        Ok(sweeping)
    }

    /// The outer error is a fault of the input; the inner says that no rest pose was found.
    fn start(&self, values: &[f64]) -> Result<Result<Simulation, Diagnostic>, Vec<Diagnostic>> {
        if !self.grid.is_of_rests() {
            return self.plan.start(values).map(Ok);
        }
        Simulation::at_rest(self.plan.model.system.clone(), &self.plan.setup(values).map_err(|error| vec![error])?)
    }

    fn with_runs<T>(&self, work: impl FnOnce(&Runs) -> T) -> T {
        let (start, monitor) = (|values: &[f64]| self.start(values)?.map_err(|error| vec![error]), self.plan.monitor());
        work(&Runs { start: &start, threads: self.threads, cancelled: &|| monitor.is_interrupted() })
    }

    /// Hands over the rows in order, but for the first few that are `done`. Gives an error if the monitor cut them short.
    fn run(&self, mut done: usize, mut each: impl FnMut(SweepRow) -> ControlFlow<()> + Send) -> Option<Diagnostic> {
        let (monitor, total) = (self.plan.monitor(), self.grid.runs().len());
        monitor.progress(0.0);
        self.with_runs(|runs| {
            self.grid.run(runs, done, |row| {
                done += 1;
                monitor.progress(done as f64 / total as f64);
                each(row)
            });
        });
        (done < total && monitor.is_interrupted())
            .then(|| Diagnostic::error(format!("interrupted after {done} of {total} runs")))
    }
}
