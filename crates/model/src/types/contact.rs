//! Contacts. An entry may stand for very many pairs, so they are never listed here.

use super::{Axis, Comparison, Expr, Frame, Id};

/// One-sided conditions that share their coefficients.
#[derive(Clone, Debug)]
pub struct Contact {
    /// What touches what.
    pub geometry: ContactGeometry,
    /// Constant.
    pub restitution: Expr,
    /// Constant. `None` if it is not given, or is the number 0.
    pub friction: Option<Expr>,
    /// How it pushes.
    pub law: ContactLaw,
    /// It acts while all hold. They are signals, and may use the gaps of contacts.
    pub conditions: Vec<Comparison>,
}

/// How a contact pushes.
#[derive(Clone, Debug)]
pub enum ContactLaw {
    /// Rigidly, with an energetic coefficient of restitution.
    Stronge,
    /// Rigidly, with a kinematic one.
    Newton,
    /// As a spring of Hunt and Crossley. The expressions are constant.
    #[allow(missing_docs)]
    Compliant { stiffness: Expr, exponent: Expr, damping: Expr },
}

/// The forms of contact. Radii are constant.
#[derive(Clone, Debug)]
#[allow(missing_docs)]
pub enum ContactGeometry {
    /// Each point with each plane.
    Planes { points: Vec<Id<Frame>>, planes: Planes, radius: Expr },
    /// Each sphere with each.
    Spheres { spheres: Vec<Id<Frame>>, radius: Expr },
    /// The shapes of every two frames, and those of each with each plane.
    Shapes { shapes: Vec<Id<Frame>>, planes: Planes },
    /// Each of the first with the shapes of each of the others. The first are balls if there is a radius.
    Against { first: Vec<Id<Frame>>, radius: Option<Expr>, against: Vec<Id<Frame>> },
    /// `gap` is a position. `slip` has up to two expressions of positions and rates, and at least one with friction.
    Gap { gap: Expr, slip: Vec<Expr> },
}

/// Half-spaces through the origins of frames.
#[derive(Clone, Debug)]
pub struct Planes {
    /// There may be none.
    pub frames: Vec<Id<Frame>>,
    /// The free side is along this axis of each.
    pub normal: Axis,
    /// Whether it is against that axis instead.
    pub flipped: bool,
}

/// The frames of a contact, numbered through both lists. Each of the first is paired with each of the second.
#[derive(Clone, Copy, Debug)]
#[allow(missing_docs)]
pub struct Members<'c> {
    pub first: &'c [Id<Frame>],
    pub second: &'c [Id<Frame>],
    /// Whether every two of the first are paired too.
    pub among_first: bool,
}

impl ContactGeometry {
    /// The `gap` form has none.
    pub fn members(&self) -> Members<'_> {
        let (first, second, among_first): (&[_], &[_], _) = match self {
            Self::Planes { points, planes, .. } => (points, &planes.frames, false),
            Self::Spheres { spheres, .. } => (spheres, &[], true),
            Self::Shapes { shapes, planes } => (shapes, &planes.frames, true),
            Self::Against { first, against, .. } => (first, against, false),
            Self::Gap { .. } => (&[], &[], false),
        };
        Members { first, second, among_first }
    }

    /// The frames whose shapes collide.
    pub fn shaped_frames(&self) -> impl Iterator<Item = Id<Frame>> {
        let (first, second): (&[_], &[_]) = match self {
            Self::Shapes { shapes, .. } | Self::Against { radius: Some(_), against: shapes, .. } => (shapes, &[]),
            Self::Against { first, against, .. } => (first, against),
            Self::Planes { .. } | Self::Spheres { .. } | Self::Gap { .. } => (&[], &[]),
        };
        first.iter().chain(second).copied()
    }
}

impl<'c> Members<'c> {
    /// In the order of their numbers.
    pub fn frames(self) -> impl Iterator<Item = Id<Frame>> + 'c {
        self.first.iter().chain(self.second).copied()
    }

    /// The frame with this number.
    pub fn frame(self, member: u32) -> Id<Frame> {
        let member = member as usize;
        *self.first.get(member).unwrap_or_else(|| &self.second[member - self.first.len()])
    }

    /// How many pairs there are.
    pub fn pair_count(self) -> usize {
        let count = self.first.len();
        count * self.second.len() + if self.among_first { count * count.saturating_sub(1) / 2 } else { 0 }
    }

    /// The numbers of each pair, ascending, with the second changing fastest.
    pub fn pairs(self) -> impl Iterator<Item = [u32; 2]> {
        let (split, count) = (self.first.len() as u32, (self.first.len() + self.second.len()) as u32);
        let among_first = self.among_first;
        (0..split).flat_map(move |i| (if among_first { i + 1 } else { split }..count).map(move |j| [i, j]))
    }
}
