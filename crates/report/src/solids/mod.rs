//! A mechanism in motion as meshes on a tree of frames, which is what both the page and glTF draw.

mod mesh;
mod nodes;
mod parts;

use dalembert_pictures::{Colour, Framing, Item, Point, Style};
use dalembert_system::Stretch;

use crate::Motion;
use crate::mechanism::piece::{Anchor, Piece};
use crate::mechanism::pose::{Placement, Pose};
use crate::mechanism::{Mechanism, palette};
use crate::pictures::some_of;
pub(crate) use mesh::{Mesh, Vertex};
pub(crate) use nodes::{Node, Track, quaternion, settled};
pub(crate) use parts::{Finish, Part, Parts};

/// The view is chosen from so many poses.
const SURVEYED: usize = 48;
/// So many marks fit across the view.
const MARKS: f64 = 30.0;

/// A mesh that lies from the origin to z = 1, stretched between two points.
pub(crate) struct Span {
    pub ends: [Anchor; 2],
    pub mesh: usize,
    /// What its bulges are multiplied by, in marks.
    pub girth: f64,
    pub colour: Colour,
}

pub(crate) struct Cable {
    pub path: Vec<Stretch>,
    /// The scene's value that is negative while it is slack.
    pub elongation: usize,
}

pub(crate) struct Solids<'a> {
    /// One for each key.
    pub poses: Vec<Pose<'a>>,
    pub mechanism: Mechanism,
    /// Of the whole motion, and of the start.
    pub framings: [Framing; 2],
    /// The longest side of the first; 1 if there is nothing but a point.
    pub size: f64,
    /// The size of a mark, as a share of the view's.
    pub mark: f64,
    /// The model's frames, and then the sheaves that turn on them.
    pub nodes: Vec<Node>,
    pub parts: Parts,
    pub spans: Vec<Span>,
    pub cables: Vec<Cable>,
    /// The mesh of a straight piece of cable.
    pub bar: usize,
}

impl<'a> Solids<'a> {
    /// None if the model has no frames.
    pub(crate) fn new(motion: &Motion<'a>) -> Option<Self> {
        let description = &motion.system.description;
        let keys = motion.keys().iter().filter(|_| description.frames.len() > 1);
        let poses: Vec<Pose> = keys.map(|key| motion.pose(key)).collect();
        let start = poses.first()?;
        // The last pose may be the first again, as after a whole period.
        let mechanism = Mechanism::new(start, &poses[(poses.len() - 1) * 13 / 17]);
        let items = |pose: &Pose| [mechanism.items(pose), mechanism.spin(pose)].concat();
        let from = start.viewpoint();
        let surveyed = some_of(&Vec::from_iter(&poses), SURVEYED);
        let whole = Framing::new(surveyed.into_iter().flat_map(items), start.up(), from);
        let framings = [whole, Framing::new(items(start).into_iter(), start.up(), from)];
        let size = if whole.size().is_normal() { whole.size() } else { 1.0 };

        let mut nodes = Vec::from_iter((0..description.frames.len()).map(|frame| Node::of_frame(frame, &poses, size)));
        let (mut parts, mut spans, mut cables) = (Parts::new(whole), Vec::new(), Vec::new());
        let bar = parts.intern(Mesh::bar());
        for piece in &mechanism.pieces {
            match *piece {
                Piece::Fixed { frame, item: Item::Wall { normal, .. } } => {
                    parts.add_wall(frame, normal, &wall(frame, normal, &mechanism, &poses, &whole), start);
                }
                Piece::Fixed { frame, ref item } => parts.add(frame, item, &start.placement(frame)),
                Piece::Turned { frame, angle, ref item } => {
                    let places = poses.iter().map(|pose| Placement::UNMOVED.turned(pose.scene[angle]));
                    parts.add(nodes.len(), item, &start.placement(frame));
                    nodes.push(Node::new(format!("{}.sheave", nodes[frame].name), Some(frame), places, size));
                }
                Piece::Line { ends, colour, style } => {
                    spans.push(Span { ends, mesh: bar, girth: girth(style), colour })
                }
                Piece::Spring { ends } => {
                    spans.push(Span { ends, mesh: parts.intern(Mesh::coil()), girth: 0.38, colour: palette::spring() });
                }
                Piece::Rail { frame, along } => parts.add_rail(along, &rail(frame, along, &poses, &whole)),
                Piece::Cable { ref path, elongation } => cables.push(Cable { path: path.clone(), elongation }),
            }
        }
        let last = &poses[poses.len() - 1];
        mechanism.spinning(last).for_each(|anchor| parts.add_axes(anchor));
        let is_mark = |piece: &&Piece| matches!(piece, Piece::Fixed { item: Item::Dot { .. } | Item::Sign { .. }, .. });
        let crowding = (20.0 / mechanism.pieces.iter().filter(is_mark).count() as f64).sqrt().clamp(0.45, 1.0);
        Some(Self { poses, mechanism, framings, size, mark: crowding / MARKS, nodes, parts, spans, cables, bar })
    }

    /// The size of a mark in metres, for a view that shows the mechanism and not all the way that it goes.
    pub(crate) fn mark_length(&self) -> f64 {
        self.mark * self.framings[1].size().max(self.size / 4.0)
    }
}

/// The radius of a line, in marks.
pub(crate) fn girth(style: Style) -> f64 {
    match style {
        Style::Broad => 0.13,
        Style::Thin => 0.035,
        _ => 0.06,
    }
}

/// The corners of a wall in its frame, where it is cut by the walls that move with it.
fn wall(frame: usize, normal: Point, mechanism: &Mechanism, poses: &[Pose], framing: &Framing) -> Vec<Point> {
    let (start, last) = (&poses[0], &poses[poses.len() - 1]);
    let plane = |frame: usize, normal: Point| (start.origin(frame), start.direction(frame, normal));
    let others = mechanism.pieces.iter().filter_map(|piece| match *piece {
        Piece::Fixed { frame: other, item: Item::Wall { normal, .. } } => {
            start.is_fixed_in(other, frame, last, framing.size()).then(|| plane(other, normal))
        }
        _ => None,
    });
    let ((at, normal), placement) = (plane(frame, normal), start.placement(frame));
    framing.wall(at, normal, &Vec::from_iter(others)).into_iter().map(|corner| placement.local(corner)).collect()
}

/// Points of a rail, in its own frame, that include its ends. A belt's reach as far as it travels.
fn rail(frame: usize, along: usize, poses: &[Pose], framing: &Framing) -> Vec<Point> {
    let ends = |pose: &Pose| {
        let (placement, slider) = (pose.placement(along), pose.origin(frame));
        let foot = placement.point([placement.local(slider)[0], 0.0, 0.0]);
        framing.rail(foot, placement.axes[0]).into_iter().map(move |point| placement.local(point))
    };
    some_of(&Vec::from_iter(poses), SURVEYED).into_iter().flat_map(ends).collect()
}
