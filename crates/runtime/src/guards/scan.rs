//! Walks the dense output of a step, a stretch at a time.

use dalembert_ode::Stepper;
use dalembert_system::{Kernel, Layout};

use super::curve::{Curve, NODES};
use super::nearby::Spheres;
use super::root::{Point, are_adjacent, first_broken, locate};
use super::watch::{self, Cause, Watch};
use crate::contact::mode_is_broken;
use crate::dynamics::Dynamics;
use crate::linear::{dot, largest};

/// The motion within the last step.
pub(crate) struct Dense<'a> {
    pub(crate) dynamics: &'a mut Dynamics,
    pub(crate) stepper: &'a Stepper,
}

impl Dense<'_> {
    #[inline]
    pub(crate) fn move_to(&mut self, t: f64) {
        self.dynamics.inputs[Layout::TIME] = t;
        self.stepper.interpolate(t, self.dynamics.state_mut());
    }

    /// Writes the signals at a time; the force margins only if `signals` has room for them.
    fn sample(&mut self, t: f64, signals: &mut [f64]) {
        self.move_to(t);
        let dynamics = &mut *self.dynamics;
        let (guards, rest) = signals.split_at_mut(dynamics.guards.len());
        dynamics.system.evaluate(Kernel::Guards, &dynamics.inputs, &dynamics.constants, guards);
        if rest.is_empty() {
            return;
        }
        let (slips, margins) = rest.split_at_mut(dynamics.mode().sliding().count());
        if margins.is_empty() {
            dynamics.load_involved_rows();
        } else if dynamics.solve().is_ok() {
            margins.copy_from_slice(dynamics.margins());
        } else {
            margins.fill(f64::NAN);
        }
        for (slip, (friction, guide)) in slips.iter_mut().zip(dynamics.mode().sliding()) {
            *slip = dot(&dynamics.slip(friction), &guide);
        }
    }

    fn is_broken(&mut self, t: f64) -> bool {
        self.move_to(t);
        self.dynamics.solve().is_err() || mode_is_broken(self.dynamics)
    }
}

/// The first guard to fire.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Hit {
    pub(crate) time: f64,
    pub(crate) cause: Cause,
    /// Whether the guard sank without ever having risen clear of zero.
    pub(crate) never_rose: bool,
}

/// Where a guard was first seen below zero.
#[derive(Clone, Copy)]
struct Suspect {
    watch: usize,
    /// The last sample before it, and the last of those that was above zero.
    before: Point,
    above: Option<Point>,
    below: Point,
    /// Its noise.
    floor: f64,
}

#[derive(Clone, Default)]
pub(crate) struct Scanner {
    watches: Vec<Watch>,
    spheres: Spheres,
    near: Vec<usize>,
    /// Counts the modes.
    epoch: u64,
    width: usize,
    /// The signals at each node, then at one more time.
    samples: Vec<f64>,
    times: [f64; 7],
    /// How long a stretch to try next.
    pace: f64,
    /// The rounding of the state, and the noise that integration adds to it.
    rounding: f64,
    noise: f64,
    force_scale: f64,
    suspects: Vec<Suspect>,
    /// Times at which a force margin is negative, each with that margin's watch.
    doubts: Vec<(f64, usize)>,
    /// Watches seen clear above zero in this stretch.
    risen: Vec<usize>,
    /// The least gap seen.
    pub(crate) least_gap: f64,
}

impl Scanner {
    pub(crate) fn new(dynamics: &Dynamics) -> Self {
        Self { spheres: Spheres::new(dynamics), pace: f64::INFINITY, least_gap: f64::INFINITY, ..Self::default() }
    }

    /// Takes up the guards of a new mode.
    pub(crate) fn arm(&mut self, dynamics: &Dynamics, sides: &[f64], passed: &[bool]) {
        self.epoch += 1;
        self.width = watch::list(dynamics, sides, passed, &mut self.watches);
        self.samples.resize(8 * self.width, 0.0);
    }

    /// The radii of spheres may have changed.
    pub(crate) fn take_constants(&mut self, dynamics: &Dynamics) {
        self.spheres = Spheres::new(dynamics);
    }

    pub(crate) fn is_idle(&self) -> bool {
        self.watches.is_empty() && self.spheres.watches.is_empty()
    }

