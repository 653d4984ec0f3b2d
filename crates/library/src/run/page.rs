//! A run as the page shows it.

use dalembert_report::{Motion, report, run_data};
use dalembert_runtime::system::Role;
use dalembert_runtime::{Simulation, Stop};
use serde_json::{Value, json};

use super::{Running, Summary, interruption};
use crate::monitor::warn;
use crate::{Error, Message, Model, Options};

impl Model {
    /// Runs to the duration, and gives what `report.html` would hold: a page that shows the motion, its charts, its
    /// events, the audit and the equations, and that needs no other file. A run that fails on the way is shown up to
    /// then, with its error.
    pub fn page(&self, options: &Options) -> Result<String, Error> {
        Ok(report(&self.run_data(options)?, &self.typeset(options), "dalembert"))
    }

    pub(crate) fn run_data(&self, options: &Options) -> Result<Value, Error> {
        let mut run = Running::start(self, options, false)?;
        let (start, mut motion) = (start(&run.simulation.inner), Motion::new(&self.system, run.span()));
        let stop = run.integrate(&mut motion);
        let shown = run.summarise(&stop);
        if stop == Ok(Stop::Interrupted) {
            return Err(Error::simulation(interruption(shown.t).0));
        }
        warn(options.monitor.get(), &Vec::from_iter(shown.warnings.iter().map(|warning| warning.0.clone())));
        Ok(run_data(&motion, summary(&shown, start)))
    }

    /// The equations under these options in HTML, or a paragraph that says why there are none.
    #[cfg_attr(not(feature = "yaml"), expect(unused_variables))]
    pub(crate) fn typeset(&self, options: &Options) -> String {
        /// Those of a larger model are slow to shorten, and nobody reads them through.
        #[cfg(feature = "yaml")]
        const MOST_RATES: usize = 24;
        #[cfg(feature = "yaml")]
        if self.origin.is_some() && self.system.description.layout.rates <= MOST_RATES {
            let values = Options::new().with_values(options.values.clone());
            if let Ok(equations) = self.with(&values).and_then(|model| model.equations_in_html()) {
                return equations;
            }
        }
        "<p>This page has no equations, because they are long or the run was made by generated code. \
         <code>dalembert derive</code> prints them.</p>"
            .into()
    }
}

/// The parameters, the start and the duration of a run that has not yet begun.
pub(super) fn start(simulation: &Simulation) -> Value {
    let description = &simulation.system().description;
    let value = |name: &str, kind: &str, value: f64, unit: &str| json!({"name": name, "kind": kind, "value": value, "unit": unit});
    let parameters = description.parameters.iter().zip(simulation.constants());
    let parameters =
        parameters.map(|(it, &own)| value(&it.name, if it.built_in { "count" } else { "parameter" }, own, ""));
    // No one part of a quaternion can be set.
    let is_scalar = description.coordinates.iter().flat_map(|it| vec![!it.is_orientation(); it.initial.len()]);
    let is_settable = [false].into_iter().chain(is_scalar).chain(std::iter::repeat(true));
    let variables = description.columns.iter().zip(simulation.inputs()).zip(is_settable);
    let starts = variables
        .filter(|((it, _), is_settable)| *is_settable && matches!(it.role, Role::Position | Role::Rate | Role::State))
        .map(|((it, &own), _)| value(&it.name, "start", own, &it.unit));
    parameters.chain(starts).chain([value("--duration", "setting", simulation.duration(), "s")]).collect()
}

/// With its messages in full, and with nothing that differs between two runs that are the same.
pub(super) fn summary(summary: &Summary, start: Value) -> Value {
    let (mut shown, texts) = (json!(summary), |all: &[Message]| Value::from_iter(all.iter().map(Message::to_string)));
    let is_kept = |key: &str| !["seconds", "files", "final", "min", "max", "rms"].contains(&key);
    shown.as_object_mut().into_iter().for_each(|all| all.retain(|key, _| is_kept(key)));
    (shown["warnings"], shown["errors"], shown["start"]) = (texts(&summary.warnings), texts(&summary.errors), start);
    shown
}
