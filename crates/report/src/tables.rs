//! `trajectory.csv` and `events.csv`, written as the run goes.

use dalembert_runtime::EventRecord;
use dalembert_system::{Description, Diagnostic};

use super::table::BUFFER;
use super::{Folder, Table, draft_name};

const TRAJECTORY: &str = "trajectory.csv";
const EVENTS: &str = "events.csv";

/// Both tables.
pub(crate) struct Tables {
    trajectory: Table,
    events: Table,
    /// How many columns are shown.
    width: usize,
}

impl Tables {
    pub(crate) const NAMES: [&str; 2] = [TRAJECTORY, EVENTS];

    pub(crate) fn create(folder: &Folder, description: &Description) -> Result<Self, Diagnostic> {
        let names: Vec<&str> = description.shown_columns().iter().map(|column| column.name.as_str()).collect();
        let fixed = ["t", "kind", "name", "impulse", "energy_change"];
        // A coordinate may be called `kind`; its heading must not be taken for the fixed one.
        let distinct = |&name: &&str| if fixed.contains(&name) { format!("state.{name}") } else { name.to_owned() };
        let state: Vec<String> = names[1..description.layout.work()].iter().map(distinct).collect();
        Ok(Self {
            trajectory: Table::create(folder, &draft_name(TRAJECTORY), &names)?,
            events: Table::create(
                folder,
                &draft_name(EVENTS),
                fixed.into_iter().chain(state.iter().map(String::as_str)),
            )?,
            width: names.len(),
        })
    }

    pub(crate) fn row(&mut self, columns: &[f64]) -> Result<(), Diagnostic> {
        self.trajectory.numbers(&columns[..self.width]);
        self.trajectory.end_row();
        self.flush_if_full()
    }

    pub(crate) fn event(&mut self, event: &EventRecord) -> Result<(), Diagnostic> {
        self.events.numbers(&[event.t]);
        self.events.text(event.kind.name());
        self.events.text(event.name);
        self.events.numbers(&[event.impulse, event.energy_change]);
        self.events.numbers(event.state);
        self.events.end_row();
        self.flush_if_full()
    }

    fn flush_if_full(&mut self) -> Result<(), Diagnostic> {
        if self.trajectory.pending() + self.events.pending() < BUFFER { Ok(()) } else { self.flush() }
    }

    /// Writes out both tables, even if one fails. The events go first, so that a trajectory which a full disk or a
    /// kill cuts short has all of its own.
    pub(crate) fn flush(&mut self) -> Result<(), Diagnostic> {
        let events = self.events.flush();
        self.trajectory.flush().and(events)
    }

    /// Whether the folder holds the tables of an earlier run.
    pub(crate) fn would_replace(&self, folder: &Folder) -> bool {
        Self::NAMES.iter().any(|name| folder.file(name).exists())
    }

    /// Set if they could not be locked.
    pub(crate) fn warning(&self) -> Option<Diagnostic> {
        self.trajectory.warning.clone()
    }

    /// Gives the tables their proper names, in place of an earlier run's tables, pictures and `summary`.
    pub(crate) fn publish(&self, folder: &Folder, summary: &str) -> Result<(), Diagnostic> {
        folder.replace(&[summary], &[(&draft_name(TRAJECTORY), TRAJECTORY), (&draft_name(EVENTS), EVENTS)])
    }
}
