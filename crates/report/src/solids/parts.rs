//! Turns the items that are fixed in frames into placed meshes.

use std::collections::HashMap;

use dalembert_pictures::colour::{AXES, GREY, INK, rgb};
use dalembert_pictures::{Colour, Framing, Glyph, Item, Point, Solid, Style};

use super::{Mesh, girth};
use crate::mechanism::piece::Anchor;
use crate::mechanism::pose::{Placement, Pose, between, distance, dot, offset};

/// How a part takes the light.
#[derive(Clone, Copy, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Finish {
    /// A bar or a mark, which is always opaque.
    Mark,
    /// A shape. A flat view only tints it.
    Shape,
    /// A shape that must not hide what it holds.
    Glass,
    Wall,
}

/// A mesh in its place on a node.
pub(crate) struct Part {
    pub node: usize,
    pub mesh: usize,
    /// Its axes may stretch the mesh, but not its bulges.
    pub placement: Placement,
    /// What its bulges are multiplied by, in marks.
    pub girth: f64,
    pub colour: Colour,
    pub finish: Finish,
}

pub(crate) struct Parts {
    pub all: Vec<Part>,
    /// Each only once.
    pub meshes: Vec<Mesh>,
    numbers: HashMap<u64, usize>,
    framing: Framing,
}

impl Parts {
    pub(super) fn new(framing: Framing) -> Self {
        Self { all: Vec::new(), meshes: Vec::new(), numbers: HashMap::new(), framing }
    }

    pub(super) fn intern(&mut self, mesh: Mesh) -> usize {
        let number = self.numbers.entry(mesh.fingerprint()).or_insert(self.meshes.len());
        if self.meshes.get(*number) != Some(&mesh) {
            *number = self.meshes.len();
            self.meshes.push(mesh);
        }
        *number
    }

    fn push(&mut self, node: usize, mesh: Mesh, placement: Placement, girth: f64, (colour, finish): (Colour, Finish)) {
        let is_finite = |point: &Point| (distance(*point, [0.0; 3]) as f32).is_finite();
        let is_sound = mesh.vertices.iter().all(|it| is_finite(&it.position) && dot(it.normal, it.normal) > 0.5)
            && placement.axes.iter().all(|axis| is_finite(axis) && *axis != [0.0; 3]);
        if is_sound && is_finite(&placement.origin) && !mesh.triangles.is_empty() {
            let mesh = self.intern(mesh);
            self.all.push(Part { node, mesh, placement, girth, colour, finish });
        }
    }

    /// `start` is where the node is at the start.
    pub(super) fn add(&mut self, node: usize, item: &Item, start: &Placement) {
        match *item {
            Item::Line { ref points, colour, style: style @ (Style::Dots | Style::Rings) } => {
                points
                    .iter()
                    .for_each(|&at| self.add_dot(Anchor { frame: node, at }, 0.22, colour, style == Style::Rings));
            }
            Item::Line { ref points, colour, style } => self.add_line(node, points, colour, style),
            Item::Face { ref corners, colour } => {
                self.push(node, Mesh::plate(corners), Placement::UNMOVED, 0.0, (colour, Finish::Shape));
                self.add_line(node, &[corners, &corners[..corners.len().min(1)]].concat(), colour, Style::Line);
            }
            Item::Ball { centre, radius, colour } => {
                let axes = Placement::UNMOVED.axes.map(|axis| axis.map(|part| part * radius));
                self.push(node, Mesh::ball(), Placement { origin: centre, axes }, 0.0, (colour, Finish::Shape));
            }
            Item::Solid(Solid { ref surface, at, axes, colour, faint, .. }) => {
                let finish = if faint { Finish::Glass } else { Finish::Shape };
                self.push(node, Mesh::of(surface), Placement { origin: at, axes }, 0.0, (colour, finish));
            }
            Item::Dot { at, size, colour } => self.add_dot(Anchor { frame: node, at }, size, colour, false),
            Item::Sign { at, along, glyph, colour } => {
                self.add_sign(Anchor { frame: node, at }, along, glyph, colour, start)
            }
            Item::Cylinder { at, axes, colour } => {
                self.push(node, barrel(0.5, 0.7), Placement { origin: at, axes }, 1.0, (colour, Finish::Mark));
            }
            // A mechanism has none of these fixed in a frame, but for walls, which are cut first.
            Item::Path { .. } | Item::Spring { .. } | Item::Rail { .. } | Item::Arrow { .. } => {}
            Item::Label { .. } | Item::Wall { .. } => {}
        }
    }

