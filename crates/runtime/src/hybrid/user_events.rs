//! The model's own `events`: crossings and ticks, and their resets.

use dalembert_system::{Description, Diagnostic, Kernel, Trigger};

use super::log::Subject;
use super::placing::reset;
use super::{Journal, Jump, Period, Topic, slack};
use crate::events::Cause;
use crate::observer::EventKind;
use crate::phrases::{UNDEFINED, listed};
use crate::plant::Plant;
use crate::state::State;
use crate::state::branches::sign;

/// What each event is waiting for.
#[derive(Clone)]
pub(crate) struct Clocks {
    /// For a crossing, the side of zero that its guard is on; 0 while it lies at zero.
    sides: Vec<f64>,
    /// For a crossing, its guard when last it was looked at.
    seen: Vec<f64>,
    /// For a periodic event, when it last fired.
    last_ticks: Vec<Option<f64>>,
    next_ticks: Vec<f64>,
    /// For an event that follows another, when it was last due.
    last_followed: Vec<f64>,
}

impl Clocks {
    pub(super) fn new(description: &Description) -> Self {
        let count = description.events.len();
        let (zeros, next_ticks) = (vec![0.0; count], vec![f64::INFINITY; count]);
        Self {
            sides: zeros.clone(),
            seen: zeros,
            last_ticks: vec![None; count],
            next_ticks,
            last_followed: vec![f64::NAN; count],
        }
    }

    pub(crate) fn sides(&self) -> &[f64] {
        &self.sides
    }

    pub(crate) fn last_ticks(&self) -> &[Option<f64>] {
        &self.last_ticks
    }

    /// Puts a crossing on a saved side. If its guard is now on the other, the next transition fires it.
    pub(crate) fn recall_side(&mut self, event: usize, side: f64) {
        (self.sides[event], self.seen[event]) = (sign(side), sign(side) * f64::INFINITY);
    }

    pub(crate) fn recall_tick(&mut self, event: usize, t: f64) {
        self.last_ticks[event] = Some(t);
    }

    /// The time of the next tick; infinite if there is none.
    pub(crate) fn next(&self) -> f64 {
        self.next_ticks.iter().fold(f64::INFINITY, |next, &tick| next.min(tick))
    }

    pub(crate) fn is_due(&self, t: f64) -> bool {
        self.next() <= t + slack(t)
    }

    /// The periodic events that are due, ascending.
    pub(crate) fn ticking(&self, t: f64) -> impl Iterator<Item = usize> {
        (0..self.sides.len()).filter(move |&event| self.next_ticks[event] <= t + slack(t))
    }

    /// Finds each next tick as a multiple of its period, so that none drifts.
    pub(crate) fn schedule(&mut self, state: &State) {
        let t = state.time();
        for (index, event) in state.description().events.iter().enumerate() {
            if let Trigger::Every(slot) = event.trigger {
                let (period, last) = (state.constants()[slot], self.last_ticks[index]);
                let is_to_come =
                    |&tick: &f64| tick >= t - slack(t) && last.is_none_or(|last| tick > last + slack(last));
                let (nearest, period) = ((t / period).round(), Period::new(period));
                let mut ticks = [0.0, 1.0, 2.0].into_iter().map(|more| period.times(nearest + more));
                // A period below the rounding of time ticks as fast as it can, until the limit on events ends it.
                self.next_ticks[index] = ticks.find(is_to_come).unwrap_or(t + 4.0 * slack(t));
            }
        }
    }

    /// Sets every clock for a start: a guard that is at zero there has not crossed.
    pub(crate) fn arm(&mut self, plant: &mut Plant) {
        self.schedule(&plant.state);
        self.seen.fill(0.0);
        self.rearm(plant, &Vec::from_iter(0..self.sides.len()));
    }

    /// The events to fire: ticks that are due, and crossings in their direction. Ascending.
    pub(super) fn due(&mut self, state: &State, causes: &[Cause]) -> Vec<usize> {
        let t = state.time();
        let mut due = Vec::from_iter(self.ticking(t));
        if !due.is_empty() {
            due.iter().for_each(|&event| self.last_ticks[event] = Some(self.next_ticks[event]));
            self.schedule(state);
        }
        let mut guards = None;
        for (event, guard, fires) in crossings(state.description()) {
            for side in [-1.0, 1.0].into_iter().filter(|&side| causes.contains(&Cause::Crossing(event, side))) {
                let was = std::mem::replace(&mut self.sides[event], side);
                due.extend((was == -side && fires[usize::from(side > 0.0)]).then_some(event));
                self.seen[event] = guards.get_or_insert_with(|| state.guards())[guard];
            }
        }
        due.sort_unstable();
        due
    }

    /// Takes the events that follow an entry of the log, but for those that have been due at this instant. Ascending.
    pub(super) fn followers(&mut self, journal: &mut Journal, t: f64) -> Vec<usize> {
        let mut due = std::mem::take(&mut journal.log.followers);
        due.retain(|&event| std::mem::replace(&mut self.last_followed[event], t) != t);
        due.sort_unstable();
        due
    }

