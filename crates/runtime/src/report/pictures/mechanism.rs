//! A pose of the mechanism, as the items of a scene.

use std::collections::HashSet;
use std::f64::consts::TAU;

use dalembert_pictures::colour::{self, AXES, GREY, INK};
use dalembert_pictures::{Colour, Item, Key, Point, Scene, Style};

use super::pose::{Pose, distance};
use crate::system::{Description, Drawing, Frame, Stretch};

const PALETTE: usize = 10;
const SPRING: usize = 6;
const CABLE: usize = 7;
const SLACK: usize = 4;
const BUSHING: usize = 3;
/// The colours of parts, which leave out those of the elements.
const PARTS: [usize; 5] = [0, 1, 2, 5, 8];

/// `frames.png`: the mechanism, with every frame's axes and name.
pub(super) fn diagram(pose: &Pose) -> Scene {
    let description = pose.description();
    let title = |what: &str| format!("{}: {what}", description.name);
    if description.frames.len() < 2 {
        let items = [[1.0, 0.0, 0.0], [0.0, 1.0, 0.0]].into_iter().zip(AXES);
        let items = items.map(|(along, colour)| Item::Arrow { at: [0.0; 3], along, colour });
        let items = items.chain([Item::Label { at: [0.0; 3], text: "world".into() }]).collect();
        return Scene { title: title("the world is its only frame"), items, ..Scene::default() };
    }
    let mechanism = Mechanism::new(pose);
    let mut items = mechanism.items(pose);
    let frames = usize::from(world_is_far(pose))..description.frames.len();
    for frame in frames.clone() {
        items.extend(arrows(pose, frame));
        items.push(Item::Label { at: pose.origin(frame), text: description.frames[frame].name.clone() });
    }
    let mut scene = Scene { title: title("frames at the start"), items, keys: Vec::new(), up: pose.up() };
    let shown = |axis: usize| frames.clone().any(|frame| pose.axes(frame)[axis] != pose.axes(0)[axis]);
    let edge_on = scene.line_of_sight().filter(|&axis| !shown(axis));
    for (axis, name) in ["x axis", "y axis", "z axis"].into_iter().enumerate().filter(|key| Some(key.0) != edge_on) {
        scene.keys.push(Key { label: name.into(), colour: AXES[axis], style: Style::Line });
    }
    scene.keys.extend(mechanism.keys(pose));
    scene
}

/// Whether making room for the world's origin would shrink the mechanism to a speck.
fn world_is_far(pose: &Pose) -> bool {
    let farthest =
        |from: Point| (1..pose.description().frames.len()).map(move |frame| distance(from, pose.origin(frame)));
    let size = farthest(pose.origin(1)).fold(0.0, f64::max);
    size > 0.0 && farthest([0.0; 3]).all(|away| away > 4.0 * size)
}

fn arrows(pose: &Pose, frame: usize) -> impl Iterator<Item = Item> {
    let at = pose.origin(frame);
    pose.axes(frame).into_iter().zip(AXES).map(move |(along, colour)| Item::Arrow { at, along, colour })
}

/// What is the same in every pose.
pub(super) struct Mechanism {
    /// For each frame. Frames that are linked share a colour, and those fixed to the world are grey.
    colours: Vec<Colour>,
    /// For each frame, how to draw the line from its parent.
    links: Vec<Option<Style>>,
    /// For each frame, whether a mass lies at its origin.
    weighted: Vec<bool>,
    heaviest: f64,
}

impl Mechanism {
    pub(super) fn new(pose: &Pose) -> Self {
        let description = pose.description();
        let frames = &description.frames;
        let linked_to = |frame: usize| frames[frame].parent.filter(|&parent| parent != 0 && frames[frame].rigid);
        let root = |frame: usize| std::iter::successors(Some(frame), |&frame| linked_to(frame)).last().unwrap_or(frame);
        let (mut parts, mut weighted) = (vec![None; frames.len()], vec![false; frames.len()]);
        let (mut next, mut heaviest) = (PARTS.into_iter().cycle(), f64::MIN_POSITIVE);
        for drawing in &description.drawings {
            if let Drawing::Body { frame, mass, center } = *drawing {
                weighted[frame] = center.iter().all(|&slot| pose.constant(slot) == 0.0);
                parts[root(frame)] = parts[root(frame)].or_else(|| next.next());
                heaviest = heaviest.max(pose.constant(mass));
            }
        }
        let colour = |frame: usize| parts[root(frame)].map_or(GREY, |part| colour::series(part, PALETTE));
        Self { colours: (0..frames.len()).map(colour).collect(), links: links(description), weighted, heaviest }
    }

