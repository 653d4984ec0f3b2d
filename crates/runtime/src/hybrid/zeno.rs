//! Notices when events come ever faster and time stands still (Zeno's behaviour), so that nothing hangs.
//!
//! Contacts then get an interval of time-stepping. Switches and events end the run with their names.

use dalembert_system::{Description, Diagnostic};

use super::Journal;
use super::kinks::Kink;
use super::warnings::Fallback;
use crate::events::Cause;
use crate::linear::refill;
use crate::phrases::listed;
use crate::plant::Plant;

/// Events this share of the time apart, or less, have only rounding between them.
const NO_TIME: f64 = 256.0 * f64::EPSILON;

/// Contact events in a row, with no time between or no guard rising clear of zero, that call for time-stepping.
const CONTACT_CHATTER: usize = 32;

/// So do this many that change nothing.
const UNDECIDED: usize = 12;

/// So do this many that are not elastic, within the second share of the time in which the bodies cover their size.
const CROWD: (u32, f64) = (2000, 1e-4);

/// Slips flounder if this many steps are in trouble within the second share of the time that a brief slip may last.
const FLOUNDERING: (u32, f64) = (4, 0.3);

/// Switches or events in a row, with no time between, that end the run.
const CHATTER: usize = 100;

/// So do this many in a row that are too slight for the tolerance, and too quick to stay within the limit on events.
const TREMBLING: u32 = 20_000;

/// The steps of one interval of time-stepping, and of a whole run.
const INTERVAL: u32 = 100;
const MOST_STEPS: u64 = 200_000;

/// The first and the longest of those steps, as shares of the time in which the bodies cover their size.
const TIME_STEPS: (f64, f64) = (1e-6, 1e-4);

#[derive(Clone, Default)]
pub(crate) struct Zeno {
    /// Events that come this much apart, or less, would pass the limit on their number.
    least_spacing: f64,
    last_event: f64,
    last_cause: Option<Cause>,
    last_contact: Option<usize>,
    contact_chatter: usize,
    /// The switches and events of the present run of stalls.
    chatter: Vec<Cause>,
    trembling: u32,
    /// The binding rows at the last contact event, and how many in a row have had the same.
    undecided: (Vec<usize>, usize),
    /// How many contact events there have been since when.
    crowd: (u32, f64),
    /// How many steps have been in trouble since when.
    trouble: (u32, f64),
    /// The steps left in this interval of time-stepping, their length, and when it ends.
    interval: (u32, f64, f64),
    steps: u64,
}

impl Zeno {
    pub(super) fn new(least_spacing: f64) -> Self {
        Self { least_spacing, ..Self::default() }
    }

    pub(crate) fn last_event(&self) -> f64 {
        self.last_event
    }

    /// The steps of time-stepping so far.
    pub(crate) fn steps(&self) -> u64 {
        self.steps
    }

    /// The length of the next step, during an interval of time-stepping.
    pub(crate) fn time_step(&self) -> Option<f64> {
        (self.interval.0 > 0).then_some(self.interval.1)
    }

    /// Counts a step of time-stepping, which took this much energy, and returns whether it was its interval's last.
    pub(crate) fn count_step(
        &mut self,
        description: &Description,
        journal: &mut Journal,
        lost: f64,
    ) -> Result<bool, Diagnostic> {
        self.steps += 1;
        self.interval.0 -= 1;
        journal.warnings.charge(Fallback::TimeStepping, lost);
        if self.steps <= MOST_STEPS {
            return Ok(self.interval.0 == 0);
        }
        let contact = self.last_contact.map(|contact| &description.contacts[contact]);
        let at = contact.map_or(String::new(), |contact| format!(" at `{}`", contact.name));
        let error =
            Diagnostic::error(format!("contact events keep piling up{at}, after {MOST_STEPS} steps of time-stepping"))
                .remedy("loosen `tolerance`, lower the friction, or remove contacts that wedge");
        Err(contact.map_or(error.clone(), |contact| error.at(&contact.place)))
    }

