//! The shared libraries that a unit carries: our own, and any that are taken from units made on other platforms.
//! A library knows nothing of any one model, so it serves all units of its release.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::env::consts::{ARCH, OS};
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use dalembert_diagnostic::Diagnostic;
use zip::ZipArchive;

use crate::Fmi;

/// What made a unit. The archive's comment says so too.
pub(crate) const TOOL: &str = concat!("dalembert ", env!("CARGO_PKG_VERSION"));

const MOST_BYTES: u64 = 256 << 20;

/// The names of FMI 3.0 and of FMI 2.0 for one platform. The latter has none for ARM but on macOS, where it does not
/// tell processors apart; importers use the name of 3.0 for the rest.
const NAMES: [[&str; 2]; 6] = [
    ["x86_64-linux", "linux64"],
    ["x86-linux", "linux32"],
    ["x86_64-windows", "win64"],
    ["x86-windows", "win32"],
    ["aarch64-darwin", "darwin64"],
    ["x86_64-darwin", "darwin64"],
];

/// By the name that FMI 3.0 has for each platform.
pub struct Libraries(BTreeMap<String, Cow<'static, [u8]>>);

/// A library in its place in the archive.
pub(crate) struct Binary<'a> {
    pub(crate) platform: &'a str,
    pub(crate) path: String,
    pub(crate) bytes: &'a [u8],
}

impl Libraries {
    /// That of this platform alone.
    pub fn own() -> Self {
        let platform = format!("{ARCH}-{}", if OS == "macos" { "darwin" } else { OS });
        Self([(platform, Cow::from(&include_bytes!(env!("DALEMBERT_FMU_LIBRARY"))[..]))].into())
    }

    /// Adds those of another unit, for the platforms that there is none for yet.
    pub fn borrow_from(&mut self, unit: &Path) -> Result<(), Diagnostic> {
        let refusal = |cause: String| {
            let error = Diagnostic::error(format!("cannot take libraries from `{}`: {cause}", unit.display()));
            error.remedy(format!("export any model with {TOOL} on the other platform, and name that unit"))
        };
        let read = |libraries: &mut Self| -> io::Result<()> {
            let mut archive = ZipArchive::new(File::open(unit)?)?;
            let comment = String::from_utf8_lossy(archive.comment()).into_owned();
            let mut lines = comment.lines();
            if lines.next() != Some(TOOL) {
                return Err(io::Error::other(format!("it was not made by {TOOL}")));
            }
            for (platform, path) in lines.filter_map(|line| line.split_once(' ')) {
                let mut bytes = Vec::new();
                let is_name = platform.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_".contains(&byte));
                if !is_name || archive.by_name(path)?.take(MOST_BYTES).read_to_end(&mut bytes)? as u64 == MOST_BYTES {
                    return Err(io::Error::other("it is damaged"));
                }
                libraries.0.entry(platform.into()).or_insert(bytes.into());
            }
            Ok(())
        };
        read(self).map_err(|error| refusal(error.to_string()))
    }

    pub(crate) fn files(&self, fmi: Fmi, identifier: &str) -> Result<Vec<Binary<'_>>, Diagnostic> {
        let mut files: Vec<Binary> = Vec::new();
        for (platform, bytes) in &self.0 {
            let older = NAMES.iter().find(|names| names[0] == platform && fmi == Fmi::Two);
            let ending = match platform.rsplit('-').next() {
                Some("windows") => "dll",
                Some("darwin") => "dylib",
                _ => "so",
            };
            let path = format!("binaries/{}/{identifier}.{ending}", older.map_or(platform.as_str(), |names| names[1]));
            if let Some(Binary { platform: other, .. }) = files.iter().find(|file| file.path == path) {
                let error = Diagnostic::error(format!("FMI 2.0 cannot tell {other} from {platform}"));
                return Err(error.remedy("use FMI 3.0, or make a unit for each"));
            }
            files.push(Binary { platform, path, bytes });
        }
        Ok(files)
    }

    /// As FMI 3.0 names them, such as `x86_64-linux`.
    pub fn platforms(&self) -> Vec<String> {
        self.0.keys().cloned().collect()
    }
}
