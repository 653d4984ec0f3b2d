//! How a mechanism is drawn: its pieces, which are chosen once, and their places in any pose.

mod elements;
mod linkage;
pub(crate) mod palette;
pub(crate) mod piece;
pub(crate) mod pose;
mod rods;
pub(crate) mod shapes;
mod skeleton;

use dalembert_pictures::colour::{self, AXES, GREY, INK};
use dalembert_pictures::{Colour, Item, Key, Point, Style};
use dalembert_system::{Drawing, FrameKind, Slot};

use elements::Elements;
use linkage::{Linkage, Mounts};
use piece::{Anchor, Piece};
use pose::{Pose, between, distance, dot};
use shapes::Figure;

pub(crate) fn arrows(pose: &Pose, frame: usize, at: Point) -> impl Iterator<Item = Item> {
    pose.axes(frame).into_iter().zip(AXES).map(move |(along, colour)| Item::Arrow { at, along, colour })
}

/// What is the same in every pose.
pub(crate) struct Mechanism {
    /// A flat picture draws later ones on top.
    pub pieces: Vec<Piece>,
    pub linkage: Linkage,
    /// For each frame. The frames of one rigid part share a colour; one that is massless and still is grey.
    pub colours: Vec<Colour>,
    /// The legend of all but the joints.
    keys: Vec<Key>,
    /// For each frame, whether it would be a bare dot on the world or a bare link, whose turning would not show.
    bare: Vec<bool>,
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
            (!pose.has_turned_in(frame, parent, later)).then_some(parent)
        };
        let fixed_in: Vec<Option<usize>> = (0..frames.len()).map(fixed_in).collect();
        let root = |frame: usize| std::iter::successors(Some(frame), |&frame| fixed_in[frame]).last().unwrap_or(frame);
        let (mut parts, mut next) = (vec![None; frames.len()], palette::parts());
        for drawing in &description.drawings {
            if let Drawing::Body { frame, .. } = *drawing {
                parts[root(frame)] = parts[root(frame)].or_else(|| next.next());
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
        let colours: Vec<Colour> = (0..frames.len()).map(|frame| parts[root(frame)].unwrap_or(GREY)).collect();
        let mut figures = shapes::figures(pose, &colours);
        hollow_out_containers(pose, &mut figures);
        let colours = with_given_colours(pose, colours);
        let (reaches, pivots) = (reaches(pose, &figures), rods::pivots(pose, later, &mounts));
        let (linkage, view) = (Linkage::new(pose, &mounts, &figures, &colours), &description.view);

        let links = links(pose, &mounts, &reaches);
        let bar = |frame: usize| {
            let link = || links[frame].map(|(parent, style)| (linkage.middle(parent), colours[parent], style));
            let (from, colour, style) = pivots[frame].map(|it| (it, colours[frame], Style::Broad)).or_else(link)?;
            let is_shown = view.shows(frame) && (from.frame == 0 || view.shows(from.frame));
            is_shown.then_some(Piece::Line { ends: [from, Anchor::origin(frame)], colour, style })
        };
        let mut pieces: Vec<Piece> = (0..frames.len()).filter_map(bar).collect();
        for Figure { frame, items, .. } in figures.into_iter().filter(|figure| view.shows(figure.frame)) {
            pieces.extend(items.into_iter().map(|item| Piece::Fixed { frame, item }));
        }
        pieces.extend(linkage.pieces(pose, &colours));
        let hinge = |frame: usize| pivots[frame].or((is_plain(&frame) && turns(&frame)).then(|| Anchor::origin(frame)));
        let hinges = Vec::from_iter((1..frames.len()).filter(|&frame| view.shows(frame)).filter_map(hinge));
        pieces.extend(hinges.iter().map(|&hinge| Piece::mark(hinge, INK, Style::Rings)));
        let elements = Elements::new(pose, &colours, &reaches);
        pieces.extend(elements.pieces());
        let keys = elements.keys(!hinges.is_empty());

        let is_on_world = |frame: usize| {
            let is_world =
                |parent: usize| parent == 0 || frames[parent].kind == FrameKind::Hidden && links[frame].is_none();
            is_plain(&frame) && pivots[frame].is_none() && frames[frame].parent.is_some_and(is_world)
        };
        let is_bare = |frame: usize| elements.is_weighted(frame) && is_on_world(frame) || linkage.is_bare(frame);
        let mut bare = Vec::from_iter((0..frames.len()).map(|it| is_bare(it) && reaches[it] == 0.0 && view.shows(it)));
        let plain = frames.iter().filter(|frame| frame.kind == FrameKind::Plain);
        plain.filter_map(|frame| frame.parent).for_each(|parent| bare[parent] &= linkage.is_bare(parent));
        Self { pieces, linkage, colours, keys, bare }
    }

    /// The legend of the things that a pose can show.
    pub(crate) fn keys(&self, is_flat: bool) -> Vec<Key> {
        let joints = self.linkage.keys(is_flat);
        // One ring needs one key.
        let is_new = |key: &&Key| key.style != Style::Rings || joints.iter().all(|joint| joint.style != Style::Rings);
        self.keys.iter().filter(is_new).chain(&joints).cloned().collect()
    }

    pub(crate) fn items(&self, pose: &Pose) -> Vec<Item> {
        self.pieces.iter().map(|piece| piece.item(pose)).collect()
    }

    /// The bodies whose turning only their axes can show, if they have turned in this pose.
    pub(crate) fn spinning(&self, pose: &Pose) -> impl Iterator<Item = Anchor> {
        let has_turned = |frame: usize| self.linkage.is_bare(frame) || pose.axes(frame) != pose.axes(0);
        let frames = (0..self.bare.len()).filter(move |&frame| self.bare[frame] && has_turned(frame));
        frames.map(|frame| self.linkage.middle(frame))
    }

    /// Those axes.
    pub(crate) fn spin(&self, pose: &Pose) -> Vec<Item> {
        self.spinning(pose).flat_map(|anchor| arrows(pose, anchor.frame, anchor.place(pose))).collect()
    }
}

