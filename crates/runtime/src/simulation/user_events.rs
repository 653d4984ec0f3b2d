//! The model's own `events`: crossings and ticks, and their resets.

use dalembert_system::{Description, Diagnostic, Kernel, Trigger};

use super::Simulation;
use super::clock::{Period, slack};
use super::log::Subject;
use crate::dynamics::{Dynamics, sign};
use crate::guards::{Cause, rounding};
use crate::observer::EventKind;
use crate::phrases::{UNDEFINED, listed};

/// What each event is waiting for.
#[derive(Clone)]
pub(super) struct Clocks {
    /// For a crossing, the side of zero that its guard is on; 0 while it lies at zero.
    pub(super) sides: Vec<f64>,
    /// For a crossing, its guard when last it was looked at.
    seen: Vec<f64>,
    /// For a periodic event, when it last fired.
    pub(super) last_ticks: Vec<Option<f64>>,
    next_ticks: Vec<f64>,
}

impl Clocks {
    pub(super) fn new(description: &Description) -> Self {
        let count = description.events.len();
        let (zeros, next_ticks) = (vec![0.0; count], vec![f64::INFINITY; count]);
        Self { sides: zeros.clone(), seen: zeros, last_ticks: vec![None; count], next_ticks }
    }

    /// Puts a crossing on a saved side. If its guard is now on the other, the next transition fires it.
    pub(super) fn recall(&mut self, event: usize, side: f64) {
        (self.sides[event], self.seen[event]) = (sign(side), sign(side));
    }

    /// The time of the next tick; infinite if there is none.
    pub(super) fn next(&self) -> f64 {
        self.next_ticks.iter().fold(f64::INFINITY, |next, &tick| next.min(tick))
    }

    pub(super) fn is_due(&self, t: f64) -> bool {
        self.next() <= t + slack(t)
    }

    /// Finds each next tick as a multiple of its period, so that none drifts.
    pub(super) fn schedule(&mut self, dynamics: &Dynamics) {
        let t = dynamics.time();
        for (index, event) in dynamics.description().events.iter().enumerate() {
            if let Trigger::Every(slot) = event.trigger {
                let (period, last) = (dynamics.constants[slot], self.last_ticks[index]);
                let is_to_come =
                    |&tick: &f64| tick >= t - slack(t) && last.is_none_or(|last| tick > last + slack(last));
                let (nearest, period) = ((t / period).round(), Period::new(period));
                let mut ticks = [0.0, 1.0, 2.0].into_iter().map(|more| period.times(nearest + more));
                // A period below the rounding of time ticks as fast as it can, until the limit on events ends it.
                self.next_ticks[index] = ticks.find(is_to_come).unwrap_or(t + 4.0 * slack(t));
            }
        }
    }
}

/// The crossings, as (event, guard, whether it fires on reaching each side: below, above).
fn crossings(description: &Description) -> impl Iterator<Item = (usize, usize, [bool; 2])> {
    description.events.iter().enumerate().filter_map(|(index, event)| match event.trigger {
        Trigger::Crossing { guard, rising, falling } => Some((index, guard, [falling, rising])),
        Trigger::Every(_) => None,
    })
}

impl Simulation {
    /// Sets every clock for a start: a guard that is at zero there has not crossed.
    pub(super) fn arm_events(&mut self) {
        self.clocks.schedule(&self.dynamics);
        self.dynamics.load_guards();
        self.rearm_events(&Vec::from_iter(0..self.clocks.sides.len()));
    }

    /// The events to fire: ticks that are due, and crossings in their direction. Ascending. After `load_guards`.
    pub(super) fn due_events(&mut self, causes: &[Cause]) -> Vec<usize> {
        let (t, clocks) = (self.dynamics.time(), &mut self.clocks);
        let mut due: Vec<usize> =
            (0..clocks.sides.len()).filter(|&event| clocks.next_ticks[event] <= t + slack(t)).collect();
        if !due.is_empty() {
            due.iter().for_each(|&event| clocks.last_ticks[event] = Some(clocks.next_ticks[event]));
            clocks.schedule(&self.dynamics);
        }
        for (event, guard, fires) in crossings(self.dynamics.description()) {
            for side in [-1.0, 1.0].into_iter().filter(|&side| causes.contains(&Cause::Crossing(event, side))) {
                let was = std::mem::replace(&mut clocks.sides[event], side);
                due.extend((was == -side && fires[usize::from(side > 0.0)]).then_some(event));
                clocks.seen[event] = self.dynamics.guards[guard];
            }
        }
        due.sort_unstable();
        due
    }

