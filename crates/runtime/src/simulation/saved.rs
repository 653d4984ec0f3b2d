//! Saved states: all that a run needs to go on, as versioned JSON.
//!
//! Whatever the user named is stored by name. What can be worked out again from the state is not stored.

use std::collections::{BTreeMap, BTreeSet};

use dalembert_system::{ContactSet, Description, Diagnostic, Gap, Kernel, Layout, Place};
use serde::{Deserialize, Serialize};

use crate::hybrid::{Automaton, engage_saved};
use crate::phrases::{listed, number};
use crate::scales::Ranges;
use crate::start::Parameters;
use crate::state::{Mode, branches};

const FORMAT: &str = "dalembert state";
const VERSION: u64 = 1;

/// A key frame of a run.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SavedState {
    format: String,
    version: u64,
    model: String,
    t: f64,
    /// Positions, rates and states, by their columns.
    values: BTreeMap<String, f64>,
    /// The parameters that were set, or solved for.
    parameters: BTreeMap<String, f64>,
    work: f64,
    /// Contacts that are closed and cables that are taut.
    closed: Vec<String>,
    stuck: Vec<String>,
    /// Closed contacts whose `rest` is yet to be logged, and when.
    settling: BTreeMap<String, f64>,
    /// When each periodic event last fired.
    last_ticks: BTreeMap<String, f64>,
    /// The side of zero that each crossing was on, which its guard cannot tell when it is saved at the zero.
    sides: BTreeMap<String, f64>,
    /// Likewise the switches' signs and the tables' pieces, in the order of the model. They are only a hint.
    branches: Vec<f64>,
    /// The cables' rest lengths and wraps, in the order of the model.
    memory: Vec<f64>,
    /// What the first release wrote in place of `ranges`. It is read, and not used.
    #[serde(default, skip_serializing)]
    sizes: Option<[f64; 2]>,
    /// The range that each value has covered, which the tolerance is relative to.
    #[serde(default)]
    ranges: Option<Ranges>,
    /// The widest that each contact's gap has been, which the last of its bounces is relative to.
    #[serde(default)]
    widest_gaps: BTreeMap<String, f64>,
    /// With `method: stepping`, its step.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) step: Option<f64>,
    /// The contacts and pairs that an `if` keeps off.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub(super) off: Vec<String>,
    /// A hash of each entry of the model.
    fingerprints: BTreeMap<String, String>,
}

impl SavedState {
    /// Indented, with numbers that read back exactly.
    pub fn to_json(&self) -> String {
        serde_json::to_string_pretty(self).expect("a saved state has only names and numbers") + "\n"
    }

    /// Reads any version that has been released.
    pub fn from_json(text: &str) -> Result<Self, Diagnostic> {
        let text = text.trim_start_matches('\u{feff}');
        let unreadable = |error: serde_json::Error| {
            let line = text.lines().nth(error.line().saturating_sub(1)).unwrap_or_default();
            let place = Place {
                file: String::new(),
                line: error.line(),
                column: error.column().max(1),
                width: 1,
                text: line.to_owned(),
            };
            let cause = error.to_string();
            let cause = cause.rsplit_once(" at line ").map_or(cause.as_str(), |(cause, _)| cause);
            Diagnostic::error(format!("this is not a saved state: {cause}"))
                .at(&place)
                .remedy("give a file that --save-state wrote")
        };
        #[derive(Deserialize)]
        struct Header {
            format: String,
            version: u64,
        }
        let header: Header = serde_json::from_str(text).map_err(unreadable)?;
        if header.format != FORMAT {
            return Err(Diagnostic::error("this is not a saved state").remedy("give a file that --save-state wrote"));
        } else if header.version != VERSION {
            let message =
                format!("the saved state has version {}, and this program reads version {VERSION}", header.version);
            return Err(Diagnostic::error(message).remedy("use the release of dalembert that wrote it, or a later one"));
        }
        serde_json::from_str(text).map_err(unreadable)
    }

    /// The time at which it was saved.
    pub fn time(&self) -> f64 {
        self.t
    }

    /// The parameters that were set, or solved for.
    pub fn parameters(&self) -> impl Iterator<Item = (&str, f64)> {
        self.parameters.iter().map(|(name, &value)| (name.as_str(), value))
    }

