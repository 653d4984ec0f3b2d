//! The choice of step, and the bookkeeping that lets an event loop restart, undo and correct.

use crate::explicit::Explicit;
use crate::first_step::first_step;
use crate::floor::Floor;
use crate::implicit::{self, Implicit};
use crate::spectral_radius::PowerMethod;
use crate::switching::{STABILITY_LIMIT, Switching};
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
/// A step is stretched by up to this factor if that saves a sliver of one before the limit.
const STRETCH: f64 = 1.05;
/// Keeps time within the range of `f64` when nothing else limits the step.
const LONGEST_STEP: f64 = 1.0 / TINY;
/// How many minute steps may creep along the edge of the equations' domain.
const MAX_BOUNDARY_STEPS: u32 = 100;
/// A step is minute below this share of the longest since the restart.
const MINUTE: f64 = 1e-9;

/// Integrates y′ = f(t, y) forwards, one step at a time. It allocates when made, when first implicit, and when the
/// sparsity pattern changes; never else.
#[derive(Clone, Debug)]
pub struct Stepper {
    explicit: Explicit,
    implicit: Option<Box<Implicit>>,
    /// Present if the method is `Auto`.
    switching: Option<Switching>,
    is_implicit: bool,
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
        self.collapse_to(t);
        self.forget_history();
        self.floor.forget();
        if let Some(implicit) = &mut self.implicit {
            implicit.jacobian.invalidate_pattern();
        }
        (self.derivative_known, self.longest, self.boundary_steps) = (false, 0.0, 0);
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
    pub fn interval(&self) -> (f64, f64) {
        (self.interval.t0, self.interval.t1)
    }

    /// The state at the end of the last step, with any correction: where the next step starts.
    pub fn end_state(&self) -> &[f64] {
        &self.state
    }

    /// Readies dense output for the last step (idempotent). False if it has no finite value: the caller then retries.
    pub fn prepare_dense(&mut self, problem: &mut impl Problem) -> bool {
        let mut problem = Counted { problem, counts: &mut self.counts };
        *self.dense.get_or_insert_with(|| self.explicit.prepare_dense(&mut problem, &self.interval))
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
            _ => self.explicit.defect(&mut problem, &self.interval, t),
        }
    }

    /// Undoes the last step; the next is `factor` times as long.
    pub fn retry(&mut self, factor: f64) {
        let step = self.interval.length();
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
    pub fn correct(&mut self, y: &[f64]) {
        self.derivative_known &= self.state == y;
        self.state.copy_from_slice(y);
    }

    /// The equations changed, by no more than the tolerance would notice; history and Jacobian are kept.
    pub fn refresh(&mut self) {
        self.derivative_known = false;
    }

    /// The next step is no longer than this, or than the least that t can resolve; later ones grow from it.
    pub fn limit_next(&mut self, step: f64) {
        self.cap = self.cap.min(step);
    }

    /// The same, but later steps may be as long as they would have been.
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
    pub fn is_implicit(&self) -> bool {
        self.is_implicit
    }

    /// The work done so far.
    pub fn counts(&self) -> Counts {
        self.counts
    }

    fn is_fifth(&self) -> bool {
        !self.is_implicit && self.explicit.is_fifth()
    }

    /// Makes the last step an empty one at `state`.
    fn collapse_to(&mut self, t: f64) {
        (self.interval.t0, self.interval.t1, self.dense) = (t, t, Some(true));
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
            problem.derivative(t, &self.state, &mut self.interval.f1);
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

    /// Tries ever shorter steps until one is accurate, and proposes the next.
    fn find_step(
        &mut self,
        problem: &mut Counted,
        mut proposal: f64,
        (limit, max_step): (f64, f64),
        tolerance: &Tolerance,
    ) -> Result<(), StepError> {
        let t = self.interval.t0;
        let shortest = larger(2.0 * f64::EPSILON * t.abs(), TINY);
        let cap = larger(std::mem::replace(&mut self.cap, f64::INFINITY), shortest);
        let cut = larger(std::mem::replace(&mut self.cut, f64::INFINITY), shortest).min(max_step);
        proposal = proposal.min(cap).min(LONGEST_STEP);
        // Order 5 is for steps that the caller keeps short, and for those that then grow back. Where accuracy or
        // stability alone sets the step, order 8 is the cheaper and the more accurate.
        let is_growing = self.is_fifth() && proposal <= self.fifth_step;
        let is_short = cut < max_step || cap <= proposal || limit - t < proposal || is_growing;
        let longest_fifth = if is_short { FIFTH_OF_LONGEST * max_step } else { 0.0 };
        let (mut rejected, mut left_domain) = (false, false);
        loop {
            let (mut step, fifth_step) = (proposal.min(cut), self.fifth_step.min(longest_fifth));
            if fifth_step > shortest && step < (EIGHTH_COST * fifth_step).min(limit - t) {
                step = step.min(fifth_step);
            }
            let stretched = if rejected { step } else { larger(STRETCH * step, shortest).min(cut).min(cap) };
            self.interval.t1 = if limit - t <= stretched {
                limit
            } else if step >= shortest {
                if (t + step) - t > step { (t + step).next_down() } else { t + step }
            } else {
                return Err(StepError::TooSmall);
            };
            let step = self.interval.length();
            self.longest = larger(self.longest, step);

            let factor = match self.attempt(problem, tolerance, step <= STRETCH * fifth_step) {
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

    fn attempt(&mut self, problem: &mut Counted, tolerance: &Tolerance, is_fifth: bool) -> Attempt {
        let tolerance = &self.floor.raise(tolerance);
        if self.is_implicit {
            let implicit = self.implicit.get_or_insert_with(|| Box::new(Implicit::new(self.state.len())));
            self.fifth_step = 0.0;
            implicit.attempt(problem, &mut self.interval, tolerance)
        } else {
            let attempt = self.explicit.attempt(problem, &mut self.interval, tolerance, is_fifth);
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
