//! The shapes that are fixed to frames.

use super::{Axis, Expr, Vector};

/// What is drawn at a frame. Sizes are constant.
#[derive(Clone, Debug)]
pub enum Shape {
    /// Width, height and depth; a flat box has depth 0.
    Box(Vector),
    /// A radius.
    Circle(Expr),
}

impl Shape {
    /// Every expression in it.
    pub(crate) fn expressions_mut(&mut self) -> Vec<&mut Expr> {
        match self {
            Self::Box(size) => size.iter_mut().collect(),
            Self::Circle(radius) => vec![radius],
        }
    }

    /// Makes it its mirror image along an axis of its frame.
    pub(crate) fn reflect(&mut self, _axis: Axis) {}
}
