//! Explicit and implicit steppers with dense output that restart cheaply.
//!
//! An inner crate of dalembert: its interface is unstable. Depend on `dalembert` instead.
//!
//! One [`Stepper`] holds Dormand and Prince's explicit pair 8(5,3) and the implicit Radau IIA of order 13, and with
//! [`Method::Auto`] moves between them by what each costs. Errors are measured in the maximum norm, so that a small
//! moving part of a large model is held to the tolerance too. An explicit step that has to be short anyway, as near an
//! event, is by their pair 5(4), at less than half the cost. Where the problem can give the series of its solution,
//! Taylor's method takes the place of the pair of order 8.
//!
//! No constant has a unit: scaling time, or a component and its tolerance, by a power of two gives the same steps.
//!
//! The steppers are our own because an event loop restarts, undoes and projects steps all the time. Those of the
//! `differential-equations` crate (0.7) allocate in every step when the size is known only at run time, restart by
//! allocating all anew, and do not change method.

mod burst;
mod explicit;
mod first_step;
mod floor;
mod foresight;
mod implicit;
mod pattern;
mod spectral_radius;
mod stepper;
mod switching;
mod taylor;

pub use burst::Burst;
pub use foresight::Foresight;
pub use pattern::Pattern;
pub use stepper::Stepper;
pub use taylor::cheapest_order;

/// The equations y′ = f(t, y).
pub trait Problem {
    /// May write NaN or infinity where the equations have no value: the stepper then tries a shorter step.
    fn derivative(&mut self, t: f64, y: &[f64], dy: &mut [f64]);

    /// Takes a step of Taylor's method. It is asked for only after [`Stepper::use_series`]. `control` has the latest
    /// end, and then the weights in whose norm the last two terms may be 1.
    ///
    /// It writes the end; the square of the norm of the defect there, times the step; y and f there; and each
    /// component's coefficients from order 1 on, in powers of the time over the longest step that was allowed.
    fn taylor_step(&mut self, _t: f64, _y: &[f64], _control: &[f64], outputs: &mut [f64]) {
        outputs.fill(f64::NAN);
    }

    /// Sets the point at which [`Self::jacobian_product`] works, until the next call of this or of `derivative`.
    fn linearize(&mut self, t: f64, y: &[f64]);

    /// Writes ∂f/∂y times a direction. Entries that are not finite are taken as zero.
    fn jacobian_product(&mut self, direction: &[f64], product: &mut [f64]);

    /// Where ∂f/∂y can differ from zero, at any point until the next restart; none if anywhere. It is asked for at most
    /// once after each restart, and only when a large problem is about to take implicit steps.
    fn pattern(&mut self) -> Option<&Pattern> {
        None
    }
}

/// Which formula takes the steps.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Method {
    /// Starts explicit, and is implicit for as long as that is cheaper.
    Auto,
    /// Taylor's method or Dormand–Prince 8(5,3), and 5(4) for short steps.
    Explicit,
    /// Radau IIA.
    Implicit,
}

/// A step may err in component i by `absolute[i] + relative·|y[i] − origin[i]|`.
#[derive(Clone, Copy, Debug)]
pub struct Tolerance<'a> {
    /// Down to 2e-15.
    pub relative: f64,
    /// An infinite entry takes its component out of error control. An entry may be 0 even while its component is.
    pub absolute: &'a [f64],
    /// What each component is measured from; zero for those past its end.
    pub origin: &'a [f64],
}

/// The square root of the least normal number. Bounds like this one guard the range of `f64`, and stand for no unit.
const TINY: f64 = 1.5e-154;

