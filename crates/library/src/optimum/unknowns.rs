//! What an optimisation may change: free values, and the knots of controls.

use dalembert_runtime::analysis::Bounded;
use dalembert_runtime::system::Diagnostic;

use super::Goal;
use crate::plan::Plan;
use crate::study::Study;
use crate::{Error, Model, Options};

const MOST_UNKNOWNS: usize = 500;

/// The parameter of a controlled model that is the time of its last knots.
pub(super) const SPAN: &str = "control__span";

pub(super) struct Unknowns {
    /// As the columns name them: the free values, and then the controls.
    pub(super) free: Vec<String>,
    pub(super) controls: Vec<String>,
    pub(super) knots: usize,
    /// The free values, and then each control's knots.
    pub(super) all: Vec<Bounded>,
    #[cfg_attr(not(feature = "yaml"), expect(dead_code))]
    duration: f64,
}

impl Unknowns {
    pub(super) fn new(model: &Model, options: &Options, goal: &Goal) -> Result<Self, Error> {
        let refuse = |cause: String, remedy: &str| Err(Error::input(Diagnostic::error(cause).remedy(remedy)));
        let count = goal.free.len().saturating_add(goal.controls.len().saturating_mul(goal.knots));
        if count == 0 && goal.controls.is_empty() {
            return refuse("nothing is free to change".into(), "give --free or --control");
        } else if goal.knots < 2 {
            return refuse(
                format!("a control cannot have {} knots", goal.knots),
                "give 2 or more; for a constant, use --free",
            );
        } else if count > MOST_UNKNOWNS {
            return refuse(format!("there are {count} unknowns, and the limit is {MOST_UNKNOWNS}"), "give fewer knots");
        }
        let (mut study, mut bounds) = (Study::new(Plan::new(model, options)?), Vec::new());
        study.plan.refuse_resuming("an optimisation")?;
        for text in goal.free.iter().chain(&goal.controls) {
            bounds.push(bounded(&mut study.plan, text).map_err(Error::input)?);
        }
        let (names, start) = (&study.plan.varied, study.start(&[])?);
        start.check_differentiable("an optimisation").map_err(Error::input)?;
        let (free, controls) = names.split_at(goal.free.len());
        if let Some(twice) = (0..names.len()).find(|&index| names[..index].contains(&names[index])) {
            return refuse(format!("`{}` is free twice", names[twice]), "name it once");
        } else if let Some(name) = controls.iter().find(|name| model.system.description.parameter(name).is_err()) {
            return refuse(
                format!("`{name}` is not a parameter, as a control must be"),
                "add one, and use it in a load",
            );
        }
        let values = study.with_family(|family| family.values(&start)).map_err(Error::input)?;
        let each = values.iter().zip(bounds).enumerate().flat_map(|(index, (&value, bounds @ [low, high]))| {
            let (initial, width) = (value.clamp(low, high), (high - low) / 4.0);
            let unit = match initial.abs() {
                0.0 if width.is_normal() => width,
                0.0 => 1.0,
                size if width.is_normal() && index >= free.len() => width.min(100.0 * size),
                size if width.is_normal() => width.min(4.0 * size),
                size => size,
            };
            std::iter::repeat_n(Bounded { initial, bounds, unit }, if index < free.len() { 1 } else { goal.knots })
        });
        Ok(Self {
            all: each.collect(),
            free: free.into(),
            controls: controls.into(),
            knots: goal.knots,
            duration: start.duration(),
        })
    }

    /// The parameter of each knot of a control.
    fn knot_names(&self, control: &str) -> Vec<String> {
        (0..self.knots).map(|knot| format!("{}__{knot}", control.replace('.', "_"))).collect()
    }

    /// Those of all the unknowns, in a model that [`Self::controlled`] has made.
    pub(super) fn names(&self) -> Vec<String> {
        self.free.iter().cloned().chain(self.controls.iter().flat_map(|control| self.knot_names(control))).collect()
    }

    /// The model, with each control a function of time. Its slope changes at each knot.
    pub(super) fn controlled(&self, model: &Model) -> Result<Model, Error> {
        if self.controls.is_empty() {
            return Ok(model.clone());
        }
        #[cfg(not(feature = "yaml"))]
        return Err(Error::input(
            Diagnostic::error("generated code cannot take a control").remedy("load the model's file"),
        ));
        #[cfg(feature = "yaml")]
        {
            let knots = self.all[self.free.len()..].chunks(self.knots);
            let signals = self.controls.iter().zip(knots).enumerate().map(|(index, (control, knots))| {
                let (names, clock) = (self.knot_names(control), format!("{}*t/{SPAN}", self.knots - 1));
                let bend = |(at, three): (usize, &[String])| {
                    format!(" + ({} - 2*{} + {})*max({clock} - {}, 0)", three[2], three[1], three[0], at + 1)
                };
                let bends = String::from_iter(names.windows(3).enumerate().map(bend));
                let expression = format!("{0} + ({1} - {0})*{clock}{bends}", names[0], names[1]);
                let added = names.into_iter().zip(knots.iter().map(|knot| knot.initial));
                let added = added.chain((index == 0).then(|| (SPAN.to_owned(), self.duration))).collect();
                crate::source::Signal { parameter: control.clone(), expression, added }
            });
            crate::source::driven(model, &Vec::from_iter(signals))
        }
    }
}

/// Tells the plan to vary `NAME` or `NAME=LOW:HIGH`, and gives the bounds.
fn bounded(plan: &mut Plan, text: &str) -> Result<[f64; 2], Diagnostic> {
    let (name, range) = text.split_once('=').unwrap_or((text, ":"));
    let malformed = |cause: &str| {
        Diagnostic::error(format!("`{text}` {cause}"))
            .remedy("write NAME, or NAME=LOW:HIGH; give a first value with --set")
    };
    plan.vary(name)?;
    let (low, high) =
        range.split_once(':').filter(|it| !it.1.contains(':')).ok_or_else(|| malformed("does not have two bounds"))?;
    let bound = |text: &str, none: f64| match text.trim() {
        "" => Ok(none),
        "inf" | "-inf" => Ok(if text.contains('-') { f64::NEG_INFINITY } else { f64::INFINITY }),
        text => plan.evaluate(text, Some(name)),
    };
    let bounds = [bound(low, f64::NEG_INFINITY)?, bound(high, f64::INFINITY)?];
    if bounds[0] < bounds[1] { Ok(bounds) } else { Err(malformed("leaves no room between its bounds")) }
}