    /// Takes note of a located event. `is_grazing` says that its guard sank again without having risen clear of zero.
    /// `sides` are those of the user's events.
    pub(crate) fn note(
        &mut self,
        plant: &mut Plant,
        journal: &mut Journal,
        sides: &[f64],
        causes: &[Cause],
        is_grazing: bool,
    ) -> Result<(), Diagnostic> {
        let t = plant.state.time();
        self.note_trembling(plant, causes[0])?;
        let since = t - self.last_event;
        let is_stall = is_grazing || since <= NO_TIME * t.abs();
        self.last_event = t;
        let is_repeat = self.last_cause.replace(causes[0]) == Some(causes[0]);
        if causes.iter().all(|cause| cause.is_contact()) {
            let is_elastic =
                matches!(causes[0], Cause::Gap(contact) if !is_stall && plant.state.restitution(contact) == 1.0);
            if let Cause::Gap(contact) = causes[0] {
                self.last_contact = Some(contact);
            }
            self.contact_chatter = if is_stall { self.contact_chatter + 1 } else { 0 };
            let is_undecided = self.is_undecided(plant, causes, since);
            self.crowd.0 += u32::from(!is_elastic);
            let is_crowded =
                self.crowd.0 > CROWD.0 && t - self.crowd.1 <= CROWD.1 * plant.scales.sizes().contact_time();
            if self.crowd.0 > CROWD.0 {
                self.crowd = (0, t);
            }
            // Many contacts may each have their turn at one instant.
            if is_crowded || is_undecided || self.contact_chatter > CONTACT_CHATTER + 2 * plant.mode().involved().len()
            {
                self.begin_time_stepping(plant, journal);
            }
        } else if is_stall {
            self.chatter.push(causes[0]);
            // An event that its own reset has thrown back, but no further than its noise, needs no long count.
            let is_spent = is_repeat && matches!(causes[0], Cause::Crossing(event, _) if sides[event] != 0.0);
            if is_spent
                || self.chatter.len() > CHATTER + 2 * plant.description().outputs(dalembert_system::Kernel::Guards)
            {
                return Err(chatter_error(plant.description(), &self.chatter[self.chatter.len() / 2..]));
            }
        } else {
            self.chatter.clear();
        }
        Ok(())
    }

    /// Takes note of a step on sliding contacts that was rejected or cut short by them. Returns whether they flounder.
    pub(super) fn note_trouble(&mut self, plant: &Plant) -> bool {
        let (t, brief) = (plant.state.time(), plant.scales.decisive().sqrt() * plant.scales.sizes().contact_time());
        let (count, since) = self.trouble;
        self.trouble = if t - since <= FLOUNDERING.1 * brief { (count + 1, since) } else { (1, t) };
        self.trouble.0.is_multiple_of(FLOUNDERING.0)
    }

    /// A motion that cannot slide on a surface may swing across it as slightly as rounding allows.
    fn note_trembling(&mut self, plant: &mut Plant, cause: Cause) -> Result<(), Diagnostic> {
        let Some(Kink { guard, .. }) = Kink::of(plant.description(), cause) else { return Ok(()) };
        let since = plant.state.time() - self.last_event;
        let trembles =
            since < self.least_spacing && (plant.guard_rates()[guard] * since).abs() < plant.scales.guard_error(guard);
        self.trembling = if trembles { self.trembling + 1 } else { 0 };
        if self.trembling > TREMBLING { Err(chatter_error(plant.description(), &[cause])) } else { Ok(()) }
    }

    /// Whether one mode keeps ending at once, only to be chosen again. Redundant contacts that slide can have several
    /// solutions, and the contact problem may find another than the steps follow.
    fn is_undecided(&mut self, plant: &Plant, causes: &[Cause], since: f64) -> bool {
        let (binding, (last, count)) = (plant.mode().binding(), &mut self.undecided);
        let is_same = last == binding
            && since <= plant.scales.decisive() * plant.scales.sizes().contact_time()
            && !causes.iter().any(|cause| matches!(cause, Cause::Gap(_)));
        *count = if is_same { *count + 1 } else { 0 };
        refill(last, binding.iter().copied());
        *count > UNDECIDED
    }

    /// Starts an interval of time-stepping, with longer steps if the last one has only just ended.
    pub(crate) fn begin_time_stepping(&mut self, plant: &Plant, journal: &mut Journal) {
        let ((left, step, ends), t, time) = (self.interval, plant.state.time(), plant.scales.sizes().contact_time());
        if left > 0 {
            return;
        }
        let is_relapse = t - ends < f64::from(INTERVAL) * step;
        let step =
            if is_relapse { (2.0 * step).min(TIME_STEPS.1 * time) } else { TIME_STEPS.0 * time }.max(4.0 * NO_TIME * t);
        self.interval = (INTERVAL, step, t + f64::from(INTERVAL) * step);
        (self.contact_chatter, self.undecided.1, self.crowd) = (0, 0, (0, t));
        journal.warnings.count(Fallback::TimeStepping, t, self.last_contact.or(plant.mode().closed().first().copied()));
    }
}

fn chatter_error(description: &Description, recent: &[Cause]) -> Diagnostic {
    let subjects: Vec<_> = recent.iter().filter_map(|&cause| cause.subject(description)).collect();
    let names = listed(subjects.iter().map(|subject| subject.0));
    let error = if recent.iter().any(|cause| matches!(cause, Cause::Crossing(..))) {
        Diagnostic::error(format!("{names} would fire without end")).remedy(
            "leave a gap between the thresholds, or stop with an `if`; for bounces that die out use a contact, and \
             for dry friction `law: stick`",
        )
    } else {
        Diagnostic::error(format!("{names} would switch back and forth without end")).remedy(
            "the motion can neither cross the switch nor slide along it; smooth the switch, as with \
             `tanh(x / 1e-3)`, or sample it with an event; if it is a step in an energy, write it as a \
             load or a contact",
        )
    };
    subjects.first().map_or(error.clone(), |subject| error.at(subject.1))
}
