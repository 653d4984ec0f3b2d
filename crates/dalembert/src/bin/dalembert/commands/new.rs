//! `dalembert new`

use std::cell::RefCell;
use std::io::ErrorKind;
use std::path::Path;

use clap::builder::PossibleValuesParser;
use dalembert_gallery::FILES;
use dalembert_model::{Model, PARTS};
use dalembert_report::{Console, Failure, write_atomically};
use dalembert_runtime::system::Diagnostic;
use serde_json::{Value, json};

use crate::text::table;

type File = (String, &'static [u8]);

#[derive(clap::Args)]
pub(crate) struct New {
    /// The model or part to copy, with its data files; without it, the gallery and the parts are listed
    #[arg(value_parser = PossibleValuesParser::new(models().chain(parts())), hide_possible_values = true)]
    name: Option<String>,
}

impl New {
    pub(crate) fn execute(self, console: &Console) -> Result<(), Failure> {
        self.name.map_or_else(|| list(console), |name| copy(&name, console))
    }
}

fn models() -> impl Iterator<Item = &'static str> {
    FILES.iter().filter_map(|file| file.0.strip_suffix(".yaml"))
}

fn parts() -> impl Iterator<Item = &'static str> {
    PARTS.iter().map(|part| part.0)
}

/// A model of the gallery or a part of the library, and all its files, its own first.
fn read(name: &str) -> Result<(Model, Vec<File>), Vec<Diagnostic>> {
    let files = RefCell::new(Vec::new());
    let open = |path: &str| {
        let part = PARTS.iter().find(|part| path.strip_suffix(".yaml") == Some(part.0)).map(|part| part.1.as_bytes());
        let bytes = FILES.iter().find(|file| Path::new(file.0) == Path::new(path)).map(|file| file.1).or(part);
        files.borrow_mut().extend(bytes.map(|bytes| (path.to_owned(), bytes)));
        Ok(bytes.ok_or(ErrorKind::NotFound)?.to_vec())
    };
    let path = format!("{name}.yaml");
    let bytes: std::io::Result<Vec<u8>> = open(&path);
    let model = dalembert_model::parse_with(&String::from_utf8_lossy(&bytes.unwrap_or_default()), &path, &open)?;
    Ok((model, files.into_inner()))
}

/// Each name with its description, in order.
fn described(names: impl Iterator<Item = &'static str>) -> Result<Vec<(&'static str, String)>, Failure> {
    let mut entries = names.map(|name| Ok((name, read(name)?.0.description))).collect::<Result<Vec<_>, Failure>>()?;
    entries.sort();
    Ok(entries)
}

fn list(console: &Console) -> Result<(), Failure> {
    let lists = [described(models())?, described(parts())?];
    let [models, parts]: [Value; 2] = lists
        .each_ref()
        .map(|list| list.iter().map(|(name, description)| json!({"name": name, "description": description})).collect());
    console.answer(&json!({"models": models, "parts": parts}), || {
        let [models, parts] = lists.each_ref().map(|list| {
            table(list.iter().map(|(name, description)| vec![name.to_string(), description.trim().into()]))
        });
        format!(
            "{models}\nAny model can use these parts by name, as in `parts: {{motor: {{use: dc_motor}}}}`:\n{parts}\n\
             Copy one here with `dalembert new NAME`."
        )
    });
    Ok(())
}

fn copy(name: &str, console: &Console) -> Result<(), Failure> {
    let (_, files) = read(name)?;
    let is_there = |file: &&File| Path::new(&file.0).symlink_metadata().is_ok();
    let differs = |file: &&File| !std::fs::read(&file.0).is_ok_and(|bytes| bytes == file.1);
    if let Some((path, _)) = files.iter().filter(is_there).find(differs) {
        let error = Diagnostic::error(format!("`{path}` is already here, and differs from the gallery's"));
        return Err(error.remedy("rename it, or copy the model into another folder").into());
    }
    files
        .iter()
        .filter(|file| !is_there(file))
        .try_for_each(|(path, bytes)| write_atomically(Path::new(path), bytes))?;
    let paths: Vec<&str> = files.iter().map(|file| &*file.0).collect();
    console.answer(&json!({"status": "ok", "files": paths}), || {
        format!("wrote {}\nRun it with `dalembert run {name}.yaml`.", paths.join(", "))
    });
    Ok(())
}
