//! The choice of step, and the bookkeeping that lets an event loop restart, undo and correct.

use crate::burst::Burst;
use crate::explicit::Explicit;
use crate::first_step::first_step;
use crate::floor::Floor;
use crate::foresight::{Foresight, Formula, Trial};
use crate::implicit::{self, Implicit};
use crate::spectral_radius::PowerMethod;
use crate::switching::{STABILITY_LIMIT, Switching};
use crate::taylor::{Taylor, is_sound};
use crate::{Attempt, Counted, Counts, Interval, Method, Problem, StepError, TINY, Tolerance, all_finite, larger};

/// Steps aim this far below the longest that the error would allow: a rejection costs more than it.
const SAFETY: f64 = 0.8;
/// The least and the greatest factor from one step to the next.
const FACTORS: (f64, f64) = (0.1, 6.0);
/// The same three for an error that the caller finds. That may be rounding, which is as large after any step, so a good
/// step never shortens the next.
const OF_OTHER_ERROR: (f64, f64, f64) = (0.9, 1.05, 10.0);
/// A step of order 8 costs at least this many of order 5, with the work that a caller has for either.
const EIGHTH_COST: f64 = 1.6;
/// After a step of order 5, one of order 8 is expected to do at this many times the length that it allows.
const EIGHTH_GAIN: f64 = 2.0;
/// The stages of order 5 lie twice as far apart. Held to this share of `max_step`, they miss no narrower a feature.
const FIFTH_OF_LONGEST: f64 = 0.5;
/// An error says nothing of steps that are more than this many times as long.
const FARTHEST: f64 = 100.0;
/// A step by Taylor's method may be this many times as long as one of order 8 is expected to be.
const SERIES_GAIN: f64 = 32.0;
/// A step in which the derivative changes by this share was not held down by stiffness.
const BENT: f64 = 0.15;
/// A burst ends where its steps fall below this share of the longest since the restart.
const LEAST_OF_BURST: f64 = 0.04;
/// A step is stretched by up to this factor if that saves a sliver of one before the limit.
const STRETCH: f64 = 1.05;
/// Keeps time within the range of `f64` when nothing else limits the step.
const LONGEST_STEP: f64 = 1.0 / TINY;
/// How many minute steps may creep along the edge of the equations' domain.
const MAX_BOUNDARY_STEPS: u32 = 100;
/// A step is minute below this share of the longest since the restart.
const MINUTE: f64 = 1e-9;

/// What a step from `t` is held within.
struct Bounds {
    t: f64,
    limit: f64,
    shortest: f64,
    /// Later steps grow from a step that meets the first, but need not from one that meets the second.
    cap: f64,
    cut: f64,
    longest_fifth: f64,
}

/// Integrates y′ = f(t, y) forwards, one step at a time. It allocates when made, at its first step by each
/// other method, and when the sparsity pattern changes; never else.
#[derive(Clone, Debug)]
pub struct Stepper {
    explicit: Explicit,
    implicit: Option<Box<Implicit>>,
    /// Present if the method is `Auto`.
    switching: Option<Switching>,
    is_implicit: bool,
    taylor: Taylor,
    /// The order of the problem's series, if it has one; and whether the last step was by that.
    order: Option<usize>,
    is_series: bool,
    /// Whether the last step was undone. A series would only take it again.
    is_retrying: bool,
    /// The attempt whose evaluations have been done ahead.
    foreseen: Option<Trial>,
    burst: Option<Burst>,
    power_method: PowerMethod,
    floor: Floor,
    /// The last step, which ends where the next starts. After a restart or a retry it is empty.
    interval: Interval,
    /// Where the next step starts: the end of `interval`, but for corrections.
    state: Vec<f64>,
    /// Whether `interval.f1` is the derivative at `state`.
    derivative_known: bool,
    /// Whether the dense output has a value, once that is known.
    dense: Option<bool>,
    /// The step that error control asks for.
    proposal: Option<f64>,
    /// The length and the error of the last step, if the next continues it and error control chose it.
    previous: Option<(f64, f64)>,
    /// The longest step for which the pair of order 5 is expected to do.
    fifth_step: f64,
    /// The caller's bounds on the next step: one that later steps grow from, and one that they need not.
    cap: f64,
    cut: f64,
    /// The longest step tried since the restart.
    longest: f64,
    boundary_steps: u32,
    counts: Counts,
}

