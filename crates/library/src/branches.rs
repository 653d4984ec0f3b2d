//! Rest poses or orbits as a parameter changes, with their bifurcations.

use std::fmt;

use dalembert_runtime::analysis::{self, Axis, BifurcationKind, Diagram};
use dalembert_runtime::readable;
use dalembert_runtime::system::Diagnostic;
use serde::{Serialize, Serializer};
use serde_json::{Value, json};

use crate::monitor::warn;
use crate::plan::Plan;
use crate::study::{Study, report_to};
use crate::text::{self, briefs, cell};
use crate::{Error, Message, Model, Options, Sweep};

/// The table and the picture show this many columns.
const SHOWN: usize = 3;

/// A rest pose or an orbit, at one value of the parameter.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct BranchPoint {
    /// 0 for the branch that the start leads to, and higher for those that leave it.
    pub branch: usize,
    /// The parameter's.
    pub value: f64,
    /// All the [columns](Model::columns): at rest, or at the start of the period.
    pub columns: Vec<f64>,
    /// Whether no small disturbance grows.
    pub stable: bool,
    /// That of an orbit.
    pub period: Option<f64>,
    /// Those of an orbit, as [`Orbit`](crate::Orbit) has them.
    pub multipliers: Vec<[f64; 2]>,
}

/// A change of stability.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Bifurcation {
    /// `fold`, `branch`, `hopf`, `period_doubling`, `torus` or `grazing`.
    pub kind: &'static str,
    /// Where it lies.
    pub point: BranchPoint,
}

/// The outcome of [`Model::follow_equilibrium`] or [`Model::follow_orbit`]. It displays as the text of that command with
/// `--vary`, and serialises as its JSON.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Branches {
    /// What was varied.
    pub parameter: String,
    /// Branch by branch, and in order along each: one for each value of the range, each time that a branch reaches it.
    pub points: Vec<BranchPoint>,
    /// In the order in which they were met.
    pub bifurcations: Vec<Bifurcation>,
    /// Why a branch ends within the range, and any other reason for doubt.
    pub warnings: Vec<Message>,
    /// Those points, and all that lie between them, each with its kind if it is a bifurcation.
    all: Vec<(BranchPoint, Option<&'static str>)>,
    model: Model,
}

impl Model {
    /// Follows the rest pose nearest the start, and each branch that leaves it, over the one range of a parameter that
    /// `range` has. It locates their bifurcations.
    pub fn follow_equilibrium(&self, options: &Options, range: &Sweep) -> Result<Branches, Error> {
        let (model, monitor) =
            (self.varying_under(&range.names(), options)?.with_mass_matrix()?, options.monitor.get());
        let mut study = Study::new(Plan::new(&model, options)?);
        let axis = axis(range, &mut study.plan)?;
        let first = model.start_at_rest(&options.clone().set(&axis.name, axis.value(0)))?.inner;
        let diagram = study.with_family(|family| {
            family.values(&first).map_err(Error::input)?;
            analysis::follow_rests(family, &axis, first, &report_to(monitor)).map_err(Error::simulation)
        })?;
        warn(monitor, &diagram.warnings);
        Branches::new(self, axis.name, diagram, |branch, value, analysis::Rest { columns, stable }| {
            Ok(BranchPoint { branch, value, columns, stable, period: None, multipliers: Vec::new() })
        })
    }
}

/// The one range of a sweep, which the plan is told to vary.
pub(crate) fn axis(range: &Sweep, plan: &mut Plan) -> Result<Axis, Error> {
    let grid = range.grid(plan).map_err(Error::input)?;
    let [axis] = grid.axes() else {
        return Err(Error::input(
            Diagnostic::error("a branch is followed along one parameter").remedy("vary just one"),
        ));
    };
    analysis::check_range(axis, &plan.model.system.description).map_err(Error::input)?;
    Ok(axis.clone())
}

impl Branches {
    pub(crate) fn new<T>(
        model: &Model,
        parameter: String,
        diagram: Diagram<T>,
        point: impl Fn(usize, f64, T) -> Result<BranchPoint, Diagnostic>,
    ) -> Result<Self, Error> {
        let (mut points, mut all) = (Vec::new(), Vec::new());
        for (branch, value, found, is_asked) in diagram.points {
            let mut point = point(branch, value, found).map_err(Error::simulation)?;
            point.columns.truncate(model.column_count());
            points.extend(is_asked.then(|| point.clone()));
            all.push((point, None));
        }
        let bifurcations = diagram.bifurcations.iter().map(|found| {
            let kind = match found.kind {
                BifurcationKind::Fold => "fold",
                BifurcationKind::Branch => "branch",
                BifurcationKind::Hopf => "hopf",
                BifurcationKind::PeriodDoubling => "period_doubling",
                BifurcationKind::Torus => "torus",
                BifurcationKind::Grazing => "grazing",
            };
            all[found.point].1 = Some(kind);
            Bifurcation { kind, point: all[found.point].0.clone() }
        });
        let (bifurcations, warnings) = (bifurcations.collect(), Message::list(&diagram.warnings));
        Ok(Self { parameter, points, bifurcations, warnings, all, model: model.clone() })
    }

