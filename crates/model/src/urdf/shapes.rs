//! The collision shapes of a robot's links.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
    rc::Rc,
};

use super::{
    UrdfOptions,
    geometry::{self, Triple, Turn},
    packages::{self, Packages},
    printable,
    robot::Reader,
    xml::Element,
};
use crate::{
    Mesh,
    data::{hull, mesh},
    text::{self, Report, quoted},
};

/// More files than this are counted, and not listed.
const MOST_LISTED: usize = 100;

/// A shape, placed in its link.
pub(super) struct Shape {
    pub(super) solid: Solid,
    pub(super) offset: Triple,
    pub(super) turns: Vec<Turn>,
}

/// Cylinders and capsules lie along z, and are centred.
pub(super) enum Solid {
    Box(Triple),
    Sphere(f64),
    Cylinder {
        radius: f64,
        length: f64,
    },
    Capsule {
        radius: f64,
        length: f64,
    },
    Mesh {
        file: Rc<MeshFile>,
        scale: f64,
    },
    /// That of a mesh whose scale differs between the axes, which the model format cannot say.
    Hull(Vec<Triple>),
}

pub(super) struct MeshFile {
    /// As the model names it.
    pub(super) written: String,
    pub(super) path: PathBuf,
    hull: Mesh,
}

impl Shape {
    /// The least height of its points, where `up` is a unit vector of its link.
    pub(super) fn bottom(&self, up: Triple) -> f64 {
        let [x, y, z] = geometry::seen_after(up, &self.turns);
        let lowest = |points: &[Triple]| points.iter().map(|&it| geometry::dot(it, [x, y, z])).fold(f64::MAX, f64::min);
        geometry::dot(up, self.offset)
            + match &self.solid {
                Solid::Box(size) => -geometry::dot(*size, [x, y, z].map(f64::abs)) / 2.0,
                Solid::Sphere(radius) => -radius,
                Solid::Cylinder { radius, length } => -radius * x.hypot(y) - length * z.abs() / 2.0,
                Solid::Capsule { radius, length } => -radius - length * z.abs() / 2.0,
                Solid::Mesh { file, scale } => scale * lowest(&file.hull.vertices),
                Solid::Hull(points) => lowest(points),
            }
    }
}

/// The shapes of each link, and notes on those that are not as in the file.
pub(super) fn read(root: &Element, options: UrdfOptions, report: &mut Report) -> (Vec<Vec<Shape>>, Vec<String>) {
    let (packages, folder) = (Packages::new(Path::new(report.source.name())), options.folder.unwrap_or(Path::new("")));
    let mut meshes = Meshes { packages, folder, files: BTreeMap::new(), triangles: 0 };
    let mut reader = Reader { report };
    let of_link = |link: &Element| link.all("collision").filter_map(|it| shape(&mut reader, &mut meshes, it)).collect();
    let shapes: Vec<Vec<Shape>> = root.all("link").map(of_link).collect();

    let faults = meshes.files.iter().filter_map(|(name, file)| Some((name, file.as_ref().err()?)));
    let mut notes: Vec<String> = faults.map(|(name, why)| format!("Left out: the mesh `{name}`; {why}.")).collect();
    if !notes.is_empty() {
        let cause = format!(
            "{} of {} collision meshes cannot be used, so nothing touches there",
            notes.len(),
            meshes.files.len()
        );
        report.warning(root.span, cause, "the notes at the head of the model list them");
    }
    if notes.len() > MOST_LISTED {
        let others = notes.drain(MOST_LISTED..).count();
        notes.push(format!("Left out: {others} more meshes."));
    }
    if shapes.iter().flatten().any(|shape| matches!(shape.solid, Solid::Hull(_))) {
        notes.push("A mesh that is stretched or mirrored is written as its convex hull.".to_owned());
    }
    (shapes, notes)
}

