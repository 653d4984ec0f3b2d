//! When to change method. Costs are counted in evaluations of the derivative, never in time, so runs repeat exactly.
//!
//! Explicit steps are watched in windows. If they are as long as the fastest time scale of the equations while the
//! solution itself hardly bends, the implicit method gets a trial. It then holds an account: each step earns what the
//! explicit method would have spent on the same stretch, and pays its own cost. An empty account ends its turn, and
//! each trial that fails doubles the wait for the next.

use crate::implicit::Jacobian;
use crate::{Counted, Span, Tolerance, larger, norm};

/// The cost of an explicit step, with its share of rejections and dense output.
const EXPLICIT_STEP: f64 = 15.0;
/// The shortest and the longest window, in steps.
const WINDOWS: (u32, u32) = (12, 48);
/// The explicit method is unstable beyond this product of step and spectral radius.
const STABILITY_LIMIT: f64 = 6.0;
/// At tight tolerances, stiffness holds explicit steps down from about this product on.
const SUSPECT_PRODUCT: f64 = 0.6;
/// Milder stiffness, a mode this many times as fast as the solution turns, is worth a trial after this many steps.
const MILD: (f64, f64) = (8.0, 500.0);
/// Stiffness must last: this many windows in a row if it is mild, and otherwise two.
const CONVICTION: u32 = 8;
/// The account's opening balance and its ceiling, in usual implicit steps.
const BALANCE: (f64, f64) = (5.0, 30.0);
const MAX_PATIENCE: f64 = 32.0;

#[derive(Clone, Debug)]
pub(crate) struct Switching {
    /// The cost of a usual implicit step, and what that is taken to be until stiffness is found.
    implicit_step: f64,
    least_implicit_step: f64,
    window: Window,
    window_steps: u32,
    suspicion: u32,
    /// The cost of the explicit steps since the last implicit one.
    spent: f64,
    /// How many times the cost of a trial must be spent before the next.
    patience: f64,
    balance: f64,
    /// Whether this turn of the implicit method has saved more than a trial costs.
    paid_off: bool,
    /// The product of step and spectral radius that the explicit method last achieved.
    explicit_product: f64,
    radius: f64,
    /// Tends to the fastest mode, from one estimate of the radius to the next.
    direction: Vec<f64>,
    image: Vec<f64>,
    state: Vec<f64>,
    weights: Vec<f64>,
}

#[derive(Clone, Copy, Debug, Default)]
struct Window {
    steps: u32,
    duration: f64,
    last_step: f64,
    /// The longest step that the caller's limits would have allowed.
    room: f64,
    /// The relative change of the derivative within the window's last step.
    bend: f64,
}

impl Switching {
    pub(crate) fn new(size: usize) -> Self {
        let least_implicit_step = Jacobian::least_prices(size).step();
        Self {
            implicit_step: least_implicit_step,
            least_implicit_step,
            window: Window::default(),
            window_steps: WINDOWS.0,
            suspicion: 0,
            spent: 0.0,
            patience: 1.0,
            balance: 0.0,
            paid_off: false,
            explicit_product: STABILITY_LIMIT,
            radius: 0.0,
            direction: vec![0.0; size],
            image: vec![0.0; size],
            state: vec![0.0; size],
            weights: vec![0.0; size],
        }
    }

    pub(crate) fn note_explicit(&mut self, span: &Span, room: f64, tolerance: &Tolerance) {
        self.spent += EXPLICIT_STEP;
        self.window.steps += 1;
        self.window.duration += span.length();
        self.window.last_step = span.length();
        self.window.room = larger(self.window.room, room);
        if self.window.steps >= self.window_steps {
            tolerance.weigh(&span.y0, &span.y1, &mut self.weights);
            self.image.iter_mut().zip(span.f1.iter().zip(&span.f0)).for_each(|(turn, (f1, f0))| *turn = f1 - f0);
            let turn = norm(&self.image, &self.weights);
            // At rest, the derivative of a stiff system is noise of the size of the tolerance, and turns all the time.
            self.window.bend = if turn * span.length() > 300.0 { turn / norm(&span.f1, &self.weights) } else { 0.0 };
        }
    }

