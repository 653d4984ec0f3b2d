//! `dalembert import`

use std::path::{Path, PathBuf};

use dalembert_model::{UrdfOptions, import_urdf};
use dalembert_report::{Console, Failure, write_atomically};
use dalembert_runtime::system::Diagnostic;
use serde_json::json;

#[derive(clap::Args)]
pub(crate) struct Import {
    /// The URDF file; expand xacro first
    robot: PathBuf,
    /// The model file to write; without it, the model is printed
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
    pub(crate) fn execute(self, console: &Console) -> Result<(), Failure> {
        let Self { limits, floating, collisions, floor, .. } = self;
        let folder = self.out.as_deref().and_then(Path::parent);
        let imported = import_urdf(&self.robot, UrdfOptions { limits, floating, collisions, floor, folder })?;
        console.warn(&imported.warnings);
        let mut document = json!({"status": "ok", "notes": imported.notes, "warnings": console.warnings()});
        let Some(out) = self.out else {
            document["model"] = imported.yaml.as_str().into();
            console.answer(&document, || imported.yaml.trim_end());
            return Ok(());
        };
        if out.canonicalize().is_ok_and(|out| self.robot.canonicalize().is_ok_and(|robot| robot == out)) {
            let error = Diagnostic::error("`--out` names the URDF file itself");
            return Err(error.remedy("give the model a name of its own, ending in .yaml").into());
        }
        write_atomically(&out, imported.yaml.as_bytes())?;
        document["files"] = json!([out.display().to_string()]);
        console.answer(&document, || [imported.notes, vec![format!("wrote {}", out.display())]].concat().join("\n"));
        Ok(())
    }
}
