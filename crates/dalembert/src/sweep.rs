//! Many runs over a grid of values.

use std::fmt;
use std::ops::ControlFlow;

use dalembert_runtime::Settable;
use dalembert_runtime::analysis::{self, Axis, Runs, SweepRow, default_threads};

use crate::{Error, Message, Model, Options};

/// The grid of a [`Model::sweep`].
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Sweep {
    axes: Vec<Axis>,
    shard: Option<(usize, usize)>,
    threads: Option<usize>,
}

impl Sweep {
    /// A grid of one run, in which nothing is varied yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Varies what [`Options::set`] can set, over evenly spaced values. The last to be added changes fastest.
    pub fn vary(mut self, name: &str, from: f64, to: f64, count: usize) -> Self {
        self.axes.push(Axis { name: name.into(), from, to, count });
        self
    }

    /// Keeps only one of `count` equal parts of the grid, counted from 1.
    pub fn shard(self, shard: usize, count: usize) -> Self {
        Self { shard: Some((shard, count)), ..self }
    }

    /// How many runs at once; by default one for each core. The rows do not depend on it.
    pub fn threads(self, count: usize) -> Self {
        Self { threads: Some(count), ..self }
    }
}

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

    /// The varied values, in the order of [`Sweep::vary`].
    pub fn values(&self) -> &[f64] {
        &self.row.values
    }

    /// A column's final value, `min(NAME)`, `max(NAME)` or `rms(NAME)` of an output, or `fallbacks`, as in
    /// `sweep.csv`. If the run failed, why.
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
        let (description, setup) = (&self.system.description, options.setup(&self.system.description)?);
        let names: Vec<String> = sweep.axes.iter().map(|axis| axis.name.clone()).collect();
        names.iter().try_for_each(|name| Settable::find(description, name).map(drop)).map_err(Error::input)?;
        let grid = analysis::Sweep::new(description, sweep.axes.clone(), sweep.shard.unwrap_or((1, 1)));
        let grid = grid.map_err(Error::input)?;
        let start = |values: &[f64]| self.start_with(&setup, &names, values);
        let runs = Runs { start: &start, threads: sweep.threads.unwrap_or_else(default_threads), cancelled: &|| false };
        grid.check(&runs).map_err(Error::inputs)?;
        let fallbacks_heading = grid.fallbacks_heading();
        grid.run(&runs, |row| each(Run { row, headings: &grid.results, fallbacks_heading }));
        Ok(())
    }
}
