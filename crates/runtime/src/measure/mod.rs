//! The least, the greatest, the integral and the root mean square of columns, over the continuous motion.
//!
//! Each piece of motion is sampled at Chebyshev points, and halved until the polynomials through the samples give the
//! integrals to the tolerance. Halving closes in on kinks and jumps, and stops at a column's rounding noise. A budget
//! bounds the work, and a column that needs more gets a warning. Every extreme is a value that the column was seen to take.

mod chebyshev;
mod gauge;
mod panel;
#[cfg(test)]
mod tests;

use dalembert_system::{Description, Diagnostic};

use crate::phrases::{UNDEFINED, number, readable};
use chebyshev::{COUNT, POINTS};
use gauge::{Gauge, Goal};
use panel::{Interval, Panel};

/// A run has at least this many panels, since a column may vary with time while nothing moves.
const LEAST_PANELS: f64 = 64.0;

/// Five samples may do for a piece this many times shorter than the longest panel, as between a controller's ticks.
const SHORT: f64 = 8.0;

/// The halvings allowed: at the outset, for each piece, and over the whole run. Each costs 14 samples, and a jump takes
/// about 25 of them. What is not spent is kept.
const FIRST_BUDGET: f64 = 4096.0;
const PIECE_BUDGET: f64 = 8.0;
const RUN_BUDGET: f64 = 262_144.0;

/// A blurred column is dear to sample, so an interval of it takes no more halvings than this, and a sliver none.
const BLURRED_BUDGET: f64 = 24.0;

/// Samples this share of a piece apart differ in their rounding, but show no curvature that the budget could follow.
const NOISE_SPACING: f64 = 1e-8;

/// One sliver may happen to show no noise, so another is sampled after this many halvings.
const NOISE_PATIENCE: u32 = 16;

/// An error of this many times the tolerance is worth a warning, as in the audit.
const NOTABLE: f64 = 1e3;

/// One column over the motion that has been measured. Times at which it has no finite value are left out.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Measure {
    /// Its index among the columns.
    pub column: usize,
    /// The least value.
    pub min: f64,
    /// The greatest value.
    pub max: f64,
    /// The integral over time.
    pub integral: f64,
    /// The root mean square over time; if no time has passed, the size of the present value.
    pub rms: f64,
    /// The error that the budget left, as a share of `rms`.
    doubt: f64,
    /// The share of the time in which it had no value, and when that began.
    pub(crate) undefined: f64,
    pub(crate) first_undefined: f64,
}

impl Measure {
    /// Why it may be further off than the tolerance, if it may.
    pub fn warning(&self, description: &Description, tolerance: f64) -> Option<Diagnostic> {
        let (column, notable) = (&description.columns[self.column], (NOTABLE * tolerance).clamp(1e-9, 0.05));
        let name = &column.name;
        let warning = if self.undefined > notable {
            let (share, first) = (readable(100.0 * self.undefined, 2), number(self.first_undefined));
            Diagnostic::warning(format!(
                "`{name}` has no finite value for {share}% of the time, first at t = {first}; its min, max and rms leave that out"
            ))
            .remedy(UNDEFINED)
        } else if self.doubt > notable {
            let doubt = readable(self.doubt.min(1.0), 1);
            Diagnostic::warning(format!(
                "`{name}` varies too fast to follow, so its min, max and rms may be off by {doubt} of its size"
            ))
            .remedy("set `max_step` below its period, or shorten the run")
        } else {
            return None;
        };
        Some(warning.at(&column.place))
    }
}

/// Measures chosen columns of a motion that it is handed in order of time. Its buffers stop growing after a few pieces.
#[derive(Clone, Default)]
pub(crate) struct Meter {
    gauges: Vec<Gauge>,
    tolerance: f64,
    blur: f64,
    /// When measuring began, and when it is expected to end.
    span: [f64; 2],
    pieces: f64,
    budget: f64,
    /// The interval that is being halved, the share of it at which noise was last sought, and the halvings since.
    whole: Interval,
    noise_place: f64,
    halvings: u32,
    /// All the columns, at the latest sample.
    columns: Vec<f64>,
    /// For each gauge, the samples of the interval in hand.
    samples: Vec<[f64; COUNT]>,
    /// A stack, with a panel for each gauge for each interval that is waiting.
    panels: Vec<Panel>,
}