    /// Scans the last step. `noise` is what integration may add to a guard that ought to stay at zero.
    /// Fails with the time and the guard at which one has no value.
    pub(crate) fn scan(&mut self, dense: &mut Dense, noise: f64) -> Result<Option<Hit>, (f64, Cause)> {
        let (start, end) = dense.stepper.interval();
        dense.sample(start, &mut self.samples[..self.width]);
        (self.rounding, self.noise) = (watch::rounding(dense.dynamics), noise);
        let shortest = 1e-12 * (end - start) + 64.0 * f64::EPSILON * end.abs();
        let mut from = start;
        while from < end {
            let to = if from + 1.2 * self.pace.max(shortest) >= end { end } else { from + self.pace.max(shortest) };
            self.sample_stretch(dense, from, to);
            let is_shortest = to - from <= 2.0 * shortest;
            let strain = match self.examine_all(dense, is_shortest) {
                Err(cause) if is_shortest => return Err((from, cause)),
                Err(_) => 1e6,
                Ok(strain) => strain,
            };
            // The tail grows as the fifth or sixth power of the length.
            let fitting = (to - from) * if strain < 1e-4 { 4.0 } else { (0.7 * strain.powf(-0.2)).clamp(0.1, 4.0) };
            if strain > 1.0 && !is_shortest {
                self.pace = fitting;
                continue;
            }
            self.pace =
                if to == end && fitting > to - from { fitting.max(self.pace.min(1e3 * fitting)) } else { fitting };

            let hit = self.first_hit(dense);
            self.note_gaps(hit.map_or(to, |hit| hit.time));
            if let Some(hit) = hit {
                // With many events in a stretch, most of the looking was wasted.
                if self.suspects.len() > 4 {
                    self.pace = self.pace.min((to - from) * 0.7);
                }
                return Ok(Some(hit));
            }
            for index in 0..self.risen.len() {
                let watch = self.watch_mut(self.risen[index]);
                (watch.has_risen, watch.base) = (true, 0.0);
            }
            self.samples.copy_within(6 * self.width..7 * self.width, 0);
            from = to;
        }
        Ok(None)
    }

    /// Adds the switches and events whose guards reach zero at `t` too, to within rounding.
    pub(crate) fn add_simultaneous(&mut self, dense: &mut Dense, t: f64, causes: &mut Vec<Cause>) {
        let may_join = |watch: &&Watch| {
            matches!(watch.cause, Cause::Switch(..) | Cause::Crossing(..))
                && !watch.is_hair_trigger
                && !causes.contains(&watch.cause)
        };
        let others: Vec<Watch> = self.watches.iter().filter(may_join).copied().collect();
        if others.is_empty() {
            return;
        }
        let (start, end) = dense.stepper.interval();
        let (earlier, now) = self.samples.split_at_mut(self.width);
        let guards = dense.dynamics.guards.len();
        dense.sample((t - 1e-12 * t.abs().max(end - start)).max(start), &mut earlier[..guards]);
        dense.sample(t, &mut now[..guards]);
        for watch in others {
            let (value, fall) = (watch.value(now), watch.value(earlier) - watch.value(now));
            if fall > 0.0 && value <= fall + self.rounding && (watch.has_risen || value.abs() <= fall) {
                causes.push(watch.cause);
            }
        }
    }

    /// The guards that the motion from here would take through zero within `moment`. For when no step can be taken,
    /// since the equations of this mode have no value beyond.
    pub(crate) fn imminent(&self, dynamics: &mut Dynamics, moment: f64) -> Vec<Cause> {
        let slopes = dynamics.guard_slopes();
        dynamics.load_guards();
        let ahead: Vec<f64> = dynamics.guards.iter().zip(slopes).map(|(value, slope)| value + moment * slope).collect();
        let of_kernel = self.watches.iter().filter(|watch| !matches!(watch.cause, Cause::Slip(_) | Cause::Force));
        let sinks = |watch: &&Watch| watch.value(&ahead) < watch.value(&dynamics.guards).min(0.0);
        of_kernel.filter(sinks).map(|watch| watch.cause).collect()
    }

    fn watch(&self, index: usize) -> &Watch {
        self.watches.get(index).unwrap_or_else(|| &self.spheres.watches[index - self.watches.len()])
    }

    fn watch_mut(&mut self, index: usize) -> &mut Watch {
        let plain = self.watches.len();
        if index < plain { &mut self.watches[index] } else { &mut self.spheres.watches[index - plain] }
    }

    #[inline]
    fn values(&self, watch: &Watch) -> [f64; 7] {
        std::array::from_fn(|node| watch.value(&self.samples[node * self.width..][..self.width]))
    }

    fn value_at(&mut self, dense: &mut Dense, index: usize, t: f64) -> f64 {
        let watch = *self.watch(index);
        let needed = match watch.cause {
            Cause::Force => self.width,
            Cause::Slip(_) => dense.dynamics.guards.len() + dense.dynamics.mode().sliding().count(),
            _ => dense.dynamics.guards.len(),
        };
        let signals = &mut self.samples[7 * self.width..][..needed];
        dense.sample(t, signals);
        watch.value(signals)
    }

