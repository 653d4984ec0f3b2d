//! Ends a run that has passed its limits, or has stopped making progress; and says when a pile makes it slow.

use dalembert_system::{Description, Diagnostic};

use super::failure::fastest;
use super::poles::blame_pole;
use crate::hybrid::{Automaton, Topic, variable};
use crate::phrases::{at_time, number, readable};
use crate::start::Settings;

/// Progress is judged over about this many steps of one rate or row, which is a second or two for any model; and over
/// no fewer and no more steps than these.
const EFFORT: u64 = 400_000;
const WINDOW: (u64, u64) = (500, 100_000);

/// A run has stalled if at its pace it would need this many times the limit on steps, in two windows in a row,
/// and that pace is not picking up.
const HOPELESS: f64 = 3.0;

/// Contacts form a pile if their rows are each coupled to this many others, on average. In a row of bodies, whose
/// contacts have fewer neighbours, an event counts for that much less.
const PILE: usize = 24;

/// A pile is worth a word once it has had this many events, if at that pace the whole run will have the second many.
const PILE_EVENTS: (f64, f64) = (500.0, 5000.0);

const FOR_PILES: &str = "if single impacts do not matter, `method: stepping` is far quicker";

#[derive(Clone)]
pub(super) struct Progress {
    window: u64,
    /// The steps, the events and the time when this window began.
    since: (u64, u64, f64),
    /// How far the last window got, if that was hopeless.
    hopeless: Option<f64>,
    /// The events so far, and those of them in a pile.
    events: (u64, f64),
}

impl Progress {
    pub(super) fn new(description: &Description) -> Self {
        let size = description.layout.rates + description.layout.states + description.constraints.len();
        Self {
            window: (EFFORT / size.max(1) as u64).clamp(WINDOW.0, WINDOW.1),
            since: (0, 0, f64::NAN),
            hopeless: None,
            events: (0, 0.0),
        }
    }

    /// For a run that has taken this many steps on its way to `until`.
    pub(super) fn check(
        &mut self,
        automaton: &mut Automaton,
        settings: &Settings,
        steps: u64,
        until: f64,
    ) -> Result<(), Diagnostic> {
        self.watch_pile(automaton, settings);
        let (t, log) = (automaton.time(), &automaton.journal.log);
        let error = if steps >= settings.max_steps {
            let other = if automaton.plant.state.is_stepped() { "lengthen `step`" } else { "loosen `tolerance`" };
            Diagnostic::error(format!("the run has taken {steps} steps, which is the limit"))
                .remedy(format!("raise it with --max-steps, or {other}"))
        } else if let Some(latest) = log.latest.filter(|_| log.count > settings.max_events) {
            let (limit, name) = (settings.max_events, latest.name(automaton.plant.description()));
            Diagnostic::error(format!(
                "the run has had more than the limit of {limit} events, the last of them `{name}`"
            ))
            .remedy("raise it with --max-events; if they chatter, see `law: stick` and `restitution`")
        } else if let Some(step) =
            self.stalled_step(steps, log.count, t, (until - t) / settings.max_steps.max(100_000_000) as f64)
        {
            if let Some(error) = blame_pole(automaton) {
                return Err(error);
            }
            let index = fastest(&mut automaton.plant);
            let (name, place) = variable(automaton.plant.description(), index);
            let (step, left) = (readable(step, 2), number(until - t));
            Diagnostic::error(format!("the run has stopped making progress: `{name}` holds its steps to {step}, with {left} to go"))
                .at(place)
                .remedy("look for a mass that is far too small or a stiffness far too large, or shorten `duration`; to go on regardless, raise --max-steps")
        } else {
            return Ok(());
        };
        let is_pile = self.events.1 >= PILE_EVENTS.0;
        let remedy = |own: &str| if is_pile { format!("{own}; or, {FOR_PILES}") } else { own.to_owned() };
        Err(at_time(t, Diagnostic { remedy: error.remedy.as_deref().map(remedy), ..error }))
    }

    fn watch_pile(&mut self, Automaton { plant, journal, .. }: &mut Automaton, settings: &Settings) {
        let new = journal.log.count - std::mem::replace(&mut self.events.0, journal.log.count);
        if new == 0 || 3 * plant.mode().closed().len() < PILE {
            return;
        }
        let envelope = plant.dynamics.latest(&plant.state).factored.jacobian().delassus().envelope();
        let couplings: usize = (0..envelope.size()).map(|row| envelope.columns(row).len()).sum();
        self.events.1 += new as f64 * (couplings as f64 / (PILE * envelope.size()) as f64).min(1.0).powi(2);
        let (t, events, closed) = (plant.state.time(), self.events.1, plant.mode().closed().len());
        let done = (t - (settings.duration - settings.span)) / settings.span;
        if events >= PILE_EVENTS.0 && events >= PILE_EVENTS.1 * done {
            journal.warnings.once(Topic::Pile, || {
                let message = format!("a pile of {closed} contacts makes the run slow, after {} events", self.events.0);
                at_time(t, Diagnostic::warning(message).remedy(FOR_PILES))
            });
        }
    }

    /// The mean step, if the run has stalled. Steps of length `needed` would end it within its limit.
    fn stalled_step(&mut self, steps: u64, events: u64, t: f64, needed: f64) -> Option<f64> {
        if steps < self.since.0 + self.window && !self.since.2.is_nan() {
            return None;
        }
        let (earlier_steps, earlier_events, then) = std::mem::replace(&mut self.since, (steps, events, t));
        let (taken, covered) = ((steps - earlier_steps) as f64, t - then);
        // A burst of events ends by itself, or at the limit on events.
        let is_hopeless = HOPELESS * covered < needed * taken && 10.0 * ((events - earlier_events) as f64) < taken;
        let before = std::mem::replace(&mut self.hopeless, is_hopeless.then_some(covered));
        before.filter(|&before| is_hopeless && covered < 1.1 * before).map(|_| covered / taken)
    }
}