/// Writes the columns at a time.
type Motion<'a> = &'a mut dyn FnMut(f64, &mut [f64]);

impl Meter {
    /// Measures the `chosen` of `count` columns. `span` is the present time and the expected end, which may be passed.
    pub(crate) fn new(chosen: &[usize], count: usize, tolerance: f64, span: [f64; 2]) -> Self {
        Self {
            gauges: chosen.iter().map(|&column| Gauge::new(column)).collect(),
            tolerance,
            span,
            budget: FIRST_BUDGET,
            columns: vec![0.0; count],
            samples: vec![[0.0; COUNT]; chosen.len()],
            panels: Vec::with_capacity(16 * chosen.len()),
            ..Self::default()
        }
    }

    /// Whether no column is chosen.
    pub(crate) fn is_idle(&self) -> bool {
        self.gauges.is_empty()
    }

    /// Measures the pieces that follow no closer than this share, if that is more than the tolerance.
    pub(crate) fn set_blur(&mut self, blur: f64) {
        self.blur = blur;
    }

    /// Takes in the columns at an instant that is the end of no piece, such as the start before an impact.
    pub(crate) fn instant(&mut self, columns: &[f64]) {
        self.gauges.iter_mut().for_each(|gauge| gauge.note(columns[gauge.column]));
    }

    /// Takes in a piece of smooth motion, with both its ends, which are the values just after and before events.
    /// `motion` writes the columns at any time in it.
    pub(crate) fn piece(&mut self, start: f64, end: f64, motion: Motion) {
        if self.is_idle() || end <= start {
            return;
        }
        let (piece, horizon) = (Interval { start, end }, self.span[1].max(end) - self.span[0]);
        let share = (piece.width() / horizon).min(1.0);
        self.pieces += 1.0;
        self.budget += PIECE_BUDGET + RUN_BUDGET * share;
        // A step of just the longest panel is not cut in two by rounding.
        let parts = (LEAST_PANELS * share * 0.999).ceil().max(1.0);
        // A piece far shorter than the others adds little to the integrals, and need not be known as well.
        let time = (piece.width() / parts).max((start - self.span[0]) / (self.pieces + LEAST_PANELS));
        let goal = Goal { tolerance: self.tolerance.max(self.blur), time, piece };
        let most = match self.blur > 0.0 {
            true if goal.is_sliver() => 0.0,
            true => BLURRED_BUDGET,
            false => f64::INFINITY,
        };
        for part in 0..parts as usize {
            let [start, end] = [part, part + 1].map(|edge| piece.time(2.0 * edge as f64 / parts - 1.0));
            let interval = Interval { start, end };
            if end > start {
                self.begin(interval, share * LEAST_PANELS * SHORT < 1.0, goal, motion);
                let reserve = (self.budget.max(0.0) * (1.0 - 1.0 / (parts - part as f64))).max(self.budget - most);
                self.refine(interval, 0, reserve, goal, motion);
            }
        }
    }

    /// The measures so far, with the columns as they now stand.
    pub(crate) fn measures(&self, present: &[f64]) -> Vec<Measure> {
        self.gauges.iter().map(|gauge| gauge.measure(present[gauge.column])).collect()
    }

    fn sample(&mut self, point: usize, t: f64, motion: Motion) {
        motion(t, &mut self.columns);
        for (samples, gauge) in self.samples.iter_mut().zip(&self.gauges) {
            samples[point] = self.columns[gauge.column];
        }
    }

    fn sample_points(&mut self, points: impl IntoIterator<Item = usize>, interval: Interval, motion: Motion) {
        points.into_iter().for_each(|point| self.sample(point, interval.time(POINTS[point]), motion));
    }