    fn add_line(&mut self, node: usize, points: &[Point], colour: Colour, style: Style) {
        let (mesh, placement) = match *points {
            [from, to] => (Mesh::bar(), Placement::along(from, between(from, to))),
            _ => (Mesh::tube(points), Placement::UNMOVED),
        };
        self.push(node, mesh, placement, girth(style), (colour, Finish::Mark));
    }

    fn add_dot(&mut self, Anchor { frame, at }: Anchor, radius: f64, colour: Colour, is_ring: bool) {
        let placement = Placement { origin: at, ..Placement::UNMOVED };
        self.push(frame, Mesh::dot(), placement, radius, (colour, Finish::Mark));
        if is_ring && self.framing.is_flat {
            self.push(frame, Mesh::dot(), placement, 0.6 * radius, (rgb([u8::MAX; 3]), Finish::Mark));
        }
    }

    fn add_sign(&mut self, anchor: Anchor, along: Point, glyph: Glyph, colour: Colour, start: &Placement) {
        let (mesh, along) = match glyph {
            Glyph::Pin if !self.framing.is_flat => (barrel(0.2, 0.42), along),
            Glyph::Pin | Glyph::Target | Glyph::Cross => return self.add_dot(anchor, 0.26, colour, true),
            Glyph::Sleeve => (barrel(0.22, 0.6), along),
            Glyph::Block => (Mesh::block([0.24, 0.24, 0.5]), along),
            Glyph::Square => (Mesh::block([0.2; 3]), [0.0, 0.0, 1.0]),
            Glyph::Support => {
                (Mesh::turned(&[[0.0, -0.75], [0.42, -0.75], [0.0, 0.0]]), start.local_direction(self.framing.zenith))
            }
            // These joints only give coordinates, and are no hardware.
            Glyph::Diamond | Glyph::Asterisk => return,
        };
        self.push(anchor.frame, mesh, Placement::along(anchor.at, along), 1.0, (colour, Finish::Mark));
    }

    /// Three short bars, for a body whose turning nothing else shows.
    pub(super) fn add_axes(&mut self, anchor: Anchor) {
        for (axis, colour) in Placement::UNMOVED.axes.into_iter().zip(AXES) {
            let mesh = Mesh::turned(&[[0.0, 0.0], [0.06, 0.0], [0.06, 1.6], [0.0, 1.6]]);
            self.push(anchor.frame, mesh, Placement::along(anchor.at, axis), 1.0, (colour, Finish::Mark));
        }
    }

    /// A sheet; or, seen edge on, a line with a band behind it.
    pub(super) fn add_wall(&mut self, frame: usize, normal: Point, corners: &[Point], start: &Pose) {
        if !self.framing.is_flat {
            return self.push(frame, Mesh::plate(corners), Placement::UNMOVED, 0.0, (GREY, Finish::Wall));
        }
        let out = start.placement(frame).local_direction(self.framing.axes[2]);
        let in_plane = corners.iter().map(|&corner| offset(corner, out, -dot(corner, out)));
        if let Some(ends) = outermost(&Vec::from_iter(in_plane)) {
            let band = Mesh::band(ends, normal.map(|part| -part));
            self.push(frame, band, Placement::UNMOVED, 0.5, (GREY, Finish::Wall));
            self.add_line(frame, &ends, INK, Style::Line);
        }
    }

    pub(super) fn add_rail(&mut self, frame: usize, points: &[Point]) {
        outermost(points).into_iter().for_each(|ends| self.add_line(frame, &ends, GREY, Style::Thin));
    }
}

fn barrel(radius: f64, half_length: f64) -> Mesh {
    Mesh::turned(&[[0.0, -half_length], [radius, -half_length], [radius, half_length], [0.0, half_length]])
}

/// The ends of points that lie in a line.
fn outermost(points: &[Point]) -> Option<[Point; 2]> {
    let farthest =
        |from: Point| points.iter().copied().max_by(|a, b| distance(from, *a).total_cmp(&distance(from, *b)));
    let first = farthest(*points.first()?)?;
    Some([first, farthest(first)?])
}
