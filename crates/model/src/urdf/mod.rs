//! Imports a URDF robot as the text of a model.

mod floor;
mod geometry;
mod names;
mod packages;
mod robot;
mod shapes;
mod write;
mod xml;

use std::{
    collections::BTreeMap,
    fs, io,
    path::{Path, PathBuf},
};

use dalembert_diagnostic::Diagnostic;

use self::{
    robot::{Joint, Motion, Robot},
    xml::Element,
};
use crate::{
    limits,
    text::{self, Report, Source, quoted},
};

/// What to make of a robot.
#[derive(Clone, Copy, Debug, Default)]
pub struct UrdfOptions<'a> {
    /// Joint limits become contacts.
    pub limits: bool,
    /// The root link moves freely.
    pub floating: bool,
    /// The links keep their collision shapes.
    pub collisions: bool,
    /// Those shapes meet a rough floor at z = 0.
    pub floor: bool,
    /// Where the model will lie, so that it finds its meshes; by default the working folder.
    pub folder: Option<&'a Path>,
}

/// An imported robot.
#[derive(Clone, Debug)]
pub struct Imported {
    /// The text of a model, which the reader accepts.
    pub yaml: String,
    /// What was left out or renamed. They also head the text, as comments.
    pub notes: Vec<String>,
    /// What is doubtful in the file.
    pub warnings: Vec<Diagnostic>,
}

/// Imports a URDF file.
pub fn import_urdf(path: &Path, options: UrdfOptions) -> Result<Imported, Vec<Diagnostic>> {
    let bytes = text::read(path, limits::FILE_BYTES).map_err(|error| vec![error])?;
    parse_urdf(&bytes, &path.display().to_string(), options)
}

/// Imports the bytes of a URDF file. `file` is for messages, and tells where its meshes are.
pub fn parse_urdf(bytes: &[u8], file: &str, options: UrdfOptions) -> Result<Imported, Vec<Diagnostic>> {
    let source = Source::new(file, text::decode(file, bytes).map_err(|error| vec![error])?);
    let mut report = Report::new(&source);
    let made = xml::parse(&mut report).and_then(|root| model(&root, options, &mut report));
    let warnings = report.finish()?;
    let (yaml, notes, meshes) = made.expect("a failed import is reported");
    // What is written must read back.
    let read = |name: &str| meshes.get(name).map_or(Err(io::ErrorKind::NotFound.into()), fs::read);
    crate::parse_with(&yaml, "the imported model", &read)?;
    Ok(Imported { yaml, notes, warnings })
}

/// Whether a text is XML and not YAML, in which only the merge key `<<` begins in this way.
pub(crate) fn is_xml(text: &str) -> bool {
    text.trim_start().strip_prefix('<').is_some_and(|rest| !rest.starts_with('<'))
}

/// The text of the model for a robot that is run with no import, and what its user must be told.
pub(crate) fn as_model(text: &str, file: &str) -> Result<(String, Vec<Diagnostic>), Vec<Diagnostic>> {
    let Imported { yaml, notes, mut warnings } = parse_urdf(text.as_bytes(), file, UrdfOptions::default())?;
    if !notes.is_empty() {
        let warning = Diagnostic::warning(format!("`{file}` is imported with a fixed base:\n  {}", notes.join("\n  ")));
        warnings
            .push(warning.remedy("`dalembert import` has flags to keep more, and writes a model that you can edit"));
    }
    Ok((yaml, warnings))
}

/// The text, its notes, and the file that each of its meshes names.
type Written = (String, Vec<String>, BTreeMap<String, PathBuf>);