    fn has_orbits(&self) -> bool {
        self.points[0].period.is_some()
    }

    /// The first few positions, rates and states that change along the branches; or the first position.
    fn shown_columns(&self) -> Vec<usize> {
        let first = &self.points[0].columns;
        let changes = |&column: &usize| {
            self.all
                .iter()
                .any(|(it, _)| (it.columns[column] - first[column]).abs() > 1e-7 * (1.0 + first[column].abs()))
        };
        let shown = Vec::from_iter((1..self.model.system.description.layout.work()).filter(changes).take(SHOWN));
        if shown.is_empty() { vec![1] } else { shown }
    }

    /// `branches`: the bifurcation diagram.
    #[cfg(feature = "report")]
    pub fn figures(&self) -> crate::Figures {
        use dalembert_report::questions::{self, Station};
        let (own, shown) = (self.clone(), self.shown_columns());
        let command = if self.has_orbits() { "orbit" } else { "equilibrium" };
        crate::Figures::new(command, &self.model).with("branches", move || {
            let columns = &own.model.system.description.columns;
            let mut labels = Vec::from_iter(shown.iter().map(|&column| questions::label(&columns[column])));
            labels.extend(own.has_orbits().then(|| "largest multiplier's size".into()));
            let stations = own.all.iter().map(|(point, bifurcation)| Station {
                branch: point.branch,
                value: point.value,
                heights: shown.iter().map(|&column| point.columns[column]).chain([point.largest()]).collect(),
                is_stable: point.stable,
                bifurcation: *bifurcation,
            });
            let title = format!(
                "{}: {}",
                own.model.name(),
                if own.has_orbits() { "orbits, at their start" } else { "rest poses" }
            );
            questions::branches(&title, &own.parameter, &labels, &Vec::from_iter(stations))
        })
    }

    fn json(&self, point: &BranchPoint) -> Value {
        let BranchPoint { branch, value, stable, period, multipliers, .. } = point;
        let columns = text::columns_json(&self.model.system.description, &point.columns);
        match period {
            Some(period) => {
                json!({"value": value, "period": period, "state": columns, "multipliers": multipliers, "stable": stable})
            }
            None => json!({"value": value, "branch": branch, "columns": columns, "stable": stable}),
        }
    }
}

impl BranchPoint {
    fn largest(&self) -> f64 {
        self.multipliers.first().map_or(0.0, |[re, im]| re.hypot(*im))
    }
}

impl Serialize for Branches {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let bifurcations = self.bifurcations.iter().map(|Bifurcation { kind, point }| {
            let mut entry = self.json(point);
            entry.as_object_mut().map(|entry| entry.shift_remove("stable"));
            entry["kind"] = (*kind).into();
            entry
        });
        let points = Value::from_iter(self.points.iter().map(|point| self.json(point)));
        json!({"points": points, "bifurcations": Value::from_iter(bifurcations), "warnings": briefs(&self.warnings)})
            .serialize(serializer)
    }
}

impl fmt::Display for Branches {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let (shown, columns) = (self.shown_columns(), &self.model.system.description.columns);
        let more: &[&str] = if self.has_orbits() { &["period", "largest multiplier"] } else { &["branch"] };
        let names = [&self.parameter].into_iter().chain(shown.iter().map(|&column| &columns[column].name));
        let heading = names.map(String::as_str).chain(more.iter().copied()).map(|name| format!(" {name}")).collect();
        let rows = self.points.iter().map(|point| {
            let more = point.period.map_or(vec![point.branch as f64], |period| vec![period, point.largest()]);
            let numbers =
                [point.value].into_iter().chain(shown.iter().map(|&column| point.columns[column])).chain(more);
            numbers.map(cell).chain([if point.stable { "stable" } else { "unstable" }.into()]).collect()
        });
        writeln!(f, "{}", text::table([heading].into_iter().chain(rows)))?;
        let line = |it: &Bifurcation| {
            format!("{} at {} = {}", it.kind.replace('_', " "), self.parameter, readable(it.point.value, 9))
        };
        let lines = Vec::from_iter(self.bifurcations.iter().map(line));
        f.write_str(&if lines.is_empty() { "no bifurcation".into() } else { lines.join("\n") })
    }
}
