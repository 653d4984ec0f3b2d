//! Smooth functions of two poses, which stay positive while a choice of features holds.

use crate::{feature::Feature, placement::Placement, vector::Vector};

/// A length: a measure, times a factor, less a level.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Margin {
    measure: Measure,
    factor: f64,
    level: f64,
}

/// Each `normal`, `centre` and `axis` is fixed in the side that `side` is not, unless it says otherwise.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Measure {
    /// Of a point of `side`, along a normal.
    Height {
        side: usize,
        point: Vector,
        normal: Vector,
    },
    /// Of a direction of `side`, along a normal.
    Lean {
        side: usize,
        direction: Vector,
        normal: Vector,
    },
    /// The squared distance of a point of `side` from a centre, or from a line through that if the axis is not zero.
    Squared {
        side: usize,
        point: Vector,
        centre: Vector,
        axis: Vector,
    },
    /// The height of the lowest point of a circle about one of the ends of the cylinder `side`.
    Rim {
        side: usize,
        rim: usize,
        radius: f64,
        normal: Vector,
    },
    Gap(Feature),
    Regularity(Feature),
    /// Of a feature's point, along a direction of `side` itself.
    Foot {
        feature: Feature,
        side: usize,
        direction: Vector,
    },
    /// The squared distance of a feature's point from the axis of the cylinder `side`.
    Radial {
        feature: Feature,
        side: usize,
    },
    /// Of a direction of `side` itself, along the normal that leaves it at a feature.
    Slope {
        feature: Feature,
        side: usize,
        direction: Vector,
    },
    /// Of the radius to a feature's point on the cylinder `side`, along the normal that leaves it.
    Flare {
        feature: Feature,
        side: usize,
    },
}

impl Measure {
    pub(crate) fn above(self, level: f64) -> Margin {
        Margin { measure: self, factor: 1.0, level }
    }

    pub(crate) fn below(self, level: f64) -> Margin {
        self.above(level).reversed()
    }

    /// For a squared distance.
    pub(crate) fn within(self, radius: f64) -> Margin {
        self.below(radius * radius).scaled(0.5 / radius)
    }

    fn value(&self, at: &Placement) -> f64 {
        let foot = |feature: &Feature, side: usize| {
            let touch = at.touch(feature);
            (at.poses[side].local_point(touch.point), at.outward(side, touch.normal))
        };
        let radius = |point: Vector, side: usize| (point - at.pieces[side].core.at(0)).across(at.pieces[side].axis());
        match *self {
            Self::Height { side, point, normal } => at.point(side, point).dot(normal),
            Self::Lean { side, direction, normal } => at.direction(side, direction).dot(normal),
            Self::Squared { side, point, centre, axis } => {
                let offset = (at.point(side, point) - centre).across(axis);
                offset.dot(offset)
            }
            Self::Rim { side, rim, radius, normal } => {
                at.vertex(side, rim).dot(normal)
                    - radius * at.direction(side, at.pieces[side].axis()).cross(normal).length()
            }
            Self::Gap(ref feature) => at.touch(feature).gap,
            Self::Regularity(ref feature) => at.solve(feature).regularity,
            Self::Foot { ref feature, side, direction } => foot(feature, side).0.dot(direction),
            Self::Radial { ref feature, side } => radius(foot(feature, side).0, side).length().powi(2),
            Self::Slope { ref feature, side, direction } => foot(feature, side).1.dot(direction),
            Self::Flare { ref feature, side } => {
                let (point, outward) = foot(feature, side);
                radius(point, side).dot(outward)
            }
        }
    }
}

impl Margin {
    pub(crate) fn value(&self, at: &Placement) -> f64 {
        self.factor * self.measure.value(at) - self.level
    }

    pub(crate) fn scaled(self, factor: f64) -> Self {
        Self { measure: self.measure, factor: self.factor * factor, level: self.level * factor }
    }

    pub(crate) fn reversed(self) -> Self {
        self.scaled(-1.0)
    }

    pub(crate) fn plus(self, length: f64) -> Self {
        Self { level: self.level - length, ..self }
    }
}
