//! The pieces and the legend of masses, contacts, springs, rails, pins, cables and bushings.

use std::collections::HashSet;
use std::f64::consts::TAU;

use dalembert_pictures::colour::{GREY, INK};
use dalembert_pictures::{Colour, Item, Key, Style};
use dalembert_system::{Drawing, FrameKind, Slot};

use super::piece::{Anchor, Piece};
use super::pose::Pose;
use super::shapes::{AXES, arc};
use super::{is_massless_link, palette};

/// If more frames than this have shapes, the dots of their masses would hide them.
const CROWD: usize = 24;

pub(super) struct Elements<'a> {
    pose: &'a Pose<'a>,
    colours: &'a [Colour],
    /// For each frame, how far its shapes reach from its origin.
    reaches: &'a [f64],
    /// For each frame, whether a mass lies at its origin.
    weighted: Vec<bool>,
    heaviest: f64,
    is_crowded: bool,
}

impl<'a> Elements<'a> {
    pub(super) fn new(pose: &'a Pose, colours: &'a [Colour], reaches: &'a [f64]) -> Self {
        let (mut weighted, mut heaviest) = (vec![false; colours.len()], f64::MIN_POSITIVE);
        for drawing in &pose.description().drawings {
            if let Drawing::Body { frame, mass, center } = *drawing {
                weighted[frame] = pose.vector(center) == [0.0; 3];
                heaviest = heaviest.max(pose.constant(mass));
            }
        }
        let is_crowded = reaches.iter().filter(|&&reach| reach > 0.0).count() > CROWD;
        Self { pose, colours, reaches, weighted, heaviest, is_crowded }
    }

    pub(super) fn is_weighted(&self, frame: usize) -> bool {
        self.weighted[frame]
    }

    pub(super) fn keys(&self, has_hinges: bool) -> Vec<Key> {
        let key = |label: &str, colour: Colour, style: Style| Key { label: label.into(), colour, style };
        let mut keys = Vec::from_iter(has_hinges.then(|| key("joint", INK, Style::Rings)));
        for drawing in self.drawings() {
            let more = match drawing {
                Drawing::Body { frame, .. } => vec![key("mass", self.colours[*frame], Style::Dots)],
                Drawing::Wall { .. } => vec![key("wall", INK, Style::Line)],
                Drawing::Rail { .. } => vec![key("rail", GREY, Style::Dashed)],
                Drawing::Pin { .. } => vec![key("joint", INK, Style::Rings)],
                Drawing::Spring { .. } => vec![key("spring", palette::spring(), Style::Line)],
                Drawing::Bushing { .. } => vec![key("bushing", palette::bushing(), Style::Broad)],
                Drawing::Cable { .. } => {
                    vec![key("cable", palette::cable(), Style::Line), key("if slack", palette::slack(), Style::Dashed)]
                }
                _ => continue,
            };
            if !keys.iter().any(|key| key.label == more[0].label) {
                keys.extend(more);
            }
        }
        keys
    }

    pub(super) fn pieces(&self) -> Vec<Piece> {
        // A ball or a wall that takes part in several contacts is listed once for each.
        let (mut balls, mut walls) = (HashSet::new(), HashSet::new());
        let is_new = |drawing: &&Drawing| match **drawing {
            Drawing::Ball { frame, radius } => balls.insert((frame, self.pose.constant(radius).to_bits())),
            Drawing::Wall { frame, normal } => walls.insert((frame, normal.map(|part| part as i8))),
            _ => true,
        };
        self.drawings().filter(is_new).flat_map(|drawing| self.pieces_of(drawing)).collect()
    }

