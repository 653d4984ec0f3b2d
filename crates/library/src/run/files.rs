//! A run to files, as the command line makes it.

use std::time::Instant;

use dalembert_report::{Ending, Scribe, check_writable, write_atomically};
use dalembert_runtime::Stop;

use super::{Results, Running, Summary, interruption, page};
use crate::{Audit, Error, Message, Model, Options, Output};

impl Model {
    /// Does what `dalembert run` does, but prints nothing: warnings are in `summary.json`.
    /// A run that fails still keeps its results up to that time.
    pub fn run(&self, options: &Options, output: &Output) -> Result<Audit, Error> {
        self.simulate_to(options, output).map(|results| results.summary().audit.clone())
    }

    /// The same, but it gives the whole summary, and the rows too if the output [keeps](Output::keep_rows) them.
    pub fn simulate_to(&self, options: &Options, output: &Output) -> Result<Results, Error> {
        output.check_run(self)?;
        let started = Instant::now();
        let mut run = Running::start(self, options, output.keeps_rows)?;
        output.state.as_deref().map(check_writable).transpose().map_err(Error::input)?;
        let start = page::start(&run.simulation.inner);
        let mut scribe = Scribe::new(&self.system, run.span(), &output.folder, output.wanted).map_err(Error::input)?;

        let stop = run.integrate(&mut scribe);
        run.seconds.integrate -= scribe.busy().as_secs_f64();
        let mut summary = Summary { folder: Some(output.folder.clone()), ..run.summarise(&stop) };
        summary.warnings.extend(scribe.warnings().map(Message));
        if stop == Ok(Stop::Interrupted) && !scribe.has_failed() {
            summary.errors.push(interruption(summary.t).with_remedy(match &output.state {
                Some(path) => format!("go on with --resume {}", path.display()),
                None => "with --save-state, such a run can be resumed".into(),
            }));
        }
        if let Some(path) = output.state.as_ref().filter(|_| stop.is_ok()) {
            let saved = write_atomically(path, run.simulation.save().as_bytes());
            summary.errors.extend(saved.err().map(|unwritten| Message(unwritten.error)));
        }

        let before = summary.errors.len();
        let take_in = |summary: &mut Summary, ending: &Ending| {
            summary.files.clone_from(&ending.files);
            summary.errors.splice(before.., Message::list(&ending.errors));
        };
        let shown = page::summary(&summary, start);
        let ending = scribe.finish(
            summary.t,
            &run.witness.bushings,
            || (shown, self.typeset(options)),
            |so_far| {
                take_in(&mut summary, so_far);
                summary.seconds.write = started.elapsed().as_secs_f64() - summary.seconds.integrate;
                serde_json::to_string_pretty(&summary).expect("a summary has only text for keys") + "\n"
            },
        );
        take_in(&mut summary, &ending);
        run.finish(summary)
    }
}
