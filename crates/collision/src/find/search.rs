//! What a search for features is asked, and what it has found.

use smallvec::SmallVec;

use crate::{
    feature::Feature,
    margin::Margin,
    placement::{Placement, lesser},
    spokes::Spokes,
    touch::Touch,
    vector::{Pose, Vector},
};

/// In slacks: how far past its region a feature is still taken up, and how far past where it was taken up it is kept.
pub(super) const TIE: f64 = 2.0;
const LEEWAY: f64 = 3.0;
/// Points that are closer than this many slacks are one.
const COINCIDENT: f64 = 8.0;

/// What counts as nothing.
#[derive(Clone, Copy, Debug)]
pub struct Slack {
    /// A length that cannot be told from zero.
    pub length: f64,
    /// A relative speed that counts as none.
    pub speed: f64,
}

#[derive(Clone, Copy)]
pub(crate) enum Purpose<'a> {
    /// Features with margins.
    Exact(&'a Motion),
    /// The features whose gaps may be below this, for one step in time.
    Step(f64),
    /// Features of which the least gap is the distance.
    Distance,
}

/// What the exact method knows besides the poses.
pub(crate) struct Motion {
    pub rates: [Pose; 2],
    pub slack: Slack,
    /// The world's axes about which either may spin.
    pub spins: [bool; 3],
}

/// The choices that a manifold made, for the next one to repeat where there is a tie.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Memory {
    pub is_inside: Option<bool>,
    /// The separating axis, as it leaves side 1, and whether there were features on it.
    pub axis: Option<(Vector, bool)>,
    pub spokes: Spokes,
}

/// A feature, and the margins within which it is on both surfaces.
pub(super) struct Candidate {
    pub feature: Feature,
    pub touch: Touch,
    pub region: SmallVec<[Margin; 4]>,
    /// If not, it is a neighbouring piece's, and only its region is watched.
    pub is_own: bool,
}

pub(crate) struct Search<'a> {
    pub(super) at: Placement<'a>,
    pub(super) purpose: Purpose<'a>,
    /// Of the smaller piece.
    pub(super) size: f64,
    pub(super) slack: f64,
    pub features: SmallVec<[Feature; 2]>,
    /// Each with whether it keeps the pieces apart, rather than bounding a feature.
    margins: Vec<(Margin, bool)>,
    pub previous: Memory,
    pub memory: Memory,
}

impl<'a> Search<'a> {
    #[inline]
    pub(crate) fn new(at: Placement<'a>, purpose: Purpose<'a>) -> Self {
        let [one, two] = at.pieces.map(|piece| &piece.body);
        let size = lesser([one.size, two.size]);
        let slack = match purpose {
            Purpose::Exact(motion) => motion.slack.length,
            // Wide enough that a stack's jitter does not change its features.
            Purpose::Step(_) => 1e-5 * lesser([one.thickness, two.thickness]),
            Purpose::Distance => 1e-13 * size + 1e-14 * at.poses[0].origin.length(),
        };
        let (previous, memory) = Default::default();
        Self { at, purpose, size, slack, features: SmallVec::new(), margins: Vec::new(), previous, memory }
    }

