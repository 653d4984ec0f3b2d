//! Decides where each step ends: on the grid of steps, at a limit, or at the zero of a guard.

use dalembert_system::{Diagnostic, Outcome as Passing};

use super::crossings::{self, Crossing};
use super::doubts::Doubts;
use super::scheme::{Outcome, Request, Scheme};
use super::step_size::default_step;
use crate::events::Cause;
use crate::hybrid::{Automaton, Journal, Period, check_equations, variable};
use crate::phrases::{UNDEFINED, at_time, number};
use crate::plant::Plant;
use crate::state::State;

/// Times within this share of a step are one point of the grid.
const ON_GRID: f64 = 1e-6;

/// A step shorter than this share says little of the forces, which stay as they were.
const SLIVER: f64 = 0.01;

/// How often a step is halved for forces that change too fast, and after how many steps it is doubled again.
const HALVINGS: i32 = 8;
const RECOVERY: u32 = 64;

/// The most trials in which a zero is located, and the most switches that are located within one step of the grid.
const TRIALS: usize = 16;
const SWITCHES: u32 = 8;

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
    was_sliver: bool,
    has_jumped: bool,
    crossings: Vec<Crossing>,
    /// The guards that were located at the start of this step, each with whether it had come back within one step.
    located: Vec<(Cause, bool)>,
    /// How many steps in a row have been cut short.
    cuts: u32,
    steps: u64,
    least_gap: f64,
    energy: f64,
}

