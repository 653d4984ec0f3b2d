//! A pose of the mechanism, as the items of a scene.

mod linkage;
pub(crate) mod pose;
mod shapes;
mod skeleton;

use std::collections::HashSet;
use std::f64::consts::TAU;

use dalembert_pictures::colour::{self, AXES, GREY, INK};
use dalembert_pictures::{Colour, Item, Key, Point, Style};
use dalembert_system::{Drawing, FrameKind, Slot, Stretch};

use linkage::{Linkage, Mounts};
use pose::{Pose, distance};
use shapes::Figure;

/// More frames with shapes than this are a crowd.
const MOST: usize = 24;
const PALETTE: usize = 10;
const SPRING: usize = 6;
const CABLE: usize = 7;
const SLACK: usize = 4;
const BUSHING: usize = 3;
/// The colours of parts, which leave out those of the elements.
const PARTS: [usize; 5] = [0, 1, 2, 5, 8];

pub(crate) fn arrows(pose: &Pose, frame: usize, at: Point) -> impl Iterator<Item = Item> {
    pose.axes(frame).into_iter().zip(AXES).map(move |(along, colour)| Item::Arrow { at, along, colour })
}

/// What is the same in every pose.
pub(crate) struct Mechanism {
    /// For each frame. The frames of one rigid part share a colour; one that is massless and still is grey.
    colours: Vec<Colour>,
    /// For each frame, where the line to it comes from, and how to draw it.
    links: Vec<Option<(usize, Style)>>,
    figures: Vec<Figure>,
    /// For each frame, how far its shapes reach from its origin.
    reaches: Vec<f64>,
    pub linkage: Linkage,
    /// The frames that turn about a point of their parent.
    hinges: Vec<usize>,
    /// For each frame, whether a mass lies at its origin.
    weighted: Vec<bool>,
    heaviest: f64,
    /// Whether so many frames have shapes that the dots of their masses would hide them.
    is_crowded: bool,
}

impl Mechanism {
    /// A second pose tells which frames have turned in their parents, and so are parts of their own.
    pub(crate) fn new(pose: &Pose, later: &Pose) -> Self {
        let description = pose.description();
        let frames = &description.frames;
        let mounts = Mounts::new(frames);
        let is_plain = |frame: &usize| frames[*frame].kind == FrameKind::Plain;
        let fixed_in = |frame: usize| {
            let (parent, _) =
                mounts.parent(frame).filter(|&(parent, rigid)| parent != 0 && rigid && is_plain(&frame))?;
            let mut axes = pose.axes_in(frame, parent).into_iter().zip(later.axes_in(frame, parent));
            axes.all(|(before, after)| distance(before, after) < 1e-9).then_some(parent)
        };
        let fixed_in: Vec<Option<usize>> = (0..frames.len()).map(fixed_in).collect();
        let root = |frame: usize| std::iter::successors(Some(frame), |&frame| fixed_in[frame]).last().unwrap_or(frame);
        let (mut parts, mut weighted) = (vec![None; frames.len()], vec![false; frames.len()]);
        let (mut next, mut heaviest) = (PARTS.into_iter().cycle(), f64::MIN_POSITIVE);
        for drawing in &description.drawings {
            if let Drawing::Body { frame, mass, center } = *drawing {
                weighted[frame] = center.iter().all(|&slot| pose.constant(slot) == 0.0);
                parts[root(frame)] = parts[root(frame)].or_else(|| next.next());
                heaviest = heaviest.max(pose.constant(mass));
            }
        }
        let moved =
            |frame: &usize| pose.origin(*frame) != later.origin(*frame) || pose.axes(*frame) != later.axes(*frame);
        let shown = (0..frames.len()).filter(|&frame| frames[frame].kind != FrameKind::Hidden);
        for frame in shown.filter(moved).filter(|&frame| fixed_in[frame].is_none()) {
            parts[frame] = parts[frame].or_else(|| next.next());
        }
        let turns = |&frame: &usize| {
            let is_rigid = mounts.parent(frame).is_some_and(|(_, rigid)| rigid);
            is_rigid && fixed_in[frame].is_none() && pose.axes(frame) != later.axes(frame)
        };
        let hinges = (1..frames.len()).filter(is_plain).filter(turns).collect();
        // The bars and the mass of a frame match the first colour that its shapes are given.
        let mut given = vec![None; frames.len()];
        for drawing in description.drawings.iter().rev() {
            if let Drawing::Shape { frame, shape } = drawing {
                given[*frame] = shape.colour.map(colour::rgb).or(given[*frame]);
            }
        }
        let colour = |frame: usize| parts[root(frame)].map_or(GREY, |part| colour::series(part, PALETTE));
        let colours: Vec<Colour> = (0..frames.len()).map(colour).collect();
        let figures = shapes::figures(pose, &colours);
        let colours: Vec<Colour> = given.into_iter().zip(colours).map(|(given, own)| given.unwrap_or(own)).collect();
        let reaches = reaches(pose, &figures);
        let (links, linkage) = (links(pose, &mounts, &reaches), Linkage::new(pose, &mounts, &figures, &colours));
        let is_crowded = reaches.iter().filter(|&&reach| reach > 0.0).count() > MOST;
        Self { colours, links, figures, reaches, linkage, hinges, weighted, heaviest, is_crowded }
    }

