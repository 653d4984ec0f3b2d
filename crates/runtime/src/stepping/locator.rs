//! Cuts a step short at the first zero of a guard that acts, by taking it again with other lengths.

use dalembert_system::Diagnostic;

use super::crossings::{self, Crossing};
use super::scheme::{Outcome, Request, Scheme};
use crate::events::Cause;
use crate::hybrid::Automaton;
use crate::plant::Plant;

/// The most trials in which a zero is located.
const TRIALS: usize = 48;

/// A guard jumps across zero if it makes the second share of its whole change within this share of the step.
const JUMP: (f64, f64) = (1e-3, 0.1);

/// Within this share of the step, all that is left of a guard is the solver's error.
const NARROW: f64 = 1e-7;

/// An event that fires three times within this share of a step would do so without end.
const ENDLESS: f64 = 0.01;

/// Switches that have cut this many steps in a row chatter, and are left to follow their guards for a step.
const CHATTER: u32 = 8;

#[derive(Clone)]
pub(super) struct Locator {
    crossings: Vec<Crossing>,
    /// For each event, the last two times at which it was located.
    firings: Vec<[f64; 2]>,
    /// How many steps in a row have been cut short.
    cuts: u32,
}

impl Locator {
    pub(super) fn new(events: usize) -> Self {
        Self { crossings: Vec::new(), firings: vec![[f64::NEG_INFINITY; 2]; events], cuts: 0 }
    }

    pub(super) fn is_chattering(&self) -> bool {
        self.cuts >= CHATTER
    }

    /// For a step that has been taken as requested. Returns the guards that reach zero where it now ends.
    pub(super) fn locate(
        &mut self,
        scheme: &mut Scheme,
        automaton: &mut Automaton,
        whole: Request,
        outcome: &mut Outcome,
    ) -> Result<Vec<Cause>, Diagnostic> {
        let (Automaton { plant, clocks, .. }, start) = (&mut *automaton, scheme.start()[0]);
        let (mut request, mut tried, mut located) = (whole, Vec::new(), None::<Crossing>);
        loop {
            let (description, guards) = (plant.description(), scheme.guards());
            let (sides, share) = ([scheme.start(), clocks.sides()], (request.end - start) / (whole.end - start));
            crossings::find((description, &plant.scales), sides, guards, share, &mut self.crossings);
            self.crossings.retain(|it| matches!(it.cause, Cause::Crossing(..)) || !request.follows_all);
            self.crossings.retain(|it| located.is_none_or(|located| located.cause != it.cause));
            self.crossings.extend(located);
            let is_past = |it: &&Crossing| {
                it.acts(description, clocks.sides())
                    && it.value(guards[1]) < -it.precision
                    && !tried.contains(&it.cause)
            };
            let when = |it: &Crossing| it.value(guards[0]).max(0.0) / (it.value(guards[0]) - it.value(guards[1]));
            let Some(mut first) =
                self.crossings.iter().filter(is_past).min_by(|a, b| when(a).total_cmp(&when(b))).copied()
            else {
                break;
            };
            tried.push(first.cause);
            match find_zero(scheme, plant, request, &mut first)? {
                Some(found) => (request.end, *outcome, located) = (plant.state.time(), found, Some(first)),
                None => *outcome = scheme.take(plant, request)?,
            }
        }
        self.cuts = if request.end < whole.end { self.cuts + 1 } else { 0 };
        self.sort(scheme, automaton, request)
    }

    /// Returns the crossings at the very end of the step, and sees to the others.
    fn sort(&mut self, scheme: &Scheme, automaton: &mut Automaton, request: Request) -> Result<Vec<Cause>, Diagnostic> {
        let (mut causes, [before, after]) = (Vec::new(), scheme.guards());
        for crossing in &self.crossings {
            let is_late = crossing.value(after).abs() > crossing.precision;
            let Cause::Crossing(event, side) = crossing.cause else {
                if is_late {
                    self.cuts = CHATTER
                } else {
                    causes.push(crossing.cause)
                }
                continue;
            };
            let ([earlier, last], description) = (self.firings[event], automaton.plant.description());
            if !crossing.acts(description, automaton.clocks.sides()) {
                automaton.clocks.recall_side(event, side);
            } else if !is_late && request.end - earlier > ENDLESS * request.regular {
                causes.push(crossing.cause);
                self.firings[event] = [last, request.end];
            } else if is_late
                && (last < scheme.start()[0] - request.regular || crossing.value(before) > crossing.precision)
            {
                // A transition fires an event whose guard has been thrown across.
                automaton.clocks.recall_side(event, -side);
                automaton.unsettle();
            } else if last - earlier < request.regular {
                let event = &description.events[event];
                return Err(Diagnostic::error(format!("`{}` would fire without end", event.name))
                    .at(&event.place)
                    .remedy("for bounces that die out use a contact, and for dry friction `law: stick`"));
            } else {
                // It has just fired, and was armed without the contacts' forces, which have carried its guard on.
                automaton.clocks.recall_side(event, side);
            }
        }
        Ok(causes)
    }
}

/// Takes the step that ends at a guard's zero, by false position and bisection. None if the guard jumps across it.
fn find_zero(
    scheme: &mut Scheme,
    plant: &mut Plant,
    request: Request,
    crossing: &mut Crossing,
) -> Result<Option<Outcome>, Diagnostic> {
    let (start, [before, after]) = (scheme.start()[0], scheme.guards().map(|guards| crossing.value(guards)));
    let (mut low, mut high, mut is_gaining) = ((start, before), (request.end, after), true);
    for _ in 0..TRIALS {
        // A guard that starts at zero may have risen, and come back.
        let has_risen = low.1 > crossing.precision;
        // False position that gains little is followed by a bisection.
        let share = if has_risen && is_gaining { low.1 / (low.1 - high.1) } else { 0.5 };
        let (end, width) = (low.0 + share * (high.0 - low.0), (high.0 - low.0) / (request.end - start));
        if !(low.0 < end && end < high.0) || (width < JUMP.0 && low.1 - high.1 > JUMP.1 * (before - after)) {
            break;
        }
        let outcome = scheme.take(plant, Request { end, ..request })?;
        let value = crossing.value(scheme.guards()[1]);
        if outcome.is_too_long || (!has_risen && value.abs() <= crossing.precision) {
            break;
        } else if value.abs() <= crossing.precision || (has_risen && width < NARROW) {
            crossing.precision = crossing.precision.max(value.abs());
            return Ok(Some(outcome));
        }
        let replaced = std::mem::replace(if value > 0.0 { &mut low } else { &mut high }, (end, value));
        is_gaining = !is_gaining || value.abs() < 0.1 * replaced.1.abs();
    }
    Ok(None)
}
