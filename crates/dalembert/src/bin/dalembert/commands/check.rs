//! `dalembert check`

use dalembert_report::{Console, Failure, readable};
use dalembert_runtime::system::Note;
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
        let (description, values) = (&loaded.system.description, loaded.start(console)?.columns()?);
        let cables = description.contacts.iter().filter(|contact| contact.cable).count();
        let counts = [
            ("coordinate", description.coordinates.len()),
            ("constraint", description.constraints.len()),
            ("contact", description.contacts.len() - cables),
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
        document.extend([("notes".into(), notes.clone().into()), ("warnings".into(), console.warnings().into())]);
        console.answer(&document, || {
            let shown = counts.iter().enumerate().filter(|(index, (_, count))| *index < 3 || *count > 0);
            let counted =
                shown.map(|(_, (thing, count))| format!("{count} {thing}{}", if *count == 1 { "" } else { "s" }));
            let first = format!("{}: ok; {}", description.name, counted.collect::<Vec<_>>().join(", "));
            notes.iter().fold(first, |text, note| text + "\n  " + note)
        });
        Ok(())
    }
}
