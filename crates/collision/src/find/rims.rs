//! The lowest points of a cylinder over a plane.
//!
//! The lowest point of a rim races round it as its cap comes to lie flat. A flat cap therefore rests on spokes: eight
//! points that are fixed on the rim, of which the first lies the way that it last tilted, or was loaded.
//!
//! A compliant cap has eight points when tilted too, which go round with the lowest. While all eight are sunk, their
//! force and energy do not depend on how they are turned, so that is when they give way to spokes.

use std::f64::consts::{FRAC_PI_4, FRAC_PI_6, FRAC_PI_8};

use smallvec::SmallVec;

use super::search::{Purpose, Search};
use crate::{
    feature::{Element, Feature},
    margin::{Margin, Measure},
    placement::Placement,
    vector::Vector,
};

/// In slacks, how far a rim is below its centre: less than the first is flat; it stays flat up to the second; and it
/// stays tilted down to the third. Between spokes, a flat one sinks in by 8% of that.
const IS_FLAT: f64 = 8.0;
const STAYS_FLAT: f64 = 12.0;
const STAYS_TILTED: f64 = 3.0;

/// Below this sine of its tilt, only one rim can be lowest.
const UPRIGHT: f64 = 0.6;

/// How a cylinder stands over a plane that is fixed in the other piece.
struct Stance {
    /// The cylinder's.
    side: usize,
    normal: Vector,
    /// The cylinder's axis, in the plane's axes.
    axis: Vector,
    sine: f64,
    lower: usize,
    level: f64,
    slack: f64,
    /// Whether all of a compliant rim is well below the plane. It then counts as flat.
    is_sunk: bool,
    is_flat: bool,
}

impl Stance {
    fn new(search: &Search, at: &Placement, side: usize, normal: Vector, level: f64) -> Self {
        let piece = at.pieces[side];
        let axis = at.direction(side, piece.axis());
        let (sine, lower) = (axis.cross(normal).length(), usize::from(axis.dot(normal) < 0.0));
        let (depth, drop, slack) = (level - at.vertex(side, lower).dot(normal), piece.radius * sine, search.slack);
        let is_sunk = search.is_compliant() && sine < UPRIGHT && depth > 2.0 * (drop + IS_FLAT * slack);
        Self { side, normal, axis, sine, lower, level, slack, is_sunk, is_flat: is_sunk || drop < IS_FLAT * slack }
    }

    /// The heights of eight points about the lower rim's centre, at this share of its radius.
    fn heights(&self, at: &Placement, share: f64) -> impl Iterator<Item = Margin> {
        let (piece, &Self { side, normal, level, .. }) = (at.pieces[self.side], self);
        (0..8).map(move |spoke| {
            let offset = piece.axis().around(f64::from(spoke) * FRAC_PI_4) * (share * piece.radius);
            Measure::Height { side, point: piece.core.at(self.lower) + offset, normal }.above(level)
        })
    }

    /// The rims that may come to be lowest while the margins hold.
    fn rims(&self) -> impl Iterator<Item = usize> + use<> {
        [self.lower, 1 - self.lower].into_iter().take(if self.is_upright() { 1 } else { 2 })
    }

    fn is_upright(&self) -> bool {
        self.sine < UPRIGHT
    }

    fn margins(&self, at: &Placement) -> SmallVec<[Margin; 4]> {
        let piece = at.pieces[self.side];
        let lean = |normal: Vector| Measure::Lean { side: self.side, direction: piece.axis(), normal };
        let tilt = |bearing: f64, least: f64| {
            lean(self.normal.around(bearing)).above(least * self.slack / piece.radius).scaled(piece.radius)
        };
        if self.is_sunk {
            return self.heights(at, FRAC_PI_8.cos().recip()).map(Margin::reversed).collect();
        } else if self.is_flat {
            return (0..4).map(|quarter| tilt(f64::from(2 * quarter) * FRAC_PI_4, -STAYS_FLAT)).collect();
        }
        let mut margins = SmallVec::new();
        if self.is_upright() {
            let (bearing, up) = (self.normal.bearing(self.axis), self.normal * self.axis.dot(self.normal).signum());
            margins.extend([-FRAC_PI_6, FRAC_PI_6].map(|aside| tilt(bearing + aside, STAYS_TILTED)));
            margins.push(lean(up).above(0.4).scaled(piece.radius));
        } else {
            margins.extend([self.normal, -self.normal].map(|up| lean(up).below(0.95).scaled(piece.radius)));
        }
        margins
    }

