//! Which contacts act at present, and how. Like the sign of a switch, this is frozen during a step.

use std::sync::Arc;

use dalembert_system::{ContactLaw, Description, Pair};

use super::State;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Status {
    /// It keeps its gap at or above zero. The mode says whether it is closed.
    Rigid,
    /// It is compliant, and does not touch.
    Apart,
    /// It is compliant, and pushes.
    Pressed,
    /// Its `if` fails, or it is a vacant point.
    Off,
    /// Its `if` holds, but it has overlapped since that failed.
    Waiting,
}

#[derive(Clone)]
pub(crate) struct Activity {
    statuses: Vec<Status>,
    /// Ascending.
    pressed: Vec<usize>,
    /// The derived contacts that are compliant or have an `if`.
    conditional: Vec<usize>,
    /// For each set, whether its `if` holds.
    sets: Vec<bool>,
    /// The pairs of those sets that are waiting, ascending.
    waiting: Vec<Pair>,
    can_change: bool,
}

impl Activity {
    /// With every `if` taken to hold, and no contact pressed.
    pub(super) fn new(description: &Description) -> Self {
        let laws = || description.contacts.iter().map(|contact| contact.law);
        let is_conditional = |law: ContactLaw| law.compliance.is_some() || law.gate.is_some();
        Self {
            statuses: laws().map(|law| if law.compliance.is_some() { Status::Apart } else { Status::Rigid }).collect(),
            pressed: Vec::new(),
            conditional: laws().zip(0..).filter(|it| is_conditional(it.0)).map(|it| it.1).collect(),
            sets: vec![true; description.collisions.sets.len()],
            waiting: Vec::new(),
            can_change: laws().chain(description.collisions.sets.iter().map(|set| set.law)).any(is_conditional),
        }
    }

    /// Whether any contact is compliant, or has an `if`.
    #[inline]
    pub(crate) fn can_change(&self) -> bool {
        self.can_change
    }

    #[inline]
    pub(crate) fn status(&self, contact: usize) -> Status {
        self.statuses[contact]
    }

    #[inline]
    pub(crate) fn is_rigid(&self, contact: usize) -> bool {
        self.statuses[contact] == Status::Rigid
    }

    /// The contacts that are rigid at present, ascending.
    pub(crate) fn rigid(&self) -> impl Iterator<Item = usize> + Clone {
        (0..self.statuses.len()).filter(|&contact| self.is_rigid(contact))
    }

    pub(crate) fn pressed(&self) -> &[usize] {
        &self.pressed
    }

    pub(crate) fn waiting(&self) -> &[Pair] {
        &self.waiting
    }

    pub(crate) fn is_set_on(&self, set: usize) -> bool {
        self.sets[set]
    }

    /// Whether any set is rigid, and switched on.
    pub(crate) fn has_rigid_set(&self, description: &Description) -> bool {
        description.collisions.sets.iter().zip(&self.sets).any(|(set, &is_on)| is_on && set.law.compliance.is_none())
    }

    /// Whether a pair of a set is neither off nor waiting.
    pub(crate) fn acts(&self, pair: Pair) -> bool {
        self.sets[pair.set] && self.waiting.binary_search(&pair).is_err()
    }

    /// The names of the contacts and pairs that are off for themselves, and not with their whole set.
    pub(crate) fn names_off(&self, description: &Description) -> Vec<String> {
        let off = self.conditional.iter().filter(|&&it| matches!(self.statuses[it], Status::Off | Status::Waiting));
        let pairs = self.waiting.iter().map(|pair| pair.name(&description.collisions));
        off.map(|&contact| description.contacts[contact].name.clone()).chain(pairs).collect()
    }

    /// Switches a set on, with these of its pairs waiting, or off.
    pub(crate) fn switch_set(&mut self, set: usize, is_on: bool, waiting: impl IntoIterator<Item = Pair>) {
        self.sets[set] = is_on;
        self.waiting.retain(|pair| pair.set != set);
        self.waiting.extend(waiting);
        self.waiting.sort_unstable();
        self.waiting.dedup();
    }
}