fn model(root: &Element, mut options: UrdfOptions, report: &mut Report) -> Option<Written> {
    let robot = robot::read(root, report)?;
    let mut notes = left_out(root, &robot, options);
    let unexpanded = Vec::from_iter(root.descendants().into_iter().filter(|it| it.name.starts_with("xacro:")));
    if let [first, others @ ..] = &unexpanded[..] {
        let others =
            if others.is_empty() { String::new() } else { format!(", nor are {} more xacro tags", others.len()) };
        let tag = quoted(&format!("<{}>", first.name));
        let cause = format!("{tag} is not expanded{others}, so links, joints or masses may be missing");
        report.warning(first.span, cause, "expand the file with xacro first");
    }
    let mut from_root = robot.joints.iter().filter(|joint| joint.parent == robot.root).peekable();
    if options.floating
        && !robot.links[robot.root].is_body()
        && from_root.peek().is_some()
        && from_root.all(|joint| joint.motion == Motion::Floating)
    {
        notes.push("The base floats already, so it gets no further coordinates.".to_owned());
        options.floating = false;
    }

    let (shapes, of_shapes) = match options.collisions {
        true => shapes::read(root, options, report),
        false => (robot.links.iter().map(|_| Vec::new()).collect(), Vec::new()),
    };
    notes.extend(of_shapes);
    let sections = write::sections(&robot, &shapes, options);
    if options.floor && !sections.has_floor {
        let cause = "no link that moves has a collision shape, so there is no floor";
        report.warning(root.span, cause, "add `<collision>` elements, or make their meshes available");
    }
    if !sections.sunk.is_empty() {
        let cause = format!(
            "the floor at z = 0 cuts {} at the start",
            Vec::from_iter(sections.sunk.iter().take(4).map(|it| quoted(it))).join(", ")
        );
        report.warning(root.span, cause, "use `--floating`, or in the model raise the base or change the start");
    }
    let within =
        limits::COORDINATES.check(sections.coordinate_count()).and(limits::FRAMES.check(sections.frame_count()));
    within.map_err(|refusal| report.add(root.span, refusal)).ok()?;
    if sections.coordinate_count() == 0 {
        report.error(root.span, "no joint of this robot moves", "use `--floating` to make it a free body");
        return None;
    }
    notes.extend(sections.renamed.iter().map(|(old, new)| format!("Renamed: {} is now `{new}`.", quoted(old))));
    notes.iter_mut().for_each(|note| *note = printable(note));
    let file = Path::new(report.source.name()).file_name().unwrap_or_default().to_string_lossy();
    let comments: String = notes.iter().map(|note| format!("# {note}\n")).collect();
    let description = printable(root.attribute("name").unwrap_or("A robot")).replace('\'', "''");
    let yaml = format!(
        "# Imported from {}.\n{comments}description: '{description}'\ngravity: [0, 0, -9.81]\n{}",
        printable(&file),
        sections.text()
    );
    let meshes = shapes.iter().flatten().filter_map(|shape| match &shape.solid {
        shapes::Solid::Mesh { file, .. } => Some((file.written.clone(), file.path.clone())),
        _ => None,
    });
    Some((yaml, notes, meshes.collect()))
}

/// One line of text that YAML accepts.
fn printable(text: &str) -> String {
    text.replace(|c: char| c.is_control() || c.is_whitespace() || matches!(c, '\u{fffe}' | '\u{ffff}'), " ")
}

fn left_out(root: &Element, robot: &Robot, options: UrdfOptions) -> Vec<String> {
    const IMPORTED: [&str; 10] =
        ["link", "joint", "inertial", "origin", "parent", "child", "axis", "dynamics", "limit", "mimic"];
    let mut counts: BTreeMap<&str, usize> = BTreeMap::new();
    let inner = root.all("link").chain(root.all("joint")).flat_map(|element| &element.children);
    for element in root.children.iter().chain(inner).filter(|element| !IMPORTED.contains(&element.name.as_str())) {
        *counts.entry(&element.name).or_default() += 1;
    }
    let mut notes = Vec::new();
    let shapes = ["visual", "collision"].map(|name| counts.remove(name).unwrap_or(0));
    if options.collisions {
        notes.extend((shapes[0] > 0).then(|| format!("Left out: visual geometry ({}).", shapes[0])));
    } else if shapes != [0, 0] {
        notes.push(format!("Left out: meshes and other geometry ({} visual, {} collision).", shapes[0], shapes[1]));
    }
    if !counts.is_empty() {
        let others: Vec<String> =
            counts.iter().take(50).map(|(name, count)| format!("{count} {}", quoted(&format!("<{name}>")))).collect();
        notes.push(format!("Left out: {}.", others.join(", ")));
    }
    if root
        .all("joint")
        .filter_map(|joint| joint.child("limit"))
        .any(|limit| limit.attribute("effort").or(limit.attribute("velocity")).is_some())
    {
        notes.push("Left out: limits of effort and velocity.".to_owned());
    }

    let mut of_joints = |what: &str, why: &str, applies: &dyn Fn(&Joint) -> bool| {
        const MOST_NAMED: usize = 4;
        let names: Vec<String> =
            robot.joints.iter().filter(|joint| applies(joint)).map(|joint| quoted(joint.name)).collect();
        match names.len() {
            0 => {}
            1..=MOST_NAMED => notes.push(format!("Left out: {what} of {}; {why}.", names.join(", "))),
            count => notes.push(format!("Left out: {what} of {count} joints; {why}.")),
        }
    };
    let has_range = |joint: &Joint| joint.limits[0] < joint.limits[1];
    of_joints("the position limits", "`--limits` makes them into contacts", &|joint| {
        !options.limits && has_range(joint) && joint.limits.iter().any(|limit| limit.is_finite())
    });
    of_joints("the position limits", "they leave no room to move", &|joint| !has_range(joint));
    of_joints("the dry friction", "it can be added under `frictions`", &|joint| {
        joint.friction != 0.0 && !joint.is_scalar()
    });
    of_joints("the dry friction", "it is negative", &|joint| joint.friction < 0.0 && joint.is_scalar());
    of_joints("the angular damping", "it can be added under `loads`", &|joint| {
        joint.damping != 0.0 && matches!(joint.motion, Motion::Spherical | Motion::Floating)
    });
    notes
}