impl Stepper {
    /// A stepper for `size` components, all zero at time zero until [`Self::restart`].
    pub fn new(size: usize, method: Method) -> Self {
        let zeros = || vec![0.0; size];
        Self {
            explicit: Explicit::new(size),
            implicit: None,
            switching: (method == Method::Auto && size > 0).then(|| Switching::new(size)),
            is_implicit: method == Method::Implicit && size > 0,
            taylor: Taylor::default(),
            order: None,
            is_series: false,
            is_retrying: false,
            foreseen: None,
            burst: None,
            power_method: PowerMethod::new(size),
            floor: Floor::new(size),
            interval: Interval { t0: 0.0, t1: 0.0, y0: zeros(), y1: zeros(), f0: zeros(), f1: zeros() },
            state: zeros(),
            derivative_known: false,
            dense: Some(true),
            proposal: None,
            previous: None,
            fifth_step: 0.0,
            cap: f64::INFINITY,
            cut: f64::INFINITY,
            longest: 0.0,
            boundary_steps: 0,
            counts: Counts::default(),
        }
    }

    /// The equations or the state jumped. Cheap: keeps the step size that error control last proposed, the method in
    /// use and the evidence of stiffness.
    pub fn restart(&mut self, t: f64, y: &[f64]) {
        self.state.copy_from_slice(y);
        self.burst = None;
        self.collapse_to(t);
        self.forget_history();
        self.floor.forget();
        if let Some(implicit) = &mut self.implicit {
            implicit.jacobian.invalidate_pattern();
        }
        (self.derivative_known, self.longest, self.boundary_steps) = (false, 0.0, 0);
    }

    /// From now on the problem can take [Taylor steps](Problem::taylor_step) of this order, which is from
    /// [`cheapest_order`](crate::cheapest_order).
    #[inline]
    pub fn use_series(&mut self, order: Option<usize>) {
        self.order = order;
    }

