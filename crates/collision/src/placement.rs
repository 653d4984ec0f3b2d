//! Two pieces at their poses.

use crate::{
    feature::Feature,
    shape::Piece,
    touch::{self, Solution, Touch},
    vector::{Pose, Vector},
};

#[derive(Clone, Copy)]
pub(crate) struct Placement<'a> {
    pub pieces: [&'a Piece; 2],
    pub poses: [Pose; 2],
}

impl Placement<'_> {
    /// A point of one side, in the other's axes.
    #[inline]
    pub(crate) fn point(&self, side: usize, point: Vector) -> Vector {
        let (own, other) = (&self.poses[side], &self.poses[1 - side]);
        other.local_direction(own.origin - other.origin + own.direction(point))
    }

    /// A direction of one side, in the other's axes.
    #[inline]
    pub(crate) fn direction(&self, side: usize, direction: Vector) -> Vector {
        self.poses[1 - side].local_direction(self.poses[side].direction(direction))
    }

    #[inline]
    pub(crate) fn vertex(&self, side: usize, vertex: usize) -> Vector {
        self.point(side, self.pieces[side].core.at(vertex))
    }

    /// A contact's normal as it leaves one side, in that side's axes.
    #[inline]
    pub(crate) fn outward(&self, side: usize, normal: Vector) -> Vector {
        self.poses[side].local_direction(if side == 0 { -normal } else { normal })
    }

    /// The contact's normal that leaves one side in this direction of its own.
    #[inline]
    pub(crate) fn normal(&self, side: usize, outward: Vector) -> Vector {
        self.poses[side].direction(if side == 0 { -outward } else { outward })
    }

    /// The width of the slab between two convex pieces, across a normal.
    pub(crate) fn separation(&self, normal: Vector) -> f64 {
        let [one, two] = [0, 1].map(|side| self.pieces[side].reach(self.outward(side, normal)));
        normal.dot(self.poses[0].origin - self.poses[1].origin) - one - two
    }

    pub(crate) fn solve(&self, feature: &Feature) -> Solution {
        touch::solve(self.pieces, feature, &self.poses)
    }

    #[inline]
    pub(crate) fn touch(&self, feature: &Feature) -> Touch {
        self.solve(feature).touch
    }

    /// The normal of the plane that they collide in, in one side's axes; zero in space.
    pub(crate) fn plane(&self, side: usize) -> Vector {
        let other = || Some(self.direction(1 - side, self.pieces[1 - side].body.plane?));
        self.pieces[side].body.plane.or_else(other).unwrap_or_default()
    }
}

/// The lesser of two lengths, of which 0 stands for none.
#[inline]
pub(crate) fn lesser([a, b]: [f64; 2]) -> f64 {
    if a > 0.0 && b > 0.0 { a.min(b) } else { a.max(b) }
}