    /// The angles of the spokes.
    fn spokes(&self, search: &mut Search, at: &Placement) -> impl Iterator<Item = (u8, f64)> + use<> {
        let (piece, other) = (at.pieces[self.side], 1 - self.side);
        let towards = |direction: Vector| piece.axis().bearing(at.direction(other, direction));
        let is_tilted = search.motion().is_some() && piece.radius * self.sine > 1e-3 * search.slack;
        let alike = search.memory.spokes.0[other].map(|angle| towards(at.pieces[other].axis().around(angle)));
        let tilted = is_tilted.then(|| towards(-self.normal));
        let first = search.previous.spokes.0[self.side].or(alike).or(tilted).unwrap_or(0.0);
        search.memory.spokes.0[self.side] = Some(first);
        (0..8).map(move |spoke| (spoke, first + f64::from(spoke) * FRAC_PI_4))
    }
}

/// The points of the other piece, a cylinder, against a face of `side`, and the margins of that choice.
pub(super) fn over_face(
    search: &mut Search,
    at: &Placement,
    side: usize,
    face: usize,
    container: Option<usize>,
) -> (SmallVec<[Feature; 2]>, SmallVec<[Margin; 4]>) {
    let (own, other, way) = (&at.pieces[side].core.faces[face], 1 - side, if container.is_some() { -1.0 } else { 1.0 });
    let stance = Stance::new(search, at, other, own.normal * way, own.level * way);
    let feature = |element: Element| Feature::new(side, Element::Face(face), element).within(container);
    let (mut features, mut margins) = (SmallVec::new(), stance.margins(at));
    // A step in time has no margins, so a rigid cap that may land flat in it has its spokes already.
    let may_land = matches!(search.purpose, Purpose::Step(_)) && stance.sine < 0.1 && !search.is_compliant();
    if !stance.is_flat {
        let (sign, bearing) = (i8::from(stance.is_upright()), own.normal.bearing(stance.axis));
        let point = |rim: usize, which: u8| Feature { sign, ..feature(Element::Rim(rim, which)).seeded(side, bearing) };
        features.extend(stance.rims().map(|rim| point(rim, 0)));
        if search.is_compliant() && stance.is_upright() {
            features.extend((1..8).map(|which| point(stance.lower, which)));
            // Spokes take over once its centre is deeper than four times the drop to its lowest point.
            let radius = -4.0 * at.pieces[other].radius;
            margins.push(
                Measure::Rim { side: other, rim: stance.lower, radius, normal: stance.normal }.above(stance.level),
            );
        }
    }
    if stance.is_flat || may_land {
        let spoke = |(which, angle): (u8, f64)| feature(Element::Spoke(stance.lower, which)).seeded(other, angle);
        features.extend(stance.spokes(search, at).map(spoke));
    }
    (features, margins)
}

/// Keeps the cylinder `side` above a plane that is fixed in the other piece.
pub(super) fn guard(search: &mut Search, side: usize, normal: Vector, level: f64) {
    let (at, piece) = (search.at, search.at.pieces[side]);
    let stance = Stance::new(search, &at, side, normal, level);
    search.watch(stance.margins(&at));
    if stance.is_flat {
        search.guard(stance.heights(&at, 1.0));
    } else {
        search.guard(stance.rims().map(|rim| Measure::Rim { side, rim, radius: piece.radius, normal }.above(level)));
    }
}
