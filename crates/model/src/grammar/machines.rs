//! The keys of joints, parts and points.

use super::{
    Form, Key, Kind,
    Kind::{Choice, Expression, List, Named, Text},
    ROTATION, TWO_FRAMES, VECTOR, may, must,
};

const ENDS: Kind = TWO_FRAMES;
const AT: Key = may("at", VECTOR, "Where it is, in A's axes; default the origin");
const AXIS: Key = may("axis", VECTOR, "In A's axes; default z, and for a slider x");
const MOTION: Key = may("motion", Expression, "The value that the coordinate must have");
const LIMITS: Key = may("limits", List(&Expression, 2, 2), "Stops below and above");
const RESTITUTION: Key = may("restitution", Expression, "At the limits; default 0");

pub(crate) const JOINT: &[Form] = &[
    &[must("hinge", ENDS, "B turns about an axis of A"), AT, AXIS, MOTION, LIMITS, RESTITUTION],
    &[must("slider", ENDS, "B slides along an axis of A"), AT, AXIS, MOTION, LIMITS, RESTITUTION],
    &[must("ball", ENDS, "B turns freely about a point of A"), AT],
    &[
        must("universal", ENDS, "B turns about an axis of A, and then about one of its own"),
        AT,
        AXIS,
        must("axis2", VECTOR, "The second axis, in B's axes"),
    ],
    &[must("cylindrical", ENDS, "B slides along an axis of A, and turns about it"), AT, AXIS],
    &[must("planar", ENDS, "B slides across an axis of A, and turns about it"), AT, AXIS],
    &[must("free", ENDS, "B moves freely"), AT],
    &[must("fixed", ENDS, "B does not move relative to A"), AT],
    &[
        must("rod", ENDS, "A point of A and one of B stay as far apart as in the design pose"),
        must("at", List(&VECTOR, 2, 2), "The point on A, and the point on B"),
    ],
];

pub(crate) const AXES: &[&str] = &["x", "y", "z"];
pub(crate) const PART: &[Form] = &[&[
    must("use", Text, "A template, a part of the library, or a YAML or URDF file"),
    may("parent", Text, "The frame that carries the part's world; default world"),
    may("translate", VECTOR, "The origin of the part's world, in the parent's axes"),
    may("rotate", ROTATION, "After translating, as for a frame"),
    may("mirror", Choice(AXES), "Reflects the part along this axis of its own world"),
    may("with", Named(&VECTOR), "What replaces parameters, definitions and frames of the part"),
]];

pub(crate) const POINTS: &[Form] = &[&[
    must("file", Text, "A CSV file with the columns name, x, y and z, relative to the model"),
    may("unit", Text, "The unit of its numbers; default m"),
]];