    /// Whether a guard lies on the wrong side, as after steps that locate nothing.
    pub(crate) fn has_passed_event(&self, state: &State) -> bool {
        let guards = state.guards();
        crossings(state.description()).any(|(event, guard, _)| self.sides[event] * guards[guard] < 0.0)
    }

    /// Puts each guard on its side after a jump, and returns the events that the jump has set off. Those that have
    /// just `fired` cannot be.
    pub(super) fn rearm(&mut self, plant: &mut Plant, fired: &[usize]) -> Vec<usize> {
        let system = plant.state.system().clone();
        let (mut due, mut guards, mut rates) = (Vec::new(), None, None);
        plant.complete_for_events();
        for (event, guard, fires) in crossings(&system.description) {
            let (value, was) =
                (guards.get_or_insert_with(|| plant.state.evaluate(Kernel::Guards))[guard], self.sides[event]);
            let (seen, rounding) =
                (std::mem::replace(&mut self.seen[event], value), plant.scales.guards().rounding(guard));
            if !fired.contains(&event) {
                if value.abs() > rounding && sign(value) != was && (value - seen).abs() > rounding {
                    self.sides[event] = sign(value);
                    if was != 0.0 && fires[usize::from(value > 0.0)] {
                        // It was thrown across, not located, so its value says nothing of its noise.
                        self.seen[event] = 0.0;
                        due.push(event);
                    }
                }
            } else if value.abs() > rounding + 2.0 * seen.abs() {
                self.sides[event] = sign(value);
            } else {
                let rate = rates.get_or_insert_with(|| plant.guard_rates())[guard];
                self.sides[event] =
                    if rate.abs() * plant.scales.sizes().horizon() > rounding { sign(rate) } else { 0.0 };
            }
        }
        due
    }
}

/// The crossings, as (event, guard, whether it fires on reaching each side: below, above).
fn crossings(description: &Description) -> impl Iterator<Item = (usize, usize, [bool; 2])> {
    description.events.iter().enumerate().filter_map(|(index, event)| match event.trigger {
        Trigger::Crossing { guard, rising, falling } => Some((index, guard, [falling, rising])),
        Trigger::Every(_) | Trigger::After => None,
    })
}

/// Fires those of the events whose conditions hold, and returns them. All see the values from before any of them.
pub(super) fn fire(plant: &mut Plant, journal: &mut Journal, events: &[usize]) -> Result<Vec<usize>, Diagnostic> {
    let system = plant.state.system().clone();
    let all = &system.description.events;
    plant.complete_for_events();
    let (mut fired, mut changes) = (Vec::new(), Vec::<(usize, f64, usize)>::new());
    for &index in events {
        let (event, outputs) = (&all[index], plant.state.evaluate(Kernel::Reset(index)));
        let (conditions, values) = outputs.split_at(event.strict.len());
        let holds =
            conditions.iter().zip(&event.strict).all(|(&value, &strict)| value > 0.0 || (value == 0.0 && !strict));
        if conditions.iter().any(|value| value.is_nan()) || (holds && !values.iter().all(|value| value.is_finite())) {
            let error = Diagnostic::error(format!("an expression of the event `{}` has no finite value", event.name));
            return Err(error.at(&event.place).remedy(UNDEFINED));
        } else if !holds {
            continue;
        }
        for (&input, &value) in event.targets.iter().zip(values) {
            if let Some(&(.., other)) = changes.iter().find(|change| change.0 == input && change.1 != value) {
                let (target, first, second) = (&system.description.columns[input].name, &all[other].name, &event.name);
                journal.warnings.once(Topic::SetTwice(other, index, input), || {
                    let message = format!(
                        "`{first}` and `{second}` set `{target}` at one instant, and the value from the \
                         later one in the file was used"
                    );
                    Diagnostic::warning(message).at(&event.place).remedy("give one an `if`")
                });
            }
            changes.push((input, value, index));
        }
        fired.push(index);
    }
    let mut added = 0.0;
    if !changes.is_empty() {
        journal.note_jump(|| Jump::Reset { before: plant.clone().into(), events: fired.clone() });
        let culprit = || format!("the event {}", listed(changes.iter().map(|change| all[change.2].name.as_str())));
        added = reset(plant, journal, &culprit, |state| {
            changes.iter().for_each(|&(input, value, _)| state.inputs_mut()[input] = value)
        })?;
    }
    let setters = fired.iter().filter(|&&event| !all[event].targets.is_empty()).count() as f64;
    for &event in &fired {
        let share = if all[event].targets.is_empty() { 0.0 } else { added / setters };
        journal.log.push(&plant.state, EventKind::Event, Subject::Event(event), 0.0, share);
    }
    Ok(fired)
}
