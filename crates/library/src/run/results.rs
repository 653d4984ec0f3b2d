//! What a run gave.

use std::fmt;

use dalembert_runtime::system::Diagnostic;

use crate::{Error, Event, Simulation, Summary};

/// The rows and the events of a run.
#[derive(Clone, Default)]
pub(super) struct Record {
    /// The hidden ones too, which plots may need.
    pub(super) columns: Vec<Vec<f64>>,
    pub(super) events: Vec<Event>,
    #[cfg(feature = "report")]
    pub(super) dots: dalembert_report::Dots,
}

/// The summary of a run and, if they were kept, what `trajectory.csv` and `events.csv` would hold.
#[derive(Clone)]
pub struct Results {
    summary: Summary,
    end: Simulation,
    record: Record,
}

impl Results {
    pub(super) fn new(summary: Summary, end: Simulation, record: Record) -> Self {
        Self { summary, end, record }
    }

    /// What `summary.json` would hold.
    pub fn summary(&self) -> &Summary {
        &self.summary
    }

    /// One of the model's [columns](crate::Model::columns), with a value for each row.
    pub fn column(&self, name: &str) -> Result<&[f64], Error> {
        let unkept =
            || Error::input(Diagnostic::error("the rows are only in the files").remedy("ask the output to keep them"));
        self.record.columns.get(self.end.model.column(name)?).map(Vec::as_slice).ok_or_else(unkept)
    }

    /// The impacts and all other events, in order.
    pub fn events(&self) -> &[Event] {
        &self.record.events
    }

    /// The model as the run left it. Save it, or advance a clone.
    pub fn simulation(&self) -> &Simulation {
        &self.end
    }

    /// The model's own plots and the usual charts, drawn from the rows. Each is its name and the bytes of a PNG file.
    #[cfg(feature = "report")]
    pub fn charts(&self) -> Vec<(String, Vec<u8>)> {
        let Record { columns, events, dots } = &self.record;
        let Some(times) = columns.first().filter(|times| !times.is_empty()) else { return Vec::new() };
        let mut charts = dalembert_report::Charts::new(&self.end.model.system.description);
        charts.dots = dots.clone();
        (0..times.len()).for_each(|row| charts.add(&Vec::from_iter(columns.iter().map(|column| column[row]))));
        events.iter().for_each(|event| charts.mark(event.kind, event.t));
        charts.names().enumerate().map(|(index, name)| (name.into(), charts.draw(index).png("dalembert"))).collect()
    }
}

impl fmt::Debug for Results {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("Results").field("summary", &self.summary).finish_non_exhaustive()
    }
}
