//! The meshes and the materials of a glTF file. All that is fixed in one frame makes one object.

use dalembert_pictures::{Colour, Point};
use serde_json::{Value, json};

use super::buffer::{Buffer, Target};
use crate::mechanism::pose::{Placement, cross, dot, offset, unit};
use crate::solids::{Finish, Mesh, Part, Vertex};

/// The triangles of one material.
#[derive(Default)]
struct Primitive {
    positions: Vec<Point>,
    normals: Vec<Point>,
    indices: Vec<usize>,
}

impl Primitive {
    /// `bulge` is in metres.
    fn add(&mut self, mesh: &Mesh, placement: Placement, bulge: f64) {
        let ([x, y, z], first) = (placement.axes, self.positions.len());
        let turned = Placement { axes: placement.axes.map(unit), ..placement };
        // Normals go by the cofactors, which also turns them over where the axes mirror the triangles.
        let cofactors = Placement { axes: [cross(y, z), cross(z, x), cross(x, y)], ..placement };
        for vertex @ Vertex { position, normal, .. } in &mesh.vertices {
            self.positions.push(offset(placement.point(*position), turned.direction(vertex.bulge), bulge));
            let normal = if bulge == 0.0 { cofactors.direction(*normal) } else { turned.direction(*normal) };
            self.normals.push(if dot(normal, normal) > 0.0 { unit(normal) } else { [0.0, 0.0, 1.0] });
        }
        self.indices.extend(mesh.triangles.as_flattened().iter().map(|index| first + index));
    }
}

pub(super) struct Meshes<'a> {
    sources: &'a [Mesh],
    /// The size of a mark, in metres.
    mark: f64,
    is_flat: bool,
    pub all: Vec<Value>,
    /// The colour and the opacity of each material.
    paints: Vec<(Colour, f64)>,
}

impl<'a> Meshes<'a> {
    pub(super) fn new(sources: &'a [Mesh], mark: f64, is_flat: bool) -> Self {
        Self { sources, mark, is_flat, all: Vec::new(), paints: Vec::new() }
    }

    /// Gives the number of the mesh that these parts make, unless there is none.
    pub(super) fn add(&mut self, name: &str, parts: &[&Part], buffer: &mut Buffer) -> Option<usize> {
        let mut primitives = std::collections::BTreeMap::<usize, Primitive>::new();
        for part in parts {
            let primitive = primitives.entry(self.material(part)).or_default();
            primitive.add(&self.sources[part.mesh], part.placement, part.girth * self.mark);
        }
        let written = primitives.into_iter().map(|(material, Primitive { positions, normals, indices })| {
            let [positions, normals] = [positions, normals].map(|all| buffer.floats(&all, Some(Target::Vertices)));
            let attributes = json!({"POSITION": positions, "NORMAL": normals});
            json!({"attributes": attributes, "indices": buffer.indices(&indices), "material": material})
        });
        let written = Some(Vec::from_iter(written)).filter(|all| !all.is_empty())?;
        self.all.push(json!({"name": name, "primitives": written}));
        Some(self.all.len() - 1)
    }

    fn material(&mut self, part: &Part) -> usize {
        let opacity = match part.finish {
            Finish::Mark => 1.0,
            // The shapes of a plane model lie over each other.
            Finish::Shape if !self.is_flat => 1.0,
            Finish::Shape | Finish::Glass | Finish::Wall => 0.3,
        };
        self.paints.iter().position(|&paint| paint == (part.colour, opacity)).unwrap_or_else(|| {
            self.paints.push((part.colour, opacity));
            self.paints.len() - 1
        })
    }

    pub(super) fn materials(&self) -> Vec<Value> {
        let material = |&(colour, opacity): &(Colour, f64)| {
            let [red, green, blue] = [colour.0, colour.1, colour.2].map(linear);
            json!({
                "name": crate::mechanism::palette::hex(colour),
                "pbrMetallicRoughness": {"baseColorFactor": [red, green, blue, opacity], "metallicFactor": 0, "roughnessFactor": 0.6},
                "alphaMode": if opacity < 1.0 { "BLEND" } else { "OPAQUE" },
                "doubleSided": true,
            })
        };
        self.paints.iter().map(material).collect()
    }
}

/// Undoes the transfer function of sRGB.
fn linear(part: u8) -> f64 {
    let part = f64::from(part) / 255.0;
    if part <= 0.04045 { part / 12.92 } else { ((part + 0.055) / 1.055).powf(2.4).min(1.0) }
}
