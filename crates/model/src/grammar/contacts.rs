//! The keys of contacts.

use super::{
    Form, Key,
    Kind::{AnyOf, Choice, Expression, List},
    TEXTS, may, must,
};

pub(crate) const NORMALS: &[&str] = &["x", "y", "z", "-x", "-y", "-z", "+x", "+y", "+z"];
pub(crate) const IMPACT_LAWS: &[&str] = &["stronge", "newton"];

const PLANES: &str = "The frames whose origins lie in the walls";
const AGAINST: &str = "The frames whose shapes each of those touches";
const NORMAL: Key = may("normal", Choice(NORMALS), "The axis of each plane that points to the free side; default y");
const RADIUS: Key = may("radius", Expression, "Makes each point a ball; default 0");

macro_rules! contact {
    ($($geometry:expr),*) => {
        &[
            $($geometry,)*
            may("restitution", Expression, "From 0 to 1; default 1"),
            may("friction", Expression, "Coulomb's coefficient; default 0"),
            may("law", Choice(IMPACT_LAWS), "The law of impacts; default stronge"),
            may("stiffness", Expression, "Makes it compliant: k in the force k·δⁿ·(1 + c·δ̇) at the depth δ"),
            may("exponent", Expression, "n in that force; default 1"),
            may("damping", Expression, "c in that force, in s/m; default 0"),
            may("if", TEXTS, "Comparisons joined by `and`; while they fail, the contact is off"),
        ]
    };
}

pub(crate) const CONTACT: &[Form] = &[
    contact!(
        must("shapes", TEXTS, "The frames whose shapes touch: each other, unless there is `against`"),
        may("against", TEXTS, AGAINST),
        may("planes", TEXTS, PLANES),
        NORMAL
    ),
    contact!(
        must("against", TEXTS, AGAINST),
        must("points", TEXTS, "The frames whose origins touch; or give `shapes`"),
        RADIUS
    ),
    contact!(must("points", TEXTS, "The frames whose origins touch"), must("planes", TEXTS, PLANES), NORMAL, RADIUS),
    contact!(
        must("spheres", TEXTS, "The centres of balls that strike each other"),
        must("radius", Expression, "Of each ball")
    ),
    contact!(
        must("gap", Expression, "Stays at or above 0"),
        may(
            "slip",
            AnyOf(&[Expression, List(&Expression, 1, 2)]),
            "The sliding speeds, linear in the rates; needed with friction"
        )
    ),
];
