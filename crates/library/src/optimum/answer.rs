//! What an optimisation has found.

use std::fmt;

use dalembert_runtime::readable;
use serde::{Serialize, Serializer};
use serde_json::{Value, json};

use crate::text::{briefs, cell, counted, table};
use crate::{Message, Simulation};

/// A constraint, in the run that checked the result.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Requirement {
    /// As it was given.
    pub constraint: String,
    /// The value of its left side.
    pub left: f64,
    /// That of its right side.
    pub right: f64,
    /// Whether it holds, to a millionth of its size.
    pub met: bool,
}

/// The outcome of [`Model::optimize`](crate::Model::optimize). It displays as the text of `dalembert optimize`, and
/// serialises as its JSON.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Optimum {
    /// Each free name, with its best value.
    pub parameters: Vec<(String, f64)>,
    /// Each control, with its value at each knot.
    pub controls: Vec<(String, Vec<f64>)>,
    /// The time of each knot.
    pub times: Vec<f64>,
    /// Its value, in a fresh run.
    pub objective: f64,
    /// In the order given.
    pub constraints: Vec<Requirement>,
    /// Whether that run meets them all.
    pub feasible: bool,
    /// Whether no small change that keeps them does better.
    pub converged: bool,
    /// At each iteration, the objective and the most that any constraint was missed by.
    pub history: Vec<[f64; 2]>,
    /// Where a derivative may not exist, and any other reason for doubt.
    pub warnings: Vec<Message>,
    pub(super) course: Course,
}

/// What the table and the pictures need besides.
#[derive(Clone, Debug)]
#[cfg_attr(not(feature = "report"), expect(dead_code))]
pub(super) struct Course {
    pub(super) expression: String,
    pub(super) initial: Vec<f64>,
    /// Those that were measured.
    pub(super) columns: Vec<usize>,
    /// With the first values, and with the best.
    pub(super) starts: [Simulation; 2],
}

impl Optimum {
    /// The model at its start, with the best values and with the controls at work.
    pub fn simulation(&self) -> Simulation {
        self.course.starts[1].clone()
    }

    /// `progress`, and `optimum`: the controls and the measured columns in time. With controls it also has `control.csv`.
    #[cfg(feature = "report")]
    pub fn figures(&self) -> crate::Figures {
        use dalembert_report::{questions, table_of};
        let (model, own, other) = (&self.course.starts[1].model, self.clone(), self.clone());
        let controls = self.controls.iter().map(|(name, values)| (name.as_str(), &values[..]));
        let controls = Vec::from_iter([("t", &self.times[..])].into_iter().chain(controls));
        crate::Figures::new("optimize", model)
            .with("progress", move || {
                questions::progress(own.course.starts[0].model.name(), &own.course.expression, &own.history)
            })
            .with("optimum", move || questions::optimum(other.course.starts[0].model.name(), other.courses()))
            .with_table((!self.controls.is_empty()).then(|| ("control.csv", table_of(&controls))))
    }

    /// See [`questions::optimum`](dalembert_report::questions::optimum).
    #[cfg(feature = "report")]
    fn courses(&self) -> Vec<(String, [Vec<[f64; 2]>; 2])> {
        const SAMPLES: u32 = 1000;
        let Course { initial, columns, starts, .. } = &self.course;
        let rows = starts.clone().map(|mut run| {
            let times = (0..=SAMPLES).map(|sample| f64::from(sample) / f64::from(SAMPLES));
            let row = |share| {
                (run.advance_to(share * run.duration()).ok()? == crate::Stop::Reached).then(|| run.columns().ok())?
            };
            Vec::from_iter(times.map_while(row))
        });
        let knots = |values: &[f64]| self.times.iter().zip(values).map(|(&t, &value)| [t, value]).collect();
        let first = initial[self.parameters.len()..].chunks(self.times.len().max(1));
        let mut all = Vec::from_iter(
            self.controls.iter().zip(first).map(|((name, best), first)| (name.clone(), [knots(first), knots(best)])),
        );
        let mut shown = Vec::from_iter(columns.iter().copied().filter(|&column| column > 0));
        shown.sort_unstable();
        shown.dedup();
        shown.extend(shown.is_empty().then_some(1));
        all.extend(shown.into_iter().map(|column| {
            let label = dalembert_report::questions::label(&starts[0].model.system.description.columns[column]);
            (label, rows.each_ref().map(|rows| rows.iter().map(|row| [row[0], row[column]]).collect()))
        }));
        all
    }
}

impl Serialize for Optimum {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut document = json!({
            "status": if self.feasible { "ok" } else { "failed" },
            "parameters": Value::from_iter(self.parameters.iter().cloned()),
            "objective": self.objective,
            "constraints": self.constraints,
            "converged": self.converged,
            "iterations": self.history.len() - 1,
            "warnings": briefs(&self.warnings),
        });
        if !self.controls.is_empty() {
            (document["controls"], document["times"]) =
                (self.controls.iter().cloned().collect(), self.times.clone().into());
        }
        document.serialize(serializer)
    }
}

impl fmt::Display for Optimum {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let steps = counted(self.history.len() as u64 - 1, "iteration");
        let (best, first) = (readable(self.objective, 9), readable(self.history[0][0], 9));
        write!(f, "{} = {best}, from {first}, after {steps}", self.course.expression)?;
        let rows = |f: &mut fmt::Formatter, heading: &[&str], rows: Vec<Vec<String>>| match rows.is_empty() {
            true => Ok(()),
            false => write!(
                f,
                "\n\n{}",
                table([heading.iter().map(|it| format!(" {it}")).collect()].into_iter().chain(rows)).trim_end()
            ),
        };
        let free = self.parameters.iter().zip(&self.course.initial);
        rows(
            f,
            &["", "start", "best"],
            free.map(|((name, best), first)| vec![name.clone(), cell(*first), cell(*best)]).collect(),
        )?;
        let controls = self.controls.iter().map(|(name, values)| {
            let [least, most] = [f64::min, f64::max].map(|pick| cell(values.iter().copied().fold(values[0], pick)));
            vec![name.clone(), least, most]
        });
        rows(f, &["", "least", "greatest"], controls.collect())?;
        let constraints = self.constraints.iter().map(|Requirement { constraint, left, right, met }| {
            vec![constraint.clone(), cell(*left), cell(*right), if *met { "met" } else { "missed" }.into()]
        });
        rows(f, &["", "left", "right"], constraints.collect())
    }
}
