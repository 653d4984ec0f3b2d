//! What a run is asked to do: the model's `simulation` section, with the caller's changes.

use dalembert_system::{Description, Diagnostic, Method, Place, Slot, Start};
use serde::{Deserialize, Serialize};

use crate::phrases::number;

/// Unless a run is given others.
pub(crate) const MOST_STEPS: u64 = 100_000_000;
pub(crate) const MOST_EVENTS: u64 = 1_000_000;
const MOST_ROWS: f64 = 1e8;
const TOLERANCES: std::ops::RangeInclusive<f64> = 1e-14..=1e-2;

/// Changes to a model for one run. What is left out stays as the model has it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Setup {
    /// Values of parameters, by index. Those defined from them follow.
    pub parameters: Vec<(usize, f64)>,
    /// Starting positions, rates and states, by their index among the kernels' inputs.
    pub inputs: Vec<(usize, f64)>,
    /// The time at which the run ends.
    pub duration: Option<f64>,
    /// The time between rows.
    pub sample: Option<f64>,
    /// The accuracy asked for.
    pub tolerance: Option<f64>,
    /// How to integrate.
    pub method: Option<Method>,
    /// The step of [`Method::Stepping`].
    #[serde(skip_serializing_if = "Option::is_none")]
    pub step: Option<f64>,
    /// How to start.
    pub start: Option<Start>,
    /// The most steps that the run may take.
    pub max_steps: Option<u64>,
    /// The most events that the run may have.
    pub max_events: Option<u64>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Settings {
    pub(crate) duration: f64,
    /// The time that the run covers, from where it is resumed.
    pub(crate) span: f64,
    pub(crate) sample: f64,
    pub(crate) tolerance: f64,
    pub(crate) max_step: f64,
    pub(crate) method: Method,
    /// That of [`Method::Stepping`], if one is given.
    pub(crate) step: Option<f64>,
    pub(crate) max_steps: u64,
    pub(crate) max_events: u64,
}

impl Settings {
    /// For a run that begins at time `from`.
    pub(crate) fn new(
        description: &Description,
        constants: &[f64],
        setup: &Setup,
        from: f64,
    ) -> Result<Self, Vec<Diagnostic>> {
        let (written, nowhere) = (&description.settings, Place::default());
        let pick = |given: Option<f64>, written: &'_ Option<(Slot, Place)>, default: f64| match (given, written) {
            (Some(value), _) => (value, nowhere.clone()),
            (None, Some((slot, place))) => (constants[*slot], place.clone()),
            (None, None) => (default, nowhere.clone()),
        };
        let duration = pick(setup.duration, &written.duration, 10.0);
        let sample =
            pick(setup.sample, &written.sample, if duration.0 > 0.0 { duration.0.min(f64::MAX) / 1000.0 } else { 1.0 });
        let tolerance = pick(setup.tolerance, &written.tolerance, 1e-8);
        let max_step = pick(None, &written.max_step, f64::MAX);
        let (step, method) = (pick(setup.step, &written.step, f64::MAX), setup.method.unwrap_or(written.method));

        let mut errors = Vec::new();
        for (name, (value, place)) in
            [("duration", &duration), ("sample", &sample), ("max_step", &max_step), ("step", &step)]
        {
            if !(value.is_finite() && *value > 0.0) {
                let error = Diagnostic::error(format!("the {name} is {}", number(*value)));
                errors.push(error.at(place).remedy("give a time in seconds, above 0"));
            }
        }
        if setup.step.is_some() && method != Method::Stepping {
            let error = Diagnostic::error("a step is only for the method `stepping`");
            errors.push(error.remedy("add --method stepping, or leave the step out"));
        }
        let span = if from > 0.0 && from < duration.0 { duration.0 - from } else { duration.0 };
        let rows = (span / sample.0).ceil();
        if errors.is_empty() && rows > MOST_ROWS {
            let message =
                format!("the trajectory would have {} rows, and the limit is {}", number(rows), number(MOST_ROWS));
            errors.push(
                Diagnostic::error(message).at(&sample.1).remedy("give a longer `sample`, or a shorter `duration`"),
            );
        }
        if !TOLERANCES.contains(&tolerance.0) {
            let range = format!("give one from {:e} to {:e}", TOLERANCES.start(), TOLERANCES.end());
            errors.push(
                Diagnostic::error(format!("the tolerance is {}", number(tolerance.0))).at(&tolerance.1).remedy(range),
            );
        }
        let settings = Self {
            duration: duration.0,
            span,
            sample: sample.0,
            tolerance: tolerance.0,
            max_step: max_step.0,
            method,
            step: (step.0 < f64::MAX).then_some(step.0),
            max_steps: setup.max_steps.unwrap_or(MOST_STEPS),
            max_events: setup.max_events.unwrap_or(MOST_EVENTS),
        };
        let longest = if method == Method::Stepping && step.0 < max_step.0 { step } else { max_step };
        let fewest_steps = (span / longest.0).ceil();
        if errors.is_empty() && longest.0 < f64::MAX && fewest_steps > settings.max_steps as f64 {
            let message = format!("this needs {} steps, and the limit is {}", number(fewest_steps), settings.max_steps);
            errors.push(
                Diagnostic::error(message).at(&longest.1).remedy("lengthen it, or raise the limit with --max-steps"),
            );
        }
        if errors.is_empty() { Ok(settings) } else { Err(errors) }
    }
}
