//! Locates the first of a stretch's events.

use super::function::EventFunction;
use super::root::{Point, are_adjacent, first_broken, locate};
use super::stretch::Stretch;
use super::{Cause, Dense};

/// The mode is also tried this share of the way back from the stop of a slip.
const BEFORE_A_STOP: f64 = 1e-3;

/// The first guard to fire.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Hit {
    pub(crate) time: f64,
    pub(crate) cause: Cause,
    /// Whether the guard sank without ever having risen clear of zero.
    pub(crate) never_rose: bool,
}

/// Where a function was first seen below zero.
#[derive(Clone, Copy)]
pub(super) struct Bracket {
    pub(super) function: usize,
    /// The last sample before it, and the last of those that was above zero.
    pub(super) before: Point,
    pub(super) above: Option<Point>,
    pub(super) below: Point,
    /// Its noise, the part of that which is rounding, and the error of its polynomial.
    pub(super) floor: f64,
    pub(super) rounding: f64,
    pub(super) tail: f64,
}

/// A function has ripples that the samples missed.
pub(super) struct Ripples;

/// The search within one stretch.
pub(super) struct Locator<'a, 'b> {
    pub(super) dense: &'a mut Dense<'b>,
    pub(super) stretch: &'a mut Stretch,
    pub(super) functions: &'a [EventFunction],
    /// Whether the stretch can be no shorter, so that ripples must be borne.
    pub(super) is_shortest: bool,
}

impl Locator<'_, '_> {
    fn value_at(&mut self, function: usize, t: f64) -> f64 {
        self.stretch.value_at(self.dense, &self.functions[function], t)
    }

    pub(super) fn first_hit(&mut self, brackets: &mut [Bracket]) -> Result<Option<Hit>, Ripples> {
        let estimate =
            |&Bracket { before: (t0, v0), below: (t1, v1), .. }: &Bracket| t0 + (t1 - t0) * (v0 / (v0 - v1)).max(0.0);
        brackets.sort_unstable_by(|a, b| estimate(a).total_cmp(&estimate(b)));
        let mut first: Option<Hit> = None;
        for mut bracket in brackets.iter().copied() {
            // The time in which it falls by its tail.
            let doubt = bracket.tail * (bracket.below.0 - bracket.before.0) / (bracket.before.1 - bracket.below.1);
            if let Some(first) = first.filter(|first| first.time < bracket.below.0) {
                if bracket.above.is_some_and(|above| above.0 >= first.time) {
                    continue;
                }
                let value = self.value_at(bracket.function, first.time);
                if value >= self.functions[bracket.function].base - bracket.floor {
                    if value < bracket.tail {
                        self.check_straight(&bracket, first.time, doubt)?;
                    }
                    continue;
                }
                bracket.below = (first.time, value);
            }
            let hit = self.pin_down(bracket);
            self.check_straight(&bracket, hit.time, doubt)?;
            first = Some(first.filter(|first| first.time <= hit.time).unwrap_or(hit));
        }
        Ok(first)
    }

    /// Ripples as small as the tail could cross zero shortly before the root that was found. A function that is
    /// straight over that time, `doubt`, has none.
    fn check_straight(&mut self, bracket: &Bracket, t: f64, doubt: f64) -> Result<(), Ripples> {
        let Some(above) = bracket.above.filter(|_| !self.is_shortest && bracket.tail > 1e3 * bracket.floor) else {
            return Ok(());
        };
        let back = doubt.min(0.02 * (t - above.0));
        let [here, near, far] = [0.0, 0.271, 1.0].map(|share| self.value_at(bracket.function, t - share * back));
        let is_bent = ((near - here) - 0.271 * (far - here)).abs() > 0.02 * (far - here).abs() + 4.0 * bracket.floor;
        if is_bent { Err(Ripples) } else { Ok(()) }
    }

