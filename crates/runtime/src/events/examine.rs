//! Judges an event function by its samples: clear of zero, below it, or not yet resolved.

use super::curve::{Curve, NODES, Outline};
use super::function::{EventFunction, Noise};
use super::locate::Bracket;
use super::stretch::Stretch;
use super::{Cause, Dense};
use crate::linear::larger;

/// A function is clear of zero if it stays this many times the error of its polynomial above it.
const CLEAR: f64 = 50.0;

/// Near zero that error may be this share of the function's size, and the second of its distance from zero.
const RESOLVED: (f64, f64) = (1e-3, 0.1);

/// Error control has already resolved the forces, so for a margin the second share is enough.
const OF_FORCES: f64 = 0.2;

/// Where they are felt, a stretch of this share of the step is short enough however rough they are.
const FELT: f64 = 0.25;

/// What no shorter stretch makes smooth is noise, if it is within this many times the noise that was expected.
const ROUGHEST: f64 = 1e6;

/// A force is solved for, which leaves this share of it as noise.
const SOLVED: f64 = 1e-11;

/// A hair trigger fires at this share of the rounding that its guard would have if it moved.
const HAIR: f64 = 1e-10;

/// What has been found in one stretch.
#[derive(Clone, Default)]
pub(super) struct Findings {
    pub(super) brackets: Vec<Bracket>,
    /// Times at which a force margin is negative, each with that margin's function.
    pub(super) doubts: Vec<(f64, usize)>,
    /// Functions seen clear above zero for the first time.
    pub(super) risen: Vec<usize>,
    /// Functions that may come below zero, or below the least gap.
    pub(super) near: Vec<usize>,
}

/// The look at one stretch.
pub(super) struct Examination<'a, 'b> {
    pub(super) dense: &'a mut Dense<'b>,
    pub(super) stretch: &'a mut Stretch,
    pub(super) findings: &'a mut Findings,
    /// Counts the modes.
    pub(super) epoch: u64,
    pub(super) least_gap: f64,
    /// Whether the steps keep at zero what ought to stay there.
    pub(super) is_exact: bool,
    /// Whether the stretch can be no shorter; and whether so many have been tried that roughness is suspected of noise.
    pub(super) is_shortest: bool,
    pub(super) is_weary: bool,
    /// Whether the function is known to jump within the stretch, at an event that has been found.
    pub(super) is_cut: bool,
    /// Whether the forces move something by friction, so that error control has followed them.
    pub(super) are_forces_felt: bool,
}

impl Examination<'_, '_> {
    /// The function's error ratio: above 1 if the samples do not settle whether it fires, NaN if it has no value.
    /// If they do, and that `is_wanted`, adds what they show to the findings.
    #[inline]
    pub(super) fn examine(&mut self, index: usize, function: &mut EventFunction, is_wanted: bool) -> f64 {
        let Outline { mean, swing, tail } = self.stretch.outline(&self.dense.plant.state, function);
        // Its large values are rounded too, which only a shorter stretch keeps from hiding the small ones.
        let outline = Outline { mean, swing, tail: larger(tail, 4.0 * f64::EPSILON * swing) };
        let clearance = mean - swing;
        if clearance < larger(self.least_gap, 0.0) {
            self.findings.near.push(index);
        }
        if clearance > CLEAR * outline.tail {
            if function.armed_in != self.epoch {
                self.arm_if_clear(function, outline);
            }
            if function.armed_in == self.epoch && function.has_risen {
                return CLEAR * outline.tail / clearance;
            }
        }
        self.examine_closely(index, function, outline, is_wanted)
    }

    /// Most functions begin a mode far above any noise, and need no closer look for that.
    fn arm_if_clear(&self, function: &mut EventFunction, Outline { mean, swing, .. }: Outline) {
        function.has_risen = false;
        let Noise { rounding, drift } = function.noise(self.dense.plant, self.stretch.signals(), self.is_exact);
        // The rounding of time, at the steepest that a polynomial of degree six can be (Markov).
        let [from, .., to] = *self.stretch.times();
        let timing = 2.0 * f64::EPSILON * larger(from.abs(), to.abs()) * 72.0 * swing / (to - from);
        if mean - swing > rounding + drift + timing + SOLVED * (mean + swing) {
            (function.armed_in, function.roughness, function.base, function.has_risen) = (self.epoch, 0.0, 0.0, true);
        }
    }

