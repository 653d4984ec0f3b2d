//! The events of a transition, kept until the observer takes them.

use std::ops::ControlFlow;

use dalembert_system::{After, Description};

use crate::observer::{EventKind, EventRecord, Observer};
use crate::state::State;

/// What an event happened to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Subject {
    Contact(usize),
    Friction(usize),
    Switch(usize),
    Lookup(usize),
    Event(usize),
}

impl Subject {
    pub(crate) fn name(self, description: &Description) -> &str {
        match self {
            Self::Contact(index) => &description.contacts[index].name,
            Self::Friction(index) => &description.frictions[index].name,
            Self::Switch(index) => &description.switches[index].name,
            Self::Lookup(index) => &description.lookups[index].name,
            Self::Event(index) => &description.events[index].name,
        }
    }
}

#[derive(Clone, Copy)]
struct Entry {
    t: f64,
    kind: EventKind,
    subject: Subject,
    impulse: f64,
    energy_change: f64,
}

#[derive(Clone, Default)]
pub(crate) struct Log {
    entries: Vec<Entry>,
    /// The positions, rates and states after each entry.
    states: Vec<f64>,
    pub(crate) count: u64,
    pub(crate) impacts: u64,
    /// The subject of the last event.
    pub(crate) latest: Option<Subject>,
    /// The user's events that follow one of the entries, and are yet to fire.
    pub(super) followers: Vec<usize>,
}

impl Log {
    pub(crate) fn push(&mut self, state: &State, kind: EventKind, subject: Subject, impulse: f64, energy_change: f64) {
        self.entries.push(Entry { t: state.time(), kind, subject, impulse, energy_change });
        self.states.extend_from_slice(&state.inputs()[1..state.layout().work()]);
        self.count += 1;
        self.impacts += u64::from(kind == EventKind::Impact);
        self.latest = Some(subject);
        let follows = |after: &After| {
            let point = if let Subject::Contact(contact) = subject { state.point(contact) } else { None };
            let set = point.zip(state.world()).map(|(point, world)| world.pair(point.pieces).set);
            let is_named = || after.names.iter().any(|name| name == subject.name(state.description()));
            after.kind == kind.name() && ((set.is_some() && set == after.set) || is_named())
        };
        let events = state.description().events.iter().enumerate();
        self.followers.extend(events.filter(|(_, event)| event.after.as_ref().is_some_and(follows)).map(|it| it.0));
    }

    /// Logs a contact's impulse. All those of one pair of shapes at an instant make one entry.
    pub(crate) fn add(&mut self, state: &State, kind: EventKind, contact: usize, impulse: f64, energy_change: f64) {
        let (subject, values) = (Subject::Contact(state.topology().leader_of(contact)), 1..state.layout().work());
        let is_same = |entry: &Entry| (entry.t, entry.kind, entry.subject) == (state.time(), kind, subject);
        let Some(index) = state.point(contact).and_then(|_| self.entries.iter().rposition(is_same)) else {
            return self.push(state, kind, subject, impulse, energy_change);
        };
        self.entries[index].impulse += impulse;
        self.entries[index].energy_change += energy_change;
        self.states[index * values.len()..][..values.len()].copy_from_slice(&state.inputs()[values]);
    }

    /// Whether such an event is waiting.
    pub(crate) fn holds(&self, kind: EventKind, subject: Subject) -> bool {
        self.entries.iter().any(|entry| (entry.kind, entry.subject) == (kind, subject))
    }

    pub(crate) fn hand_over(&mut self, description: &Description, observer: &mut dyn Observer) -> ControlFlow<()> {
        let mut flow = ControlFlow::Continue(());
        if self.entries.is_empty() {
            return flow;
        }
        for (entry, state) in self.entries.drain(..).zip(self.states.chunks_exact(description.layout.work() - 1)) {
            let Entry { t, kind, subject, impulse, energy_change } = entry;
            let name = subject.name(description);
            if observer.event(&EventRecord { t, kind, name, impulse, energy_change, state }).is_break() {
                flow = ControlFlow::Break(());
            }
        }
        self.states.clear();
        flow
    }
}
