//! Links, drawn between their joints, and the marks of the joints.

use std::collections::HashSet;

use dalembert_pictures::colour::{GREY, INK};
use dalembert_pictures::{Colour, Glyph, Item, Key, Point, Style};
use dalembert_system::{Drawing, Frame, FrameKind, Joint, JointKind};

use super::piece::{Anchor, Piece};
use super::pose::{Pose, between, cross, distance, dot, mean, offset, unit};
use super::shapes::Figure;
use super::skeleton::Skeleton;

/// The tree of the frames, without those that are hidden.
pub(crate) struct Mounts<'a>(&'a [Frame]);

impl<'a> Mounts<'a> {
    pub(crate) fn new(frames: &'a [Frame]) -> Self {
        Self(frames)
    }

    /// The nearest ancestor that is shown, and whether the frame's origin is fixed in that.
    pub(crate) fn parent(&self, frame: usize) -> Option<(usize, bool)> {
        let (mut parent, mut rigid) = (self.0[frame].parent?, self.0[frame].rigid);
        while self.0[parent].kind == FrameKind::Hidden {
            rigid &= self.0[parent].rigid;
            parent = self.0[parent].parent?;
        }
        Some((parent, rigid))
    }

    /// The frame itself or, if it is hidden, the one that it is fixed in.
    fn carrier(&self, frame: usize) -> Option<usize> {
        match self.0[frame].kind {
            FrameKind::Hidden => self.parent(frame).and_then(|(parent, rigid)| rigid.then_some(parent)),
            FrameKind::Plain | FrameKind::Link => Some(frame),
        }
    }
}

/// What is fixed on one frame, in its axes.
#[derive(Clone, Default)]
struct Points {
    joints: Vec<Point>,
    /// Frames, and the centre of mass.
    others: Vec<Point>,
    /// The centres of its shapes.
    shapes: Vec<Point>,
}

impl Points {
    /// Where the link is, to the eye.
    fn middle(&self) -> Option<Point> {
        let is_spread = self.joints.iter().any(|joint| *joint != self.joints[0]);
        mean(&self.shapes).or(mean(if is_spread || self.others.is_empty() { &self.joints } else { &self.others }))
    }
}

/// A joint, with its point on A and on B in those frames.
struct Mark {
    joint: Joint,
    at: [Point; 2],
}

pub(crate) struct Linkage {
    marks: Vec<Mark>,
    /// The bars of each frame that has any, in its axes.
    skeletons: Vec<(usize, Vec<Item>)>,
    /// For each frame, where its name goes, in its axes.
    anchors: Vec<Point>,
    /// For each frame, whether it is a link whose bars do not show how it turns.
    bare: Vec<bool>,
}

impl Linkage {
    pub(crate) fn new(pose: &Pose, mounts: &Mounts, figures: &[Figure], colours: &[Colour]) -> Self {
        let frames = &pose.description().frames;
        let is_link = |frame: usize| frames[frame].kind == FrameKind::Link;
        let mut shapes = vec![Vec::new(); frames.len()];
        figures.iter().for_each(|figure| shapes[figure.frame].push(figure));
        let mut points = fixed_on_links(pose, mounts, figures);
        let (marks, shafts) = marks(pose, mounts, &mut points);

        let (mut skeletons, mut anchors, mut bare) =
            (Vec::new(), vec![[0.0; 3]; frames.len()], vec![false; frames.len()]);
        for (frame, mut points) in points.into_iter().enumerate() {
            if is_link(frame) {
                anchors[frame] = points.middle().unwrap_or_default();
                // A shape that reaches a joint needs no bar to it.
                let apart = shapes[frame].iter().filter(|shape| !points.joints.iter().any(|&joint| shape.holds(joint)));
                points.others.extend(apart.map(|shape| shape.centre));
            } else if !points.joints.is_empty() {
                points.joints.push([0.0; 3]);
            }
            let items = Skeleton::new(&points.joints, &points.others, &shapes[frame], colours[frame]).items;
            let is_bare = shapes[frame].is_empty() && (items.is_empty() || shafts.contains(&frame));
            bare[frame] = is_link(frame) && is_bare;
            skeletons.extend((!items.is_empty()).then_some((frame, items)));
        }
        Self { marks, skeletons, anchors, bare }
    }

    /// A frame's origin, or the middle of a link.
    pub(crate) fn anchor(&self, pose: &Pose, frame: usize) -> Point {
        pose.place(frame, self.anchors[frame])
    }

    /// The same, in the frame's axes.
    pub(crate) fn middle(&self, frame: usize) -> Anchor {
        Anchor { frame, at: self.anchors[frame] }
    }

    pub(crate) fn is_bare(&self, frame: usize) -> bool {
        self.bare[frame]
    }

    /// The name of each joint, and where it goes.
    pub(crate) fn places(&self, pose: &Pose) -> Vec<(&str, Point)> {
        let place = |mark: &Mark| match mark.ends(pose) {
            [on_a, on_b] if mark.joint.kind == JointKind::Rod => offset(on_a, between(on_a, on_b), 0.5),
            ends => ends[mark.side()],
        };
        self.marks.iter().filter(|mark| mark.is_shown(pose)).map(|mark| (&*mark.joint.name, place(mark))).collect()
    }

