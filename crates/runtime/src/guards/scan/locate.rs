//! Locates the first of a stretch's events.

use super::{Hit, Scanner};
use crate::guards::root::{Point, are_adjacent, first_broken, locate};
use crate::guards::{Cause, Dense};

/// Where a guard was first seen below zero.
#[derive(Clone, Copy)]
pub(super) struct Suspect {
    pub(super) watch: usize,
    /// The last sample before it, and the last of those that was above zero.
    pub(super) before: Point,
    pub(super) above: Option<Point>,
    pub(super) below: Point,
    /// Its noise, and the error of its polynomial.
    pub(super) floor: f64,
    pub(super) tail: f64,
}

impl Suspect {
    /// The time in which it falls by its tail.
    fn doubt(&self) -> f64 {
        self.tail * (self.below.0 - self.before.0) / (self.before.1 - self.below.1)
    }
}

pub(super) struct Ripples;

impl Scanner {
    /// Fails if a guard proves to have ripples that the samples missed, unless the stretch can be no shorter.
    pub(super) fn first_hit(&mut self, dense: &mut Dense, is_shortest: bool) -> Result<Option<Hit>, Ripples> {
        let estimate = |suspect: &Suspect| {
            let ((t0, v0), (t1, v1)) = (suspect.before, suspect.below);
            t0 + (t1 - t0) * (v0 / (v0 - v1)).max(0.0)
        };
        self.suspects.sort_unstable_by(|a, b| estimate(a).total_cmp(&estimate(b)));
        let mut first: Option<Hit> = None;
        for place in 0..self.suspects.len() {
            let mut suspect = self.suspects[place];
            let doubt = suspect.doubt();
            if let Some(first) = first.filter(|first| first.time < suspect.below.0) {
                if suspect.above.is_some_and(|above| above.0 >= first.time) {
                    continue;
                }
                let value = self.value_at(dense, suspect.watch, first.time);
                if value >= self.watch(suspect.watch).base - suspect.floor {
                    if value < suspect.tail && !is_shortest && self.has_ripples(dense, &suspect, first.time, doubt) {
                        return Err(Ripples);
                    }
                    continue;
                }
                suspect.below = (first.time, value);
            }
            let hit = self.pin_down(dense, suspect);
            if !is_shortest && self.has_ripples(dense, &suspect, hit.time, doubt) {
                return Err(Ripples);
            }
            first = Some(first.filter(|first| first.time <= hit.time).unwrap_or(hit));
        }
        Ok(self.first_break(dense, first.map_or(f64::INFINITY, |hit| hit.time)).or(first))
    }

    /// Ripples as small as the tail could cross zero shortly before the root that was found. A guard that is
    /// straight over that time, `doubt`, has none.
    fn has_ripples(&mut self, dense: &mut Dense, suspect: &Suspect, t: f64, doubt: f64) -> bool {
        let Some(above) = suspect.above.filter(|_| suspect.tail > 1e3 * suspect.floor) else { return false };
        let back = doubt.min(0.02 * (t - above.0));
        let [here, near, far] = [0.0, 0.271, 1.0].map(|share| self.value_at(dense, suspect.watch, t - share * back));
        ((near - here) - 0.271 * (far - here)).abs() > 0.02 * (far - here).abs() + 4.0 * suspect.floor
    }

    fn pin_down(&mut self, dense: &mut Dense, suspect: Suspect) -> Hit {
        let Suspect { watch: index, mut above, mut below, floor, .. } = suspect;
        let (watch, from) = (*self.watch(index), self.times[0]);
        let hit = |time, never_rose| Hit { time, cause: watch.cause, never_rose };
        if above.is_none() && watch.has_risen {
            // It passed zero as the last stretch ended, or in the projection after it.
            return hit(from, false);
        }
        // It may have risen too briefly for the samples to show, so look ever closer to the start.
        let sunk = watch.base - floor;
        let start = (from, self.values(&watch)[0]);
        let (mut t, mut level) = (below.0, start);
        for _ in 0..50 {
            t = (from + t) / 2.0;
            if above.is_some() || are_adjacent(from, t) {
                break;
            }
            match self.value_at(dense, index, t) {
                value if value > floor => above = Some((t, value)),
                value if value < sunk => (below, level) = ((t, value), start),
                value if level.0 == from => level = (t, value),
                // Well before it sank it is still within its noise, so there is no rise to find.
                _ if t - from < (level.0 - from) / 16.0 => break,
                _ => {}
            }
        }
        // The user's own guards may be very flat at their zero, so those are narrowed to the rounding of time.
        let width = if watch.cause.is_contact() { floor.min(self.rounding) / 8.0 } else { 0.0 };
        let mut value = |t| self.value_at(dense, index, t);
        let sank = match above {
            Some(above) => return hit(locate(value, above, below, 0.0, width), false),
            None if level.1 < sunk => return hit(from, true),
            None => locate(&mut value, level, below, sunk, floor / 2.0),
        };
        if !matches!(watch.cause, Cause::Crossing(..)) {
            return hit(sank, true);
        }
        // An event's guard that runs straight down from within its noise, as on resuming there, has a clear zero.
        let (middle, fall) = (value((from + sank) / 2.0), start.1 - value(sank));
        let is_straight = (start.1 - middle - fall / 2.0).abs() < 0.05 * fall;
        hit(if is_straight { from + (sank - from) * (start.1 / fall).max(0.0) } else { sank }, true)
    }

    /// A negative force margin ends the mode only if no other sharing of the load will do.
    fn first_break(&mut self, dense: &mut Dense, until: f64) -> Option<Hit> {
        self.doubts.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
        self.doubts.dedup_by(|a, b| a.0 == b.0);
        let mut holds = self.times[0];
        for place in 0..self.doubts.len() {
            let (t, index) = self.doubts[place];
            let t = t.min(until);
            if dense.is_broken(t) {
                // Unless contacts are redundant, it breaks just after the margin's zero.
                let (above, below) = (self.value_at(dense, index, holds), self.value_at(dense, index, t));
                let mut broken = t;
                if above > 0.0 && below < 0.0 {
                    let width = 10.0 * self.force_rounding;
                    let zero = locate(|t| self.value_at(dense, index, t), (holds, above), (t, below), 0.0, width);
                    *(if dense.is_broken(zero) { &mut broken } else { &mut holds }) = zero;
                }
                let time = first_broken(|t| dense.is_broken(t), holds, broken);
                return Some(Hit { time, cause: Cause::Force, never_rose: false });
            } else if t == until {
                break;
            }
            holds = t;
        }
        None
    }
}
