//! Where the files that a URDF names lie, by the rules of ROS.

use std::{
    collections::{HashMap, VecDeque},
    env,
    path::{Component, Path, PathBuf},
};

use super::xml;
use crate::{
    limits,
    text::{self, Report, Source},
};

/// The search below `ROS_PACKAGE_PATH` ends after this many folders.
const MOST_FOLDERS: usize = 50_000;

pub(super) struct Packages {
    /// That of the URDF file.
    folder: PathBuf,
    /// The packages of `ROS_PACKAGE_PATH` by name, once they are needed.
    crawled: Option<HashMap<String, PathBuf>>,
    /// The folders that each package may be, the likeliest first.
    known: HashMap<String, Vec<PathBuf>>,
}

impl Packages {
    pub(super) fn new(urdf: &Path) -> Self {
        Self { folder: resolved(urdf.parent().unwrap_or(urdf)), crawled: None, known: HashMap::new() }
    }

    /// The file that a `filename` names, if it is there.
    pub(super) fn find(&mut self, name: &str) -> Option<PathBuf> {
        let found = match ["package://", "model://"].iter().find_map(|scheme| name.strip_prefix(scheme)) {
            Some(rest) => {
                let (package, inner) = rest.split_once('/')?;
                if !self.known.contains_key(package) {
                    let folders = self.candidates(package);
                    self.known.insert(package.to_owned(), folders);
                }
                self.known[package].iter().map(|it| it.join(inner.trim_start_matches('/'))).find(|it| it.is_file())?
            }
            None => Some(self.folder.join(name.strip_prefix("file://").unwrap_or(name))).filter(|it| it.is_file())?,
        };
        // The file itself may be a link to one with another ending.
        Some(resolved(found.parent()?).join(found.file_name()?))
    }

    /// What the environment says comes first, as in ROS. Then comes what lies around the URDF file.
    fn candidates(&mut self, package: &str) -> Vec<PathBuf> {
        let crawled = self.crawled.get_or_insert_with(crawl).get(package).cloned();
        let listed = listed("ROS_PACKAGE_PATH").into_iter().map(|folder| folder.join(package));
        let installed = self::listed("AMENT_PREFIX_PATH").into_iter().map(|prefix| prefix.join("share").join(package));
        let is_it =
            |folder: &&Path| folder.ends_with(package) || package_name(folder).is_some_and(|name| name == package);
        let above = self.folder.ancestors().filter(is_it).map(Path::to_owned);
        let beside = self.folder.ancestors().map(|folder| folder.join(package));
        crawled.into_iter().chain(listed).chain(installed).chain(above).chain(beside).filter(|it| it.is_dir()).collect()
    }
}

fn listed(variable: &str) -> Vec<PathBuf> {
    env::split_paths(&env::var_os(variable).unwrap_or_default()).filter(|it| !it.as_os_str().is_empty()).collect()
}

/// A package may lie at any depth below an entry of the path, but not within another. The earlier entry wins.
fn crawl() -> HashMap<String, PathBuf> {
    let (mut packages, mut visits) = (HashMap::new(), 0..MOST_FOLDERS);
    for root in listed("ROS_PACKAGE_PATH") {
        let mut pending = VecDeque::from([root]);
        while let Some((folder, _)) = pending.pop_front().zip(visits.next()) {
            if let Some(name) = package_name(&folder) {
                packages.entry(name).or_insert(folder);
                continue;
            }
            let entries = folder.read_dir().into_iter().flatten().flatten();
            let shown = entries.filter(|entry| !entry.file_name().as_encoded_bytes().starts_with(b"."));
            let mut folders: Vec<PathBuf> = shown.map(|entry| entry.path()).filter(|path| path.is_dir()).collect();
            folders.sort();
            pending.extend(folders);
        }
    }
    packages
}

/// What the folder's `package.xml` calls it.
fn package_name(folder: &Path) -> Option<String> {
    let manifest = Some(folder.join("package.xml")).filter(|path| path.is_file())?;
    let source = Source::new("", text::decode("", &text::read(&manifest, limits::FILE_BYTES).ok()?).ok()?);
    let root = xml::parse(&mut Report::new(&source))?;
    let (name, _) = source.text()[root.child("name")?.span.end as usize..].split_once('<')?;
    Some(name.trim().to_owned())
}

/// Absolute, and free of links as far as it exists.
fn resolved(folder: &Path) -> PathBuf {
    let mut path = PathBuf::new();
    for part in env::current_dir().unwrap_or_default().join(folder).components() {
        match part {
            Component::ParentDir => _ = path.pop(),
            _ => path.push(part),
        }
        path = path.canonicalize().unwrap_or(path);
    }
    path
}

/// The way to a file that [`Packages::find`] gave, from a folder that need not exist yet. It is absolute if the two
/// share only the root.
pub(super) fn relative(file: &Path, from: &Path) -> PathBuf {
    let from = resolved(from);
    let Some((ups, shared)) =
        from.ancestors().enumerate().find(|(_, it)| it.parent().is_some() && file.starts_with(it))
    else {
        return file.to_owned();
    };
    std::iter::repeat_n(Component::ParentDir, ups).chain(file.components().skip(shared.components().count())).collect()
}
