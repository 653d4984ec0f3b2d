//! Finds where stability changes between two points of a branch.

use nalgebra::{DMatrix, DVector};

use super::newton::Local;
use super::path::{Curve, Point};

/// A bifurcation is located to this share of a step.
const LOCATED: f64 = 1e-12;

/// It lies on an end of the step if it is within this share of it.
const ON_A_POINT: f64 = 1e-5;

/// How the stability of a branch changes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum BifurcationKind {
    /// The branch turns back.
    Fold,
    /// Another branch crosses it.
    Branch,
    /// A rest pose begins to oscillate.
    Hopf,
    /// A multiplier passes −1.
    PeriodDoubling,
    /// A complex pair of multipliers leaves the unit circle.
    Torus,
    /// An event appears or vanishes, or a contact opens or closes.
    Grazing,
}

/// Those between two neighbouring points, in order.
pub(super) fn between<C: Curve>(curve: &C, from: &Point<C>, to: &Point<C>) -> Vec<(BifurcationKind, Point<C>)> {
    let unstable = |point: &Point<C>| point.local().spectrum.iter().filter(|it| it.1 > curve.margin()).count();
    let (counts, mut found) = ([unstable(from), unstable(to)], Vec::new());
    let mut has_turned = from.climb() * to.climb() < 0.0;
    let mut ranks = Vec::from_iter(counts[0].min(counts[1])..counts[0].max(counts[1]));
    (counts[0] > counts[1]).then(|| ranks.reverse());
    let mut ranks = ranks.into_iter();
    while let Some(rank) = ranks.next() {
        let growth = |point: &Point<C>| point.local().spectrum.get(rank).map_or(f64::NAN, |it| it.1);
        // With no damping, the stable side has no growth at all, and so no zero of it.
        let level = if growth(from).min(growth(to)) < -curve.margin() { 0.0 } else { curve.margin() };
        let [before, after] = bracket(curve, [from, to], |point| growth(point) - level);
        let grown = if growth(&before) > growth(&after) { &before } else { &after };
        let Some(&(critical, _)) = grown.local().spectrum.get(rank) else { continue };
        let kind = match C::HAS_MULTIPLIERS {
            false if critical.im != 0.0 => BifurcationKind::Hopf,
            true if critical.im != 0.0 => BifurcationKind::Torus,
            true if critical.re < 0.0 => BifurcationKind::PeriodDoubling,
            _ if std::mem::take(&mut has_turned) => BifurcationKind::Fold,
            _ => BifurcationKind::Branch,
        };
        (critical.im != 0.0).then(|| ranks.next());
        let is_nearer = (growth(&before) - level).abs() < (growth(&after) - level).abs();
        let nearer = if is_nearer { before } else { after };
        // A point that is neutral, and just beside it, is the bifurcation itself.
        let is_on = |end: &&Point<C>| {
            growth(end).abs() <= curve.margin()
                && nearer.distance_to(curve, end).abs() <= ON_A_POINT * from.distance_to(curve, to)
        };
        found.push((kind, [from, to].into_iter().find(is_on).cloned().unwrap_or(nearer)));
    }
    if has_turned {
        let [before, _] = bracket(curve, [from, to], Point::climb);
        found.push((BifurcationKind::Fold, before));
    }
    found
}

/// Two points on either side of a zero of `miss`: by false position, with a halving after each step that gains little.
fn bracket<C: Curve>(curve: &C, [from, to]: [&Point<C>; 2], miss: impl Fn(&Point<C>) -> f64) -> [Point<C>; 2] {
    let (length, mut halves) = (from.distance_to(curve, to), false);
    let mut ends = [(0.0, from.clone()), (length, to.clone())];
    for _ in 0..100 {
        let ([low, high], width) = (ends.each_ref().map(|end| miss(&end.1)), ends[1].0 - ends[0].0);
        if width <= LOCATED * length || low.abs().min(high.abs()) <= 1e-3 * curve.margin() {
            break;
        }
        let distance = ends[0].0 + width * if halves { 0.5 } else { low / (low - high) };
        let Ok(point) = from.ahead(curve, distance) else { break };
        let side = usize::from((miss(&point) > 0.0) != (low > 0.0));
        halves = !halves && miss(&point).abs() > 0.2 * low.abs().min(high.abs());
        ends[side] = (distance, point);
    }
    ends.map(|end| end.1)
}

/// At a branch point, the change of the unknowns along which the other branch leaves. What is neutral at a point
/// `nearby` too is no branch.
pub(super) fn way_out<C: Curve>(point: &Point<C>, nearby: &Point<C>) -> Option<DVector<f64>> {
    let weakest = |local: &Local, heading: &DVector<f64>| {
        let parts = local.bordered(heading).try_svd(false, true, f64::EPSILON, 10_000)?;
        let neutral = parts.singular_values.iter().filter(|&&it| it <= 1e-9 * parts.singular_values.max()).count();
        Some((parts.v_t?.transpose(), neutral))
    };
    let ((own, _), (other, neutral)) =
        (weakest(point.local(), &point.heading)?, weakest(nearby.local(), &nearby.heading)?);
    let last = |all: &DMatrix<f64>, count: usize| {
        all.columns(all.ncols().saturating_sub(count), count.min(all.ncols())).into_owned()
    };
    let (ways, idle) = (last(&own, neutral + 1), &nearby.local().frame * last(&other, neutral));
    let idle = point.local().frame.tr_mul(&idle);
    let ways = &ways - &idle * idle.tr_mul(&ways);
    ways.column_iter().max_by(|a, b| a.norm().total_cmp(&b.norm()))?.try_normalize(0.0)
}
