//! Meshes, from STL and OBJ files.

use std::{array::from_fn, collections::HashMap, path::Path};

use dalembert_diagnostic::Diagnostic;

use crate::{
    Mesh, Span,
    limits::{Limit, limit},
    text::{Source, decode, quoted},
};

const COARSER: &str = "export a coarser mesh";
pub(crate) const BYTES: Limit = limit(64 << 20, "bytes in the file", "export a coarser mesh, or a binary STL file");
pub(crate) const TRIANGLES: Limit = limit(1_000_000, "or more triangles in the meshes of all shapes", COARSER);
const CORNERS: Limit = limit(1_000, "corners in one face of a mesh", "export the mesh as triangles");
const AGAIN: &str = "export the mesh again";

type Point = [f64; 3];

/// Reads the format that the file's extension names.
pub(crate) fn parse(bytes: &[u8], path: &Path) -> Result<Mesh, Diagnostic> {
    let name = path.display().to_string();
    let mut builder = Builder::default();
    match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
        Some("stl") => stl(bytes, &name, &mut builder)?,
        Some("obj") => obj(&Source::new(&name, decode(&name, bytes)?), &mut builder)?,
        _ => {
            let error = Diagnostic::error(format!("`{name}` is not named as a mesh that can be read"));
            return Err(error.remedy("export it as STL or OBJ, with a name that ends in `.stl` or `.obj`"));
        }
    }
    let mesh = builder.mesh;
    if mesh.triangles.is_empty() {
        return Err(Diagnostic::error(format!("`{name}` has no faces")).remedy(AGAIN));
    }
    if !mesh.vertices.as_flattened().iter().all(|value| value.is_finite()) {
        return Err(Diagnostic::error(format!("`{name}` has a vertex that is not finite")).remedy(AGAIN));
    }
    Ok(mesh)
}

/// A point on an edge that is not run along equally often both ways. A mesh that encloses a volume has none.
pub(crate) fn leak(mesh: &Mesh) -> Option<Point> {
    let edges = |&[a, b, c]: &[usize; 3]| [[a, b], [b, c], [c, a]];
    let (mut up, mut down): (Vec<_>, Vec<_>) = mesh.triangles.iter().flat_map(edges).partition(|[a, b]| a < b);
    down.iter_mut().for_each(|edge| edge.reverse());
    up.sort_unstable();
    down.sort_unstable();
    let index = (0..up.len().max(down.len())).find(|&index| up.get(index) != down.get(index))?;
    up.get(index).into_iter().chain(down.get(index)).min().map(|edge| mesh.vertices[edge[0]])
}

/// Gathers triangles, and gives equal vertices one index.
#[derive(Default)]
struct Builder {
    mesh: Mesh,
    indices: HashMap<[u64; 3], usize>,
}

impl Builder {
    fn triangle(&mut self, corners: [Point; 3]) -> Result<(), Diagnostic> {
        let [a, b, c] = corners.map(|corner| {
            // Adding 0 makes −0 into 0.
            *self.indices.entry(corner.map(|value| (value + 0.0).to_bits())).or_insert_with(|| {
                self.mesh.vertices.push(corner);
                self.mesh.vertices.len() - 1
            })
        });
        if a != b && b != c && c != a {
            self.mesh.triangles.push([a, b, c]);
        }
        TRIANGLES.check(self.mesh.triangles.len())
    }

    /// A flat face, convex or not.
    fn face(&mut self, corners: &[Point]) -> Result<(), Diagnostic> {
        CORNERS.check(corners.len())?;
        let triangles = ears(corners).unwrap_or_else(|| (2..corners.len()).map(|i| [0, i - 1, i]).collect());
        triangles.into_iter().try_for_each(|triangle| self.triangle(triangle.map(|index| corners[index])))
    }
}

/// The triangles of a face that is not convex, which a fan would overlap. They run the way that the face does.
fn ears(corners: &[Point]) -> Option<Vec<[usize; 3]>> {
    let count = corners.len();
    let turn = |axis: usize, triangle: [usize; 3]| {
        let ([a, b, c], u, v) = (triangle.map(|index| corners[index]), (axis + 1) % 3, (axis + 2) % 3);
        (b[u] - a[u]) * (c[v] - a[v]) - (b[v] - a[v]) * (c[u] - a[u])
    };
    let normal: Point = from_fn(|axis| (2..count).map(|i| turn(axis, [0, i - 1, i])).sum());
    let axis = (0..3).max_by(|&a, &b| normal[a].abs().total_cmp(&normal[b].abs()))?;
    let is_backwards = |triangle| turn(axis, triangle) * normal[axis] < 0.0;
    if !normal.iter().all(|part| part.is_finite()) || !(2..count).any(|i| is_backwards([0, i - 1, i])) {
        return None;
    }
    let flat: Vec<f64> = corners.iter().flat_map(|corner| [corner[(axis + 1) % 3], corner[(axis + 2) % 3]]).collect();
    let indices = earcutr::earcut(&flat, &[], 2).ok()?;
    let forwards = |&[a, b, c]: &[usize; 3]| if is_backwards([a, b, c]) { [a, c, b] } else { [a, b, c] };
    Some(indices.as_chunks().0.iter().map(forwards).collect())
}

