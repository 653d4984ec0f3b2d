//! Walks the dense output of a step, a stretch at a time.

use dalembert_system::{Diagnostic, Outcome};

use super::examine::{Examination, Findings};
use super::function::{self, EventFunction, Source};
use super::locate::{Bracket, Locator};
use super::nearby::Spheres;
use super::shapes::{self, Shapes};
use super::stretch::Stretch;
use super::{Cause, Dense, Hit};
use crate::linear::smaller;
use crate::plant::Plant;
use crate::state::activity::Status;
use crate::state::{State, points};

/// So many stretches in a row must cover this share of the longest, which allows a run about 100 million.
const LEAST_PROGRESS: (u32, f64) = (10_000, 0.01);

/// After this many stretches of a step have been shortened, a guard that is still rough is suspected of noise.
const PATIENCE: u32 = 60;

/// No stretch is shorter than this share of its step, and guards that reach zero within it do so together.
const INSTANT: f64 = 1e-12;

/// Why the scan could not go past a time.
pub(crate) enum Lost {
    /// A guard could not be followed.
    Guard {
        time: f64,
        cause: Cause,
        /// If so, it changes too fast.
        has_value: bool,
        /// A limit of the model that has been passed there, and may be why.
        past_limit: Option<usize>,
    },
    /// Shapes meet in a way that is not supported.
    Shapes { time: f64, error: Box<Diagnostic> },
}

#[derive(Clone, Default)]
pub(crate) struct Scanner {
    /// Those of the pairs of spheres, which are the same in every mode, then the mode's own, which end at `own`;
    /// then those of the near pieces, as of this generation.
    functions: Vec<EventFunction>,
    pairs: usize,
    own: usize,
    generation: Option<u64>,
    spheres: Spheres,
    shapes: Option<Shapes>,
    /// The functions that matter in this stretch.
    active: Vec<usize>,
    /// Counts the modes.
    epoch: u64,
    stretch: Stretch,
    findings: Findings,
    /// How long a stretch to try next.
    pace: f64,
    /// The least gap that it has told of.
    least_gap: f64,
}

impl Scanner {
    pub(crate) fn new(state: &State) -> Self {
        let mut functions = Vec::new();
        let spheres = Spheres::new(state, &mut functions);
        Self {
            pairs: functions.len(),
            own: functions.len(),
            shapes: state.world().map(|_| Shapes::default()),
            functions,
            spheres,
            pace: f64::INFINITY,
            least_gap: f64::INFINITY,
            ..Self::default()
        }
    }

    /// Takes up the guards of a new mode.
    pub(crate) fn arm(&mut self, plant: &Plant, sides: &[f64], passed: &[bool]) {
        self.look_afresh();
        self.functions.truncate(self.pairs);
        self.stretch.resize(function::list(plant, sides, passed, &mut self.functions));
        (self.own, self.generation) = (self.functions.len(), None);
    }

    /// Forgets which guards have risen.
    pub(crate) fn look_afresh(&mut self) {
        self.epoch += 1;
    }

    pub(crate) fn is_idle(&self) -> bool {
        self.functions.is_empty() && self.shapes.is_none()
    }

