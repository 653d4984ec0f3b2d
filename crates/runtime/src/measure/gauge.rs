//! What is known of one column so far, and so how closely its next interval must be sampled.

use super::Measure;
use super::chebyshev::COUNT;
use super::panel::{Interval, Panel, maximise};

/// After a pulse, samples stay close enough to see its like for this many panels, and then spread in proportion.
const VIGILANCE: f64 = 64.0;

/// The rounding of time hides the error of a jump's polynomial in an interval of up to this many roundings.
const LOCATED: f64 = 256.0;

/// Noise is trusted to this share in the next piece, since it changes with the size of the terms that make it.
const FADING: f64 = 0.9;

/// A piece below this share of the usual length is a sliver.
const SLIVER: f64 = 1e-4;

/// The accuracy wanted of one piece of motion.
#[derive(Clone, Copy)]
pub(super) struct Goal {
    pub(super) tolerance: f64,
    /// An integral may be off by the tolerance, times the column's size, times this time.
    pub(super) time: f64,
    pub(super) piece: Interval,
}

impl Goal {
    /// Whether the steps have collapsed, as they do where a force is singular.
    pub(super) fn is_sliver(self) -> bool {
        self.piece.width() < SLIVER * self.time
    }
}

#[derive(Clone)]
pub(super) struct Gauge {
    pub(super) column: usize,
    /// −min and max.
    records: [f64; 2],
    /// The largest size so far. The three integrals are in this unit.
    unit: f64,
    integral: f64,
    squares: f64,
    /// The integral of the error that was left for want of samples.
    doubt: f64,
    /// For how long it has had a value, for how long none, and when it first had none.
    time: f64,
    undefined: f64,
    first_undefined: f64,
    /// The size of its rounding noise of late.
    noise: f64,
    /// The end of the latest edge of a pulse, and the least time between recent ones.
    edge: f64,
    narrowest: f64,
    /// The height of the highest edge since noise last explained them all.
    height: f64,
}

impl Gauge {
    pub(super) fn new(column: usize) -> Self {
        Self {
            column,
            records: [f64::NEG_INFINITY; 2],
            unit: f64::MIN_POSITIVE,
            integral: 0.0,
            squares: 0.0,
            doubt: 0.0,
            time: 0.0,
            undefined: 0.0,
            first_undefined: f64::INFINITY,
            noise: 0.0,
            edge: f64::NEG_INFINITY,
            narrowest: f64::INFINITY,
            height: 0.0,
        }
    }

    pub(super) fn note(&mut self, value: f64) {
        if value.is_finite() {
            self.records = [self.records[0].max(-value), self.records[1].max(value)];
        }
    }

    /// Takes in samples evenly spaced over a sliver of time. Rounding noise is as rough there as anywhere; no signal is.
    pub(super) fn note_sliver(&mut self, values: &[f64; COUNT]) {
        let rises: [f64; COUNT - 1] = std::array::from_fn(|i| values[i + 1] - values[i]);
        let mut bends: [f64; COUNT - 2] = std::array::from_fn(|i| (rises[i + 1] - rises[i]).abs());
        bends.sort_unstable_by(|a, b| b.total_cmp(a));
        // One jump makes the two largest bends, but does not go both ways by as much.
        let goes = |sense: f64| rises.iter().any(|rise| 4.0 * sense * rise >= bends[0]);
        if bends[0].is_finite() {
            self.noise = self.noise.max(if goes(1.0) && goes(-1.0) { bends[0] } else { bends[2] });
        }
        // Edges that were seen before the noise was may have been nothing else.
        if self.height <= 4.0 * self.noise {
            (self.edge, self.narrowest, self.height) = (f64::NEG_INFINITY, f64::INFINITY, 0.0);
        }
    }

    pub(super) fn fade_noise(&mut self) {
        self.noise *= FADING;
    }

    fn rms(&self) -> f64 {
        if self.time > 0.0 { self.unit * (self.squares / self.time).sqrt() } else { 0.0 }
    }

    /// The error that no number of samples removes: the column's own rounding, and that of the times.
    fn floor(&self, panel: &Panel, interval: Interval) -> f64 {
        self.noise + 16.0 * f64::EPSILON * panel.size + panel.variation() * (interval.rounding() / interval.width())
    }

    /// The error allowed in a single value.
    fn allowed(&self, panel: &Panel, interval: Interval, goal: Goal) -> f64 {
        goal.tolerance * panel.size.max(self.rms()) + self.floor(panel, interval)
    }

    /// Whether the polynomial stands for the column at every time.
    pub(super) fn is_resolved(&self, panel: &Panel, interval: Interval, goal: Goal) -> bool {
        panel.missing == 0 && panel.error <= self.allowed(panel, interval, goal)
    }

    /// Whether the panel's error is too large for the integrals of the column and of its square.
    pub(super) fn is_rough(&self, panel: &Panel, interval: Interval, goal: Goal) -> bool {
        let (share, error) = (interval.width() / goal.time, panel.error - self.floor(panel, interval));
        if error <= goal.tolerance * panel.size {
            return false;
        }
        let rms = self.rms().max(panel.size * share.sqrt());
        error / rms * share * (panel.size / rms).max(1.0) > goal.tolerance
    }

