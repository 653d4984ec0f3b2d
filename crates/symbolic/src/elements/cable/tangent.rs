//! The straight part of a cable between two stations A and B.
//!
//! Seen along a circle's axle, the part is tangent to it. Its *heading* there is a unit vector u in the circle's plane,
//! the way the path is walked, at an angle α. With n = u turned right and s the signed radius, it touches at s·n.
//! With c the vector along the part, the tangency at each end says that these are zero:
//!
//! F_A = n_A·c,  F_B = −n_B·c,  where c = p_AB + s_B·n_B − s_A·n_A.
#![allow(non_snake_case)]

use dalembert_expr::Expr;

use super::station::{Station, right_of};
use super::steady;
use crate::scope::Scope;
use crate::variables::Along;
use crate::vector::{Mat3, Vec3};

/// A part that is shorter than this share of the radii at its ends has run out.
const SHORTEST: f64 = 0.01;

/// Newton steps for two circles whose axles are not parallel. Each doubles the digits of a start that has one or more.
const NEWTON_STEPS: usize = 3;

/// Only `speed` has virtual coordinates in it.
#[derive(Default)]
pub(super) struct Part {
    pub(super) length: Expr,
    /// The rate of length + s_A·α_A − s_B·α_B: the part's share in the rate of its run's length.
    pub(super) speed: Expr,
    /// At A and at B, in their carriers; of no meaning at a point.
    pub(super) headings: [Vec3; 2],
    /// At A and at B, the part's length as seen along the axle, and how far it climbs along the axle.
    pub(super) slopes: [(Expr, Expr); 2],
    /// Positive while the part exists. They stay smooth where the rest is clamped.
    pub(super) clearances: Vec<Expr>,
    /// For skew circles, how far the part is from touching them, squared.
    pub(super) miss: Option<Expr>,
}

impl Part {
    pub(super) fn new(scope: &mut Scope, A: &Station, B: &Station) -> Self {
        let (tree, variables) = scope.kinematics();
        // One that is a point takes the other's axes.
        let (p_AB, R_AB, w_AB_A) = match (A.is_circle(), B.is_circle()) {
            (false, false) => (tree.separation(A.carrier, B.carrier).0, Mat3::identity(), Vec3::ZERO),
            (true, false) => (tree.position(A.carrier, B.carrier), Mat3::identity(), Vec3::ZERO),
            (false, true) => (-tree.position(B.carrier, A.carrier), Mat3::identity(), Vec3::ZERO),
            (true, true) => {
                let (A, B) = (A.carrier, B.carrier);
                (tree.position(A, B), tree.rotation(A, B), tree.relative_spin(A, B, A))
            }
        };
        let v_AB = variables.differentiate_vector(Along::Motion, p_AB);
        let (p_AB, R_AB) = (variables.real_vector(p_AB), Mat3(R_AB.0.map(|row| variables.real_vector(row))));
        let radii = [A, B].map(|station| station.signed_radius().unwrap_or_default());
        let circles = Circles { p_AB, R_AB, v_AB, w_AB_A, radii, shortest: SHORTEST * (A.radius + B.radius) };
        if !A.is_circle() && !B.is_circle() {
            Self { length: p_AB.norm(), speed: p_AB.dot(v_AB) * p_AB.reciprocal_norm(), ..Self::default() }
        } else if R_AB[0][2].is_zero() && R_AB[1][2].is_zero() {
            circles.parallel(scope)
        } else {
            circles.skew()
        }
    }
}

/// Two circles, of which one may have radius 0.
#[derive(Clone, Copy)]
struct Circles {
    p_AB: Vec3,
    R_AB: Mat3,
    v_AB: Vec3,
    w_AB_A: Vec3,
    /// s_A and s_B.
    radii: [Expr; 2],
    /// The length at which the part has run out. At half of it the geometry is clamped, so as to stay finite.
    shortest: Expr,
}

/// A part that touches both circles, or nearly, in A's axes.
struct Line {
    /// c
    chord: Vec3,
    /// u_A and u_B.
    along: [Vec3; 2],
    /// n_A and n_B.
    across: [Vec3; 2],
    /// u_A·c and u_B·c.
    reaches: [Expr; 2],
}

impl Circles {
    /// In a plane, the tangent from a circle to one whose centre lies `offset` further on, and whose signed radius is
    /// `growth` more: its heading, its length ℓ, and ℓ² before clamping. It solves offset = ℓ·u − growth·n.
    fn tangent(self, offset: Vec3, growth: Expr) -> (Vec3, Expr, Expr) {
        let offset = Vec3([offset[0], offset[1], Expr::ZERO]);
        let squared = offset.squared() - growth.square();
        let clamped = squared.maximum((0.5 * self.shortest).square());
        let reach = clamped.sqrt();
        ((offset * reach + right_of(offset) * growth) * (clamped + growth.square()).recip(), reach, squared)
    }