    /// Those that are drawn here.
    fn drawings(&self) -> impl Iterator<Item = &'a Drawing> {
        let description = self.pose.description();
        let (frames, view) = (&description.frames, &description.view);
        let part = |name: &'a str| name.rsplit_once('.').map(|(part, _)| part);
        description.drawings.iter().filter(move |drawing| match **drawing {
            Drawing::Body { frame, mass, .. } => view.shows(frame) && self.has_dot(frame, mass),
            Drawing::Ball { frame, .. } | Drawing::Pulley { frame, .. } | Drawing::Rail { frame, .. } => {
                view.shows(frame)
            }
            Drawing::Wall { frame, .. } => view.shows(frame),
            // A pin on a hidden frame is a piece of a joint, which has its own mark.
            Drawing::Pin { frames: ends } if ends.iter().any(|&end| frames[end].kind == FrameKind::Hidden) => false,
            Drawing::Pin { frames } | Drawing::Spring { frames } | Drawing::Bushing { frames, .. } => {
                frames.iter().any(|&frame| frame != 0 && view.shows(frame))
            }
            Drawing::Cable { ref name, .. } => {
                view.only.is_empty()
                    || view.only.iter().any(|&frame| frame != 0 && part(&frames[frame].name) == part(name))
            }
            // These are figures, the linkage, or nothing that stays.
            Drawing::Box { .. } | Drawing::Circle { .. } | Drawing::Shape { .. } | Drawing::Joint(_) => false,
            Drawing::Gravity { .. } | Drawing::Force { .. } => false,
        })
    }

    fn has_dot(&self, frame: usize, mass: Slot) -> bool {
        !(is_massless_link(self.pose, frame, mass) || self.is_crowded && self.reaches[frame] > 0.0)
    }

    fn pieces_of(&self, drawing: &Drawing) -> Vec<Piece> {
        const ORIGIN: [f64; 3] = [0.0; 3];
        let (pose, fixed) = (self.pose, |frame: usize, item: Item| Piece::Fixed { frame, item });
        match *drawing {
            Drawing::Body { frame, center, mass } => {
                let (at, colour) = (pose.vector(center), self.colours[frame]);
                let arm = Item::Line { points: vec![ORIGIN, at], colour, style: Style::Broad };
                let arm = (pose.description().frames[frame].kind != FrameKind::Link).then_some(arm);
                let size = 0.2 + 0.25 * (pose.constant(mass) / self.heaviest).cbrt();
                arm.into_iter().chain([Item::Dot { at, size, colour }]).map(|item| fixed(frame, item)).collect()
            }
            Drawing::Pulley { frame, radius, angle } => {
                let (radius, colour) = (pose.constant(radius), self.colours[frame]);
                let corners = arc(radius, 0.0, TAU, 72).map(|[x, y]| [x, y, 0.0]).collect();
                // The spoke shows how it has turned.
                let item = Item::Line { points: vec![ORIGIN, [radius, 0.0, 0.0]], colour, style: Style::Thin };
                let spoke = match angle {
                    Some(angle) => Piece::Turned { frame, angle, item },
                    None => fixed(frame, item),
                };
                vec![fixed(frame, Item::Face { corners, colour }), spoke]
            }
            Drawing::Ball { frame, radius } => match (pose.constant(radius), self.colours[frame]) {
                (0.0, _) if self.weighted[frame] => Vec::new(),
                (0.0, colour) => vec![fixed(frame, Item::Dot { at: ORIGIN, size: 0.17, colour })],
                (radius, colour) => vec![fixed(frame, Item::Ball { centre: ORIGIN, radius, colour })],
            },
            Drawing::Wall { frame, normal } => vec![fixed(frame, Item::Wall { at: ORIGIN, normal })],
            Drawing::Spring { frames } => vec![Piece::Spring { ends: frames.map(Anchor::origin) }],
            Drawing::Rail { frame, along } => vec![Piece::Rail { frame, along }],
            Drawing::Pin { frames: [frame, _] } => vec![Piece::mark(Anchor::origin(frame), INK, Style::Rings)],
            Drawing::Cable { ref path, elongation, .. } => vec![Piece::Cable { path: path.clone(), elongation }],
            Drawing::Bushing { frames: [_, frame], .. } => {
                vec![fixed(frame, Item::Cylinder { at: ORIGIN, axes: AXES, colour: palette::bushing() })]
            }
            _ => Vec::new(),
        }
    }
}