    /// Whether a guard lies on the wrong side, as after steps that locate nothing. After `load_guards`.
    pub(super) fn has_passed_event(&self) -> bool {
        let description = self.dynamics.description();
        crossings(description).any(|(event, guard, _)| self.clocks.sides[event] * self.dynamics.guards[guard] < 0.0)
    }

    /// Puts each guard on its side after a jump, and returns the events that the jump has set off. Those that have
    /// just `fired` cannot be. After `load_guards`.
    pub(super) fn rearm_events(&mut self, fired: &[usize]) -> Vec<usize> {
        let system = self.dynamics.system.clone();
        let (mut due, mut slopes) = (Vec::new(), None);
        for (event, guard, fires) in crossings(&system.description) {
            let (value, was) = (self.dynamics.guards[guard], self.clocks.sides[event]);
            let seen = std::mem::replace(&mut self.clocks.seen[event], value);
            let noise = rounding(&self.dynamics) + if fired.contains(&event) { 2.0 * seen.abs() } else { 0.0 };
            if !fired.contains(&event) {
                if value.abs() > noise && sign(value) != was && (value - seen).abs() > noise {
                    self.clocks.sides[event] = sign(value);
                    if was != 0.0 && fires[usize::from(value > 0.0)] {
                        // It was thrown across, not located, so its value says nothing of its noise.
                        self.clocks.seen[event] = 0.0;
                        due.push(event);
                    }
                }
            } else if value.abs() > noise {
                self.clocks.sides[event] = sign(value);
            } else {
                let slope = slopes.get_or_insert_with(|| self.dynamics.guard_slopes())[guard];
                self.clocks.sides[event] = if slope.abs() > rounding(&self.dynamics) { sign(slope) } else { 0.0 };
            }
        }
        due
    }

    /// Fires those of the events whose conditions hold. All see the values from before any of them.
    /// Returns whether any did; `stop` is set to the first that ends the run.
    pub(super) fn fire(&mut self, events: &[usize], stop: &mut Option<usize>) -> Result<bool, Diagnostic> {
        let system = self.dynamics.system.clone();
        let all = &system.description.events;
        let (mut fired, mut changes) = (Vec::new(), Vec::<(usize, f64, usize)>::new());
        for &index in events {
            let (event, outputs) = (&all[index], self.dynamics.evaluate(Kernel::Reset(index)));
            let (conditions, values) = outputs.split_at(event.strict.len());
            let holds =
                conditions.iter().zip(&event.strict).all(|(&value, &strict)| value > 0.0 || (value == 0.0 && !strict));
            if conditions.iter().any(|value| value.is_nan()) || (holds && !values.iter().all(|value| value.is_finite()))
            {
                let error =
                    Diagnostic::error(format!("an expression of the event `{}` has no finite value", event.name));
                return Err(error.at(&event.place).remedy(UNDEFINED));
            } else if !holds {
                continue;
            }
            for (&input, &value) in event.targets.iter().zip(values) {
                if let Some(&(.., other)) = changes.iter().find(|change| change.0 == input && change.1 != value) {
                    let (target, first) = (&system.description.columns[input].name, &all[other].name);
                    let message = format!(
                        "`{first}` and `{}` set `{target}` at one instant, and the later in the file won",
                        event.name
                    );
                    self.warn_once(&message, || {
                        Diagnostic::warning(&message).at(&event.place).remedy("give one an `if`")
                    });
                }
                changes.push((input, value, index));
            }
            *stop = stop.or(event.stop.then_some(index));
            fired.push(index);
        }
        let mut added = 0.0;
        if !changes.is_empty() {
            let culprit = || format!("the event {}", listed(changes.iter().map(|change| all[change.2].name.as_str())));
            added = self.reset(&culprit, |dynamics| {
                changes.iter().for_each(|&(input, value, _)| dynamics.inputs[input] = value)
            })?;
        }
        let setters = fired.iter().filter(|&&event| !all[event].targets.is_empty()).count() as f64;
        for &event in &fired {
            let share = if all[event].targets.is_empty() { 0.0 } else { added / setters };
            self.log.push(&self.dynamics, EventKind::Event, Subject::Event(event), 0.0, share);
        }
        Ok(!fired.is_empty())
    }
}