    fn parallel(self, scope: &mut Scope) -> Part {
        // Seen from behind, a circle is wrapped the other way.
        let (facing, climb) = (self.R_AB[2][2], self.p_AB[2]);
        let growth = self.radii[1] * facing - self.radii[0];
        let (u, reach, squared) = match steady::heading(scope, self.p_AB, growth) {
            Some(u) => (u, u.dot(self.p_AB), u.dot(self.p_AB).square()),
            None => self.tangent(self.p_AB, growth),
        };
        let chord = u * reach + Vec3::unit(2) * climb;
        let line = Line { chord, along: [u; 2], across: [right_of(u), right_of(u) * facing], reaches: [reach; 2] };
        let length = if climb.is_zero() { reach } else { (reach.square() + climb.square()).sqrt() };
        Part {
            length,
            speed: if climb.is_zero() { u.dot(self.parting(&line)) } else { self.speed(&line, length) },
            headings: [u, self.R_AB.transposed() * u],
            slopes: [(reach, climb); 2],
            clearances: vec![squared - self.shortest.square()],
            miss: None,
        }
    }

    fn skew(self) -> Part {
        let headings = (0..NEWTON_STEPS).fold(self.first_headings(), |headings, _| self.improve(headings));
        let line = self.line(headings);
        let length = line.chord.norm();
        Part {
            length,
            speed: self.speed(&line, length.maximum(0.5 * self.shortest)),
            headings,
            slopes: [(line.reaches[0], line.chord[2]), (line.reaches[1], self.R_AB.column(2).dot(line.chord))],
            clearances: line.reaches.map(|reach| reach - self.shortest).to_vec(),
            miss: Some(line.across.iter().map(|across| across.dot(line.chord).square()).sum()),
        }
    }

    /// Each circle's tangent to the last estimate of the other's touching point. For a cable in the planes of both,
    /// this is already very close.
    fn first_headings(self) -> [Vec3; 2] {
        let [s_A, s_B] = self.radii;
        let from_A = |touch_B: Vec3| self.tangent(self.p_AB + self.R_AB * touch_B, -s_A).0;
        let to_B = |u_A: Vec3| self.tangent(self.R_AB.transposed() * (self.p_AB - right_of(u_A) * s_A), s_B).0;
        let u_A = from_A(right_of(to_B(from_A(Vec3::ZERO))) * s_B);
        [u_A, to_B(u_A)]
    }

    fn line(self, [u_A, u_B]: [Vec3; 2]) -> Line {
        let (along, across) = ([u_A, self.R_AB * u_B], [right_of(u_A), self.R_AB * right_of(u_B)]);
        let chord = self.p_AB + across[1] * self.radii[1] - across[0] * self.radii[0];
        Line { chord, along, across, reaches: along.map(|u| u.dot(chord)) }
    }

    /// The changes of α_A and α_B that cancel these changes of F_A and F_B.
    fn cancel(self, Line { along, across, reaches, .. }: &Line, [F_A, F_B]: [Expr; 2]) -> [Expr; 2] {
        let (a, b) = (reaches[0], self.radii[1] * across[0].dot(along[1]));
        let (c, d) = (self.radii[0] * along[0].dot(across[1]), -reaches[1]);
        let scale = (a * d - b * c).minimum(-(0.5 * self.shortest).square()).recip();
        [(b * F_B - d * F_A) * scale, (c * F_A - a * F_B) * scale]
    }

    /// One step of Newton's method.
    fn improve(self, headings: [Vec3; 2]) -> [Vec3; 2] {
        let line = self.line(headings);
        let angles = self.cancel(&line, [line.across[0].dot(line.chord), -line.across[1].dot(line.chord)]);
        let turned = [0, 1].map(|i| headings[i] - right_of(headings[i]) * angles[i]);
        turned.map(|heading| heading * heading.reciprocal_norm())
    }

    /// The velocity, in A, of B's material where the part touches it.
    fn parting(self, line: &Line) -> Vec3 {
        self.v_AB + self.w_AB_A.cross(line.across[1]) * self.radii[1]
    }

    /// The ends part at c/|c|·`parting`. A touching point that also creeps round its circle trades s·α̇ of wrap for
    /// cos γ·s·α̇ of straight cable, where γ is the part's angle out of the plane; in the plane those cancel.
    fn speed(self, line: &Line, length: Expr) -> Expr {
        let (parting, [n_A, n_B]) = (self.parting(line), line.across);
        let creep = self.cancel(line, [n_A.dot(parting), -n_B.dot(parting) - self.w_AB_A.cross(n_B).dot(line.chord)]);
        let [traded_A, traded_B] = [0, 1].map(|i| self.radii[i] * creep[i] * (length - line.reaches[i]));
        (line.chord.dot(parting) + traded_A - traded_B) / length
    }
}
