//! Judges each guard by its samples: clear of zero, below it, or not yet resolved.

use dalembert_system::Kernel;

use super::Scanner;
use super::locate::Suspect;
use crate::dynamics::Dynamics;
use crate::guards::curve::{Curve, NODES};
use crate::guards::watch::Source;
use crate::guards::{Cause, Dense};
use crate::linear::scatter;

/// After this many stretches of a step have been shortened, a guard that is still rough is suspected of noise.
const PATIENCE: u32 = 60;

impl Scanner {
    /// Carries an error in the state through to the guards, by their slopes along an arbitrary direction.
    pub(super) fn estimate_noise(&mut self, dynamics: &Dynamics, noise: f64) {
        self.noise.clear();
        if noise == 0.0 || self.watches.iter().all(|watch| watch.cause.is_contact()) {
            return;
        }
        let (inputs, constants) = &mut self.jitter;
        if inputs.is_empty() {
            (*inputs, *constants) = (vec![0.0; dynamics.inputs.len()], vec![0.0; dynamics.constants.len()]);
            inputs[1..dynamics.layout.work()]
                .iter_mut()
                .zip(1..)
                .for_each(|(entry, n)| *entry = 1.5 + 2.0 * scatter(n * n));
        }
        self.noise.resize(dynamics.guards.len(), 0.0);
        dynamics.system.tangent(
            Kernel::Guards,
            (&dynamics.inputs, inputs),
            (&dynamics.constants, constants),
            &mut self.noise,
        );
        self.noise
            .iter_mut()
            .for_each(|slope| *slope = noise * if slope.is_finite() { slope.abs().min(1e3) } else { 1.0 });
    }

    /// The worst strain and its guard: above 1 if the samples do not settle whether it fires, NaN if it has no value.
    pub(super) fn examine_all(&mut self, dense: &mut Dense, is_shortest: bool) -> (f64, Cause) {
        self.suspects.clear();
        self.doubts.clear();
        self.risen.clear();
        let (mut place, mut worst, mut roughest) = (0, 0.0, Cause::Force);
        while let Some(index) = self.active(place) {
            let strain = self.examine(dense, index, is_shortest, worst <= 1.0 || is_shortest);
            if strain.is_nan() {
                return (strain, self.watch(index).cause);
            } else if strain >= worst {
                (worst, roughest) = (strain, self.watch(index).cause);
            }
            place += 1;
        }
        (worst, roughest)
    }

    #[inline]
    fn examine(&mut self, dense: &mut Dense, index: usize, is_shortest: bool, is_wanted: bool) -> f64 {
        let watch = *self.watch(index);
        let values = self.values(&watch);
        let curve = Curve::through(&values);
        let swing = curve.swing();
        // Its large values are rounded too, which only a shorter stretch keeps from hiding the small ones.
        let tail = curve.tail().max(4.0 * f64::EPSILON * swing);
        let clearance = curve.mean() - swing;
        if watch.armed_in == self.epoch && watch.has_risen && clearance > 50.0 * tail {
            return 50.0 * tail / clearance;
        }

        let size = swing + curve.mean().abs();
        // Time is rounded too. Of the slopes between the samples, the one at which it matters is the nearest to zero.
        let low = (0..6).min_by(|&a, &b| values[a].abs().total_cmp(&values[b].abs())).unwrap_or(0);
        let timing =
            ((values[low + 1] - values[low]) * self.times[low] / (self.times[low + 1] - self.times[low])).abs();
        let timing = if timing.is_finite() { timing } else { 0.0 };
        let of_state = match watch.cause {
            Cause::Force => self.force_rounding,
            Cause::Switch(..) | Cause::Lookup(..) => self.rounding.max(self.least_rounding),
            _ => self.rounding,
        };
        let rounding = of_state + f64::EPSILON * (4.0 * watch.shift().abs() + 2.0 * timing);
        let noise = match watch.cause {
            Cause::Gap(_) => 0.0,
            Cause::Slip(_) => dense.dynamics.creep_speed,
            Cause::Force => 1e-11 * size,
            _ => match watch.source {
                Source::Line { signal, .. } => self.noise.get(signal).copied().unwrap_or(0.0),
                Source::Spheres { .. } => 0.0,
            },
        };
        let (epoch, is_weary) = (self.epoch, is_shortest || self.rejections > PATIENCE);
        let watch = self.watch_mut(index);
        if watch.armed_in != epoch {
            (watch.armed_in, watch.noise) = (epoch, 0.0);
            (watch.base, watch.has_risen) = (values[0].min(0.0), values[0] > rounding + noise);
        }
        let floor = rounding + noise + watch.noise;

        // Between the samples it may be off by about the tail, which must be small wherever it comes near zero.
        let mut nearest = if watch.has_risen { values[0].abs().min(values[6].abs()) } else { values[6].abs() };
        let (mut dips, mut count) = ([0.0; 3], 0);
        curve.minima(|x, value| {
            nearest = nearest.min(value.abs());
            if value < 0.0 && count < dips.len() {
                (dips[count], count) = (x, count + 1);
            }
        });
        let allowed = if clearance > 50.0 * tail { clearance / 50.0 } else { (1e-3 * size).min(0.1 * nearest) };
        let strain = tail / (allowed + floor);
        if is_weary && strain > 1.0 && tail < 1e6 * (rounding + noise) {
            // What is tiny, and no shorter stretch makes smooth, is noise.
            watch.noise = 4.0 * tail;
        }
        if is_wanted && (strain <= 1.0 || is_shortest) {
            let floor = if watch.is_hair_trigger && noise == 0.0 { 1e-10 * self.rounding } else { floor };
            self.follow(dense, index, &values, &dips[..count], floor, tail);
        }
        strain
    }

    /// Goes through a guard's samples and dips in order, to the first that is below zero.
    fn follow(&mut self, dense: &mut Dense, index: usize, values: &[f64; 7], dips: &[f64], floor: f64, tail: f64) {
        let watch = *self.watch(index);
        let (mut has_risen, mut before, mut above) = (watch.has_risen, (self.times[0], values[0]), None);
        let (mut dips, mut node) = (dips.iter().peekable(), 0);
        while node < 7 {
            let point = if let Some(x) = dips.next_if(|&&x| x < NODES[node]) {
                let t = self.times[0] + (self.times[6] - self.times[0]) * (x + 1.0) / 2.0;
                (t, self.value_at(dense, index, t))
            } else {
                node += 1;
                (self.times[node - 1], values[node - 1])
            };
            if watch.cause == Cause::Force {
                self.doubts.extend((point.1 < -floor).then_some((point.0, index)));
            } else if point.1 < if has_risen { 0.0 } else { watch.base } - floor {
                return self.suspects.push(Suspect { watch: index, before, above, below: point, floor, tail });
            }
            has_risen |= point.1 > floor;
            if has_risen && point.1 > 0.0 {
                above = Some(point);
            }
            before = point;
        }
        if has_risen && !watch.has_risen {
            self.risen.push(index);
        }
    }
}