    /// Asked before each explicit step, with the start of `span` filled in. `price` finds the true cost of an
    /// implicit step, which needs the sparsity pattern.
    pub(crate) fn wants_implicit(
        &mut self,
        problem: &mut Counted,
        span: &Span,
        tolerance: &Tolerance,
        price: impl FnOnce(&mut Counted) -> f64,
    ) -> bool {
        if self.window.steps < self.window_steps {
            return false;
        }
        let window = std::mem::take(&mut self.window);
        let mean_step = window.duration / f64::from(window.steps);
        let affordable = (EXPLICIT_STEP * window.room / mean_step).min(self.spent / (self.patience * BALANCE.0));
        if window.bend > 0.3 || self.least_implicit_step > affordable {
            self.suspicion = 0;
            return false;
        }
        self.radius = self.radius_by_differences(problem, span, tolerance);
        // Near a singular pose the radius soars for a moment, which says nothing of the window's earlier steps.
        let product = mean_step.min(2.0 * window.last_step) * self.radius;
        let mild = self.spent > MILD.1 * EXPLICIT_STEP && product > MILD.0 * larger(window.bend, 0.015);
        self.suspicion = match product {
            // Steps far beyond the limit are exact for some other reason, as on a polynomial.
            _ if product > 3.0 * STABILITY_LIMIT => 0,
            _ if product > SUSPECT_PRODUCT => self.suspicion + CONVICTION / 2,
            _ if mild => self.suspicion + 1,
            _ => 0,
        };
        self.window_steps = if self.suspicion > 0 { WINDOWS.0 } else { WINDOWS.1 };
        if self.suspicion < CONVICTION {
            return false;
        }
        (self.implicit_step, self.suspicion) = (price(problem), 0);
        if self.implicit_step > affordable {
            self.window_steps = WINDOWS.1;
            return false;
        }
        self.explicit_product = product.min(STABILITY_LIMIT);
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
        self.patience = if self.paid_off { 1.0 } else { (2.0 * self.patience).min(MAX_PATIENCE) };
        true
    }

    /// The longest step that the explicit method can take.
    pub(crate) fn stable_step(&self) -> f64 {
        STABILITY_LIMIT / self.radius
    }

    pub(crate) fn note_jacobian(&mut self, jacobian: &Jacobian, span: &Span, tolerance: &Tolerance) {
        self.implicit_step = jacobian.prices().step();
        tolerance.weigh(&span.y0, &span.y0, &mut self.weights);
        let multiply = |direction: &[f64], image: &mut [f64]| jacobian.multiply(direction, image);
        self.radius = spectral_radius(&mut self.direction, &mut self.image, &self.weights, multiply);
    }

    /// Needs no Jacobian, which a model that is not stiff should never have to derive.
    fn radius_by_differences(&mut self, problem: &mut Counted, span: &Span, tolerance: &Tolerance) -> f64 {
        tolerance.weigh(&span.y0, &span.y0, &mut self.weights);
        let nudge = larger(1e-8 / larger(tolerance.relative, 1e-15), 1.0);
        spectral_radius(&mut self.direction, &mut self.image, &self.weights, |direction, image| {
            self.state.iter_mut().zip(span.y0.iter().zip(direction)).for_each(|(state, (y, d))| *state = y + nudge * d);
            problem.derivative(span.t0, &self.state, image);
            image.iter_mut().zip(&span.f0).for_each(|(image, f0)| *image = (*image - f0) / nudge);
        })
    }
}

/// The power method on the components under error control; 0 if it finds nothing.
///
/// The growth is taken over two products, since an oscillation passes from positions to rates and back.
fn spectral_radius(
    direction: &mut [f64],
    image: &mut [f64],
    weights: &[f64],
    mut multiply: impl FnMut(&[f64], &mut [f64]),
) -> f64 {
    // A little of every mode is mixed in, for the fastest may be one that the last estimate had none of.
    let size = larger(norm(direction, weights), f64::MIN_POSITIVE);
    for (index, (direction, &weight)) in direction.iter_mut().zip(weights).enumerate() {
        let scatter = (0.618 * (index * index + 1) as f64).fract() + 0.1;
        *direction = if weight > 0.0 { *direction / size + 0.01 * scatter / weight } else { 0.0 };
    }
    let mut growths = [0.0; 4];
    for growth in &mut growths {
        multiply(direction, image);
        *growth = norm(image, weights);
        if !(growth.is_normal() && crate::all_finite(image)) {
            direction.fill(0.0);
            return 0.0;
        }
        for ((direction, image), &weight) in direction.iter_mut().zip(&*image).zip(weights) {
            *direction = if weight > 0.0 { image / *growth } else { 0.0 };
        }
    }
    (growths[2] * growths[3]).sqrt()
}
