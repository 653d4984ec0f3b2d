//! What follows the dot after the name of a frame or a joint.

use super::vectors::COMPONENTS;
use crate::{Axis, Binary, Channel, Constraint, Expr, Frame, Id, Op, Span, Unary};

/// What a name stands for.
pub(crate) enum Meaning {
    Leaf(Op),
    Vector([Op; 3]),
    Formula(Expr),
}

/// The members of a frame that are vectors.
pub(crate) const POSE_VECTORS: [&str; 4] = ["position", "ex", "ey", "ez"];
pub(super) const POSE_NUMBERS: [&str; 6] = ["x", "y", "z", "yaw", "pitch", "roll"];
pub(super) const SPINS: [&str; 3] = ["wx", "wy", "wz"];
pub(super) const REACTIONS: [&str; 6] = ["fx", "fy", "fz", "mx", "my", "mz"];

pub(super) fn index_of(member: &str, members: &[&str]) -> Option<usize> {
    members.iter().position(|&known| known == member)
}

/// A member that tells where a frame is, as seen from another.
pub(super) fn pose(frame: Id<Frame>, member: &str, seen_from: Id<Frame>, span: Span) -> Option<Meaning> {
    let rotation =
        |row: usize, column: usize| Op::Rotation { frame, row: Axis::ALL[row], column: Axis::ALL[column], seen_from };
    let vector = |which: usize| {
        [0, 1, 2].map(|row| match which {
            0 => Op::Position { frame, axis: Axis::ALL[row], seen_from },
            _ => rotation(row, which - 1),
        })
    };
    let entry = |row, column| Expr::leaf(rotation(row, column), span);
    let angle = |sine: Expr, cosine: Expr| Meaning::Formula(sine.combine(Binary::Atan2, &cosine));
    Some(match member {
        "yaw" => angle(entry(1, 0), entry(0, 0)),
        "pitch" => angle(-entry(2, 0), (entry(0, 0).squared() + &entry(1, 0).squared()).apply(Unary::Sqrt)),
        "roll" => angle(entry(2, 1), entry(2, 2)),
        _ => match (index_of(member, &POSE_VECTORS), member.split_once('.').unwrap_or(("position", member))) {
            (Some(which), _) => Meaning::Vector(vector(which)),
            (None, (whole, part)) => {
                Meaning::Leaf(vector(index_of(whole, &POSE_VECTORS)?)[index_of(part, &COMPONENTS)?])
            }
        },
    })
}

/// What carries the load that a joint's A puts on its B.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Bearing {
    /// The reaction of this frame, which lies at the joint; or its opposite, if the joint places A from B.
    Pivot { frame: Id<Frame>, is_reversed: bool },
    /// The tension of this constraint, between these ends.
    Rod { ends: [Id<Frame>; 2], constraint: Id<Constraint> },
}

impl Bearing {
    /// One of [`REACTIONS`], in the world's axes.
    pub(super) fn reaction(self, index: usize, span: Span) -> Expr {
        let (leaf, row) = (|op| Expr::leaf(op, span), Axis::ALL[index % 3]);
        match self {
            Self::Pivot { frame, is_reversed } => {
                let own = if index < 3 { Op::ReactionForce } else { Op::ReactionMoment };
                let load = Expr::component(Axis::ALL.map(|axis| leaf(own(frame, axis))), frame, row, Frame::WORLD);
                if is_reversed { -load } else { load }
            }
            Self::Rod { ends: [a, b], constraint } => {
                let place = |frame| leaf(Op::Position { frame, axis: row, seen_from: Frame::WORLD });
                let direction = (place(a) - &place(b)) / &leaf(Op::Distance(a, b));
                let share = if index < 3 { direction } else { leaf(Op::Number(0.0)) };
                share.combine(Binary::Mul, &leaf(Op::Channel(Channel::ConstraintForce(constraint))))
            }
        }
    }
}