    /// Scans the last step, in stretches no longer than `longest`: a narrow, smooth bump gives no warning from afar.
    /// Calls `note_gap(contact, gap)` with the least that it sees of each gap that may be a record, or shut. With
    /// `are_forces_clear`, the force margins are known to stay above zero, and are passed over.
    pub(crate) fn scan(
        &mut self,
        dense: &mut Dense,
        (longest, are_forces_clear): (f64, bool),
        mut note_gap: impl FnMut(&Plant, usize, f64),
    ) -> Result<Option<Hit>, Lost> {
        let (start, end) = dense.stepper.interval();
        // A mode with force margins that are clear does not slide on a surface, so they come last.
        let skipped = if are_forces_clear { self.stretch.signals().margins } else { 0 };
        let sampled = self.stretch.signals().count() - skipped;
        points::rewind(&mut dense.plant.state, start);
        self.stretch.begin(dense, start, sampled);
        let shortest = INSTANT * (end - start) + 64.0 * f64::EPSILON * end.abs();
        let (mut from, mut stretches, mut checked, mut rejections) = (start, 0, start, 0);
        while from < end {
            self.pace = self.pace.min(longest);
            let to = if from + 1.2 * self.pace.max(shortest) >= end { end } else { from + self.pace.max(shortest) };
            self.sample(dense, to, skipped).map_err(|error| Lost::Shapes { time: from, error: error.into() })?;
            let is_shortest = to - from <= 2.0 * shortest;
            let (ratio, cause) = self.examine(dense, is_shortest, is_shortest || rejections > PATIENCE);
            stretches = (stretches + 1) % LEAST_PROGRESS.0;
            let crawls = stretches == 0 && from - std::mem::replace(&mut checked, from) < LEAST_PROGRESS.1 * longest;
            if crawls || (ratio.is_nan() && is_shortest) {
                let (guards, mut limits) = (self.stretch.node(6), dense.plant.description().limits.iter());
                let past_limit = limits.position(|limit| limit.outcome == Outcome::Fail && guards[limit.guard] < 0.0);
                return Err(Lost::Guard { time: from, cause, has_value: !ratio.is_nan(), past_limit });
            }
            // The tail grows as the fifth or sixth power of the length.
            let fitting = (to - from)
                * if ratio.is_nan() {
                    0.1
                } else if ratio < 1e-4 {
                    4.0
                } else {
                    (0.7 * ratio.powf(-0.2)).clamp(0.1, 4.0)
                };
            if (ratio > 1.0 || ratio.is_nan()) && !is_shortest {
                (self.pace, rejections) = (fitting, rejections + 1);
                continue;
            }
            // Noise is as rough in a stretch of any length, so one that will do is always followed by a longer.
            let fitting = fitting.max((to - from) * if is_shortest { 4.0 } else { 1.1 });
            self.pace = if to == end { fitting.max(self.pace.min(1e3 * fitting)) } else { fitting };

            let mut locator = Locator { dense, stretch: &mut self.stretch, functions: &self.functions, is_shortest };
            let Ok(hit) = locator.first_hit(&mut self.findings.brackets) else {
                (self.pace, rejections) = ((to - from) / 8.0, rejections + 1);
                continue;
            };
            let hit = locator.first_break(&mut self.findings.doubts, hit).or(hit);
            self.report(dense.plant, hit.map_or(to, |hit| hit.time), &mut note_gap);
            if let Some(Hit { time, cause: Cause::Margin(_, pieces), .. }) = hit
                && shapes::pass_margin(dense, pieces, time).map_err(|it| Lost::Shapes { time, error: it.into() })?
            {
                self.stretch.begin(dense, time, sampled);
                from = time;
                continue;
            } else if hit.is_some() {
                // With many events in a stretch, most of the looking was wasted.
                if self.findings.brackets.len() > 4 {
                    self.pace = self.pace.min((to - from) * 0.7);
                }
                return Ok(hit);
            }
            for &index in &self.findings.risen {
                (self.functions[index].has_risen, self.functions[index].base) = (true, 0.0);
            }
            self.stretch.move_on();
            from = to;
        }
        Ok(None)
    }

    fn sample(&mut self, dense: &mut Dense, to: f64, skipped: usize) -> Result<(), Diagnostic> {
        self.stretch.extend_to(dense, to);
        self.active.clear();
        if self.pairs > 0 {
            let (mode, activity) = (dense.plant.mode(), dense.plant.state.activity());
            let is_open =
                |it: usize| !mode.is_closed(it) && matches!(activity.status(it), Status::Rigid | Status::Apart);
            self.spheres.near(self.stretch.outlines(), &mut self.active);
            self.active.retain(|&pair| matches!(self.functions[pair].cause, Cause::Gap(contact) if is_open(contact)));
        }
        if let Some(shapes) = &mut self.shapes {
            shapes.follow(dense, self.stretch.outlines(), self.stretch.times()[0])?;
            let generation = Some(dense.plant.state.points().generation());
            if std::mem::replace(&mut self.generation, generation) != generation {
                self.functions.truncate(self.own);
                shapes::list(dense.plant, &mut self.functions);
            }
            self.active.extend(self.own..self.functions.len());
        }
        self.active.extend(self.pairs..self.own - skipped);
        Ok(())
    }