    /// A key frame of the present instant.
    pub(super) fn of(Automaton { plant, journal, clocks, .. }: &Automaton, parameters: &Parameters) -> Self {
        let (description, layout, inputs) = (plant.description(), plant.state.layout(), plant.state.inputs());
        let contact = |index: usize| description.contacts[index].name.clone();
        let (ticks, sides) =
            (description.events.iter().zip(clocks.last_ticks()), description.events.iter().zip(clocks.sides()));
        Self {
            format: FORMAT.to_owned(),
            version: VERSION,
            model: description.name.clone(),
            t: plant.state.time(),
            values: (1..layout.work()).map(|at| (description.columns[at].name.clone(), inputs[at])).collect(),
            parameters: parameters
                .given()
                .map(|(at, value)| (description.parameters[at].name.clone(), value))
                .collect(),
            work: plant.state.work(),
            closed: distinct(plant.mode().closed().iter().map(|&index| contact(index))),
            stuck: distinct(plant.mode().stuck().map(|index| description.frictions[index].name.clone())),
            settling: journal.settling().iter().map(|&(index, t)| (contact(index), t)).collect(),
            last_ticks: ticks.filter_map(|(event, &last)| Some((event.name.clone(), last?))).collect(),
            sides: sides.filter(|(_, side)| **side != 0.0).map(|(event, &side)| (event.name.clone(), side)).collect(),
            branches: inputs[layout.switch_range().start..layout.piece_range().end].to_vec(),
            memory: inputs[layout.memory_range()].to_vec(),
            sizes: None,
            step: None,
            off: plant.state.activity().names_off(description),
            ranges: Some(plant.scales.sizes().ranges().clone()),
            widest_gaps: guarded_gaps(description)
                .map(|(name, guard)| (name.clone(), plant.scales.guards().extent(guard)))
                .collect(),
            fingerprints: description.fingerprints.iter().cloned().collect(),
        }
    }

    /// As if it had been saved from a variant of its model, which has these parameters besides.
    pub(super) fn adopted_by(mut self, description: &Description, added: &[(&str, f64)]) -> Self {
        self.parameters.extend(added.iter().map(|&(name, value)| (name.to_owned(), value)));
        Self { fingerprints: description.fingerprints.iter().cloned().collect(), ..self }
    }

    /// Its parameters by their indices, if it was saved from this model.
    pub(super) fn parameters_for(&self, description: &Description) -> Result<Vec<(usize, f64)>, Vec<Diagnostic>> {
        self.check_model(description).map_err(|error| vec![error])?;
        let index = |name: &str| find(name, description.parameters.iter().map(|it| &it.name));
        self.parameters().map(|(name, value)| Ok((index(name)?, value))).collect()
    }

    /// Sets the saved state and mode, and returns the frictions that were stuck.
    pub(super) fn place(
        &self,
        Automaton { plant, journal, clocks, .. }: &mut Automaton,
    ) -> Result<Vec<usize>, Vec<Diagnostic>> {
        let system = plant.state.system().clone();
        let (description, layout) = (&system.description, plant.state.layout());
        if self.t < 0.0 {
            return Err(damaged(format!("is at t = {}", number(self.t))));
        } else if !(layout.memory - description.optional_memory..=layout.memory).contains(&self.memory.len()) {
            return Err(damaged(format!(
                "remembers {} values, and the model needs {}",
                self.memory.len(),
                layout.memory
            )));
        }
        let inputs = plant.state.inputs_mut();
        for (input, column) in inputs.iter_mut().zip(&description.columns).take(layout.work()).skip(1) {
            *input =
                *self.values.get(&column.name).ok_or_else(|| damaged(format!("has no value for `{}`", column.name)))?;
        }
        (inputs[Layout::TIME], inputs[layout.work()]) = (self.t, self.work);
        let (given, omitted) = inputs[layout.memory_range()].split_at_mut(self.memory.len());
        given.copy_from_slice(&self.memory);
        omitted.fill(0.0);
        branches::take(&mut plant.state);
        plant.scales.start_from(&plant.state, self.ranges.clone());
        let mut extents = vec![0.0; description.outputs(Kernel::Guards)];
        guarded_gaps(description)
            .for_each(|(name, guard)| extents[guard] = self.widest_gaps.get(name).map_or(0.0, |&it| it));
        plant.scales.observe_guards(&extents);
        branches::recall(&mut plant.state, &self.branches, |guard| plant.scales.guard_slack(guard));
        plant.state.remember(Kernel::Remember, &mut Vec::new());

        for (name, &t) in &self.last_ticks {
            clocks.recall_tick(find(name, description.events.iter().map(|it| &it.name))?, t.min(self.t));
        }
        plant.state.check_shapes()?;
        engage_saved(plant, &self.off).map_err(|error| vec![error])?;
        if plant.state.is_stepped() {
            return Ok(Vec::new());
        }

        let (state, guards) = (&plant.state, plant.state.guards());
        let contacts = |name: &String| named(name, state.description().contacts.iter().map(|it| &it.name), description);
        let mut closed = self.closed.iter().map(contacts).collect::<Result<Vec<_>, _>>()?.concat();
        // A pair is closed at some of its points.
        closed.retain(|&it| state.point(it).is_none() || guards.gap(it) <= plant.scales.shut(state, it));
        closed.retain(|&contact| state.activity().is_rigid(contact));
        closed.sort_unstable();
        closed.dedup();
        for (name, &t) in &self.settling {
            contacts(name)?.first().into_iter().for_each(|&leader| journal.postpone_rest(leader, t.max(self.t)));
        }
        let frictions =
            |name: &String| named(name, state.description().frictions.iter().map(|it| &it.name), description);
        let stuck = self.stuck.iter().map(frictions).collect::<Result<Vec<_>, _>>()?.concat();
        plant.set_mode(Mode::new(plant.description(), closed, Vec::new()));
        Ok(stuck)
    }

