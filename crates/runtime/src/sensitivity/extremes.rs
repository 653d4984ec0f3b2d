//! The derivative of a column's greatest or least value. At a smooth peak it is that of the column at a fixed time;
//! at an event, or at an end of the run, that instant moves too.

use dalembert_system::Kernel;

use super::bundle::Bundle;
use super::doubts::Doubt;
use super::flow::{Flow, Integrands};
use crate::events::Dense;
use crate::plant::Plant;

/// A step is searched in this many parts.
const PARTS: usize = 3;

/// Halvings of a part, which place a peak to a billionth of it.
const HALVINGS: usize = 30;

/// Two values of a column are the same within this many times the tolerance.
const SAME: f64 = 10.0;

/// Two peaks have different derivatives if those differ by more than this share.
const UNLIKE: f64 = 1e-3;

#[derive(Clone)]
struct Peak {
    /// These are times the sign.
    value: f64,
    slopes: Vec<f64>,
    t: f64,
    /// Whether the column jumps here, with no event.
    is_leap: bool,
}

#[derive(Clone)]
pub(super) struct Extreme {
    column: usize,
    /// 1 for the greatest value, −1 for the least.
    sign: f64,
    reads_forces: bool,
    /// The highest peak so far, and the highest that has other derivatives.
    peaks: [Option<Peak>; 2],
    /// The largest magnitude that the column has had.
    size: f64,
    /// The most that a large change along any direction would change a peak by.
    sway: f64,
}

impl Extreme {
    pub(super) fn new(column: usize, sign: f64, reads_forces: bool) -> Self {
        Self { column, sign, reads_forces, peaks: [None, None], size: 0.0, sway: 0.0 }
    }

    /// The value and the rate at the state at which the plant stands, times the sign.
    fn sample(&mut self, plant: &mut Plant, bundle: &mut Bundle) -> [f64; 2] {
        let mut rate = Vec::new();
        bundle.rates(plant, (Kernel::Outputs, &[self.column], self.reads_forces), &mut rate);
        let value = plant.state.evaluate(Kernel::Outputs)[self.column];
        self.size = self.size.max(value.abs());
        [self.sign * value, if rate[0].is_finite() { self.sign * rate[0] } else { 0.0 }]
    }

    fn slopes(&self, plant: &mut Plant, bundle: &mut Bundle) -> Vec<f64> {
        let mut slopes = Vec::new();
        bundle.slopes(plant, (Kernel::Outputs, &[self.column], self.reads_forces), &mut slopes);
        slopes.iter().map(|slope| self.sign * slope).collect()
    }

    /// Whether a peak of this height could be the highest, or as good as.
    fn is_in_reach(&self, value: f64) -> bool {
        self.peaks[0].as_ref().is_none_or(|best| value >= best.value - UNLIKE * self.size.max(self.sway))
    }

    /// Takes in an instant that is later by `delays` along the directions.
    pub(super) fn note_instant(&mut self, plant: &mut Plant, bundle: &mut Bundle, delays: &[f64]) {
        let [value, rate] = self.sample(plant, bundle);
        if self.is_in_reach(value) {
            let slopes = self.slopes(plant, bundle).iter().zip(delays).map(|(it, delay)| it + rate * delay).collect();
            self.note(Peak { value, slopes, t: plant.state.time(), is_leap: false }, &bundle.lengths(plant));
        }
    }

    /// Takes in the peaks between the ends of the flow's last step.
    pub(super) fn search(
        &mut self,
        dense: &mut Dense,
        (flow, bundle, integrands): (&mut Flow, &mut Bundle, &Integrands),
        (start, end): (f64, f64),
    ) {
        let times: [f64; PARTS + 1] = std::array::from_fn(|part| start + (end - start) * part as f64 / PARTS as f64);
        let samples = times.map(|t| {
            dense.move_to(t);
            self.sample(dense.plant, bundle)
        });
        for part in 0..PARTS {
            let (mut times, mut ends) = ([times[part], times[part + 1]], [samples[part], samples[part + 1]]);
            let [[first, rising], [last, falling]] = ends;
            let rise = (times[1] - times[0]) * (rising - falling);
            if !(rising > 0.0 && falling <= 0.0 && self.is_in_reach(first.max(last) + rise)) {
                continue;
            }
            for _ in 0..HALVINGS {
                let t = times[0].midpoint(times[1]);
                dense.move_to(t);
                let sample = self.sample(dense.plant, bundle);
                let side = usize::from(sample[1] <= 0.0);
                (times[side], ends[side]) = (t, sample);
            }
            // At a kink the peak is where the two sides meet.
            let [before, after] = times.map(|t| {
                flow.move_to(t, dense, (bundle, integrands));
                self.slopes(dense.plant, bundle)
            });
            let share = ends[0][1] / (ends[0][1] - ends[1][1]);
            let slopes = before.iter().zip(after).map(|(before, after)| before + share * (after - before)).collect();
            let is_leap = (ends[0][0] - ends[1][0]).abs() > 1e-6 * self.size;
            self.note(
                Peak { value: ends[0][0].max(ends[1][0]), slopes, t: times[0], is_leap },
                &bundle.lengths(dense.plant),
            );
        }
    }

    /// Those of the highest peak, if the column has had a value.
    pub(super) fn derivatives(&self) -> Option<Vec<f64>> {
        self.peaks[0].as_ref().map(|best| best.slopes.iter().map(|slope| self.sign * slope).collect())
    }

    /// Why those may not exist, and when. `value` is the extreme as the run has measured it, up to its `end`.
    pub(super) fn doubt(&self, value: f64, tolerance: f64, end: f64) -> Option<(Doubt, f64)> {
        let (best, same) = (self.peaks[0].as_ref()?, SAME * tolerance * self.size.max(self.sway));
        match &self.peaks[1] {
            _ if best.is_leap => Some((Doubt::Leap, best.t)),
            _ if self.sign * value > best.value + 100.0 * same => Some((Doubt::Unresolved, end)),
            Some(rival) if rival.value >= best.value - same => Some((Doubt::Tie, rival.t)),
            _ => None,
        }
    }

    fn note(&mut self, peak: Peak, lengths: &[f64]) {
        let sways = peak.slopes.iter().zip(lengths).map(|(slope, length)| (slope / length).abs());
        self.sway = sways.filter(|sway| sway.is_finite()).fold(self.sway, f64::max);
        let is_unlike = |other: &Peak| {
            let mut all = peak.slopes.iter().zip(&other.slopes).zip(lengths);
            all.any(|((a, b), length)| (a - b).abs() > UNLIKE * (a.abs().max(b.abs()) + UNLIKE * self.size * length))
        };
        match &self.peaks {
            _ if !peak.value.is_finite() => {}
            [None, _] => self.peaks[0] = Some(peak),
            [Some(best), _] if peak.value > best.value => {
                let is_unlike = is_unlike(best);
                let beaten = self.peaks[0].replace(peak);
                self.peaks[1] = if is_unlike { beaten } else { self.peaks[1].take() };
            }
            [Some(best), rival] if is_unlike(best) && rival.as_ref().is_none_or(|it| peak.value > it.value) => {
                self.peaks[1] = Some(peak);
            }
            _ => {}
        }
    }
}
