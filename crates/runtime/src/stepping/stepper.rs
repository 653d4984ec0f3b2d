//! Decides where each step ends: on the grid of steps, at a limit, or at the zero of a guard.

use dalembert_system::{Diagnostic, Outcome as Passing};

use super::doubts::Doubts;
use super::locator::Locator;
use super::scheme::{Outcome, Request, Scheme};
use super::step_size::default_step;
use crate::events::Cause;
use crate::hybrid::{Automaton, Journal, Period};
use crate::phrases::{at_time, number};
use crate::plant::Plant;
use crate::state::{State, branches};

/// Times within this share of a step are one point of the grid.
const ON_GRID: f64 = 1e-6;

/// How often a step is halved for forces that change too fast, and after how many steps it is doubled again.
const HALVINGS: i32 = 8;
const RECOVERY: u32 = 64;

/// The scales take in the state once in this many steps.
const OBSERVING: u64 = 16;

#[derive(Clone)]
pub(crate) struct Stepper {
    scheme: Scheme,
    doubts: Doubts,
    step: f64,
    grid: Period,
    /// How often the step is halved at present, and for how many steps it has been.
    halved: (i32, u32),
    locator: Locator,
    has_jumped: bool,
    steps: u64,
    least_gap: f64,
    energy: f64,
}

impl Stepper {
    /// For a plant that has been placed. Without a `step` it finds one, of at most `longest`, for a run of this span.
    /// `off` names the contacts and pairs that are off.
    pub(crate) fn new(plant: &mut Plant, step: Option<f64>, [span, longest]: [f64; 2], off: &[String]) -> Self {
        plant.sliding.release(&mut plant.state);
        // A fault in the equations has been reported by now.
        let _ = plant.observe_forces();
        plant.scales.observe_jump(&plant.state);
        let (step, mut scheme) =
            (step.unwrap_or_else(|| default_step(plant, span)).min(longest), Scheme::new(&plant.state));
        scheme.gates.recall(&plant.state, off);
        let mut stepper = Self {
            scheme,
            doubts: Doubts::default(),
            step,
            grid: Period::new(step),
            halved: (0, 0),
            locator: Locator::new(plant.description().events.len()),
            has_jumped: true,
            steps: 0,
            least_gap: f64::INFINITY,
            energy: 0.0,
        };
        stepper.look_ahead(plant, false);
        stepper
    }

    pub(crate) fn step_length(&self) -> f64 {
        self.step
    }

    /// The steps so far, and the evaluations of the forces.
    pub(crate) fn counts(&self) -> (u64, u64) {
        (self.steps, self.scheme.evaluations)
    }

    pub(crate) fn least_gap(&self) -> Option<f64> {
        Some(self.least_gap).filter(|gap| gap.is_finite())
    }

    /// Where each contact point that bore a load in the last step was, and its mean force.
    pub(crate) fn point_forces(&self) -> Vec<[[f64; 3]; 2]> {
        self.scheme.points.forces()
    }

    /// An energy that was in play in the last step, even if nothing moved.
    pub(crate) fn energy_in_play(&self) -> f64 {
        self.energy
    }

    /// The names of the contacts and pairs that are off.
    pub(crate) fn off(&self, state: &State) -> Vec<String> {
        self.scheme.gates.names(state.description())
    }

    pub(crate) fn warn(&self, state: &State, journal: &mut Journal, energy_error: f64) {
        self.doubts.warn(state.description(), journal, self.step, energy_error);
    }

    /// Takes in a jump in the state or the constants. A change in the stored energy is booked as work, or not.
    pub(crate) fn take_jump(&mut self, plant: &mut Plant, is_booked: bool) -> Result<(), Diagnostic> {
        plant.sliding.release(&mut plant.state);
        self.scheme.follow_gates(plant, true);
        self.has_jumped = false;
        self.scheme.store_energy(&mut plant.state, is_booked)
    }

    /// The same for a state that no step has led to, which shows the forces of the step that it will take.
    pub(crate) fn look_ahead(&mut self, plant: &mut Plant, is_booked: bool) {
        // That step will report any fault.
        let _ = self.take_jump(plant, is_booked);
        self.scheme.begin(&plant.state);
        for halvings in self.halved.0..=HALVINGS {
            let regular = self.step * 0.5_f64.powi(halvings);
            let request = Request {
                end: self.scheme.start()[0] + regular,
                regular,
                least_gap: f64::NEG_INFINITY,
                follows_all: false,
            };
            if !self.scheme.take(plant, request).is_ok_and(|outcome| outcome.is_too_long) {
                break;
            }
        }
        self.scheme.go_back(&mut plant.state);
        self.has_jumped = true;
    }