    /// Puts each crossing on its saved side.
    pub(super) fn recall_sides(&self, Automaton { plant, clocks, .. }: &mut Automaton) -> Result<(), Vec<Diagnostic>> {
        for (name, &side) in &self.sides {
            clocks.recall_side(find(name, plant.description().events.iter().map(|it| &it.name))?, side);
        }
        Ok(())
    }

    fn check_model(&self, description: &Description) -> Result<(), Diagnostic> {
        let now: BTreeMap<&String, &String> =
            description.fingerprints.iter().map(|(entry, hash)| (entry, hash)).collect();
        let changed =
            now.iter().filter(|(entry, hash)| self.fingerprints.get(**entry).is_some_and(|saved| saved != **hash));
        // A new frame acts on the motion only through some other entry that is new or changed.
        let added =
            now.keys().filter(|entry| !self.fingerprints.contains_key(**entry) && !entry.starts_with("frames."));
        let removed = self.fingerprints.keys().filter(|entry| !now.contains_key(entry));
        let differences = [
            (listed(changed.map(|(entry, _)| entry.as_str())), "changed"),
            (listed(added.map(|entry| entry.as_str())), "added"),
            (listed(removed.map(String::as_str)), "removed"),
        ];
        let differences: Vec<String> = differences
            .iter()
            .filter(|(names, _)| !names.is_empty())
            .map(|(names, how)| format!("{how}: {names}"))
            .collect();
        if differences.is_empty() {
            return Ok(());
        }
        Err(Diagnostic::error(format!(
            "the state was saved from a different model, `{}` ({})",
            self.model,
            differences.join("; ")
        ))
        .remedy("resume with the model that it was saved from; --set can change a parameter on the way, unless a table uses it, or a repetition"))
    }
}

/// The name and the guard of each contact whose gap is one.
fn guarded_gaps(description: &Description) -> impl Iterator<Item = (&String, usize)> {
    description.contacts.iter().filter_map(|contact| match contact.gap {
        Gap::Guard(guard) => Some((&contact.name, guard)),
        Gap::Spheres { .. } | Gap::Point(_) => None,
    })
}

fn damaged(what: String) -> Vec<Diagnostic> {
    vec![Diagnostic::error(format!("the saved state {what}")).remedy("it has been edited or damaged; save it again")]
}

/// Each name once, in the order in which they come.
fn distinct(names: impl Iterator<Item = String>) -> Vec<String> {
    let mut seen = BTreeSet::new();
    names.filter(|name| seen.insert(name.clone())).collect()
}

/// The indices of a saved name among those of contacts or of frictions. A pair of a set may have any number of points.
fn named<'a>(
    name: &str,
    names: impl Iterator<Item = &'a String> + Clone,
    description: &Description,
) -> Result<Vec<usize>, Vec<Diagnostic>> {
    let is_of = |set: &ContactSet| name.strip_prefix(&set.name).is_some_and(|rest| rest.starts_with('.'));
    match description.collisions.sets.iter().any(is_of) {
        true => Ok(names.zip(0..).filter(|(known, _)| *known == name).map(|it| it.1).collect()),
        false => Ok(vec![find(name, names)?]),
    }
}

/// The index of a saved name among the model's.
fn find<'a>(name: &str, mut names: impl Iterator<Item = &'a String>) -> Result<usize, Vec<Diagnostic>> {
    names
        .position(|known| known == name)
        .ok_or_else(|| damaged(format!("names `{name}`, which the model does not have")))
}