    /// Whether a pulse like the recent ones could lie between the samples, which are up to a fifth of the width apart.
    pub(super) fn may_hide_pulse(&self, interval: Interval) -> bool {
        interval.width() > (4.0 * self.narrowest).max((interval.start - self.edge) / VIGILANCE)
    }

    /// Takes in a panel, and locates those of its peaks that may be records. `value` gives the column at a time.
    pub(super) fn add(&mut self, panel: &Panel, interval: Interval, goal: Goal, mut value: impl FnMut(f64) -> f64) {
        let (is_resolved, is_rough) = (self.is_resolved(panel, interval, goal), self.is_rough(panel, interval, goal));
        let (allowed, earlier) = (self.allowed(panel, interval, goal), self.records);
        panel.range.into_iter().for_each(|value| self.note(value));
        self.integrate(panel, interval, is_resolved, is_rough);
        // A jump that has been located to the rounding of time counts as resolved.
        let is_edge = !is_resolved || (interval.width() < LOCATED * interval.rounding() && panel.variation() > allowed);
        // One at the end of a piece is an event, and those are all located. In a sliver the steps are on its track.
        if is_edge && !goal.is_sliver() && goal.piece.start < interval.start && interval.end < goal.piece.end {
            self.note_edge(panel, interval, goal);
        }
        if panel.variation() <= allowed || (is_resolved && panel.series.is_monotonic()) {
            return;
        }
        for (side, sense) in [-1.0, 1.0].into_iter().enumerate() {
            if is_resolved && panel.size * panel.series.bound(sense) <= self.records[side] + allowed {
                continue;
            }
            for (bracket, height, drop) in panel.summits(sense) {
                let (to_beat, shrink) = (self.records[side] + allowed, allowed / panel.variation());
                // Where the budget has run out, any summit might be one, so only a sample that is a record is followed.
                let may_be_record = if is_rough { height > earlier[side] } else { height + 2.0 * drop > to_beat };
                if is_resolved {
                    let (x, peak) = maximise(|x| sense * panel.series.at(x), bracket, shrink.sqrt());
                    if panel.size * peak > to_beat {
                        self.note(value(interval.time(x)));
                    }
                } else if may_be_record {
                    self.note(sense * maximise(|x| sense * value(interval.time(x)), bracket, shrink).1);
                }
            }
        }
    }

    fn integrate(&mut self, panel: &Panel, interval: Interval, is_resolved: bool, is_rough: bool) {
        if panel.size > self.unit {
            let ratio = self.unit / panel.size;
            (self.integral, self.doubt) = (self.integral * ratio, self.doubt * ratio);
            (self.squares, self.unit) = (self.squares * ratio * ratio, panel.size);
        }
        let [share, mean, mean_square] =
            if is_resolved { [1.0, panel.series.mean(), panel.series.mean_square()] } else { panel.sampled_means() };
        let (width, ratio) = (interval.width(), panel.size / self.unit);
        self.time += width * share;
        self.integral += width * mean * ratio;
        self.squares += width * mean_square * ratio * ratio;
        if is_rough {
            self.doubt += width * (panel.error / self.unit).min(1.0);
        }
        if panel.missing > 0 {
            self.undefined += width * (1.0 - share);
            self.first_undefined = self.first_undefined.min(interval.start);
        }
    }

    /// A jump, or a kink beside a flat stretch, is an edge of a pulse. Samples outside such a pulse give no hint of it.
    fn note_edge(&mut self, panel: &Panel, interval: Interval, goal: Goal) {
        // A kink is located to the square root of the tolerance, and so varies by about that much.
        let is_jump = panel.variation() > goal.tolerance.powf(0.25) * panel.size.max(self.rms());
        let is_flat = |pair: &[f64]| pair[0] == pair[1];
        if is_jump || (panel.variation() > 1e3 * self.floor(panel, interval) && panel.values.windows(2).any(is_flat)) {
            let gap = interval.start - self.edge;
            if gap > 4.0 * interval.width() {
                // It grows only a little across the wide gap between two narrow pulses.
                self.narrowest = gap.min(1.1 * self.narrowest);
            }
            (self.edge, self.height) = (interval.end, self.height.max(panel.variation()));
        }
    }

    /// With one more value, at an instant.
    pub(super) fn measure(&self, present: f64) -> Measure {
        let mut gauge = self.clone();
        gauge.note(present);
        let [min, max] =
            if gauge.records[1].is_finite() { [-gauge.records[0], gauge.records[1]] } else { [f64::NAN; 2] };
        let share = |part: f64, whole: f64| if part > 0.0 { part / whole } else { 0.0 };
        Measure {
            column: self.column,
            min,
            max,
            integral: self.unit * self.integral,
            rms: if self.time > 0.0 { self.rms() } else { present.abs() },
            doubt: share(self.doubt, self.squares.sqrt() * self.time.sqrt()),
            undefined: share(self.undefined, self.time + self.undefined),
            first_undefined: self.first_undefined,
        }
    }
}
