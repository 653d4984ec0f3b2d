//! Floors under the tolerance, where the caller's asks for what no step can give.

use crate::{Counted, Interval, Tolerance, larger};

/// A step whose error is below this share of every component has their sizes about right.
const ROUGH: f64 = 0.03;
/// Beyond the eighth power of time no step has a component's size about right. It may err by this share of the size
/// that a step gave it, which is nothing even if that size was far too large.
const NEGLIGIBLE: f64 = 1e-26;
/// It may err by more, where steps would otherwise have to come within this factor of the rounding of time.
const HEADROOM: f64 = 1e3;
/// A size that would change more than this many times over in a step, at its last slope, comes of instability.
const STEEPEST: f64 = 100.0;
/// An error estimate magnifies noise in the derivative, and must still come out well below the tolerance.
const NOISE_GAIN: f64 = 4.0;
/// After finding that the rounding of time does not matter, this many steps pass before it is measured again.
const NOISE_INTERVAL: u32 = 8;

/// Raises absolute tolerances in two cases.
///
/// A component that leaves zero as a high power of time, with no absolute tolerance, has the same relative error
/// however short the step. So it goes by the size that a rejected step has shown it is about to reach.
///
/// Stages fall on times that are rounded. If the equations read the time, that puts noise into the derivative.
#[derive(Clone, Debug, Default)]
pub(crate) struct Floor {
    /// The errors allowed for sizes to come, and the time by which those are reached.
    anticipated: Vec<f64>,
    anticipated_until: Option<f64>,
    /// The errors allowed for the rounding of time, if `is_noisy`.
    noise: Vec<f64>,
    is_noisy: bool,
    steps_to_wait: u32,
    absolute: Vec<f64>,
}

impl Floor {
    pub(crate) fn new(size: usize) -> Self {
        Self { anticipated: vec![0.0; size], noise: vec![0.0; size], absolute: vec![0.0; size], ..Self::default() }
    }

    /// The equations jumped, so the sizes to come may never be reached.
    pub(crate) fn forget(&mut self) {
        if self.anticipated_until.take().is_some() {
            self.anticipated.fill(0.0);
        }
    }

    /// Before a step of about this length, with the start of `interval` filled in.
    pub(crate) fn begin_step(&mut self, problem: &mut Counted, interval: &Interval, step: f64, tolerance: &Tolerance) {
        if self.anticipated_until.is_some_and(|until| interval.t0 >= until) {
            self.forget();
        }
        if self.steps_to_wait > 0 {
            self.steps_to_wait -= 1;
            return;
        }
        let matters = |noise: &[f64]| {
            let sizes = (0..noise.len()).map(|index| tolerance.size(index, &interval.y0));
            let allowed = tolerance.absolute.iter().zip(sizes).map(|(it, size)| it + tolerance.relative * size);
            noise.iter().zip(allowed).any(|(&noise, allowed)| noise > allowed)
        };
        // No component is excused more than it moves in the rounding of time, as a stiff one otherwise would be.
        let later = interval.t0.next_up();
        self.noise
            .iter_mut()
            .zip(&interval.f0)
            .for_each(|(noise, f0)| *noise = NOISE_GAIN * (later - interval.t0) * f0.abs());
        self.is_noisy = interval.t0 != 0.0 && matters(&self.noise);
        if self.is_noisy {
            problem.derivative(later, &interval.y0, &mut self.absolute);
            for (noise, (later, f0)) in self.noise.iter_mut().zip(self.absolute.iter().zip(&interval.f0)) {
                *noise = noise.min(NOISE_GAIN * step * (later - f0).abs());
            }
            self.is_noisy = matters(&self.noise);
        }
        self.steps_to_wait = if self.is_noisy || interval.t0 == 0.0 { 0 } else { NOISE_INTERVAL };
    }

    /// After the step of `interval` was rejected with this error, in units of the tolerance.
    pub(crate) fn note_rejection(
        &mut self,
        problem: &mut Counted,
        interval: &Interval,
        error: f64,
        tolerance: &Tolerance,
    ) {
        let leaves_zero =
            |&index: &usize| tolerance.is_unscaled(index, &interval.y0) && !tolerance.is_unscaled(index, &interval.y1);
        let mut leaving = (0..self.noise.len()).filter(leaves_zero).peekable();
        let is_rough = error * tolerance.relative > ROUGH;
        if leaving.peek().is_none() || (is_rough && self.has_blown_up(problem, interval, tolerance)) {
            return;
        }
        let rounding = NOISE_GAIN * (interval.t1.next_up() - interval.t1) / interval.length();
        let share = match is_rough {
            true => larger(NEGLIGIBLE, (HEADROOM * rounding).powi(9)),
            false => larger(tolerance.relative, rounding),
        };
        for index in leaving {
            let allowed = share.min(ROUGH) * tolerance.size(index, &interval.y1);
            if allowed > self.anticipated[index] {
                self.anticipated[index] = allowed;
                self.anticipated_until =
                    Some(self.anticipated_until.map_or(interval.t1, |until| until.max(interval.t1)));
            }
        }
    }

    /// Whether a rejected step was so far beyond the limit of stability that its sizes mean nothing.
    fn has_blown_up(&mut self, problem: &mut Counted, interval: &Interval, tolerance: &Tolerance) -> bool {
        problem.derivative(interval.t1, &interval.y1, &mut self.absolute);
        self.absolute.iter().enumerate().any(|(index, slope)| {
            let size = larger(tolerance.size(index, &interval.y0), tolerance.size(index, &interval.y1))
                + tolerance.absolute[index] / tolerance.relative;
            slope.is_nan() || (size > 0.0 && interval.length() * slope.abs() > STEEPEST * size)
        })
    }

    /// The tolerance with its floors.
    pub(crate) fn raise<'a>(&'a mut self, tolerance: &Tolerance<'a>) -> Tolerance<'a> {
        if !self.is_noisy && self.anticipated_until.is_none() {
            return *tolerance;
        }
        for (index, absolute) in self.absolute.iter_mut().enumerate() {
            let noise = if self.is_noisy { self.noise[index] } else { 0.0 };
            *absolute = larger(tolerance.absolute[index], larger(self.anticipated[index], noise));
        }
        Tolerance { absolute: &self.absolute, ..*tolerance }
    }
}
