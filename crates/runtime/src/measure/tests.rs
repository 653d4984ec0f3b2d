//! Functions of time with known measures, handed over in pieces of random length.

use std::cell::Cell;
use std::f64::consts::{FRAC_1_SQRT_2, PI};

use super::*;

const TOLERANCE: f64 = 1e-8;

/// The measure of `f` from `start` to `end` in about so many pieces, and the samples taken for each piece.
fn measure(f: impl Fn(f64) -> f64, [start, end]: [f64; 2], pieces: u32, seed: u64) -> (Measure, f64) {
    let (mut meter, mut random) = (Meter::new(&[1], 2, TOLERANCE, [start, end]), fastrand::Rng::with_seed(seed));
    let (mut t, mut samples) = (start, 0.0);
    while t < end {
        let next = (t + (0.5 + random.f64()) * (end - start) / f64::from(pieces)).min(end);
        meter.piece(t, next, &mut |time, columns| {
            assert!((t..=next).contains(&time));
            (columns[1], samples) = (f(time), samples + 1.0);
        });
        t = next;
    }
    (meter.measures(&[0.0, f(end)])[0], samples / meter.pieces)
}

/// Checks `[min, max, mean, rms]` of a function of size 1 from 0 to `end`, at many scales of value and of time.
#[track_caller]
fn check(f: impl Fn(f64) -> f64, end: f64, expected: [f64; 4], most_samples: f64) {
    let scales = [(1.0, 1.0), (1e-200, 1e6), (1e200, 1e-6), (1e-9, 1e-12), (3.0, 1e12)];
    for (seed, (size, pace)) in (0..).zip(scales) {
        let (found, samples) = measure(|t| size * f(t / pace), [0.0, end * pace], 100, seed);
        let found = [found.min, found.max, found.integral / (end * pace), found.rms].map(|value| value / size);
        let is_near = found.iter().zip(expected).all(|(found, expected)| (found - expected).abs() < 10.0 * TOLERANCE);
        assert!(is_near && samples <= most_samples, "seed {seed}: {found:?}, not {expected:?}, in {samples} samples");
    }
}

fn step(x: f64) -> f64 {
    if x >= 0.0 { 1.0 } else { 0.0 }
}

#[test]
fn a_smooth_column_takes_under_ten_samples_a_piece() {
    check(f64::sin, 16.0 * PI, [-1.0, 1.0, 0.0, FRAC_1_SQRT_2], 10.0);
    check(|t| t.powi(3), 1.0, [0.0, 1.0, 0.25, 7_f64.sqrt().recip()], 10.0);
    check(|_| 0.0, 1.0, [0.0; 4], 10.0);
    assert!(measure(f64::sin, [0.0, 10.0], 10_000, 0).1 < 5.1);
}

#[test]
fn kinks_jumps_and_spikes_are_located() {
    check(|t| t.sin().abs(), 4.0 * PI, [0.0, 1.0, 2.0 / PI, FRAC_1_SQRT_2], 25.0);
    check(|t| step(t - 0.3), 1.0, [0.0, 1.0, 0.7, 0.7_f64.sqrt()], 25.0);
    check(|t| (t + 0.5) % 1.0, 3.0, [0.0, 1.0, 0.5, 3_f64.sqrt().recip()], 30.0);
    check(|t| (-1e6 * t).exp(), 1.0, [0.0, 1.0, 1e-6, 5e-7_f64.sqrt()], 25.0);
    check(|t| (1.0 - t * t).max(0.0).sqrt(), 1.0, [0.0, 1.0, PI / 4.0, (2.0_f64 / 3.0).sqrt()], 25.0);
}

#[test]
fn a_column_far_faster_than_the_pieces_is_followed() {
    check(|t| (1000.0 * t).sin(), 2.0 * PI, [-1.0, 1.0, 0.0, FRAC_1_SQRT_2], 2500.0);
    check(|t| step((1000.0 * t).sin()), PI, [0.0, 1.0, 0.5, FRAC_1_SQRT_2], 5000.0);
}

#[test]
fn narrow_pulses_are_seen_once_one_has_been() {
    for seed in 0..10 {
        // A piece has up to five pulses, and its own samples show one of them about one time in three.
        let first_seen = Cell::new(f64::INFINITY);
        let pulses = |t: f64| {
            first_seen.update(|first| if t % 1.0 < 0.05 { first.min(t) } else { first });
            step(0.05 - t % 1.0)
        };
        let count = measure(pulses, [0.5, 300.5], 100, seed).0.integral / 0.05;
        let expected = 301.0 - first_seen.get().floor();
        // Only the piece in which the first is seen may lose any.
        assert!(
            expected > 200.0 && (expected - 4.001..expected + 1e-4).contains(&count),
            "seed {seed}: {count}, not {expected}"
        );
    }
}

#[test]
fn rounding_noise_is_not_chased() {
    let noises: [fn(f64) -> f64; 2] = [|t| t.sin().powi(2) + t.cos().powi(2) - 1.0, |t| (t * 0.1 * 10.0 - t).abs()];
    for (noise, seed) in noises.into_iter().flat_map(|noise| (0..6).map(move |seed| (noise, seed))) {
        let (found, samples) = measure(noise, [0.0, 10.0], 1000, seed);
        assert!(
            found.rms < 1e-14 && found.doubt < 1e-5 && samples < 14.0 * PIECE_BUDGET,
            "{found:?} in {samples} samples"
        );
    }
}

#[test]
fn a_late_start_costs_no_more() {
    let (found, samples) = measure(|t| (t - 1e9).sin(), [1e9, 1e9 + 16.0 * PI], 100, 2);
    assert!((found.max - 1.0).abs() < 1e-6 && (found.rms - FRAC_1_SQRT_2).abs() < 1e-6 && samples < 10.0, "{found:?}");
}

#[test]
fn times_with_no_value_are_left_out() {
    let (found, samples) = measure(|t| (t - 0.25).sqrt(), [0.0, 1.0], 100, 3);
    assert!((found.rms - 0.375_f64.sqrt()).abs() < 1e-7 && (found.undefined - 0.25).abs() < 1e-7, "{found:?}");
    assert!(found.min < 1e-4 && samples < 25.0, "{found:?} in {samples} samples");
    let (found, _) = measure(|t| t.sin() / t, [0.0, 1.0], 100, 3);
    assert!((found.max - 1.0).abs() < 1e-8 && found.undefined < 1e-8, "{found:?}");
    assert!(measure(|_| f64::NAN, [0.0, 1.0], 100, 3).0.max.is_nan());
}

#[test]
fn a_column_too_fast_for_the_budget_is_estimated_and_doubted() {
    let (found, samples) = measure(|t| (1e7 * t).sin(), [0.0, 1.0], 100, 4);
    assert!((found.rms - FRAC_1_SQRT_2).abs() < 1e-2 && found.max > 1.0 - 1e-6 && found.doubt > 1e-2, "{found:?}");
    assert!(samples < 16.0 * RUN_BUDGET / 100.0, "{samples}");
}
