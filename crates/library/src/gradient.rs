//! The derivatives of a run's results.

use std::fmt;

use dalembert_runtime::analysis;
use dalembert_runtime::system::Diagnostic;
use serde::{Serialize, Serializer};
use serde_json::{Map, Value, json};

use crate::monitor::warn;
use crate::plan::Plan;
use crate::study::{Study, Watch};
use crate::text::{briefs, cell, table};
use crate::{Error, Message, Model, Options, measures};

/// The outcome of [`Model::gradient`]. It displays as the text of `dalembert gradient`, and serialises as its JSON.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Gradient {
    /// What was measured.
    pub measures: Vec<String>,
    /// The value of each.
    pub values: Vec<f64>,
    /// The parameters and starts, as the columns name them.
    pub names: Vec<String>,
    /// The value of each.
    pub at: Vec<f64>,
    /// For each measure, its derivative by each name.
    pub derivatives: Vec<Vec<f64>>,
    /// Where a derivative may not exist, and what the run warned of.
    pub warnings: Vec<Message>,
    #[cfg_attr(not(feature = "report"), expect(dead_code))]
    model: Model,
}

impl Model {
    /// The derivatives of some measures of one run, through all its events, by what [`Options::set`] can set.
    ///
    /// A measure is a column, for its last value, or `max(c)`, `min(c)`, `rms(c)` or `integral(c)` of a column. Each
    /// name changes by itself, and what the model defines from it follows.
    pub fn gradient(&self, options: &Options, of: &[&str], by: &[&str]) -> Result<Gradient, Error> {
        if of.is_empty() || by.is_empty() {
            let error = Diagnostic::error("a gradient needs a measure, and something to differentiate it by");
            return Err(Error::input(error.remedy("give at least one of each")));
        }
        let model = &self.varying_under(by, options)?;
        let wanted = of.iter().map(|text| measures::find(&self.system.description, text));
        let (wanted, study) =
            (wanted.collect::<Result<Vec<_>, _>>().map_err(Error::input)?, Study::new(Plan::new(model, options)?));
        study.plan.refuse_resuming("a gradient")?;
        let (mut start, mut names, mut at, mut seeds) = (study.start(&[])?, Vec::new(), Vec::new(), Vec::new());
        start.check_differentiable("a gradient").map_err(Error::input)?;
        for name in by {
            let mut own = Study::new(Plan::new(model, options)?);
            names.push(own.plan.vary(name).map_err(Error::input)?);
            let found =
                own.with_family(|family| family.values(&start).and_then(|it| Ok((family.seeds(&mut start, &it)?, it))));
            let (seed, value) = found.map_err(Error::input)?;
            seeds.extend(seed);
            at.extend(value);
        }
        let mut watch = Watch::new(options.monitor.get(), Some(&start));
        let found = analysis::gradient(start, seeds, &wanted, &mut watch).map_err(Error::simulation)?;
        let warnings = [found.warnings, found.doubts].concat();
        warn(options.monitor.get(), &warnings);
        let (measures, warnings) = (of.iter().map(|text| text.trim().into()).collect(), Message::list(&warnings));
        Ok(Gradient {
            measures,
            values: found.values,
            names,
            at,
            derivatives: found.slopes,
            warnings,
            model: self.clone(),
        })
    }
}

#[cfg(feature = "report")]
impl Gradient {
    /// `gradient`: what each measure would gain as each name changes by a part of itself.
    pub fn figures(&self) -> crate::Figures {
        let Self { measures, names, at, derivatives, model, .. } = self.clone();
        crate::Figures::new("gradient", &self.model).with("gradient", move || {
            let names = Vec::from_iter(names.iter().map(String::as_str).zip(at.iter().copied()));
            dalembert_report::questions::gradient(model.name(), &measures, &names, &derivatives)
        })
    }
}

impl Serialize for Gradient {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let named =
            |names: &[String], values: &[f64]| -> Value { names.iter().cloned().zip(values.iter().copied()).collect() };
        let rows = self.measures.iter().cloned().zip(self.derivatives.iter().map(|row| named(&self.names, row)));
        json!({"values": named(&self.measures, &self.values), "gradient": Map::from_iter(rows), "warnings": briefs(&self.warnings)})
            .serialize(serializer)
    }
}

impl fmt::Display for Gradient {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let row = |label: String, cells: Vec<String>| [vec![label], cells].concat();
        let heading = row(String::new(), self.measures.iter().map(|measure| format!(" {measure}")).collect());
        let values = row("value".into(), self.values.iter().copied().map(cell).collect());
        let by = |(index, name)| {
            row(format!("by {name}"), self.derivatives.iter().map(|all: &Vec<f64>| cell(all[index])).collect())
        };
        f.write_str(table([heading, values].into_iter().chain((0_usize..).zip(&self.names).map(by))).trim_end())
    }
}