    fn pin_down(&mut self, bracket: Bracket) -> Hit {
        let Bracket { function: index, mut above, mut below, floor, .. } = bracket;
        let (function, from) = (self.functions[index], self.stretch.times()[0]);
        let hit = |time, never_rose| Hit { time, cause: function.cause, never_rose };
        if above.is_none() && function.has_risen {
            // It passed zero as the last stretch ended, or in the projection after it.
            return hit(from, false);
        }
        // It may have risen too briefly for the samples to show, so look ever closer to the start.
        let (sunk, start) =
            (function.base - floor, (from, function.value(&self.dense.plant.state, self.stretch.node(0))));
        let (mut t, mut level) = (below.0, start);
        for _ in 0..50 {
            t = (from + t) / 2.0;
            if above.is_some() || are_adjacent(from, t) {
                break;
            }
            match self.value_at(index, t) {
                value if value > floor => above = Some((t, value)),
                value if value < sunk => (below, level) = ((t, value), start),
                value if level.0 == from => level = (t, value),
                // Well before it sank it is still within its noise, so there is no rise to find.
                _ if t - from < (level.0 - from) / 16.0 => break,
                _ => {}
            }
        }
        // The user's own guards may be very flat at their zero, so those are narrowed to the rounding of time.
        let width = if function.cause.is_contact() { bracket.rounding / 8.0 } else { 0.0 };
        let mut value = |t| self.value_at(index, t);
        let sank = match above {
            Some(above) => return hit(locate(value, above, below, 0.0, width), false),
            None if level.1 < sunk => return hit(from, true),
            None => locate(&mut value, level, below, sunk, floor / 2.0),
        };
        if !matches!(function.cause, Cause::Crossing(..)) {
            return hit(sank, true);
        }
        // An event's guard that runs straight down from within its noise, as on resuming there, has a clear zero.
        let (middle, fall) = (value((from + sank) / 2.0), start.1 - value(sank));
        let is_straight = (start.1 - middle - fall / 2.0).abs() < 0.05 * fall;
        hit(if is_straight { from + (sank - from) * (start.1 / fall).max(0.0) } else { sank }, true)
    }

    /// The first of these times, up to the `first` other event, at which the mode ends. A negative force margin ends it only if no
    /// other sharing of the load will do.
    pub(super) fn first_break(&mut self, doubts: &mut [(f64, usize)], first: Option<Hit>) -> Option<Hit> {
        let until = first.map_or(f64::INFINITY, |hit| hit.time);
        doubts.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
        let mut holds = self.stretch.times()[0];
        for together in doubts.chunk_by(|a, b| a.0 == b.0) {
            let t = together[0].0.min(until);
            // A slip that has stopped may hold, and so hide that the mode broke while it slid.
            let is_stop = t == until && matches!(first, Some(Hit { cause: Cause::Slip(_), .. }));
            let mut times = is_stop.then_some(t - BEFORE_A_STOP * (t - holds)).into_iter().chain([t]);
            if let Some(t) = times.find(|&t| self.dense.is_broken(t)) {
                return Some(Hit {
                    time: self.locate_break(together, holds, t),
                    cause: Cause::Force,
                    never_rose: false,
                });
            } else if t == until {
                break;
            }
            holds = t;
        }
        None
    }

    /// Unless contacts are redundant, the mode breaks just after the first zero of a margin.
    fn locate_break(&mut self, doubts: &[(f64, usize)], mut holds: f64, mut broken: f64) -> f64 {
        let (times, mut zero) = (*self.stretch.times(), broken);
        for &(_, index) in doubts {
            let values = self.stretch.values(&self.dense.plant.state, &self.functions[index]);
            let node = times.partition_point(|&t| t < zero).max(1) - 1;
            if values[node] > 0.0 && times[node] >= holds {
                let below = self.value_at(index, zero);
                if below < 0.0 {
                    let width =
                        10.0 * self.functions[index].noise(self.dense.plant, self.stretch.signals(), true).rounding;
                    zero = locate(|t| self.value_at(index, t), (times[node], values[node]), (zero, below), 0.0, width);
                }
            }
        }
        let is_near = zero < broken;
        if is_near {
            *(if self.dense.is_broken(zero) { &mut broken } else { &mut holds }) = zero;
        }
        // What a late break does wrong grows as the square of the delay, so a short stretch needs no finer search.
        let (scales, span) = (&self.dense.plant.scales, times[6] - times[0]);
        let dynamics = &self.dense.plant.dynamics;
        let resolution = match dynamics.is_redundant() && dynamics.has_sliding_contact() {
            // The time then depends on a convention for sharing the load, so only what the delay does matters.
            true => scales.decisive().sqrt() * span * 3.0,
            false => (scales.decisive() / 100.0 * (span * scales.sizes().horizon()).sqrt()).min(span / 1e3),
        };
        first_broken(|t| self.dense.is_broken(t), (holds, broken), is_near, resolution)
    }
}
