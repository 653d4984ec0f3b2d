//! The length of a first step, from nothing but the problem's own scales.

use crate::{Counted, Interval, Tolerance, larger, norm};

/// The second derivative is a difference over this share of the time in which the state changes by its own size,
const PROBE_OF_MOTION: f64 = 0.01;
/// or over this share of the room, if that is less.
const PROBE_OF_ROOM: f64 = 1e-6;
/// Nor over fewer roundings of the time than this.
const PROBE_ROUNDINGS: f64 = 1e3;
/// If nothing moves yet, the first step takes this share of the room, so as not to leap over what comes soon.
const AT_REST: f64 = 1e-4;
/// The share of the step that the derivatives suggest, since higher ones may be larger.
const CAUTION: f64 = 0.5;

/// Guesses it from the first two derivatives. `room` is the longest that the caller allows. The end of `interval` and
/// `weights` serve as scratch.
pub(crate) fn first_step(
    problem: &mut Counted,
    interval: &mut Interval,
    room: f64,
    tolerance: &Tolerance,
    weights: &mut [f64],
) -> f64 {
    let Interval { t0, y0, y1, f0, f1, .. } = interval;
    // A component's size is the error that it is allowed, over the relative tolerance.
    let relative = larger(tolerance.relative, f64::EPSILON);
    tolerance.error_weights(y0, y0, weights);
    let first_rate = relative * norm(f0, weights);
    let shortest = PROBE_ROUNDINGS * f64::EPSILON * t0.abs();
    let probe = larger((PROBE_OF_MOTION / first_rate).min(PROBE_OF_ROOM * room), shortest).min(room);

    y1.iter_mut().zip(y0.iter().zip(&*f0)).for_each(|(y1, (y0, f0))| *y1 = y0 + probe * f0);
    problem.derivative(*t0 + probe, y1, f1);
    let leaves_zero = (0..y0.len()).any(|index| tolerance.is_unscaled(index, y0) && f1[index] != 0.0);
    f1.iter_mut().zip(&*f0).for_each(|(f1, f0)| *f1 = (*f1 - f0) / probe);
    let rate = larger(first_rate, (relative * norm(f1, weights)).sqrt());

    let step = if rate * room > relative {
        CAUTION * relative.powf(0.125) / rate
    } else if leaves_zero {
        // Only a long step can show what size such a component will have.
        room
    } else {
        AT_REST * room
    };
    // The probe may have left the equations' domain.
    larger(if step > 0.0 { step } else { probe }, shortest)
}
