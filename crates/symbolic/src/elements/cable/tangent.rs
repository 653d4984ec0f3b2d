//! The straight part of a cable between two stations A and B.
//!
//! Seen along a circle's axle, the part is tangent to it. Its *heading* there is a unit vector u in the circle's plane,
//! the way the path is walked. With n = u turned right and s the signed radius, it touches at s·n.
#![allow(non_snake_case)]

use dalembert_expr::Expr;

use super::station::{Station, right_of};
use crate::lowering::Lowering;
use crate::vector::{Mat3, Vec3};

/// A part that is shorter than this share of the radii at its ends has run out.
pub(super) const SHORTEST: f64 = 0.01;

/// Newton steps for two circles whose axles are not parallel. Each doubles the digits of a start that has one or more.
const NEWTON_STEPS: usize = 3;

pub(super) struct Part {
    pub(super) length: Expr,
    /// At A and at B, in their carriers; zero at a point.
    pub(super) headings: [Vec3; 2],
    /// At A and at B, the part's length as seen along the axle, and how far it climbs along the axle.
    pub(super) slopes: [(Expr, Expr); 2],
    /// Positive while the part exists. They stay smooth where the rest is clamped.
    pub(super) clearances: Vec<Expr>,
    /// For skew circles, how far the part is from touching them, squared.
    pub(super) miss: Option<Expr>,
}

/// A tangent in a plane.
struct Tangent {
    heading: Vec3,
    /// Its length, ℓ.
    reach: Expr,
    /// ℓ², which is negative where there is no tangent.
    squared: Expr,
}

/// The tangent from a circle to one whose centre lies `offset` further on, and whose signed radius is `growth` more.
///
/// offset = ℓ·u − growth·n, so ℓ² = offset² − growth². Where the tangent has run out it is clamped, so as to stay finite.
fn tangent(offset: Vec3, growth: Expr, size: Expr) -> Tangent {
    let offset = Vec3([offset[0], offset[1], Expr::ZERO]);
    let squared = offset.squared() - growth.square();
    let clamped = squared.maximum((0.5 * SHORTEST * size).square());
    let reach = clamped.sqrt();
    let heading = (offset * reach + right_of(offset) * growth) * (clamped + growth.square()).recip();
    Tangent { heading, reach, squared }
}

impl Part {
    pub(super) fn new(lowering: &mut Lowering, A: &Station, B: &Station) -> Self {
        let tree = &mut lowering.tree;
        let size = A.radius + B.radius;
        match (A.signed_radius(), B.signed_radius()) {
            (None, None) => {
                let length = tree.separation(A.carrier, B.carrier).0.norm();
                Self {
                    length,
                    headings: [Vec3::ZERO; 2],
                    slopes: Default::default(),
                    clearances: Vec::new(),
                    miss: None,
                }
            }
            (Some(s_A), None) => Self::level(tree.position(A.carrier, B.carrier), -s_A, size),
            (None, Some(s_B)) => Self::level(-tree.position(B.carrier, A.carrier), s_B, size),
            (Some(s_A), Some(s_B)) => {
                let (p_AB, R_AB) = (tree.position(A.carrier, B.carrier), tree.rotation(A.carrier, B.carrier));
                Circles { p_AB, R_AB, s_A, s_B, size }.part(lowering)
            }
        }
    }

    /// Between circles with one axle direction, of which one may be a point. Both headings are in the same axes.
    fn level(offset: Vec3, growth: Expr, size: Expr) -> Self {
        let Tangent { heading, reach, squared } = tangent(offset, growth, size);
        let length = if offset[2].is_zero() { reach } else { (reach.square() + offset[2].square()).sqrt() };
        let clearances = vec![squared - (SHORTEST * size).square()];
        Self { length, headings: [heading; 2], slopes: [(reach, offset[2]); 2], clearances, miss: None }
    }
}

/// Two circles. The part is tangent to both where these are zero:
///
/// F_A = n_A·(p_AB + s_B·n_B) − s_A,  F_B = n_B·(s_A·n_A − p_AB) − s_B.
#[derive(Clone, Copy)]
struct Circles {
    p_AB: Vec3,
    R_AB: Mat3,
    s_A: Expr,
    s_B: Expr,
    size: Expr,
}

