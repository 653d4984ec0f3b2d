//! A folder of one's own to work in.

use std::fs;
use std::path::PathBuf;

use serde_json::Value;
use tempfile::TempDir;

use crate::binary::{Ended, checkout, dalembert, files_in};

/// x = cos t.
pub(crate) const OSCILLATOR: &str = "
coordinates: {x: 1}
frames: {ball: {translate: [x, 0]}}
bodies: {ball: {mass: 1}}
potential_energy: x^2 / 2
";

pub(crate) struct Desk(pub TempDir);

impl Desk {
    pub(crate) fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    /// With this text as `m.yaml`.
    pub(crate) fn with_model(text: &str) -> Self {
        let desk = Self::new();
        desk.write("m.yaml", text);
        desk
    }

    /// With a copy of `models/`.
    pub(crate) fn with_gallery() -> Self {
        let (desk, root) = (Self::new(), checkout(""));
        for file in files_in(&checkout("models")) {
            desk.write(file.strip_prefix(&root).unwrap().to_str().unwrap(), fs::read(&file).unwrap());
        }
        desk
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub(crate) fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), bytes).unwrap();
    }

    pub(crate) fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// The paths of all the files under a folder, from there.
    pub(crate) fn list(&self, folder: &str) -> Vec<String> {
        let folder = self.path(folder);
        files_in(&folder)
            .iter()
            .map(|file| file.strip_prefix(&folder).unwrap().to_str().unwrap().replace('\\', "/"))
            .collect()
    }

    /// The rows of a table of numbers, each of which must be whole.
    pub(crate) fn rows(&self, name: &str) -> Vec<Vec<f64>> {
        assert!(self.read(name).ends_with('\n'));
        let numbers = |row: csv::StringRecord| row.iter().map(|cell| cell.parse().unwrap()).collect();
        csv::Reader::from_path(self.path(name)).unwrap().records().map(Result::unwrap).map(numbers).collect()
    }

    /// Runs `dalembert` with these arguments, written as in a shell.
    pub(crate) fn run(&self, arguments: &str) -> Ended {
        dalembert(self.0.path(), &shlex::split(arguments).unwrap())
    }

    /// Runs a command that must succeed, and gives its JSON.
    pub(crate) fn json(&self, arguments: &str) -> Value {
        let ended = self.run(&format!("{arguments} --json"));
        assert_eq!(ended.status, 0, "{arguments}: {}", ended.stderr);
        serde_json::from_str(&ended.stdout).unwrap()
    }

    /// Runs a command that must be refused as bad input, with these words in its message.
    pub(crate) fn refused(&self, arguments: &str, words: &str) {
        let ended = self.run(&format!("{arguments} --json"));
        assert!(ended.status == 2 && ended.stderr.contains(words), "{arguments}: {ended:?}");
        let document: Value = serde_json::from_str(&ended.stdout).unwrap();
        assert!(document["status"] == "failed" && document["errors"][0]["message"].is_string());
    }
}
