//! Saved states: all that a run needs to go on, as versioned JSON.
//!
//! Whatever the user named is stored by name. What can be worked out again from the state is not stored.

use std::collections::BTreeMap;
use std::sync::Arc;

use dalembert_system::{Description, Diagnostic, Kernel, Layout, Place, System};
use serde::{Deserialize, Serialize};

use super::Simulation;
use crate::dynamics::{Grip, Mode};
use crate::phrases::{listed, number};
use crate::start::Setup;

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
    /// The largest position and rate so far, up to 1, which the tolerance is relative to.
    sizes: [f64; 2],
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

    fn check_model(&self, description: &Description) -> Result<(), Diagnostic> {
        let now: BTreeMap<&String, &String> =
            description.fingerprints.iter().map(|(entry, hash)| (entry, hash)).collect();
        let changed =
            now.iter().filter(|(entry, hash)| self.fingerprints.get(**entry).is_some_and(|saved| saved != **hash));
        let added = now.keys().filter(|entry| !self.fingerprints.contains_key(**entry));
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
        .remedy("resume with the model that it was saved from; --set can change a parameter on the way, unless a table uses it"))
    }
}

fn damaged(what: String) -> Vec<Diagnostic> {
    vec![Diagnostic::error(format!("the saved state {what}")).remedy("it has been edited or damaged; save it again")]
}

/// The index of a saved name among the model's.
fn find<'a>(name: &str, mut names: impl Iterator<Item = &'a String>) -> Result<usize, Vec<Diagnostic>> {
    names
        .position(|known| known == name)
        .ok_or_else(|| damaged(format!("names `{name}`, which the model does not have")))
}

impl Simulation {
    /// A key frame of the present instant.
    pub fn save(&self) -> SavedState {
        let (dynamics, description) = (&self.dynamics, self.dynamics.description());
        let contact = |index: usize| description.contacts[index].name.clone();
        let ticks = description.events.iter().zip(&self.clocks.last_ticks);
        SavedState {
            format: FORMAT.to_owned(),
            version: VERSION,
            model: description.name.clone(),
            t: self.time(),
            values: (1..dynamics.layout.work())
                .map(|at| (description.columns[at].name.clone(), dynamics.inputs[at]))
                .collect(),
            parameters: self
                .parameters
                .given()
                .map(|(at, value)| (description.parameters[at].name.clone(), value))
                .collect(),
            work: dynamics.inputs[dynamics.layout.work()],
            closed: dynamics.mode().closed.iter().map(|&index| contact(index)).collect(),
            stuck: dynamics.mode().stuck().map(|index| description.frictions[index].name.clone()).collect(),
            settling: self.settling.iter().map(|&(index, t)| (contact(index), t)).collect(),
            last_ticks: ticks.filter_map(|(event, &last)| Some((event.name.clone(), last?))).collect(),
            sides: (description.events.iter().zip(&self.clocks.sides).filter(|(_, side)| **side != 0.0))
                .map(|(event, &side)| (event.name.clone(), side))
                .collect(),
            branches: dynamics.inputs[dynamics.layout.switch_range().start..dynamics.layout.piece_range().end].to_vec(),
            memory: dynamics.inputs[dynamics.layout.memory_range()].to_vec(),
            sizes: self.accuracy.sizes(),
            fingerprints: description.fingerprints.iter().cloned().collect(),
        }
    }

    /// Goes on from a key frame, with its parameters. What `setup` sets is changed at that instant.
    pub fn resume(system: Arc<System>, setup: &Setup, saved: &SavedState) -> Result<Self, Vec<Diagnostic>> {
        let description = &system.description;
        saved.check_model(description).map_err(|error| vec![error])?;
        let parameter =
            |(name, &value): (&String, _)| Ok((find(name, description.parameters.iter().map(|it| &it.name))?, value));
        let parameters = saved.parameters.iter().map(parameter).collect::<Result<Vec<_>, Vec<_>>>()?;
        let mut simulation = Self::unplaced(system.clone(), setup, &parameters)?;
        let constants = simulation.dynamics.constants.clone();
        simulation.take_constants(setup)?;

        // The state is placed under the parameters that it was saved with, so that a change in them is booked as work.
        let mut as_saved = crate::start::Parameters::new(&system);
        parameters.iter().for_each(|&(index, value)| as_saved.set(index, value));
        simulation.dynamics.constants = as_saved.constants(&system);
        let stuck = simulation.place(saved)?;
        let changes = |dynamics: &mut crate::dynamics::Dynamics| {
            dynamics.constants = constants;
            setup.inputs.iter().for_each(|&(input, value)| dynamics.inputs[input] = value);
        };
        simulation.reset(&|| "resuming from this state".to_owned(), changes).map_err(|error| vec![error])?;
        simulation.arm_events();
        for (name, &side) in &saved.sides {
            simulation.clocks.recall(find(name, description.events.iter().map(|it| &it.name))?, side);
        }
        simulation.enter(&stuck, false)?;
        simulation.audit.begin(&simulation.dynamics);
        Ok(simulation)
    }

    /// Sets the saved state and mode, and returns the frictions that were stuck.
    fn place(&mut self, saved: &SavedState) -> Result<Vec<usize>, Vec<Diagnostic>> {
        let system = self.dynamics.system.clone();
        let (description, layout) = (&system.description, self.dynamics.layout);
        if saved.t < 0.0 {
            return Err(damaged(format!("is at t = {}", number(saved.t))));
        } else if ![layout.memory, layout.memory - description.optional_memory].contains(&saved.memory.len()) {
            return Err(damaged(format!(
                "remembers {} values, and the model needs {}",
                saved.memory.len(),
                layout.memory
            )));
        }
        let inputs = &mut self.dynamics.inputs;
        for (input, column) in inputs.iter_mut().zip(&description.columns).take(layout.work()).skip(1) {
            *input = *saved
                .values
                .get(&column.name)
                .ok_or_else(|| damaged(format!("has no value for `{}`", column.name)))?;
        }
        (inputs[Layout::TIME], inputs[layout.work()]) = (saved.t, saved.work);
        let (given, omitted) = inputs[layout.memory_range()].split_at_mut(saved.memory.len());
        given.copy_from_slice(&saved.memory);
        omitted.fill(0.0);
        self.accuracy.set_sizes(saved.sizes);
        self.dynamics.recall_branches(&saved.branches);
        self.dynamics.remember(Kernel::Remember);

        let contact = |name: &String| find(name, description.contacts.iter().map(|it| &it.name));
        let friction = |name: &String| find(name, description.frictions.iter().map(|it| &it.name));
        let mut closed = saved.closed.iter().map(contact).collect::<Result<Vec<_>, _>>()?;
        closed.sort_unstable();
        closed.dedup();
        self.dynamics.set_mode(Mode::new(description, closed, Vec::<(usize, Grip)>::new()));
        for (name, &t) in &saved.settling {
            self.settling.push((contact(name)?, t.max(saved.t)));
        }
        for (name, &t) in &saved.last_ticks {
            self.clocks.last_ticks[find(name, description.events.iter().map(|it| &it.name))?] = Some(t.min(saved.t));
        }
        saved.stuck.iter().map(friction).collect()
    }
}
