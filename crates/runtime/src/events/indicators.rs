//! The event functions as a list of fixed length, for an integrator that is not ours. The model has no contact.

use dalembert_system::{Description, Trigger};

use super::function::{self, Cause, EventFunction, Signals};
use crate::plant::Plant;
use crate::sliding::Branch;

/// An integrator may multiply two values to compare their signs, and the product must not underflow.
const LEAST_NOISE: f64 = 1e-100;

/// One for each switch, lookup, crossing and limit. Each is positive while the mode holds.
#[derive(Clone, Default)]
pub(crate) struct Indicators {
    /// Each with its indicator, and with its noise.
    functions: Vec<(EventFunction, usize, f64)>,
    counts: Signals,
    signals: Vec<f64>,
}

impl Indicators {
    pub(crate) fn count(description: &Description) -> usize {
        first_of_events(description)
            + crossings_before(description, description.events.len())
            + description.limits.len()
    }

    /// Takes up the functions of the present mode. `sides` and `passed` are as [`function::list`] takes them.
    pub(crate) fn list(&mut self, plant: &Plant, sides: &[f64], passed: &[bool]) {
        let (mut functions, description) = (Vec::new(), plant.description());
        self.counts = function::list(plant, sides, passed, &mut functions);
        let indicator = |cause: Cause| match cause {
            Cause::Switch(index, _) | Cause::Sliding(_, Branch::Switch(index)) => index,
            Cause::Lookup(index, _) | Cause::Sliding(_, Branch::Lookup(index)) => description.switches.len() + index,
            Cause::Crossing(event, _) => first_of_events(description) + crossings_before(description, event),
            Cause::Limit(index) => Self::count(description) - description.limits.len() + index,
            _ => unreachable!("the other causes are those of contacts"),
        };
        let noise = |it: &EventFunction| it.noise(plant, self.counts, true).rounding.max(LEAST_NOISE);
        self.functions = functions.into_iter().map(|it| (it, indicator(it.cause), noise(&it))).collect();
    }

    /// Counts each function that lies below zero from where it is. An integrator stops a little past an event, and a
    /// reset may turn the motion back from there.
    pub(crate) fn arm(&mut self, plant: &mut Plant) {
        self.sample(plant);
        self.functions.iter_mut().for_each(|(it, ..)| it.base = it.value(&plant.state, &self.signals).min(0.0));
    }

    /// Counts those that have risen above zero from zero again.
    pub(crate) fn note_rises(&mut self, plant: &mut Plant) {
        self.sample(plant);
        let risen = self.functions.iter_mut().filter(|(it, ..)| it.value(&plant.state, &self.signals) > 0.0);
        risen.for_each(|(function, ..)| function.base = 0.0);
    }

    /// One with no function at present is 1.
    pub(crate) fn write(&mut self, plant: &mut Plant, indicators: &mut [f64]) {
        indicators.fill(f64::INFINITY);
        for (_, indicator, value) in self.values(plant) {
            indicators[indicator] = if value > indicators[indicator] { indicators[indicator] } else { value };
        }
        indicators.iter_mut().filter(|value| **value == f64::INFINITY).for_each(|value| *value = 1.0);
    }

    /// Of the functions that have fired.
    pub(crate) fn causes(&mut self, plant: &mut Plant) -> Vec<Cause> {
        self.values(plant).filter(|&(.., value)| value <= 0.0).map(|(cause, ..)| cause).collect()
    }

    fn values(&mut self, plant: &mut Plant) -> impl Iterator<Item = (Cause, usize, f64)> {
        self.sample(plant);
        let (state, signals) = (&plant.state, &self.signals);
        self.functions
            .iter()
            .map(move |(it, indicator, noise)| (it.cause, *indicator, it.value(state, signals) - it.base + noise))
    }

    fn sample(&mut self, plant: &mut Plant) {
        self.signals.resize(self.counts.count(), 0.0);
        super::dense::write_signals(plant, self.counts, &mut self.signals);
    }
}

fn first_of_events(description: &Description) -> usize {
    description.switches.len() + description.lookups.len()
}

fn crossings_before(description: &Description, event: usize) -> usize {
    description.events[..event].iter().filter(|it| matches!(it.trigger, Trigger::Crossing { .. })).count()
}
