//! What a model is made of, and how freely it moves.

use std::fmt;

use dalembert_runtime::system::{ContactSet, Note};
use dalembert_runtime::{listed, readable};
use serde::Serialize;

use crate::text::counted;
use crate::{Error, Model, Options};

/// What `dalembert check` reports. It displays as that command's text, and serialises as its JSON.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Check {
    /// The model's name.
    pub model: String,
    /// How many coordinates it has. An orientation counts once.
    pub coordinates: usize,
    /// How many constraints.
    pub constraints: usize,
    /// How many pairs of things that can touch.
    pub contacts: usize,
    /// How many first-order states.
    pub states: usize,
    /// How many events.
    pub events: usize,
    /// How many parameters.
    pub parameters: usize,
    /// See [`Mobility`](crate::Mobility).
    pub degrees_of_freedom: usize,
    /// See [`Mobility`](crate::Mobility).
    pub redundant_constraints: usize,
    /// The constraints that have redundant equations.
    pub redundant_in: Vec<String>,
    /// Further lines, such as each run of cable with its length.
    pub notes: Vec<String>,
}

impl Model {
    /// Assembles the start, and counts the model's parts and its degrees of freedom there.
    pub fn check(&self, options: &Options) -> Result<Check, Error> {
        let (description, start) = (&self.system.description, self.start(options)?.inner);
        let (values, mobility) = (start.columns().map_err(Error::input)?, start.mobility().map_err(Error::input)?);
        let cables = description.contacts.iter().filter(|contact| contact.cable).count();
        let pairs: usize = description.collisions.sets.iter().map(ContactSet::pair_count).sum();
        let note = |note: &Note| match note.column {
            Some(column) => {
                format!("{} {} {}", note.text, readable(values[column], 6), description.columns[column].unit)
            }
            None => note.text.clone(),
        };
        Ok(Check {
            model: description.name.clone(),
            coordinates: description.coordinates.len(),
            constraints: description.constraints.len(),
            contacts: description.contacts.len() - cables + pairs,
            states: description.states.len(),
            events: description.events.len(),
            parameters: description.parameters.len(),
            degrees_of_freedom: mobility.degrees_of_freedom,
            redundant_constraints: mobility.redundant_rows,
            redundant_in: mobility.redundant_in,
            notes: description.notes.iter().map(note).collect(),
        })
    }
}

impl fmt::Display for Check {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let always = [("coordinate", self.coordinates), ("constraint", self.constraints), ("contact", self.contacts)];
        let others = [("state", self.states), ("event", self.events), ("parameter", self.parameters)];
        let shown = always.into_iter().chain(others.into_iter().filter(|(_, count)| *count > 0));
        let counts = Vec::from_iter(shown.map(|(thing, count)| counted(count as u64, thing))).join(", ");
        let free = counted(self.degrees_of_freedom as u64, "degree");
        write!(f, "{}: ok; {counts}\n  {free} of freedom, ", self.model)?;
        match self.redundant_constraints {
            0 => f.write_str("no redundant constraints")?,
            count => {
                let names = listed(self.redundant_in.iter().map(String::as_str));
                write!(f, "{} (in {names})", counted(count as u64, "redundant constraint"))?;
            }
        }
        self.notes.iter().try_for_each(|note| write!(f, "\n  {note}"))
    }
}
