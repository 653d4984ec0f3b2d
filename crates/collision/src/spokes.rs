//! Turns the spokes of a flat cap to face its load, so that it tips over its rim and not over a chord.

use std::f64::consts::{FRAC_PI_4, FRAC_PI_8};

use crate::{
    feature::{Element, Feature},
    placement::Placement,
    vector::Vector,
};

/// A load is at a chord from this share of the way to it.
const AT_CHORD: f64 = 0.999;
/// A spoke faces a load that is within this angle of it.
const FACING: f64 = 1e-6;

/// For each side that is a cylinder, the angle of the first of the points on which its cap may lie flat.
#[derive(Clone, Copy, Debug, Default)]
pub struct Spokes(pub(crate) [Option<f64>; 2]);

impl Spokes {
    /// Those that these features are among.
    pub fn of<'a>(features: impl IntoIterator<Item = &'a Feature>) -> Self {
        let mut firsts = [None; 2];
        for feature in features {
            for (side, first) in firsts.iter_mut().enumerate() {
                if let Element::Spoke(_, which) = feature.elements[side] {
                    *first = Some(feature.seeds[side] - f64::from(which) * FRAC_PI_4);
                }
            }
        }
        Self(firsts)
    }

    /// Whether either side has them.
    pub fn are_any(&self) -> bool {
        self.0 != [None; 2]
    }

    /// None while these can bear whatever the rim could. `loads` are points, and their forces along the normal.
    pub(crate) fn turned(self, at: &Placement, loads: impl Iterator<Item = (Vector, f64)>) -> Option<Self> {
        let (moment, sum) =
            loads.fold((Vector::ZERO, 0.0), |sum, (point, force)| (sum.0 + point * force, sum.1 + force));
        let offsets = [0, 1].map(|side| {
            let piece = Some(at.pieces[side]).filter(|piece| piece.is_cylinder() && sum > 0.0)?;
            let offset = (at.poses[side].local_point(moment * sum.recip()) - piece.core.at(0)).across(piece.axis());
            Some((offset.length() / piece.radius, piece.axis().bearing(offset)))
        });
        let is_due = |side: usize| {
            self.0[side].zip(offsets[side]).is_some_and(|(first, (share, bearing))| {
                let from_middle = ((bearing - first).rem_euclid(FRAC_PI_4) - FRAC_PI_8).abs();
                from_middle < FRAC_PI_8 - FACING && share * from_middle.cos() >= AT_CHORD * FRAC_PI_8.cos()
            })
        };
        (is_due(0) || is_due(1)).then(|| Self(offsets.map(|offset| Some(offset?.1))))
    }
}
