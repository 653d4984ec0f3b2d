//! Puts what a transition has done into the log.

use dalembert_system::{Bound, SwitchKind};

use super::jumps::Jump;
use super::log::{Log, Subject};
use super::slack;
use super::warnings::Warnings;
use crate::observer::EventKind;
use crate::state::{FrictionMode, Mode, State};

/// To leave, within this share of the run, the zero at which it started is no news of a switch.
const OUTSET: f64 = 1e-6;

/// What the log tells of a mode. All the points of a pair count as one, its leader.
#[derive(Clone)]
pub(super) struct Standing {
    /// These are ascending.
    closed: Vec<usize>,
    pressed: Vec<usize>,
    /// Each friction that acts, and whether it slides anywhere. That of a pair goes by the pair's leader.
    frictions: Vec<(Subject, bool)>,
}

impl Standing {
    pub(super) fn of(state: &State, mode: &Mode) -> Self {
        let leaders = |contacts: &[usize]| {
            let mut leaders = Vec::from_iter(contacts.iter().map(|&contact| state.topology().leader_of(contact)));
            leaders.sort_unstable();
            leaders.dedup();
            leaders
        };
        let subject = |friction: usize| match state.description().frictions[friction].bound {
            Bound::Coulomb { contact, .. } if state.point(contact).is_some() => {
                Subject::Contact(state.topology().leader_of(contact))
            }
            _ => Subject::Friction(friction),
        };
        let mut frictions =
            Vec::from_iter(mode.frictions().iter().map(|it| (subject(it.0), it.1 != FrictionMode::Stick)));
        frictions.sort_unstable_by_key(|&(subject, slides)| (subject, !slides));
        frictions.dedup_by_key(|it| it.0);
        Self { closed: leaders(mode.closed()), pressed: leaders(state.activity().pressed()), frictions }
    }
}

/// Those of the first that the second lack. Both are ascending.
fn lacking<'a>(first: &'a [usize], second: &'a [usize]) -> impl Iterator<Item = &'a usize> {
    first.iter().filter(|contact| second.binary_search(contact).is_err())
}

#[derive(Clone)]
pub(crate) struct Journal {
    pub(crate) log: Log,
    pub(crate) warnings: Warnings,
    /// Those made since they were last taken, if the run is being differentiated.
    pub(crate) jumps: Option<Vec<Jump>>,
    /// Contacts that have closed while their last, tiny bounces would still go on, and when those end.
    settling: Vec<(usize, f64)>,
    outset: f64,
}

impl Journal {
    pub(crate) fn new(duration: f64) -> Self {
        let (log, warnings, settling) = Default::default();
        Self { log, warnings, jumps: None, settling, outset: OUTSET * duration }
    }

    pub(super) fn note_jump(&mut self, jump: impl FnOnce() -> Jump) {
        if let Some(jumps) = &mut self.jumps {
            jumps.push(jump());
        }
    }

    /// Logs the switches that have left these signs, sharing out a change in energy among them.
    pub(crate) fn switches(&mut self, state: &State, flipped: &[(usize, f64)], energy_change: f64) {
        for &(index, was) in flipped.iter().filter(|&&(_, was)| was != 0.0 || state.time() > self.outset) {
            let kind = match state.description().switches[index].kind {
                SwitchKind::Plain => EventKind::Switch,
                SwitchKind::Cable if state.signs()[index] > 0.0 => EventKind::Taut,
                SwitchKind::Cable if was > 0.0 => EventKind::Slack,
                SwitchKind::Cable | SwitchKind::Quiet => continue,
            };
            self.log.push(state, kind, Subject::Switch(index), 0.0, energy_change / flipped.len() as f64);
        }
    }

    /// Logs how a mode differs from an earlier one.
    pub(super) fn mode_change(&mut self, state: &State, before: &Standing, now: &Standing) {
        let Self { log, settling, .. } = self;
        // One that was still bouncing has had no `rest`, so it has no `release` either.
        let has_settled = |contact: &&usize| settling.iter().all(|(other, _)| other != *contact);
        for &contact in
            lacking(&before.closed, &now.closed).filter(has_settled).chain(lacking(&before.pressed, &now.pressed))
        {
            let kind = if state.description().contacts[contact].cable { EventKind::Slack } else { EventKind::Release };
            log.push(state, kind, Subject::Contact(contact), 0.0, 0.0);
        }
        for &contact in lacking(&now.pressed, &before.pressed) {
            log.push(state, EventKind::Impact, Subject::Contact(contact), 0.0, 0.0);
        }
        for &contact in lacking(&now.closed, &before.closed).filter(has_settled) {
            let kind = rest(state, contact);
            if kind == EventKind::Rest || !log.holds(kind, Subject::Contact(contact)) {
                log.push(state, kind, Subject::Contact(contact), 0.0, 0.0);
            }
        }
        settling.retain(|(contact, _)| now.closed.binary_search(contact).is_ok());
        for &(subject, slides) in &now.frictions {
            if before.frictions.binary_search(&(subject, !slides)).is_ok() {
                log.push(state, if slides { EventKind::Slip } else { EventKind::Stick }, subject, 0.0, 0.0);
            }
        }
    }

    /// The contacts whose `rest` is yet to be logged, and when.
    pub(crate) fn settling(&self) -> &[(usize, f64)] {
        &self.settling
    }

    pub(crate) fn postpone_rest(&mut self, contact: usize, t: f64) {
        self.settling.retain(|&(other, _)| other != contact);
        self.settling.push((contact, t));
    }

    /// Logs the rest of each contact whose bounces would have ended by now.
    pub(crate) fn rests_that_are_due(&mut self, state: &State) {
        let now = state.time() + slack(state.time());
        for (contact, _) in self.settling.extract_if(.., |&mut (_, t)| t <= now) {
            self.log.push(state, rest(state, contact), Subject::Contact(contact), 0.0, 0.0);
        }
    }
}

fn rest(state: &State, contact: usize) -> EventKind {
    if state.description().contacts[contact].cable { EventKind::Taut } else { EventKind::Rest }
}
