//! When to change method. Costs are counted in evaluations of the derivative, never in time, so runs repeat exactly.
//!
//! Explicit steps are watched in windows. If they are as long as the fastest time scale of the equations while the
//! solution itself hardly bends, the implicit method gets a trial. It then holds an account: each step earns what the
//! explicit method would have spent on the same stretch, and pays its own cost. An empty account ends its turn, and
//! each trial that fails doubles the wait for the next.

use crate::implicit::Jacobian;
use crate::spectral_radius::PowerMethod;
use crate::{Counted, Interval, Tolerance, larger, norm};

/// The cost of an explicit step, with its share of rejections and dense output.
const EXPLICIT_STEP: f64 = 15.0;
/// The shortest and the longest window, in steps.
const WINDOWS: (u32, u32) = (12, 48);
/// How many of its last steps show how the solution bends. One alone may fall where it is straight.
const CURVATURE_STEPS: u32 = 3;
/// If the derivative changes by this share within a step, the solution itself holds the steps down.
const CURVED: f64 = 0.3;
/// A change of the derivative that moves the state by less than this many tolerances in a step may be noise.
const NOISE: f64 = 300.0;
/// The explicit method is unstable beyond this product of step and spectral radius.
pub(crate) const STABILITY_LIMIT: f64 = 6.0;
/// At tight tolerances, stiffness holds explicit steps down from about this product on.
const STIFF_PRODUCT: f64 = 0.6;
/// A step whose stages show this product for a decaying mode was held down by that mode.
const LIMITING_PRODUCT: f64 = 2.0;
/// Failed trials are forgotten when steps have become this many times shorter than they were before the last.
const COLLAPSE: f64 = 10.0;
/// Milder stiffness, a mode this many times as fast as the solution turns, is worth a trial after this many steps.
const MILD: (f64, f64) = (8.0, 500.0);
/// Stiffness must last: this many windows in a row if it is mild, and otherwise two.
const ENOUGH_EVIDENCE: u32 = 8;
/// The account's opening balance and its ceiling, in usual implicit steps.
const BALANCE: (f64, f64) = (5.0, 30.0);
const MAX_BACKOFF: f64 = 32.0;

#[derive(Clone, Debug)]
pub(crate) struct Switching {
    /// The cost of a usual implicit step, and what that is taken to be until stiffness is found.
    implicit_step: f64,
    least_implicit_step: f64,
    window: Window,
    window_steps: u32,
    evidence: u32,
    /// The cost of the explicit steps since the last implicit one.
    spent: f64,
    /// How many times the cost of a trial must be spent before the next.
    backoff: f64,
    step_before_trial: f64,
    balance: f64,
    /// Whether this turn of the implicit method has saved more than a trial costs.
    paid_off: bool,
    /// The product of step and spectral radius that the explicit method last achieved.
    explicit_product: f64,
    radius: f64,
    change: Vec<f64>,
    weights: Vec<f64>,
}

#[derive(Clone, Copy, Debug, Default)]
struct Window {
    steps: u32,
    /// Those whose own stages showed a quickly decaying mode.
    stability_limited_steps: u32,
    duration: f64,
    last_step: f64,
    /// The longest step that the caller's limits would have allowed.
    room: f64,
    /// The relative change of the derivative within the window's last step.
    curvature: f64,
    /// Whether that passed [`CURVED`] in any of its last few.
    is_curved: bool,
}

impl Window {
    fn is_stability_limited(&self) -> bool {
        2 * self.stability_limited_steps > WINDOWS.0
    }
}

impl Switching {
    pub(crate) fn new(size: usize) -> Self {
        let least_implicit_step = Jacobian::least_prices(size).step();
        Self {
            implicit_step: least_implicit_step,
            least_implicit_step,
            window: Window::default(),
            window_steps: WINDOWS.0,
            evidence: 0,
            spent: 0.0,
            backoff: 1.0,
            step_before_trial: 0.0,
            balance: 0.0,
            paid_off: false,
            explicit_product: STABILITY_LIMIT,
            radius: 0.0,
            change: vec![0.0; size],
            weights: vec![0.0; size],
        }
    }