    pub(crate) fn keys(&self, is_flat: bool) -> Vec<Key> {
        let mut keys: Vec<Key> = Vec::new();
        for Mark { joint, .. } in &self.marks {
            let style = match sign(joint.kind) {
                (_, Glyph::Pin) if is_flat => Style::Rings,
                _ if joint.kind == JointKind::Rod => Style::Line,
                (_, glyph) => Style::Glyphs(glyph),
            };
            let key = Key { label: sign(joint.kind).0.into(), colour: INK, style };
            if !keys.contains(&key) {
                keys.push(key);
            }
        }
        let is_grounded =
            self.marks.iter().any(|Mark { joint, .. }| is_attached(joint) && joint.grounded.contains(&true));
        keys.extend(is_grounded.then(|| Key {
            label: "ground".into(),
            colour: GREY,
            style: Style::Glyphs(Glyph::Support),
        }));
        keys
    }

    pub(super) fn pieces(&self, pose: &Pose, colours: &[Colour]) -> Vec<Piece> {
        let (view, mut pieces) = (&pose.description().view, Vec::new());
        for &(frame, ref bars) in self.skeletons.iter().filter(|skeleton| view.shows(skeleton.0)) {
            pieces.extend(bars.iter().map(|item| Piece::Fixed { frame, item: item.clone() }));
        }
        for mark @ Mark { joint, .. } in self.marks.iter().filter(|mark| mark.is_shown(pose)) {
            let ends = [0, 1].map(|side| Anchor { frame: joint.frames[side], at: mark.at[side] });
            let axis = unit(pose.direction(joint.frames[0], pose.vector(joint.axis)));
            let sign_at = |Anchor { frame, at }: Anchor, glyph: Glyph, colour: Colour| Piece::Fixed {
                frame,
                item: Item::Sign { at, along: pose.placement(frame).local_direction(axis), glyph, colour },
            };
            let grounded = (0..2).filter(|&side| joint.grounded[side] && is_attached(joint));
            pieces.extend(grounded.map(|side| sign_at(ends[side], Glyph::Support, GREY)));
            match joint.kind {
                JointKind::Rod => {
                    pieces.push(Piece::Line { ends, colour: INK, style: Style::Line });
                    pieces.extend(ends.map(|end| Piece::mark(end, INK, Style::Dots)));
                    continue;
                }
                // The guide, as far as the slider has gone.
                JointKind::Slider | JointKind::Cylindrical => {
                    pieces.push(Piece::Line { ends, colour: colours[joint.frames[0]], style: Style::Line });
                }
                _ => {}
            }
            pieces.push(sign_at(ends[mark.side()], sign(joint.kind).1, INK));
        }
        pieces
    }
}

impl Mark {
    fn is_shown(&self, pose: &Pose) -> bool {
        (0..2).any(|side| !self.joint.grounded[side] && pose.description().view.shows(self.joint.frames[side]))
            || self.joint.grounded == [true; 2]
    }

    /// The side that its sign moves with: B, unless that is the ground.
    fn side(&self) -> usize {
        usize::from(!self.joint.grounded[1])
    }

    /// Its points on A and on B, in the world.
    fn ends(&self, pose: &Pose) -> [Point; 2] {
        [0, 1].map(|side| pose.place(self.joint.frames[side], self.at[side]))
    }
}

fn sign(kind: JointKind) -> (&'static str, Glyph) {
    match kind {
        JointKind::Hinge => ("hinge", Glyph::Pin),
        JointKind::Slider => ("slider", Glyph::Block),
        JointKind::Ball => ("ball", Glyph::Target),
        JointKind::Universal => ("universal", Glyph::Cross),
        JointKind::Cylindrical => ("cylindrical", Glyph::Sleeve),
        JointKind::Planar => ("planar", Glyph::Diamond),
        JointKind::Free => ("free", Glyph::Asterisk),
        JointKind::Fixed => ("fixed", Glyph::Square),
        JointKind::Rod => ("rod", Glyph::Target),
    }
}

/// Whether it is a piece of both its frames. One that only gives coordinates is not.
fn is_attached(joint: &Joint) -> bool {
    !matches!(joint.kind, JointKind::Free | JointKind::Planar)
}

/// For each link, all but its joints.
fn fixed_on_links(pose: &Pose, mounts: &Mounts, figures: &[Figure]) -> Vec<Points> {
    let description = pose.description();
    let frames = &description.frames;
    let mut points = vec![Points::default(); frames.len()];
    let mut add = |frame: usize, point: Point| {
        if frames[frame].kind == FrameKind::Link {
            points[frame].others.push(point);
        }
    };
    let mut is_wall = vec![false; frames.len()];
    for drawing in &description.drawings {
        match *drawing {
            Drawing::Body { frame, center, mass } if pose.constant(mass) > 0.0 => add(frame, pose.vector(center)),
            Drawing::Wall { frame, .. } => is_wall[frame] = true,
            _ => {}
        }
    }
    for frame in (0..frames.len()).filter(|&frame| frames[frame].kind == FrameKind::Plain && !is_wall[frame]) {
        if let Some((parent, true)) = mounts.parent(frame) {
            add(parent, pose.placement(parent).local(pose.origin(frame)));
        }
    }
    figures.iter().for_each(|figure| points[figure.frame].shapes.push(figure.centre));
    points
}

