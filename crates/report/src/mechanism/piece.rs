//! The pieces that a mechanism is drawn from. Each says how it moves, so that a picture can place it for one instant,
//! and a page or a glTF file for all.

use std::f64::consts::TAU;

use dalembert_pictures::{Colour, Item, Point, Style};
use dalembert_system::Stretch;

use super::palette;
use super::pose::{Pose, between, distance, dot};

/// A point that is fixed in a frame.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Anchor {
    pub frame: usize,
    pub at: Point,
}

impl Anchor {
    pub(crate) fn origin(frame: usize) -> Self {
        Self { frame, at: [0.0; 3] }
    }

    pub(crate) fn place(self, pose: &Pose) -> Point {
        pose.place(self.frame, self.at)
    }
}

pub(crate) enum Piece {
    /// An item in the axes of a frame.
    Fixed {
        frame: usize,
        item: Item,
    },
    /// The same, turned about the frame's z axis by a value of the scene.
    Turned {
        frame: usize,
        angle: usize,
        item: Item,
    },
    /// A straight line whose ends may move apart.
    Line {
        ends: [Anchor; 2],
        colour: Colour,
        style: Style,
    },
    Spring {
        ends: [Anchor; 2],
    },
    /// The x axis of `along`, on which `frame` slides.
    Rail {
        frame: usize,
        along: usize,
    },
    /// It is slack while the scene's value `elongation` is negative.
    Cable {
        path: Vec<Stretch>,
        elongation: usize,
    },
}

impl Piece {
    /// A mark at a point.
    pub(super) fn mark(Anchor { frame, at }: Anchor, colour: Colour, style: Style) -> Self {
        Self::Fixed { frame, item: Item::Line { points: vec![at], colour, style } }
    }

    /// In the world.
    pub(super) fn item(&self, pose: &Pose) -> Item {
        match *self {
            Self::Fixed { frame, ref item } => pose.placement(frame).item(item.clone()),
            Self::Turned { frame, angle, ref item } => {
                pose.placement(frame).turned(pose.scene[angle]).item(item.clone())
            }
            Self::Line { ends, colour, style } => {
                Item::Line { points: ends.map(|end| end.place(pose)).into(), colour, style }
            }
            Self::Spring { ends } => Item::Spring { ends: ends.map(|end| end.place(pose)), colour: palette::spring() },
            Self::Rail { frame, along } => {
                // Its origin may be far away, as a belt's is, so it is placed by the point nearest to the slider.
                let axis = pose.axes(along)[0];
                let travel = dot(axis, between(pose.origin(along), pose.origin(frame)));
                Item::Rail { at: pose.place(along, [travel, 0.0, 0.0]), along: axis }
            }
            Self::Cable { ref path, elongation } => {
                let points = cable(pose, path, |sweep| (sweep.abs() / TAU * 72.0).ceil().max(1.0) as u32);
                match is_slack(&points, pose.scene[elongation]) {
                    true => Item::Line { points, colour: palette::slack(), style: Style::Dashed },
                    false => Item::Line { points, colour: palette::cable(), style: Style::Line },
                }
            }
        }
    }
}

/// The points of a cable in the world. `steps` gives the number of chords for an arc of some angle.
pub(crate) fn cable(pose: &Pose, path: &[Stretch], steps: impl Fn(f64) -> u32) -> Vec<Point> {
    let mut points = Vec::new();
    for stretch in path {
        match *stretch {
            Stretch::Line { from, to } => points.extend([pose.point(from), pose.point(to)]),
            Stretch::Arc { frame, radius, start, sweep } => {
                let sweep = pose.scene[sweep];
                // Further whole turns would be drawn over the first.
                let sweep = if sweep.abs() > TAU { sweep % TAU + TAU.copysign(sweep) } else { sweep };
                let arc = super::shapes::arc(pose.constant(radius), pose.scene[start], sweep, steps(sweep));
                points.extend(arc.map(|[x, y]| pose.place(frame, [x, y, 0.0])));
            }
        }
    }
    points
}

/// A taut cable that cannot stretch is at zero only to within the tolerance.
pub(crate) fn is_slack(points: &[Point], elongation: f64) -> bool {
    elongation < -1e-6 * points.windows(2).map(|pair| distance(pair[0], pair[1])).sum::<f64>()
}
