//! Two profiles. Their features are the dips in the distance from one to the other, which Newton's method follows.
//! The margins bound how far they may move, by the clearance of all that is not followed.

use std::f64::consts::{SQRT_2, TAU};

use super::{profile, region, search::Search};
use crate::{
    feature::{Element, Feature},
    margin::Measure,
    placement::Placement,
    shape::{Curve, Sample},
};

/// Of the samples, one in this many is looked at.
const STRIDE: usize = 4;
/// The angle through which the two normals together may turn, on the way from a dip, where it is still followed.
const WINDOW: f64 = 1.2;

/// A point of one curve, over the nearest point of the other.
#[derive(Clone, Copy)]
struct Station {
    own: Sample,
    foot: Sample,
    gap: f64,
    /// Of the gap, along its own curve.
    slope: f64,
    /// The sum of their curvatures. Where they touch, it is positive.
    bend: f64,
}

struct Scan<'a> {
    at: Placement<'a>,
    side: usize,
    curves: [&'a Curve; 2],
    /// For each side, 1 if it is touched from outside, and −1 from within.
    ways: [f64; 2],
}

pub(super) fn find(search: &mut Search, container: Option<usize>) {
    let at = search.at;
    let [Some(one), Some(two)] = at.pieces.map(|piece| piece.curve.as_deref()) else { return };
    let ways = [0, 1].map(|side| if container == Some(side) { -1.0 } else { 1.0 });
    let smaller = usize::from(at.pieces[1].body.size < at.pieces[0].body.size);
    let scan = |side: usize| Scan { at, side, curves: [one, two], ways };
    let horizon = if search.is_distance() { f64::INFINITY } else { search.size / 2.0 + search.within() };
    let (dips, clearance) = scan(smaller).dips(horizon, search.size);
    for dip in &dips {
        // The sample serves as a name, which changes as it rolls.
        let name = |sample: &Sample| Element::Curve((sample.s.rem_euclid(TAU) * 8.0) as usize);
        let feature = Feature::new(smaller, name(&dip.own), name(&dip.foot)).within(container);
        let feature = feature.seeded(smaller, dip.own.s).seeded(1 - smaller, dip.foot.s);
        search.add(feature);
        if search.motion().is_some() {
            search.watch([region::regularity(search, &at, &feature)]);
        }
    }
    if search.is_distance() {
        for side in 0..2 {
            search.add(profile::foot(&at, side, Element::Probe, at.pieces[1 - side].body.probe, container));
        }
    }
    if search.motion().is_some() {
        let clearance = clearance.min(scan(1 - smaller).dips(horizon, search.size).1);
        let room = if dips.is_empty() { clearance } else { clearance.min(search.size / 4.0) }.max(1e-4 * search.size);
        // No point of it moves by more than √2 times what the ends of a diameter do.
        let (piece, axis) = (at.pieces[smaller], at.plane(1 - smaller));
        let radius = at.plane(smaller).perpendicular() * piece.body.size;
        let moved = |point| Measure::Squared { side: smaller, point, centre: at.point(smaller, point), axis };
        search.watch([radius, -radius].map(|end| moved(piece.bounds.centre + end).within(0.95 * room / SQRT_2)));
    }
}

impl Scan<'_> {
    fn station(&self, own: &Sample) -> Station {
        let (side, other) = (self.side, 1 - self.side);
        let point = self.at.point(side, own.at);
        let foot = self.curves[other].foot(point);
        let slope = self.ways[other] * foot.outward.dot(self.at.direction(side, own.tangent));
        let bend = self.ways[side] * own.curvature + self.ways[other] * foot.curvature;
        Station { own: *own, foot, gap: self.ways[other] * foot.height(point), slope, bend }
    }

    /// The dips that can be followed and whose gaps are below the horizon, and the least gap away from them.
    fn dips(&self, horizon: f64, size: f64) -> (Vec<Station>, f64) {
        let curve = self.curves[self.side];
        let stations: Vec<_> = curve.samples.iter().step_by(STRIDE).map(|sample| self.station(sample)).collect();
        let count = stations.len();
        let (mut dips, mut clearance, mut is_followed) = (Vec::new(), f64::INFINITY, vec![false; count]);
        for index in 0..count {
            let (before, after) = (&stations[index], &stations[(index + 1) % count]);
            if !(before.slope < 0.0 && after.slope >= 0.0) {
                continue;
            }
            let range = [before.own.s, if after.own.s < before.own.s { after.own.s + TAU } else { after.own.s }];
            let dip = self.station(&curve.last_where(range, |sample| self.station(sample).slope < 0.0));
            let product = self.ways[0] * self.ways[1] * dip.own.curvature * dip.foot.curvature;
            let faces =
                self.ways[0] * self.ways[1] * dip.foot.outward.dot(self.at.direction(self.side, dip.own.outward)) < 0.0;
            let is_regular = dip.slope.abs() < 1e-6 && dip.bend.min(dip.bend + dip.gap * product) * size > 1e-7;
            if !(faces && is_regular && dip.gap < horizon) {
                clearance = clearance.min(dip.gap);
                continue;
            }
            for (start, step, way) in [(index, count - 1, -1.0), (index + 1, 1, 1.0)] {
                let is_near = |it: &Station| {
                    let turn =
                        (it.own.tangent - dip.own.tangent).length() + (it.foot.tangent - dip.foot.tangent).length();
                    way * it.slope >= 0.0 && turn < WINDOW && it.bend > dip.bend.min(1.0 / size) / 8.0
                };
                let walk = (0..count).map(|steps| (start + steps * step) % count);
                walk.take_while(|&it| is_near(&stations[it])).for_each(|it| is_followed[it] = true);
            }
            dips.push(dip);
        }
        // The window ends somewhere before the first station that is not in it.
        let is_inner = |index: usize| [count - 1, 0, 1].iter().all(|step| is_followed[(index + step) % count]);
        let rest = (0..count).filter(|&index| !is_inner(index)).map(|index| stations[index].gap);
        (dips, rest.fold(clearance, f64::min))
    }
}