    fn sample_stretch(&mut self, dense: &mut Dense, from: f64, to: f64) {
        self.times = NODES.map(|x| from + (to - from) * (x + 1.0) / 2.0);
        self.times[6] = to;
        let width = self.width;
        for node in 1..7 {
            dense.sample(self.times[node], &mut self.samples[node * width..][..width]);
        }
        if !self.spheres.watches.is_empty() {
            let samples = &self.samples;
            self.spheres.near(|signal| std::array::from_fn(|node| samples[node * width + signal]), &mut self.near);
            let (pairs, mode) = (&self.spheres.watches, dense.dynamics.mode());
            self.near.retain(|&pair| !matches!(pairs[pair].cause, Cause::Gap(contact) if mode.is_closed(contact)));
        }
        if dense.dynamics.mode().has_contact() {
            self.force_scale = largest(dense.dynamics.forces());
        }
    }

    /// The watches that matter in this stretch.
    fn active(&self, place: usize) -> Option<usize> {
        let plain = self.watches.len();
        if place < plain { Some(place) } else { self.near.get(place - plain).map(|pair| plain + pair) }
    }

    /// The worst strain: above 1 if the samples do not settle whether some guard fires.
    fn examine_all(&mut self, dense: &mut Dense, is_shortest: bool) -> Result<f64, Cause> {
        self.suspects.clear();
        self.doubts.clear();
        self.risen.clear();
        let (mut place, mut worst) = (0, 0.0);
        while let Some(index) = self.active(place) {
            let strain = self.examine(dense, index, is_shortest, worst <= 1.0 || is_shortest);
            if strain.is_nan() {
                return Err(self.watch(index).cause);
            }
            (place, worst) = (place + 1, strain.max(worst));
        }
        Ok(worst)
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
        let rounding = self.rounding + f64::EPSILON * (4.0 * watch.shift().abs() + 2.0 * timing);
        let noise = match watch.cause {
            Cause::Gap(_) => 0.0,
            Cause::Slip(_) => dense.dynamics.creep_speed,
            Cause::Force => 1e-11 * self.force_scale,
            _ => self.noise,
        };
        let epoch = self.epoch;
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
        if is_shortest && strain > 1.0 && tail < 1e6 * floor {
            // What no shorter stretch makes smooth is noise.
            watch.noise = 4.0 * tail;
        }
        if is_wanted && (strain <= 1.0 || is_shortest) {
            let floor = if watch.is_hair_trigger && noise == 0.0 { 1e-10 * self.rounding } else { floor };
            self.follow(dense, index, &values, &dips[..count], floor);
        }
        strain
    }

    /// Goes through a guard's samples and dips in order, to the first that is below zero.
    fn follow(&mut self, dense: &mut Dense, index: usize, values: &[f64; 7], dips: &[f64], floor: f64) {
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
                return self.suspects.push(Suspect { watch: index, before, above, below: point, floor });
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

    fn first_hit(&mut self, dense: &mut Dense) -> Option<Hit> {
        let estimate = |suspect: &Suspect| {
            let ((t0, v0), (t1, v1)) = (suspect.before, suspect.below);
            t0 + (t1 - t0) * (v0 / (v0 - v1)).max(0.0)
        };
        self.suspects.sort_unstable_by(|a, b| estimate(a).total_cmp(&estimate(b)));
        let mut first: Option<Hit> = None;
        for place in 0..self.suspects.len() {
            let mut suspect = self.suspects[place];
            if let Some(first) = first.filter(|first| first.time < suspect.below.0) {
                if suspect.above.is_some_and(|above| above.0 >= first.time) {
                    continue;
                }
                let value = self.value_at(dense, suspect.watch, first.time);
                if value >= self.watch(suspect.watch).base - suspect.floor {
                    continue;
                }
                suspect.below = (first.time, value);
            }
            let hit = self.pin_down(dense, suspect);
            first = Some(first.filter(|first| first.time <= hit.time).unwrap_or(hit));
        }
        self.first_break(dense, first.map_or(f64::INFINITY, |hit| hit.time)).or(first)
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
        let width = floor.min(self.rounding) / 8.0;
        let value = |t| self.value_at(dense, index, t);
        match above {
            Some(above) => hit(locate(value, above, below, 0.0, width), false),
            None if level.1 < sunk => hit(from, true),
            None => hit(locate(value, level, below, sunk, floor / 2.0), true),
        }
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
                    let width = 1e-12 * self.force_scale;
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

    fn note_gaps(&mut self, until: f64) {
        let nodes = self.times.partition_point(|&t| t <= until);
        let mut place = 0;
        while let Some(index) = self.active(place) {
            let watch = self.watch(index);
            if matches!(watch.cause, Cause::Gap(_)) {
                self.least_gap = self.values(watch)[..nodes].iter().fold(self.least_gap, |least, &gap| least.min(gap));
            }
            place += 1;
        }
    }
}