impl Circles {
    fn part(self, lowering: &mut Lowering) -> Part {
        let variables = &mut lowering.variables;
        let (p_AB, R_AB) = (variables.real_vector(self.p_AB), Mat3(self.R_AB.0.map(|row| variables.real_vector(row))));
        let real = Self { p_AB, R_AB, ..self };
        if !(R_AB[0][2].is_zero() && R_AB[1][2].is_zero()) {
            let headings = (0..NEWTON_STEPS)
                .fold(self.first_headings(), |headings, _| self.improve(headings, self.misses(headings)));
            return self.between(headings);
        }
        if self.R_AB[0][2].is_zero() && self.R_AB[1][2].is_zero() {
            return self.parallel();
        }
        // Only virtual coordinates tilt the axles. One step is exact to first order in them, and vanishes with them.
        let part = real.parallel();
        let (misses, real_misses) = (self.misses(part.headings), real.misses(part.headings));
        let tilted = self.between(self.improve(part.headings, [0, 1].map(|i| misses[i] - real_misses[i])));
        Part {
            length: part.length + (tilted.length - variables.real(tilted.length)),
            headings: tilted.headings,
            ..part
        }
    }

    fn parallel(self) -> Part {
        // Seen from behind, a circle is wrapped the other way.
        let mut part = Part::level(self.p_AB, self.s_B * self.R_AB[2][2] - self.s_A, self.size);
        part.headings[1] = self.R_AB.transposed() * part.headings[0];
        part
    }

    /// Each circle's tangent to the last estimate of the other's touching point. For a cable in the planes of both, this
    /// is already very close.
    fn first_headings(self) -> [Vec3; 2] {
        let from_A = |touch_B: Vec3| tangent(self.p_AB + self.R_AB * touch_B, -self.s_A, self.size).heading;
        let to_B = |u_A: Vec3| {
            tangent(self.R_AB.transposed() * (self.p_AB - right_of(u_A) * self.s_A), self.s_B, self.size).heading
        };
        let u_A = from_A(right_of(to_B(from_A(Vec3::ZERO))) * self.s_B);
        [u_A, to_B(u_A)]
    }

    /// The vector along the part, in A's axes.
    fn chord(self, [u_A, u_B]: [Vec3; 2]) -> Vec3 {
        self.p_AB + self.R_AB * right_of(u_B) * self.s_B - right_of(u_A) * self.s_A
    }

    /// F_A and F_B.
    fn misses(self, headings @ [u_A, u_B]: [Vec3; 2]) -> [Expr; 2] {
        let chord = self.chord(headings);
        [right_of(u_A).dot(chord), -(self.R_AB * right_of(u_B)).dot(chord)]
    }

    /// One step of Newton's method in the angles of the two headings.
    fn improve(self, headings @ [u_A, u_B]: [Vec3; 2], [F_A, F_B]: [Expr; 2]) -> [Vec3; 2] {
        let (chord, u_B_A, n_B_A) = (self.chord(headings), self.R_AB * u_B, self.R_AB * right_of(u_B));
        let (a, b) = (u_A.dot(chord), self.s_B * right_of(u_A).dot(u_B_A));
        let (c, d) = (self.s_A * u_A.dot(n_B_A), -u_B_A.dot(chord));
        let scale = (a * d - b * c).minimum(-(0.5 * SHORTEST * self.size).square()).recip();
        let turned = |u: Vec3, angle: Expr| (u - right_of(u) * angle) * (1.0 + angle.square()).sqrt().recip();
        [turned(u_A, (b * F_B - d * F_A) * scale), turned(u_B, (c * F_A - a * F_B) * scale)]
    }

    fn between(self, headings @ [u_A, u_B]: [Vec3; 2]) -> Part {
        let (chord, [F_A, F_B]) = (self.chord(headings), self.misses(headings));
        let slopes = [(u_A.dot(chord), chord[2]), ((self.R_AB * u_B).dot(chord), self.R_AB.column(2).dot(chord))];
        let clearances = slopes.map(|(reach, _)| reach - SHORTEST * self.size).to_vec();
        Part { length: chord.norm(), headings, slopes, clearances, miss: Some(F_A.square() + F_B.square()) }
    }
}
