//! Watches for a motion that passes near a pole of its coordinates, where a rate swings up without bound.

use dalembert_system::{Diagnostic, Severity};

use crate::equations::{Pole, TOO_NEAR};
use crate::hybrid::{Automaton, Topic};
use crate::phrases::at_time;
use crate::scales::Ranges;
use crate::state::State;

/// A pole is looked for when a rate has grown by this factor, while the steps are below the second share of the longest.
const SUSPICIOUS: (f64, f64) = (4.0, 0.03);

/// A passage lasts while the pole is within this distance, and is looked at once in this many steps.
const PASSING: (f64, u32) = (0.1, 4);

/// A passage has failed if the energy balance has lost this many times the tolerance in it, and the second figure.
const SPOILED: (f64, f64) = (30.0, 1e-7);

const TOO_NEAR_TO_FOLLOW: &str = "; the motion passes too near to be followed";

#[derive(Clone)]
pub(super) struct PoleWatch {
    /// The most that each rate has been when a pole was looked for, or a step was long. Empty if there can be none.
    levels: Vec<f64>,
    longest_step: f64,
    passage: Option<Passage>,
}

#[derive(Clone)]
struct Passage {
    /// The ranges and the error in the energy, as it began.
    ranges: Ranges,
    energy_error: f64,
    steps: u32,
    /// Once it has come too near: the error that it would end in.
    failure: Option<Diagnostic>,
}

impl PoleWatch {
    pub(super) fn new(state: &State) -> Self {
        Self {
            levels: if Pole::is_possible(state) { vec![0.0; state.layout().rates] } else { Vec::new() },
            longest_step: 0.0,
            passage: None,
        }
    }

    pub(super) fn is_passing(&self) -> bool {
        self.passage.is_some()
    }

    /// After a step of this length, before any event cut it short. `energy_error` is the audit's.
    pub(super) fn after_step(
        &mut self,
        automaton: &mut Automaton,
        step: f64,
        energy_error: f64,
    ) -> Result<(), Diagnostic> {
        let Automaton { plant, journal, .. } = automaton;
        let (state, sizes) = (&plant.state, plant.scales.sizes());
        self.longest_step = self.longest_step.max(step);
        if let Some(passage) = &mut self.passage {
            passage.steps = passage.steps.wrapping_add(1);
            let is_spoiled =
                energy_error - passage.energy_error > (SPOILED.0 * plant.scales.tolerance()).max(SPOILED.1);
            if let Some(error) = passage.failure.as_ref().filter(|_| is_spoiled) {
                journal.warnings.set(Topic::Pole, None);
                return Err(at_time(state.time(), error.clone()));
            } else if !passage.steps.is_multiple_of(PASSING.1) {
                return Ok(());
            }
        } else {
            let is_short = step < SUSPICIOUS.1 * self.longest_step;
            let has_grown = |(rate, level): (&f64, &f64)| rate.abs() > SUSPICIOUS.0 * level;
            if is_short && !state.rates().iter().zip(&self.levels).any(has_grown) {
                return Ok(());
            }
            self.levels.iter_mut().zip(state.rates()).for_each(|(level, rate)| *level = level.max(rate.abs()));
            if !is_short {
                return Ok(());
            }
        }
        let Some(pole) =
            Pole::nearest(state, plant.scales.sizes().positions()).filter(|pole| pole.distance < PASSING.0)
        else {
            // The swing of the rates was none of the mechanism's, and must not loosen the tolerance from now on.
            if let Some(passage) = self.passage.take() {
                plant.scales.start_from(state, Some(passage.ranges));
                self.levels.fill(0.0);
            }
            return Ok(());
        };
        let begin = || Passage { ranges: sizes.ranges().clone(), energy_error, steps: 0, failure: None };
        let passage = self.passage.get_or_insert_with(begin);
        if pole.distance < TOO_NEAR && passage.failure.is_none() {
            passage.failure = Some(pole.explain(state, Severity::Error, TOO_NEAR_TO_FOLLOW));
            let doubt = "; the motion passes so near that it may lose accuracy";
            journal.warnings.once(Topic::Pole, || at_time(state.time(), pole.explain(state, Severity::Warning, doubt)));
        }
        Ok(())
    }
}

/// The error, if a run cannot go on because it has come to a pole.
pub(super) fn blame_pole(Automaton { plant, journal, .. }: &mut Automaton) -> Option<Diagnostic> {
    let pole =
        Pole::nearest(&plant.state, plant.scales.sizes().positions()).filter(|pole| pole.distance < 10.0 * TOO_NEAR)?;
    journal.warnings.set(Topic::Pole, None);
    Some(at_time(plant.state.time(), pole.explain(&plant.state, Severity::Error, TOO_NEAR_TO_FOLLOW)))
}