    #[inline]
    pub(super) fn motion(&self) -> Option<&'a Motion> {
        if let Purpose::Exact(motion) = self.purpose { Some(motion) } else { None }
    }

    pub(super) fn is_distance(&self) -> bool {
        matches!(self.purpose, Purpose::Distance)
    }

    pub(super) fn is_compliant(&self) -> bool {
        self.at.pieces[0].is_compliant && !self.is_distance()
    }

    /// Whether the pieces overlap by no more than a few slacks.
    pub(super) fn is_rigid(&self) -> bool {
        self.motion().is_some() && !self.is_compliant()
    }

    /// The gap up to which features must be found, though no margin asks for them.
    pub(super) fn within(&self) -> f64 {
        if let Purpose::Step(within) = self.purpose { within.max(0.0) } else { 0.0 }
    }

    /// In time-stepping, shapes that a plane separates to within this slide past each other, as at a seam in a floor.
    pub(super) fn graze(&self) -> Option<f64> {
        matches!(self.purpose, Purpose::Step(_)).then_some(100.0 * self.slack)
    }

    /// The length that turns an angle between the pieces into the overlap that it can cause.
    pub(super) fn lever(&self) -> f64 {
        2.0 * self.size
    }

    /// The poses once the pieces have moved on by about a short distance; none if they are at rest on each other.
    pub(super) fn advanced(&self, distance: f64) -> Option<Placement<'a>> {
        let (motion, mut at) = (self.motion()?, self.at);
        let spins = [0, 1].map(|side| {
            let (rows, rates) = (at.poses[side].rows, motion.rates[side].rows);
            Vector([rates[2].dot(rows[1]), rates[0].dot(rows[2]), rates[1].dot(rows[0])])
        });
        // Only the smaller one is moved, since what they share may be far quicker.
        let side = usize::from(at.pieces[1].body.size < at.pieces[0].body.size);
        let centre = at.poses[side].point(at.pieces[side].bounds.centre);
        let velocity = |side: usize| motion.rates[side].origin + spins[side].cross(centre - at.poses[side].origin);
        let (velocity, spin) = (velocity(side) - velocity(1 - side), spins[side] - spins[1 - side]);
        let speed = velocity.length() + spin.length() * self.size;
        if speed <= motion.slack.speed || speed == 0.0 {
            return None;
        }
        let (pose, time) = (&mut at.poses[side], distance / speed);
        let ([x, y, z], [a, b, c]) = ((spin * time).0, pose.rows);
        pose.origin = pose.origin + (velocity + spin.cross(pose.origin - centre)) * time;
        pose.rows = [a + c * y - b * z, b + a * z - c * x, c + b * x - a * y];
        Some(at)
    }

    /// Where features that meet smoothly are chosen, so that a point which has reached a border is given to the region
    /// that it is entering. Between the links of a polygon, both keep it for a moment instead.
    pub(super) fn ahead(&self) -> Placement<'a> {
        let has_link = self.at.pieces.iter().any(|piece| piece.link().is_some());
        self.advanced(COINCIDENT * self.slack).filter(|_| !has_link).unwrap_or(self.at)
    }

    #[inline]
    pub(super) fn add(&mut self, feature: Feature) {
        self.features.push(feature);
    }

    /// Margins that bound a feature, or tell when one appears.
    pub(super) fn watch(&mut self, margins: impl IntoIterator<Item = Margin>) {
        if self.motion().is_some() {
            self.margins.extend(margins.into_iter().map(|margin| (margin, false)));
        }
    }

    /// Margins that keep the pieces apart where there is no feature.
    pub(super) fn guard(&mut self, margins: impl IntoIterator<Item = Margin>) {
        if self.motion().is_some() {
            self.margins.extend(margins.into_iter().map(|margin| (margin, true)));
        }
    }

    /// The margin that is furthest below zero, reversed; none if all hold to within a tie.
    pub(super) fn broken(&self, at: &Placement, margins: &[Margin]) -> Option<Margin> {
        let values = margins.iter().map(|margin| (margin, margin.value(at)));
        let (margin, value) = values.min_by(|a, b| a.1.total_cmp(&b.1))?;
        (value < -TIE * self.slack).then(|| margin.reversed())
    }

    /// Takes up candidates, but of those that coincide only the first. That one is then on the border of its region,
    /// and is watched for moving away from it.
    pub(super) fn adopt<'c>(&mut self, candidates: impl IntoIterator<Item = &'c Candidate>) {
        let (near, at) = (COINCIDENT * self.slack, self.at);
        let plane = at.poses[0].direction(at.plane(0));
        let mut kept: SmallVec<[(&Candidate, bool); 8]> = SmallVec::new();
        for candidate in candidates {
            let Touch { gap, normal, point } = candidate.touch;
            let coincides = |other: &Touch| {
                let offset = (other.point - point).across(plane);
                let (aside, least) = (offset.across(normal), gap.abs().min(other.gap.abs()));
                aside.dot(aside) <= near * near
                    && other.normal.dot(normal) > 0.9
                    && offset.length() <= 2.0 * (near + least)
                    // One that lies behind the other, along their normal, is another point.
                    && (gap - other.gap).abs() <= 2.0 * (near + least * (other.normal - normal).length())
            };
            match kept.iter_mut().find(|other| coincides(&other.0.touch)) {
                Some(other) => other.1 = true,
                None => kept.push((candidate, false)),
            }
        }
        for (candidate, has_twin) in kept {
            self.features.extend(candidate.is_own.then_some(candidate.feature));
            self.watch(candidate.region.iter().copied());
            let ties = candidate.region.iter().filter(|margin| has_twin && margin.value(&at) <= 2.0 * near);
            self.watch(ties.map(|margin| margin.reversed().plus(3.0 * near)));
        }
    }

    /// The margins, each raised if need be so that it is clear of zero now. One that comes from afar thus ends exactly
    /// at its zero, and time always goes on.
    pub(crate) fn margins(&self) -> Vec<Margin> {
        let mut give = self.slack;
        if self.is_compliant() && !self.margins.is_empty() {
            let depth = self.features.iter().map(|feature| -self.at.touch(feature).gap).fold(0.0, f64::max);
            give = give.max(depth / 2.0).max(1e-6 * self.size);
        }
        let raised = self.margins.iter().map(|&(margin, is_guard)| {
            let (room, value) = (if is_guard { give } else { LEEWAY * self.slack }, margin.value(&self.at));
            // What has sunk in beside the features is allowed to go on by as much again.
            let room = if is_guard && self.is_compliant() { room.max(-value / 2.0) } else { room };
            margin.plus((room - value).max(0.0))
        });
        raised.collect()
    }
}