    /// The worst error ratio, and whose it is.
    fn examine(&mut self, dense: &mut Dense, is_shortest: bool, is_weary: bool) -> (f64, Cause) {
        let Self { functions, active, stretch, findings, .. } = self;
        findings.brackets.clear();
        findings.doubts.clear();
        findings.risen.clear();
        findings.near.clear();
        let is_exact =
            !dense.stepper.is_implicit() && dense.plant.mode().binding().is_empty() && !dense.plant.sliding.is_active();
        let are_forces_felt = dense.plant.dynamics.has_sliding_contact();
        let mut examination = Examination {
            are_forces_felt,
            dense,
            stretch,
            findings,
            epoch: self.epoch,
            least_gap: self.least_gap,
            is_exact,
            is_shortest,
            is_weary,
            is_cut: false,
        };
        let mut worst = (0.0, Cause::Force);
        for &index in &*active {
            // The forces jump where a slip stops, and no shorter stretch would make them smooth.
            let stops = |bracket: &Bracket| matches!(functions[bracket.function].cause, Cause::Slip(_));
            examination.is_cut = functions[index].cause == Cause::Force
                && (examination.is_cut || examination.findings.brackets.iter().any(stops));
            let ratio = examination.examine(index, &mut functions[index], worst.0 <= 1.0 || is_shortest);
            if ratio.is_nan() {
                return (ratio, functions[index].cause);
            } else if ratio >= worst.0 {
                worst = (ratio, functions[index].cause);
            }
        }
        worst
    }

    /// Tells what the samples up to a time have shown of the guards' extents and of the gaps.
    fn report(&mut self, plant: &mut Plant, until: f64, note_gap: &mut impl FnMut(&Plant, usize, f64)) {
        let nodes = self.stretch.times().partition_point(|&t| t <= until);
        plant.scales.observe_guards(self.stretch.node(nodes / 2));
        for function in self.findings.near.iter().map(|&index| &self.functions[index]) {
            if let Cause::Gap(contact) = function.cause
                && plant.state.activity().is_rigid(contact)
            {
                let least = self.stretch.values(&plant.state, function)[..nodes]
                    .iter()
                    .fold(f64::INFINITY, |a, &b| smaller(b, a));
                self.least_gap = smaller(least, self.least_gap);
                note_gap(plant, contact, least);
            }
        }
    }

    /// Adds the switches and events whose guards reach zero at `t` too, to within rounding.
    pub(crate) fn add_simultaneous(&mut self, dense: &mut Dense, t: f64, causes: &mut Vec<Cause>) {
        let may_join = |function: &&EventFunction| {
            matches!(function.cause, Cause::Switch(..) | Cause::Crossing(..))
                && !function.is_hair_trigger
                && !causes.contains(&function.cause)
        };
        let others: Vec<&EventFunction> = self.functions[self.pairs..self.own].iter().filter(may_join).collect();
        if others.is_empty() {
            return;
        }
        let ((start, end), signals) = (dense.stepper.interval(), self.stretch.signals());
        let [earlier, now] = [(t - INSTANT * t.abs().max(end - start)).max(start), t].map(|t| {
            let mut guards = vec![0.0; signals.guards];
            dense.sample(t, signals, &mut guards);
            guards
        });
        for function in others {
            let [before, value] = [&earlier, &now].map(|signals| function.value(&dense.plant.state, signals));
            let fall = before - value;
            let rounding = function.noise(dense.plant, signals, true).rounding;
            if fall > 0.0 && value <= fall + rounding && (function.has_risen || value.abs() <= fall) {
                causes.push(function.cause);
            }
        }
    }

    /// The guards that the motion from here would take through zero within `moment`.
    pub(crate) fn imminent(&self, plant: &mut Plant, moment: f64) -> Vec<Cause> {
        let (rates, guards) = (plant.guard_rates(), plant.state.guards());
        let ahead: Vec<f64> = guards.iter().zip(rates).map(|(value, rate)| value + moment * rate).collect();
        let is_of_kernel =
            |function: &&EventFunction| matches!(function.source, Source::Line { signal, .. } if signal < ahead.len());
        let sinks = |function: &&EventFunction| {
            function.value(&plant.state, &ahead) < function.value(&plant.state, &guards).min(0.0)
        };
        self.functions.iter().filter(is_of_kernel).filter(sinks).map(|function| function.cause).collect()
    }
}
