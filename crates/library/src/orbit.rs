//! Periodic motions.

use std::fmt;

use dalembert_runtime::analysis::{self, Orbits, Recurrence};
use dalembert_runtime::readable;
use serde::{Serialize, Serializer};
use serde_json::json;

use crate::branches::{self, BranchPoint, Branches};
use crate::monitor::warn;
use crate::plan::Plan;
use crate::study::{Study, report_to};
use crate::text::{self, briefs};
use crate::{Error, Message, Model, Options, Simulation, Sweep};

/// Runs are this accurate unless the options say otherwise, since they must close on themselves.
const TOLERANCE: f64 = 1e-11;

/// What makes a motion periodic.
#[derive(Clone, Debug)]
#[must_use]
pub struct Periodic {
    recurrence: Recurrence,
    period: String,
    ignored: Vec<String>,
}

impl Periodic {
    /// It repeats at each `returns`-th firing of an event, or impact of a contact. An event wins over a contact of the same
    /// name; `NAME.impact` is the contact. The duration is the longest that it waits for one.
    pub fn section(name: &str, returns: usize) -> Self {
        Self { recurrence: Recurrence::Section(name.into(), returns), period: String::new(), ignored: Vec::new() }
    }

    /// Time drives the model, and it repeats after this long: a number, or an expression of parameters.
    pub fn period(period: impl fmt::Display) -> Self {
        Self { recurrence: Recurrence::Period, period: period.to_string(), ignored: Vec::new() }
    }

    /// Lets a coordinate or a state advance from period to period, as a walker's x does.
    pub fn ignore(mut self, name: &str) -> Self {
        self.ignored.push(name.into());
        self
    }

    /// The runs of a period last as long as it does.
    fn options(&self, model: &Model, options: &Options) -> Result<Options, Error> {
        if self.recurrence != Recurrence::Period {
            return Ok(options.clone());
        }
        match model.value_of(&self.period, options)? {
            period if period > 0.0 => Ok(options.clone().duration_from(&self.period)),
            period => Err(Message::error(format!("the period is {period}")).with_remedy("give a time above 0").into()),
        }
    }
}

/// A periodic motion. It displays as the text of `dalembert orbit`, and serialises as its JSON.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Orbit {
    /// How long it takes.
    pub period: f64,
    /// The model on the orbit, at time 0: just after the section, or at the start of the period.
    pub simulation: Simulation,
    /// What a period multiplies small disturbances by, as `[re, im]`, descending in size.
    pub multipliers: Vec<[f64; 2]>,
    /// Whether none lies outside the unit circle.
    pub stable: bool,
    /// All the [columns](Model::columns), at several hundred times over one period.
    pub samples: Vec<Vec<f64>>,
    /// Where a derivative may not exist, and what the runs warned of.
    pub warnings: Vec<Message>,
    columns: Vec<f64>,
}

impl Model {
    /// The periodic motion nearest the start, stable or not.
    pub fn orbit(&self, options: &Options, periodic: &Periodic) -> Result<Orbit, Error> {
        let (options, monitor) = (periodic.options(self, options)?, options.monitor.get());
        let mut study = Study::new(Plan::new(self, &options)?);
        let start = study.tightened(TOLERANCE, &[])?;
        warn(monitor, start.warnings());
        let analysis::Orbit { period, start, multipliers, stable, mut samples, warnings } =
            study.with_family(|family| {
                let orbits =
                    Orbits::new(family, start, &periodic.recurrence, &periodic.ignored).map_err(Error::input)?;
                monitor.progress(0.0);
                orbits.find().map_err(Error::simulation)
            })?;
        warn(monitor, &warnings);
        samples.iter_mut().for_each(|columns| columns.truncate(self.column_count()));
        let (simulation, warnings) = (Simulation::new(self, start), Message::list(&warnings));
        Ok(Orbit { period, columns: simulation.columns()?, simulation, multipliers, stable, samples, warnings })
    }

    /// Follows that orbit over the one range of a parameter that `range` has, round folds too, and locates its bifurcations.
    pub fn follow_orbit(&self, options: &Options, periodic: &Periodic, range: &Sweep) -> Result<Branches, Error> {
        let (options, monitor) = (periodic.options(self, options)?, options.monitor.get());
        let model = self.varying_under(&range.names(), &options)?;
        let mut study = Study::new(Plan::new(&model, &options)?);
        let axis = branches::axis(range, &mut study.plan)?;
        let start = study.tightened(TOLERANCE, &[axis.value(0)])?;
        warn(monitor, start.warnings());
        let diagram = study.with_family(|family| {
            family.values(&start).map_err(Error::input)?;
            let orbits = Orbits::new(family, start, &periodic.recurrence, &periodic.ignored).map_err(Error::input)?;
            orbits.follow(&axis, &report_to(monitor)).map_err(Error::simulation)
        })?;
        warn(monitor, &diagram.warnings);
        Branches::new(self, axis.name, diagram, |branch, value, orbit| {
            let (columns, analysis::Orbit { multipliers, stable, .. }) = (orbit.start.columns()?, &orbit);
            Ok(BranchPoint {
                branch,
                value,
                columns,
                stable: *stable,
                period: Some(orbit.period),
                multipliers: multipliers.clone(),
            })
        })
    }
}

#[cfg(feature = "report")]
impl Orbit {
    /// `orbit`: one period, in time and in the phase plane; and `multipliers`, with the unit circle.
    pub fn figures(&self) -> crate::Figures {
        use dalembert_report::questions;
        let (Self { multipliers, stable, samples, .. }, model) = (self.clone(), &self.simulation.model);
        let (system, name) = (model.system.clone(), model.name().to_owned());
        crate::Figures::new("orbit", model)
            .with("orbit", move || questions::orbit(&system.description, &samples))
            .with("multipliers", move || questions::multipliers(&name, &multipliers, stable))
    }
}

impl Serialize for Orbit {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let document = json!({
            "period": self.period,
            "state": text::columns_json(&self.simulation.model.system.description, &self.columns),
            "multipliers": self.multipliers,
            "stable": self.stable,
            "warnings": briefs(&self.warnings),
        });
        document.serialize(serializer)
    }
}

impl fmt::Display for Orbit {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let state = text::columns(&self.simulation.model.system.description, &self.columns);
        let rows = self.multipliers.iter().filter(|[_, im]| *im >= 0.0).map(|&[re, im]| {
            let value =
                if im == 0.0 { readable(re, 7) } else { format!("{} ± {}i", readable(re, 7), readable(im, 7)) };
            vec![value, format!("size {}", readable(re.hypot(im), 7))]
        });
        let verdict = if self.stable { "stable" } else { "unstable: a multiplier lies outside the unit circle" };
        write!(
            f,
            "period {} s, from\n{state}\nmultipliers\n{}\n{verdict}",
            readable(self.period, 10),
            text::table(rows)
        )
    }
}
