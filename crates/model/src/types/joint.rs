//! What is kept of a joint once it has become frames, coordinates and constraints.

use super::{Coordinate, Frame, Id, JointKind, Vector};

/// How one frame may move relative to another. It adds nothing to the equations.
#[derive(Clone, Debug)]
pub struct Joint {
    /// What it allows.
    pub kind: JointKind,
    /// A and B.
    pub frames: [Id<Frame>; 2],
    /// Where it is on A and on B, each in that frame. They are the same but for a rod. Constant.
    pub at: [Vector; 2],
    /// In A's axes, of any length. Constant.
    pub axis: Vector,
    /// They are all zero in the design pose.
    pub coordinates: Vec<Id<Coordinate>>,
}
