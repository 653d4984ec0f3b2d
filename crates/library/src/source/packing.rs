//! A model with all its files, as bytes: one line of JSON, and then the files one after another.

use std::path::PathBuf;
use std::sync::Arc;

use dalembert_model::Bundle;
use dalembert_runtime::system::Diagnostic;
use serde::{Deserialize, Serialize};

use super::Source;
use crate::options::Assignment;
use crate::{Error, Model, Options};

const FORMAT: &str = "dalembert model";
const VERSION: u64 = 1;

#[derive(Serialize, Deserialize)]
struct Version {
    format: String,
    version: u64,
}

#[derive(Serialize, Deserialize)]
struct Header {
    #[serde(flatten)]
    version: Version,
    file: String,
    text: String,
    folder: String,
    /// The path and the length of each.
    files: Vec<(String, usize)>,
    without: Vec<String>,
    values: Vec<Assignment>,
    eager_mass: bool,
}

impl Model {
    /// Its text, its data files and its values, as bytes for [`Model::unpack`] in another process or on another
    /// machine. Later releases can read them too.
    pub fn pack(&self) -> Result<Vec<u8>, Error> {
        let origin = self.origin()?;
        let Source { bundle, without, eager_mass, .. } = &*origin.source;
        let header = Header {
            version: Version { format: FORMAT.into(), version: VERSION },
            file: bundle.file.clone(),
            text: bundle.text.to_string(),
            folder: portable(&bundle.folder),
            files: bundle.files.iter().map(|(path, bytes)| (portable(path), bytes.len())).collect(),
            without: without.clone(),
            values: origin.values.to_vec(),
            eager_mass: *eager_mass,
        };
        let mut bytes = serde_json::to_vec(&header).expect("a header has only text and numbers");
        bytes.push(b'\n');
        bundle.files.values().for_each(|file| bytes.extend_from_slice(file));
        Ok(bytes)
    }

    /// Derives a model that was [packed](Self::pack). It needs none of its files.
    pub fn unpack(bytes: &[u8]) -> Result<Self, Error> {
        let damaged =
            || Error::input(Diagnostic::error("this is not a packed model, or it is damaged").remedy("pack it again"));
        let (line, mut rest) = bytes.split_at(bytes.iter().position(|&byte| byte == b'\n').ok_or_else(damaged)? + 1);
        let Version { version, .. } =
            serde_json::from_slice(line).ok().filter(|it: &Version| it.format == FORMAT).ok_or_else(damaged)?;
        if version != VERSION {
            let error = Diagnostic::error(format!(
                "the packed model has version {version}, and this program reads version {VERSION}"
            ));
            return Err(Error::input(error.remedy("use the release of dalembert that wrote it, or a later one")));
        }
        let Header { file, text, folder, files, without, values, eager_mass, .. } =
            serde_json::from_slice(line).map_err(|_| damaged())?;
        let mut bundle = Bundle::new(&file, &text, folder.as_ref());
        for (path, length) in files {
            bundle.files.insert(PathBuf::from(path), Arc::new(rest.split_off(..length).ok_or_else(damaged)?.to_vec()));
        }
        if !rest.is_empty() {
            return Err(damaged());
        }
        Source { is_file: true, without, eager_mass, ..Source::of(bundle) }.derive_over(&values, &Options::new())
    }
}

/// Every system takes `/` between the parts of a path.
fn portable(path: &std::path::Path) -> String {
    path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
}
