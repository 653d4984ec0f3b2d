//! What pictures of a mechanism show. Frames are named by their index in [`Description::frames`](crate::Description).

mod hull;
mod shape;

use serde::{Deserialize, Serialize};

pub use self::{
    hull::convex_hull,
    shape::{Geometry, Shape},
};
use crate::{Diagnostic, Slot};

/// A frame, whose pose [`Kernel::Scene`](crate::Kernel::Scene) gives.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Frame {
    /// The user's name.
    pub name: String,
    /// None for `world`.
    pub parent: Option<usize>,
    /// Whether its origin is fixed in its parent, so that a link can be drawn between them. For a hidden frame, whether
    /// its axes are too.
    pub rigid: bool,
    /// How it is shown.
    #[serde(default, skip_serializing_if = "FrameKind::is_plain")]
    pub kind: FrameKind,
}

/// How a frame is shown.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum FrameKind {
    /// At its origin.
    #[default]
    Plain,
    /// Between its joints. Its origin means nothing, and may lie far from them.
    Link,
    /// Not at all.
    Hidden,
}

impl FrameKind {
    fn is_plain(&self) -> bool {
        *self == Self::Plain
    }
}

/// How animations and the page look at the mechanism.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct View {
    /// The frame that the camera moves with.
    pub follow: Option<usize>,
    /// The frames that leave a line behind them.
    pub trail: Vec<usize>,
    /// The direction in the world from the mechanism to the camera, of any length.
    pub from: Option<[Slot; 3]>,
    /// The frames that are drawn, ascending; if there is none, all are.
    pub only: Vec<usize>,
}

impl View {
    pub(crate) fn is_default(&self) -> bool {
        *self == Self::default()
    }

    /// Whether a frame is drawn.
    pub fn shows(&self, frame: usize) -> bool {
        self.only.is_empty() || self.only.binary_search(&frame).is_ok()
    }
}

/// A joint between two frames, A and B.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Joint {
    /// The user's name.
    pub name: String,
    /// What it allows.
    pub kind: JointKind,
    /// A and B.
    pub frames: [usize; 2],
    /// Where it is on each, in that frame.
    pub at: [[Slot; 3]; 2],
    /// In A's axes, of any length.
    pub axis: [Slot; 3],
    /// Whether each is fixed in the world, and is not a link.
    pub grounded: [bool; 2],
}

/// What a joint allows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[expect(missing_docs, reason = "these are the keys of the format")]
pub enum JointKind {
    Hinge,
    Slider,
    Ball,
    Universal,
    Cylindrical,
    Planar,
    Free,
    Fixed,
    Rod,
}

/// One thing to draw. A `scene` index names an output of [`Kernel::Scene`](crate::Kernel::Scene).
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[expect(missing_docs, reason = "each variant's comment explains its fields")]
pub enum Drawing {
    /// Gravity in the world, which tells which way is up. Left out if it changes with time.
    Gravity { vector: [Slot; 3] },
    /// A body's mass, at its centre in the frame's axes.
    Body { frame: usize, center: [Slot; 3], mass: Slot },
    /// A box centred on the frame; a flat one has depth 0.
    Box { frame: usize, size: [Slot; 3] },
    /// A circle in the frame's xy plane.
    Circle { frame: usize, radius: Slot },
    /// Any shape that is not just one of those two.
    Shape { frame: usize, shape: Box<Shape> },
    /// A joint, or a rod.
    Joint(Joint),
    /// A contact point, or a ball.
    Ball { frame: usize, radius: Slot },
    /// A plane through the origin; the normal, in the frame's axes, points to the free side.
    Wall { frame: usize, normal: [f64; 3] },
    /// The force of a derived contact on its first frame, and where it acts. Each is the first of three scene values,
    /// in the world.
    Force { name: String, at: usize, force: usize },
    /// A spring between two origins.
    Spring { frames: [usize; 2] },
    /// The x axis of `along`, on which `frame` slides.
    Rail { frame: usize, along: usize },
    /// Two origins pinned together.
    Pin { frames: [usize; 2] },
    /// A sheave or drum in the frame's xy plane; an idle one is turned by the scene value `angle`.
    Pulley { frame: usize, radius: Slot, angle: Option<usize> },
    /// A run of cable; it is slack while the scene value `elongation` is negative.
    Cable { name: String, path: Vec<Stretch>, elongation: usize },
    /// A bushing between frames I and J, and its six curves.
    Bushing { name: String, frames: [usize; 2], curves: Vec<Curve> },
}

impl Drawing {
    /// What is wrong with it, if it is a shape, when the constants have these values.
    pub fn fault(&self, constant: &dyn Fn(Slot) -> f64) -> Option<Diagnostic> {
        if let Self::Shape { shape, .. } = self { shape.fault(constant) } else { None }
    }

    /// Whether a body's mass is worked out from it, and is right only while it has no [fault](Self::fault).
    pub fn gives_mass(&self) -> bool {
        matches!(self, Self::Shape { shape, .. } if shape.gives_mass && shape.can_be_faulty())
    }
}

/// A part of a cable's path.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[expect(missing_docs, reason = "each variant's comment explains its fields")]
pub enum Stretch {
    /// Straight, between two points in the world, each the first of three scene values.
    Line { from: usize, to: usize },
    /// Round the frame's z axis, from the scene angle `start`, measured from its x axis, through the signed scene
    /// angle `sweep`.
    Arc { frame: usize, radius: Slot, start: usize, sweep: usize },
}

/// One axis of a bushing. A run that takes an argument beyond the table's points gets a warning.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Curve {
    /// `x`, `y`, `z`, `rx`, `ry` or `rz`.
    pub axis: String,
    /// Which table.
    pub table: usize,
    /// The scene value at which the curve is being read.
    pub argument: usize,
}