    /// The legend of the things that a pose can show.
    pub(super) fn keys(&self, pose: &Pose) -> Vec<Key> {
        let key = |label: &str, colour: Colour, style: Style| Key { label: label.into(), colour, style };
        let element = |label: &str, index: usize, style: Style| key(label, colour::series(index, PALETTE), style);
        let mut keys: Vec<Key> = Vec::new();
        for drawing in &pose.description().drawings {
            let more = match drawing {
                Drawing::Body { frame, .. } => vec![key("mass", self.colours[*frame], Style::Dots)],
                Drawing::Wall { .. } => vec![key("wall", INK, Style::Line)],
                Drawing::Rail { .. } => vec![key("rail", GREY, Style::Dashed)],
                Drawing::Pin { .. } => vec![key("pin", INK, Style::Rings)],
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
        keys
    }

    pub(super) fn items(&self, pose: &Pose) -> Vec<Item> {
        let description = pose.description();
        let mut items = Vec::new();
        for (index, frame) in description.frames.iter().enumerate() {
            if let Some((parent, style)) = frame.parent.zip(self.links[index]) {
                let points = vec![pose.origin(parent), pose.origin(index)];
                items.push(Item::Line { points, colour: self.colours[parent], style });
            }
        }
        description.drawings.iter().for_each(|drawing| self.add(drawing, pose, &mut items));
        items
    }

    /// The axes of the bodies that are bare dots, whose turning would not show otherwise.
    pub(super) fn spin(&self, pose: &Pose) -> Vec<Item> {
        let description = pose.description();
        let turned = |frame: usize| description.frames[frame].parent == Some(0) && pose.axes(frame) != pose.axes(0);
        let mut bare: Vec<bool> = (0..self.weighted.len()).map(|frame| self.weighted[frame] && turned(frame)).collect();
        description.drawings.iter().filter_map(shaped_frame).for_each(|frame| bare[frame] = false);
        description.frames.iter().filter_map(|frame| frame.parent).for_each(|parent| bare[parent] = false);
        (0..bare.len()).filter(|&frame| bare[frame]).flat_map(|frame| arrows(pose, frame)).collect()
    }

    fn add(&self, drawing: &Drawing, pose: &Pose, items: &mut Vec<Item>) {
        let element = |index: usize| colour::series(index, PALETTE);
        match *drawing {
            Drawing::Gravity { .. } => {}
            Drawing::Body { frame, center, mass } => {
                let (at, colour) = (pose.place(frame, center.map(|slot| pose.constant(slot))), self.colours[frame]);
                items.push(Item::Line { points: vec![pose.origin(frame), at], colour, style: Style::Broad });
                items.push(Item::Dot { at, size: 0.2 + 0.25 * (pose.constant(mass) / self.heaviest).cbrt(), colour });
            }
            Drawing::Box { frame, size } => items.extend(self.faces(pose, frame, size.map(|slot| pose.constant(slot)))),
            Drawing::Circle { frame, radius } => items.extend(self.wheel(pose, frame, pose.constant(radius), 0.0)),
            Drawing::Pulley { frame, radius, angle } => {
                items.extend(self.wheel(
                    pose,
                    frame,
                    pose.constant(radius),
                    angle.map_or(0.0, |angle| pose.scene[angle]),
                ));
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
            Drawing::Rail { along, .. } => {
                items.push(Item::Rail { at: pose.origin(along), along: pose.axes(along)[0] })
            }
            Drawing::Pin { frames } => {
                items.push(Item::Line { points: vec![pose.origin(frames[0])], colour: INK, style: Style::Rings });
            }
            Drawing::Cable { ref path, elongation, .. } => items.push(cable(pose, path, pose.scene[elongation])),
            Drawing::Bushing { frames: [_, frame], .. } => {
                items.push(Item::Cylinder { at: pose.origin(frame), axes: pose.axes(frame), colour: element(BUSHING) });
            }
        }
    }

    fn faces(&self, pose: &Pose, frame: usize, size: Point) -> Vec<Item> {
        let face = |(axis, side): (usize, f64)| {
            let corner = |(a, b): (f64, f64)| {
                let mut signs = [side, a, b];
                signs.rotate_right(axis);
                pose.place(frame, std::array::from_fn(|i| signs[i] * size[i] / 2.0))
            };
            let corners = [(-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, 1.0)].map(corner).into();
            Item::Face { corners, colour: self.colours[frame] }
        };
        let sides = [(2, 1.0), (2, -1.0), (1, 1.0), (1, -1.0), (0, 1.0), (0, -1.0)];
        sides.into_iter().take(if size[2] == 0.0 { 1 } else { 6 }).map(face).collect()
    }

    /// A disc, with a spoke that shows how it has turned.
    fn wheel(&self, pose: &Pose, frame: usize, radius: f64, angle: f64) -> [Item; 2] {
        let (corners, colour) = (arc(pose, frame, radius, angle, TAU), self.colours[frame]);
        let spoke = Item::Line { points: vec![pose.origin(frame), corners[0]], colour, style: Style::Thin };
        [Item::Face { corners, colour }, spoke]
    }
}

fn shaped_frame(drawing: &Drawing) -> Option<usize> {
    match *drawing {
        Drawing::Box { frame, .. } | Drawing::Circle { frame, .. } | Drawing::Pulley { frame, .. } => Some(frame),
        _ => None,
    }
}

/// A frame fixed in its parent hangs on a bar, unless the parent has a shape of its own. A wall needs no line.
fn links(description: &Description) -> Vec<Option<Style>> {
    let shaped: HashSet<usize> = description.drawings.iter().filter_map(shaped_frame).collect();
    let link = |frame: &Frame| {
        let parent = frame.parent.filter(|&parent| parent != 0)?;
        Some(if frame.rigid && !shaped.contains(&parent) { Style::Broad } else { Style::Thin })
    };
    let mut links: Vec<_> = description.frames.iter().map(link).collect();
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
