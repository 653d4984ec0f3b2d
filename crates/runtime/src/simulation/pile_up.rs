//! Notices when events come ever faster and time stands still, so that nothing hangs.
//!
//! Contacts first get coarser thresholds, then a spell of time-stepping. Switches and events end the run with their names.

use dalembert_system::Diagnostic;

use super::Simulation;
use super::crossing::Kink;
use crate::guards::Cause;
use crate::phrases::{listed, number};

/// Events in a row, with no time between, after which the thresholds grow tenfold.
const PATIENCE: u32 = 8;
const COARSEST: u32 = 3;

/// Switches or events in a row, with no time between, that end the run.
const CHATTER: u32 = 100;

/// So do this many in a row that are too slight for the tolerance, and too quick to stay within the limit on events.
const TREMBLING: u32 = 20_000;

/// This many contact events within [`WINDOW`] of the duration, or of a second, are a pile-up too.
const CROWD: u32 = 2000;
const WINDOW: f64 = 1e-4;

/// The steps of one spell of time-stepping, and of a whole run.
const SPELL: u32 = 100;
const MOST_STEPS: u64 = 200_000;

#[derive(Clone, Default)]
pub(super) struct PileUp {
    last_event: f64,
    last_cause: Option<Cause>,
    contact_stalls: u32,
    /// The switches and events of the present run of stalls.
    chatter: Vec<Cause>,
    trembling: u32,
    crowd: (u32, f64),
    /// The steps left in this spell, their length, and when the last spell ends.
    spell: (u32, f64, f64),
    pub(super) steps: u64,
}

impl PileUp {
    pub(super) fn last_event(&self) -> f64 {
        self.last_event
    }

    pub(super) fn coarseness(&self) -> f64 {
        10_f64.powi((self.contact_stalls / PATIENCE).min(COARSEST) as i32)
    }

    /// The length of the next step, during a spell of time-stepping.
    pub(super) fn fallback_step(&self) -> Option<f64> {
        (self.spell.0 > 0).then_some(self.spell.1)
    }

    /// Counts a step of the spell, and returns whether it was the last.
    pub(super) fn count_step(&mut self) -> Result<bool, Diagnostic> {
        self.steps += 1;
        self.spell.0 -= 1;
        if self.steps > MOST_STEPS {
            let message = format!("contact events keep piling up, after {MOST_STEPS} steps of time-stepping");
            return Err(Diagnostic::error(message)
                .remedy("loosen `tolerance`, lower the friction, or remove contacts that wedge"));
        }
        Ok(self.spell.0 == 0)
    }
}

impl Simulation {
    /// Takes note of a located event. `is_grazing` says that its guard sank again without having risen clear of zero.
    pub(super) fn note_progress(&mut self, causes: &[Cause], is_grazing: bool) -> Result<(), Diagnostic> {
        let (t, second) = (self.time(), self.settings.duration.min(1.0));
        self.note_trembling(causes[0])?;
        let pile_up = &mut self.pile_up;
        let is_stall = t - std::mem::replace(&mut pile_up.last_event, t) <= 1e-10 * t.abs().max(1e-2 * second);
        let is_repeat = pile_up.last_cause.replace(causes[0]) == Some(causes[0]);
        if causes.iter().all(|cause| cause.is_contact()) {
            pile_up.contact_stalls = if is_stall || is_grazing { pile_up.contact_stalls + 1 } else { 0 };
            pile_up.crowd =
                if t - pile_up.crowd.1 > WINDOW * second { (0, t) } else { (pile_up.crowd.0 + 1, pile_up.crowd.1) };
            if pile_up.contact_stalls > PATIENCE * (COARSEST + 1) || pile_up.crowd.0 > CROWD {
                self.fall_back();
            }
        } else if is_stall || is_grazing {
            pile_up.chatter.push(causes[0]);
            if pile_up.chatter.len() >= PATIENCE as usize {
                // The two sides of a `max` may be equal but for the rounding of terms far larger than the state.
                self.scanner.least_rounding = 64.0 * f64::EPSILON * t.max(1.0);
            }
            // An event that its own reset has thrown back, but no further than its noise, needs no long count.
            let is_spent =
                is_repeat && matches!(causes[0], Cause::Crossing(event, _) if self.clocks.sides[event] != 0.0);
            if is_spent || pile_up.chatter.len() > CHATTER as usize + 2 * self.dynamics.guards.len() {
                return Err(self.chatter_error(&self.pile_up.chatter[self.pile_up.chatter.len() / 2..]));
            }
        } else {
            pile_up.chatter.clear();
        }
        Ok(())
    }

    /// A body in the crease of a potential, such as `abs(x)`, swings across it as slightly as rounding allows.
    fn note_trembling(&mut self, cause: Cause) -> Result<(), Diagnostic> {
        let Some(Kink { guard, .. }) = Kink::of(self.dynamics.description(), cause) else { return Ok(()) };
        let since = self.time() - self.pile_up.last_event;
        let is_quick = since * (self.settings.max_events as f64) < self.settings.duration;
        let trembles = is_quick && (self.dynamics.guard_slopes()[guard] * since).abs() < self.accuracy.noise();
        self.pile_up.trembling = if trembles { self.pile_up.trembling + 1 } else { 0 };
        if self.pile_up.trembling > TREMBLING { Err(self.chatter_error(&[cause])) } else { Ok(()) }
    }

    /// Starts a spell of time-stepping, with longer steps if the last one has only just ended.
    pub(super) fn fall_back(&mut self) {
        let (t, second) = (self.time(), self.settings.duration.min(1.0));
        let (left, step, ends) = self.pile_up.spell;
        if left > 0 {
            return;
        }
        let is_relapse = t - ends < f64::from(SPELL) * step;
        let step =
            if is_relapse { (2.0 * step).min(1e-4 * second) } else { (1e-6 * second).max(1e3 * f64::EPSILON * t) };
        self.pile_up.spell = (SPELL, step, t + f64::from(SPELL) * step);
        (self.pile_up.contact_stalls, self.pile_up.crowd) = (0, (0, t));
        const OPENING: &str = "time-stepping took over";
        self.warn_once(OPENING, || {
            Diagnostic::warning(format!("{OPENING} for a while from t = {}, where contact events piled up", number(t)))
                .remedy("it is of first order and its impacts are plastic; see `energy_error` and `min_gap`")
        });
    }

    fn chatter_error(&self, recent: &[Cause]) -> Diagnostic {
        let description = self.dynamics.description();
        let subjects: Vec<_> = recent.iter().filter_map(|&cause| super::failure::subject(description, cause)).collect();
        let names = listed(subjects.iter().map(|subject| subject.0));
        let error = if recent.iter().any(|cause| matches!(cause, Cause::Crossing(..))) {
            Diagnostic::error(format!("{names} would fire without end")).remedy(
                "leave a gap between the thresholds, or stop with an `if`; for bounces that die out use a contact, and \
                 for dry friction `law: stick`",
            )
        } else {
            Diagnostic::error(format!("{names} would switch back and forth without end")).remedy(
                "for dry friction use `frictions` with `law: stick`, and for a corner two contacts; otherwise smooth \
                 it, as with `tanh(x / 1e-3)`, or sample it with an event",
            )
        };
        self.at_time(subjects.first().map_or(error.clone(), |subject| error.at(subject.1)))
    }
}