    /// The legend of the things that a pose can show.
    pub(crate) fn keys(&self, pose: &Pose, is_flat: bool) -> Vec<Key> {
        let key = |label: &str, colour: Colour, style: Style| Key { label: label.into(), colour, style };
        let element = |label: &str, index: usize, style: Style| key(label, colour::series(index, PALETTE), style);
        let mut keys: Vec<Key> = self.hinges.first().map(|_| key("joint", INK, Style::Rings)).into_iter().collect();
        for drawing in &pose.description().drawings {
            let more = match drawing {
                Drawing::Body { frame, mass, .. } if self.has_no_dot(pose, *frame, *mass) => continue,
                Drawing::Pin { frames } if is_hidden(pose, *frames) => continue,
                Drawing::Body { frame, .. } => vec![key("mass", self.colours[*frame], Style::Dots)],
                Drawing::Wall { .. } => vec![key("wall", INK, Style::Line)],
                Drawing::Rail { .. } => vec![key("rail", GREY, Style::Dashed)],
                Drawing::Pin { .. } => vec![key("joint", INK, Style::Rings)],
                Drawing::Spring { .. } => vec![element("spring", SPRING, Style::Line)],
                Drawing::Bushing { .. } => vec![element("bushing", BUSHING, Style::Broad)],
                Drawing::Cable { .. } => {
                    vec![element("cable", CABLE, Style::Line), element("if slack", SLACK, Style::Dashed)]
                }
                _ => continue,
            };
            if !keys.iter().any(|key| key.label == more[0].label) {
                keys.extend(more);
            }
        }
        let joints = self.linkage.keys(is_flat);
        // One ring needs one key.
        keys.retain(|key| key.style != Style::Rings || joints.iter().all(|joint| joint.style != Style::Rings));
        keys.extend(joints);
        keys
    }

    pub(crate) fn items(&self, pose: &Pose) -> Vec<Item> {
        let description = pose.description();
        let mut items = Vec::new();
        for (frame, link) in self.links.iter().enumerate() {
            if let Some((parent, style)) = *link {
                let points = vec![self.linkage.anchor(pose, parent), pose.origin(frame)];
                items.push(Item::Line { points, colour: self.colours[parent], style });
            }
        }
        for Figure { frame, items: own, .. } in &self.figures {
            items.extend(own.iter().map(|item| pose.placement(*frame).item(item.clone())));
        }
        items.extend(self.linkage.items(pose, &self.colours));
        items.extend(self.hinges.iter().map(|&frame| joint(pose, frame)));
        // A ball or a wall that takes part in several contacts is listed once for each.
        let (mut balls, mut walls) = (HashSet::new(), HashSet::new());
        let is_new = |drawing: &&Drawing| match **drawing {
            Drawing::Ball { frame, radius } => balls.insert((frame, pose.constant(radius).to_bits())),
            Drawing::Wall { frame, normal } => walls.insert((frame, normal.map(|part| part as i8))),
            _ => true,
        };
        description.drawings.iter().filter(is_new).for_each(|drawing| self.add(drawing, pose, &mut items));
        items
    }