impl Stepper {
    /// For a plant that has been placed. Without a `step` it finds one, of at most `longest`, for a run of this span.
    /// `off` names the contacts that are off; without it, all that have an `if` and overlap are.
    pub(crate) fn new(plant: &mut Plant, step: Option<f64>, [span, longest]: [f64; 2], off: Option<&[String]>) -> Self {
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
            was_sliver: false,
            has_jumped: true,
            crossings: Vec::new(),
            located: Vec::new(),
            cuts: 0,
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
            let request =
                Request { end: self.scheme.start()[0] + regular, regular, shows_forces: true, follows_all: false };
            if !self.scheme.take(plant, request, f64::NEG_INFINITY).is_ok_and(|outcome| outcome.is_too_long) {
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
        let mut causes = self.locate(automaton, request, &mut outcome)?;
        let (plant, guards) = (&automaton.plant, self.scheme.guards()[1]);
        let (description, end) = (plant.description(), plant.state.time());
        for (index, limit) in description.limits.iter().enumerate() {
            let is_watched = matches!(limit.outcome, Passing::Fail | Passing::Warn) && !automaton.passed()[index];
            causes.extend((is_watched && guards[limit.guard] < 0.0).then_some(Cause::Limit(index)));
        }
        self.doubts.note(description, &mut automaton.journal, &outcome, end)?;
        self.cuts = if end < request.end { self.cuts + 1 } else { 0 };
        self.was_sliver = end - self.scheme.start()[0] < SLIVER * request.regular;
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
                let message = format!("a step of {} is lost in the rounding of the time", number(regular));
                return Err(Diagnostic::error(message).remedy("give a longer `step`"));
            }
            let request = Request { end, regular, shows_forces: true, follows_all: self.cuts >= SWITCHES };
            let outcome = self.take(plant, request)?;
            if !outcome.is_too_long {
                return Ok((request, outcome));
            } else if self.halved.0 == HALVINGS {
                return Err(Diagnostic::error(format!("the forces or the states change too fast for steps of {}", number(regular)))
                    .remedy("look for a mass that is far too small or a damping far too large; give a shorter `step`, or use `method: auto`"));
            }
            self.halved = (self.halved.0 + 1, 0);
        }
    }

    fn take(&mut self, plant: &mut Plant, request: Request) -> Result<Outcome, Diagnostic> {
        let shows_forces = self.was_sliver || request.end - self.scheme.start()[0] >= SLIVER * request.regular;
        let outcome = self.scheme.take(plant, Request { shows_forces, ..request }, self.least_gap)?;
        let Some(index) = plant.state.integrated().iter().position(|value| !value.is_finite()) else {
            return Ok(outcome);
        };
        self.scheme.go_back(&mut plant.state);
        let largest = crate::linear::largest(plant.state.integrated());
        if largest < f64::MAX.sqrt().sqrt() {
            check_equations(plant)?;
        }
        let (name, place) = variable(plant.description(), index);
        let remedy = format!("if the motion blows up, give a `step` well below {}; or {UNDEFINED}", number(self.step));
        Err(Diagnostic::error(format!("the next step leaves `{name}` with no finite value")).at(place).remedy(remedy))
    }

    /// Cuts the step short at the first zero of a guard that acts, and returns those that reach zero there.
    fn locate(
        &mut self,
        automaton: &mut Automaton,
        mut request: Request,
        outcome: &mut Outcome,
    ) -> Result<Vec<Cause>, Diagnostic> {
        let (mut jumping, mut returned) = (Vec::new(), Vec::new());
        loop {
            let Automaton { plant, clocks, .. } = &mut *automaton;
            let (system, guards) = (plant.description(), self.scheme.guards());
            crossings::find(
                (system, &plant.scales),
                [self.scheme.start(), clocks.sides()],
                guards,
                &mut self.crossings,
            );
            self.crossings.retain(|it| matches!(it.cause, Cause::Crossing(..)) || !request.follows_all);
            let is_past = |it: &&Crossing| {
                it.acts(system, clocks.sides()) && it.value(guards[1]) < -it.precision && !jumping.contains(&it.cause)
            };
            let share = |it: &Crossing| it.value(guards[0]).max(0.0) / (it.value(guards[0]) - it.value(guards[1]));
            let Some(&first) = self.crossings.iter().filter(is_past).min_by(|a, b| share(a).total_cmp(&share(b)))
            else {
                break;
            };
            returned.extend((first.value(guards[0]) <= first.precision).then_some(first.cause));
            match self.find_zero(plant, request, first)? {
                Some(found) => (request.end, *outcome) = (plant.state.time(), found),
                None => *outcome = self.take(plant, request)?,
            }
            jumping.push(first.cause);
        }
        self.sort_crossings(automaton, &returned)
    }

    /// Takes the step that ends at a guard's zero, by the Illinois method. None if the guard jumps across it.
    fn find_zero(
        &mut self,
        plant: &mut Plant,
        request: Request,
        crossing: Crossing,
    ) -> Result<Option<Outcome>, Diagnostic> {
        let [mut low, mut high] =
            [0, 1].map(|end| ([self.scheme.start()[0], request.end][end], crossing.value(self.scheme.guards()[end])));
        let (start, mut last_side) = (low.0, 0.0);
        for _ in 0..TRIALS {
            // A guard that starts at zero may have risen, and come back.
            let has_risen = low.1 > crossing.precision || low.0 > start;
            let end = low.0 + (high.0 - low.0) * if has_risen { low.1 / (low.1 - high.1) } else { 0.25 };
            if !(low.0 < end && end < high.0) {
                break;
            }
            let outcome = self.take(plant, Request { end, ..request })?;
            let value = crossing.value(self.scheme.guards()[1]);
            if outcome.is_too_long || (!has_risen && value.abs() <= crossing.precision) {
                break;
            } else if value.abs() <= crossing.precision {
                return Ok(Some(outcome));
            }
            let (moved, kept) = if value > 0.0 { (&mut low, &mut high) } else { (&mut high, &mut low) };
            *moved = (end, value);
            if std::mem::replace(&mut last_side, value.signum()) == value.signum() {
                kept.1 /= 2.0;
            }
        }
        Ok(None)
    }

    /// Of the crossings in the step, returns those at its very end, and sees to the rest.
    fn sort_crossings(&mut self, automaton: &mut Automaton, returned: &[Cause]) -> Result<Vec<Cause>, Diagnostic> {
        let (mut causes, earlier) = (Vec::new(), std::mem::take(&mut self.located));
        for crossing in &self.crossings {
            let (description, value) = (automaton.plant.description(), crossing.value(self.scheme.guards()[1]));
            let is_late = value.abs() > crossing.precision;
            let Cause::Crossing(event, side) = crossing.cause else {
                // One that could not be located follows its guard in the next step.
                if is_late {
                    self.cuts = SWITCHES
                } else {
                    causes.push(crossing.cause)
                }
                continue;
            };
            let just_fired = earlier.iter().find(|it| matches!(it.0, Cause::Crossing(other, _) if other == event));
            if !crossing.acts(description, automaton.clocks.sides()) {
                automaton.clocks.recall_side(event, side);
            } else if !is_late {
                causes.push(crossing.cause);
                self.located.push((crossing.cause, returned.contains(&crossing.cause)));
            } else if just_fired.is_none() || !returned.contains(&crossing.cause) {
                // A transition fires an event whose guard has been thrown across.
                automaton.clocks.recall_side(event, -side);
                automaton.unsettle();
            } else if just_fired.is_some_and(|it| it.1) {
                let event = &description.events[event];
                return Err(Diagnostic::error(format!("`{}` would fire without end", event.name))
                    .at(&event.place)
                    .remedy("for bounces that die out use a contact, and for dry friction `law: stick`"));
            } else {
                // It was armed without the contacts' forces, which have carried its guard on.
                automaton.clocks.recall_side(event, side);
            }
        }
        Ok(causes)
    }

    /// Moves to a time within the last step, for a row. [`Self::return_to_end`] undoes that.
    pub(crate) fn move_within(&mut self, plant: &mut Plant, t: f64) -> Result<(), Diagnostic> {
        self.scheme.move_within(plant, t).map_err(|error| at_time(t, error))
    }

    pub(crate) fn return_to_end(&mut self, state: &mut State) {
        self.scheme.return_to_end(state);
    }

    /// Ends the last step: logs the switches that have followed their guards, and turns contacts on and off.
    pub(crate) fn land(&mut self, Automaton { plant, journal, .. }: &mut Automaton) {
        let signs = &self.scheme.start()[plant.state.layout().switch_range()];
        if signs != plant.state.signs() {
            journal.switches(&plant.state, &crate::state::branches::flipped_since(&plant.state, signs), 0.0);
        }
        self.scheme.follow_gates(plant, false);
        if self.steps < OBSERVING || self.steps.is_multiple_of(OBSERVING) {
            plant.scales.observe(&plant.state);
        }
    }

    /// A run has stopped within the last step.
    pub(crate) fn note_jump(&mut self) {
        self.has_jumped = true;
    }
}