/// Read here because `stl_io` stops at the end of a file's first solid, and takes a binary file for text if its
/// header begins with `solid`.
fn stl(bytes: &[u8], name: &str, builder: &mut Builder) -> Result<(), Diagnostic> {
    const HEADER: usize = 84;
    const RECORD: usize = 50;
    let count = bytes.get(HEADER - 4..).and_then(<[u8]>::first_chunk).map(|&count| u32::from_le_bytes(count) as usize);
    // The count of any file within the limits has a zero byte, which text has not.
    let Some(count) = count.filter(|&count| count < 1 << 24 && !matches!(bytes, [0xff, 0xfe, ..])) else {
        return text_stl(&Source::new(name, decode(name, bytes)?), builder);
    };
    let (records, rest) = bytes[HEADER..].as_chunks::<RECORD>();
    if records.len() != count {
        let (found, more) = (records.len(), if rest.is_empty() { "" } else { " and part of another" });
        let cause = format!("`{name}` says that it has {count} triangles, but it has {found}{more}");
        return Err(Diagnostic::error(cause).remedy(AGAIN));
    }
    records.iter().try_for_each(|record| {
        // The normal comes first.
        let numbers = &record.as_chunks().0[3..];
        builder.triangle(from_fn(|corner| from_fn(|i| f64::from(f32::from_le_bytes(numbers[3 * corner + i])))))
    })
}

fn text_stl(source: &Source, builder: &mut Builder) -> Result<(), Diagnostic> {
    let (mut corners, mut start, mut open) = (Vec::new(), 0, None);
    for line in source.text().split('\n') {
        let span = Span::new(start, start + line.len());
        let fault = |cause: String| Diagnostic::error(cause).at(&source.place(span)).remedy(AGAIN);
        start += line.len() + 1;
        let mut words = line.split_whitespace();
        let Some(first) = words.next() else { continue };
        match (first.to_ascii_lowercase().as_str(), open) {
            ("solid", None) => open = Some(span),
            ("vertex", Some(_)) => {
                let numbers = words.map(|word| word.parse().ok().filter(|number: &f64| number.is_finite()));
                let vertex = numbers.collect::<Option<Vec<f64>>>().and_then(|numbers| Point::try_from(numbers).ok());
                corners.push(vertex.ok_or_else(|| fault("a vertex needs three numbers".into()))?);
            }
            ("endloop", Some(_)) if corners.len() < 3 => return Err(fault("a facet needs three vertices".into())),
            ("endloop", Some(_)) => builder.face(&std::mem::take(&mut corners))?,
            ("facet" | "outer" | "endfacet", Some(_)) if corners.is_empty() => {}
            ("endsolid", Some(_)) if corners.is_empty() => open = None,
            _ => return Err(fault(format!("{} does not belong here in an STL file", quoted(first)))),
        }
    }
    let cut_short = |span| Diagnostic::error("the file ends before this solid does").at(&source.place(span));
    open.map_or(Ok(()), |span| Err(cut_short(span).remedy(AGAIN)))
}

fn obj(source: &Source, builder: &mut Builder) -> Result<(), Diagnostic> {
    // Only vertices and faces count, so that nothing else can be at fault. The lines keep their numbers.
    let (mut kept, mut faces) = (String::new(), 0);
    for line in source.text().split('\n') {
        let mut words = line.split('#').next().unwrap_or_default().split_whitespace();
        match words.next() {
            Some("v") => kept.extend(["v"].into_iter().chain(words.take(3).flat_map(|word| [" ", word]))),
            Some("f") => {
                faces += 1;
                let vertices = words.filter_map(|word| word.split('/').next());
                kept.extend(["f"].into_iter().chain(vertices.flat_map(|vertex| [" ", vertex])));
            }
            _ => {}
        }
        kept.push('\n');
    }
    TRIANGLES.check(faces)?;
    let (options, mut rest) = (tobj::LoadOptions::default(), kept.as_bytes());
    let loaded = tobj::load_obj_buf(&mut rest, &options, |_| Err(tobj::LoadError::OpenFileFailed));
    let (models, _) = loaded
        .map_err(|error| {
            let cause = match error {
                tobj::LoadError::PositionParseError => "a vertex needs three numbers",
                tobj::LoadError::FaceParseError => "a face needs the numbers of its vertices",
                _ => return Diagnostic::error(format!("a face of `{}` has a vertex that is not there", source.name())),
            };
            let read = kept[..kept.len() - rest.len()].lines().count();
            let lengths = || source.text().split('\n').map(str::len);
            let start: usize = lengths().take(read - 1).map(|length| length + 1).sum();
            Diagnostic::error(cause).at(&source.place(Span::new(start, start + lengths().nth(read - 1).unwrap_or(0))))
        })
        .map_err(|error| error.remedy(AGAIN))?;
    for tobj::Model { mesh, .. } in &models {
        let mut corners = mesh.indices.iter().map(|&index| mesh.positions.as_chunks().0[index as usize]);
        // The sizes are left out if all are 3.
        let mut sizes = mesh.face_arities.iter().copied();
        while corners.len() > 0 {
            builder.face(&Vec::from_iter(corners.by_ref().take(sizes.next().unwrap_or(3).max(1) as usize)))?;
        }
    }
    Ok(())
}
