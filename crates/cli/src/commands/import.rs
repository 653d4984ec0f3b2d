//! `dalembert import`

use std::path::PathBuf;

use dalembert::{Error, Urdf};
use serde_json::json;

use crate::Console;

#[derive(clap::Args)]
pub(super) struct Import {
    /// The URDF file; expand xacro first
    robot: PathBuf,
    /// The model file to write, after copying any other of that name to NAME.old.yaml; without it, the model is printed
    #[arg(long, value_name = "MODEL")]
    out: Option<PathBuf>,
    /// Make the joints' position limits into contacts
    #[arg(long)]
    limits: bool,
    /// Let the root link move freely
    #[arg(long)]
    floating: bool,
    /// Keep the links' collision shapes
    #[arg(long)]
    collisions: bool,
    /// Add a rough floor at z = 0, which those shapes meet
    #[arg(long, requires = "collisions")]
    floor: bool,
}

impl Import {
    pub(super) fn execute(self, console: &Console) -> Result<(), Error> {
        let urdf = Urdf::new(self.robot)
            .limits(self.limits)
            .floating(self.floating)
            .collisions(self.collisions)
            .floor(self.floor);
        let imported = self.out.as_ref().map_or_else(|| urdf.import(), |out| urdf.import_to(out))?;
        console.warn(&imported.warnings);
        let mut document = json!({"status": "ok", "notes": imported.notes, "warnings": []});
        let Some(out) = self.out.map(|out| out.display().to_string()) else {
            document["model"] = imported.yaml.as_str().into();
            console.answer_with_warnings(document, imported.yaml);
            return Ok(());
        };
        document["files"] = json!([out]);
        console.answer_with_warnings(document, [imported.notes, vec![format!("wrote {out}")]].concat().join("\n"));
        Ok(())
    }
}