/// Such a link has no centre of mass, and its origin means nothing.
pub(crate) fn is_massless_link(pose: &Pose, frame: usize, mass: Slot) -> bool {
    pose.description().frames[frame].kind == FrameKind::Link && pose.constant(mass) == 0.0
}

/// The bars and the mass of a frame match the first colour that its shapes are given.
fn with_given_colours(pose: &Pose, mut colours: Vec<Colour>) -> Vec<Colour> {
    for drawing in pose.description().drawings.iter().rev() {
        if let Drawing::Shape { frame, shape } = drawing {
            colours[*frame] = shape.colour.map_or(colours[*frame], colour::rgb);
        }
    }
    colours
}

/// A shape with walls that face each other from its opposite sides stands for the space between them, and must not hide
/// what is in there.
fn hollow_out_containers(pose: &Pose, figures: &mut [Figure]) {
    /// Only so many are looked at, so that the cost stays linear.
    const MOST_WALLS: usize = 64;
    let walls = pose.description().drawings.iter().filter_map(|drawing| match *drawing {
        Drawing::Wall { frame, normal } => Some((pose.origin(frame), pose.direction(frame, normal))),
        _ => None,
    });
    let walls = Vec::from_iter(walls.take(MOST_WALLS));
    for figure in figures {
        let placement = pose.placement(figure.frame);
        let bounds_it = |&&(at, normal): &&(Point, Point)| {
            figure.holds(placement.local(at)) && dot(between(at, placement.point(figure.centre)), normal) > 0.0
        };
        let normals = Vec::from_iter(walls.iter().filter(bounds_it).map(|wall| wall.1));
        if normals.iter().any(|&a| normals.iter().any(|&b| dot(a, b) < -0.9)) {
            figure.hollow_out();
        }
    }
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
