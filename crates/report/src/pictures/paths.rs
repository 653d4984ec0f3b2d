//! `paths.png`: where the bodies' centres of mass went.

use dalembert_pictures::colour::{self, GREY, INK};
use dalembert_pictures::{Item, Key, Path, Scene, Solid, Style};
use dalembert_system::{Drawing, Slot};

use super::enclosure::enclosure;
use super::some_of;
use crate::mechanism::pose::{Placement, Pose};
use crate::mechanism::{Mechanism, is_massless_link};

const MOST: usize = 24;

pub(super) struct Paths {
    /// Each body's frame and centre, and its path.
    bodies: Vec<(usize, [Slot; 3], Path<3>)>,
    left_out: usize,
    /// The frame of the enclosure, and where it starts. It is drawn there, so paths through the world would seem to
    /// leave it; they are drawn as if it had stayed.
    enclosure: Option<(usize, Placement)>,
    enclosure_has_moved: bool,
}

impl Paths {
    pub(super) fn new(pose: &Pose) -> Self {
        let view = &pose.description().view;
        let bodies = pose.description().drawings.iter().filter_map(|drawing| match *drawing {
            Drawing::Body { frame, mass, .. } if is_massless_link(pose, frame, mass) || !view.shows(frame) => None,
            Drawing::Body { frame, center, .. } => Some((frame, center, Path::new(true))),
            _ => None,
        });
        let bodies: Vec<_> = bodies.collect();
        let enclosure = enclosure(pose).filter(|&frame| view.shows(frame) && bodies.iter().any(|body| body.0 != frame));
        Self {
            bodies: some_of(&bodies, MOST),
            left_out: bodies.len().saturating_sub(MOST),
            enclosure: enclosure.map(|frame| (frame, pose.placement(frame))),
            enclosure_has_moved: false,
        }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.bodies.is_empty()
    }

    pub(super) fn add(&mut self, pose: &Pose) {
        let enclosure = self.enclosure.map(|(frame, start)| (start, pose.placement(frame)));
        let moved = enclosure.filter(|(start, now)| (start.origin, start.axes) != (now.origin, now.axes));
        self.enclosure_has_moved |= moved.is_some();
        for (frame, centre, path) in &mut self.bodies {
            let point = pose.place(*frame, pose.vector(*centre));
            path.push(moved.map_or(point, |(start, now)| start.point(now.local(point))));
        }
    }

    pub(super) fn scene(&self, mechanism: &Mechanism, start: &Pose) -> Scene {
        let description = start.description();
        let mut items: Vec<Item> = mechanism.items(start).into_iter().filter_map(faint).collect();
        let paths = self.bodies.iter().map(|body| Item::Path { points: body.2.points(), colour: INK });
        let size = |items: Vec<Item>| Scene { items, ..Scene::default() }.size();
        // A small vibration would be lost beside the whole mechanism.
        if (1e-9..0.05).contains(&(size(paths.collect()) / size(items.clone()))) {
            items.clear();
        }
        let (mut keys, behind) = (Vec::new(), items.len());
        let backdrop = (!items.is_empty()).then_some(("start pose", GREY, Style::Thin));
        for (index, (frame, _, path)) in self.bodies.iter().enumerate() {
            let (points, colour) = (path.points(), colour::series(index, self.bodies.len()));
            for (end, style) in [(points.first(), Style::Rings), (points.last(), Style::Dots)] {
                items.push(Item::Line { points: end.into_iter().copied().collect(), colour, style });
            }
            // The first body, which is usually the main one, is drawn on top.
            items.insert(behind, Item::Path { points, colour });
            keys.push(Key { label: description.frames[*frame].name.clone(), colour, style: Style::Line });
        }
        let marks = [("start", INK, Style::Rings), ("end", INK, Style::Dots)].into_iter().chain(backdrop);
        keys.extend(marks.map(|(label, colour, style)| Key { label: label.into(), colour, style }));
        let whole = self.bodies.iter().all(|body| body.2.is_whole());
        let mut title = match (self.left_out, if whole { "paths" } else { "stretches of the paths" }) {
            (0, what) => format!("{}: {what} of the centres of mass", description.name),
            (more, what) => format!("{}: {what} of {MOST} of the {} bodies", description.name, MOST + more),
        };
        if let Some((frame, _)) = self.enclosure.filter(|_| self.enclosure_has_moved) {
            title += &format!(", relative to {}", description.frames[frame].name);
        }
        Scene { title, items, keys, see_through: true, up: start.up(), from: start.viewpoint() }
    }
}

/// An item as a thin grey outline, to stand behind the paths.
fn faint(item: Item) -> Option<Item> {
    let points = match item {
        Item::Line { points, .. } if points.iter().any(|point| *point != points[0]) => points,
        Item::Face { corners, .. } => corners.iter().chain(corners.first()).copied().collect(),
        Item::Spring { ends, .. } => return Some(Item::Spring { ends, colour: GREY }),
        Item::Ball { centre, radius, .. } => return Some(Item::Ball { centre, radius, colour: GREY }),
        Item::Solid(solid) => return Some(Item::Solid(Solid { colour: GREY, faint: true, ..solid })),
        Item::Wall { .. } | Item::Rail { .. } => return Some(item),
        _ => return None,
    };
    Some(Item::Line { points, colour: GREY, style: Style::Thin })
}
