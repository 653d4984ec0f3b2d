//! The choice of step, and the bookkeeping that lets an event loop restart, undo and correct.

use crate::explicit::Explicit;
use crate::implicit::{self, Implicit};
use crate::switching::Switching;
use crate::{Attempt, Counted, Counts, Method, Problem, Span, StepError, Tolerance, all_finite, larger, norm};

/// Steps aim this far below the longest that the error would allow: a rejection costs more than it.
const SAFETY: f64 = 0.8;
/// The least and the greatest factor from one step to the next.
const FACTORS: (f64, f64) = (0.1, 6.0);
/// Keeps time finite when nothing else limits the step.
const LONGEST_STEP: f64 = 1e100;
/// How many minute steps may creep along the edge of the equations' domain.
const MAX_CREEPING_STEPS: u32 = 100;

/// Integrates y′ = f(t, y) forwards, one step at a time. It allocates when made, when first implicit, and when the
/// sparsity pattern changes; never else.
#[derive(Clone, Debug)]
pub struct Stepper {
    explicit: Explicit,
    implicit: Option<Box<Implicit>>,
    /// Present if the method is `Auto`.
    switching: Option<Switching>,
    is_implicit: bool,
    /// The last step, which ends where the next starts. After a restart or a retry it is empty.
    span: Span,
    /// Where the next step starts: the end of `span`, but for corrections.
    state: Vec<f64>,
    /// Whether `span.f1` is the derivative at `state`.
    slope_known: bool,
    /// Whether the dense output has a value, once that is known.
    dense: Option<bool>,
    /// The step that error control asks for.
    proposal: Option<f64>,
    /// The length and the error of the last step, if the next continues it and error control chose it.
    previous: Option<(f64, f64)>,
    /// The caller's bound on the next step.
    cap: f64,
    /// The longest step tried since the restart.
    longest: f64,
    creeping_steps: u32,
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
            span: Span { t0: 0.0, t1: 0.0, y0: zeros(), y1: zeros(), f0: zeros(), f1: zeros() },
            state: zeros(),
            slope_known: false,
            dense: Some(true),
            proposal: None,
            previous: None,
            cap: f64::INFINITY,
            longest: 0.0,
            creeping_steps: 0,
            counts: Counts::default(),
        }
    }

    /// The equations or the state jumped. Cheap: keeps the step size that error control last proposed, the method in
    /// use and the evidence of stiffness.
    pub fn restart(&mut self, t: f64, y: &[f64]) {
        self.state.copy_from_slice(y);
        self.stand_at(t);
        self.forget_history();
        if let Some(implicit) = &mut self.implicit {
            implicit.jacobian.doubt_pattern();
        }
        (self.slope_known, self.longest, self.creeping_steps) = (false, 0.0, 0);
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

    /// The start and the end of the last step.
    pub fn interval(&self) -> (f64, f64) {
        (self.span.t0, self.span.t1)
    }

    /// The state at the end of the last step, with any correction: where the next step starts.
    pub fn end_state(&self) -> &[f64] {
        &self.state
    }

    /// Readies dense output for the last step (idempotent). False if it has no finite value: the caller then retries.
    pub fn prepare_dense(&mut self, problem: &mut impl Problem) -> bool {
        let mut problem = Counted { problem, counts: &mut self.counts };
        *self.dense.get_or_insert_with(|| self.explicit.prepare_dense(&mut problem, &self.span))
    }

    /// The state at a time within the last step, after [`Self::prepare_dense`]. Exact at both ends; it knows nothing
    /// of [`Self::correct`].
    pub fn interpolate(&self, t: f64, y: &mut [f64]) {
        let span = &self.span;
        if t == span.t1 || span.t0 == span.t1 {
            return y.copy_from_slice(&span.y1);
        }
        debug_assert!(self.dense.is_some(), "the dense output was not prepared");
        let fraction = (t - span.t0) / span.length();
        match &self.implicit {
            Some(implicit) if self.is_implicit => implicit.interpolate(span, fraction, y),
            _ => self.explicit.interpolate(fraction, y),
        }
    }

    /// By how much the dense output misses the equations at `t`, over a whole step, in units of the tolerance; after
    /// [`Self::prepare_dense`]. Up to a few hundred is usual. Far more shows a narrow feature between the stages.
    pub fn defect(&mut self, problem: &mut impl Problem, t: f64) -> f64 {
        let mut problem = Counted { problem, counts: &mut self.counts };
        match &mut self.implicit {
            _ if self.span.length() == 0.0 => 0.0,
            Some(implicit) if self.is_implicit => implicit.defect(&mut problem, &self.span, t),
            _ => self.explicit.defect(&mut problem, &self.span, t),
        }
    }

    /// Undoes the last step; the next is `factor` times as long.
    pub fn retry(&mut self, factor: f64) {
        let step = self.span.length();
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
        self.slope_known &= self.state == y;
        self.state.copy_from_slice(y);
    }

    /// The next step is no longer than this, or than the least that t can resolve; later ones grow from it.
    pub fn limit_next(&mut self, step: f64) {
        self.cap = self.cap.min(step);
    }

    /// Whether the last step was implicit.
    pub fn is_implicit(&self) -> bool {
        self.is_implicit
    }

    /// The work done so far.
    pub fn counts(&self) -> Counts {
        self.counts
    }

    /// Makes the last step an empty one at `state`.
    fn stand_at(&mut self, t: f64) {
        (self.span.t0, self.span.t1, self.dense) = (t, t, Some(true));
        self.span.y1.copy_from_slice(&self.state);
    }

    fn return_to_start(&mut self) {
        self.state.copy_from_slice(&self.span.y0);
        self.span.f1.copy_from_slice(&self.span.f0);
        self.slope_known = true;
        self.stand_at(self.span.t0);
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
        let t = self.span.t1;
        if !self.slope_known {
            problem.derivative(t, &self.state, &mut self.span.f1);
            self.slope_known = all_finite(&self.span.f1) && all_finite(&self.state);
        }
        if !self.slope_known || limit <= t {
            self.stand_at(t);
            return if self.slope_known { Ok(()) } else { Err(StepError::NotFinite) };
        }
        self.span.t0 = t;
        self.span.y0.copy_from_slice(&self.state);
        std::mem::swap(&mut self.span.f0, &mut self.span.f1);

        let room = max_step.min(limit - t);
        let mut proposal = self.proposal.unwrap_or_else(|| self.first_step(problem, room, tolerance));
        proposal = self.choose_method(problem, proposal, tolerance);
        let jacobians = problem.counts.jacobians;
        if let Err(error) = self.find_step(problem, proposal, (limit, max_step), tolerance) {
            self.return_to_start();
            self.proposal = None;
            return Err(error);
        }

        self.state.copy_from_slice(&self.span.y1);
        self.dense = self.is_implicit.then_some(true);
        *if self.is_implicit { &mut problem.counts.implicit_steps } else { &mut problem.counts.explicit_steps } += 1;
        match (&mut self.switching, &mut self.implicit) {
            (Some(switching), Some(implicit)) if self.is_implicit => {
                if problem.counts.jacobians > jacobians {
                    switching.note_jacobian(&implicit.jacobian, &self.span, tolerance);
                }
                switching.note_implicit(self.span.length(), implicit.take_cost());
            }
            (Some(switching), _) => switching.note_explicit(&self.span, room, tolerance),
            (None, _) => {}
        }
        Ok(())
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
            true if switching.wants_explicit() => proposal.min(switching.stable_step()),
            false if switching.wants_implicit(problem, &self.span, tolerance, price) => 3.0 * proposal,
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
        let t = self.span.t0;
        let shortest = larger(2.0 * f64::EPSILON * t.abs(), 1e-290);
        let cap = larger(std::mem::replace(&mut self.cap, f64::INFINITY), shortest);
        proposal = proposal.min(cap).min(LONGEST_STEP);
        let (mut rejected, mut left_domain) = (false, false);
        loop {
            // A step is stretched a little if that saves a sliver of one before the limit.
            let step = proposal.min(max_step);
            let reach = if rejected { step } else { larger(1.05 * step, shortest).min(max_step).min(cap) };
            self.span.t1 = if limit - t <= reach {
                limit
            } else if step >= shortest {
                if (t + step) - t > step { (t + step).next_down() } else { t + step }
            } else {
                return Err(StepError::TooSmall);
            };
            let step = self.span.length();
            self.longest = larger(self.longest, step);

            let factor = match self.attempt(problem, tolerance) {
                Attempt::Error(error) if error <= 1.0 => {
                    let cut_short = step < 0.99 * proposal;
                    let next = step * self.next_factor(step, error, rejected, cut_short);
                    let keep = cut_short || (self.span.t1 == limit && step < proposal);
                    self.proposal = Some(larger(if keep { larger(next, proposal) } else { next }, 2.0 * shortest));
                    self.creeping_steps += u32::from(left_domain && step < 1e-9 * self.longest);
                    return if self.creeping_steps > MAX_CREEPING_STEPS { Err(StepError::TooSmall) } else { Ok(()) };
                }
                Attempt::Error(error) => larger(SAFETY / self.root(error), FACTORS.0),
                Attempt::Diverged => 0.4,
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

    fn attempt(&mut self, problem: &mut Counted, tolerance: &Tolerance) -> Attempt {
        if self.is_implicit {
            let implicit = self.implicit.get_or_insert_with(|| Box::new(Implicit::new(self.state.len())));
            implicit.attempt(problem, &mut self.span, tolerance)
        } else {
            self.explicit.attempt(problem, &mut self.span, tolerance)
        }
    }

    /// The ratio of two steps whose errors have this ratio.
    fn root(&self, ratio: f64) -> f64 {
        if self.is_implicit { ratio.powf(1.0 / implicit::ERROR_ORDER) } else { ratio.sqrt().sqrt().sqrt() }
    }

    /// The factor from an accepted step to the next.
    fn next_factor(&mut self, step: f64, error: f64, rejected: bool, cut_short: bool) -> f64 {
        let root = self.root(error);
        let mut factor = SAFETY / root;
        // Where steps have been shrinking, expect them to go on so (Gustafsson). Tiny errors tell nothing of a trend.
        let telling = larger(root, 0.5);
        if let Some((last_step, last_root)) = self.previous.filter(|_| !cut_short) {
            factor *= (step / last_step * last_root / telling).clamp(0.5, 1.0);
        }
        self.previous = (!cut_short && root > 0.3).then_some((step, telling));
        factor = factor.min(if rejected { 1.0 } else { FACTORS.1 });
        match &self.implicit {
            Some(implicit) if self.is_implicit => implicit.temper(factor),
            _ => factor,
        }
    }

    /// Guesses the first step from the sizes of the first two derivatives. The end of `span` serves as scratch.
    fn first_step(&mut self, problem: &mut Counted, room: f64, tolerance: &Tolerance) -> f64 {
        let Span { t0, y0, y1, f0, f1, .. } = &mut self.span;
        let weights = &mut self.state;
        tolerance.weigh(y0, y0, weights);
        let (size, speed) = (norm(y0, weights), norm(f0, weights));
        let natural = if size > 1.0 && speed > 1e-5 { 0.01 * size / speed } else { 1e-6 };
        let probe = natural.min(room);
        y1.iter_mut().zip(y0.iter().zip(&*f0)).for_each(|(y1, (y0, f0))| *y1 = y0 + probe * f0);
        problem.derivative(*t0 + probe, y1, f1);
        f1.iter_mut().zip(&*f0).for_each(|(f1, f0)| *f1 = (*f1 - f0) / probe);
        let step = (0.01 / larger(speed, norm(f1, weights))).powf(0.125).min(100.0 * natural);
        larger(step, larger(1e3 * f64::EPSILON * t0.abs(), 1e-30))
    }
}