    /// The axes of the bodies that are bare dots, whose turning would not show otherwise.
    pub(crate) fn spin(&self, pose: &Pose) -> Vec<Item> {
        let description = pose.description();
        let frames = &description.frames;
        let is_on_world = |frame: usize| {
            let parent = frames[frame].parent.map(|parent| (parent, frames[parent].kind));
            frames[frame].kind == FrameKind::Plain
                && parent.is_some_and(|(parent, kind)| {
                    parent == 0 || kind == FrameKind::Hidden && self.links[frame].is_none()
                })
        };
        let turned = |frame: usize| is_on_world(frame) && pose.axes(frame) != pose.axes(0);
        let is_bare = |frame: usize| self.weighted[frame] && turned(frame) || self.linkage.is_bare(frame);
        let mut bare: Vec<bool> = (0..frames.len()).map(|frame| is_bare(frame) && self.reaches[frame] == 0.0).collect();
        let plain = frames.iter().filter(|frame| frame.kind == FrameKind::Plain);
        plain.filter_map(|frame| frame.parent).for_each(|parent| bare[parent] &= self.linkage.is_bare(parent));
        let bare = (0..bare.len()).filter(|&frame| bare[frame]);
        bare.flat_map(|frame| arrows(pose, frame, self.linkage.anchor(pose, frame))).collect()
    }

    fn add(&self, drawing: &Drawing, pose: &Pose, items: &mut Vec<Item>) {
        let element = |index: usize| colour::series(index, PALETTE);
        match *drawing {
            Drawing::Gravity { .. } => {}
            // These have been made into figures, and into the linkage.
            Drawing::Box { .. } | Drawing::Circle { .. } | Drawing::Shape { .. } | Drawing::Joint(_) => {}
            Drawing::Body { frame, mass, .. } if self.has_no_dot(pose, frame, mass) => {}
            Drawing::Body { frame, center, mass } => {
                let (at, colour) = (pose.place(frame, pose.vector(center)), self.colours[frame]);
                if pose.description().frames[frame].kind != FrameKind::Link {
                    items.push(Item::Line { points: vec![pose.origin(frame), at], colour, style: Style::Broad });
                }
                items.push(Item::Dot { at, size: 0.2 + 0.25 * (pose.constant(mass) / self.heaviest).cbrt(), colour });
            }
            Drawing::Pulley { frame, radius, angle } => {
                let angle = angle.map_or(0.0, |angle| pose.scene[angle]);
                items.extend(self.wheel(pose, frame, pose.constant(radius), angle));
            }
            Drawing::Ball { frame, radius } if self.weighted[frame] && pose.constant(radius) == 0.0 => {}
            Drawing::Ball { frame, radius } => items.push(match (pose.constant(radius), self.colours[frame]) {
                (0.0, colour) => Item::Dot { at: pose.origin(frame), size: 0.17, colour },
                (radius, colour) => Item::Ball { centre: pose.origin(frame), radius, colour },
            }),
            Drawing::Wall { frame, normal } => {
                items.push(Item::Wall { at: pose.origin(frame), normal: pose.direction(frame, normal) })
            }
            Drawing::Spring { frames } => {
                items.push(Item::Spring { ends: frames.map(|frame| pose.origin(frame)), colour: element(SPRING) });
            }
            Drawing::Rail { frame, along } => {
                // Its origin may be far away, as a belt's is, so it is placed by the point nearest to the slider.
                let (axis, from, to) = (pose.axes(along)[0], pose.origin(along), pose.origin(frame));
                let travel = (0..3).map(|i| axis[i] * (to[i] - from[i])).sum();
                items.push(Item::Rail { at: pose.place(along, [travel, 0.0, 0.0]), along: axis });
            }
            Drawing::Pin { frames } if is_hidden(pose, frames) => {}
            Drawing::Pin { frames } => items.push(joint(pose, frames[0])),
            Drawing::Cable { ref path, elongation, .. } => items.push(cable(pose, path, pose.scene[elongation])),
            Drawing::Bushing { frames: [_, frame], .. } => {
                items.push(Item::Cylinder { at: pose.origin(frame), axes: pose.axes(frame), colour: element(BUSHING) });
            }
        }
    }