    /// What [`Self::step`] will most likely try first within these bounds, if that is an explicit pair.
    #[inline]
    pub fn foresee(&mut self, limit: f64, max_step: f64) -> Option<Foresight<'_>> {
        let (t, proposal) = (self.interval.t1, self.proposal.filter(|_| self.expects_pair())?);
        let trial = self.plan(&self.bounds(t, proposal, (limit, max_step)), proposal, false)?;
        let (is_slope_known, Self { interval, state, explicit, foreseen: done, .. }) = (self.derivative_known, self);
        let is_pair = trial.end > t && !matches!(trial.formula, Formula::Taylor(_));
        is_pair.then_some(Foresight { trial, interval, state, is_slope_known, explicit, done })
    }

    /// Whether the next step is likely to be by an explicit pair.
    #[inline]
    pub fn expects_pair(&self) -> bool {
        !self.is_implicit && self.burst.is_none() && (self.order.is_none() || self.is_fifth())
    }

    /// Lets up to this many steps follow the last in a burst, under its tolerance and within these bounds. There is
    /// none unless that step was by Taylor's method, and showed no sign of stiffness.
    pub fn begin_burst(&mut self, left: u64, limit: f64, max_step: f64) -> bool {
        let (Interval { t1: time, f0, f1, .. }, step) = (&self.interval, self.interval.length());
        let is_curved = || {
            let slopes = f0.iter().zip(f1).zip(self.taylor.weights());
            let larger_of = |(change, size), ((f0, f1), weight): ((&f64, &f64), &f64)| {
                (larger(((f1 - f0) * weight).abs(), change), larger((f1 * weight).abs(), size))
            };
            let (change, size) = slopes.fold((0.0, 0.0), larger_of);
            change > BENT * size
        };
        let (order, steps) = (self.taylor.order(), [LEAST_OF_BURST * self.longest, max_step]);
        let is_allowed =
            self.is_series && left > 0 && time + step < limit && (STRETCH * step >= max_step || is_curved());
        self.burst = is_allowed.then_some(Burst { order, time: *time, step, steps, limit, left });
        is_allowed
    }

    /// The burst that is under way. Its steps are to be taken before any other.
    #[inline]
    pub fn burst(&self) -> Option<Burst> {
        self.burst
    }

    /// The weights of its [steps](Problem::taylor_step).
    #[inline]
    pub fn burst_weights(&self) -> &[f64] {
        self.taylor.weights()
    }

    /// Takes the next step of the burst. False if the burst ends instead, as it does if the limit has changed.
    pub fn step_in_burst(&mut self, problem: &mut impl Problem, limit: f64) -> bool {
        let Some(mut burst) = self.burst else { return false };
        let (start, mut problem) = (burst.time, Counted { problem, counts: &mut self.counts });
        let is_taken =
            limit == burst.limit && burst.take(self.taylor.step(&mut problem, start, &self.state, burst.end()));
        if is_taken {
            self.interval.y0.copy_from_slice(&self.state);
            self.state.copy_from_slice(self.taylor.end().0);
        }
        self.follow(burst, !is_taken);
        if is_taken {
            (self.interval.t0, self.dense) = (start, None);
        }
        is_taken
    }

    /// Takes in the burst and the state after steps that the caller has taken, and whether one more was dropped.
    #[inline]
    pub fn catch_up(&mut self, burst: Burst, y: &[f64], has_dropped: bool) {
        self.state.copy_from_slice(y);
        self.follow(burst, has_dropped);
    }

    #[inline]
    fn follow(&mut self, burst: Burst, has_dropped: bool) {
        let steps = self.burst.map_or(0, |before| before.left - burst.left);
        self.counts.explicit_steps += steps;
        self.counts.evaluations += 2 * steps;
        self.collapse_to(burst.time);
        (self.proposal, self.fifth_step, self.derivative_known) = (Some(burst.step / 4.0), 0.0, false);
        self.burst = (!has_dropped && !burst.is_spent()).then_some(burst);
    }

    /// One accepted step, no longer than `max_step`, ending exactly on `limit` if it gets there, however near that is.
    /// A step cut short by either does not shrink the next. With `limit` already reached, the step is empty.
    pub fn step(
        &mut self,
        problem: &mut impl Problem,
        limit: f64,
        max_step: f64,
        tolerance: &Tolerance,
    ) -> Result<(), StepError> {
        let mut counts = self.counts;
        let result = self.advance(&mut Counted { problem, counts: &mut counts }, limit, max_step, tolerance);
        self.counts = counts;
        result
    }

    /// Chooses the next step afresh, no longer than `room`, by another tolerance than the step itself will have.
    pub fn choose_first_step(&mut self, problem: &mut impl Problem, room: f64, tolerance: &Tolerance) -> f64 {
        let (t, mut counts) = (self.interval.t1, self.counts);
        let mut problem = Counted { problem, counts: &mut counts };
        self.interval.t0 = t;
        self.interval.y0.copy_from_slice(&self.state);
        problem.derivative(t, &self.state, &mut self.interval.f0);
        let is_defined = all_finite(&self.interval.f0) && all_finite(&self.state);
        self.proposal = is_defined.then(|| self.first_step(&mut problem, room, tolerance));
        self.return_to_start();
        (self.derivative_known, self.counts) = (is_defined, counts);
        self.proposal.unwrap_or(room).min(room)
    }

    /// The start and the end of the last step.
    #[inline]
    pub fn interval(&self) -> (f64, f64) {
        (self.interval.t0, self.interval.t1)
    }

    /// The state at the end of the last step, with any correction: where the next step starts.
    #[inline]
    pub fn end_state(&self) -> &[f64] {
        &self.state
    }

    /// Readies dense output for the last step (idempotent). False if it has no finite value: the caller then retries.
    pub fn prepare_dense(&mut self, problem: &mut impl Problem) -> bool {
        let mut problem = Counted { problem, counts: &mut self.counts };
        *self.dense.get_or_insert_with(|| {
            self.is_series.then(|| self.taylor.prepare_dense(&self.interval)).is_some()
                || self.explicit.prepare_dense(&mut problem, &self.interval)
        })
    }

    /// The state at a time within the last step, after [`Self::prepare_dense`]. Exact at both ends; it knows nothing
    /// of [`Self::correct`].
    pub fn interpolate(&self, t: f64, y: &mut [f64]) {
        let interval = &self.interval;
        if t == interval.t1 || interval.t0 == interval.t1 {
            return y.copy_from_slice(&interval.y1);
        }
        debug_assert!(self.dense.is_some(), "the dense output was not prepared");
        let fraction = (t - interval.t0) / interval.length();
        match &self.implicit {
            Some(implicit) if self.is_implicit => implicit.interpolate(interval, fraction, y),
            _ if self.is_series => self.taylor.interpolate(interval, t, y),
            _ => self.explicit.interpolate(fraction, y),
        }
    }

    /// By how much the dense output misses the equations at `t`, over a whole step, in units of the tolerance; after
    /// [`Self::prepare_dense`]. Up to a few hundred is usual. Far more shows a narrow feature between the stages.
    pub fn defect(&mut self, problem: &mut impl Problem, t: f64) -> f64 {
        let mut problem = Counted { problem, counts: &mut self.counts };
        match &mut self.implicit {
            _ if self.interval.length() == 0.0 => 0.0,
            Some(implicit) if self.is_implicit => implicit.defect(&mut problem, &self.interval, t),
            _ if self.is_series => {
                let (y, f) = self.explicit.scratch();
                self.taylor.interpolate(&self.interval, t, y);
                problem.derivative(t, y, f);
                self.taylor.defect(&self.interval, t, f)
            }
            _ => self.explicit.defect(&mut problem, &self.interval, t),
        }
    }

    /// Undoes the last step; the next is `factor` times as long.
    pub fn retry(&mut self, factor: f64) {
        let step = self.interval.length();
        self.is_retrying = true;
        if step == 0.0 {
            self.proposal = self.proposal.map(|proposal| factor * proposal);
            return;
        }
        *if self.is_implicit { &mut self.counts.implicit_steps } else { &mut self.counts.explicit_steps } -= 1;
        self.counts.rejected += 1;
        self.proposal = Some(factor * step);
        self.return_to_start();
        self.forget_history();
    }

    /// The next step starts from this slightly corrected (projected) end state; history and Jacobian are kept.
    #[inline]
    pub fn correct(&mut self, y: &[f64]) {
        self.derivative_known &= self.state == y;
        self.foreseen = None;
        self.state.copy_from_slice(y);
    }

    /// The equations changed, by no more than the tolerance would notice; history and Jacobian are kept.
    pub fn refresh(&mut self) {
        (self.derivative_known, self.foreseen) = (false, None);
    }

    /// The next step is no longer than this, or than the least that t can resolve; later ones grow from it.
    pub fn limit_next(&mut self, step: f64) {
        self.cap = self.cap.min(step);
    }

    /// The same, but later steps may be as long as they would have been.
    #[inline]
    pub fn cut_next(&mut self, step: f64) {
        self.cut = self.cut.min(step);
    }

    /// Takes in another error of the last step, which the caller has accepted, in units of what it allows. That limits
    /// the next step, unless a higher order will serve instead.
    pub fn note_error(&mut self, error: f64) {
        let step = self.interval.length();
        if self.is_fifth() {
            self.fifth_step = self.fifth_step.min(step * SAFETY * error.powf(-0.2));
        } else {
            let (safety, least, most) = OF_OTHER_ERROR;
            self.limit_next(step * (safety / eighth_root(error)).clamp(least, most));
        }
    }

    /// Whether the last step was implicit.
    #[inline]
    pub fn is_implicit(&self) -> bool {
        self.is_implicit
    }

    /// Whether the last step was by Taylor's method.
    pub fn is_series(&self) -> bool {
        self.is_series
    }

    /// The work done so far.
    #[inline]
    pub fn counts(&self) -> Counts {
        self.counts
    }

    fn is_fifth(&self) -> bool {
        !self.is_implicit && !self.is_series && self.explicit.is_fifth()
    }

    /// Makes the last step an empty one at `state`.
    fn collapse_to(&mut self, t: f64) {
        (self.interval.t0, self.interval.t1, self.dense, self.foreseen) = (t, t, Some(true), None);
        self.interval.y1.copy_from_slice(&self.state);
    }

    fn return_to_start(&mut self) {
        self.state.copy_from_slice(&self.interval.y0);
        self.interval.f1.copy_from_slice(&self.interval.f0);
        self.derivative_known = true;
        self.collapse_to(self.interval.t0);
    }

    fn forget_history(&mut self) {
        self.previous = None;
        if let Some(implicit) = &mut self.implicit {
            implicit.forget();
        }
    }

    fn advance(
        &mut self,
        problem: &mut Counted,
        limit: f64,
        max_step: f64,
        tolerance: &Tolerance,
    ) -> Result<(), StepError> {
        let t = self.interval.t1;
        if !self.derivative_known {
            match self.foreseen {
                Some(_) => {
                    problem.counts.evaluations += 1;
                    self.interval.f1.copy_from_slice(self.explicit.slope(0));
                }
                None => problem.derivative(t, &self.state, &mut self.interval.f1),
            }
            self.derivative_known = all_finite(&self.interval.f1) && all_finite(&self.state);
        }
        if !self.derivative_known || limit <= t {
            self.collapse_to(t);
            return if self.derivative_known { Ok(()) } else { Err(StepError::NotFinite) };
        }
        self.interval.t0 = t;
        self.interval.y0.copy_from_slice(&self.state);
        std::mem::swap(&mut self.interval.f0, &mut self.interval.f1);

        let room = max_step.min(limit - t).min(larger(self.cut, TINY));
        let mut proposal = self.proposal.unwrap_or_else(|| self.first_step(problem, room, tolerance));
        proposal = self.choose_method(problem, proposal, tolerance);
        self.floor.begin_step(problem, &self.interval, proposal.min(room), tolerance);
        let jacobians = problem.counts.jacobians;
        if let Err(error) = self.find_step(problem, proposal, (limit, max_step), tolerance) {
            self.return_to_start();
            self.proposal = None;
            return Err(error);
        }

        self.state.copy_from_slice(&self.interval.y1);
        self.dense = self.is_implicit.then_some(true);
        *if self.is_implicit { &mut problem.counts.implicit_steps } else { &mut problem.counts.explicit_steps } += 1;
        match (&mut self.switching, &mut self.implicit) {
            (Some(switching), Some(implicit)) if self.is_implicit => {
                if problem.counts.jacobians > jacobians {
                    let radius = self.power_method.of_jacobian(&implicit.jacobian, &self.interval, tolerance);
                    switching.note_jacobian(implicit.jacobian.prices().step(), radius);
                }
                switching.note_implicit(self.interval.length(), implicit.take_cost());
            }
            (Some(switching), _) if self.is_series => {
                switching.note_explicit(&self.interval, self.taylor.decay(&self.interval), room, tolerance);
            }
            // Something else than stiffness kept a step of order 5 short.
            (Some(_), _) if self.explicit.is_fifth() => {}
            (Some(switching), _) => switching.note_explicit(&self.interval, self.explicit.decay(), room, tolerance),
            (None, _) => {}
        }
        Ok(())
    }

    fn first_step(&mut self, problem: &mut Counted, room: f64, tolerance: &Tolerance) -> f64 {
        let step = first_step(problem, &mut self.interval, room.min(LONGEST_STEP), tolerance, &mut self.state);
        if self.is_implicit {
            return step;
        }
        // A fast mode may be at rest, and far beyond its stability limit the error estimate cannot be trusted.
        let stable = 0.5 * STABILITY_LIMIT / self.power_method.by_differences(problem, &self.interval, tolerance);
        step.min(larger(stable, 4.0 * f64::EPSILON * self.interval.t0.abs()))
    }

    /// Changes method if that pays, and gives the step to try.
    fn choose_method(&mut self, problem: &mut Counted, proposal: f64, tolerance: &Tolerance) -> f64 {
        let Some(switching) = &mut self.switching else { return proposal };
        let price = |problem: &mut Counted| {
            let implicit = self.implicit.get_or_insert_with(|| Box::new(Implicit::new(self.state.len())));
            implicit.jacobian.analyse(problem);
            implicit.jacobian.prices().step()
        };
        let proposal = match self.is_implicit {
            true if switching.wants_explicit() => proposal.min(switching.explicit_step()),
            false if switching.wants_implicit(problem, &self.interval, tolerance, &mut self.power_method, price) => {
                3.0 * proposal
            }
            _ => return proposal,
        };
        self.is_implicit = !self.is_implicit;
        self.forget_history();
        proposal
    }

    /// The caller's bounds on a step from `t`, for which error control has this proposal.
    fn bounds(&self, t: f64, proposal: f64, (limit, max_step): (f64, f64)) -> Bounds {
        let shortest = larger(2.0 * f64::EPSILON * t.abs(), TINY);
        let (cap, cut) = (larger(self.cap, shortest), larger(self.cut, shortest).min(max_step));
        let proposal = proposal.min(cap).min(LONGEST_STEP);
        // Order 5 is for steps that the caller keeps short, and for those that then grow back. Where accuracy or
        // stability alone sets the step, order 8 is the cheaper and the more accurate.
        let is_growing = self.is_fifth() && proposal <= self.fifth_step;
        let is_short = cut < max_step || cap <= proposal || limit - t < proposal || is_growing;
        let longest_fifth = if is_short { FIFTH_OF_LONGEST * max_step } else { 0.0 };
        Bounds { t, limit, shortest, cap, cut, longest_fifth }
    }

    /// The attempt that meets a proposal; none if it is too short. An implicit one has the formula of a pair.
    fn plan(&self, bounds: &Bounds, proposal: f64, is_again: bool) -> Option<Trial> {
        let &Bounds { t, limit, shortest, cap, cut, longest_fifth } = bounds;
        let end_of = |step: f64| {
            let stretched = if is_again { step } else { larger(STRETCH * step, shortest).min(cut).min(cap) };
            let end = if (t + step) - t > step { (t + step).next_down() } else { t + step };
            if limit - t <= stretched { Some(limit) } else { (step >= shortest).then_some(end) }
        };
        let longest = cap.min(cut).min(LONGEST_STEP);
        let (mut step, fifth_step) = (proposal.min(longest), self.fifth_step.min(longest_fifth));
        if fifth_step > shortest && step < (EIGHTH_COST * fifth_step).min(limit - t) {
            step = step.min(fifth_step);
        }
        let end = end_of(step)?;
        Some(match self.order.filter(|_| !(is_again || self.is_retrying || self.is_implicit)) {
            _ if end - t <= STRETCH * fifth_step => Trial { formula: Formula::Fifth, end },
            None => Trial { formula: Formula::Eighth, end },
            Some(order) => {
                Trial { formula: Formula::Taylor(order), end: end_of((SERIES_GAIN * proposal).min(longest))? }
            }
        })
    }

    /// Takes a step by Taylor's method, no longer than `interval`. False if the series would not do.
    fn take_series(&mut self, problem: &mut Counted, order: usize, tolerance: &Tolerance) -> bool {
        let (Interval { t0, t1, y0, y1, f0, f1 }, tolerance) = (&mut self.interval, self.floor.raise(tolerance));
        // Only a pair can find the size of a component that leaves zero.
        let unscaled = || (0..y0.len()).filter(|&index| tolerance.is_unscaled(index, y0));
        if unscaled().any(|index| f0[index] != 0.0) {
            return false;
        }
        self.taylor.hold_to(order, &tolerance, y0);
        let [end, defect] = self.taylor.step(problem, *t0, y0, *t1);
        problem.counts.evaluations += 2;
        let (state, slope) = self.taylor.end();
        let leaves_zero = unscaled().any(|index| state[index] != y0[index]);
        *t1 = end;
        y1.copy_from_slice(state);
        f1.copy_from_slice(slope);
        is_sound(order, [*t0, end], defect) && !leaves_zero && all_finite(state)
    }

    /// Tries ever shorter steps until one is accurate, and proposes the next.
    fn find_step(
        &mut self,
        problem: &mut Counted,
        mut proposal: f64,
        (limit, max_step): (f64, f64),
        tolerance: &Tolerance,
    ) -> Result<(), StepError> {
        let bounds = self.bounds(self.interval.t0, proposal, (limit, max_step));
        let (shortest, mut rejected, mut left_domain) = (bounds.shortest, false, false);
        (self.cap, self.cut, proposal) = (f64::INFINITY, f64::INFINITY, proposal.min(bounds.cap).min(LONGEST_STEP));
        loop {
            let trial = self.plan(&bounds, proposal, rejected).ok_or(StepError::TooSmall)?;
            let is_foreseen = self.foreseen.take() == Some(trial);
            (self.interval.t1, self.is_series, self.is_retrying) = (trial.end, false, false);
            if let Formula::Taylor(order) = trial.formula {
                self.is_series = self.take_series(problem, order, tolerance);
                if self.is_series {
                    self.propose_after_series(proposal, &bounds);
                    return Ok(());
                }
                self.is_retrying = true;
                continue;
            }
            let step = self.interval.length();
            self.longest = larger(self.longest, step);

            let factor = match self.attempt(problem, tolerance, [trial.formula == Formula::Fifth, is_foreseen]) {
                Attempt::Error(error) if error <= 1.0 => {
                    let cut_short = step < 0.99 * proposal;
                    let next = step * self.next_factor(step, error, rejected, cut_short);
                    let keep = cut_short || (self.interval.t1 == limit && step < proposal);
                    self.proposal = Some(larger(if keep { larger(next, proposal) } else { next }, 2.0 * shortest));
                    self.boundary_steps += u32::from(left_domain && step < MINUTE * self.longest);
                    return if self.boundary_steps > MAX_BOUNDARY_STEPS { Err(StepError::TooSmall) } else { Ok(()) };
                }
                Attempt::Error(_) if self.is_fifth() => {
                    // A component that leaves zero as a high power of time defeats order 5 at any length.
                    let factor = larger(self.fifth_step / step, FACTORS.0);
                    if rejected {
                        self.fifth_step = 0.0;
                    }
                    factor
                }
                Attempt::Error(error) => {
                    self.floor.note_rejection(problem, &self.interval, error, tolerance);
                    larger(SAFETY / self.root(error), FACTORS.0)
                }
                Attempt::Diverged(factor) => factor,
                Attempt::NotFinite => {
                    left_domain = true;
                    0.25
                }
            };
            problem.counts.rejected += 1;
            rejected = true;
            proposal = factor * step;
        }
    }

    /// The proposals stay those of the two pairs, which take over when the problem has no series any more.
    fn propose_after_series(&mut self, proposal: f64, bounds: &Bounds) {
        let step = self.interval.length();
        let most = larger(FACTORS.1 * step, proposal);
        self.proposal = Some(larger(self.taylor.eighth_step().min(most), larger(step / 8.0, 2.0 * bounds.shortest)));
        let is_short = bounds.longest_fifth > 0.0;
        self.fifth_step = if is_short { (SAFETY * self.taylor.fifth_step()).min(FARTHEST * step) } else { 0.0 };
        (self.previous, self.longest) = (None, larger(self.longest, step));
    }

    /// See [`Explicit::attempt`].
    fn attempt(&mut self, problem: &mut Counted, tolerance: &Tolerance, how: [bool; 2]) -> Attempt {
        let tolerance = &self.floor.raise(tolerance);
        if self.is_implicit {
            let implicit = self.implicit.get_or_insert_with(|| Box::new(Implicit::new(self.state.len())));
            self.fifth_step = 0.0;
            implicit.attempt(problem, &mut self.interval, tolerance)
        } else {
            let attempt = self.explicit.attempt(problem, &mut self.interval, tolerance, how);
            self.fifth_step = self.interval.length() * (SAFETY * self.explicit.fifth_factor()).min(FARTHEST);
            attempt
        }
    }

    /// The ratio of two steps whose errors have this ratio.
    fn root(&self, ratio: f64) -> f64 {
        if self.is_implicit { ratio.powf(1.0 / implicit::ERROR_ORDER) } else { eighth_root(ratio) }
    }

    /// The factor from an accepted step to the next.
    fn next_factor(&mut self, step: f64, error: f64, rejected: bool, cut_short: bool) -> f64 {
        let most = if rejected { 1.0 } else { FACTORS.1 };
        if self.is_fifth() {
            self.previous = None;
            return (EIGHTH_GAIN * self.fifth_step / step).clamp(SAFETY, most);
        }
        let root = self.root(error);
        let mut factor = SAFETY / root;
        // Where steps have been shrinking, expect them to go on so (Gustafsson). Tiny errors tell nothing of a trend.
        let bounded_root = larger(root, 0.5);
        if let Some((last_step, last_root)) = self.previous.filter(|_| !cut_short) {
            factor *= (step / last_step * last_root / bounded_root).clamp(0.5, 1.0);
        }
        self.previous = (!cut_short && root > 0.3).then_some((step, bounded_root));
        factor = factor.min(most);
        match &self.implicit {
            Some(implicit) if self.is_implicit => implicit.limit_growth(factor),
            _ => factor,
        }
    }
}

fn eighth_root(value: f64) -> f64 {
    value.sqrt().sqrt().sqrt()
}