/// Places the joints, and adds each to the points of the frames that carry it. Also gives the links that are shafts.
fn marks(pose: &Pose, mounts: &Mounts, points: &mut [Points]) -> (Vec<Mark>, HashSet<usize>) {
    let joints = pose.description().drawings.iter().filter_map(|drawing| match drawing {
        Drawing::Joint(joint) => Some(Mark { joint: joint.clone(), at: joint.at.map(|at| pose.vector(at)) }),
        _ => None,
    });
    let attach = |mark: &Mark, points: &mut [Points]| {
        let Mark { joint, at, .. } = mark;
        for side in (0..2).filter(|&side| is_attached(joint) && !joint.grounded[side]) {
            match mounts.carrier(joint.frames[side]) {
                Some(frame) if frame == joint.frames[side] => points[frame].joints.push(at[side]),
                Some(frame) => points[frame].joints.push(pose.placement(frame).local(mark.ends(pose)[side])),
                None => {}
            }
        }
    };
    // These need no `at`, and the origin that they have without one may be far from their links.
    let is_unplaced = |Mark { joint, at, .. }: &Mark| {
        *at == [[0.0; 3]; 2] && (!is_attached(joint) || matches!(joint.kind, JointKind::Slider | JointKind::Fixed))
    };
    let (mut unplaced, mut marks): (Vec<Mark>, Vec<Mark>) = joints.partition(is_unplaced);
    marks.iter().for_each(|mark| attach(mark, points));
    unplaced.iter_mut().for_each(|mark| mark.at = [place(pose, &mark.joint, points); 2]);
    unplaced.iter().for_each(|mark| attach(mark, points));
    marks.append(&mut unplaced);
    let (moved, shafts) = draw_out_shafts(pose, &mut marks, points);
    moved.into_iter().for_each(|index| attach(&marks[index], points));
    (marks, shafts)
}

/// A link whose hinge is at the centre of its universal joint would be a mere point. The hinge may be anywhere on its
/// axis, so it is moved along that, and the link shows as a shaft. Gives the hinges that are moved, and such links.
fn draw_out_shafts(pose: &Pose, marks: &mut [Mark], points: &[Points]) -> (Vec<usize>, HashSet<usize>) {
    let is_point = |frame: &usize| {
        let Points { joints, others, shapes } = &points[*frame];
        let is_link = pose.description().frames[*frame].kind == FrameKind::Link;
        is_link && shapes.is_empty() && joints.iter().chain(others).all(|point| Some(point) == joints.first())
    };
    let crosses = marks.iter().filter(|mark| mark.joint.kind == JointKind::Universal);
    let shafts: HashSet<usize> = crosses.flat_map(|mark| mark.joint.frames).filter(is_point).collect();
    let Some(first) = marks.first().map(|mark| mark.ends(pose)[0]) else { return Default::default() };
    let size = marks.iter().map(|mark| distance(first, mark.ends(pose)[0])).fold(0.0, f64::max);
    let (length, mut previous, mut moved) = (if size > 1e-9 { size / 4.0 } else { 0.5 }, None, Vec::new());
    for (index, Mark { joint, at }) in marks.iter_mut().enumerate() {
        if joint.kind == JointKind::Hinge && joint.frames.iter().any(|frame| shafts.contains(frame)) {
            // Each goes the other way from the one before.
            let axis = unit(pose.vector(joint.axis));
            let way = if previous.is_some_and(|previous| dot(previous, axis) < 0.0) { length } else { -length };
            (*at, previous) = (at.map(|at| offset(at, axis, way)), Some(axis.map(|part| part * way)));
            moved.push(index);
        }
    }
    (moved, shafts)
}

/// Where to draw a joint that could be anywhere. Its two frames have the same axes in the design pose.
fn place(pose: &Pose, joint: &Joint, points: &[Points]) -> Point {
    let link = |frame: usize| (pose.description().frames[frame].kind == FrameKind::Link).then(|| &points[frame]);
    let [a, b] = joint.frames.map(link);
    // The halves of a strut meet in its middle.
    if let [Some(&[from]), Some(&[to])] = [a, b].map(|link| link.map(|link| &link.joints[..])) {
        let aside = cross(unit(between(from, to)), unit(pose.vector(joint.axis)));
        if joint.kind == JointKind::Slider && distance([0.0; 3], aside) < 1e-3 {
            return offset(from, between(from, to), 0.5);
        }
    }
    [b, a].into_iter().flatten().find_map(Points::middle).unwrap_or_default()
}
