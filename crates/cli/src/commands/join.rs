//! `dalembert join`

use std::path::PathBuf;

use dalembert::{Error, join_shards};
use serde_json::json;

use crate::Console;

#[derive(clap::Args)]
pub(super) struct Join {
    /// The folders that hold the shards, or that hold their folders
    #[arg(value_name = "FOLDER", required = true)]
    folders: Vec<PathBuf>,
    /// The folder for sweep.csv [default: the FOLDER if there is one, or else the current folder]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
}

impl Join {
    pub(super) fn execute(self, console: &Console) -> Result<(), Error> {
        let usual = if let [folder] = &self.folders[..] { folder.clone() } else { ".".into() };
        let joined = join_shards(&self.folders, self.out.unwrap_or(usual))?;
        console.answer(&json!(joined), &joined);
        Ok(())
    }
}
