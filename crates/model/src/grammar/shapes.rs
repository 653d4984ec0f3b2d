//! The keys of bodies and their shapes.

use super::{
    Form, Kind,
    Kind::{AnyOf, Expression, List, Record},
    VECTOR, may, must,
};

/// What the key `shape` takes.
pub(super) const SHAPES: Kind = Record(SHAPE);

pub(crate) const SHAPE: &[Form] =
    &[&[must("box", VECTOR, "Width, height and, if wanted, depth")], &[must("circle", Expression, "The radius")]];

pub(crate) const BODY: &[Form] = &[&[
    may("mass", Expression, "In kg; default 0"),
    may(
        "inertia",
        AnyOf(&[Expression, List(&Expression, 3, 3), List(&Expression, 6, 6)]),
        "About the centre of mass: one number, [Ixx, Iyy, Izz] or [Ixx, Iyy, Izz, Ixy, Ixz, Iyz]",
    ),
    may("center", VECTOR, "The centre of mass, in the frame"),
]];
