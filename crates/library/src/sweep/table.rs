//! A sweep's rows in memory.

use std::ops::ControlFlow;

use super::tally::Tally;
use super::{Sweep, Sweeping};
use crate::{Error, Message, Model, Options};

/// What `sweep.csv` would hold.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct SweepTable {
    /// Each heading with its column: the varied values, the results, and the fallbacks. The results of a run that
    /// failed are not a number.
    pub columns: Vec<(String, Vec<f64>)>,
    /// For each run, why it failed, if it did.
    pub errors: Vec<Option<Message>>,
    /// The first of those, as a warning that names the run's values.
    pub first_failure: Option<Message>,
    /// The first few different warnings of the runs, each with its run's values.
    pub warnings: Vec<Message>,
}

impl Model {
    /// Runs a [sweep](Self::sweep), and keeps its rows.
    pub fn tabulate(&self, options: &Options, sweep: &Sweep) -> Result<SweepTable, Error> {
        let model = sweep.prepare(self, options)?;
        let sweeping = Sweeping::new(&model, options, sweep)?;
        let (grid, mut tally, mut errors) = (&sweeping.grid, Tally::default(), Vec::new());
        let mut headings = grid.headings();
        // The status and the cause are no numbers.
        headings.remove(grid.axes().len());
        headings.pop();
        let mut columns = Vec::from_iter(headings.into_iter().map(|heading| (heading, Vec::new())));
        let missing = vec![f64::NAN; grid.results.len() + 1];
        let cut = sweeping.run(0, |row| {
            tally.add(grid, &row);
            let results = row.results.as_ref().map(|results| [results, &[row.fallbacks as f64][..]].concat());
            let cells = row.values.iter().chain(results.as_ref().unwrap_or(&missing));
            columns.iter_mut().zip(cells).for_each(|((_, column), value)| column.push(value + 0.0));
            errors.push(row.results.err().map(Message));
            ControlFlow::Continue(())
        });
        cut.map_or(Ok(()), |cut| Err(Error::simulation(cut)))?;
        Ok(SweepTable {
            columns,
            errors,
            first_failure: tally.first_failure.map(Message),
            warnings: Message::list(&tally.warnings),
        })
    }
}