impl Tolerance<'_> {
    /// Whether nothing yet says how large a component is.
    fn is_unscaled(&self, index: usize, y: &[f64]) -> bool {
        self.absolute[index] == 0.0 && self.size(index, y) == 0.0
    }

    /// A component's distance from its origin.
    #[inline]
    fn size(&self, index: usize, y: &[f64]) -> f64 {
        (y[index] - self.origin.get(index).unwrap_or(&0.0)).abs()
    }

    /// One over the error allowed in each component, on a step between two states; 0 for one that stays unscaled.
    fn error_weights(&self, from: &[f64], to: &[f64], weights: &mut [f64]) {
        for (index, (weight, absolute)) in weights.iter_mut().zip(self.absolute).enumerate() {
            let allowed = absolute + self.relative * larger(self.size(index, from), self.size(index, to));
            let rounding = larger(2.0 * f64::EPSILON * from[index].abs(), TINY);
            *weight = if allowed == 0.0 { 0.0 } else { 1.0 / larger(allowed, rounding) };
        }
    }
}

/// Why no step could be taken. The stepper stays where it was.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StepError {
    /// The derivative at the start has no value.
    NotFinite,
    /// The step shrank to the rounding of t.
    TooSmall,
}

/// The work done since construction.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Counts {
    /// Explicit steps that were accepted and not undone.
    pub explicit_steps: u64,
    /// Implicit steps that were accepted and not undone.
    pub implicit_steps: u64,
    /// Steps that failed or were undone.
    pub rejected: u64,
    /// Derivatives that the steps have used. One by Taylor's method counts as two.
    pub evaluations: u64,
    /// Whole Jacobians.
    pub jacobians: u64,
    /// Calls of [`Problem::jacobian_product`].
    pub jacobian_products: u64,
}

/// A problem whose calls are counted. It is a trait object so that the steppers are compiled once, here.
struct Counted<'a> {
    problem: &'a mut dyn Problem,
    counts: &'a mut Counts,
}

impl Counted<'_> {
    #[inline]
    fn derivative(&mut self, t: f64, y: &[f64], dy: &mut [f64]) {
        self.counts.evaluations += 1;
        self.problem.derivative(t, y, dy);
    }

    /// An infinite slope, as of √y at 0, need not stop a step: Newton's iteration needs only an approximation.
    fn jacobian_product(&mut self, direction: &[f64], product: &mut [f64]) {
        self.counts.jacobian_products += 1;
        self.problem.jacobian_product(direction, product);
        product.iter_mut().for_each(|entry| *entry = if entry.is_finite() { *entry } else { 0.0 });
    }
}

/// The two ends of a step, and the derivative at each.
#[derive(Clone, Debug)]
struct Interval {
    t0: f64,
    t1: f64,
    y0: Vec<f64>,
    y1: Vec<f64>,
    f0: Vec<f64>,
    f1: Vec<f64>,
}

impl Interval {
    fn length(&self) -> f64 {
        self.t1 - self.t0
    }

    fn time_at(&self, fraction: f64) -> f64 {
        time_within((self.t0, self.t1), fraction)
    }
}

/// The time at a fraction of a step. Rounding never takes it past the end, where the equations may change.
#[inline]
fn time_within((start, end): (f64, f64), fraction: f64) -> f64 {
    if fraction == 1.0 { end } else { (start + fraction * (end - start)).min(end) }
}

/// How an attempt at a step ended.
#[derive(Clone, Copy, Debug)]
enum Attempt {
    /// With this error, in units of the tolerance.
    Error(f64),
    /// Newton's iteration did not converge, and might on a step this many times as long.
    Diverged(f64),
    /// The equations had no value somewhere.
    NotFinite,
}

/// The maximum in one instruction, without the care that `f64::max` takes over NaN.
#[inline]
fn larger(a: f64, b: f64) -> f64 {
    if a > b { a } else { b }
}

fn all_finite(values: &[f64]) -> bool {
    values.iter().fold(true, |finite, value| finite & value.is_finite())
}

/// The weighted maximum norm. It overlooks NaN.
fn norm(values: &[f64], weights: &[f64]) -> f64 {
    values.iter().zip(weights).fold(0.0, |norm, (value, weight)| larger((value * weight).abs(), norm))
}