    /// Starts the stack with the panels of a whole interval.
    fn begin(&mut self, interval: Interval, is_short: bool, goal: Goal, motion: Motion) {
        self.whole = interval;
        self.gauges.iter_mut().for_each(Gauge::fade_noise);
        self.panels.clear();
        self.sample_points([0, 2, 4, 6, 8], interval, motion);
        if is_short {
            self.panels.extend(self.samples.iter().map(|&samples| Panel::new::<2>(samples)));
            if self.are_resolved(interval, goal) {
                return;
            }
            self.panels.clear();
        }
        self.sample_points([1, 3, 5, 7], interval, motion);
        self.panels.extend(self.samples.iter().map(|&samples| Panel::new::<1>(samples)));
        if self.gauges.iter().zip(&self.panels).any(|(gauge, panel)| gauge.is_rough(panel, interval, goal)) {
            self.find_noise(motion);
        }
    }

    fn are_resolved(&self, interval: Interval, goal: Goal) -> bool {
        self.gauges.iter().zip(&self.panels).all(|(gauge, panel)| gauge.is_resolved(panel, interval, goal))
    }

    /// Samples a sliver of the whole interval in hand, at a new place each time.
    fn find_noise(&mut self, motion: Motion) {
        let (whole, golden) = (self.whole, 0.5 * (5_f64.sqrt() - 1.0));
        (self.noise_place, self.halvings) = ((self.noise_place + golden).fract(), 0);
        // The spacing changes too, since one may keep in step with the rounding.
        let spacing = NOISE_SPACING * (1.0 + self.noise_place) * whole.width();
        let start = whole.time(2.0 * self.noise_place - 1.0);
        for point in 0..COUNT {
            self.sample(point, (start + point as f64 * spacing.max(whole.rounding())).min(whole.end), motion);
        }
        self.gauges.iter_mut().zip(&self.samples).for_each(|(gauge, samples)| gauge.note_sliver(samples));
    }

    /// Whether the interval whose panels start at `first` in the stack needs halving.
    fn is_too_wide(&self, interval: Interval, first: usize, goal: Goal) -> bool {
        let mut each = self.gauges.iter().zip(&self.panels[first..]);
        interval.width() > (COUNT as f64 * interval.rounding()).max(f64::EPSILON * goal.time)
            && each.any(|(gauge, panel)| gauge.is_rough(panel, interval, goal) || gauge.may_hide_pulse(interval))
    }

    /// Takes in the interval whose panels start at `first` in the stack, leaving `reserve` of the budget for later ones.
    fn refine(&mut self, interval: Interval, first: usize, reserve: f64, goal: Goal, motion: Motion) {
        if self.budget < reserve + 1.0 || !self.is_too_wide(interval, first, goal) {
            for (gauge, panel) in self.gauges.iter_mut().zip(&self.panels[first..]) {
                let column = gauge.column;
                gauge.add(panel, interval, goal, |t| {
                    motion(t, &mut self.columns);
                    self.columns[column]
                });
            }
            return;
        }
        (self.budget, self.halvings) = (self.budget - 1.0, self.halvings + 1);
        if self.halvings == NOISE_PATIENCE {
            self.find_noise(motion);
        }
        let (halves, top) = (interval.halves(), self.panels.len());
        for (side, half) in halves.into_iter().enumerate() {
            for (samples, whole) in self.samples.iter_mut().zip(&self.panels[first..]) {
                [samples[0], samples[COUNT - 1]] = [whole.values[4 * side], whole.values[4 * side + 4]];
            }
            self.sample_points(1..COUNT - 1, half, motion);
            for (index, &samples) in self.samples.iter().enumerate() {
                self.panels.push(self.panels[first + index].half(side, samples));
            }
        }
        let second = top + self.gauges.len();
        let kept = if self.is_too_wide(halves[1], second, goal) { 0.5 * (reserve + self.budget) } else { reserve };
        self.refine(halves[0], top, kept, goal, motion);
        self.refine(halves[1], second, reserve, goal, motion);
        self.panels.truncate(top);
    }
}