    pub(crate) fn note_explicit(&mut self, interval: &Interval, decay: f64, room: f64, tolerance: &Tolerance) {
        self.spent += EXPLICIT_STEP;
        self.window.steps += 1;
        self.window.duration += interval.length();
        self.window.last_step = interval.length();
        self.window.room = larger(self.window.room, room);
        self.window.stability_limited_steps += u32::from(decay > LIMITING_PRODUCT);
        if self.window.steps + CURVATURE_STEPS > self.window_length() {
            tolerance.error_weights(&interval.y0, &interval.y1, &mut self.weights);
            self.change
                .iter_mut()
                .zip(interval.f1.iter().zip(&interval.f0))
                .for_each(|(change, (f1, f0))| *change = f1 - f0);
            let change = norm(&self.change, &self.weights);
            // At rest, the derivative of a stiff system is noise of the size of the tolerance, and turns all the time.
            let is_noise = change * interval.length() <= NOISE;
            self.window.curvature = if is_noise { 0.0 } else { change / norm(&interval.f1, &self.weights) };
            self.window.is_curved |= self.window.curvature > CURVED;
        }
    }

    /// A long window ends early if stiffness sets in.
    fn window_length(&self) -> u32 {
        if self.window.is_stability_limited() { WINDOWS.0 } else { self.window_steps }
    }

    /// Asked before each explicit step, with the start of `interval` filled in. `price` finds the true cost of an
    /// implicit step, which needs the sparsity pattern.
    pub(crate) fn wants_implicit(
        &mut self,
        problem: &mut Counted,
        interval: &Interval,
        tolerance: &Tolerance,
        power_method: &mut PowerMethod,
        price: impl FnOnce(&mut Counted) -> f64,
    ) -> bool {
        if self.window.steps < self.window_length() {
            return false;
        }
        let window = std::mem::take(&mut self.window);
        let mean_step = window.duration / f64::from(window.steps);
        if window.is_stability_limited() && COLLAPSE * window.last_step < self.step_before_trial {
            self.backoff = 1.0;
        }
        let affordable = (EXPLICIT_STEP * window.room / mean_step).min(self.spent / (self.backoff * BALANCE.0));
        if window.is_curved || self.least_implicit_step > affordable {
            self.evidence = 0;
            return false;
        }
        self.radius = power_method.by_differences(problem, interval, tolerance);
        // Near a singular pose the radius soars for a moment, which says nothing of the window's earlier steps.
        let product = mean_step.min(2.0 * window.last_step) * self.radius;
        // The power method overshoots now and then, which would make explicit steps seem longer than they are.
        self.explicit_product = product.min(if self.evidence > 0 { self.explicit_product } else { STABILITY_LIMIT });
        let mild = self.spent > MILD.1 * EXPLICIT_STEP && product > MILD.0 * larger(window.curvature, 0.015);
        self.evidence = match product {
            // Steps far beyond the limit are exact for some other reason, as on a polynomial.
            _ if product > 3.0 * STABILITY_LIMIT => 0,
            _ if product > STIFF_PRODUCT => self.evidence + ENOUGH_EVIDENCE / 2,
            _ if mild => self.evidence + 1,
            _ => 0,
        };
        self.window_steps = if self.evidence > 0 { WINDOWS.0 } else { WINDOWS.1 };
        if self.evidence < ENOUGH_EVIDENCE {
            return false;
        }
        (self.implicit_step, self.evidence) = (price(problem), 0);
        if self.implicit_step > affordable {
            self.window_steps = WINDOWS.1;
            return false;
        }
        self.step_before_trial = window.last_step;
        (self.balance, self.paid_off, self.spent) = (BALANCE.0 * self.implicit_step, false, 0.0);
        true
    }

    pub(crate) fn note_implicit(&mut self, step: f64, cost: f64) {
        let explicit_steps = larger(step * self.radius / self.explicit_product, 1.0);
        self.balance = (self.balance + EXPLICIT_STEP * explicit_steps - cost).min(BALANCE.1 * self.implicit_step);
        self.paid_off |= self.balance > 2.0 * BALANCE.0 * self.implicit_step;
    }

    /// Asked before each implicit step.
    pub(crate) fn wants_explicit(&mut self) -> bool {
        if self.balance >= 0.0 {
            return false;
        }
        self.backoff = if self.paid_off { 1.0 } else { (2.0 * self.backoff).min(MAX_BACKOFF) };
        true
    }

    /// The step that the explicit method can be expected to take.
    pub(crate) fn explicit_step(&self) -> f64 {
        self.explicit_product / self.radius
    }

    /// Takes in the cost of a usual implicit step and the spectral radius, with each new Jacobian.
    pub(crate) fn note_jacobian(&mut self, implicit_step: f64, radius: f64) {
        (self.implicit_step, self.radius) = (implicit_step, radius);
    }
}
