//! `dalembert new`

use std::cell::RefCell;
use std::io::ErrorKind;
use std::path::Path;

use clap::builder::PossibleValuesParser;
use dalembert_gallery::FILES;
use dalembert_model::Model;
use dalembert_report::{Console, Failure, write_atomically};
use dalembert_runtime::system::Diagnostic;
use serde_json::{Value, json};

use crate::text::table;

type File = (&'static str, &'static [u8]);

#[derive(clap::Args)]
pub(crate) struct New {
    /// The model to copy, with its data files; without it, the gallery is listed
    #[arg(value_parser = PossibleValuesParser::new(names()), hide_possible_values = true)]
    name: Option<String>,
}

impl New {
    pub(crate) fn execute(self, console: &Console) -> Result<(), Failure> {
        self.name.map_or_else(|| list(console), |name| copy(&name, console))
    }
}

fn names() -> impl Iterator<Item = &'static str> {
    FILES.iter().filter_map(|file| file.0.strip_suffix(".yaml"))
}

/// A model of the gallery and all its files, its own first.
fn read(name: &str) -> Result<(Model, Vec<File>), Vec<Diagnostic>> {
    let files = RefCell::new(Vec::new());
    let open = |path: &str| {
        let file = FILES.iter().find(|file| Path::new(file.0) == Path::new(path)).ok_or(ErrorKind::NotFound)?;
        files.borrow_mut().push(*file);
        Ok(file.1.to_vec())
    };
    let path = format!("{name}.yaml");
    let bytes: std::io::Result<Vec<u8>> = open(&path);
    let model = dalembert_model::parse_with(&String::from_utf8_lossy(&bytes.unwrap_or_default()), &path, &open)?;
    Ok((model, files.into_inner()))
}

fn list(console: &Console) -> Result<(), Failure> {
    let mut models = names().map(|name| Ok((name, read(name)?.0.description))).collect::<Result<Vec<_>, Failure>>()?;
    models.sort();
    let entries: Value =
        models.iter().map(|(name, description)| json!({"name": name, "description": description})).collect();
    console.answer(&json!({"models": entries}), || {
        let rows = models.iter().map(|(name, description)| vec![name.to_string(), description.trim().into()]);
        format!("{}\nCopy one here with `dalembert new NAME`.", table(rows))
    });
    Ok(())
}

fn copy(name: &str, console: &Console) -> Result<(), Failure> {
    let (_, files) = read(name)?;
    let is_there = |file: &&File| Path::new(file.0).symlink_metadata().is_ok();
    let differs = |file: &&File| !std::fs::read(file.0).is_ok_and(|bytes| bytes == file.1);
    if let Some((path, _)) = files.iter().filter(is_there).find(differs) {
        let error = Diagnostic::error(format!("`{path}` is already here, and differs from the gallery's"));
        return Err(error.remedy("rename it, or copy the model into another folder").into());
    }
    files
        .iter()
        .filter(|file| !is_there(file))
        .try_for_each(|(path, bytes)| write_atomically(Path::new(path), bytes))?;
    let paths: Vec<&str> = files.iter().map(|file| file.0).collect();
    console.answer(&json!({"status": "ok", "files": paths}), || {
        format!("wrote {}\nRun it with `dalembert run {name}.yaml`.", paths.join(", "))
    });
    Ok(())
}
