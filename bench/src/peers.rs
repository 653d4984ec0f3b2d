//! The Python environment in which the peers' scripts run.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use crate::Result;

/// Makes a virtual environment with the packages that the scripts need, unless it is there, and gives its Python.
pub(crate) fn environment(scripts: &Path, folder: &Path) -> Result<PathBuf> {
    let (python, requirements) = (folder.join("bin/python"), scripts.join("requirements.txt"));
    let (wanted, installed) = (std::fs::read(&requirements)?, folder.join("requirements.txt"));
    if std::fs::read(&installed).is_ok_and(|installed| installed == wanted) {
        return Ok(python);
    }
    eprintln!("installing the peers in {}", folder.display());
    let (mut make, mut install) = (Command::new("python3"), Command::new(&python));
    make.args(["-m", "venv"]).arg(folder);
    install.args(["-m", "pip", "install", "--quiet", "--only-binary", ":all:", "--requirement"]).arg(&requirements);
    for mut command in [make, install] {
        if !command.stdout(Stdio::null()).status().is_ok_and(|status| status.success()) {
            let remedy = "install Python 3.11 or later, name one that has them with --python, or pass --no-peers";
            return Err(format!("the peers could not be installed: {remedy}").into());
        }
    }
    std::fs::write(installed, wanted)?;
    Ok(python)
}