    #[inline(never)]
    fn examine_closely(
        &mut self,
        index: usize,
        function: &mut EventFunction,
        outline: Outline,
        is_wanted: bool,
    ) -> f64 {
        let (Outline { mean, swing, tail }, values) = (outline, self.stretch.values(&self.dense.plant.state, function));
        let (curve, clearance, size) = (Curve::through(&values), mean - swing, swing + mean.abs());
        let is_new = function.armed_in != self.epoch;
        function.has_risen &= !is_new;
        let Noise { rounding, drift } = self.noise(function, &values, size);
        if is_new {
            (function.armed_in, function.roughness) = (self.epoch, 0.0);
            (function.base, function.has_risen) = (values[0].min(0.0), values[0] > rounding + drift);
        }
        let floor = rounding + drift + function.roughness;

        // Between the samples it may be off by about the tail, which must be small wherever it comes near zero.
        let mut nearest = if function.has_risen { values[0].abs().min(values[6].abs()) } else { values[6].abs() };
        let (mut dips, mut count) = ([0.0; 3], 0);
        curve.minima(|x, value| {
            nearest = nearest.min(value.abs());
            if value < 0.0 && count < dips.len() {
                (dips[count], count) = (x, count + 1);
            }
        });
        let near_zero = match function.cause {
            Cause::Force => OF_FORCES * nearest.max(-mean - swing),
            _ => (RESOLVED.0 * size).min(RESOLVED.1 * nearest),
        };
        let allowed = near_zero.max(if clearance > CLEAR * tail { clearance / CLEAR } else { 0.0 });
        let is_taken = self.is_cut || (function.cause == Cause::Force && self.is_fine_for_forces());
        let ratio = if (tail == 0.0 || is_taken) && !clearance.is_nan() { 0.0 } else { tail / (allowed + floor) };
        if self.is_weary && ratio > 1.0 && tail < ROUGHEST * (rounding + drift) {
            function.roughness = 4.0 * tail;
        }
        if is_wanted && (ratio <= 1.0 || self.is_shortest) {
            let floor = if function.is_hair_trigger && drift == 0.0 { HAIR * rounding } else { floor };
            let start = (self.stretch.times()[0], values[0]);
            // Other rows have taken up this one's load, and the steps are short for the changes in that.
            if function.cause == Cause::Force && self.are_forces_felt && values[0] < -floor {
                let end = self.stretch.times()[6];
                self.findings.doubts.extend((values[6] < -floor).then_some((end, index)));
                return if clearance.is_nan() { f64::NAN } else { 0.0 };
            }
            self.follow(
                function,
                &values,
                &dips[..count],
                Bracket { function: index, before: start, above: None, below: start, floor, rounding, tail },
            );
        }
        if clearance.is_nan() { f64::NAN } else { ratio }
    }

    /// Forces have a kink wherever a redundant contact that slides is unloaded, and no shorter stretch removes it.
    fn is_fine_for_forces(&self) -> bool {
        let ((start, end), times) = (self.dense.stepper.interval(), self.stretch.times());
        self.are_forces_felt && times[6] - times[0] <= FELT * (end - start)
    }

    fn noise(&self, function: &EventFunction, values: &[f64; 7], size: f64) -> Noise {
        let Noise { rounding, drift } = function.noise(self.dense.plant, self.stretch.signals(), self.is_exact);
        // Time is rounded too. Of the slopes between the samples, the one at which it matters is the nearest to zero.
        let (times, low) =
            (self.stretch.times(), (0..6).min_by(|&a, &b| values[a].abs().total_cmp(&values[b].abs())).unwrap_or(0));
        let timing = ((values[low + 1] - values[low]) * times[low] / (times[low + 1] - times[low])).abs();
        let rounding = rounding + if timing.is_finite() { 2.0 * f64::EPSILON * timing } else { 0.0 };
        Noise { rounding, drift: drift + if function.cause == Cause::Force { SOLVED * size } else { 0.0 } }
    }

    /// Goes through a function's samples and dips in order, to the first that is below zero.
    fn follow(&mut self, function: &EventFunction, values: &[f64; 7], dips: &[f64], mut bracket: Bracket) {
        let (times, mut has_risen) = (*self.stretch.times(), function.has_risen);
        let (mut dips, mut node) = (dips.iter().peekable(), 0);
        while node < 7 {
            let point = if let Some(x) = dips.next_if(|&&x| x < NODES[node]) {
                let t = times[0] + (times[6] - times[0]) * (x + 1.0) / 2.0;
                (t, self.stretch.value_at(self.dense, function, t))
            } else {
                node += 1;
                (times[node - 1], values[node - 1])
            };
            if function.cause == Cause::Force {
                // The loads that contacts can bear are a convex set, so one that holds at both ends of a steady fall or
                // rise holds between.
                let is_lowest = point.1 <= bracket.before.1 && values.get(node).is_none_or(|&next| next > point.1);
                let is_telling = bracket.before.1 >= -bracket.floor || is_lowest || node == 7;
                if point.1 < -bracket.floor && is_telling && point.0 > times[0] {
                    self.findings.doubts.push((point.0, bracket.function));
                }
            } else if point.1 < if has_risen { 0.0 } else { function.base } - bracket.floor {
                return self.findings.brackets.push(Bracket { below: point, ..bracket });
            }
            has_risen |= point.1 > bracket.floor;
            if has_risen && point.1 > 0.0 {
                bracket.above = Some(point);
            }
            bracket.before = point;
        }
        if has_risen && !function.has_risen {
            self.findings.risen.push(bracket.function);
        }
    }
}
