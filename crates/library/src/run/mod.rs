//! One run from its start to its duration, into memory or into files.

#[cfg(feature = "report")]
mod files;
#[cfg(feature = "report")]
mod page;
mod results;
mod spread;
mod summary;
mod witness;

use std::time::Instant;

use dalembert_runtime::system::Diagnostic;
use dalembert_runtime::{Observer, Stop, readable};

pub use results::Results;
pub use summary::{Seconds, Summary};
use witness::Witness;

use crate::{Error, Message, Model, Options, Simulation};

impl Model {
    /// Runs to the duration, and keeps the rows and the events in memory. If the run fails on the way, the error has
    /// the [results](Error::results) up to then.
    pub fn simulate(&self, options: &Options) -> Result<Results, Error> {
        let mut run = Running::start(self, options, true)?;
        let stop = run.integrate(&mut ());
        let mut summary = run.summarise(&stop);
        summary.errors.extend((stop == Ok(Stop::Interrupted)).then(|| interruption(summary.t)));
        run.finish(summary)
    }
}

/// A run that has been accepted.
struct Running<'a> {
    simulation: Simulation,
    witness: Witness<'a>,
    seconds: Seconds,
}

impl<'a> Running<'a> {
    fn start(model: &'a Model, options: &'a Options, keeps_rows: bool) -> Result<Self, Error> {
        let started = Instant::now();
        let mut simulation = model.start(options)?;
        if options.saved.is_some() && simulation.duration() <= simulation.time() {
            let [end, now] = [simulation.duration(), simulation.time()].map(|t| readable(t, 9));
            let warning =
                Diagnostic::warning(format!("the run ends at t = {end}, and its saved state is at t = {now}"));
            simulation.inner.add_warnings([warning.remedy("to go on, give a later --duration")]);
        }
        let seconds = Seconds { integrate: started.elapsed().as_secs_f64(), ..model.seconds };
        let witness =
            Witness::new(&model.system, &simulation.inner, options.monitor.get(), keeps_rows).map_err(Error::input)?;
        Ok(Self { simulation, witness, seconds })
    }

    /// From now to the end that it is to reach.
    #[cfg(feature = "report")]
    fn span(&self) -> [f64; 2] {
        [self.simulation.time(), self.simulation.duration()]
    }

    /// `other` watches the run too.
    fn integrate(&mut self, other: &mut dyn Observer) -> Result<Stop, Diagnostic> {
        let (integrating, inner) = (Instant::now(), &mut self.simulation.inner);
        inner.measure_outputs();
        let stop = inner.run(&mut (&mut self.witness as &mut dyn Observer, other));
        self.seconds.integrate += integrating.elapsed().as_secs_f64();
        self.witness.overflow().map_or(stop, Err)
    }

    fn summarise(&self, stop: &Result<Stop, Diagnostic>) -> Summary {
        let (Self { simulation, witness, .. }, inner) = (self, &self.simulation.inner);
        let (description, statistics) = (&simulation.model.system.description, inner.statistics());
        let mut spreads: Vec<[f64; 3]> = witness.spreads.iter().map(|rows| [rows.min, rows.max, rows.rms()]).collect();
        inner.measures().iter().for_each(|measure| spreads[measure.column] = [measure.min, measure.max, measure.rms]);
        let [min, max, rms] = [0, 1, 2].map(|part| spreads[..witness.last.len()].iter().map(|it| it[part]).collect());
        let mut warnings = simulation.model.warnings();
        let own = Vec::from_iter(simulation.warnings().into_iter().filter(|warning| !warnings.contains(warning)));
        warnings.extend(own.into_iter().chain(witness.bushings.warnings().map(Message)));
        Summary {
            model: simulation.model.clone(),
            folder: None,
            backend: simulation.model.system.backend().into(),
            t: inner.time(),
            stopped_by: if let Ok(Stop::Event(event)) = stop {
                Some(description.events[*event].name.clone())
            } else {
                None
            },
            errors: stop.clone().err().into_iter().map(Message).collect(),
            audit: simulation.audit(),
            events: statistics.events,
            rows: witness.rows,
            seconds: self.seconds,
            method: statistics.method,
            tolerance: inner.tolerance(),
            warnings,
            files: Vec::new(),
            last: witness.last.clone(),
            min,
            max,
            rms,
        }
    }

    fn finish(self, summary: Summary) -> Result<Results, Error> {
        summary.warnings.iter().for_each(|warning| self.witness.monitor.warning(warning));
        let results = Results::new(summary, self.simulation, self.witness.record.unwrap_or_default());
        if results.summary().errors.is_empty() { Ok(results) } else { Err(Error::of_run(results)) }
    }
}

fn interruption(t: f64) -> Message {
    Message::error(format!("interrupted at t = {}; the results up to then are kept", readable(t, 9)))
}
