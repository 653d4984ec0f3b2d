//! The keys of bodies and their shapes.

use super::{
    ANY, Form, Key, Kind,
    Kind::{AnyOf, Expression, Flag, List, Record, Text},
    ROTATION, VECTOR, may, must,
};

/// What the key `shape` takes.
pub(super) const SHAPES: Kind = AnyOf(&[Record(SHAPE), List(&Record(SHAPE), 1, ANY)]);

const FROM: Key = must("from", VECTOR, "One end of the axis");
const TO: Key = must("to", VECTOR, "The other end of the axis");
const TRANSLATE: Key = may("translate", VECTOR, "The shape's origin, in the frame");
const ROTATE: Key = may("rotate", ROTATION, "After translating: an angle about z, a turn, or a list of these");
const COLOR: Key = may(
    "color",
    AnyOf(&[Text, List(&Expression, 3, 3)]),
    "A colour of CSS, such as teal or \"#ff8800\", or [red, green, blue] from 0 to 1",
);
const HOLLOW: Key = may("hollow", Flag, "A thin shell, or in the plane a wire");

pub(crate) const SHAPE: &[Form] = &[
    &[must("box", VECTOR, "Width, height and, if wanted, depth"), TRANSLATE, ROTATE, COLOR, HOLLOW],
    &[must("circle", Expression, "The radius"), TRANSLATE, ROTATE, COLOR, HOLLOW],
    &[must("sphere", Expression, "The radius"), TRANSLATE, ROTATE, COLOR, HOLLOW],
    &[must("ellipsoid", VECTOR, "The three semi-axes"), TRANSLATE, ROTATE, COLOR, HOLLOW],
    &[must("capsule", Expression, "The radius"), FROM, TO, TRANSLATE, ROTATE, COLOR, HOLLOW],
    &[must("cylinder", Expression, "The radius"), FROM, TO, TRANSLATE, ROTATE, COLOR, HOLLOW],
    &[must("polygon", List(&VECTOR, 3, ANY), "The corners, in order"), TRANSLATE, ROTATE, COLOR, HOLLOW],
    &[must("hull", List(&VECTOR, 4, ANY), "Points, whose convex hull it is"), TRANSLATE, ROTATE, COLOR, HOLLOW],
    &[
        must("profile", List(&Expression, 2, 2), "x and y of a smooth closed curve"),
        must("along", Text, "The name of the curve's variable, which goes from 0 to 2π"),
        TRANSLATE,
        ROTATE,
        COLOR,
        HOLLOW,
    ],
    &[
        must("mesh", Text, "An STL or OBJ file"),
        may("scale", Expression, "The length of one unit of the file; default 1 m"),
        TRANSLATE,
        ROTATE,
        COLOR,
        HOLLOW,
    ],
];

pub(crate) const BODY: &[Form] = &[&[
    may("mass", Expression, "In kg; default 0"),
    may(
        "inertia",
        AnyOf(&[Expression, List(&Expression, 3, 3), List(&Expression, 6, 6)]),
        "About the centre of mass: one number, [Ixx, Iyy, Izz] or [Ixx, Iyy, Izz, Ixy, Ixz, Iyz]",
    ),
    may("center", VECTOR, "The centre of mass, in the frame"),
    may("shape", SHAPES, "One shape, or a list of them"),
    may("density", Expression, "Gives the mass, centre and inertia from the shapes: by volume, area or length"),
    may("uniform", Flag, "Spreads `mass` evenly over the shapes, which gives the centre and inertia"),
]];
