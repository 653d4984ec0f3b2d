//! What is noted of every run, wherever its rows go.

use std::ops::ControlFlow;

use dalembert_runtime::system::{Diagnostic, System};
use dalembert_runtime::{BushingUse, EventRecord, Observer, Sample, SampleKind, Simulation};

use super::results::Record;
use super::spread::Spread;
use crate::{Event, Monitor};

/// The most numbers that rows may have in memory, and the most that events may: 2 GB of each.
const MOST_NUMBERS: usize = 250_000_000;

/// Room is taken at the outset for no more rows than this, since an event may stop the run early.
const FIRST_ROOM: usize = 4096;

pub(super) struct Witness<'a> {
    pub(super) monitor: &'a dyn Monitor,
    /// The times at which the run starts and is to end.
    span: [f64; 2],
    pub(super) rows: u64,
    pub(super) last: Vec<f64>,
    pub(super) spreads: Vec<Spread>,
    pub(super) bushings: BushingUse<'a>,
    /// If the rows and the events are kept.
    pub(super) record: Option<Record>,
    is_full: bool,
}

impl<'a> Witness<'a> {
    /// Tells the monitor that the run begins, unless its rows are to be kept and would not fit.
    pub(super) fn new(
        system: &'a System,
        start: &Simulation,
        monitor: &'a dyn Monitor,
        keeps_rows: bool,
    ) -> Result<Self, Diagnostic> {
        let (description, span) = (&system.description, [start.time(), start.duration()]);
        let (rows, width) = (((span[1] - span[0]) / start.sample()).ceil() as usize + 1, description.columns.len());
        if keeps_rows && rows.saturating_mul(width) > MOST_NUMBERS {
            let cause =
                format!("{rows} rows of {width} columns are past the limit of {MOST_NUMBERS} numbers in memory");
            return Err(Diagnostic::error(cause).remedy("give a longer `sample`, or only write the run to files"));
        }
        monitor.progress(0.0);
        Ok(Self {
            monitor,
            span,
            rows: 0,
            last: Vec::new(),
            spreads: vec![Spread::default(); description.shown_columns().len()],
            bushings: BushingUse::new(system),
            record: keeps_rows.then(|| Record {
                columns: (0..width).map(|_| Vec::with_capacity(rows.min(FIRST_ROOM))).collect(),
                events: Vec::new(),
                #[cfg(feature = "report")]
                dots: dalembert_report::Dots::new(description),
            }),
            is_full: false,
        })
    }

    /// The error, if it has interrupted the run because the events did not fit.
    pub(super) fn overflow(&self) -> Option<Diagnostic> {
        let cause = format!("the events are past the limit of {MOST_NUMBERS} numbers in memory");
        self.is_full
            .then(|| Diagnostic::error(cause).remedy("give a shorter `duration`, or only write the run to files"))
    }

    fn carry_on(&self) -> ControlFlow<()> {
        if self.is_full || self.monitor.is_interrupted() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }
}

impl Observer for Witness<'_> {
    fn sample(&mut self, sample: &Sample) -> ControlFlow<()> {
        self.bushings.add(sample);
        #[cfg(feature = "report")]
        self.record.iter_mut().for_each(|record| record.dots.sample(sample.columns));
        if sample.kind == SampleKind::Row {
            let shown = &sample.columns[..self.spreads.len()];
            self.spreads.iter_mut().zip(shown).for_each(|(spread, &value)| spread.add(value));
            shown.clone_into(&mut self.last);
            self.rows += 1;
            let kept = self.record.iter_mut().flat_map(|record| &mut record.columns);
            kept.zip(sample.columns).for_each(|(column, &value)| column.push(value + 0.0));
        }
        self.carry_on()
    }

    fn event(&mut self, event: &EventRecord) -> ControlFlow<()> {
        #[cfg(feature = "report")]
        self.record.iter_mut().for_each(|record| record.dots.event(event));
        if let Some(Record { events, .. }) = &mut self.record {
            events.push(Event::of(event));
            self.is_full = events.len() * event.state.len() > MOST_NUMBERS;
        }
        self.carry_on()
    }

    fn step(&mut self, t: f64) -> ControlFlow<()> {
        self.monitor.progress((t - self.span[0]) / (self.span[1] - self.span[0]));
        self.carry_on()
    }

    /// Bushings are watched between the rows too, and the dots of plots lie there.
    fn wants_detail(&self) -> bool {
        #[cfg(feature = "report")]
        if self.record.as_ref().is_some_and(|record| record.dots.are_wanted()) {
            return true;
        }
        !self.bushings.bushings().is_empty()
    }
}