pub(super) fn set(state: &mut State, contact: usize, status: Status) {
    let Activity { statuses, pressed, .. } = &mut state.activity;
    statuses.resize(statuses.len().max(contact + 1), Status::Off);
    let was = std::mem::replace(&mut statuses[contact], status);
    if (was == Status::Pressed) != (status == Status::Pressed) {
        match pressed.binary_search(&contact) {
            Ok(index) => drop(pressed.remove(index)),
            Err(index) => pressed.insert(index, contact),
        }
        list_frictions(state);
    }
    if contact < state.system.description.contacts.len() && (was == Status::Rigid) != (status == Status::Rigid) {
        Arc::make_mut(&mut state.topology).watch_gaps(|contact| state.activity.is_rigid(contact));
    }
}

/// The friction of a compliant contact takes part while that is pressed.
pub(super) fn list_frictions(state: &mut State) {
    let frictions = state.activity.pressed.iter().filter_map(|&contact| Some(state.friction_of(contact)?.0));
    let frictions = Vec::from_iter(frictions);
    Arc::make_mut(&mut state.topology).press_frictions(frictions);
}

/// Takes every `if` to have failed until now, so that a contact which overlaps will wait.
pub(crate) fn shut_gates(state: &mut State) {
    let system = state.system.clone();
    let gated = system.description.contacts.iter().enumerate().filter(|(_, contact)| contact.law.gate.is_some());
    gated.for_each(|(contact, _)| set(state, contact, Status::Off));
    for (is_on, set) in state.activity.sets.iter_mut().zip(&system.description.collisions.sets) {
        *is_on = set.law.gate.is_none();
    }
}

/// Lets each derived contact with an `if` follow it. One that is switched on waits while its gap is below `−noise(contact)`,
/// unless that was found to have `risen` through zero.
pub(crate) fn follow_gates(state: &mut State, risen: &[usize], noise: impl Fn(&State, usize) -> f64) {
    if state.activity.conditional.is_empty() {
        return;
    }
    let guards = state.guards();
    let decide = |&contact: &usize| {
        let law = state.description().contacts[contact].law;
        let status = match state.activity.status(contact) {
            _ if guards[law.gate?] <= 0.0 => Status::Off,
            Status::Rigid | Status::Apart | Status::Pressed => return None,
            _ if guards.gap(contact) < -noise(state, contact) && !risen.contains(&contact) => Status::Waiting,
            _ if law.compliance.is_some() => Status::Apart,
            _ => Status::Rigid,
        };
        Some((contact, status))
    };
    let changes = Vec::from_iter(state.activity.conditional.iter().filter_map(decide));
    changes.into_iter().for_each(|(contact, status)| set(state, contact, status));
}

/// Presses the compliant contacts whose gaps were found to have `fallen` through zero, and lifts those that have
/// `risen`. Any other follows its gap, if that is further than `noise(contact)` from zero.
pub(crate) fn follow_gaps(state: &mut State, [fallen, risen]: [&[usize]; 2], noise: impl Fn(&State, usize) -> f64) {
    if !state.topology.has_compliance() || state.is_stepped {
        return;
    }
    let guards = state.guards();
    let decide = |contact: usize| match state.activity.status(contact) {
        Status::Apart if fallen.contains(&contact) => Some(Status::Pressed),
        Status::Pressed if risen.contains(&contact) => Some(Status::Apart),
        _ if fallen.contains(&contact) || risen.contains(&contact) => None,
        Status::Apart => (guards.gap(contact) < -noise(state, contact)).then_some(Status::Pressed),
        Status::Pressed => (guards.gap(contact) > noise(state, contact)).then_some(Status::Apart),
        _ => None,
    };
    let all = state.activity.conditional.iter().copied().chain(state.points.contacts());
    let changes = Vec::from_iter(all.filter_map(|contact| Some((contact, decide(contact)?))));
    changes.into_iter().for_each(|(contact, status)| set(state, contact, status));
}