    /// Takes a step towards `limit`, and returns what happens at its end. After a failure the plant is at its start.
    pub(crate) fn advance(&mut self, automaton: &mut Automaton, limit: f64) -> Result<Vec<Cause>, Diagnostic> {
        let (start, plant) = (automaton.time(), &mut automaton.plant);
        if self.has_jumped {
            self.take_jump(plant, true).map_err(|error| at_time(start, error))?;
        }
        self.scheme.begin(&plant.state);
        let causes = self.take_step(automaton, limit);
        if causes.is_err() {
            self.scheme.go_back(&mut automaton.plant.state);
            self.has_jumped = true;
        }
        causes.map_err(|error| at_time(start, error))
    }

    fn take_step(&mut self, automaton: &mut Automaton, limit: f64) -> Result<Vec<Cause>, Diagnostic> {
        let (request, mut outcome) = self.take_whole(&mut automaton.plant, limit)?;
        let mut causes = self.locator.locate(&mut self.scheme, automaton, request, &mut outcome)?;
        let (plant, guards) = (&automaton.plant, self.scheme.guards()[1]);
        let (description, end) = (plant.description(), plant.state.time());
        for (index, limit) in description.limits.iter().enumerate() {
            let is_watched = matches!(limit.outcome, Passing::Fail | Passing::Warn) && !automaton.passed()[index];
            causes.extend((is_watched && guards[limit.guard] < 0.0).then_some(Cause::Limit(index)));
        }
        self.doubts.note(description, &mut automaton.journal, &outcome, end)?;
        (self.steps, self.least_gap, self.energy) = (self.steps + 1, outcome.least_gap, outcome.energy);
        Ok(causes)
    }

    /// Takes a step to the next point of the grid, or to `limit`, halving the grid while the forces need that.
    fn take_whole(&mut self, plant: &mut Plant, limit: f64) -> Result<(Request, Outcome), Diagnostic> {
        let start = self.scheme.start()[0];
        self.halved = match self.halved {
            (halvings @ 1.., RECOVERY..) => (halvings - 1, 0),
            (halvings, steps) => (halvings, steps.saturating_add(1)),
        };
        loop {
            let share = 0.5_f64.powi(self.halved.0);
            let regular = share * self.step;
            let next = self.grid.times(share * ((start / regular + ON_GRID).floor() + 1.0));
            let end = if limit <= next + ON_GRID * regular { limit } else { next };
            if end <= start {
                let message =
                    format!("a step of {} is too small to advance the time, because of rounding", number(regular));
                return Err(Diagnostic::error(message).remedy("give a longer `step`"));
            }
            let request =
                Request { end, regular, least_gap: self.least_gap, follows_all: self.locator.is_chattering() };
            let outcome = self.scheme.take(plant, request)?;
            if !outcome.is_too_long {
                return Ok((request, outcome));
            } else if self.halved.0 == HALVINGS {
                return Err(Diagnostic::error(format!("the forces or the states change too fast for steps of {}", number(regular)))
                    .remedy("look for a mass that is far too small or a damping far too large; give a shorter `step`, or use `method: auto`"));
            }
            self.halved = (self.halved.0 + 1, 0);
        }
    }

    /// Moves to a time within the last step, for a row. [`Self::return_to_end`] undoes that.
    pub(crate) fn move_within(&mut self, plant: &mut Plant, t: f64) -> Result<(), Diagnostic> {
        self.scheme.move_within(plant, t).map_err(|error| at_time(t, error))
    }

    pub(crate) fn return_to_end(&mut self, state: &mut State) {
        self.scheme.return_to_end(state);
    }

    /// Ends the last step: logs the switches that have followed their guards, and turns contacts on and off.
    pub(crate) fn land(&mut self, Automaton { plant, journal, edges, .. }: &mut Automaton) {
        let signs = &self.scheme.start()[plant.state.layout().switch_range()];
        if signs != plant.state.signs() {
            journal.switches(&plant.state, &branches::flipped_since(&plant.state, signs), 0.0);
        }
        self.scheme.keep(plant);
        edges.look(&plant.state, journal, self.scheme.pushes(&plant.state));
        self.scheme.follow_gates(plant, false);
        if self.steps < OBSERVING || self.steps.is_multiple_of(OBSERVING) {
            plant.scales.observe(&plant.state);
        }
    }

    /// Says that the state is no longer that at which the last step ended.
    pub(crate) fn note_jump(&mut self) {
        self.has_jumped = true;
    }
}
