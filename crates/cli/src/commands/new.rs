//! `dalembert new`

use clap::builder::PossibleValuesParser;
use dalembert::{Error, Example};
use serde_json::{Value, json};

use crate::Console;

#[derive(clap::Args)]
pub(super) struct New {
    /// The model or part to copy, with its data files; without it, the gallery and the parts are listed
    #[arg(value_parser = PossibleValuesParser::new(Example::all().iter().map(Example::name)), hide_possible_values = true)]
    name: Option<String>,
}

impl New {
    pub(super) fn execute(self, console: &Console) -> Result<(), Error> {
        let Some(name) = self.name else { return list(console) };
        let paths = Vec::from_iter(Example::named(&name)?.copy_to("")?.iter().map(|path| path.display().to_string()));
        let text = format!("wrote {}\nRun it with `dalembert run {name}.yaml`.", paths.join(", "));
        console.answer(&json!({"status": "ok", "files": paths}), text);
        Ok(())
    }
}

fn list(console: &Console) -> Result<(), Error> {
    let mut lists = [Vec::new(), Vec::new()];
    for example in Example::all() {
        lists[usize::from(example.is_part())].push((example.name(), example.description()?));
    }
    let [models, parts]: [Value; 2] = lists
        .each_ref()
        .map(|list| list.iter().map(|(name, description)| json!({"name": name, "description": description})).collect());
    let document = json!({"models": models, "parts": parts});
    let [models, parts] = lists.each_ref().map(|list| {
        let width = list.iter().map(|(name, _)| name.len()).max().unwrap_or(0);
        String::from_iter(list.iter().map(|(name, description)| format!("  {name:width$}  {}\n", description.trim())))
    });
    let text = format!(
        "{models}\nAny model can use these parts by name, as in `parts: {{motor: {{use: dc_motor}}}}`:\n{parts}\n\
         Copy one here with `dalembert new NAME`."
    );
    console.answer(&document, text);
    Ok(())
}
