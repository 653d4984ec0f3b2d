//! Shapes, and the pieces that they are cut into. All is in the axes of the shape's collider.

mod arcs;
mod curve;
mod cut;
mod hull;
mod outline;
mod piece;
mod polytope;

pub(crate) use self::{
    arcs::{Arc, Bend},
    curve::{Curve, Sample},
    cut::{ball, cut, half_space},
    piece::{Kind, Piece},
    polytope::Polytope,
};

/// What is wrong with a shape, to follow its subject, and what to do.
type Fault = (String, &'static str);