fn shape(reader: &mut Reader, meshes: &mut Meshes, collision: &Element) -> Option<Shape> {
    let (offset, turns) = reader.origin(collision);
    let Some((geometry, element)) = reader.only(collision, "geometry").and_then(|it| Some((it, it.children.first()?)))
    else {
        reader.report.warning(collision.span, "this has no shape, and is left out", "add a `<geometry>` with one");
        return None;
    };
    if let Some(second) = geometry.children.get(1) {
        reader.report.warning(
            second.span,
            "only the first shape of a `<geometry>` counts",
            "give each a `<collision>`",
        );
    }
    let solid = match element.name.trim_start_matches("drake:") {
        "box" => Solid::Box(sizes(reader, element, "size")?),
        "sphere" => Solid::Sphere(sizes::<1>(reader, element, "radius")?[0]),
        kind @ ("cylinder" | "capsule") => {
            let ([radius], [length]) = (sizes(reader, element, "radius")?, sizes(reader, element, "length")?);
            if kind == "capsule" { Solid::Capsule { radius, length } } else { Solid::Cylinder { radius, length } }
        }
        "mesh" => {
            reader.only(geometry, "mesh");
            let scale = if element.attribute("scale").is_some() { sizes(reader, element, "scale")? } else { [1.0; 3] };
            let file = meshes.file(Some(reader.required(element, "filename")).filter(|name| !name.is_empty())?)?;
            match scale {
                [x, y, z] if x == y && y == z && x > 0.0 => Solid::Mesh { file, scale: x },
                _ => Solid::Hull(file.hull.vertices.iter().map(|it| [0, 1, 2].map(|i| scale[i] * it[i])).collect()),
            }
        }
        _ => {
            let cause = format!("{} is not a known shape, and is left out", quoted(&element.name));
            reader.report.warning(element.span, cause, "use a box, a sphere, a cylinder, a capsule or a mesh");
            return None;
        }
    };
    Some(Shape { solid, offset, turns })
}

/// They must be there. Only a scale may be negative.
fn sizes<const N: usize>(reader: &mut Reader, element: &Element, attribute: &str) -> Option<[f64; N]> {
    Some(reader.required(element, attribute)).filter(|text| !text.is_empty())?;
    let sizes: [f64; N] = reader.numbers(Some(element), attribute)?;
    if sizes.iter().any(|&size| size == 0.0 || size < 0.0 && attribute != "scale") {
        let cause = format!("this shape has no volume, and is left out; see its `{attribute}`");
        reader.report.warning(element.span, cause, "make each size above 0");
        return None;
    }
    Some(sizes)
}

struct Meshes<'o> {
    packages: Packages,
    /// That of the model.
    folder: &'o Path,
    /// By the URDF's name for it, each file or why it cannot be used.
    files: BTreeMap<String, Result<Rc<MeshFile>, String>>,
    /// How many have been read.
    triangles: usize,
}

impl Meshes<'_> {
    fn file(&mut self, name: &str) -> Option<Rc<MeshFile>> {
        if !self.files.contains_key(name) {
            let file = self.load(name).map(Rc::new);
            self.files.insert(name.to_owned(), file);
        }
        self.files[name].as_ref().ok().cloned()
    }

    fn load(&mut self, name: &str) -> Result<MeshFile, String> {
        let path = self.packages.find(name).ok_or(match name.starts_with("package://") {
            true => "it is missing, so add its package to ROS_PACKAGE_PATH or AMENT_PREFIX_PATH",
            false => "it is missing",
        })?;
        let relative = packages::relative(&path, self.folder);
        let written = relative.to_str().filter(|&text| printable(text) == text).ok_or("its path is not plain text")?;
        let why = |error: dalembert_diagnostic::Diagnostic| error.message;
        if !path.extension().is_some_and(|ending| ["stl", "obj"].iter().any(|known| ending.eq_ignore_ascii_case(known)))
        {
            return Err("only STL and OBJ can be read, so convert it".to_owned());
        }
        mesh::TRIANGLES.check(self.triangles).map_err(why)?;
        let mesh = mesh::parse(&text::read(&path, mesh::BYTES).map_err(why)?, &path).map_err(why)?;
        self.triangles += mesh.triangles.len();
        let written = written.replace(std::path::MAIN_SEPARATOR, "/");
        Ok(MeshFile { written, path, hull: hull::of(&mesh).map_err(why)? })
    }
}
