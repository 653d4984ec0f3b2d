//! Walks the dense output of a step, a stretch at a time.

mod examine;
mod locate;

use locate::Suspect;

use super::Dense;
use super::curve::NODES;
use super::nearby::Spheres;
use super::watch::{self, Cause, Watch};
use crate::dynamics::Dynamics;
use crate::linear::largest;

/// The first guard to fire.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Hit {
    pub(crate) time: f64,
    pub(crate) cause: Cause,
    /// Whether the guard sank without ever having risen clear of zero.
    pub(crate) never_rose: bool,
}

/// A guard that could not be followed past a time.
pub(crate) struct Lost {
    pub(crate) time: f64,
    pub(crate) cause: Cause,
    /// If so, it changes too fast.
    pub(crate) has_value: bool,
}

/// So many stretches in a row must cover this share of the longest, which allows a run about 100 million.
const LEAST_PROGRESS: (u32, f64) = (10_000, 0.01);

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
    /// How many stretches of this step have proved too long.
    rejections: u32,
    /// The rounding of the state.
    rounding: f64,
    /// What the error of integration may add to each of the kernel's guards; empty if nothing.
    noise: Vec<f64>,
    /// A direction among the inputs, and none among the constants, for finding that.
    jitter: (Vec<f64>, Vec<f64>),
    /// The rounding of the forces.
    force_rounding: f64,
    suspects: Vec<Suspect>,
    /// Times at which a force margin is negative, each with that margin's watch.
    doubts: Vec<(f64, usize)>,
    /// Watches seen clear above zero in this stretch.
    risen: Vec<usize>,
    /// The longest stretch, whatever the guards seem to allow: a narrow, smooth bump gives no warning from afar.
    pub(crate) longest: f64,
    /// What the guards are rounded by at least, once chatter has shown that the state alone does not tell.
    pub(crate) least_rounding: f64,
    /// The least gap seen.
    pub(crate) least_gap: f64,
}

impl Scanner {
    pub(crate) fn new(dynamics: &Dynamics) -> Self {
        Self { spheres: Spheres::new(dynamics), pace: f64::INFINITY, least_gap: f64::INFINITY, ..Self::default() }
    }

    /// Takes up the guards of a new mode.
    pub(crate) fn arm(&mut self, dynamics: &Dynamics, sides: &[f64], passed: &[bool]) {
        self.look_afresh();
        self.width = watch::list(dynamics, sides, passed, &mut self.watches);
        self.samples.resize(8 * self.width, 0.0);
    }

    /// Forgets which guards have risen.
    pub(crate) fn look_afresh(&mut self) {
        self.epoch += 1;
    }

    /// The radii of spheres may have changed.
    pub(crate) fn take_constants(&mut self, dynamics: &Dynamics) {
        self.spheres = Spheres::new(dynamics);
    }

    pub(crate) fn is_idle(&self) -> bool {
        self.watches.is_empty() && self.spheres.watches.is_empty()
    }

    /// Scans the last step. `noise` is what integration may add to a position or rate that ought to stay at zero.
    pub(crate) fn scan(&mut self, dense: &mut Dense, noise: f64) -> Result<Option<Hit>, Lost> {
        let (start, end) = dense.stepper.interval();
        dense.sample(start, &mut self.samples[..self.width]);
        self.rounding = watch::rounding(dense.dynamics);
        self.estimate_noise(dense.dynamics, noise);
        let shortest = 1e-12 * (end - start) + 64.0 * f64::EPSILON * end.abs();
        let (mut from, mut stretches, mut checked) = (start, 0, start);
        self.rejections = 0;
        while from < end {
            self.pace = self.pace.min(self.longest);
            let to = if from + 1.2 * self.pace.max(shortest) >= end { end } else { from + self.pace.max(shortest) };
            self.sample_stretch(dense, from, to);
            let is_shortest = to - from <= 2.0 * shortest;
            let (strain, cause) = self.examine_all(dense, is_shortest);
            stretches = (stretches + 1) % LEAST_PROGRESS.0;
            let crawls =
                stretches == 0 && from - std::mem::replace(&mut checked, from) < LEAST_PROGRESS.1 * self.longest;
            if crawls || (strain.is_nan() && is_shortest) {
                return Err(Lost { time: from, cause, has_value: !strain.is_nan() });
            }
            let strain = if strain.is_nan() { 1e6 } else { strain };
            // The tail grows as the fifth or sixth power of the length.
            let fitting = (to - from) * if strain < 1e-4 { 4.0 } else { (0.7 * strain.powf(-0.2)).clamp(0.1, 4.0) };
            if strain > 1.0 && !is_shortest {
                (self.pace, self.rejections) = (fitting, self.rejections + 1);
                continue;
            }
            // Noise strains a stretch of any length alike, so one that will do is always followed by a longer.
            let fitting = fitting.max((to - from) * if is_shortest { 4.0 } else { 1.1 });
            self.pace = if to == end { fitting.max(self.pace.min(1e3 * fitting)) } else { fitting };

            let Ok(hit) = self.first_hit(dense, is_shortest) else {
                (self.pace, self.rejections) = ((to - from) / 8.0, self.rejections + 1);
                continue;
            };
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
            let inertia = dense.dynamics.mass.least_pivot();
            let forces = largest(dense.dynamics.forces()).max(largest(dense.dynamics.applied_force()));
            self.force_rounding = 1e-13 * forces + inertia * self.rounding.max(1e-13);
        }
    }

    /// The watches that matter in this stretch.
    fn active(&self, place: usize) -> Option<usize> {
        let plain = self.watches.len();
        if place < plain { Some(place) } else { self.near.get(place - plain).map(|pair| plain + pair) }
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
