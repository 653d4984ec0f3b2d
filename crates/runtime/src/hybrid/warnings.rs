//! The warnings of a run.

use dalembert_system::{Description, Diagnostic, Place};

use crate::impact::Substitute;
use crate::phrases::{number, readable};

/// What a warning is about, where a run has at most one about that.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Topic {
    EnergyError,
    StateError,
    Penetration,
    Pole,
    OrderOfCorners,
    CrossingsEnded,
    EnergyGained,
    Unsolved,
    Bent,
    Pile,
    SpringJumps,
    /// Two events, by their indices, set this input at one instant.
    SetTwice(usize, usize, usize),
    Fallback(Fallback),
}

/// A way of going on that changes the physics.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Fallback {
    TimeStepping,
    Impact(Substitute),
    ElasticClosed,
}

/// The uses of one [`Fallback`].
#[derive(Clone)]
struct Tally {
    fallback: Fallback,
    count: u64,
    /// When it was first used, and for which contact.
    first: (f64, Option<usize>),
    last: f64,
    energy: f64,
}

#[derive(Clone, Default)]
pub(crate) struct Warnings {
    list: Vec<Diagnostic>,
    topics: Vec<Option<Topic>>,
    tallies: Vec<Tally>,
}

impl Warnings {
    pub(crate) fn list(&self) -> &[Diagnostic] {
        &self.list
    }

    /// Adds those that are not there already.
    pub(crate) fn extend(&mut self, warnings: impl IntoIterator<Item = Diagnostic>) {
        for warning in warnings {
            if !self.list.contains(&warning) {
                self.list.push(warning);
                self.topics.push(None);
            }
        }
    }

    /// Adds a warning, unless there is one on its topic.
    pub(crate) fn once(&mut self, topic: Topic, warning: impl FnOnce() -> Diagnostic) {
        if !self.topics.contains(&Some(topic)) {
            self.set(topic, Some(warning()));
        }
    }

    /// Replaces the warning on a topic, or takes it back.
    pub(crate) fn set(&mut self, topic: Topic, warning: Option<Diagnostic>) {
        if let Some(index) = self.topics.iter().position(|&known| known == Some(topic)) {
            self.list.remove(index);
            self.topics.remove(index);
        }
        self.topics.extend(warning.as_ref().map(|_| Some(topic)));
        self.list.extend(warning);
    }

    /// Warns of the first impact at which Newton's law gained energy.
    pub(crate) fn note_gain(&mut self, t: f64, (name, place): (&str, &Place), energy: f64) {
        self.once(Topic::EnergyGained, || {
            let (t, energy) = (number(t), readable(energy, 2));
            Diagnostic::warning(format!("at t = {t}, an impact at `{name}` gained {energy} of energy by Newton's law"))
                .at(place)
                .remedy(
                    "Newton's law can add energy when there is friction or the restitutions differ; to \
                     prevent it, use `law: stronge` with any method but `stepping`",
                )
        });
    }

    /// Counts a use of a fallback, at a time and for a contact. Those of one instant are one.
    pub(crate) fn count(&mut self, fallback: Fallback, t: f64, contact: Option<usize>) {
        match self.tallies.iter_mut().find(|tally| tally.fallback == fallback) {
            Some(tally) => tally.count += u64::from(std::mem::replace(&mut tally.last, t) != t),
            None => self.tallies.push(Tally { fallback, count: 1, first: (t, contact), last: t, energy: 0.0 }),
        }
    }

    /// Adds to the energy that a fallback has taken.
    pub(crate) fn charge(&mut self, fallback: Fallback, energy: f64) {
        self.tallies.iter_mut().filter(|tally| tally.fallback == fallback).for_each(|tally| tally.energy += energy);
    }

    /// How often fallbacks were used.
    pub(crate) fn fallbacks(&self) -> u64 {
        self.tallies.iter().map(|tally| tally.count).sum()
    }

    /// Brings the warnings of the fallbacks up to date.
    pub(crate) fn tell_of_fallbacks(&mut self, description: &Description) {
        for tally in self.tallies.clone() {
            self.set(Topic::Fallback(tally.fallback), Some(tally.warning(description)));
        }
    }
}

impl Tally {
    fn warning(&self, description: &Description) -> Diagnostic {
        let contact = self.first.1.map(|contact| &description.contacts[contact]);
        let name = contact.map_or("the contacts".to_owned(), |contact| format!("`{}`", contact.name));
        let (what, remedy) = match self.fallback {
            Fallback::TimeStepping => (
                format!("time-stepping took over for a while, where events piled up at {name}"),
                "time-stepping is only first-order accurate and its impacts are plastic; check \
                 `energy_error` and `min_gap`",
            ),
            Fallback::Impact(Substitute::OneAtATime) => (
                format!("with friction, the simultaneous impacts had no common solution, so {name} was struck first"),
                "the result depends on that order; lower the friction, or let the contacts arrive one after another",
            ),
            Fallback::Impact(Substitute::Frictionless) => (
                format!("an impact at {name} had no solution with friction, so it was solved without friction"),
                "lower the friction, or remove contacts that wedge",
            ),
            Fallback::Impact(Substitute::Plastic) => (
                format!(
                    "{name} would have been struck without end at one instant, so the sequence was ended with \
                     a plastic impact"
                ),
                "leave a clearance, or give a `restitution` below 1",
            ),
            Fallback::Impact(Substitute::Stronge) => (
                format!("no impulses at {name} obeyed Newton's law, so that impact followed Stronge's"),
                "give contacts that oppose each other the same `restitution`, or leave a clearance",
            ),
            Fallback::ElasticClosed => (
                format!("the elastic contact {name} was closed, since its bounces were too low to follow"),
                "give it a `restitution` below 1 if it is meant to come to rest, or tighten `tolerance`",
            ),
        };
        let when = match self.count {
            1 => format!("at t = {}", number(self.first.0)),
            count => format!("{count} times, first at t = {}", number(self.first.0)),
        };
        let warning = Diagnostic::warning(format!("{what}: {when}, taking {} of energy", readable(self.energy, 2)))
            .remedy(remedy);
        contact.map_or(warning.clone(), |contact| warning.at(&contact.place))
    }
}
