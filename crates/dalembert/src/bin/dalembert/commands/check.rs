//! `dalembert check`

use dalembert_report::{Console, Failure, readable};
use dalembert_runtime::system::{ContactSet, Note};
use dalembert_runtime::{Mobility, listed};
use serde_json::{Map, Value};

use crate::loading::ModelArgs;

#[derive(clap::Args)]
pub(crate) struct Check {
    #[command(flatten)]
    model: ModelArgs,
}

impl Check {
    pub(crate) fn execute(self, console: &Console) -> Result<(), Failure> {
        let loaded = self.model.load(console)?;
        let (description, simulation) = (&loaded.system.description, loaded.start(console)?);
        let (values, mobility) = (simulation.columns()?, simulation.mobility()?);
        let cables = description.contacts.iter().filter(|contact| contact.cable).count();
        let pairs: usize = description.collisions.sets.iter().map(ContactSet::pair_count).sum();
        let counts = [
            ("coordinate", description.coordinates.len()),
            ("constraint", description.constraints.len()),
            ("contact", description.contacts.len() - cables + pairs),
            ("state", description.states.len()),
            ("event", description.events.len()),
            ("parameter", description.parameters.len()),
        ];
        let note = |note: &Note| match note.column {
            Some(column) => {
                format!("{} {} {}", note.text, readable(values[column], 6), description.columns[column].unit)
            }
            None => note.text.clone(),
        };
        let notes: Vec<String> = description.notes.iter().map(note).collect();

        let mut document =
            Map::from_iter([("status".into(), Value::from("ok")), ("model".into(), description.name.clone().into())]);
        document.extend(counts.map(|(thing, count)| (format!("{thing}s"), count.into())));
        document.extend([
            ("degrees_of_freedom".into(), mobility.degrees_of_freedom.into()),
            ("redundant_constraints".into(), mobility.redundant_rows.into()),
            ("redundant_in".into(), mobility.redundant_in.clone().into()),
        ]);
        document.extend([("notes".into(), notes.clone().into()), ("warnings".into(), console.warnings().into())]);
        console.answer(&document, || {
            let shown = counts.iter().enumerate().filter(|(index, (_, count))| *index < 3 || *count > 0);
            let counted =
                shown.map(|(_, (thing, count))| format!("{count} {thing}{}", if *count == 1 { "" } else { "s" }));
            let first = format!("{}: ok; {}", description.name, counted.collect::<Vec<_>>().join(", "));
            notes.iter().fold(first + "\n  " + &freedom(&mobility), |text, note| text + "\n  " + note)
        });
        Ok(())
    }
}

fn freedom(Mobility { degrees_of_freedom, redundant_rows, redundant_in }: &Mobility) -> String {
    let plural = |count: usize| if count == 1 { "" } else { "s" };
    let free = format!("{degrees_of_freedom} degree{} of freedom", plural(*degrees_of_freedom));
    match *redundant_rows {
        0 => format!("{free}, no redundant constraints"),
        count => format!(
            "{free}, {count} redundant constraint{} (in {})",
            plural(count),
            listed(redundant_in.iter().map(String::as_str))
        ),
    }
}