    fn has_no_dot(&self, pose: &Pose, frame: usize, mass: Slot) -> bool {
        is_massless_link(pose, frame, mass) || self.is_crowded && self.reaches[frame] > 0.0
    }

    /// A disc, with a spoke that shows how it has turned.
    fn wheel(&self, pose: &Pose, frame: usize, radius: f64, angle: f64) -> [Item; 2] {
        let (corners, colour) = (arc(pose, frame, radius, angle, TAU), self.colours[frame]);
        let spoke = Item::Line { points: vec![pose.origin(frame), corners[0]], colour, style: Style::Thin };
        [Item::Face { corners, colour }, spoke]
    }
}

fn joint(pose: &Pose, frame: usize) -> Item {
    Item::Line { points: vec![pose.origin(frame)], colour: INK, style: Style::Rings }
}

/// Such a link has no centre of mass, and its origin means nothing.
pub(crate) fn is_massless_link(pose: &Pose, frame: usize, mass: Slot) -> bool {
    pose.description().frames[frame].kind == FrameKind::Link && pose.constant(mass) == 0.0
}

/// A pin on a hidden frame is a piece of a joint, which has its own mark.
fn is_hidden(pose: &Pose, frames: [usize; 2]) -> bool {
    frames.iter().any(|&frame| pose.description().frames[frame].kind == FrameKind::Hidden)
}

fn reaches(pose: &Pose, figures: &[Figure]) -> Vec<f64> {
    let mut reaches = vec![0.0_f64; pose.description().frames.len()];
    figures.iter().for_each(|figure| reaches[figure.frame] = reaches[figure.frame].max(figure.reach));
    for drawing in &pose.description().drawings {
        if let Drawing::Pulley { frame, radius, .. } = *drawing {
            reaches[frame] = pose.constant(radius);
        }
    }
    reaches
}

/// A frame fixed in its parent hangs on a bar, unless the parent's shape reaches it. A wall needs no line, and a link
/// has its own bars to what is fixed on it.
fn links(pose: &Pose, mounts: &Mounts, reaches: &[f64]) -> Vec<Option<(usize, Style)>> {
    let description = pose.description();
    let kind = |frame: usize| description.frames[frame].kind;
    let link = |frame: usize| {
        let (parent, rigid) =
            mounts.parent(frame).filter(|&(parent, _)| parent != 0 && kind(frame) == FrameKind::Plain)?;
        let outside = distance(pose.origin(frame), pose.origin(parent)) > 1.01 * reaches[parent];
        let style = if rigid && outside { Style::Broad } else { Style::Thin };
        (!rigid || kind(parent) != FrameKind::Link).then_some((parent, style))
    };
    let mut links: Vec<_> = (0..description.frames.len()).map(link).collect();
    for drawing in &description.drawings {
        if let Drawing::Wall { frame, .. } = *drawing {
            links[frame] = None;
        }
    }
    links
}

fn arc(pose: &Pose, frame: usize, radius: f64, start: f64, sweep: f64) -> Vec<Point> {
    // Further whole turns would be drawn over the first.
    let sweep = if sweep.abs() > TAU { sweep % TAU + TAU.copysign(sweep) } else { sweep };
    let steps = (sweep.abs() / TAU * 72.0).ceil().max(1.0);
    let point = |step: u32| {
        let (sin, cos) = (start + sweep * f64::from(step) / steps).sin_cos();
        pose.place(frame, [radius * cos, radius * sin, 0.0])
    };
    (0..=steps as u32).map(point).collect()
}

fn cable(pose: &Pose, path: &[Stretch], elongation: f64) -> Item {
    let mut points = Vec::new();
    for stretch in path {
        match *stretch {
            Stretch::Line { from, to } => points.extend([pose.point(from), pose.point(to)]),
            Stretch::Arc { frame, radius, start, sweep } => {
                points.extend(arc(pose, frame, pose.constant(radius), pose.scene[start], pose.scene[sweep]));
            }
        }
    }
    // A taut cable that cannot stretch is at zero only to within the tolerance.
    let length: f64 = points.windows(2).map(|pair| distance(pair[0], pair[1])).sum();
    let (colour, style) = if elongation < -1e-6 * length { (SLACK, Style::Dashed) } else { (CABLE, Style::Line) };
    Item::Line { points, colour: colour::series(colour, PALETTE), style }
}
